#include "core/import/hdf5_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "core/store/hdf5.hpp"

namespace phasecast::importing {
namespace {

namespace fs = std::filesystem;
using HighFive::DataSet;
using HighFive::DataTypeClass;
using HighFive::File;

constexpr double most_cache_bytes = 1 << 30;
constexpr std::size_t most_listed = 12;

template <class Reading>
auto reading(const std::string& name, const Reading& read) {
  const auto turn = hdf5_turn();
  try {
    return read();
  } catch (const HighFive::Exception& error) {
    throw InputError(fmt::format("cannot read {}: {}", name, error.what()));
  }
}

Sizes shape_of(const DataSet& data) {
  const Shape shape = data.getDimensions();
  return {shape.begin(), shape.end()};
}

bool is_data_set(const File& file, const std::string& name) {
  try {
    return file.getObjectType(name) == HighFive::ObjectType::Dataset;
  } catch (const HighFive::Exception&) {
    return false;
  }
}

std::vector<std::string> list_data_sets(const File& file) {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t* link, void* list) {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return herr_t{0};
  };
  check_hdf5(H5Lvisit(file.getId(), H5_INDEX_NAME, H5_ITER_INC, add, &names));
  std::erase_if(names, [&](const std::string& name) { return !is_data_set(file, name); });
  return names;
}

std::string choose_data_set(const File& file, const std::string& wanted) {
  if (!wanted.empty() && is_data_set(file, wanted)) return wanted;
  const std::vector<std::string> all = list_data_sets(file);
  std::vector<std::string> fields, listed;
  for (const std::string& name : all) {
    if (file.getDataSet(name).getDimensions().size() > 1) fields.push_back(name);
  }
  if (wanted.empty() && fields.size() == 1) return fields.front();
  for (const std::string& name : fields.empty() ? all : fields) {
    if (listed.size() < most_listed) listed.push_back(name + " " + shape_text(shape_of(file.getDataSet(name))));
  }
  if (fields.size() > most_listed) listed.emplace_back("and more");
  if (listed.empty()) listed.emplace_back("none");
  throw InputError(fmt::format("{} {}. It holds: {}", file.getName(),
                               wanted.empty() ? "needs --dataset to choose a data set" : "has no data set " + wanted,
                               fmt::join(listed, ", ")));
}

/// Room for all the chunks that such a box touches. The next frame is often in the same ones, which would otherwise be
/// read and inflated again.
HighFive::DataSetAccessProps cache_for(const DataSet& data, const Box& box) {
  const HighFive::DataSetCreateProps creation = data.getCreatePropertyList();
  if (H5Pget_layout(creation.getId()) != H5D_CHUNKED) return {};
  std::vector<hsize_t> chunk(box.count.size());
  check_hdf5(H5Pget_chunk(creation.getId(), static_cast<int>(chunk.size()), chunk.data()));
  double chunks = 1, bytes = static_cast<double>(data.getDataType().getSize());
  for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
    const double along = std::ceil(static_cast<double>(box.count[axis]) / static_cast<double>(chunk[axis]));
    chunks *= along;
    bytes *= along * static_cast<double>(chunk[axis]);
  }
  HighFive::DataSetAccessProps access;
  access.add(HighFive::Caching(static_cast<std::size_t>(std::min(100 * chunks, 1e6)) + 1,
                               static_cast<std::size_t>(std::min(bytes, most_cache_bytes))));
  return access;
}

class Hdf5Array final : public ArrayFile {
 public:
  Hdf5Array(const File& file, const std::string& path, bool integers)
      : ArrayFile(fmt::format("{}:{}", file.getName(), path), shape_of(file.getDataSet(path)), false),
        file_(file),
        path_(path) {
    const DataTypeClass type = file.getDataSet(path).getDataType().getClass();
    if (type != DataTypeClass::Float && (!integers || type != DataTypeClass::Integer)) {
      fail("must hold floating-point numbers");
    }
    if (H5Pall_filters_avail(file.getDataSet(path).getCreatePropertyList().getId()) == 0) {
      fail("is compressed by a filter that this HDF5 lacks, such as h5py's lzf; save it with gzip");
    }
  }

  void read(const Box& box, std::span<double> values) override {
    reading(name(), [&] {
      if (!data_) {
        const HighFive::DataSetAccessProps access = cache_for(file_.getDataSet(path_), box);
        data_ = file_.getDataSet(path_, access);  // Only the first to open a data set chooses its cache.
      }
      if (box.count.empty()) return data_->read_raw(values.data());
      data_->select(Shape(box.start.begin(), box.start.end()), Shape(box.count.begin(), box.count.end()))
          .read_raw(values.data());
    });
  }

 private:
  File file_;
  std::string path_;
  std::optional<DataSet> data_;
};

}  // namespace

bool is_hdf5(const fs::path& file) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  const std::string start = first_bytes(file, 1 << 16);
  for (std::size_t at = 0; at < start.size(); at = std::max<std::size_t>(512, 2 * at)) {
    if (std::string_view(start).substr(at).starts_with(signature)) return true;
  }
  return false;
}

bool has_data_set(const fs::path& file, const std::string& name) {
  return reading(file, [&] { return is_data_set(File(file.string()), name); });
}

std::unique_ptr<ArrayFile> open_hdf5_array(const fs::path& file, const std::string& name, bool integers) {
  return reading(file, [&] {
    const File opened(file.string());
    return std::make_unique<Hdf5Array>(opened, choose_data_set(opened, name), integers);
  });
}

}  // namespace phasecast::importing
