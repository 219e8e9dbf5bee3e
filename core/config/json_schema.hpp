#pragma once

#include <string>

#include "core/config/form.hpp"

namespace phasecast {

/// The JSON Schema (draft 7) of a file that has this form.
std::string json_schema(const Form& form, const std::string& title);

}  // namespace phasecast
