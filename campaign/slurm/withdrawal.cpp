#include "campaign/slurm/withdrawal.hpp"

#include <fmt/core.h>

#include <map>

#include "campaign/slurm/scripts.hpp"

namespace phasecast::campaign::slurm {
namespace {

std::string cancellation(const std::set<std::string>& jobs) {
  return jobs.empty() ? "" : fmt::format("scancel --quiet {} || true\n", shell_words({jobs.begin(), jobs.end()}));
}

}  // namespace

Withdrawal::Withdrawal(const TaskGraph& tasks, const std::vector<Need>& needs, const Ledger& ledger) {
  const auto leaves = [&](const std::string& id) {
    const std::optional<TaskIndex> task = tasks.find(id);
    return !task || needs[*task].array.empty();
  };
  std::map<std::filesystem::path, Shares> files;
  for (const auto& [submission, batch, index, job] : ledger.live()) {
    if (batch == report_batch) {
      reports_.insert(job.array);
      continue;
    }
    const auto [entry, added] = files.try_emplace(submission.share_file(batch));
    auto& [file, shares] = *entry;
    if (added && exists(file)) {
      shares = submission.read_shares(batch);
      std::size_t struck = 0;
      for (auto& share : shares) struck += std::erase_if(share, leaves);
      if (struck > 0) amendments_.push_back({submission, batch, shares});
    }
    if (job.state == "PENDING" && index < shares.size() && shares[index].empty()) idle_.insert(job.id());
  }
}

void Withdrawal::carry_out() const {
  signal_arrays(reports_);
  for (const auto& [submission, batch, shares] : amendments_) submission.write_shares(batch, shares);
  signal_arrays(idle_);
}

std::string Withdrawal::as_script(const Submission& next) const {
  std::string text = cancellation(reports_);
  for (const auto& [submission, batch, shares] : amendments_) {
    const std::string draft = fmt::format("amended/{}-{}", submission.number, batch);
    next.write_shares(draft, shares);
    const auto from_folder = [&](const std::filesystem::path& file) { return file.lexically_relative(next.folder()); };
    text += shell_words({"mv", from_folder(next.share_file(draft)), from_folder(submission.share_file(batch))}) + '\n';
  }
  text += cancellation(idle_);
  return text.empty() ? "" : "# Takes from earlier jobs the work that these will do.\n" + text + '\n';
}

}  // namespace phasecast::campaign::slurm
