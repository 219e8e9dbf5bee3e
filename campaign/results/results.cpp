#include "campaign/results/results.hpp"

#include <cmath>
#include <tuple>

#include "campaign/plan/jobs.hpp"
#include "campaign/results/csv.hpp"
#include "campaign/results/statistics.hpp"
#include "core/config/load.hpp"
#include "core/store/shard.hpp"
#include "learn/metrics.hpp"

namespace phasecast::campaign {
namespace {

namespace fs = std::filesystem;

template <class Enum>
std::optional<Enum> named(std::string_view name, const std::vector<std::string_view>& names) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

/// Gathers one case's scores from its runs' files.
class Gatherer {
 public:
  Gatherer(const Results& results, const Case& test) : results_(results), test_(test) {}

  std::vector<Score> gather(const Study& study) {
    const StudyKind kind = study.kind;
    for (const Run& run : test_.runs) {
      if (!results_.finished(run.task)) continue;
      if (kind == StudyKind::microstructures) {
        add_measures(run);
      } else if (kind == StudyKind::learning) {
        add_losses(run);
      } else if (kind == StudyKind::restart) {
        add_restart(run);
      } else {
        add_evaluation(run);
      }
      if (kind == StudyKind::alternation) add_timing(run);
      has_baselines_ = kind != StudyKind::restart;
    }
    add_relative(Metric::domain_size_error, Metric::domain_size, Predictor::truth,
                 [](double size, double truth) { return std::abs(size / truth - 1); });
    if (kind == StudyKind::restart) {
      add_relative(Metric::skill, Metric::mse, Predictor::persistence,
                   [](double error, double persistence) { return 1 - error / persistence; });
    }
    if (kind == StudyKind::speed) add_speed_ups(study);
    return std::move(scores_);
  }

 private:
  const Task& task(const Run& run) const { return results_.campaign().tasks[run.task]; }

  // Every seed's run repeats the baselines and the truth; the first one's are kept.
  void add(Score score) {
    if (!is_learned(score.predictor) && has_baselines_) return;
    if (!is_learned(score.predictor)) score.seed = 0;
    scores_.push_back(score);
  }

  void add_measures(const Run& run) {
    const Shard shard(results_.product(run.task));
    const std::vector<double> energy = shard.free_energy(), size = shard.domain_size();
    for (std::size_t frame = 0; frame < shard.frames(); ++frame) {
      add({run.predictor, Metric::free_energy, run.seed, run.trajectory, shard.times()[frame], energy[frame]});
      add({run.predictor, Metric::domain_size, run.seed, run.trajectory, shard.times()[frame], size[frame]});
    }
  }

  void add_losses(const Run& run) {
    for (CsvFile file(results_.root() / loss_file(task(run))); file.next();) {
      const auto add_column = [&](std::string_view column, Predictor predictor, Metric metric) {
        if (!file.text(column).empty())
          add({predictor, metric, run.seed, 0, file.number("epoch"), file.number(column)});
      };
      add_column("train_loss", Predictor::model, Metric::train_loss);

      add_column("persistence_loss", Predictor::persistence, Metric::train_loss);
      add_column("linear_loss", Predictor::linear, Metric::train_loss);
      if (file.text("valid_loss").empty()) continue;
      add_column("valid_loss", Predictor::model, Metric::valid_loss);
      add_column("valid_persistence_loss", Predictor::persistence, Metric::valid_loss);
      add_column("valid_linear_loss", Predictor::linear, Metric::valid_loss);
    }
  }

  void add_evaluation(const Run& run) {
    for (CsvFile file(results_.root() / scores_file(task(run))); file.next();) {
      const std::string method(file.text("method"));  // Perhaps with its setting, after a space.
      const std::size_t space = method.find(' ');
      const auto predictor = named<Predictor>(method.substr(0, space), predictor_names);
      const auto metric = named<Metric>(file.text("metric"), metric_names);
      const double time = file.number("time");
      // Times that were scored only for a picture would weigh on one seed alone.
      if (!predictor || !metric || !includes_time(test_.times, time)) continue;
      add({*predictor, *metric, run.seed, file.index("trajectory", test_.trajectories.size()), time,
           file.number("value"),
           space == std::string::npos ? std::nullopt : std::optional(file.number("method", method.substr(space + 1)))});
    }
  }

  void add_timing(const Run& run) {
    const Setting costs = load_settings(results_.product(run.task));
    const double share =
        (costs["network_seconds"].number() + costs["solver_seconds"].number()) / costs["solver_alone_seconds"].number();
    add({Predictor::model, Metric::time_saved, run.seed, 0, test_.times.back(), 1 - share});
    add({Predictor::model, Metric::speed_up, run.seed, 0, test_.times.back(), 1 / share});
  }

  void add_speed_ups(const Study& study) {
    const std::optional<double> tolerance = quickest_setting(scores_, study, Predictor::solver);
    if (tolerance)
      add_relative(
          Metric::speed_up, Metric::seconds, Predictor::solver, [](double own, double solver) { return solver / own; },
          tolerance);
  }

  void add_restart(const Run& run) {
    const TaskIndex reference = reference_of(test_, run).task;
    if (!results_.finished(reference)) return;
    add_measures(run);
    if (run.predictor == Predictor::truth) return;
    const Shard restarted(results_.product(run.task)), truth(results_.product(reference));
    for (std::size_t frame = 0; frame < truth.frames(); ++frame) {
      for (const auto& [name, value] : learn::errors(restarted.read(frame), truth.read(frame))) {
        const auto metric = named<Metric>(name, metric_names);
        if (metric) add({run.predictor, *metric, run.seed, run.trajectory, truth.times()[frame], value});
      }
    }
  }

  template <class Formula>
  void add_relative(Metric derived, Metric source, Predictor standard, const Formula& formula,
                    std::optional<double> setting = {}) {
    std::map<std::pair<std::size_t, double>, double> standards;
    for (const Score& score : scores_) {
      if (score.predictor == standard && score.metric == source && score.setting == setting)
        standards[{score.trajectory, score.time}] = score.value;
    }
    for (Score score : std::vector(scores_)) {
      const auto found = standards.find({score.trajectory, score.time});
      if (score.metric != source || score.predictor == Predictor::truth || found == standards.end()) continue;
      score.metric = derived;
      score.value = formula(score.value, found->second);
      scores_.push_back(score);
    }
  }

  const Results& results_;
  const Case& test_;
  std::vector<Score> scores_;
  bool has_baselines_ = false;
};

}  // namespace

Results::Results(const Campaign& campaign, fs::path root)
    : campaign_(campaign), root_(std::move(root)), statuses_(survey(campaign.tasks, root_)) {
  for (const Study& study : campaign.studies) {
    for (const Case& test : study.cases) scores_[&test] = Gatherer(*this, test).gather(study);
  }
}

bool Results::complete(const Case& test) const {
  return std::ranges::all_of(test.runs, [&](const Run& run) { return finished(run.task); });
}

std::optional<double> quickest_setting(const std::vector<Score>& scores, const Study& study, Predictor predictor) {
  std::map<double, std::map<Metric, std::vector<double>>> values;
  for (const Score& score : scores) {
    if (score.predictor == predictor && score.setting) values[*score.setting][score.metric].push_back(score.value);
  }
  std::optional<double> quickest;
  double least = HUGE_VAL;
  for (auto& [setting, own] : values) {
    const double seconds = Spread::of(own[Metric::seconds]).mean;
    if (!(Spread::of(own[study.metrics.front()]).mean <= study.bound) || seconds >= least) continue;
    quickest = setting;
    least = seconds;
  }
  return quickest;
}

const Run& reference_of(const Case& test, const Run& run) {
  return *std::ranges::find_if(test.runs, [&](const Run& other) {
    return other.predictor == Predictor::truth && other.trajectory == run.trajectory;
  });
}

}  // namespace phasecast::campaign
