#include "core/store/shard.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/config/load.hpp"
#include "core/digest.hpp"
#include "core/files.hpp"
#include "core/parse_json.hpp"
#include "core/solver_state.hpp"
#include "core/store/checksum.hpp"
#include "core/store/hdf5.hpp"
#include "core/store/names.hpp"

namespace phasecast {
namespace {

using HighFive::DataSet;

constexpr std::size_t most_arrays = 64;  // Far more than any integrator keeps.

DataSet open_with_shape(const HighFive::File& file, const std::string& name, const Shape& shape) {
  DataSet data = file.getDataSet(name, without_chunk_cache());
  if (data.getDimensions() != shape) throw Error(fmt::format("{} has the wrong shape", name));
  return data;
}

void require_checksum(const DataSet& data, std::uint64_t sum) {
  if (sum != data.getAttribute("checksum").read<std::uint64_t>()) {
    throw Error(fmt::format("{} does not match its checksum", data.getPath()));
  }
}

template <class T>
std::vector<T> read_series(const HighFive::File& file, const std::string& name, const Shape& shape) {
  const DataSet data = open_with_shape(file, name, shape);
  std::vector<T> values(shape.back());
  if (!values.empty()) data.read_raw(values.data());
  require_checksum(data, checksum(std::as_bytes(std::span(values))));
  return values;
}

std::string read_text(const HighFive::File& file, const std::string& attribute) {
  return file.getGroup(layout::provenance).getAttribute(attribute).read<std::string>();
}

template <class T>
std::vector<T> read_arrays(const DataSet& data, const Grid& grid, const Block& block) {
  const std::size_t arrays = data.getDimensions().at(0);
  if (arrays > most_arrays || data.getDimensions() != with_axes({arrays}, grid.size, grid)) {
    throw Error(fmt::format("{} has the wrong shape", data.getPath()));
  }
  const auto selection = data.select(with_axes({0}, block.offset, grid), with_axes({arrays}, block.size, grid));
  std::vector<T> values(arrays * block.cells());
  if (arrays > 0) selection.read_raw(values.data());
  return values;
}

bool at_origin(const Block& block) { return block.offset == Extents{0, 0, 0}; }

// A block of one of /provenance's [array][x][y][z] data sets. The check reads a slab at a time.
template <class T>
std::vector<T> read_checked_arrays(const DataSet& data, const Grid& grid, const Block& block) {
  constexpr Index slab_cells = 1 << 16;
  if (at_origin(block)) {
    const Index planes = std::max<Index>(1, slab_cells / (grid.size[1] * grid.size[2]));
    std::uint64_t sum = 0;
    for (Index x = 0; x < grid.size[0]; x += planes) {
      const Block slab{{x, 0, 0}, {std::min(planes, grid.size[0] - x), grid.size[1], grid.size[2]}};
      sum += block_checksum<T>(read_arrays<T>(data, grid, slab), grid.size, slab);
    }
    require_checksum(data, sum);
  }
  return read_arrays<T>(data, grid, block);
}

}  // namespace

struct Shard::File {
  std::filesystem::path path;
  std::unique_ptr<HighFive::File> hdf5;
  std::vector<DataSet> fields;
  Json configuration;
  Json origin;
  SimulationConfig config;
  std::vector<double> times;
  std::vector<std::uint64_t> checksums;

  explicit File(std::filesystem::path file) : path(std::move(file)) {}

  ~File() {
    const auto turn = hdf5_turn();
    fields.clear();
    hdf5.reset();
  }

  template <class Reading>
  auto reading(const Reading& read) const {
    const auto turn = hdf5_turn();
    try {
      return read();
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      throw InputError(fmt::format("{} is damaged or is not a PhaseCast shard: {}", path.string(), error.what()));
    }
  }

  int open() {
    hdf5 = std::make_unique<HighFive::File>(path.string(), HighFive::File::ReadOnly);
    return hdf5->getGroup(layout::provenance).getAttribute("format_version").read<int>();
  }

  void read_description() {
    const std::string settings = read_text(*hdf5, "configuration");
    configuration = parse_json(settings);
    config = read_simulation(parse_settings(settings, "its configuration"));
    origin = parse_json(read_text(*hdf5, "origin"));
    if (!origin.at("kind").is_string()) throw Error("its origin has no kind");
    const std::size_t frames = hdf5->getDataSet(layout::time).getElementCount();
    if (static_cast<double>(frames) > Schedule::most_frames + 2) throw Error("it has too many frames");
    times = read_series<double>(*hdf5, layout::time, {frames});
    if (std::ranges::adjacent_find(times, [](double a, double b) { return !(a < b); }) != times.end()) {
      throw Error("its times do not rise");
    }
    checksums = read_series<std::uint64_t>(*hdf5, layout::checksums, {frames});
    for (int field = 0; field < config.model.fields(); ++field) {
      fields.push_back(open_with_shape(*hdf5, layout::field(field), with_axes({1, frames}, grid().size, grid())));
    }
  }

  const Grid& grid() const { return config.grid; }

  DataSet state(const char* name) const {
    return open_with_shape(*hdf5, name, with_axes({fields.size()}, grid().size, grid()));
  }

  template <class T>
  void read_frame(std::size_t frame, const Block& block, std::span<T> values) const {
    if (frame >= times.size() || values.size() != fields.size() * block.cells()) {
      throw Error(fmt::format("{} has no frame {} of {} values", path.string(), frame, values.size()));
    }
    reading([&] {
      for (std::size_t field = 0; field < fields.size(); ++field) {
        fields[field]
            .select(with_axes({0, frame}, block.offset, grid()), with_axes({1, 1}, block.size, grid()))
            .read_raw(values.data() + field * block.cells());
      }
    });
  }
};

Shard::Shard(const std::filesystem::path& file) {
  const Descriptor readable(file, O_RDONLY | O_NONBLOCK);
  if (!std::filesystem::is_regular_file(file)) throw InputError(fmt::format("{} is not a file", file.string()));
  const auto opened = std::make_shared<File>(file);
  if (const int version = opened->reading([&] { return opened->open(); }); version > layout::format_version) {
    throw InputError(fmt::format("{} has format version {}, which needs a later PhaseCast", file.string(), version));
  }
  opened->reading([&] { opened->read_description(); });
  file_ = opened;
}

const std::filesystem::path& Shard::path() const { return file_->path; }
const SimulationConfig& Shard::config() const { return file_->config; }
const std::vector<double>& Shard::times() const { return file_->times; }
const Json& Shard::configuration() const { return file_->configuration; }
const Json& Shard::origin() const { return file_->origin; }

std::size_t Shard::frame_at(double time) const {
  const auto& all = times();
  const auto later = std::ranges::partition_point(all, [&](double t) { return t < time && !same_time(t, time); });
  if (later != all.end() && same_time(*later, time)) return later - all.begin();
  const std::string nearest = all.empty()            ? "it has none"
                              : later == all.begin() ? fmt::format("the first is at {}", all.front())
                              : later == all.end()   ? fmt::format("the last is at {}", all.back())
                                                     : fmt::format("the nearest are at {} and {}", later[-1], *later);
  throw InputError(fmt::format("{} has no frame at time {}; {}", path().string(), time, nearest));
}

Frame Shard::read(std::size_t frame) const {
  Frame result{grid().size, fields(), std::vector<float>(fields() * grid().cells())};
  read(frame, result.values);
  return result;
}

void Shard::read(std::size_t frame, std::span<float> values) const {
  file_->read_frame(frame, {.size = grid().size}, values);
  if (checksum(std::as_bytes(values)) != file_->checksums[frame]) {
    throw InputError(fmt::format("{} is damaged: the frame at time {} does not match its checksum", path().string(),
                                 times()[frame]));
  }
}

std::vector<double> Shard::read_block(std::size_t frame, const Block& block) const {
  if (frame + 1 == frames() && file_->reading([&] { return file_->hdf5->exist(layout::final_state); })) {
    return file_->reading(
        [&] { return read_checked_arrays<double>(file_->state(layout::final_state), grid(), block); });
  }
  if (at_origin(block)) read(frame);
  std::vector<double> values(fields() * block.cells());
  file_->read_frame(frame, block, std::span(values));
  return values;
}

std::string Shard::frame_digest(std::size_t frame) const {
  const std::vector<float> values = read(frame).values;
  return digest({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
}

std::vector<double> Shard::free_energy() const {
  return file_->reading([&] { return read_series<double>(*file_->hdf5, layout::free_energy, {1, frames()}); });
}

std::vector<double> Shard::domain_size() const {
  return file_->reading([&] { return read_series<double>(*file_->hdf5, layout::domain_size, {1, frames()}); });
}

Json Shard::counts() const {
  return file_->reading([&] { return parse_json(read_text(*file_->hdf5, "counts")); });
}

std::string Shard::code_version() const {
  return file_->reading([&] { return read_text(*file_->hdf5, "code_version"); });
}

SolverState Shard::read_state(const Block& block) const {
  return file_->reading([&] {
    return SolverState{read_checked_arrays<double>(file_->state(layout::solver_fields), grid(), block),
                       read_checked_arrays<float>(file_->hdf5->getDataSet(layout::solver_history), grid(), block),
                       parse_json(read_text(*file_->hdf5, "solver_controller"))};
  });
}

}  // namespace phasecast
