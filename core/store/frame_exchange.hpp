#pragma once

#include <span>
#include <vector>

#include "core/geometry.hpp"
#include "core/mpi/communicator.hpp"

namespace phasecast {

/// Turns a batch of frames, each spread over all ranks, into one whole frame on each of several ranks.
/// These then analyse and write their frames side by side, with the same bits as one rank alone.
class FrameExchange {
 public:
  /// Collective. As many ranks of each node take a frame as fit a budget of memory, and at least one.
  FrameExchange(const Communicator& world, const Grid& grid, int fields, const Block& owned);
  ~FrameExchange();
  FrameExchange(const FrameExchange&) = delete;
  FrameExchange& operator=(const FrameExchange&) = delete;

  std::size_t batch_size() const { return takers_.size(); }

  /// Which frame of a batch this rank takes; batch_size() if none.
  std::size_t slot() const { return slot_; }

  /// Keeps this rank's block of the batch's next frame.
  void hold(std::span<const float> owned_cells);

  /// Collective: sends off the held frames. Returns this rank's whole frame, or nothing.
  std::span<const float> exchange();

 private:
  const Communicator& world_;
  std::size_t block_values_;
  std::size_t frame_values_;
  std::vector<int> takers_;
  std::size_t slot_ = 0;
  std::vector<MPI_Datatype> places_;  ///< Of each rank's block within a frame.
  std::vector<float> held_;
  std::vector<float> frame_;
};

}  // namespace phasecast
