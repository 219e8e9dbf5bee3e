#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/geometry.hpp"

namespace phasecast {

/// S(k) = |c(k)|^2 / cells, averaged over shells of |k| as wide as 2 pi / the box's longest side.
struct StructureFactor {
  std::vector<double> wavenumber;  ///< The mean |k| of each shell that has modes, rising; k = 0 is left out.
  std::vector<double> power;

  // Both sizes are wavelengths, 2 pi / k, in the grid's units of length, and 0 for a uniform field.
  double size_by_peak() const;
  double size_by_first_moment() const;
};

class Transform;

/// Analyses fields on one grid: in Fourier modes along a periodic axis, and in cosines between walls.
/// Making one plans a transform, so keep it for many frames. Each thread needs its own.
class Spectrum {
 public:
  explicit Spectrum(const Grid& grid);
  ~Spectrum();
  Spectrum(const Spectrum&) = delete;
  Spectrum& operator=(const Spectrum&) = delete;

  /// Of one field, such as `frame.field(0)`, less its mean.
  StructureFactor structure_factor(std::span<const float> field);

  /// `structure_factor(field).size_by_first_moment()` to rounding, several times faster.
  double domain_size(std::span<const float> field);

 private:
  struct Shell {
    double modes = 0;
    double wavenumber = 0;
  };

  template <class Visitor>
  void for_each_mode(const Visitor& visit) const;
  void prepare_weights();

  Grid grid_;
  std::unique_ptr<Transform> transform_;
  std::vector<Shell> shells_;
  // What each squared coefficient adds to the sums over shells of S and of k S, with k per cell.
  std::vector<float> zeroth_weight_;
  std::vector<float> first_weight_;
  std::vector<std::size_t> weight_start_;  ///< By index along x. Waves of equal length there share their weights.
};

}  // namespace phasecast
