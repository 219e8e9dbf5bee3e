#include "learn/evaluate/evaluate.hpp"

#include <fmt/core.h>

#include <ostream>

#include "core/mpi/ranks_room.hpp"
#include "core/progress.hpp"
#include "core/room.hpp"
#include "core/stop_request.hpp"
#include "core/task_lock.hpp"
#include "learn/evaluate/job.hpp"
#include "learn/evaluate/scores.hpp"
#include "learn/evaluate/trajectory.hpp"
#include "solver/integrator.hpp"

namespace phasecast::learn {
namespace {

namespace fs = std::filesystem;

struct Products {
  fs::path folder;
  fs::path scores = folder / "scores.csv";
  fs::path frames = folder / "frames";
  fs::path record = folder / "evaluation.json";  ///< Written last.
  fs::path unfinished = folder / "evaluation.work";
  fs::path early_record = unfinished / "inputs.json";

  fs::path part(std::size_t trajectory) const { return unfinished / fmt::format("{}.json", trajectory); }
};

Json read_record(const fs::path& file) {
  Json record = Json::parse(read_file(file), nullptr, /*allow_exceptions=*/false);
  if (!record.is_object()) throw InputError(file.string() + ": is damaged; remove it");
  return record;
}

/// Makes sure that all in the folder is this job's, and returns whether it is finished.
bool is_finished(const Products& products, const Json& inputs) {
  const bool finished = fs::exists(products.record);
  if (finished || fs::exists(products.early_record)) {
    expect_same_inputs(read_record(finished ? products.record : products.early_record)["inputs"], inputs,
                       products.folder);
    if (finished && fs::exists(products.scores)) return true;
  } else if (fs::exists(products.scores) || fs::exists(products.frames)) {
    throw InputError(products.folder.string() + ": holds scores.csv or frames of unknown origin; choose another --out");
  }
  return false;
}

/// This rank's trajectories that have no scores yet.
std::vector<std::size_t> find_left(const Communicator& world, const EvaluationJob& job, const Products& products) {
  std::vector<std::size_t> left;
  world.together([&] {
    for (std::size_t number = world.rank(); number < job.shards.size(); number += world.size()) {
      if (!fs::exists(products.part(number))) left.push_back(number);
    }
  });
  return left;
}

/// The ranks begin their first trajectories together, but may never meet on their largest.
void require_room(const Communicator& world, const EvaluationJob& job, const std::vector<std::size_t>& left,
                  const Products& products) {
  constexpr std::string_view remedy = "use smaller grids, fewer ranks on a machine or a larger machine";
  require_memory(world, left.empty() ? 0 : job.needs[left.front()].memory, "the evaluation", remedy);
  const MemoryLimit limit = memory_limit();
  double disk = 0;
  world.together([&] {
    for (const std::size_t number : left) {
      require_memory(job.needs[number].memory, job.shards[number].string() + ": its evaluation", remedy, limit);
      disk += job.needs[number].disk;
    }
  });
  disk = world.reduced(disk, MPI_SUM);
  world.on_root([&] { require_space(products.frames, disk); });
}

void score_trajectories(const Communicator& world, const EvaluationJob& job, const std::vector<std::size_t>& left,
                        const Products& products, bool quiet) {
  std::size_t total = 0, done = 0;
  for (const std::size_t number : left) total += job.needs[number].forecasts;
  std::optional<Progress> progress;
  if (world.is_root() && !quiet) progress.emplace("evaluating", total);
  const auto after_each_forecast = [&] {
    if (stop_requested()) throw Error("stopped; the same command does the trajectories left", ExitCode::stopped);
    if (progress) progress->update(static_cast<double>(++done));
  };
  const Communicator alone(MPI_COMM_SELF);
  const TrajectoryEvaluator score{alone,          job.model,       job.file,           job.forecaster.get(),
                                  job.evaluation, products.frames, after_each_forecast};
  for (const std::size_t number : left)
    write_file(products.part(number), score(Shard(job.shards[number]), number).dump());
}

void publish(const EvaluationJob& job, const Products& products) {
  std::map<std::string, double> costs;
  for (const fs::path& file : {products.scores, products.record}) remove_temporaries(file);
  write_file(products.scores, [&](std::ostream& table) {
    table << Scores::header;
    for (std::size_t number = 0; number < job.shards.size(); ++number) {
      const Json part = read_record(products.part(number));
      table << part.at("rows").get_ref<const std::string&>();
      for (const auto& [name, value] : part.at("costs").items()) costs[name] += value.get<double>();
    }
  });
  Json record = costs;
  if (!costs.empty()) record["network_seconds_per_frame"] = costs["network_seconds"] / costs["network_frames"];
  record["inputs"] = job.inputs;
  write_file(products.record, record.dump(2) + "\n");
  fs::remove_all(products.unfinished);
}

}  // namespace

void evaluate(const Communicator& world, const Setting& settings, const fs::path& out, bool quiet) {
  const EvaluationJob job = read_evaluation_job(world, settings, quiet);
  const Products products{out};
  std::optional<TaskLock> lock;
  int finished = 0;
  world.on_root([&] {
    lock.emplace(products.record);
    finished = is_finished(products, job.inputs) ? 1 : 0;
  });
  if (world.reduced(finished, MPI_MAX) == 0) {
    const std::vector<std::size_t> left = find_left(world, job, products);
    require_room(world, job, left, products);
    world.on_root([&] { write_file(products.early_record, Json{{"inputs", job.inputs}}.dump()); });
    std::optional<KokkosRuntime> kokkos;
    if (job.evaluation.kind == Protocol::alternation || job.evaluation.kind == Protocol::speed) kokkos.emplace(world);
    world.together([&] { score_trajectories(world, job, left, products, quiet); });
    world.on_root([&] { publish(job, products); });
  }
  if (!world.is_root() || quiet) return;
  using Names = std::vector<std::string>;
  const Names metrics = job.evaluation.kind == Protocol::speed ? Names{"mse", "domain_size_error", "seconds"}
                                                               : Names{"picture_mse", "mse", "vrmse", "mass_drift"};
  fmt::print(stderr, "{}", summarise_scores(products.scores, metrics));
}

}  // namespace phasecast::learn
