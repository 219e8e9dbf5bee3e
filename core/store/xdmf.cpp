#include "core/store/xdmf.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>

#include "core/files.hpp"
#include "core/store/names.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view heading = "<?xml version=\"1.0\"?>\n<!-- Written by PhaseCast -->\n";

bool is_foreign(const fs::path& file) {
  std::string start(heading.size(), '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return fs::exists(file) && start != heading;
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    result += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : std::string(1, letter);
  }
  return result;
}

std::string repeated(double value, int count) { return fmt::format("{}", fmt::join(std::vector(count, value), " ")); }

// Values are given at the cells' centres, which are the points of XDMF's mesh.
void write_frame(std::ostream& out, const Shard& shard, std::size_t frame, const std::string& file) {
  const Grid& grid = shard.grid();
  const int rank = grid.dimensions;
  const std::string size = fmt::format("{}", fmt::join(std::span(grid.size).first(rank), " "));
  out << fmt::format(R"(<Grid GridType="Uniform"><Time Value="{}"/>
 <Topology TopologyType="{}DCoRectMesh" Dimensions="{}"/>
 <Geometry GeometryType="ORIGIN_DXDY{}"><DataItem Dimensions="{}">{}</DataItem><DataItem Dimensions="{}">{}</DataItem></Geometry>
)",
                     shard.times()[frame], rank, size, rank == 3 ? "DZ" : "", rank, repeated(grid.spacing / 2, rank),
                     rank, repeated(grid.spacing, rank));
  for (int field = 0; field < shard.fields(); ++field) {
    out << fmt::format(R"( <Attribute Name="{0}" Center="Node"><DataItem ItemType="HyperSlab" Dimensions="{1}">
  <DataItem Dimensions="3 {2}" NumberType="Int">0 {3} {4}  {5}  1 1 {1}</DataItem>
  <DataItem Dimensions="1 {6} {1}" Precision="4" Format="HDF">{7}:{8}</DataItem></DataItem></Attribute>
)",
                       layout::field_names.at(field), size, rank + 2, frame, repeated(0, rank), repeated(1, rank + 2),
                       shard.frames(), file, layout::field(field));
  }
  out << "</Grid>\n";
}

}  // namespace

void write_xdmf(const Shard& shard, const fs::path& published, const fs::path& work) {
  const fs::path file = published.extension() == ".h5" ? fs::path(published).replace_extension(".xdmf")
                                                       : fs::path(published.string() + ".xdmf");
  if (is_foreign(file)) return;
  write_file(work / "xdmf", [&](std::ostream& out) {
    out << heading << "<Xdmf Version=\"2.0\"><Domain>\n"
        << "<Grid Name=\"frames\" GridType=\"Collection\" CollectionType=\"Temporal\">\n";
    const std::string name = escaped(published.filename().string());
    for (std::size_t frame = 0; frame < shard.frames(); ++frame) write_frame(out, shard, frame, name);
    out << "</Grid>\n</Domain></Xdmf>\n";
  });
  fs::rename(work / "xdmf", file);
}

}  // namespace phasecast
