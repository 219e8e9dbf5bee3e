#include "core/import/import.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "core/digest.hpp"
#include "core/import/doubts.hpp"
#include "core/import/sources.hpp"
#include "core/progress.hpp"
#include "core/room.hpp"
#include "core/stopwatch.hpp"
#include "core/store/data_set.hpp"
#include "core/store/output.hpp"
#include "core/store/shard_writer.hpp"
#include "core/store/write_shard.hpp"

namespace phasecast::importing {
namespace {

namespace fs = std::filesystem;

/// How many trajectories go to train, valid and test. Each that has a weight gets one, as far as they reach.
std::array<std::size_t, 3> split_counts(std::vector<double> weights, std::size_t total) {
  if (weights.empty()) weights = {8, 1, 1};
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (weights.size() != 3 || !std::isnormal(sum) || std::ranges::min(weights) < 0) {
    throw InputError("--split: expected the weights of train, valid and test, such as 8,1,1");
  }
  std::array<std::size_t, 3> counts{};
  std::size_t left = total;
  for (const int split : {0, 2, 1}) left -= counts[split] = weights[split] > 0 && left > 0 ? 1 : 0;
  const auto shortfall = [&](int split) {
    return weights[split] / sum * static_cast<double>(total) - static_cast<double>(counts[split]);
  };
  for (; left > 0; --left) ++counts[std::ranges::max({0, 2, 1}, {}, shortfall)];
  return counts;
}

class Importer {
 public:
  Importer(const Communicator& alone, const Request& request)
      : alone_(alone), request_(request), physics_(request), sources_(request, physics_) {}

  void make_shard() {
    const fs::path &out = request_.out, folder = fs::absolute(out).parent_path();
    if (all().size() > 1) {
      throw InputError(fmt::format("--out {}: a shard holds one trajectory, and the files hold {}; name a folder",
                                   out.string(), all().size()));
    }
    if (!request_.split.empty()) throw InputError("--split applies to a data set, and --out names a shard");
    make_folder(folder);
    write_all({out}, folder, 0);
    report("");
  }

  // The shards gather in data.work, which becomes `data` at the end, so that nothing trains on half a data set.
  void make_data_set() {
    const fs::path &out = request_.out, data = out / "data", work = out / "data.work", statistics = out / "stats.yaml";
    const std::array<std::size_t, 3> counts = split_counts(request_.split, all().size());
    make_folder(out);
    std::optional<TaskLock> lock;
    if (!fs::exists(data)) lock.emplace(data);
    const bool finished = fs::exists(data);
    if (!finished && !fs::exists(work) && fs::exists(statistics)) refuse(out, "it holds another stats.yaml");
    const fs::path& folder = finished ? data : work;
    std::vector<fs::path> shards;
    for (std::size_t split = 0; split < counts.size(); ++split) {
      for (std::size_t i = 0; i < counts[split]; ++i) {
        shards.push_back(folder / split_names[split] / fmt::format("{:05}.h5", shards.size()));
      }
    }
    if (fs::exists(folder)) require_planned(folder, shards, finished);
    write_all(shards, out, counts[0]);
    if (counts[0] > 0 && !(finished && fs::exists(statistics))) statistics_.write(statistics);
    if (!finished) publish_file(work, data);
    report(fmt::format(" ({} train, {} valid, {} test)", counts[0], counts[1], counts[2]));
  }

 private:
  const std::vector<Trajectory>& all() const { return sources_.trajectories(); }

  [[noreturn]] static void refuse(const fs::path& folder, const std::string& cause) {
    throw InputError(fmt::format("{} was not made by this import: {}. Choose another --out", folder.string(), cause));
  }

  static void require_planned(const fs::path& folder, const std::vector<fs::path>& shards, bool finished) {
    std::set<fs::path> planned(shards.begin(), shards.end());
    for (const fs::path& found : find_shards(folder)) {
      if (planned.erase(found) == 0) refuse(folder, "it holds " + found.lexically_relative(folder).string());
    }
    if (finished && !planned.empty())
      refuse(folder, "it lacks " + planned.begin()->lexically_relative(folder).string());
  }

  void write_all(const std::vector<fs::path>& shards, const fs::path& scratch, std::size_t training) {
    double missing = 0;
    for (std::size_t number = 0; number < all().size(); ++number) {
      const std::size_t frames = all()[number].times->values.size();
      frames_ += frames;
      if (!fs::exists(shards[number])) missing += static_cast<double>(frames);
    }
    const SimulationConfig& config = sources_.config();
    const double bytes = config.compression > 0 ? 0 : missing * static_cast<double>(frame_bytes(config));
    require_space(scratch / "data", bytes + sources_.scratch_bytes());
    if (!request_.quiet) progress_.emplace("importing", static_cast<double>(frames_));
    for (std::size_t number = 0; number < all().size(); ++number) {
      write(number, shards[number], scratch, number < training);
    }
    progress_.reset();
  }

  void write(std::size_t number, const fs::path& shard, const fs::path& scratch, bool training) {
    const Trajectory& trajectory = all()[number];
    SimulationConfig config = sources_.config();
    config.schedule = trajectory.times->schedule;
    // Run as a simulation, this configuration starts from the shard's first frame.
    config.initial.file = shard.filename();
    config.initial.at = config.schedule.start;
    config.initial.seed = static_cast<std::int64_t>(number) + 1;
    Json origin{{"kind", "import"}};
    const auto produce = [&](const FrameSink& sink) {
      origin["values"] = copy_frames(trajectory, scratch, shard.parent_path().filename(), training, sink);
      return Json{{"source", trajectory.name()}};
    };
    if (existing_shard(shard)) produce([](double, std::span<const float>) {});
    written_ += write_shard(alone_, shard, config, origin, trajectory.times->values.size(), produce) ? 1 : 0;
    doubts_.see(Shard(shard), trajectory.name());
  }

  /// Returns the digest of the times and the frames.
  std::string copy_frames(const Trajectory& trajectory, const fs::path& scratch, const std::string& split,
                          bool training, const FrameSink& sink) {
    const std::vector<double>& times = trajectory.times->values;
    std::string frame_digests;
    std::string leak;
    Frame frame;
    for (std::size_t index = 0; index < times.size(); ++index) {
      sources_.read(trajectory, index, scratch, frame);
      sink(times[index], frame.values);
      const std::string own =
          digest({reinterpret_cast<const char*>(frame.values.data()), frame.values.size() * sizeof(float)});
      frame_digests += own;
      doubts_.see(frame, index == 0);
      if (!std::ranges::all_of(frame.field(0), [&](float value) { return value == frame.values[0]; })) {
        if (const auto earlier = marks_.find(own); earlier != marks_.end() && earlier->second.split != split)
          leak = earlier->second.name;
        if (index == 1 || index + 1 == times.size()) marks_.emplace(own, Mark{trajectory.name(), split});
      }
      if (training) statistics_.add(frame, index == 0);
      if (progress_) progress_->update(++done_);
    }
    if (const auto [twin, added] = seen_.emplace(digest(frame_digests), trajectory.name()); !added) {
      throw InputError(fmt::format("{} holds the same frames as {}; each trajectory may be given once",
                                   trajectory.name(), twin->second));
    }
    if (!leak.empty()) {
      throw InputError(fmt::format("{} shares frames with {}, which is in another split; give each run once, whole",
                                   trajectory.name(), leak));
    }
    return digest(fmt::format("{} {}", frame_digests, fmt::join(times, " ")));
  }

  void report(const std::string& splits) const {
    doubts_.warn();
    if (request_.quiet) return;
    if (const auto [low, span] = physics_.rescaling(); physics_.rescaling() != Rescaling{}) {
      fmt::print(stderr, "values from {} to {} are stored as fractions from 0 to 1, with the model {}\n", low,
                 low + span, resolved(physics_.model()).dump());
    }
    const auto shift_of = [](const Trajectory& trajectory) { return trajectory.times->largest_shift; };
    if (const double shift = shift_of(*std::ranges::max_element(all(), {}, shift_of)); shift > 0) {
      fmt::print(stderr, "times were moved by up to {:.2g}, on to even steps\n", shift);
    }
    const Grid& grid = sources_.config().grid;
    fmt::print(stderr, "{}: {} {} trajector{}{}, {} frames of {} cells, in {:.3g} s\n", request_.out.string(),
               written_ > 0 ? "imported" : "already holds", all().size(), all().size() == 1 ? "y" : "ies", splits,
               frames_, fmt::join(std::span(grid.size).first(grid.dimensions), " x "), stopwatch_.seconds());
  }

  const Communicator& alone_;
  const Request& request_;
  Stopwatch stopwatch_;
  Physics physics_;
  Sources sources_;
  Statistics statistics_;
  std::optional<Progress> progress_;
  std::map<std::string, std::string> seen_;  ///< The trajectories' names by their frames' digests.
  struct Mark {
    std::string name, split;
  };
  /// Each trajectory's second and last frames, which its extensions, its beginnings and its continuations hold too.
  std::map<std::string, Mark> marks_;
  Doubts doubts_;
  std::size_t frames_ = 0, written_ = 0;
  double done_ = 0;
};

}  // namespace

void import_files(const Communicator& alone, const Request& request) {
  if (request.out.empty()) throw InputError("--out: must name a folder or a shard");
  if (request.out.extension() == ".hdf5") throw InputError("--out: a shard's name must end in .h5");
  Importer importer(alone, request);
  request.out.extension() == ".h5" ? importer.make_shard() : importer.make_data_set();
}

}  // namespace phasecast::importing
