#pragma once

namespace phasecast {

/// Bounds on how fast small disturbances of a state decay. A wave on which the grid's negative
/// Laplacian, at spacing 1, has the eigenvalue L decays at between L (bulk.least + gradient.least L)
/// and L (bulk.most + gradient.most L).
struct DecayRates {
  struct Bounds {
    double least = 0;
    double most = 0;
  };

  int dimensions = 2;
  Bounds bulk;
  Bounds gradient;

  double slowest(double wave) const { return wave * (bulk.least + gradient.least * wave); }
  double fastest(double wave) const { return wave * (bulk.most + gradient.most * wave); }

  /// The Jacobian's spectral radius. Not finite if the state is not valid.
  double radius() const { return fastest(4.0 * dimensions); }
};

}  // namespace phasecast
