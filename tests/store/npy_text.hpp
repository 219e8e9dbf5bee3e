#pragma once

#include <fmt/core.h>

#include <string>

namespace phasecast::test {

/// The bytes of an .npy file.
inline std::string npy(const std::string& type, bool fortran, const std::string& shape, const std::string& data) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type, fortran ? "True" : "False", shape);
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

}  // namespace phasecast::test
