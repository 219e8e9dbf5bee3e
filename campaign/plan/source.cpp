#include "campaign/plan/source.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "campaign/plan/tag.hpp"
#include "core/config/load.hpp"
#include "core/files.hpp"
#include "core/json.hpp"

namespace phasecast::campaign {

namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Source, working_folder, file, assignments, texts)

Setting Source::settings() {
  const auto parse = [&](const std::string& key, const fs::path& path) {
    if (!texts.contains(key)) texts.emplace(key, read_settings_text(path));
    return parse_settings(texts.at(key), path, working_folder / path.parent_path());
  };
  Setting all = apply_overrides(parse("", file), assignments, working_folder);
  for (const auto& [name, entry] : named_entries(all["data"])) {
    const Setting simulation = entry["simulation"];
    if (simulation.present() && !simulation.is_map()) all = all.with(simulation.key(), parse(name, simulation.path()));
  }
  return all;
}

std::string Source::quoted() const {
  std::string text = texts.at("");
  for (const std::string& assignment : assignments) text += "\n# --set " + assignment;
  return text;
}

void refuse_swept_assignments(const Setting& campaign, const std::vector<std::string>& assignments) {
  const auto check = [&](const Setting& base, const Setting& sweep) {
    for (const auto& [key, values] : swept_keys(sweep)) {
      const std::string swept = base.key() + "." + key;
      for (const std::string& assignment : assignments) {
        if (!assignment.starts_with(swept + "=") && !assignment.starts_with(swept + ".")) continue;
        if (assignment.ends_with("=null")) continue;
        values.fail(fmt::format("would replace --set {}; set the whole of {}", assignment, sweep.key()));
      }
    }
  };
  for (const auto& [name, entry] : campaign["data"].members()) check(entry["simulation"], entry["sweep"]);
  for (const auto& [name, entry] : campaign["models"].members()) check(entry, entry["sweep"]);
}

Source name_source(const fs::path& file, const std::vector<std::string>& assignments) {
  return {fs::current_path(), file, assignments, {}};
}

void save_source(const Source& source, const fs::path& file) {
  remove_temporaries(file);
  write_file(file, Json(source).dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

Source restore_source(const fs::path& file) {
  try {
    return Json::parse(read_file(file)).get<Source>();
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{} is damaged ({}); run or submit the campaign again", file.string(), error.what()));
  }
}

}  // namespace phasecast::campaign
