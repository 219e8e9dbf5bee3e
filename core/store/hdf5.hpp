#pragma once

#include <highfive/H5File.hpp>
#include <mutex>
#include <vector>

#include "core/geometry.hpp"

namespace phasecast {

/// Hold one around every use of HDF5, which is not thread-safe. It also keeps HDF5 from printing errors.
[[nodiscard]] std::unique_lock<std::recursive_mutex> hdf5_turn();

/// Throws HDF5's latest error if `status` is negative.
void check_hdf5(herr_t status);

using Shape = std::vector<std::size_t>;

/// `leading`, then the extents of the grid's two or three axes.
Shape with_axes(Shape leading, const Extents& extents, const Grid& grid);

/// Whole chunks then go straight between the caller's memory and the file.
HighFive::DataSetAccessProps without_chunk_cache();

/// For writing in the format of HDF5 1.10, whose metadata has checksums and whose chunk index grows in constant time.
HighFive::FileAccessProps shard_format();

}  // namespace phasecast
