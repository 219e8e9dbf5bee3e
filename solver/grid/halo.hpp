#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "solver/grid/field.hpp"
#include "solver/grid/neighbours.hpp"

namespace phasecast {

/// Fills ghost cells, corners included: from neighbouring ranks, around a periodic axis, or by mirroring at a wall.
class Halo {
 public:
  Halo(const Communicator& ranks, const Partition& partition, const Layout& layout);

  /// Collective. Fills `depth` layers of each of the field's arrays; T is float or double.
  template <class T>
  void fill(const Field<T>& field, Index depth);

 private:
  struct Post {
    std::vector<std::byte> outgoing;
    std::vector<std::byte> incoming;
  };

  template <class T>
  void copy_own(const Field<T>& field, int axis, const Box& box, Index depth) const;
  template <class T>
  void exchange(const Field<T>& field, int axis, const Box& box, const Faces& faces);

  Messages messages_;
  Layout layout_;
  Neighbours sides_;
  std::array<Post, 2> posts_;  ///< [before, after]
};

}  // namespace phasecast
