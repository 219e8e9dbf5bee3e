#include "solver/implicit/jacobian.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/physics/dual.hpp"
#include "solver/operator/dispatch.hpp"
#include "solver/operator/stencil.hpp"

namespace phasecast {
namespace {

/// A star's points are numbered: the centre, then before and after along each of its axes.
template <class T, int Dim>
T& point_of(Star<T, Dim>& star, int point) {
  return point == 0 ? star.centre : (point % 2 == 1 ? star.before : star.after)[(point - 1) / 2];
}

Extents offset_of(int point) {
  constexpr std::array star_axes{columns, slices, rows};
  Extents offset{};
  if (point > 0) offset[star_axes[(point - 1) / 2]] = point % 2 == 1 ? -1 : 1;
  return offset;
}

template <class Energy, class Mobile, int Dim>
class RowBuilder {
  static constexpr int n = Energy::fields;
  static constexpr int entries = 2 * n - 1;
  static constexpr int points = 2 * Dim + 1;
  using Number = Dual<n>;
  using Stars = Vector<Star<Number, Dim>, n>;
  using Mobilities = Symmetric<Star<Number, Dim>, n>;

 public:
  RowBuilder(const Energy& energy, const Mobile& mobility, const Layout& layout, double spacing, Cells<double> c)
      : energy_(energy),
        mobility_(mobility),
        layout_(layout),
        per_area_(1 / (spacing * spacing)),
        c_(c),
        minus_kappa_(symmetric<Number>(energy.gradient_energy(), -per_area_)) {
    for (int first = 0; first < points; ++first) {
      for (int second = 0; second < points; ++second) {
        const Extents a = offset_of(first), b = offset_of(second), offset{a[0] + b[0], a[1] + b[1], a[2] + b[2]};
        place_[first][second] = std::ranges::find(row_, offset, &Coupling::offset) - row_.begin();
        if (place_[first][second] == std::ssize(row_)) row_.push_back({offset, {}});
      }
    }
    Stars neighbour_varies{};
    for (int f = 0; f < n; ++f) point_of(neighbour_varies[f], 1).slope[f] = 1;
    potential_by_neighbour_ = chemical_potential(Vector<Number, n>{}, minus_kappa_, neighbour_varies);
  }

  /// The chain rule through each point of the cell's star: its potential, and its mobility.
  std::span<const Coupling> row(Index cell) {
    Stars mu{};
    Mobilities mobility{};
    std::array<Local, points> locals;
    for (int point = 0; point < points; ++point) {
      const Extents offset = offset_of(point);
      locals[point] = local(cell + layout_.offset(offset[slices], offset[rows]) + offset[columns]);
      for (int f = 0; f < n; ++f) point_of(mu[f], point) = locals[point].potential[f].value;
      for (int entry = 0; entry < entries; ++entry)
        point_of(mobility[entry], point) = locals[point].mobility[entry].value;
    }
    for (Coupling& coupling : row_) coupling.slope = {};
    for (int point = 0; point < points; ++point) {
      Stars varied = mu;
      for (int f = 0; f < n; ++f) point_of(varied[f], point).slope[f] = 1;
      const Vector<Number, n> by_potential = rate(mobility, varied);
      for (int next = 0; next < points; ++next) {
        add_chain(row_[place_[point][next]], by_potential,
                  next == 0 ? locals[point].potential : potential_by_neighbour_);
      }
      if constexpr (!Mobile::constant) {
        Mobilities changed = mobility;
        for (int entry = 0; entry < entries; ++entry) point_of(changed[entry], point) = locals[point].mobility[entry];
        add_chain(row_[place_[point][0]], rate(changed, mu), variables(Vector<double, n>{}));
      }
    }
    return row_;
  }

 private:
  /// One cell's quantities, with their slopes by its own compositions.
  struct Local {
    Vector<Number, n> potential;
    Symmetric<Number, n> mobility;
  };

  Local local(Index cell) const {
    const Vector<Number, n> here = variables(c_.at<n>(cell));
    Stars stars{};
    for (int f = 0; f < n; ++f) {
      stars[f].centre = here[f];
      for (int point = 1; point < points; ++point) {
        const Extents offset = offset_of(point);
        point_of(stars[f], point) = c_[f][cell + layout_.offset(offset[slices], offset[rows]) + offset[columns]];
      }
    }
    return {chemical_potential(energy_.potential(here), minus_kappa_, stars),
            symmetric<Number>(mobility_.matrix(here))};
  }

  Vector<Number, n> rate(const Mobilities& mobility, const Stars& mu) const {
    return add_divergence(Vector<Number, n>{}, Number(per_area_ / 2), mobility, mu);
  }

  static void add_chain(Coupling& coupling, const Vector<Number, n>& outer, const Vector<Number, n>& inner) {
    for (int f = 0; f < n; ++f) {
      for (int g = 0; g < n; ++g) {
        for (int through = 0; through < n; ++through)
          coupling.slope[f][g] += outer[f].slope[through] * inner[through].slope[g];
      }
    }
  }

  Energy energy_;
  Mobile mobility_;
  Layout layout_;
  double per_area_;
  Cells<double> c_;
  Symmetric<Number, n> minus_kappa_;
  Vector<Number, n> potential_by_neighbour_;
  std::vector<Coupling> row_;
  std::array<std::array<Index, points>, points> place_{};  ///< In `row_`, of one step of a star after another.
};

}  // namespace

void visit_jacobian(const Model& model, const Layout& layout, double spacing, const Field<double>& c,
                    const JacobianRow& visit) {
  dispatch<void>(model, layout.dimensions,
                 [&]<class Energy, class Mobile>(const Energy& energy, const Mobile& mobility, auto dim) {
                   RowBuilder<Energy, Mobile, dim> builder(energy, mobility, layout, spacing, c.cells());
                   each_row(layout.box(), [&](Index slice, Index row) {
                     for (Index column = 0; column < layout.size[columns]; ++column)
                       visit({slice, row, column}, builder.row(layout.offset(slice, row) + column));
                   });
                 });
}

}  // namespace phasecast
