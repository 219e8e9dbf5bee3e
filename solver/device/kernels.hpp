#pragma once

// The device's kernels. One that takes a vector does all its trajectories in one launch; their models
// must be of the same types. One that returns something waits for it, and is collective if that is DecayRates.

#include <vector>

#include "solver/device/domain.hpp"
#include "solver/operator/decay_rates.hpp"
#include "solver/operator/stage.hpp"
#include "solver/stepping/euler_fields.hpp"
#include "solver/stepping/increment_cells.hpp"

namespace phasecast::device {

/// Copies `box` of some arrays to or from `packed`: [array][slice][row][column]. T is float or double.
template <class T>
void pack(const Layout& layout, Cells<T> cells, int arrays, const Box& box, T* packed);
template <class T>
void unpack(const Layout& layout, Cells<T> cells, int arrays, const Box& box, T* packed);

void predict(Domain& domain, const std::vector<Predictor>& predictors);

std::vector<CorrectionSums> correct(Domain& domain, const Model& kind, const std::vector<Corrector>& correctors);

/// `out` may be the polynomial's own solution.
template <class T>
void interpolate(Domain& domain, const Polynomial& polynomial, T* out);

Motion motion(Domain& domain, int fields, Cells<double> before, Cells<double> now, Cells<double> ahead);

/// One trajectory's compositions, and the physics that moves them.
struct Alloy {
  const Model* model;
  double spacing;
  Cells<double> c;
};

/// As Operator::decay_rates.
DecayRates decay_rates(Domain& domain, const Alloy& alloy);

/// out = c + scale F(c)
void euler_step(Domain& domain, const Alloy& alloy, double scale, Cells<double> out);

struct Linearisation {
  Alloy alloy;
  double scale;
  Cells<float> system;
};

/// As Operator::linearise.
std::vector<DecayRates> linearise(Domain& domain, const std::vector<Linearisation>& jobs);

/// All stages of one trajectory's plan. Both pointers to iterates change places after each stage.
struct StageJob {
  Stage common;
  const Vector<float, 2>* coefficients;  ///< Each stage's momentum and weight, on the device.
};

/// Does stage `number` of `count` jobs, which are on the device.
void run_stage(const Domain& domain, const LinearSystem& system, const StageJob* jobs, int count, int number);

}  // namespace phasecast::device
