#include "learn/train/device.hpp"

#include <fmt/core.h>

#include <set>

#include "learn/train/mpi_reducer.hpp"

namespace phasecast::learn {

std::unique_ptr<Reducer> Device::connect(const Communicator& ranks) const {
  return std::make_unique<MpiReducer>(ranks);
}

Recorder Device::recorder() const {
  return [](const Work& work) {
    work();
    return Work();
  };
}

Gpu claim_gpu(const Communicator& world, const std::function<Gpu(int local_rank)>& find) {
  const Communicator machine = world.machine();
  Gpu own;
  world.together([&] { own = find(machine.rank()); });
  std::set<std::string> identities;
  for (int rank = 0; rank < machine.size(); ++rank) {
    std::string identity = own.identity;
    machine.broadcast(identity, rank);
    identities.insert(identity);
  }
  world.together([&] {
    if (std::ssize(identities) == machine.size()) return;
    throw Error(fmt::format("each rank needs a GPU of its own, and {} ranks on one machine have {}", machine.size(),
                            identities.size()));
  });
  return own;
}

}  // namespace phasecast::learn
