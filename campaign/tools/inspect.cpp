#include "campaign/tools/inspect.hpp"

#include <fmt/core.h>

#include "campaign/tools/sample.hpp"
#include "campaign/tools/summary.hpp"
#include "core/analysis/measures.hpp"
#include "core/analysis/structure_factor.hpp"
#include "core/error.hpp"
#include "core/progress.hpp"
#include "core/solver_state.hpp"
#include "core/store/data_set.hpp"
#include "core/store/earlier_work.hpp"
#include "core/store/output.hpp"
#include "core/store/shard.hpp"

namespace phasecast {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t sampled_frames = 11;

Summary frame_rows(const Shard& shard, const std::vector<std::size_t>& indices) {
  Spectrum spectrum(shard.grid());
  const std::vector<double> energies = shard.free_energy(), sizes = shard.domain_size();
  Summary rows = Summary::array();
  Progress progress("inspect", static_cast<double>(indices.size()));
  for (const std::size_t index : indices) {
    const Frame frame = shard.read(index);
    rows.push_back({{"time", shard.times()[index]},
                    {"free_energy", energies[index]},
                    {"domain_size", sizes[index]},
                    {"domain_size_by_peak", spectrum.structure_factor(frame.field(0)).size_by_peak()},
                    {"mean_composition", mean_composition(frame)},
                    {"phase_fractions", phase_fractions(shard.config().model, frame)}});
    progress.update(static_cast<double>(rows.size()));
  }
  return rows;
}

Summary structure_factor_rows(const Shard& shard, std::size_t frame) {
  const StructureFactor factor = Spectrum(shard.grid()).structure_factor(shard.read(frame).field(0));
  Summary rows;
  for (std::size_t i = 0; i < factor.power.size(); ++i) {
    rows.push_back({{"wavenumber", factor.wavenumber[i]}, {"power", factor.power[i]}});
  }
  return rows;
}

/// How far the run that makes or extends `file` has come; nothing if it has no checkpoint.
std::optional<std::string> describe_checkpoint(const fs::path& file) try {
  std::error_code unreachable;
  if (!fs::exists(Workplace::checkpoint(file), unreachable)) return std::nullopt;
  const Shard checkpoint(Workplace::checkpoint(file));
  const EarlierWork work{.pieces = checkpoint.origin().at("pieces")};
  return fmt::format("{} is at t = {:.6g} of {:.6g}, with {} frames", checkpoint.path().string(),
                     checkpoint.read_state({}).controller.at("time").get<double>(), checkpoint.config().schedule.end,
                     work.frames());
} catch (const std::exception& error) {
  return error.what();  // A finished shard beside it is still worth describing.
}

Summary describe_shard(const InspectRequest& request) {
  const std::optional<std::string> checkpoint = describe_checkpoint(request.path);
  if (checkpoint && !fs::exists(request.path)) {
    throw InputError(fmt::format("{} is not finished: {}. If it has stopped, the same `phasecast simulate` goes on",
                                 request.path.string(), *checkpoint));
  }
  const Shard shard(request.path);
  Summary summary{{"file", request.path.string()},
                  {"bytes", fs::file_size(request.path)},
                  {"frame_count", shard.frames()},
                  {"code_version", shard.code_version()},
                  {"origin", shard.origin()},
                  {"counts", shard.counts()},
                  {"configuration", shard.configuration()}};
  if (checkpoint) summary["unfinished"] = *checkpoint;
  if (request.at) {
    const std::size_t frame = shard.frame_at(*request.at);
    summary["frames"] = frame_rows(shard, {frame});
    summary["structure_factor"] = structure_factor_rows(shard, frame);
  } else {
    summary["frames"] = frame_rows(shard, spread(shard.frames(), request.all ? shard.frames() : sampled_frames));
  }
  return summary;
}

Summary shard_row(const fs::path& file, const InspectRequest& request) {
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

/// The shards, finished or not, that have a work folder.
std::vector<fs::path> find_begun(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (fs::path file = fs::path(path).replace_extension(); Workplace::folder(file) == path) files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

Summary describe_folder(const InspectRequest& request) {
  if (request.at) throw InputError("--at applies to one shard, not to a folder");
  const std::vector<fs::path> files = find_shards(request.path);
  Summary rows = Summary::array(), unfinished = Summary::array(), errors = Summary::array();
  for (const fs::path& file : find_begun(request.path)) {
    if (const auto checkpoint = describe_checkpoint(file)) unfinished.push_back({{"unfinished", *checkpoint}});
  }
  if (files.empty() && unfinished.empty())
    throw InputError(fmt::format("{} holds no shards (*.h5)", request.path.string()));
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
          {"unfinished", unfinished},
          {"unreadable", errors}};
}

}  // namespace

void inspect(const InspectRequest& request) {
  std::error_code unreachable;  // Opening it as a shard will say why.
  const Summary summary =
      fs::is_directory(request.path, unreachable) ? describe_folder(request) : describe_shard(request);
  if (request.json) {
    fmt::print("{}\n", summary.dump(2, ' ', false, Summary::error_handler_t::replace));
  } else {
    print_summary(summary);
  }
  if (const Summary errors = summary.value("unreadable", Summary::array()); !errors.empty()) {
    throw InputError(fmt::format("{} of the shards cannot be read; the first: {}", errors.size(),
                                 errors[0]["error"].get<std::string>()));
  }
}

}  // namespace phasecast
