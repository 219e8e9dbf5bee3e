#pragma once

#include <memory>

#include "core/mpi/communicator.hpp"
#include "core/physics/model.hpp"
#include "solver/grid/field.hpp"
#include "solver/operator/decay_rates.hpp"

namespace phasecast {

/// The right-hand side F(c) = div(M grad mu) of one model on one block. Every `c` needs two valid
/// layers of ghosts; only owned cells are written.
class Operator {
 public:
  static constexpr Index reach = 2;

  virtual ~Operator() = default;

  /// out = base + scale F(c). `out` may be `base`.
  virtual void add_rate(const Field<double>& c, double scale, const Field<double>& base, const Field<double>& out) = 0;

  /// Collective. Adds scale F(c) to the first arrays of `system`, and writes the free energy's
  /// curvature and any variable mobility at `c` to the others (see LinearSystem).
  virtual DecayRates linearise(const Field<double>& c, double scale, const Field<float>& system) = 0;

  /// Collective. Needs no ghosts.
  virtual DecayRates decay_rates(const Field<double>& c) = 0;
};

std::unique_ptr<Operator> make_operator(const Communicator& ranks, const Model& model, const Layout& layout,
                                        double spacing);

}  // namespace phasecast
