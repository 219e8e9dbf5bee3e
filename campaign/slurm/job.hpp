#pragma once

#include <filesystem>

#include "campaign/run/executor.hpp"
#include "campaign/slurm/ledger.hpp"

namespace phasecast::campaign::slurm {

/// One start of the array element that this process runs in.
class RunningJob {
 public:
  /// Throws if the element has been requeued several times with nothing to show for it.
  explicit RunningJob(const std::filesystem::path& share_file);

  const Submission& submission() const { return element_.submission; }
  bool reports() const;
  bool cancelled() const { return std::filesystem::exists(submission().cancelled()); }

  /// Runs its share of the tasks. Throws if it was stopped or a task failed.
  void run(const TaskGraph& tasks, Allocation allocation);

  /// Says in the log that it has not ended early.
  static void close();

 private:
  std::vector<TaskIndex> read_share(const TaskGraph& tasks) const;
  void write_starts() const;

  Element element_;
  std::filesystem::path starts_file_;
  int starts_ = 0;  ///< Since `progress_` last changed.
  std::string progress_;
};

}  // namespace phasecast::campaign::slurm
