#include "learn/train/history.hpp"

#include <fmt/core.h>

#include "learn/data/encoding.hpp"

namespace phasecast::learn {
namespace {

/// The mean over a chain's leaps of the error of keeping its start.
double persistence_error(const Chain& chain) {
  double sum = 0;
  for (const Frame& frame : std::span(chain.frames).subspan(1)) {
    sum += mean_squared_error(chain.frames.front().values, frame.values);
  }
  return sum / static_cast<double>(chain.frames.size() - 1);
}

}  // namespace

LossSums LossSums::of(const Batch& batch, double model) {
  if (batch.samples == 0) return {};
  const auto windows = static_cast<double>(batch.samples);
  if (!batch.chains.empty()) {
    LossSums sums{windows, model};
    for (const Chain& chain : batch.chains) sums.persistence += persistence_error(chain);
    return sums;
  }
  const std::size_t frame = batch.targets.size();
  const std::span<const float> inputs = batch.inputs, latest = inputs.last(frame);
  LossSums sums{windows, model, windows * mean_squared_error(latest, batch.targets)};
  if (inputs.size() > frame) {
    sums.linear = windows * mean_squared_error(extrapolate(inputs.last(2 * frame), latest, 1), batch.targets);
  }
  return sums;
}

LossSums& LossSums::operator+=(const LossSums& other) {
  windows += other.windows;
  model += other.model;
  persistence += other.persistence;
  linear += other.linear;
  return *this;
}

std::string loss_table(const History& history, int input_frames) {
  const auto mean = [](double sum, double count) { return count > 0 ? fmt::format("{:.9g}", sum / count) : ""; };
  std::string table =
      "epoch,updates,train_loss,valid_loss,persistence_loss,linear_loss,seconds,valid_persistence_loss,valid_linear_"
      "loss\n";
  int number = 0;
  for (const auto& [updates, seconds, train, valid] : history.finished) {
    table +=
        fmt::format("{},{},{},{},{},{},{:.3f},{},{}\n", ++number, updates, mean(train.model, train.windows),
                    mean(valid.model, valid.windows), mean(train.persistence, train.windows),
                    mean(train.linear, input_frames > 1 ? train.windows : 0), seconds,
                    mean(valid.persistence, valid.windows), mean(valid.linear, input_frames > 1 ? valid.windows : 0));
  }
  return table;
}

}  // namespace phasecast::learn
