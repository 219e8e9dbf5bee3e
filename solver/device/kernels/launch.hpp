#pragma once

// A kernel is a plain value with
//   Tile          its tile's type,
//   Shared        what a team keeps in shared memory,
//   teams_per_sm  how many teams should fit a multiprocessor at once, which caps a thread's registers, and
//   operator()(tile, shared, job), where `job` numbers the trajectory.

#include <algorithm>
#include <vector>

#include "solver/device/kernels/tile.hpp"

namespace phasecast::device {

struct NothingShared {};

/// Kokkos refuses a launch whose teams_per_sm do not fit a multiprocessor's shared memory.
#if defined(KOKKOS_ARCH_HOPPER)
inline constexpr std::size_t shared_bytes_per_sm = 160'000;
#elif defined(KOKKOS_ARCH_AMPERE80)
inline constexpr std::size_t shared_bytes_per_sm = 100'000;  // Such a build also runs on an A10 or an L40S.
#else
inline constexpr std::size_t shared_bytes_per_sm = 64'000;
#endif

/// Beside a team's own memory, Kokkos takes 8 bytes a thread and a few more, and the driver 1 KiB.
inline constexpr std::size_t shared_overhead_per_team = 3'100;

template <class Kernel>
struct TeamBody {
  using Tile = Kernel::Tile;

  struct Memory {
    Kernel::Shared shared;
    Tile::Offsets offsets;
  };
  static_assert(sizeof(Memory) <= 44'000, "a team has 48 KiB, of which Kokkos takes some");

  Geometry block;
  Kernel kernel;

  PHASECAST_POINTWISE void operator()(const Team& team) const {
    auto* const memory = static_cast<Memory*>(team.team_shmem().get_shmem_aligned(sizeof(Memory), alignof(Memory)));
#ifdef __CUDA_ARCH__
    __builtin_assume(__isShared(memory));
#endif
    kernel(Tile(team, block, memory->offsets), memory->shared, team.league_rank() / Tile::tiles(block));
  }
};

template <class Kernel>
void launch(const char* label, const Geometry& block, int jobs, const Kernel& kernel) {
  using Body = TeamBody<Kernel>;
  constexpr std::size_t team_bytes = sizeof(typename Body::Memory) + shared_overhead_per_team;
  constexpr int teams_per_sm = std::min<int>(Kernel::teams_per_sm, shared_bytes_per_sm / team_bytes);
  constexpr bool on_host = std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;
  Kokkos::TeamPolicy<Kokkos::LaunchBounds<team_threads, teams_per_sm>> teams(jobs * Body::Tile::tiles(block),
                                                                             on_host ? 1 : team_threads);
  teams.set_scratch_size(0, Kokkos::PerTeam(sizeof(typename Body::Memory) + alignof(typename Body::Memory)));
  // Without the hint, Kokkos passes all but small kernels through constant memory, and waits for the one before.
  Kokkos::parallel_for(label,
                       Kokkos::Experimental::require(teams, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                       Body{block, kernel});
}

/// Launches a kernel that gives its member `results` to Tile::reduce, and returns each job's merged result.
template <class Kernel>
auto launch_reduction(const char* label, Domain& domain, int jobs, Kernel kernel) {
  using Result = std::remove_pointer_t<decltype(kernel.results)>;
  const std::size_t tiles = Kernel::Tile::tiles(domain.geometry());
  std::vector<Result> parts(jobs * tiles);
  kernel.results = domain.results.template reserve<Result>(parts.size());
  launch(label, domain.geometry(), jobs, kernel);
  domain.results.download(std::span(parts));
  for (int job = 0; job < jobs; ++job) {
    parts[job] = parts[job * tiles];
    for (std::size_t tile = 1; tile < tiles; ++tile) parts[job].merge(parts[job * tiles + tile]);
  }
  parts.resize(jobs);
  return parts;
}

}  // namespace phasecast::device
