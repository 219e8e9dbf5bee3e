#include "learn/models/shipped.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/installation.hpp"

namespace phasecast::learn {

namespace fs = std::filesystem;

bool is_shipped(std::string_view name) { return name == "binary" || name == "ternary"; }

fs::path find_model(const std::string& name_or_path) {
  if (!is_shipped(name_or_path)) return name_or_path;
  fs::path file = shipped_folder() / "models" / (name_or_path + ".safetensors");
  if (fs::exists(file)) return file;
  throw InputError(fmt::format("the shipped model '{}' is missing from {}; build or install PhaseCast again",
                               name_or_path, file.parent_path().string()));
}

fs::path find_model(const Setting& name_or_path) {
  return is_shipped(name_or_path.text()) ? find_model(name_or_path.text()) : name_or_path.path();
}

}  // namespace phasecast::learn
