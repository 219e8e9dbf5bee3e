#include "campaign/slurm/scripts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "campaign/run/folder.hpp"
#include "campaign/workers.hpp"

namespace phasecast::campaign::slurm {
namespace {

constexpr std::string_view job_template = R"sh(#!/bin/bash{login}
# {purpose}
{directives}
# SLURM sends USR1 shortly before the time limit, and TERM when the job is cancelled. Both ask for checkpoints.
driver='' warned='' cancelled=''
trap 'warned=yes; [[ -z $driver ]] || kill -USR1 "$driver"' USR1
trap 'cancelled=yes; [[ -z $driver ]] || kill -USR1 "$driver"' TERM
{setup}
{command} &
driver=$!
while kill -0 "$driver" 2>/dev/null; do wait "$driver"; done
wait "$driver"
code=$?

# 75 is a stop with checkpoints; 137 and 138 are death by KILL and USR1. The next start goes on from there.
if [[ -z $cancelled && $code =~ ^(75|137|138)$ ]]; then
  echo "requeueing after exit code $code"
  scontrol requeue "${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID"
fi
exit "$code"
)sh";

bool is_plain(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=.,:/@%").find(static_cast<char>(letter)) != std::string_view::npos;
  });
}

std::string escaped(std::string_view text, std::string_view special, std::string_view before,
                    std::string_view after = "") {
  std::string result;
  for (const char letter : text) {
    const bool marked = special.find(letter) != std::string_view::npos;
    result += fmt::format("{}{}{}", marked ? before : "", letter, marked ? after : "");
  }
  return result;
}

std::string shell_word(const std::string& text) {
  return is_plain(text) ? text : "'" + escaped(text, "'", "'\\", "'") + "'";
}

/// sbatch reads these lines itself, with quotes and backslashes but no expansion.
std::string directive(const std::string& option) {
  return fmt::format("#SBATCH {}\n", is_plain(option) ? option : '"' + escaped(option, "\"\\", "\\") + '"');
}

std::string directives(const Submission& submission, const Batch& batch, const Site& site) {
  const JobSettings& settings = *batch.settings;
  const Submission pattern{escaped(submission.root.string(), "%", "%"), submission.number};
  std::vector<std::string> options{
      "--job-name=" + submission.job_name(batch.name),
      fmt::format("--array=0-{}{}", batch.shares.size() - 1,
                  site.max_running > 0 ? fmt::format("%{}", site.max_running) : ""),
      fmt::format("--nodes={}", batch.nodes()),
      fmt::format("--ntasks={}", batch.resources.ranks),
      fmt::format("--cpus-per-task={}", batch.slots * batch.resources.threads),
      fmt::format("--time={}:{:02}:00", settings.seconds / 3600, settings.seconds / 60 % 60),
      fmt::format("--signal=B:USR1@{}", settings.warning_seconds),
      "--requeue",
      "--chdir=/",
      "--output=" + pattern.log(batch.name, "%a").string(),
      "--open-mode=append"};
  // NCCL's transport between a node's GPUs needs each rank to see them all.
  if (settings.gpus_per_node > 0) options.insert(options.end(), {"--gpus-per-task=1", "--gpu-bind=none"});
  if (!settings.partition.empty()) options.push_back("--partition=" + settings.partition);
  if (!settings.account.empty()) options.push_back("--account=" + settings.account);
  if (!settings.memory_per_core.empty()) options.push_back("--mem-per-cpu=" + settings.memory_per_core);
  options.insert(options.end(), settings.options.begin(), settings.options.end());
  std::ranges::transform(options, options.begin(), directive);
  return fmt::to_string(fmt::join(options, ""));
}

std::string setup(const Batch& batch) {
  const JobSettings& settings = *batch.settings;
  std::string text;
  if (!settings.modules.empty()) text += fmt::format("module load {} || exit\n", shell_words(settings.modules));
  for (const std::string& command : settings.setup) text += fmt::format("{{\n  {}\n}} || exit\n", command);
  if (batch.resources.ranks > 1) {
    text += fmt::format(
        "# For srun: the threads of a rank, and how long ranks may outlive the first to end.\n"
        "export SRUN_CPUS_PER_TASK={} SLURM_WAIT=30\n",
        batch.resources.threads);
  }
  if (settings.gpus_per_node > 0) text += "export PHASECAST_DEVICE=gpu\n";
  for (const auto& [name, value] : settings.environment) text += fmt::format("export {}={}\n", name, shell_word(value));
  return text.empty() ? "" : "\n" + text;
}

std::string command(const Submission& submission, const Batch& batch) {
  const JobSettings& settings = *batch.settings;
  std::string text = fmt::format("{} \\\n  --cores {} --grace {} ${{warned:+--warned}}",
                                 shell_words({driver_path(), "job", submission.share_file(batch.name)}), batch.cores(),
                                 settings.warning_seconds * 3 / 4);
  if (settings.checkpoint_seconds) text += fmt::format(" --checkpoint-every {}", *settings.checkpoint_seconds);
  if (batch.resources.ranks > 1) text += " -- " + shell_words(settings.launcher);
  return text;
}

std::string purpose(const Batch& batch) {
  if (batch.name == report_batch) return "Writes a PhaseCast campaign's data sets, tables and report.";
  return fmt::format("Runs {} of a PhaseCast campaign's tasks. Each job takes one line of {}.tasks, {} at a time.",
                     batch.tasks(), batch.name,
                     batch.resources.shares_a_worker() ? "many" : std::to_string(batch.slots));
}

std::string variable(const Batch& batch) {
  std::string name = batch.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace

std::string shell_words(std::vector<std::string> words) {
  std::ranges::transform(words, words.begin(), shell_word);
  return fmt::to_string(fmt::join(words, " "));
}

void check_folder_name(const std::filesystem::path& root) {
  // In a log's name a backslash turns off SLURM's replacements, which tell an array's jobs apart.
  const auto refused = [](unsigned char letter) { return std::iscntrl(letter) != 0 || letter == '\\'; };
  if (std::ranges::none_of(root.string(), refused)) return;
  throw InputError(
      fmt::format("--out {:?}: SLURM cannot be given a path with a backslash, a line break or another "
                  "control character",
                  root.string()));
}

std::string job_script(const Submission& submission, const Batch& batch, const Site& site) {
  return fmt::format(job_template, fmt::arg("login", batch.settings->modules.empty() ? "" : " -l"),
                     fmt::arg("purpose", purpose(batch)), fmt::arg("directives", directives(submission, batch, site)),
                     fmt::arg("setup", setup(batch)), fmt::arg("command", command(submission, batch)));
}

std::string submission_script(const Submission& submission, const std::vector<Batch>& batches,
                              const std::string& first) {
  std::string text = fmt::format(
      "#!/bin/bash\n# Submits a PhaseCast campaign's job arrays, each to start when those that it needs have ended.\n"
      "set -euo pipefail\ncd {0}\n"
      "[[ ! -e {1} ]] || {{ echo 'already submitted; phasecast submit adds what is missing' >&2; exit 2; }}\n"
      "[[ -z $(find .. -maxdepth 2 -name {1} -newer {2}) ]] ||\n"
      "  {{ echo 'the campaign has been submitted since this dry run; make a new one' >&2; exit 2; }}\n"
      "cp {2} {3}.new\nmv {3}.new {3}  # For phasecast status.\n"
      "touch {1}\n\n",
      shell_word(submission.folder()), submission.submitted().filename().string(),
      submission.source().filename().string(), CampaignFolder::source_file("../..").string());
  text += first;
  for (const Batch& batch : batches) {
    std::vector<std::string> after(batch.after_arrays.begin(), batch.after_arrays.end());
    for (const std::size_t earlier : batch.after) after.push_back("$" + variable(batches[earlier]));
    text += fmt::format("{}=$(sbatch --parsable {}{}.sh | cut -d';' -f1)\n", variable(batch),
                        after.empty() ? "" : fmt::format("--dependency=\"afterany:{}\" ", fmt::join(after, ":")),
                        batch.name);
  }
  return text + "echo \"submitted; job $report writes the report\"\n";
}

}  // namespace phasecast::campaign::slurm
