#pragma once

#include <string>
#include <vector>

#include "campaign/slurm/batches.hpp"
#include "campaign/slurm/ledger.hpp"

namespace phasecast::campaign::slurm {

/// Refuses a campaign's folder whose path SLURM cannot be given.
void check_folder_name(const std::filesystem::path& root);

/// The script of a batch's job array. It needs no options from sbatch.
std::string job_script(const Submission& submission, const Batch& batch, const Site& site);

/// A script that submits all the batches, with their dependencies.
std::string submission_script(const Submission& submission, const std::vector<Batch>& batches);

}  // namespace phasecast::campaign::slurm
