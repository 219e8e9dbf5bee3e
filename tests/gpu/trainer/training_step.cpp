// training_step DEVICE KIND BATCH UPDATES: prints the seconds that a step of that default network takes at 128x128.

#include <fmt/core.h>

#include "core/config/given_text.hpp"
#include "core/mpi/run_ranks.hpp"
#include "learn/models/runtime.hpp"
#include "learn/self_test/exercise.hpp"
#include "learn/train/choose_device.hpp"

int main(int argc, char** argv) {
  using namespace phasecast;
  using namespace phasecast::learn;
  return run_ranks([&](const Communicator& world) {
    if (argc != 5) throw InputError("usage: training_step DEVICE KIND BATCH UPDATES");
    const auto only = [](const char* key, const char* text) {
      return Setting().with(key, Setting(given_text("", text)));
    };
    prepare_for_networks(world);
    const auto device = choose_device(world, read_device_wish(world, only("device", argv[1])));
    const NetworkSettings network = read_network(only("kind", argv[2]));
    TrainingSettings training = read_training(only("batch", argv[3]), network.kind);
    training.learning_rate /= 10;  // There is no warm-up.
    Team team(world, *device);
    fmt::print("{}\n", Exercise(team, network, training, 128).seconds_per_step(std::stoi(argv[4])));
  });
}
