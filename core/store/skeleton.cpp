#include "core/store/skeleton.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/store/hdf5.hpp"
#include "core/store/names.hpp"

namespace phasecast {
namespace {

using HighFive::DataSet;
using HighFive::DataSpace;
using HighFive::File;
using HighFive::Group;
using Names = std::vector<std::string>;

constexpr hsize_t series_chunk = 256;

// A string of fixed length lies within HDF5's checksummed metadata; one of variable length would not.
void set_text(Group group, const std::string& attribute, const std::string& text) {
  const HighFive::FixedLengthStringType type(text.size(), HighFive::StringPadding::NullPadded,
                                             HighFive::CharacterSet::Utf8);
  group.createAttribute(attribute, DataSpace::Scalar(), type).write_raw(text.data(), type);
}

void set_json(const Group& group, const std::string& attribute, const Json& json) {
  set_text(group, attribute, json.dump(-1, ' ', false, Json::error_handler_t::replace));  // A path need not be UTF-8.
}

template <class Object>
Object varying(Object object, bool by_sample, bool in_time) {
  object.createAttribute("sample_varying", by_sample);
  object.createAttribute("time_varying", in_time);
  return object;
}

// The Well wants an empty list to have size 0, not a null data space.
void set_names(Group group, const std::string& attribute, const Names& names) {
  auto list = group.createAttribute<std::string>(attribute, DataSpace(Shape{names.size()}));
  if (!names.empty()) list.write(names);
}

// Makes data sets that start with no frames and grow.
struct Growing {
  File& file;
  bool parallel;

  template <class T>
  DataSet create(const std::string& name, const Shape& chunk, std::size_t time_axis, int compression = 0) const {
    Shape shape = chunk, most = chunk;
    shape[time_axis] = 0;
    most[time_axis] = DataSpace::UNLIMITED;
    HighFive::DataSetCreateProps creation;
    creation.add(HighFive::Chunking(std::vector<hsize_t>(chunk.begin(), chunk.end())));
    check_hdf5(H5Pset_fill_time(creation.getId(), H5D_FILL_TIME_NEVER));
    // Otherwise each rank would allocate the chunks that it writes, all at the same address.
    if (parallel) creation.add(HighFive::AllocationTime(H5D_ALLOC_TIME_EARLY));
    if (compression > 0) {
      creation.add(HighFive::Shuffle());
      creation.add(HighFive::Deflate(compression));
    }
    return file.createDataSet(name, DataSpace(shape, most), HighFive::create_datatype<T>(), creation);
  }
};

void create_dimensions(File& file, const Growing& growing, const Grid& grid) {
  Group group = file.createGroup("dimensions");
  set_names(group, "spatial_dims", {layout::axis_names.begin(), layout::axis_names.begin() + grid.dimensions});
  varying(growing.create<double>(layout::time, {series_chunk}, 0), false, true);
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    std::vector<double> centres(grid.size[axis]);
    for (std::size_t i = 0; i < centres.size(); ++i) centres[i] = (static_cast<double>(i) + 0.5) * grid.spacing;
    varying(group.createDataSet(layout::axis_names[axis], centres), false, false);
  }
}

void create_boundaries(File& file, const Grid& grid) {
  Group all = file.createGroup("boundary_conditions");
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const bool periodic = grid.boundary[axis] == Boundary::periodic;
    const std::string name = layout::axis_names[axis];
    Group group = varying(all.createGroup(name + (periodic ? "_periodic" : "_wall")), false, false);
    group.createAttribute("bc_type", std::string(periodic ? "PERIODIC" : "WALL"));
    set_names(group, "associated_dims", {name});
    set_names(group, "associated_fields", {});
    std::vector<bool> mask(grid.size[axis]);
    mask.front() = mask.back() = true;
    varying(group.createDataSet("mask", mask), false, false);
  }
}

void create_scalars(File& file, const Growing& growing, const Model& model) {
  Group group = file.createGroup("scalars");
  Names names;
  for (auto [name, value] : model.parameters()) {
    std::ranges::replace(name, '.', '_');
    file.createAttribute(name, value);
    varying(group.createDataSet(name, value), false, false);
    names.push_back(name);
  }
  set_names(file.getGroup("/"), "simulation_parameters", names);
  for (const char* series : {layout::free_energy, layout::domain_size}) {
    varying(growing.create<double>(series, {1, series_chunk}, 1), true, true);
    names.push_back(std::filesystem::path(series).filename());
  }
  set_names(group, "field_names", names);
}

void create_fields(File& file, const Growing& growing, const SimulationConfig& config) {
  const int fields = config.model.fields();
  set_names(file.createGroup("t0_fields"), "field_names",
            {layout::field_names.begin(), layout::field_names.begin() + fields});
  set_names(file.createGroup("t1_fields"), "field_names", {});
  set_names(file.createGroup("t2_fields"), "field_names", {});
  const Shape frame = with_axes({1, 1}, config.grid.size, config.grid);
  for (int field = 0; field < fields; ++field) {
    varying(growing.create<float>(layout::field(field), frame, 1, config.compression), true, true)
        .createAttribute("dim_varying", std::vector<bool>(config.grid.dimensions, true));
  }
}

void create_provenance(File& file, const Growing& growing, const SimulationConfig& config) {
  Group group = file.createGroup(layout::provenance);
  group.createAttribute("format_version", layout::format_version);
  set_text(group, "code_version", PHASECAST_VERSION);
  set_json(group, "configuration", resolved(config));
  varying(growing.create<std::uint64_t>(layout::checksums, {series_chunk}, 0), false, true);
}

}  // namespace

void create_skeleton(const std::filesystem::path& path, const SimulationConfig& config, bool parallel) {
  const auto turn = hdf5_turn();
  File file(path.string(), File::Excl, shard_format());
  file.createAttribute("dataset_name", "cahn_hilliard_" + std::string(config.model.kind()));
  file.createAttribute("grid_type", std::string("cartesian"));
  file.createAttribute("n_spatial_dims", config.grid.dimensions);
  file.createAttribute("n_trajectories", 1);
  const Growing growing{file, parallel};
  create_dimensions(file, growing, config.grid);
  create_boundaries(file, config.grid);
  create_scalars(file, growing, config.model);
  create_fields(file, growing, config);
  create_provenance(file, growing, config);
  file.flush();
}

void add_provenance(const std::filesystem::path& path, const Json& records) {
  const auto turn = hdf5_turn();
  File file(path.string(), File::ReadWrite, shard_format());
  for (const auto& [name, record] : records.items()) set_json(file.getGroup(layout::provenance), name, record);
  file.flush();
}

}  // namespace phasecast
