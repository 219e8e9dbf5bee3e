#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "campaign/results/statistics.hpp"

namespace phasecast::campaign {

enum class Axis { time, epoch, leap, wavenumber, seconds };
inline const std::vector<std::string_view> axis_labels{"Time", "Epoch", "Frames leaped", "Wavenumber k",
                                                       "Wall time in seconds"};

struct Series {
  std::string label;
  Predictor predictor = Predictor::model;  ///< Chooses the dashes.
  std::optional<std::size_t> colour{};     ///< Grey if unset.
  std::map<double, Spread> points{};
};

/// Curves of means, in bands from the lowest seed to the highest.
struct Chart {
  std::string caption;
  Axis x = Axis::time;
  std::string y_label;
  bool logarithmic = false;  ///< In y, if the values span enough.
  std::optional<double> bound{};
  std::vector<Series> series{};
};

struct Marker {
  double a = 0;
  double b = 0;
  bool held_out = false;
  double value = 0;
  std::string png{};  ///< Shown in place of the value, if given.
};

/// Values, or pictures, over the composition triangle.
struct TriangleMap {
  std::string caption;
  std::string value_label{};
  double lowest = 0;  ///< The ends of the logarithmic colour scale.
  double highest = 0;
  std::vector<Marker> markers{};
};

}  // namespace phasecast::campaign
