#include "core/store/collective_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <exception>
#include <numeric>
#include <optional>
#include <tuple>

#include "core/files.hpp"
#include "core/store/checksum.hpp"
#include "core/store/hdf5.hpp"
#include "core/store/names.hpp"

namespace phasecast {
namespace {

using HighFive::DataSet;
using HighFive::DataSpace;

// HDF5 crashes if it shuts down after a failed write. Started before MPI, it does not do so at MPI_Finalize.
[[maybe_unused]] const bool never_shuts_down = H5dont_atexit() >= 0 && H5open() >= 0;

// Five minutes, and a second more for every 10,000 cells.
std::chrono::seconds patience(const Grid& grid) { return std::chrono::seconds(300 + grid.cells() / 10000); }

// Aligned writes fill fewer, larger pages of the cache. This alignment leaves no gaps between chunks.
void align_chunks(const HighFive::FileAccessProps& access, const Grid& grid) {
  const hsize_t chunk = grid.cells() * sizeof(float), alignment = std::gcd(chunk, hsize_t{1} << 18);
  check_hdf5(H5Pset_alignment(access.getId(), chunk, alignment));
}

// Writes a box of a data set, or with no `values` only takes part in the collective call.
template <class T>
void write_box(const DataSet& data, const Shape& start, const Shape& count, const T* values,
               const HighFive::DataTransferProps& transfer) {
  const DataSpace memory(count), place = data.getSpace();
  const std::vector<hsize_t> first(start.begin(), start.end()), extent(count.begin(), count.end());
  if (values == nullptr) {
    check_hdf5(H5Sselect_none(memory.getId()));
    check_hdf5(H5Sselect_none(place.getId()));
  } else {
    check_hdf5(H5Sselect_hyperslab(place.getId(), H5S_SELECT_SET, first.data(), nullptr, extent.data(), nullptr));
  }
  check_hdf5(H5Dwrite(data.getId(), HighFive::create_datatype<T>().getId(), memory.getId(), place.getId(),
                      transfer.getId(), values));
}

}  // namespace

struct CollectiveFile::Handles {
  HighFive::File file;
  std::vector<DataSet> fields{};
  HighFive::DataTransferProps transfer{};
  std::optional<DataSet> latest{};

  // Not a local variable, which a rank that has failed would close alone.
  DataSet& keep(DataSet data) { return latest.emplace(std::move(data)); }
};

CollectiveFile::CollectiveFile(const Communicator& world, std::filesystem::path file, const Grid& grid, int fields)
    : world_(world), file_(std::move(file)), grid_(grid) {
  const bool parallel = world.size() > 1;
  if (parallel)
    watchdog_ = std::make_unique<Watchdog>("writing " + file_.string() + "; is the disk full or gone?", patience(grid));
  writing([&] {
    HighFive::FileAccessProps access = shard_format();
    align_chunks(access, grid);
    if (parallel) access.add(HighFive::MPIOFileAccess(world.handle(), MPI_INFO_NULL));
    handles_ = std::make_unique<Handles>(HighFive::File(file_.string(), HighFive::File::ReadWrite, access));
    for (int field = 0; field < fields; ++field) {
      handles_->fields.push_back(handles_->file.getDataSet(layout::field(field), without_chunk_cache()));
    }
    if (!parallel) return;
    handles_->transfer.add(HighFive::UseCollectiveIO());
    // Frames arrive already gathered, so MPI-IO need not move them between ranks again.
    check_hdf5(H5Pset_dxpl_mpio_collective_opt(handles_->transfer.getId(), H5FD_MPIO_INDIVIDUAL_IO));
  });
}

CollectiveFile::~CollectiveFile() {
  const auto turn = hdf5_turn();
  // Closing is collective, and after an exception the other ranks may never come to it.
  if (world_.size() > 1 && std::uncaught_exceptions() > 0) std::ignore = handles_.release();
  handles_.reset();
}

void CollectiveFile::writing(const std::function<void()>& calls) {
  const auto turn = hdf5_turn();
  errno = 0;
  try {
    watchdog_ ? watchdog_->guard(calls) : calls();
  } catch (const HighFive::Exception& error) {
    const bool disk_failed = errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO;
    std::ignore = handles_.release();  // HDF5 can neither close such a file nor survive a second attempt.
    throw Error(disk_failed ? system_failure("write", file_)
                            : fmt::format("cannot write {}: {}", file_.string(), error.what()));
  }
}

void CollectiveFile::append_frames(std::size_t count, std::size_t slot, std::span<const float> frame) {
  const Shape start = with_axes({0, frames_ + slot}, {0, 0, 0}, grid_), one = with_axes({1, 1}, grid_.size, grid_);
  frames_ += count;
  writing([&] {
    for (std::size_t field = 0; field < handles_->fields.size(); ++field) {
      DataSet& data = handles_->fields[field];
      data.resize(with_axes({1, frames_}, grid_.size, grid_));
      write_box(data, start, one, frame.empty() ? nullptr : &frame[field * grid_.cells()], handles_->transfer);
    }
  });
}

void CollectiveFile::append_records(std::span<const FrameRecord> records) {
  const auto append = [&]<class T>(const char* name, T FrameRecord::* member) {
    std::vector<T> values(records.size());
    std::ranges::transform(records, values.begin(), member);
    DataSet& data = handles_->keep(handles_->file.getDataSet(name, without_chunk_cache()));
    Shape shape = data.getDimensions(), start(shape.size(), 0), count = shape;
    start.back() = shape.back();
    count.back() = values.size();
    shape.back() += values.size();
    data.resize(shape);
    series_checksums_[name] += checksum(std::as_bytes(std::span(values)), start.back() * sizeof(T));
    if (!values.empty()) write_box(data, start, count, world_.is_root() ? values.data() : nullptr, handles_->transfer);
  };
  writing([&] {
    append(layout::time, &FrameRecord::time);
    append(layout::free_energy, &FrameRecord::free_energy);
    append(layout::domain_size, &FrameRecord::domain_size);
    append(layout::checksums, &FrameRecord::checksum);
  });
}

template <class T>
void CollectiveFile::write_arrays(const char* name, std::span<const T> values, const Block& owned) {
  const std::size_t arrays = values.size() / owned.cells();
  std::uint64_t sum = block_checksum(values, grid_.size, owned);
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, world_.handle()), "MPI_Allreduce");
  writing([&] {
    const DataSpace space(with_axes({arrays}, grid_.size, grid_));
    DataSet& data = handles_->keep(handles_->file.createDataSet<T>(name, space));
    data.createAttribute("checksum", sum);
    data.createAttribute("sample_varying", false);
    data.createAttribute("time_varying", false);
    if (arrays == 0) return;
    write_box(data, with_axes({0}, owned.offset, grid_), with_axes({arrays}, owned.size, grid_), values.data(),
              handles_->transfer);
  });
}

template void CollectiveFile::write_arrays(const char*, std::span<const float>, const Block&);
template void CollectiveFile::write_arrays(const char*, std::span<const double>, const Block&);

void CollectiveFile::close() {
  writing([&] {
    for (const auto& [name, sum] : series_checksums_) {
      handles_->keep(handles_->file.getDataSet(name)).createAttribute("checksum", sum);
    }
    handles_->file.flush();  // A failure surfaces here; on several ranks this also syncs each node's writes.
    handles_.reset();
  });
}

}  // namespace phasecast
