#pragma once

#include <filesystem>

#include "learn/models/arrays.hpp"

namespace phasecast::learn {

/// A file of float32 tensors in Hugging Face's safetensors format.
struct Safetensors {
  std::map<std::string, std::string> metadata;
  Arrays arrays;
};

/// Replaces `file` at once or not at all.
void write_safetensors(const std::filesystem::path& file, const Safetensors& contents);

/// Throws an InputError naming the file if it is missing, damaged or holds a value that is not finite.
Safetensors read_safetensors(const std::filesystem::path& file);

}  // namespace phasecast::learn
