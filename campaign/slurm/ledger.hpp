#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "campaign/run/record.hpp"
#include "campaign/slurm/client.hpp"

namespace phasecast::campaign::slurm {

/// The task IDs of each job of an array.
using Shares = std::vector<std::vector<std::string>>;

/// The folder slurm/NUMBER of a campaign: the files of one call of `submit`.
struct Submission {
  std::filesystem::path root;  ///< Canonical.
  int number = 0;

  std::filesystem::path folder() const { return root / "slurm" / std::to_string(number); }
  std::filesystem::path source() const { return folder() / "campaign.json"; }
  std::filesystem::path script(const std::string& batch) const { return folder() / (batch + ".sh"); }
  std::filesystem::path share_file(const std::string& batch) const { return folder() / (batch + ".tasks"); }
  std::filesystem::path log(const std::string& batch, const std::string& element) const {
    return folder() / "logs" / (batch + "." + element + ".txt");
  }

  // Empty files that record these events.
  std::filesystem::path submitted() const { return folder() / "submitted"; }
  std::filesystem::path cancelled() const { return folder() / "cancelled"; }

  /// What ties a job to this batch, so that nothing need be recorded after sbatch, and jobs submitted by hand count.
  std::string job_name(const std::string& batch) const;

  Shares read_shares(const std::string& batch) const;
  void write_shares(const std::string& batch, const Shares& shares) const;
};

/// The line in the log of a job that has tried all that it was given.
inline constexpr std::string_view closing_line = "this job has tried all its work";

/// One element of a submitted array.
struct Element {
  Submission submission;
  std::string batch;
  std::size_t index = 0;
  Job job{};  ///< Empty once it has left the queue.

  bool live() const { return !job.array.empty(); }
  std::filesystem::path log() const { return submission.log(batch, std::to_string(index)); }

  /// Its mark in its tasks' records. A job ID alone could come round again.
  std::string mark() const { return std::to_string(submission.number) + "/" + job.id(); }

  /// Why it started and left the queue with work undone; empty if it did not, or was cancelled.
  std::string mishap() const;
};

/// A campaign's submissions, and their jobs in SLURM's queue at one moment.
class Ledger {
 public:
  /// A folder that has never had a job needs no SLURM, unless `insist`.
  explicit Ledger(const std::filesystem::path& root, bool insist = false);

  /// Those in the queue.
  const std::vector<Element>& live() const { return live_; }

  /// A sentence for each array that SLURM has taken but will not start.
  std::set<std::string> obstacles() const;

  /// This user's, of any campaign or none.
  std::size_t own_jobs() const { return own_jobs_; }

  Submission next() const { return {root_, last_number_ + 1}; }

  /// The report's job in the queue, or else the last that started.
  std::optional<Element> report() const;

  struct Survey {
    std::vector<Status> statuses;
    std::vector<Element> elements;
    std::map<TaskIndex, std::size_t> element_of;  ///< The one in the queue that has it, or else the last that started.
  };

  /// The tasks' statuses, with those that are queued and those whose job died.
  Survey survey(const TaskGraph& tasks) const;

 private:
  std::vector<Element> ended(const Submission& submission) const;

  std::filesystem::path root_;
  std::vector<Submission> submissions_;  ///< Oldest first.
  std::vector<Element> live_;
  std::size_t own_jobs_ = 0;
  int last_number_ = 0;
};

}  // namespace phasecast::campaign::slurm
