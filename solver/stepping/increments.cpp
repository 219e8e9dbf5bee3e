#include "solver/stepping/increments.hpp"

#include <algorithm>
#include <array>

namespace phasecast {
namespace {

// Adding this to a composition leaves it in the low bits, in units of 2^-40. Sums of those bit
// patterns wrap around, but the difference of two such sums is exact.
constexpr double fixed_point_shift = 6144;
constexpr double fixed_point_unit = 0x1p-40;

PHASECAST_POINTWISE std::uint64_t fixed_point(double value) {
  return same_bits<std::uint64_t>(value + fixed_point_shift);
}

struct Sums {
  static constexpr float squares_per_unit = 2048;

  std::array<std::uint64_t, 2> mass{};
  double squares = 0;  ///< Of whole numbers, so exact until far beyond any step that is accepted.
  Largest largest;
  Largest relative;
  Largest amplitude;

  void merge(const Sums& other) {
    mass = {mass[0] + other.mass[0], mass[1] + other.mass[1]};
    squares += other.squares;
    largest.merge(other.largest);
    relative.merge(other.relative);
    amplitude.merge(other.amplitude);
  }
};

template <int N>
PHASECAST_POINTWISE void note_relative(Largest& largest, const Vector<double, N>& c, const Vector<float, N>& change) {
  double last = 1;
  float last_change = 0;
  // A fraction that is not positive gives infinity or NaN.
  const auto note = [&](float by, double fraction) { largest.note(by / larger(static_cast<float>(fraction), 0.0F)); };
  PHASECAST_UNROLL
  for (int f = 0; f < N; ++f) {
    note(change[f], c[f]);
    last -= c[f];
    last_change += change[f];
  }
  note(last_change, last);
}

}  // namespace

/// One field's solution and increments, with an Extrapolation's weights.
struct Increments::Polynomial {
  double* solution;
  Vector<const float*, most_history> increments;
  Vector<float, most_history> value_weights;
  Vector<float, most_history> slope_weights;
  double pending;
  double drift;

  PHASECAST_POINTWISE double newest(Index cell) const {
    return solution[cell] + multiply_add<double>(pending, increments[0][cell], -drift);
  }

  PHASECAST_POINTWISE float sum(const Vector<float, most_history>& weights, Index cell) const {
    float total = 0;
    PHASECAST_UNROLL
    for (int age = most_history - 1; age >= 0; --age) total = multiply_add(weights[age], increments[age][cell], total);
    return total;
  }
};

Increments::Increments(const Communicator& ranks, const Layout& layout, int fields, bool needs_fractions,
                       SolverState& state)
    : ranks_(ranks),
      layout_(layout),
      fields_(fields),
      needs_fractions_(needs_fractions),
      state_(state),
      all_cells_(static_cast<double>(ranks.reduced(layout.cells(), MPI_SUM))),
      newest_(state.controller.value("newest", 0)),
      mass_(state.controller.value("mass", std::vector<std::uint64_t>{})),
      middle_(state.controller.value("middle", std::vector<double>(fields))),
      amplitude_(state.controller.value("amplitude", 1.0)),
      drift_(fields) {
  state.history.resize(most_history * state.fields.size());
  if (mass_.empty()) measure_start();
}

void Increments::measure_start() {
  mass_.resize(fields_);
  amplitude_ = 0;
  for (int field = 0; field < fields_; ++field) {
    const auto values = std::span(state_.fields).subspan(field * layout_.cells(), layout_.cells());
    for (const double value : values) mass_[field] += fixed_point(value);
    const double least = ranks_.reduced(std::ranges::min(values), MPI_MIN),
                 most = ranks_.reduced(std::ranges::max(values), MPI_MAX);
    middle_[field] = (least + most) / 2;
    amplitude_ = std::max(amplitude_, (most - least) / 2);
  }
  ranks_.all_reduce(std::span(mass_), MPI_SUM);
}

float* Increments::increment(int age, int field) const {
  return state_.history.data() + ((newest_ + age) % most_history * fields_ + field) * layout_.cells();
}

Increments::Polynomial Increments::polynomial(const Extrapolation& weights, int field) const {
  // A forgotten increment may hold NaN, which even a weight of 0 would spread.
  const auto used = [&](int age) { return weights.value[age] != 0 || weights.slope[age] != 0; };
  return {state_.fields.data() + field * layout_.cells(),
          tabulate<most_history>([&](int age) -> const float* { return increment(used(age) ? age : 0, field); }),
          tabulate<most_history>([&](int age) { return static_cast<float>(weights.value[age]); }),
          tabulate<most_history>([&](int age) { return static_cast<float>(weights.slope[age]); }),
          pending_ ? 1.0 : 0.0,
          pending_ ? drift_[field] : 0.0};
}

void Increments::predict(const Extrapolation& weights, double gamma, const Field<double>& prediction,
                         const Field<float>& residual) {
  for (int field = 0; field < fields_; ++field) {
    for_rows("phasecast::increments::predict", layout_.box(),
             [layout = layout_, past = polynomial(weights, field), next = increment(most_history - 1, field),
              predicted = prediction.cells()[field], right = residual.cells()[field],
              scale = static_cast<float>(-gamma)](Index slice, Index row) {
               const Index packed = layout.packed_offset(slice, row), padded = layout.offset(slice, row);
               each_column({0, layout.size[columns]}, [&](Index k) {
                 const double newest = past.newest(packed + k);
                 const float change = past.sum(past.value_weights, packed + k),
                             slope = past.sum(past.slope_weights, packed + k);
                 past.solution[packed + k] = newest;
                 next[packed + k] = change;
                 predicted[padded + k] = newest + change;
                 right[padded + k] = scale * slope;
               });
             });
  }
  pending_ = false;
}

template <int N, bool Fractions>
CorrectionSize Increments::correct_as(const Field<float>& correction, double gain, double unit) {
  Sums sums = reduce_rows<Sums>(
      "phasecast::increments::correct", layout_.box(),
      [layout = layout_, solution = Cells<double>{state_.fields.data(), layout_.cells()},
       next = Cells<float>{increment(most_history - 1, 0), layout_.cells()}, iterate = correction.cells(),
       middle = tabulate<N>([&](int f) { return middle_[f]; }), scale = static_cast<float>(gain),
       per_unit = static_cast<float>(std::sqrt(Sums::squares_per_unit) / unit)](Index slice, Index row, Sums& sum) {
        constexpr auto most_square = static_cast<float>(most_units * most_units * Sums::squares_per_unit);
        const Index packed = layout.packed_offset(slice, row), padded = layout.offset(slice, row);
        std::int64_t squares = 0;
        each_column({0, layout.size[columns]}, [&](Index k) {
          const auto change = tabulate<N>([&](int f) { return scale * iterate[f][padded + k]; });
          const auto c =
              tabulate<N>([&](int f) { return solution[f][packed + k] + (next[f][packed + k] += change[f]); });
          PHASECAST_UNROLL
          for (int f = 0; f < N; ++f) {
            const float square = multiply_add(change[f] * per_unit, change[f] * per_unit, 0.5F);
            squares += static_cast<std::int32_t>(square < most_square ? square : most_square);
            sum.mass[f] += fixed_point(c[f]);
            sum.largest.note(change[f]);
            sum.amplitude.note(static_cast<float>(c[f] - middle[f]));
          }
          if constexpr (Fractions) note_relative(sum.relative, c, change);
        });
        sum.squares += static_cast<double>(squares);
      });
  std::array extremes{sums.largest.value(), sums.relative.value(), sums.amplitude.value()};
  ranks_.all_reduce(std::span<double>(extremes), MPI_MAX);
  ranks_.all_reduce(std::span<std::uint64_t>(sums.mass), MPI_SUM);
  completed_amplitude_ = extremes[2];
  for (int f = 0; f < N; ++f) {
    drift_[f] = static_cast<double>(static_cast<std::int64_t>(sums.mass[f] - mass_[f])) * fixed_point_unit / all_cells_;
  }
  return {std::sqrt(ranks_.reduced(sums.squares, MPI_SUM) / Sums::squares_per_unit / (N * all_cells_)), extremes[0],
          extremes[1]};
}

CorrectionSize Increments::correct(const Field<float>& correction, double gain, double unit) {
  if (fields_ == 1)
    return needs_fractions_ ? correct_as<1, true>(correction, gain, unit)
                            : correct_as<1, false>(correction, gain, unit);
  return needs_fractions_ ? correct_as<2, true>(correction, gain, unit) : correct_as<2, false>(correction, gain, unit);
}

double Increments::accept() {
  newest_ = (newest_ + most_history - 1) % most_history;
  pending_ = true;
  amplitude_ = completed_amplitude_;
  return std::max(std::abs(drift_.front()), std::abs(drift_.back()));
}

template <class T>
void Increments::interpolate(const Extrapolation& weights, std::span<T> values) const {
  for (int field = 0; field < fields_; ++field) {
    for_rows("phasecast::increments::interpolate", layout_.box(),
             [layout = layout_, past = polynomial(weights, field), out = values.data() + field * layout_.cells()](
                 Index slice, Index row) {
               const Index packed = layout.packed_offset(slice, row);
               each_column({packed, packed + layout.size[columns]}, [&](Index cell) {
                 out[cell] = static_cast<T>(past.newest(cell) + past.sum(past.value_weights, cell));
               });
             });
  }
}

template void Increments::interpolate(const Extrapolation&, std::span<float>) const;
template void Increments::interpolate(const Extrapolation&, std::span<double>) const;

void Increments::save() {
  interpolate({}, std::span(state_.fields));
  pending_ = false;
  state_.controller.update({{"newest", newest_}, {"mass", mass_}, {"middle", middle_}, {"amplitude", amplitude_}});
}

}  // namespace phasecast
