#include "solver/grid/halo.hpp"

#include <algorithm>

namespace phasecast {
namespace {

Index ghost_index(int side, Index layer, Index size) { return side == 0 ? -1 - layer : size + layer; }

Box with(Box box, int axis, Interval range) {
  box[axis] = range;
  return box;
}

Index cells_in(const Box& box) { return box[slices].size() * box[rows].size() * box[columns].size(); }

/// Runs copy(row in the field, the same row in the message, length) over `box` of every array.
template <class T, class Copy>
void for_message_rows(const Field<T>& field, const Layout& layout, const Box& box, std::vector<std::byte>& message,
                      const Copy& copy) {
  const Cells<T> cells = field.cells(), packed{reinterpret_cast<T*>(message.data()), cells_in(box)};
  for_rows("phasecast::halo::message", box, [=, arrays = field.arrays()](Index slice, Index row) {
    const Index place = ((slice - box[slices].begin) * box[rows].size() + row - box[rows].begin) * box[columns].size();
    for (int array = 0; array < arrays; ++array) {
      copy(cells[array] + layout.offset(slice, row) + box[columns].begin, packed[array] + place, box[columns].size());
    }
  });
}

}  // namespace

Index image_of(Index ghost, Index size, bool periodic) {
  const Index period = periodic ? size : 2 * size;
  const Index phase = (ghost % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

Halo::Halo(const Communicator& ranks, const Partition& partition, const Layout& layout)
    : ranks_(ranks), layout_(layout) {
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2 && layout.has(axis); ++side) {
      const std::optional<int> neighbour = partition.neighbour(layout.grid_axis(axis), 2 * side - 1);
      if (neighbour && *neighbour != ranks.rank()) {
        sides_[axis][side].rank = *neighbour;
        continue;
      }
      for (Index layer = 0; layer < layout.ghosts; ++layer) {
        const Index size = layout.size[axis];
        sides_[axis][side].source.push_back(image_of(ghost_index(side, layer, size), size, neighbour.has_value()));
      }
    }
  }
}

template <class T>
void Halo::copy_own(const Field<T>& field, int axis, const Box& box, Index depth) const {
  const Cells<T> cells = field.cells();
  const Layout layout = layout_;
  const int arrays = field.arrays();
  const Index size = layout.size[axis];
  const std::array<const Index*, 2> source{sides_[axis][0].source.data(), sides_[axis][1].source.data()};
  const std::array<bool, 2> own{!sides_[axis][0].source.empty(), !sides_[axis][1].source.empty()};
  if (axis == columns) {
    const auto copy_layers = [&](auto layers) {
      for_rows("phasecast::halo::columns", box, [=](Index slice, Index row) {
        for (int array = 0; array < arrays; ++array) {
          T* const values = cells[array] + layout.offset(slice, row);
          if (own[0]) each_column({0, layers}, [&](Index layer) { values[-1 - layer] = values[source[0][layer]]; });
          if (own[1]) each_column({0, layers}, [&](Index layer) { values[size + layer] = values[source[1][layer]]; });
        }
      });
    };
    // Small grids exchange these depths at every stage, where a loop would cost more than its copies.
    if (depth == 2) return copy_layers(std::integral_constant<Index, 2>{});
    if (depth == 3) return copy_layers(std::integral_constant<Index, 3>{});
    return copy_layers(depth);
  }
  for_rows("phasecast::halo::rows", with(box, axis, {0, 2 * depth}), [=](Index slice, Index row) {
    const Index count = axis == slices ? slice : row;
    const int side = count < depth ? 0 : 1;
    if (!own[side]) return;
    const Index layer = count - side * depth;
    const auto offset = [&](Index index) {
      return (axis == slices ? layout.offset(index, row) : layout.offset(slice, index)) + box[columns].begin;
    };
    for (int array = 0; array < arrays; ++array) {
      std::copy_n(cells[array] + offset(source[side][layer]), box[columns].size(),
                  cells[array] + offset(ghost_index(side, layer, size)));
    }
  });
}

template <class T>
void Halo::exchange(const Field<T>& field, int axis, const Box& box, Index depth) {
  const Index size = layout_.size[axis];
  const std::array edges{with(box, axis, {0, depth}), with(box, axis, {size - depth, size})};
  const std::array ghosts{with(box, axis, {-depth, 0}), with(box, axis, {size, size + depth})};
  const int count = static_cast<int>(cells_in(edges[0]) * field.arrays());
  std::array<MPI_Request, 4> requests{};
  int posted = 0;
  for (int side = 0; side < 2; ++side) {
    Side& other = sides_[axis][side];
    if (other.rank == MPI_PROC_NULL) continue;
    other.incoming.resize(std::max(other.incoming.size(), count * sizeof(T)));
    other.outgoing.resize(other.incoming.size());
    // The tag is the side that a message leaves by: on two ranks both sides have the same neighbour.
    check_mpi(MPI_Irecv(other.incoming.data(), count, mpi_type<T>(), other.rank, 1 - side, ranks_.handle(),
                        &requests[posted++]),
              "MPI_Irecv");
    for_message_rows(field, layout_, edges[side], other.outgoing,
                     [](const T* row, T* packed, Index length) { std::copy_n(row, length, packed); });
    check_mpi(
        MPI_Isend(other.outgoing.data(), count, mpi_type<T>(), other.rank, side, ranks_.handle(), &requests[posted++]),
        "MPI_Isend");
  }
  if (posted < 4) copy_own(field, axis, box, depth);
  if (posted > 0) check_mpi(MPI_Waitall(posted, requests.data(), MPI_STATUSES_IGNORE), "MPI_Waitall");
  for (int side = 0; side < 2; ++side) {
    Side& other = sides_[axis][side];
    if (other.rank == MPI_PROC_NULL) continue;
    for_message_rows(field, layout_, ghosts[side], other.incoming,
                     [](T* row, const T* packed, Index length) { std::copy_n(packed, length, row); });
  }
}

template <class T>
void Halo::fill(const Field<T>& field, Index depth) {
  // Each axis passes on the ghosts of the axes before it, which fills edges and corners.
  Box box = layout_.box();
  for (const int axis : {columns, rows, slices}) {
    if (!layout_.has(axis)) continue;
    exchange(field, axis, box, depth);
    box[axis] = box[axis].grown(depth);
  }
}

template void Halo::fill(const Field<float>&, Index);
template void Halo::fill(const Field<double>&, Index);

}  // namespace phasecast
