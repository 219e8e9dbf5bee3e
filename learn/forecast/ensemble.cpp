#include "learn/forecast/ensemble.hpp"

namespace phasecast::learn {

Frame Ensemble::at(double lead) {
  std::vector<Frame> frames;
  frames.reserve(members_.size());
  for (const auto& member : members_) frames.push_back(member->at(lead));
  const auto count = static_cast<double>(frames.size());
  Frame mean = frames.front();
  for (std::size_t i = 0; i < mean.values.size(); ++i) {
    double sum = 0;
    for (const Frame& frame : frames) sum += frame.values[i];
    mean.values[i] = static_cast<float>(sum / count);
  }
  double squares = 0;
  for (const Frame& frame : frames) squares += mean_squared_error(frame.values, mean.values);
  spread_.push_back(squares / (count - 1));
  return mean;
}

Json Ensemble::counts() const {
  Json counts{{"spread", spread_}};
  for (const auto& member : members_) counts["members"].push_back(member->counts());
  return counts;
}

}  // namespace phasecast::learn
