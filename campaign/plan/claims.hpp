#pragma once

#include <optional>
#include <string>
#include <vector>

#include "campaign/plan/study.hpp"

namespace phasecast::campaign {

/// One number for each seed: a metric over some of a study's cases.
struct Quantity {
  std::string label;
  std::vector<const Case*> cases;
  Predictor predictor = Predictor::model;
  Metric metric = Metric::mse;
  std::optional<double> time;  ///< All times if unset.
  bool peak = false;           ///< Whether to take the largest score, and not the mean.
  std::string study{};
  std::optional<double> setting{};  ///< Of a method in a study of speed; all if unset.
};

/// A statement that the results can refute: `above`, the quantities and `below` rise in that order.
struct Claim {
  std::string says;
  std::string source;

  std::optional<double> above;
  std::vector<Quantity> quantities;
  std::optional<double> below;
};

/// Reads the list `claims`. Refuses a claim about something that no study measures.
std::vector<Claim> read_claims(const Setting& list, const std::vector<Point>& points,
                               const std::vector<TrainedModel>& models, const std::vector<Study>& studies);

}  // namespace phasecast::campaign
