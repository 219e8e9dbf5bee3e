// The last rank's reducer fails in the backward pass, while the others wait for it in their sums.

#include "core/mpi/run_ranks.hpp"
#include "learn/self_test/exercise.hpp"
#include "learn/train/mpi_reducer.hpp"

namespace phasecast::learn {
namespace {

struct FailingReducer final : Reducer {
  MpiReducer mpi;
  bool fails;

  explicit FailingReducer(const Communicator& ranks) : mpi(ranks), fails(ranks.rank() + 1 == ranks.size()) {}
  ~FailingReducer() override { MPI_Barrier(MPI_COMM_WORLD); }  // As closing NCCL waits for the other ranks.

  std::size_t bucket_values() const override { return mpi.bucket_values(); }
  void join() override { mpi.join(); }
  void agree(std::span<float> values) override { mpi.agree(values); }

  void start_sum(std::span<float> bucket) override {
    if (fails) throw Error("the cable is cut");
    mpi.start_sum(bucket);
  }
};

struct FailingDevice final : Device {
  std::unique_ptr<Reducer> connect(const Communicator& ranks) const override {
    return std::make_unique<FailingReducer>(ranks);
  }
};

}  // namespace
}  // namespace phasecast::learn

int main() {
  using namespace phasecast::learn;
  return phasecast::run_ranks([](const phasecast::Communicator& world) {
    const FailingDevice device;
    Team team(world, device);
    team.guard([&] { Exercise(team, {.filters = {4}, .hidden = 4}, {}, 16).step(0, {4, {16, 16, 1}}); });
  });
}
