#pragma once

#include <algorithm>
#include <array>
#include <string_view>

// How the hybrid judges a leap without knowing the truth.

namespace phasecast::learn {

enum class Verdict { accepted, halves_disagree, diverged, energy_rose, wrong_rate };
inline constexpr std::array<std::string_view, 5> verdict_names{"accepted", "halves_disagree", "diverged", "energy_rose",
                                                               "wrong_rate"};

/// How quickly the free energy falls around one leap.
struct EnergyRates {
  double before = 0;  ///< By the solver.
  double during = 0;
  double after = 0;  ///< By the solver.
};

/// Coarsening slows steadily, but quickens whenever a domain vanishes, so the rate may stray beyond the solver's two.
/// A rough forecast makes the rate after it high, which must not excuse the leap.
inline Verdict judge(const EnergyRates& rates) {
  constexpr double slowest = 0.5, fastest = 2, most_rise = 2;
  if (!(rates.during > 0)) return Verdict::energy_rose;
  const double low = std::min(rates.before, rates.after);
  const double high = std::max(rates.before, std::min(rates.after, most_rise * rates.before));
  return rates.during >= slowest * low && rates.during <= fastest * high ? Verdict::accepted : Verdict::wrong_rate;
}

}  // namespace phasecast::learn
