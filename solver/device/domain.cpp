#include "solver/device/domain.hpp"

#include <cstdlib>
#include <limits>
#include <string_view>

#include "solver/device/kernels.hpp"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace phasecast::device {

Transport best_transport() {
  if (std::getenv("PHASECAST_STAGED_HALOS") != nullptr) return Transport::staged;
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  return MPIX_Query_cuda_support() == 1 ? Transport::direct : Transport::staged;
#elif defined(CRAY_MPICH_VERSION)
  const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  return enabled != nullptr && std::string_view(enabled) == "1" ? Transport::direct : Transport::staged;
#else
  return Transport::staged;
#endif
}

Domain::Domain(const Problem& problem, Transport transport)
    : ranks_(problem.ranks),
      layout_(problem.partition.owned(), problem.partition.grid().dimensions, Geometry::ghosts),
      neighbours_(neighbours_of(ranks_.rank(), problem.partition, layout_)),
      transport_(transport),
      messages_(ranks_) {
  if (ranks_.reduced(array_stride(layout_), MPI_MAX) > std::numeric_limits<int>::max()) {
    throw CollectiveError("grid.size: a GPU takes at most 2^31 cells with their padding; use more GPUs",
                          ExitCode::bad_input);
  }
  const Extents strides{layout_.slice_stride, layout_.row_stride, 1};
  std::vector<int> offsets;
  Extents origins{};
  for (int axis = 0; axis < 3; ++axis) {
    const Index size = layout_.size[axis];
    origins[axis] = std::ssize(offsets) + Geometry::ghosts;
    for (Index index = -Geometry::ghosts; index < size + Geometry::ghosts; ++index) {
      const std::vector<Index>& images = neighbours_[axis][index < 0 ? 0 : 1].source;
      const Index layer = index < 0 ? -1 - index : index - size;
      offsets.push_back(static_cast<int>((layer < 0 || images.empty() ? index : images[layer]) * strides[axis]));
    }
  }
  offsets_.upload(offsets);
  geometry_ = {tabulate<3>([&](int axis) { return static_cast<int>(layout_.size[axis]); }),
               tabulate<3>([&](int axis) -> const int* { return offsets_.data() + origins[axis]; })};
}

template <class T>
void Domain::exchange(Cells<T> cells, int arrays, int axis, const Faces& faces) {
  const std::size_t bytes = cells_in(faces.edges[0]) * arrays * sizeof(T);
  const bool staged = transport_ == Transport::staged;
  const auto values = [&](Parcel& parcel) { return reinterpret_cast<T*>(parcel.on_device.reserve(bytes)); };
  const auto for_mpi = [&](Parcel& parcel) { return (staged ? parcel.on_host : parcel.on_device).reserve(bytes); };
  const auto each_side = [&](const auto& act) {
    for (int side = 0; side < 2; ++side) {
      if (neighbours_[axis][side].remote()) act(side, outgoing_[side], incoming_[side]);
    }
  };
  each_side([&](int side, Parcel& out, Parcel& in) {
    values(in);  // Room that is new must be zeroed before MPI writes to it.
    pack(layout_, cells, arrays, faces.edges[side], values(out));
  });
  wait();
  each_side([&](int side, Parcel& out, Parcel& in) {
    if (staged) copy_to_host(for_mpi(out), values(out), bytes);
    messages_.swap(side, neighbours_[axis][side].rank, for_mpi(out), for_mpi(in), bytes);
  });
  messages_.wait();
  each_side([&](int side, Parcel& /*out*/, Parcel& in) {
    if (staged) copy_to_device(values(in), for_mpi(in), bytes);
    unpack(layout_, cells, arrays, faces.ghosts[side], values(in));
  });
}

template <class T>
void Domain::fill_ghosts(Cells<T> cells, int arrays, Index depth) {
  for_each_face(layout_, depth, [&](int axis, const Box& /*box*/, const Faces& faces) {
    if (neighbours_[axis][0].remote() || neighbours_[axis][1].remote()) exchange(cells, arrays, axis, faces);
  });
}

template void Domain::fill_ghosts(Cells<float>, int, Index);
template void Domain::fill_ghosts(Cells<double>, int, Index);

}  // namespace phasecast::device
