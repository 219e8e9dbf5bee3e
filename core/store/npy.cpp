#include "core/store/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

#include "core/store/transpose.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view magic = "\x93NUMPY";
constexpr Index longest_header = 1 << 16;

[[noreturn]] void fail(const fs::path& file, const std::string& cause) {
  throw InputError(fmt::format("{} {}", file.string(), cause));
}

// What follows `key:` in the header, which is a Python dictionary without its spaces.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t at = header.find(fmt::format("'{}':", key));
  return at == std::string_view::npos ? "" : header.substr(at + key.size() + 3);
}

// Nothing unless `text` starts with a tuple of sizes.
std::optional<Sizes> parse_shape(std::string_view text) {
  Sizes shape;
  if (!text.starts_with('(')) return std::nullopt;
  for (text.remove_prefix(1); !text.starts_with(')');) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back());
    if (error != std::errc() || shape.back() < 0) return std::nullopt;
    text.remove_prefix(end - text.data());
    if (text.starts_with(',')) text.remove_prefix(1);
  }
  return shape;
}

}  // namespace

bool is_npy(const fs::path& file) { return first_bytes(file, magic.size()) == magic; }

BinaryLayout read_npy_header(const fs::path& file, bool allow_integers) {
  std::string header = first_bytes(file, longest_header);
  if (header.size() < 12 || !header.starts_with(magic)) fail(file, "is not an .npy file");
  const auto byte = [&](Index at) { return Index{static_cast<unsigned char>(header[at])}; };
  const Index length_bytes = byte(6) == 1 ? 2 : 4;
  Index offset = 8 + length_bytes;
  for (Index i = 0; i < length_bytes; ++i) offset += byte(8 + i) << (8 * i);
  if (offset > std::ssize(header)) fail(file, "has a damaged header");
  header.resize(offset);
  std::erase(header, ' ');
  std::ranges::replace(header, '"', '\'');

  const std::string_view type = value_of(header, "descr").substr(0, 5), order = value_of(header, "fortran_order");
  const bool integers = allow_integers && (type == "'<i4'" || type == "'<i8'");
  if (!integers && type != "'<f4'" && type != "'<f8'" && type != "'>f4'" && type != "'>f8'") {
    fail(file, "must hold float32 or float64");
  }
  const std::optional<Sizes> shape = parse_shape(value_of(header, "shape"));
  if (!shape || !(order.starts_with("True") || order.starts_with("False"))) fail(file, "has a damaged header");
  return {*shape, type[3] - '0', type[1] == '>', order.starts_with("True"), offset, integers};
}

NpyField::NpyField(const fs::path& file, int fields) : file_(file), layout_(read_npy_header(file)) {
  const BinaryArray array(file, layout_);
  const bool field_axis = array.shape().size() > 2 && array.shape().front() == fields;
  const std::span cells = std::span(array.shape()).subspan(field_axis ? 1 : 0);
  if ((!field_axis && fields > 1) || cells.size() < 2 || cells.size() > 3) {
    array.fail(fmt::format("has shape {0}; expected [{1}, x, y] or [{1}, x, y, z]", shape_text(array.shape()), fields));
  }
  dimensions_ = static_cast<int>(cells.size());
  std::ranges::copy(cells, size_.begin());
  layout_.shape = {fields, size_[0], size_[1], size_[2]};
}

void NpyField::expect(const Grid& grid) const {
  if (dimensions_ == grid.dimensions && size_ == grid.size) return;
  fail(file_, fmt::format("has {} cells, but grid.size is {}", fmt::join(std::span(size_).first(dimensions_), " x "),
                          fmt::join(std::span(grid.size).first(grid.dimensions), " x ")));
}

std::vector<double> NpyField::read(const Block& block) const {
  BinaryArray array(file_, layout_);
  const Box wanted = Box::of(layout_.shape[0], block),
            box{array.as_stored(wanted.start), array.as_stored(wanted.count)};
  std::vector<double> values(product(box.count));
  array.read(box, values);
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    array.fail("holds values that are not finite");
  }
  if (layout_.fortran_order) transpose(std::vector(values).data(), box.count, {3, 2, 1, 0}, values.data());
  return values;
}

}  // namespace phasecast
