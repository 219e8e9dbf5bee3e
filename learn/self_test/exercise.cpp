#include "learn/self_test/exercise.hpp"

#include <numeric>

#include "core/config/given_text.hpp"
#include "core/stopwatch.hpp"
#include "learn/data/sampler.hpp"
#include "learn/random.hpp"
#include "learn/train/replays.hpp"

namespace phasecast::learn {
namespace {

constexpr int fields = 2;

Frame waves(Index window, int age, const Extents& size) {
  Random random(window, 0);
  const auto wave = [&](Index cells) {
    const double periods = 1 + static_cast<double>(random.below(cells / 16 + 1)), phase = random.uniform();
    std::vector<double> values(cells);
    for (Index i = 0; i < cells; ++i) {
      values[i] =
          std::sin(2 * std::numbers::pi * (phase + periods * static_cast<double>(i) / static_cast<double>(cells)));
    }
    return values;
  };
  const double amplitude = 0.15 * std::tanh((age + 1) * (0.3 + 0.2 * random.uniform()));
  Frame frame{size, fields, {}};
  for (int field = 0; field < fields; ++field) {
    const std::vector<double> across = wave(size[0]), along = wave(size[1]);
    for (const double x : across) {
      for (const double y : along) frame.values.push_back(static_cast<float>(1.0 / 3 + amplitude * x * y));
    }
  }
  return frame;
}

}  // namespace

Exercise::Exercise(Team& team, const NetworkSettings& network, const TrainingSettings& training, Index size)
    : team_(team),
      network_(network),
      training_(training),
      largest_{training.batch, {size, size, 1}},
      encoding_{network.representation, fields},
      forecaster_(network, encoding_.channels(), training.seed),
      optimiser_(forecaster_, training, team,
                 batch_values(network, encoding_.channels(), largest_, team.world().size())),
      staging_(optimiser_.staging()) {}

StagedBatch Exercise::deal(Index first, const BatchShape& whole) {
  Selection windows(whole.samples);
  std::iota(windows.begin(), windows.end(), first);
  windows = share(windows, team_.world().rank(), team_.world().size());
  if (windows.empty()) return staging_({});
  Batch batch{.samples = std::ssize(windows), .size = whole.size};
  if (network_.kind == Kind::leap) {
    for (const Index window : windows) {
      Chain& chain = batch.chains.emplace_back(read_model(Setting()), Grid{.size = whole.size});
      for (int age = 0; age <= training_.unroll; ++age) {
        chain.times.push_back(age * network_.interval);
        chain.frames.push_back(waves(window, age, whole.size));
      }
    }
    return staging_(std::move(batch));
  }
  for (int age = 0; age <= network_.input_frames; ++age) {
    std::vector<float>& part = age < network_.input_frames ? batch.inputs : batch.targets;
    for (const Index window : windows) {
      const Pixels pixels = encoding_.encode(waves(window, age, whole.size));
      part.insert(part.end(), pixels.begin(), pixels.end());
    }
  }
  return staging_(std::move(batch));
}

double Exercise::step(const StagedBatch& own, const BatchShape& whole) {
  optimiser_.differentiate(own, whole);
  optimiser_.update(++updates_, training_.learning_rate);
  const double sum = team_.world().reduced(optimiser_.loss(), MPI_SUM);
  team_.progressed();
  return sum / static_cast<double>(whole.samples);
}

double Exercise::step(Index first, const BatchShape& whole) { return step(deal(first, whole), whole); }

double Exercise::seconds_per_step(int updates) {
  const std::array batches{deal(0, largest_), deal(largest_.samples, largest_)};
  const auto run = [&](int count) {
    for (int update = 0; update < count; ++update) step(batches[update % 2], largest_);
  };
  run(Replays::plain_runs + 2);
  const Stopwatch stopwatch;
  run(updates);
  return team_.world().reduced(stopwatch.seconds(), MPI_MAX) / updates;
}

bool Exercise::ranks_agree() {
  std::string own;
  for (const auto& [name, array] : weights()) own += values_digest(array.values);
  std::string first = own;
  team_.world().broadcast(first);
  return team_.world().reduced(own == first ? 1 : 0, MPI_MIN) == 1;
}

double relative_distance(const Arrays& arrays, const Arrays& reference, std::string_view prefix) {
  double difference = 0, norm = 0;
  for (const auto& [name, expected] : reference) {
    if (!name.starts_with(prefix)) continue;
    const Array& found = find_array(arrays, name, expected.shape);
    for (std::size_t i = 0; i < expected.values.size(); ++i) {
      difference += std::pow(found.values[i] - expected.values[i], 2);
      norm += std::pow(expected.values[i], 2);
    }
  }
  return std::sqrt(difference / norm);
}

NetworkSettings default_network(Kind kind) {
  return read_network(Setting().with("kind", Setting(given_text("", kind == Kind::leap ? "leap" : "recurrent"))));
}

}  // namespace phasecast::learn
