#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/store/array_file.hpp"

namespace phasecast::importing {

/// Whether a file has HDF5's signature, perhaps after a block of its writer's, as MATLAB's have.
bool is_hdf5(const std::filesystem::path& file);

bool has_data_set(const std::filesystem::path& file, const std::string& name);

/// A data set of floating-point numbers. With no `name`, the file's only one that has several axes.
/// With `integers`, it may hold those too.
std::unique_ptr<ArrayFile> open_hdf5_array(const std::filesystem::path& file, const std::string& name,
                                           bool integers = false);

}  // namespace phasecast::importing
