#include "core/store/frame_exchange.hpp"

#include <algorithm>
#include <array>

namespace phasecast {
namespace {

constexpr Index budget_per_rank = Index{32} << 20;  // The ranks of a node pool theirs.
constexpr Index taker_bytes_per_cell = 28;          // The frame, its blocks in transit, and a Spectrum.
constexpr std::size_t largest_batch = 256;
constexpr int tag = 30000;  // Clear of the tags of halos, which may be in flight.

bool can_take(const Communicator& world, const Grid& grid) {
  const Communicator node = world.machine();
  return node.is_root() || node.rank() < node.size() * budget_per_rank / (taker_bytes_per_cell * grid.cells());
}

struct Member {
  Block block;
  bool can_take;
};

MPI_Datatype place_of(const Block& block, const Grid& grid, int fields) {
  const auto with_fields = [](int first, const Extents& rest) {
    return std::array{first, static_cast<int>(rest[0]), static_cast<int>(rest[1]), static_cast<int>(rest[2])};
  };
  MPI_Datatype type = MPI_DATATYPE_NULL;
  check_mpi(MPI_Type_create_subarray(4, with_fields(fields, grid.size).data(), with_fields(fields, block.size).data(),
                                     with_fields(0, block.offset).data(), MPI_ORDER_C, MPI_FLOAT, &type),
            "MPI_Type_create_subarray");
  check_mpi(MPI_Type_commit(&type), "MPI_Type_commit");
  return type;
}

}  // namespace

FrameExchange::FrameExchange(const Communicator& world, const Grid& grid, int fields, const Block& owned)
    : world_(world), block_values_(fields * owned.cells()), frame_values_(fields * grid.cells()) {
  const Member self{owned, can_take(world, grid)};
  std::vector<Member> members(world.size());
  check_mpi(MPI_Allgather(&self, sizeof self, MPI_BYTE, members.data(), sizeof self, MPI_BYTE, world.handle()),
            "MPI_Allgather");
  for (int rank = 0; rank < world.size() && takers_.size() < largest_batch; ++rank) {
    if (members[rank].can_take) takers_.push_back(rank);
  }
  slot_ = std::ranges::find(takers_, world.rank()) - takers_.begin();
  if (slot_ == takers_.size()) return;
  for (const Member& member : members) places_.push_back(place_of(member.block, grid, fields));
}

FrameExchange::~FrameExchange() {
  for (MPI_Datatype& type : places_) MPI_Type_free(&type);
}

void FrameExchange::hold(std::span<const float> owned_cells) {
  held_.reserve(batch_size() * block_values_);
  held_.insert(held_.end(), owned_cells.begin(), owned_cells.end());
}

std::span<const float> FrameExchange::exchange() {
  const std::size_t frames = held_.size() / block_values_;
  std::vector<MPI_Request> requests;
  frame_.resize(slot_ < frames ? frame_values_ : 0);
  for (int rank = 0; rank < world_.size() && slot_ < frames; ++rank) {
    check_mpi(MPI_Irecv(frame_.data(), 1, places_[rank], rank, tag, world_.handle(), &requests.emplace_back()),
              "MPI_Irecv");
  }
  for (std::size_t frame = 0; frame < frames; ++frame) {
    check_mpi(MPI_Isend(&held_[frame * block_values_], static_cast<int>(block_values_), MPI_FLOAT, takers_[frame], tag,
                        world_.handle(), &requests.emplace_back()),
              "MPI_Isend");
  }
  check_mpi(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE), "MPI_Waitall");
  held_.clear();
  return frame_;
}

}  // namespace phasecast
