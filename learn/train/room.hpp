#pragma once

#include <filesystem>

#include "learn/train/job.hpp"

namespace phasecast::learn {

/// Refuses a job whose largest batch and weights cannot fit the host's memory, or whose `model` cannot fit its disk.
/// Collective.
void require_room(const Communicator& world, const TrainingJob& job, bool on_gpu, const std::filesystem::path& model);

/// The bytes of each rank's cache of frames: those `wanted`, but at most a quarter of its share of memory. Collective.
std::size_t fitting_cache(const Communicator& world, double wanted);

}  // namespace phasecast::learn
