#include "core/store/array_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace phasecast {
namespace {

namespace fs = std::filesystem;

constexpr Index piece = 1 << 14;  // Values that are read at once. They stay in the cache.

Index size_of(const fs::path& file) {
  if (fs::is_directory(file))
    throw InputError(fmt::format("{} is not a file but a folder; name the files in it", file.string()));
  if (!fs::is_regular_file(file)) throw InputError(fmt::format("{} is not a file", file.string()));
  return static_cast<Index>(fs::file_size(file));
}

std::uint32_t swap_bytes(std::uint32_t word) { return __builtin_bswap32(word); }
std::uint64_t swap_bytes(std::uint64_t word) { return __builtin_bswap64(word); }

template <class Value, class Word>
void decode(const char* bytes, bool swapped, std::span<double> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    Word word;
    std::memcpy(&word, bytes + i * sizeof word, sizeof word);
    values[i] = static_cast<double>(std::bit_cast<Value>(swapped ? swap_bytes(word) : word));
  }
}

}  // namespace

std::string shape_text(const Sizes& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

std::string first_bytes(const fs::path& file, Index count) {
  const Descriptor descriptor(file, O_RDONLY | O_NONBLOCK);
  std::string bytes(std::min(count, size_of(file)), '\0');
  const ssize_t got = pread(descriptor.number(), bytes.data(), bytes.size(), 0);
  if (got < 0) throw InputError(system_failure("read", file));
  bytes.resize(got);
  return bytes;
}

ArrayFile::ArrayFile(std::string name, Sizes shape, bool fortran_order)
    : name_(std::move(name)), shape_(std::move(shape)), fortran_order_(fortran_order) {
  if (std::ranges::any_of(shape_, [](Index extent) { return extent < 1; })) {
    fail(fmt::format("holds no values: its shape is {}", shape_text(shape_)));
  }
}

void ArrayFile::fail(const std::string& cause) const { throw InputError(fmt::format("{} {}", name_, cause)); }

BinaryArray::BinaryArray(const fs::path& file, const BinaryLayout& layout)
    : ArrayFile(file, layout.shape, layout.fortran_order), descriptor_(file, O_RDONLY | O_NONBLOCK), layout_(layout) {
  const Index bytes = size_of(file);
  Index room = (bytes - layout.offset) / layout.value_bytes;  // Divided, since the shape's product may overflow.
  for (const Index extent : shape()) room /= extent;
  if (room < 1) {
    fail(fmt::format("is truncated: its {} bytes are too few for float{} of shape {}", bytes, 8 * layout.value_bytes,
                     shape_text(shape())));
  }
  spare_bytes_ = bytes - layout.offset - product(shape()) * layout.value_bytes;
}

void BinaryArray::read(const Box& box, std::span<double> values) {
  for_each_run(as_stored(shape()), box, [&](Index local, Index global, Index count) {
    for (Index done = 0; done < count; done += piece) {
      read_run(global + done, values.subspan(local + done, std::min(piece, count - done)));
    }
  });
}

void BinaryArray::read_run(Index first, std::span<double> values) {
  const Index bytes = std::ssize(values) * layout_.value_bytes;
  if (std::ssize(buffer_) < bytes) buffer_.resize(bytes);
  const ssize_t got = pread(descriptor_.number(), buffer_.data(), bytes, layout_.offset + first * layout_.value_bytes);
  if (got < 0) throw InputError(system_failure("read", name()));
  if (got != bytes) fail("is truncated");
  const bool swapped = layout_.big_endian != (std::endian::native == std::endian::big);
  if (layout_.integers) {
    const bool narrow = layout_.value_bytes == sizeof(std::int32_t);
    (narrow ? decode<std::int32_t, std::uint32_t> : decode<std::int64_t, std::uint64_t>)(buffer_.data(), swapped,
                                                                                         values);
  } else if (layout_.value_bytes == sizeof(float)) {
    decode<float, std::uint32_t>(buffer_.data(), swapped, values);
  } else {
    decode<double, std::uint64_t>(buffer_.data(), swapped, values);
  }
}

}  // namespace phasecast
