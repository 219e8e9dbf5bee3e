#include "solver/grid/halo.hpp"

#include <algorithm>

namespace phasecast {
namespace {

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

Halo::Halo(const Communicator& ranks, const Partition& partition, const Layout& layout)
    : messages_(ranks), layout_(layout), sides_(neighbours_of(ranks.rank(), partition, layout)) {}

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
void Halo::exchange(const Field<T>& field, int axis, const Box& box, const Faces& faces) {
  const std::array<Neighbour, 2>& others = sides_[axis];
  const std::size_t bytes = cells_in(faces.edges[0]) * field.arrays() * sizeof(T);
  for (int side = 0; side < 2; ++side) {
    if (!others[side].remote()) continue;
    Post& post = posts_[side];
    post.incoming.resize(std::max(post.incoming.size(), bytes));
    post.outgoing.resize(post.incoming.size());
    for_message_rows(field, layout_, faces.edges[side], post.outgoing,
                     [](const T* row, T* packed, Index length) { std::copy_n(row, length, packed); });
    messages_.swap(side, others[side].rank, post.outgoing.data(), post.incoming.data(), bytes);
  }
  if (!others[0].remote() || !others[1].remote()) copy_own(field, axis, box, faces.edges[0][axis].size());
  messages_.wait();
  for (int side = 0; side < 2; ++side) {
    if (!others[side].remote()) continue;
    for_message_rows(field, layout_, faces.ghosts[side], posts_[side].incoming,
                     [](T* row, const T* packed, Index length) { std::copy_n(packed, length, row); });
  }
}

template <class T>
void Halo::fill(const Field<T>& field, Index depth) {
  for_each_face(layout_, depth,
                [&](int axis, const Box& box, const Faces& faces) { exchange(field, axis, box, faces); });
}

template void Halo::fill(const Field<float>&, Index);
template void Halo::fill(const Field<double>&, Index);

}  // namespace phasecast
