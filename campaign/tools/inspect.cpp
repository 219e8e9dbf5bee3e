#include "campaign/tools/inspect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "campaign/tools/sample.hpp"
#include "core/analysis/measures.hpp"
#include "core/analysis/structure_factor.hpp"
#include "core/error.hpp"
#include "core/progress.hpp"
#include "core/store/data_set.hpp"
#include "core/store/shard.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;
using Record = nlohmann::ordered_json;

constexpr std::size_t sampled_frames = 11;

Record frame_rows(const Shard& shard, const std::vector<std::size_t>& indices) {
  Spectrum spectrum(shard.grid());
  const std::vector<double> energies = shard.free_energy(), sizes = shard.domain_size();
  Record rows = Record::array();
  for (const std::size_t index : indices) {
    const Frame frame = shard.read(index);
    rows.push_back({{"time", shard.times()[index]},
                    {"free_energy", energies[index]},
                    {"domain_size", sizes[index]},
                    {"domain_size_by_peak", spectrum.structure_factor(frame.field(0)).size_by_peak()},
                    {"mean_composition", mean_composition(frame)},
                    {"phase_fractions", phase_fractions(shard.config().model, frame)}});
  }
  return rows;
}

Record structure_factor_rows(const Shard& shard, std::size_t frame) {
  const StructureFactor factor = Spectrum(shard.grid()).structure_factor(shard.read(frame).field(0));
  Record rows;
  for (std::size_t i = 0; i < factor.power.size(); ++i) {
    rows.push_back({{"wavenumber", factor.wavenumber[i]}, {"power", factor.power[i]}});
  }
  return rows;
}

Record describe_shard(const InspectRequest& request) {
  const Shard shard(request.path);
  Record summary{{"file", request.path.string()},
                 {"bytes", fs::file_size(request.path)},
                 {"frame_count", shard.frames()},
                 {"code_version", shard.code_version()},
                 {"origin", shard.origin()},
                 {"counts", shard.counts()},
                 {"configuration", shard.configuration()}};
  if (request.at) {
    const std::size_t frame = shard.frame_at(*request.at);
    summary["frames"] = frame_rows(shard, {frame});
    summary["structure_factor"] = structure_factor_rows(shard, frame);
  } else {
    summary["frames"] = frame_rows(shard, spread(shard.frames(), request.all ? shard.frames() : sampled_frames));
  }
  return summary;
}

Record shard_row(const fs::path& file, const InspectRequest& request) {
  const Shard shard(file);
  if (shard.frames() == 0) throw InputError(fmt::format("{} has no frames", file.string()));
  for (std::size_t frame = 0; request.all && frame < shard.frames(); ++frame) shard.read(frame);
  return {{"file", file.lexically_relative(request.path).string()},
          {"model", shard.config().model.kind()},
          {"size", shard.configuration()["grid"]["size"]},
          {"frame_count", shard.frames()},
          {"times", {shard.times().front(), shard.times().back()}},
          {"mean_composition", mean_composition(shard.read(shard.frames() - 1))},
          {"last_free_energy", shard.free_energy().back()},
          {"last_domain_size", shard.domain_size().back()}};
}

Record describe_folder(const InspectRequest& request) {
  if (request.at) throw InputError("--at applies to one shard, not to a folder");
  const std::vector<fs::path> files = find_shards(request.path);
  if (files.empty()) throw InputError(fmt::format("{} holds no shards (*.h5)", request.path.string()));
  Record rows = Record::array(), errors = Record::array();
  std::uintmax_t bytes = 0;
  std::size_t frames = 0;
  Progress progress("inspect", static_cast<double>(files.size()));
  for (const fs::path& file : files) {
    try {
      rows.push_back(shard_row(file, request));
      bytes += fs::file_size(file);
      frames += rows.back()["frame_count"].get<std::size_t>();
    } catch (const InputError& error) {
      errors.push_back({{"error", error.what()}});
    }
    progress.update(static_cast<double>(rows.size() + errors.size()));
  }
  return {{"folder", request.path.string()},
          {"shard_count", rows.size()},
          {"frame_count", frames},
          {"bytes", bytes},
          {"shards", rows},
          {"unreadable", errors}};
}

std::string shown(const Record& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.7g}", value.get<double>());
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> parts;
  for (const auto& [key, member] : value.items()) {
    const std::string text = fmt::format(fmt::runtime(member.is_object() ? "({})" : "{}"), shown(member));
    parts.push_back(value.is_object() ? fmt::format("{} {}", key, text) : text);
  }
  return fmt::format("{}", fmt::join(parts, value.is_object() ? ", " : " "));
}

void print_table(const Record& rows) {
  if (rows.empty()) return;
  std::vector<std::string> lines(rows.size() + 1);
  for (const auto& [column, unused] : rows.front().items()) {
    std::vector<std::string> cells{column};
    for (const Record& row : rows) cells.push_back(shown(row[column]));
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i] += fmt::format("{:<{}}  ", cells[i], width);
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  fmt::print("\n{}\n", fmt::join(lines, "\n"));
}

void print_members(const Record& summary) {
  for (const auto& [key, value] : summary.items()) {
    if (value.is_array()) {
      print_table(value);
    } else if (key == "configuration") {
      print_members(value);
    } else {
      fmt::print("{:<14}{}\n", key, shown(value));
    }
  }
}

}  // namespace

void inspect(const InspectRequest& request) {
  std::error_code unreachable;  // Opening it as a shard will say why.
  const Record summary =
      fs::is_directory(request.path, unreachable) ? describe_folder(request) : describe_shard(request);
  if (request.json) {
    fmt::print("{}\n", summary.dump(2, ' ', false, Record::error_handler_t::replace));
  } else {
    print_members(summary);
  }
  if (const Record errors = summary.value("unreadable", Record::array()); !errors.empty()) {
    throw InputError(
        fmt::format("{} of the shards cannot be read; the first: {}", errors.size(), shown(errors[0]["error"])));
  }
}

}  // namespace phasecast
