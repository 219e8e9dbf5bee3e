#include "campaign/slurm/site.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "campaign/slurm/client.hpp"
#include "campaign/slurm/site_form.hpp"

namespace phasecast::campaign::slurm {
namespace {

int count_or(const Setting& setting, int fallback, Range range = {}) {
  return static_cast<int>(setting.integer_or(fallback, range));
}

/// Text for an #SBATCH line, which has no way to write a line break.
std::string one_line(const Setting& setting) {
  std::string text = setting.text_or("");
  if (std::ranges::any_of(text, [](unsigned char letter) { return std::iscntrl(letter) != 0; })) {
    setting.fail("must not hold a line break or another control character");
  }
  return text;
}

std::vector<std::string> lines_of(const Setting& setting) {
  std::vector<std::string> lines;
  for (const Setting& item : one_or_many(setting)) lines.push_back(one_line(item));
  return lines;
}

std::vector<std::string> read_options(const Setting& setting) {
  for (const Setting& item : one_or_many(setting)) {
    const std::string text = item.text(), name = text.substr(0, text.find('='));
    if (!name.starts_with("--") || name.find(' ') != std::string::npos) {
      item.fail("expected one long option of sbatch, such as --qos=short");
    }
    for (const char* own : {"--job-name", "--array", "--output", "--error", "--signal", "--time", "--dependency",
                            "--ntasks", "--cpus-per-task", "--no-requeue"}) {
      if (name == own) item.fail(fmt::format("{} is PhaseCast's to set", own));
    }
  }
  return lines_of(setting);
}

std::vector<std::pair<std::string, std::string>> read_environment(const Setting& setting) {
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  std::vector<std::pair<std::string, std::string>> variables;
  for (const auto& [name, value] : setting.members()) {
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 || !std::ranges::all_of(name, plain)) {
      value.fail("a variable's name is letters, '_' and, after the first, digits");
    }
    variables.emplace_back(name, value.text_or(""));
  }
  return variables;
}

std::vector<std::string> read_launcher(const Setting& setting) {
  std::vector<std::string> words = lines_of(setting);
  if (words.empty() || words.front().empty() || (!setting.is_list() && words.front().find(' ') != std::string::npos)) {
    setting.fail("expected a list of words, such as [srun, --mpi=pmix]");
  }
  return words;
}

int read_time(const Setting& setting) {
  const std::optional<int> seconds = parse_time(setting.text());
  if (!seconds || *seconds == 0) setting.fail("expected a time limit as SLURM writes one, such as 30 or 4:00:00");
  return (*seconds + 59) / 60 * 60;  // As SLURM rounds it.
}

class SiteReader {
 public:
  SiteReader(Setting profile, bool ask_slurm) : profile_(std::move(profile)), ask_slurm_(ask_slurm) {}

  JobSettings read(std::string_view stage) {
    const Setting own = profile_["stages"][stage];
    const auto key = [&](std::string_view name) { return own[name].present() ? own[name] : profile_[name]; };
    JobSettings job;
    job.partition = one_line(key("partition"));
    job.account = one_line(key("account"));
    job.memory_per_core = one_line(key("memory_per_core"));
    job.options = read_options(key("options"));
    job.modules = lines_of(key("modules"));
    job.setup = lines_of(key("setup"));
    job.environment = read_environment(key("environment"));
    if (key("launcher").present()) job.launcher = read_launcher(key("launcher"));
    if (ask_slurm_ && !(key("cores_per_node").present() && key("time").present())) fit_partition(job);
    job.cores_per_node = count_or(key("cores_per_node"), job.cores_per_node);
    job.cores_per_pack = std::min(count_or(key("cores_per_pack"), job.cores_per_pack), job.cores_per_node);
    job.gpus_per_node = count_or(stage == "train" ? key("gpus_per_node") : own["gpus_per_node"], 0);
    if (key("time").present()) job.seconds = read_time(key("time"));
    job.warning_seconds = count_or(key("warning_seconds"), std::min(job.warning_seconds, job.seconds / 3),
                                   {.highest = job.seconds - 10.0});
    job.pack_seconds = key("pack_seconds").number_or(job.pack_seconds);
    if (key("checkpoint_seconds").present()) job.checkpoint_seconds = key("checkpoint_seconds").number();
    return job;
  }

 private:
  void fit_partition(JobSettings& job) {
    if (!partitions_.contains(job.partition)) partitions_.emplace(job.partition, describe_partition(job.partition));
    const Partition& partition = partitions_.at(job.partition);
    job.cores_per_node = partition.cores_per_node;
    job.seconds = std::min(job.seconds, partition.most_seconds.value_or(job.seconds));
  }

  Setting profile_;
  bool ask_slurm_;
  std::map<std::string, Partition> partitions_;
};

}  // namespace

Site read_site(const Setting& profile, bool ask_slurm) {
  check(profile, site_form());
  Site site;
  site.max_array = count_or(profile["max_array"], site.max_array);
  site.max_running = count_or(profile["max_running"], site.max_running);
  site.max_jobs = count_or(profile["max_jobs"], site.max_jobs);
  SiteReader reader(profile, ask_slurm);
  for (std::size_t stage = 0; stage < stage_names.size(); ++stage) site.stages[stage] = reader.read(stage_names[stage]);
  site.report = reader.read("report");
  return site;
}

}  // namespace phasecast::campaign::slurm
