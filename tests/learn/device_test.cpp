// Training as a GPU does it, against training on one CPU. See tested_device.hpp.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "core/config/load.hpp"
#include "learn/models/layers.hpp"
#include "learn/models/network.hpp"
#include "learn/self_test/exercise.hpp"
#include "learn/self_test/self_test.hpp"
#include "learn/train/trainer.hpp"
#include "tests/learn/gradient_parts.hpp"
#include "tests/learn/tested_device.hpp"
#include "tests/support/world.hpp"

namespace phasecast::learn {
namespace {

using test::alone;
using test::world;

Setting settings(const std::vector<std::string>& assignments) { return apply_overrides(Setting(), assignments); }

// The recurrent networks are too narrow for Winograd's convolution, which is not made of operations that can be
// recorded.
const std::string small = "network={filters: [4, 6], hidden: 5}";
const std::string leap = "network={kind: leap, filters: [32, 32], blocks: [1, 1]}";
const std::vector<std::vector<std::string>> cases{
    {small},
    {small, "network.cell=gru", "network.layers=2", "network.input_frames=3", "training.weight_decay=0.5"},
    {small, "network.cell=rnn", "network.input_frames=1", "training.freeze=[encoder]", "training.optimiser=soap"},
    {leap}};

struct Outcome {
  std::vector<double> losses;
  Arrays weights, moments;
};

/// Goes through batches of several shapes, the last of which leaves all ranks but one without a window.
Outcome exercise(const Communicator& ranks, const Device& device, const Setting& given, int rounds = 4) {
  const NetworkSettings network = read_network(given["network"]);
  TrainingSettings training = read_training(given["training"], network.kind);
  training.batch = 5;
  Team team(ranks, device);
  Exercise exercise(team, network, training, 18);
  Outcome outcome;
  for (int round = 0; round < rounds; ++round) {
    for (const BatchShape whole : {BatchShape{5, {16, 16, 1}}, {5, {13, 18, 1}}, {1, {16, 16, 1}}}) {
      outcome.losses.push_back(exercise.step(5 * std::ssize(outcome.losses), whole));
    }
  }
  EXPECT_TRUE(exercise.ranks_agree());
  outcome.weights = exercise.weights();
  outcome.moments = exercise.moments();
  return outcome;
}

/// Another device, with its replays counted or turned off.
struct Watched final : Device {
  const Device& device;
  bool records;
  mutable int replays = 0;

  Watched(const Device& original, bool recording) : Device(original.traits()), device(original), records(recording) {}
  std::unique_ptr<Reducer> connect(const Communicator& ranks) const override { return device.connect(ranks); }

  Recorder recorder() const override {
    if (!records) return Device::recorder();
    return [this, record = device.recorder()](const Work& work) -> Work {
      return [this, replay = record(work)] {
        ++replays;
        replay();
      };
    };
  }
};

TEST(Device, ExchangesExactly) {
  const auto device = tested_device(false);
  Team team(world(), *device);
  EXPECT_TRUE(exchanges_exactly(team));
}

at::Device place_of(const Device& device) { return device.traits().gpu < 0 ? at::kCPU : at::kCUDA; }

TEST(Device, ReplaysReadTensorsAnewButFreezeTheHostsNumbers) {
  const auto device = tested_device(false);
  const at::Tensor total = at::zeros({3}, place_of(*device)), factor = total.add(1);
  int number = 1;
  const Work work = [&] { total.add_(factor.mul(number)); };
  work();
  const Work replay = device->recorder()(work);
  number = 100;
  factor.fill_(5);
  replay();
  EXPECT_EQ(to_array(total).values, std::vector<float>(3, 1 + 1 + 5));
}

TEST(Device, ReplaysGiveTheBitsOfPlainRuns) {
  const auto device = tested_device(true);
  for (const auto& assignments : cases) {
    const Watched plain(*device, false), recording(*device, true);
    const Outcome expected = exercise(world(), plain, settings(assignments));
    const Outcome found = exercise(world(), recording, settings(assignments));
    EXPECT_EQ(recording.replays, assignments.front() == leap ? 9 : 9 + 3);  // Updates, and passes in the last round.
    EXPECT_EQ(found.losses, expected.losses) << assignments.back();
    EXPECT_TRUE(found.weights == expected.weights && found.moments == expected.moments) << assignments.back();
  }
}

TEST(Device, HasTheLossesAndGradientsOfOneCpu) {
  for (auto assignments : cases) {
    // Adam's mean is then a sum of gradients at nearly fixed weights.
    assignments.insert(assignments.end(), {"training.optimiser=adam", "training.learning_rate=1e-6"});
    const Outcome expected = exercise(alone(), Device(), settings(assignments));
    // Float32 sums in another order; and bf16's 8 bits, or TF32's 11, through a dozen layers.
    for (const auto& [mixed, rounding] : {std::pair{false, 1e-3}, {true, 5e-2}}) {
      const Outcome found = exercise(world(), *tested_device(mixed), settings(assignments));
      const double distance = relative_distance(found.moments, expected.moments, "adam.mean.");
      EXPECT_LT(distance, rounding) << assignments.front();
      EXPECT_TRUE(!mixed || assignments.front() == leap || distance > 1e-4) << "bf16 was not used";
      for (std::size_t i = 0; i < found.losses.size(); ++i)
        EXPECT_NEAR(found.losses[i] / expected.losses[i], 1, rounding);
    }
  }
}

TEST(Device, ComposesTheActivationThatForecastsUse) {
  const auto device = tested_device(false);
  const auto random = [](int seed, at::IntArrayRef shape) {
    return borrow(gradients_of(seed, c10::multiply_integers(shape)), shape).clone();
  };
  const auto results = [&](const auto& activate, at::Device where) {
    const at::Tensor image = random(1, {3, 64, 5, 4}).to(where).contiguous(channels_last).requires_grad_();
    const at::Tensor modulation = random(2, {3, 128}).to(where).requires_grad_(), output = activate(image, modulation);
    EXPECT_TRUE(output.is_contiguous(channels_last));
    output.backward(random(3, output.sizes()).to(where));
    return Arrays{
        {"output", to_array(output)}, {"image", to_array(image.grad())}, {"rows", to_array(modulation.grad())}};
  };
  const Arrays found = results(composed_activation, place_of(*device)), expected = results(activation, at::kCPU);
  for (const auto& [name, array] : expected) EXPECT_LT(relative_distance(found, expected, name), 1e-5) << name;
}

/// Goes on from a start or a checkpoint until `updates` are made.
ModelFile advance(const Device& device, const TrainingJob& job, const ModelFile& from, int updates) {
  Team team(world(), device);
  Trainer trainer(team, job, from, 1 << 20);
  while (trainer.updates() < updates) trainer.step();
  return trainer.checkpoint();
}

TrainingJob job_with(const std::string& training) {
  return read_training_job(world(),
                           settings({small, fmt::format("data={:?}", PHASECAST_FIXTURES "/version_1.h5"), training}));
}

TEST(Device, TakesACheckpointFromTheCpuAndGivesOneBack) {
  const TrainingJob job = job_with("training={updates: 30, batch: 2, schedule: cosine, weight_decay: 0.1}");
  const Device cpu;
  const auto device = tested_device(false);
  const ModelFile expected = advance(cpu, job, job.start, 30);
  const ModelFile found = advance(cpu, job, advance(*device, job, advance(cpu, job, job.start, 3), 27), 30);
  EXPECT_LT(relative_distance(found.weights, expected.weights),
            0.01 * relative_distance(job.start.weights, expected.weights));
  EXPECT_EQ(found.inputs, expected.inputs);
}

TEST(Device, ResumesToTheSameBits) {
  const TrainingJob job = job_with("training={updates: 20, batch: 2, schedule: cosine, optimiser: soap}");
  const auto device = tested_device(true);
  const ModelFile parts = advance(*device, job, advance(*device, job, job.start, 11), 20);
  EXPECT_TRUE(parts.weights == advance(*device, job, job.start, 20).weights);
}

/// Notes how many sums start while the first layer's gradient is still unwritten.
struct EarlySums final : Reducer {
  int& early;
  std::size_t total, seen = 0;

  EarlySums(int& count, std::size_t values) : early(count), total(values) {}
  std::size_t bucket_values() const override { return 100; }
  void agree(std::span<float> /*values*/) override {}

  void start_sum(std::span<float> bucket) override {
    seen += bucket.size();
    const std::span first(bucket.data() - (total - seen), 100);
    early += std::ranges::count(first, 0.0F) == std::ssize(first) ? 1 : 0;
  }
};

TEST(Gradients, AreSentDuringTheBackwardPass) {
  struct Spy final : Device {
    mutable int early = 0;
    std::size_t values = 0;
    std::unique_ptr<Reducer> connect(const Communicator& /*ranks*/) const override {
      return std::make_unique<EarlySums>(early, values);
    }
  } spy;
  const NetworkSettings network = read_network(settings({small})["network"]);
  for (const auto& [name, array] : Forecaster(network, 3, 1).weights()) spy.values += array.values.size();
  Team team(alone(), spy);
  Exercise(team, network, {}, 16).step(0, {4, {16, 16, 1}});
  EXPECT_EQ(spy.early, (spy.values + 99) / 100 - 2);  // All but the two buckets with the first layer's 112 values.
}

}  // namespace
}  // namespace phasecast::learn
