#include "learn/models/safetensors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/digest.hpp"
#include "core/files.hpp"
#include "core/parse_json.hpp"
#include "learn/data/encoding.hpp"

namespace phasecast::learn {
namespace {

static_assert(std::endian::native == std::endian::little, "the format is little-endian");

constexpr std::uint64_t most_header_bytes = 100'000'000;  // The format's own limit.

void require(bool condition, const std::string& cause) {
  if (!condition) throw std::invalid_argument(cause);
}

std::vector<std::int64_t> counts_in(const Json& list, const std::string& name) {
  const auto is_count = [](const Json& item) { return item.is_number_integer() && item.get<std::int64_t>() >= 0; };
  require(list.is_array() && std::all_of(list.begin(), list.end(), is_count),
          name + " has an impossible shape or place");
  return list;
}

/// `unclaimed` bytes belong to no earlier tensor. Tensors that overlap could otherwise take any amount of memory.
Array read_array(std::istream& stream, const std::string& name, const Json& entry, std::uint64_t data_start,
                 std::int64_t data_bytes, std::int64_t& unclaimed) {
  require(entry.at("dtype") == "F32", name + " is not float32");
  const std::vector<std::int64_t> offsets = counts_in(entry.at("data_offsets"), name);
  require(offsets.size() == 2, name + " has no start and end");
  const std::int64_t begin = offsets[0], end = offsets[1];
  require(begin <= end && end <= data_bytes, "it is cut short");
  unclaimed -= end - begin;
  require(unclaimed >= 0, "its tensors overlap");
  Array array{counts_in(entry.at("shape"), name), std::vector<float>((end - begin) / sizeof(float))};
  double bytes = sizeof(float);
  for (const std::int64_t extent : array.shape) bytes *= static_cast<double>(extent);
  require(bytes == static_cast<double>(end - begin), name + " does not fill its shape");
  stream.seekg(static_cast<std::streamoff>(data_start + begin));
  stream.read(reinterpret_cast<char*>(array.values.data()), static_cast<std::streamsize>(end - begin));
  require(stream.good(), "it is cut short");
  require(is_finite(array), name + " has values that are not finite");
  return array;
}

// Only checkpoints have one: models are for Python to edit, too.
std::string checksum_of(const Safetensors& contents) {
  std::string parts = Json(contents.metadata).dump();
  for (const auto& [name, array] : contents.arrays) {
    parts += name + values_digest(array.values);
  }
  return digest(parts);
}

Safetensors parse(std::istream& stream, std::uint64_t file_bytes) {
  std::uint64_t header_bytes = 0;
  stream.read(reinterpret_cast<char*>(&header_bytes), sizeof header_bytes);
  require(stream.good() && header_bytes <= std::min(most_header_bytes, file_bytes - sizeof header_bytes),
          "it has no header");
  std::string text(header_bytes, '\0');
  stream.read(text.data(), std::ssize(text));
  const std::uint64_t data_start = sizeof header_bytes + header_bytes;
  const auto data_bytes = static_cast<std::int64_t>(file_bytes - data_start);
  std::int64_t unclaimed = data_bytes;
  const Json header = parse_json(text);
  Safetensors contents;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      entry.get_to(contents.metadata);
    } else {
      contents.arrays[name] = read_array(stream, name, entry, data_start, data_bytes, unclaimed);
    }
  }
  if (const auto stored = contents.metadata.extract("checksum")) {
    require(stored.mapped() == checksum_of(contents), "it does not match its checksum");
  }
  return contents;
}

}  // namespace

void write_safetensors(const std::filesystem::path& file, const Safetensors& contents) {
  Json header{{"__metadata__", contents.metadata}};
  if (file.extension() == ".checkpoint") header["__metadata__"]["checksum"] = checksum_of(contents);
  std::size_t offset = 0;
  for (const auto& [name, array] : contents.arrays) {
    const std::size_t begin = std::exchange(offset, offset + array.values.size() * sizeof(float));
    header[name] = {{"dtype", "F32"}, {"shape", array.shape}, {"data_offsets", {begin, offset}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');  // Aligns the data.
  const std::uint64_t header_bytes = text.size();
  write_file(file, [&](std::ostream& stream) {
    stream.write(reinterpret_cast<const char*>(&header_bytes), sizeof header_bytes) << text;
    for (const auto& [name, array] : contents.arrays) {
      const auto bytes = static_cast<std::streamsize>(array.values.size() * sizeof(float));
      stream.write(reinterpret_cast<const char*>(array.values.data()), bytes);
    }
  });
}

Safetensors read_safetensors(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(system_failure("read", file));
  try {
    return parse(stream, std::filesystem::file_size(file));
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: damaged, or not a safetensors file: {}", file.string(), error.what()));
  }
}

}  // namespace phasecast::learn
