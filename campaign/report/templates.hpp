#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "campaign/report/content.hpp"
#include "core/json.hpp"

namespace phasecast::campaign {

/// The text of a file in report/templates/, which the build puts into the program.
std::string_view template_text(std::string_view name);

/// Fills in a gnuplot template. Its function `quoted` writes any text as a string that is only text.
std::string render_script(std::string_view name, const Json& values);

/// The whole report, with all text escaped and its figures read from this folder.
std::string render_page(const Page& page, const std::filesystem::path& figures);

}  // namespace phasecast::campaign
