#pragma once

#include <string>
#include <vector>

#include "campaign/slurm/batches.hpp"
#include "campaign/slurm/ledger.hpp"

namespace phasecast::campaign::slurm {

/// The words, quoted for a shell.
std::string shell_words(std::vector<std::string> words);

/// Refuses a campaign's folder whose path SLURM cannot be given.
void check_folder_name(const std::filesystem::path& root);

/// The script of a batch's job array. It needs no options from sbatch.
std::string job_script(const Submission& submission, const Batch& batch, const Site& site);

/// A script that submits all the batches, with their dependencies, after the commands `first`.
std::string submission_script(const Submission& submission, const std::vector<Batch>& batches,
                              const std::string& first);

}  // namespace phasecast::campaign::slurm
