#pragma once

// All that the CPU's loops ask of Kokkos. Keeping it behind this header lets the host compiler build
// them, and lets them run on machines without a driver, even where Kokkos was built for a GPU.

#include <cstddef>
#include <memory>
#include <string>

namespace phasecast {

int thread_count();

/// Runs call(body, 0) ... call(body, count - 1) at once.
void run_tasks(const char* label, int count, void (*call)(const void* body, int task), const void* body);

/// Zeroed memory that starts on a cache line.
std::shared_ptr<void> allocate(const std::string& label, std::size_t bytes);

}  // namespace phasecast
