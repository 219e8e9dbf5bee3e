// network_probe MODEL BATCH OUT: writes a model's forecast of a batch, and the gradients of its loss.

#include "core/mpi/run_ranks.hpp"
#include "learn/models/model_file.hpp"
#include "learn/models/safetensors.hpp"
#include "learn/train/optimiser.hpp"

int main(int /*argc*/, char** argv) {
  using namespace phasecast::learn;
  return phasecast::run_ranks([&](const phasecast::Communicator& world) {
    Forecaster forecaster = make_forecaster(read_model_file(argv[1]), argv[1]);
    const Arrays given = read_safetensors(argv[2]).arrays;
    const auto& shape = given.at("targets").shape;
    const Batch batch{shape[0], {shape[1], shape[2], 1}, given.at("inputs").values, given.at("targets").values};

    // After one update, Adam's mean is a tenth of the gradient.
    const Device cpu;
    Team team(world, cpu);
    Optimiser optimiser(forecaster, {}, team, 0);
    optimiser.differentiate({batch}, {batch.samples, batch.size});
    optimiser.update(1, /*learning_rate=*/0);
    Arrays results = optimiser.moments();
    results["forecast"] = {shape, forecaster.predict(batch)};
    write_safetensors(argv[3], {{}, results});
  });
}
