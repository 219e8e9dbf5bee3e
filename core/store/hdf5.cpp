#include "core/store/hdf5.hpp"

namespace phasecast {

std::unique_lock<std::recursive_mutex> hdf5_turn() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

void check_hdf5(herr_t status) {
  if (status < 0) HighFive::HDF5ErrMapper::ToException<HighFive::FileException>("HDF5 failed:");
}

Shape with_axes(Shape leading, const Extents& extents, const Grid& grid) {
  leading.insert(leading.end(), extents.begin(), extents.begin() + grid.dimensions);
  return leading;
}

HighFive::DataSetAccessProps without_chunk_cache() {
  HighFive::DataSetAccessProps access;
  access.add(HighFive::Caching(0, 0));
  return access;
}

HighFive::FileAccessProps shard_format() {
  HighFive::FileAccessProps access;
  access.add(HighFive::FileVersionBounds(H5F_LIBVER_V110, H5F_LIBVER_V110));
  // Buffered values would be written by a destructor, which cannot report a failure.
  check_hdf5(H5Pset_sieve_buf_size(access.getId(), 0));
  return access;
}

}  // namespace phasecast
