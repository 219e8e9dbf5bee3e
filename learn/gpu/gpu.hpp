#pragma once

#include "learn/train/device.hpp"

// A build has either gpu.cpp or no_gpu.cpp.
namespace phasecast::learn {

/// The GPUs that a process sees are dealt to a machine's ranks in turn. Throws an Error that says why there is none.
Gpu find_gpu(int local_rank);

/// While the device lives, this thread's CUDA work goes to it. `mixed` allows bf16 and TF32.
std::unique_ptr<Device> open_gpu(const Gpu& gpu, bool mixed);

}  // namespace phasecast::learn
