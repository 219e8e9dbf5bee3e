#include "core/store/npy.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <string_view>

#include "core/files.hpp"
#include "core/store/runs.hpp"

namespace phasecast {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr Index longest_header = 1 << 16;

// Fewer bytes if the file ends first.
std::string read_bytes(const Descriptor& descriptor, Index start, Index count, const std::filesystem::path& file) {
  std::string bytes(count, '\0');
  const ssize_t got = pread(descriptor.number(), bytes.data(), bytes.size(), start);
  if (got < 0) throw InputError(system_failure("read", file));
  bytes.resize(got);
  return bytes;
}

// What follows `key:` in the header, which is a Python dictionary without its spaces.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t at = header.find(fmt::format("'{}':", key));
  return at == std::string_view::npos ? "" : header.substr(at + key.size() + 3);
}

// Empty unless `text` starts with a tuple of sizes.
std::vector<Index> parse_shape(std::string_view text) {
  std::vector<Index> shape;
  if (!text.starts_with('(')) return {};
  for (text.remove_prefix(1); !text.starts_with(')');) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
    if (error != std::errc() || shape.back() < 1) return {};
    text.remove_prefix(end - text.data());
    if (text.starts_with(',')) text.remove_prefix(1);
  }
  return shape;
}

template <class T>
double decode(char* bytes, bool swapped) {
  if (swapped) std::reverse(bytes, bytes + sizeof(T));
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

Extents reversed(const Extents& extents) { return {extents[2], extents[1], extents[0]}; }

}  // namespace

NpyField::NpyField(const std::filesystem::path& file, int fields) : file_(file), fields_(fields) {
  std::string header = read_bytes(Descriptor(file, O_RDONLY | O_NONBLOCK), 0, longest_header, file);
  if (header.size() < 12 || !header.starts_with(magic)) fail("is not an .npy file");
  const auto byte = [&](Index at) { return Index{static_cast<unsigned char>(header[at])}; };
  const Index length_bytes = byte(6) == 1 ? 2 : 4;
  data_start_ = 8 + length_bytes;
  for (Index i = 0; i < length_bytes; ++i) data_start_ += byte(8 + i) << (8 * i);
  if (data_start_ > std::ssize(header)) fail("has a damaged header");
  header.resize(data_start_);
  std::erase(header, ' ');
  std::ranges::replace(header, '"', '\'');

  const std::string_view type = value_of(header, "descr").substr(0, 5), order = value_of(header, "fortran_order");
  if (type != "'<f4'" && type != "'<f8'" && type != "'>f4'" && type != "'>f8'") fail("must hold float32 or float64");
  swapped_ = (type[1] == '<') != (std::endian::native == std::endian::little);
  value_bytes_ = type[3] - '0';
  fortran_order_ = order.starts_with("True");
  if (!fortran_order_ && !order.starts_with("False")) fail("has a damaged header");
  read_shape(parse_shape(value_of(header, "shape")));
}

void NpyField::read_shape(std::vector<Index> shape) {
  const std::string found = fmt::format("[{}]", fmt::join(shape, ", "));
  const bool field_axis = shape.size() > 2 && shape.front() == fields_;
  if (field_axis) shape.erase(shape.begin());
  if ((!field_axis && fields_ > 1) || shape.size() < 2 || shape.size() > 3) {
    fail(fmt::format("has shape {}; expected [{}, x, y] or [{}, x, y, z]", found, fields_, fields_));
  }
  dimensions_ = static_cast<int>(shape.size());
  std::ranges::copy(shape, size_.begin());
  Index room = (static_cast<Index>(std::filesystem::file_size(file_)) - data_start_) / (value_bytes_ * fields_);
  for (const Index extent : size_) room /= extent;
  if (room < 1) fail(fmt::format("is truncated: it is too short for its shape {}", found));
}

void NpyField::expect(const Grid& grid) const {
  if (dimensions_ == grid.dimensions && size_ == grid.size) return;
  fail(fmt::format("has {} cells, but grid.size is {}", fmt::join(std::span(size_).first(dimensions_), " x "),
                   fmt::join(std::span(grid.size).first(grid.dimensions), " x ")));
}

std::vector<double> NpyField::read(const Block& block) const {
  // In Fortran order the file is [z][y][x][field]: one array, whose cells each hold every field.
  const Index per_cell = fortran_order_ ? fields_ : 1;
  const Block stored = fortran_order_ ? Block{reversed(block.offset), reversed(block.size)} : block;
  const auto place = [&](Index index) {
    if (!fortran_order_) return index;
    const Index cell = index / fields_, x = cell % block.size[0], row = cell / block.size[0];
    return ((index % fields_ * block.size[0] + x) * block.size[1] + row % block.size[1]) * block.size[2] +
           row / block.size[1];
  };
  const Descriptor descriptor(file_, O_RDONLY);
  std::vector<double> values(fields_ * block.cells());
  const auto read_run = [&](Index local, Index global, Index cells) {
    constexpr Index piece = 1 << 14;
    for (Index done = 0; done < cells * per_cell; done += piece) {
      const Index count = std::min(piece, cells * per_cell - done);
      std::string bytes =
          read_bytes(descriptor, data_start_ + (global * per_cell + done) * value_bytes_, count * value_bytes_, file_);
      if (std::ssize(bytes) != count * value_bytes_) fail("is truncated");
      for (Index i = 0; i < count; ++i) {
        char* value = &bytes[i * value_bytes_];
        values[place(local * per_cell + done + i)] =
            value_bytes_ == 4 ? decode<float>(value, swapped_) : decode<double>(value, swapped_);
      }
    }
  };
  for_each_run(fields_ / per_cell, fortran_order_ ? reversed(size_) : size_, stored, read_run);
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    fail("holds values that are not finite");
  }
  return values;
}

void NpyField::fail(const std::string& cause) const { throw InputError(fmt::format("{} {}", file_.string(), cause)); }

}  // namespace phasecast
