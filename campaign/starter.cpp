#include "campaign/starter.hpp"

#include <fmt/core.h>

#include <functional>
#include <map>

#include "campaign/plan/forms.hpp"
#include "campaign/slurm/site_form.hpp"
#include "core/config/json_schema.hpp"
#include "core/config/simulation_form.hpp"
#include "core/files.hpp"
#include "core/installation.hpp"
#include "learn/forms.hpp"

namespace phasecast::campaign {
namespace {

const std::map<std::string, std::function<Form()>> forms{{"campaign", campaign_form},
                                                         {"evaluation", learn::evaluation_file_form},
                                                         {"simulation", simulation_form},
                                                         {"site", slurm::site_form},
                                                         {"training", learn::training_file_form}};

}  // namespace

std::vector<std::string> file_kinds() {
  std::vector<std::string> kinds;
  kinds.reserve(forms.size());
  for (const auto& form : forms) kinds.push_back(form.first);
  return kinds;
}

std::string schema_of(const std::string& file_kind) {
  return json_schema(forms.at(file_kind)(), "PhaseCast " + file_kind);
}

void write_starter(const std::filesystem::path& file) {
  if (!file.has_filename() || std::filesystem::exists(std::filesystem::symlink_status(file))) {
    throw InputError(fmt::format("{} exists, or is a folder; name a new file, such as study.yaml", file.string()));
  }
  const std::string schema = "phasecast-campaign.schema.json";
  const std::string starter = read_file(shipped_folder() / "configs/starter.yaml");
  write_file(file.parent_path() / schema, schema_of("campaign"));
  write_file(file, fmt::format("# yaml-language-server: $schema={}\n{}", schema, starter));
  fmt::print(stderr, "wrote {}, and {} for editors. Check it with `phasecast plan`, and run it with `phasecast run`\n",
             file.string(), schema);
}

}  // namespace phasecast::campaign
