#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "core/config/simulation.hpp"
#include "core/json.hpp"
#include "core/mpi/communicator.hpp"

namespace phasecast {

/// Takes one whole frame as [field][x][y][z].
using FrameSink = std::function<void(double time, std::span<const float> values)>;

/// Makes a shard of frames that do not come from the solver, such as a forecast's. `alone` has one rank.
/// `config` gives the physics and the grid; with `origin`, an object that has a "kind", it identifies the
/// product. `produce` passes about `frames` frames to the sink and returns an object of counts to keep.
/// It may also add to `origin` what only the frames can tell.
/// Returns false, having called nothing, if `out` already is this product, and refuses any other file there.
bool write_shard(const Communicator& alone, const std::filesystem::path& out, const SimulationConfig& config,
                 const Json& origin, std::size_t frames, const std::function<Json(const FrameSink&)>& produce);

}  // namespace phasecast
