#include "core/store/npy.hpp"

#include <fmt/format.h>

#include <bit>
#include <random>

#include "core/files.hpp"
#include "tests/analysis/fields.hpp"
#include "tests/store/npy_text.hpp"
#include "tests/store/synthetic.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scratch.hpp"

namespace phasecast::test {
namespace {

template <class T>
std::string encoded(int fields, const Extents& size, bool fortran, bool big_endian) {
  const std::vector<float> values = values_at<float>(1, fields, {.size = size});
  std::string data;
  for (Index i = 0; i < std::ssize(values); ++i) {
    const Index field = i % fields, x = i / fields % size[0], y = i / fields / size[0] % size[1];
    const Index from = fortran ? ((field * size[0] + x) * size[1] + y) * size[2] + i / fields / size[0] / size[1] : i;
    auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(static_cast<T>(values[from]));
    if (big_endian) std::ranges::reverse(bytes);
    data.append(bytes.data(), bytes.size());
  }
  return data;
}

TEST(Npy, ReadsAnyBlockOfAnyVariant) {
  const Scratch scratch;
  std::mt19937 random = seeded(7);
  for (int variant = 0; variant < 64; ++variant) {
    const auto flag = [&](int bit) { return (variant >> bit & 1) != 0; };
    const bool wide = flag(0), big_endian = flag(1), fortran = flag(2), solid = flag(3), ternary = flag(4);
    const int fields = ternary ? 2 : 1;
    const Grid grid{.dimensions = solid ? 3 : 2, .size = solid ? Extents{5, 4, 3} : Extents{150, 120, 1}};
    const std::string shape =
        (ternary || flag(5) ? fmt::format("{}, ", fields) : "") + (solid ? "5, 4, 3" : "150, 120");
    write_file(scratch / "a.npy",
               npy(fmt::format("{}f{}", big_endian ? '>' : '<', wide ? 8 : 4), fortran, shape,
                   (wide ? encoded<double> : encoded<float>)(fields, grid.size, fortran, big_endian)));
    const NpyField field(scratch / "a.npy", fields);
    field.expect(grid);
    Block part;
    for (int axis = 0; axis < 3; ++axis) {
      part.offset[axis] = std::uniform_int_distribution<Index>(0, grid.size[axis] - 1)(random);
      part.size[axis] = std::uniform_int_distribution<Index>(1, grid.size[axis] - part.offset[axis])(random);
    }
    for (const Block& block : {part, Block{.size = grid.size}}) {
      const std::vector<float> expected = values_at<float>(1, fields, block);
      EXPECT_EQ(field.read(block), std::vector<double>(expected.begin(), expected.end())) << variant;
    }
  }
}

TEST(Npy, NamesEachFault) {
  const Scratch scratch;
  const auto reading = [&](const std::string& bytes) {
    write_file(scratch / "a.npy", bytes);
    return [&] {
      const NpyField field(scratch / "a.npy", 2);
      field.expect({.size = {3, 4, 1}});
      field.read({.size = {3, 4, 1}});
    };
  };
  const std::string zeros(96, '\0'), good = npy("<f4", false, "2, 3, 4", zeros);
  EXPECT_THAT(reading("0.1 0.2 0.3 0.4"), refuses("a.npy", "not an .npy"));
  EXPECT_THAT(reading(npy("<i4", false, "2, 3, 4", zeros)), refuses("float32 or float64"));
  EXPECT_THAT(reading(npy("<f4", false, "3, 4", zeros)), refuses("[3, 4]", "expected [2, x, y]"));
  EXPECT_THAT(reading(npy("<f4", false, "2, 4, 3", zeros)), refuses("4 x 3", "grid.size is 3 x 4"));
  EXPECT_THAT(reading(npy("<f4", false, "2, 4294967296, 4294967296", zeros)), refuses("truncated"));
  EXPECT_THAT(reading(npy("<f4", false, "2, 3, 4", std::string(96, '\xff'))), refuses("not finite"));
  for (std::size_t length = 0; length < good.size(); ++length)
    EXPECT_THAT(reading(good.substr(0, length)), refuses("a.npy"));
}

}  // namespace
}  // namespace phasecast::test
