#include "core/import/frames.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

#include "core/import/hdf5_array.hpp"
#include "core/progress.hpp"
#include "core/store/npy.hpp"
#include "core/store/transpose.hpp"

namespace phasecast::importing {
namespace {

namespace fs = std::filesystem;

// Values that are gathered at once: enough to give each frame a page, within these limits.
constexpr Index per_frame = 1 << 10, least_slab = 1 << 20, most_slab = 1 << 23;

bool numbers_frames(Axis axis) { return axis <= time_axis; }

std::unique_ptr<ArrayFile> open_binary(const fs::path& file, const BinaryLayout& layout, const char* advice) {
  auto array = std::make_unique<BinaryArray>(file, layout);
  if (array->spare_bytes() == 0) return array;
  array->fail(fmt::format("has {} bytes more than float{} of shape {} take; {}", array->spare_bytes(),
                          8 * layout.value_bytes, shape_text(layout.shape), advice));
}

std::vector<std::unique_ptr<ArrayFile>> open_arrays(const fs::path& file, const Request& request) {
  const auto refuse = [&](const char* cause) { throw InputError(fmt::format("{} {}", file.string(), cause)); };
  const bool npy = is_npy(file), hdf5 = !npy && is_hdf5(file), raw = !request.raw.shape.empty();
  if (raw && (npy || hdf5)) refuse("is not a raw file: it knows its own shape and type, so leave out --shape");
  if (file.extension() == ".npz") refuse("is an archive of arrays; unzip it, and import the .npy files");
  if (!raw && !npy && !hdf5) refuse("is neither an .npy nor an HDF5 file. A raw file needs --shape and --type");
  if (!hdf5 && !request.data_sets.empty()) refuse("is not an HDF5 file, so leave out --dataset");
  std::vector<std::unique_ptr<ArrayFile>> arrays;
  if (npy) arrays.push_back(open_binary(file, read_npy_header(file), "save one array to a file"));
  if (raw) arrays.push_back(open_binary(file, request.raw, "check --shape, --type and --skip"));
  for (const std::string& name : request.data_sets) arrays.push_back(open_hdf5_array(file, name));
  if (arrays.empty()) arrays.push_back(open_hdf5_array(file, ""));
  for (const auto& array : arrays) {
    if (array->shape() == arrays.front()->shape()) continue;
    array->fail(fmt::format("has another shape than {}", arrays.front()->name()));
  }
  return arrays;
}

std::vector<Axis> read_axes(const std::vector<std::string>& names, const ArrayFile& array) {
  if (names.size() != array.shape().size()) {
    array.fail(fmt::format("has shape {}; name these {} axes in order with --axes, from {}", shape_text(array.shape()),
                           array.shape().size(), fmt::join(axis_names, ", ")));
  }
  std::vector<Axis> axes;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(axis_names, name);
    if (found == axis_names.end())
      throw InputError(fmt::format("--axes: no axis '{}'{}", name, suggest(name, axis_names)));
    if (std::ranges::count(names, name) > 1) throw InputError(fmt::format("--axes: names {} twice", name));
    axes.push_back(static_cast<Axis>(found - axis_names.begin()));
  }
  return array.as_stored(axes);
}

/// The places of `axes`, sorted by `key`.
template <class Key>
std::vector<int> order_by(const std::vector<Axis>& axes, const Key& key) {
  std::vector<int> order(axes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int place) { return key(axes[place]); });
  return order;
}

template <class T>
std::vector<T> reordered(const std::vector<T>& items, const std::vector<int>& order) {
  std::vector<T> result(order.size());
  std::ranges::transform(order, result.begin(), [&](int place) { return items[place]; });
  return result;
}

/// Calls visit(box) for successive contiguous parts of an array, of at most `most` values each.
template <class Visit>
void for_each_slab(const Sizes& shape, Index most, const Visit& visit) {
  const Sizes strides = strides_of(shape);
  const std::size_t cut = std::ranges::find_if(strides, [&](Index stride) { return stride <= most; }) - strides.begin();
  Box box{Sizes(shape.size()), shape};
  std::fill_n(box.count.begin(), cut, 1);
  for (Index first = 0; first < product(shape); first += product(box.count)) {
    for (std::size_t axis = 0; axis <= cut; ++axis) box.start[axis] = first / strides[axis] % shape[axis];
    box.count[cut] = std::min(most / strides[cut], shape[cut] - box.start[cut]);
    visit(box);
  }
}

}  // namespace

Frames::Frames(const fs::path& file, const Request& request, const Rescaling& rescaling)
    : arrays_(open_arrays(file, request)),
      axes_(read_axes(request.axes, *arrays_.front())),
      rescaling_(rescaling),
      quiet_(request.quiet) {
  if (!has(x_axis) || !has(y_axis)) throw InputError("--axes: must name x and y");
  if (has(trajectory_axis) && !has(time_axis)) throw InputError("--axes: names trajectory, and so must name time");
  if (has(field_axis) && arrays_.size() > 1) throw InputError("--axes: must not name field if --dataset names several");
}

bool Frames::has(Axis axis) const { return std::ranges::count(axes_, axis) > 0; }

Index Frames::extent(Axis axis) const {
  if (has(axis)) return stored_shape()[std::ranges::find(axes_, axis) - axes_.begin()];
  return axis == field_axis ? std::ssize(arrays_) : 1;
}

Sizes Frames::grid_size() const {
  Sizes size{extent(x_axis), extent(y_axis)};
  if (extent(z_axis) > 1) size.push_back(extent(z_axis));
  return size;
}

bool Frames::scattered() const {
  bool in_space = false;
  for (const Axis axis : axes_) {
    if (extent(axis) == 1) continue;
    if (numbers_frames(axis) && in_space) return true;
    in_space = in_space || axis >= x_axis;
  }
  return false;
}

void Frames::read_box(ArrayFile& array, const Box& box) {
  read_values_.resize(product(box.count));
  values_.resize(read_values_.size());
  array.read(box, read_values_);
  if (const auto [low, span] = rescaling_; rescaling_ != Rescaling{}) {
    for (double& value : read_values_) value = (value - low) / span;
  }
  std::ranges::transform(read_values_, values_.begin(), [](double value) { return static_cast<float>(value); });
}

void Frames::read(Index trajectory, Index time, std::span<float> values, const fs::path& scratch) {
  if (scattered()) gather(scratch);
  Box box{Sizes(axes_.size()), stored_shape()};
  for (std::size_t place = 0; place < axes_.size(); ++place) {
    if (!numbers_frames(axes_[place])) continue;
    box.start[place] = axes_[place] == time_axis ? time : trajectory;
    box.count[place] = 1;
  }
  for (std::size_t field = 0; field < arrays_.size(); ++field) {
    read_box(*arrays_[field], box);
    transpose(values_.data(), box.count, order_by(axes_, std::identity()), &values[field * values_.size()]);
  }
}

void Frames::gather(const fs::path& scratch) {
  const std::vector<int> order = order_by(axes_, [](Axis axis) { return !numbers_frames(axis); });
  std::vector<std::unique_ptr<ArrayFile>> copies;
  copies.reserve(arrays_.size());
  for (const auto& array : arrays_) copies.push_back(gathered(*array, order, scratch));
  arrays_ = std::move(copies);
  axes_ = reordered(axes_, order);
  rescaling_ = {};
}

// A slab of the file holds a piece of every frame. So one pass will do, where reading frames would take one for each.
std::unique_ptr<ArrayFile> Frames::gathered(ArrayFile& array, const std::vector<int>& order, const fs::path& scratch) {
  const Sizes shape = reordered(stored_shape(), order);
  const fs::path file = scratch / fmt::format(".import-{:08x}", std::random_device()());
  const Descriptor out(file, O_WRONLY | O_CREAT | O_EXCL);
  const auto fail = [&] { throw Error(system_failure("write a rearranged copy of the frames in", scratch)); };
  std::unique_ptr<ArrayFile> copy;
  if (ftruncate(out.number(), product(shape) * Index{sizeof(float)}) == 0) {
    copy = std::make_unique<BinaryArray>(file, BinaryLayout{shape, 4, std::endian::native == std::endian::big});
  }
  if (unlink(file.c_str()) != 0 || !copy) fail();

  std::optional<Progress> progress;
  if (!quiet_) progress.emplace("rearranging", static_cast<double>(product(shape)));
  const Index frames = extent(trajectory_axis) * extent(time_axis);
  std::vector<float> slab;
  Index done = 0;
  for_each_slab(stored_shape(), std::clamp(frames * per_frame, least_slab, most_slab), [&](const Box& box) {
    read_box(array, box);
    slab.resize(values_.size());
    transpose(values_.data(), box.count, order, slab.data());
    const Box place{reordered(box.start, order), reordered(box.count, order)};
    for_each_run(shape, place, [&](Index local, Index first, Index count) {
      const Index bytes = count * Index{sizeof(float)};
      errno = ENOSPC;  // A short write sets none.
      if (pwrite(out.number(), &slab[local], bytes, first * Index{sizeof(float)}) != bytes) fail();
    });
    done += std::ssize(slab);
    if (progress) progress->update(static_cast<double>(done));
  });
  return copy;
}

}  // namespace phasecast::importing
