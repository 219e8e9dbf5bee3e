#include "campaign/report/templates.hpp"

#include <fmt/core.h>

#include <cctype>
#include <inja/inja.hpp>

#include "campaign/report/pictures.hpp"
#include "core/files.hpp"

namespace phasecast::campaign {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cell, text, aside, best)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Row, style, cells)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Table, caption, header, rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture, paper, safe)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColourBar, title, shape, picture, labels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Strip, label, pictures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gallery, caption, columns, rows, colour_bars)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, name, caption, palette)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Section, name, title, text, method, warnings, findings, figures, tables, galleries,
                                   sliders)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClaimLine, label, measured, persistence, linear)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClaimRow, says, source, study, measure, stated, lines, verdict, remark)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Page, title, text, version, tally, missing, claims, sections, inventory, settings)

namespace {

constexpr std::size_t longest_label = 120;

// In octal, since gnuplot runs backquotes and expands macros before it reads a string's escapes.
std::string gnuplot_string(const std::string& text) {
  std::string result = "\"";
  std::size_t length = 0;
  for (const unsigned char letter : text) {
    // It misreads very long lines. A byte 10xxxxxx continues a character.
    if (++length > longest_label && (letter & 0xC0) != 0x80) return result + "…\"";
    // Its SVG terminal passes "&#" on as markup; a word joiner parts them unseen.
    if (letter == '#' && result.ends_with("\\046")) result += "\u2060";
    if (std::isalpha(letter) != 0 || letter >= 0x80) {
      result += static_cast<char>(letter);
    } else {
      result += std::iscntrl(letter) != 0 || letter == ' ' ? " " : fmt::format("\\{:03o}", letter);
    }
  }
  return result + '"';
}

inja::Environment environment() {
  inja::Environment result;
  result.set_trim_blocks(true);
  result.set_lstrip_blocks(true);
  result.set_search_included_templates_in_files(false);
  return result;
}

}  // namespace

std::string render_script(std::string_view name, const Json& values) {
  inja::Environment scripts = environment();
  scripts.add_callback("quoted", 1, [](inja::Arguments& text) { return gnuplot_string(text[0]->get<std::string>()); });
  return scripts.render(template_text(name), values);
}

std::string render_page(const Page& page, const std::filesystem::path& figures) {
  inja::Environment pages = environment();
  pages.set_html_autoescape(true);
  pages.add_callback("embedded", 3, [&](inja::Arguments& arguments) {
    const auto text = [&](int index) { return arguments[index]->get<std::string>(); };
    return data_address(text(2), read_file(figures / (text(0) + text(1))));
  });
  for (const char* part :
       {"report.css", "report.js", "picture.html", "colour_bars.html", "table.html", "claims.html", "section.html"}) {
    pages.include_template(part, pages.parse(template_text(part)));
  }
  return pages.render(template_text("report.html"), page);
}

}  // namespace phasecast::campaign
