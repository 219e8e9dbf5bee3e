#pragma once

#include <set>
#include <string>
#include <vector>

#include "campaign/slurm/batches.hpp"
#include "campaign/slurm/ledger.hpp"

namespace phasecast::campaign::slurm {

/// What a new submission takes from the jobs in the queue: they keep only the tasks that stay with them, and those
/// that would wait to do nothing are cancelled.
class Withdrawal {
 public:
  Withdrawal(const TaskGraph& tasks, const std::vector<Need>& needs, const Ledger& ledger);

  void carry_out() const;

  /// Shell commands that do the same from the folder of `next`, where it leaves the files that they need.
  std::string as_script(const Submission& next) const;

 private:
  struct Amendment {
    Submission submission;
    std::string batch;
    Shares shares;
  };

  // In the order of their turns, or the end of the other jobs would start the report.
  std::set<std::string> reports_;
  std::vector<Amendment> amendments_;
  std::set<std::string> idle_;  ///< With a filter by state, scancel would take the rest of an element's array too.
};

}  // namespace phasecast::campaign::slurm
