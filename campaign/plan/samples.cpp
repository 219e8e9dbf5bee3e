#include "campaign/plan/samples.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "campaign/plan/forms.hpp"
#include "campaign/plan/sweep.hpp"
#include "core/config/given_text.hpp"
#include "learn/random.hpp"

namespace phasecast::campaign {
namespace {

using Column = std::vector<double>;  ///< One coordinate of every point, in [0, 1).

struct Polynomial {
  int degree;
  unsigned inner_coefficients;
  std::array<std::uint32_t, 6> first_numbers;
};

// Sobol's second to sixteenth dimensions, with the direction numbers of Joe and Kuo (2008).
constexpr std::array<Polynomial, 15> polynomials{{
    {1, 0, {1}},
    {2, 1, {1, 3}},
    {3, 1, {1, 3, 1}},
    {3, 2, {1, 1, 1}},
    {4, 1, {1, 1, 3, 3}},
    {4, 4, {1, 3, 5, 13}},
    {5, 2, {1, 1, 5, 5, 17}},
    {5, 4, {1, 1, 5, 5, 5}},
    {5, 7, {1, 1, 7, 11, 19}},
    {5, 11, {1, 1, 5, 1, 1}},
    {5, 13, {1, 1, 1, 3, 11}},
    {5, 14, {1, 3, 5, 5, 31}},
    {6, 1, {1, 3, 3, 9, 7, 49}},
    {6, 13, {1, 1, 1, 15, 21, 21}},
    {6, 16, {1, 3, 1, 13, 27, 49}},
}};

std::array<std::uint32_t, 32> directions(std::size_t dimension) {
  std::array<std::uint32_t, 32> numbers{};
  for (int bit = 0; bit < 32; ++bit) numbers[bit] = 1U << (31 - bit);
  if (dimension == 0) return numbers;
  const auto& [degree, coefficients, first] = polynomials.at(dimension - 1);
  for (int bit = 0; bit < degree; ++bit) numbers[bit] *= first[bit];
  for (int bit = degree; bit < 32; ++bit) {
    numbers[bit] = numbers[bit - degree] ^ (numbers[bit - degree] >> degree);
    for (int back = 1; back < degree; ++back)
      numbers[bit] ^= ((coefficients >> (degree - 1 - back)) & 1U) * numbers[bit - back];
  }
  return numbers;
}

/// With a random digital shift, which keeps the points' evenness and moves the first off the corner.
Column sobol(std::size_t count, std::size_t dimension, learn::Random& random) {
  const std::array<std::uint32_t, 32> numbers = directions(dimension);
  Column column;
  for (auto digits = static_cast<std::uint32_t>(random.below(1ULL << 32)); column.size() < count;) {
    column.push_back(digits * 0x1p-32);
    digits ^= numbers[std::countr_zero(column.size())];
  }
  return column;
}

Column latin_hypercube(std::size_t count, learn::Random& random) {
  Column column(count);
  for (std::size_t i = 0; i < count; ++i) {
    column[i] = (static_cast<double>(i) + random.uniform()) / static_cast<double>(count);
    std::swap(column[i], column[random.below(i + 1)]);
  }
  return column;
}

/// The values that one key may take.
class Domain {
 public:
  explicit Domain(const Setting& setting) : source_("a sample of " + setting.key()) {
    if (setting.is_list()) {
      low_ = setting.items()[0].number();
      high_ = setting.items()[1].number({.lowest = low_, .excludes_lowest = true});
    } else if (setting["simplex"].present()) {
      setting.allow({"simplex"});
      simplex_ = true;
      low_ = setting["simplex"].number();
    } else {
      log_ = setting["log"].flag_or(false);
      whole_ = setting["whole"].flag_or(false);
      const auto read = [&](const Setting& end, Range range) {
        return whole_ ? static_cast<double>(end.integer(range)) : end.number(range);
      };
      low_ = read(setting["from"], log_ ? positive : Range{});
      high_ = read(setting["to"], {.lowest = low_, .excludes_lowest = true}) + (whole_ ? 1 : 0);
    }
  }

  std::size_t dimensions() const { return simplex_ ? 2 : 1; }

  Setting at(const Column* columns, std::size_t point) const {
    const double u = columns[0][point];
    if (!simplex_) return number(log_ ? low_ * std::pow(high_ / low_, u) : std::lerp(low_, high_, u));
    // The square root makes the map from the square to the triangle keep areas.
    const double room = 1 - 3 * low_, rest = room * std::sqrt(u);
    return Setting().with("A", number(low_ + room - rest)).with("B", number(low_ + rest * columns[1][point]));
  }

 private:
  // Six digits keep labels short, and identities free of the maths library's last bits.
  Setting number(double value) const {
    return Setting(given_text(source_, whole_ ? fmt::format("{:.0f}", std::min(std::floor(value), high_ - 1))
                                              : fmt::format("{:.6g}", value)));
  }

  std::string source_;
  double low_ = 0, high_ = 0;
  bool log_ = false, whole_ = false, simplex_ = false;
};

}  // namespace

std::vector<std::vector<Setting>> draw_samples(const Setting& sample) {
  check(sample, sample_form());
  const bool use_sobol = sample["method"].text_or("sobol") == "sobol";
  const auto count = static_cast<std::size_t>(sample["count"].integer());
  std::vector<Domain> domains;
  std::vector<Column> columns;
  for (const auto& [key, range] : sample["over"].members()) {
    for (std::size_t i = domains.emplace_back(range).dimensions(); i > 0; --i) {
      if (use_sobol && columns.size() > polynomials.size()) {
        range.fail(fmt::format("sobol has {} dimensions; use method: latin_hypercube", polynomials.size() + 1));
      }
      learn::Random random(sample["seed"].integer_or(1), columns.size());
      columns.push_back(use_sobol ? sobol(count, columns.size(), random) : latin_hypercube(count, random));
    }
  }
  if (domains.empty()) sample["over"].fail("expected dotted keys, each with its range");

  std::vector<std::vector<Setting>> rows;
  std::set<std::string> seen;
  for (std::size_t point = 0; point < count; ++point) {
    std::vector<Setting> row;
    std::string text;
    for (const Column* own = columns.data(); const Domain& domain : domains) {
      text += canonical(row.emplace_back(domain.at(own, point))) + ";";
      own += domain.dimensions();
    }
    if (seen.insert(text).second) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace phasecast::campaign
