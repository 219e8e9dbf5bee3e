#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/store/array_file.hpp"

namespace phasecast::importing {

/// The arguments of `phasecast import`.
struct Request {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> axes;
  std::vector<std::string> data_sets;  ///< Within HDF5 files: one, or one for each field.
  BinaryLayout raw;                    ///< Of raw files, if it has a shape.

  std::optional<double> interval;
  double start = 0;
  std::string times;  ///< A data set within each HDF5 file, or a file of its own.

  std::filesystem::path physics;
  std::vector<std::string> assignments;

  std::filesystem::path out;
  std::vector<double> split;  ///< Weights of train, valid and test; empty for the default.
  bool quiet = false;
};

}  // namespace phasecast::importing
