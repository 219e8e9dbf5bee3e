#include "learn/evaluate/trajectory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/analysis/measures.hpp"
#include "core/store/write_shard.hpp"
#include "learn/evaluate/scores.hpp"
#include "learn/evaluate/speed.hpp"
#include "learn/hybrid/alternation.hpp"

namespace phasecast::learn {
namespace {

std::unique_ptr<Predictor> network_of(const TrajectoryEvaluator& job, const SimulationConfig& config) {
  const NetworkSettings& network = job.model.network;
  if (network.kind == Kind::leap)
    return std::make_unique<LeapPredictor>(TimedLeaper(job.model, job.source, config), network.interval);
  return std::make_unique<NetworkPredictor>(*job.forecaster, job.model.encoding, network.input_frames);
}

/// A run's known frames, moved along their line to lie an interval apart if they do not.
std::vector<Frame> known_frames(const Shard& truth, const Window& known, double interval) {
  std::vector<Frame> frames;
  for (const std::size_t frame : known) frames.push_back(truth.read(frame));
  const double first = truth.times()[known[0]], second = truth.times()[known[1]];
  if (!same_time(first + interval, second)) {
    frames[0].values = extrapolate(frames[0].values, frames[1].values, -interval / (second - first));
  }
  return frames;
}

/// The network and the trivial methods, each alone or each alternating with the solver.
class Contest {
 public:
  Contest(const TrajectoryEvaluator& job, const SimulationConfig& config) : network_(network_of(job, config)) {
    if (job.evaluation.kind != Protocol::alternation) return;
    const double interval = job.model.network.interval;
    solver_alone_.emplace(job.alone, config, interval);
    for (Predictor*& method : methods_) {
      method = &alternations_.emplace_back(*method, job.alone, config, interval, job.evaluation);
    }
  }

  void push(const Frame& frame) {
    for (Predictor* method : methods_) method->push(frame);
    if (solver_alone_) solver_alone_->push(frame);
  }

  Forecasts step() {
    if (solver_alone_) solver_alone_->step();
    return {methods_[0]->step(), methods_[1]->step(), methods_[2]->step()};
  }

  Json costs() const {
    Json costs{{"network_frames", network_->steps()}, {"network_seconds", network_->seconds()}};
    if (solver_alone_) {
      costs["solver_seconds"] = methods_[0]->seconds() - network_->seconds();
      costs["solver_alone_seconds"] = solver_alone_->seconds();
    }
    return costs;
  }

 private:
  std::unique_ptr<Predictor> network_;
  Extrapolation persistence_{0}, linear_{1};
  std::array<Predictor*, 3> methods_{network_.get(), &persistence_, &linear_};
  std::deque<Alternation> alternations_;
  std::optional<SolverPredictor> solver_alone_;
};

using Keeper = std::function<void(double time, const Forecasts&)>;

Json score(const TrajectoryEvaluator& job, const Shard& truth, std::size_t number, const Plan& plan,
           const Keeper& keep) {
  Scores scores(truth, number);
  Contest contest(job, truth.config());
  for (const Run& run : plan.runs) {
    for (const Frame& frame : known_frames(truth, run.known, job.model.network.interval)) contest.push(frame);
    for (const std::size_t target : run.targets) {
      const Forecasts forecasts = contest.step();
      scores.add(run.known.back(), target, forecasts);
      if (std::ranges::binary_search(plan.kept, target)) keep(truth.times()[target], forecasts);
      job.after_each_forecast();
    }
  }
  return {{"rows", scores.rows()}, {"costs", contest.costs()}};
}

}  // namespace

Json TrajectoryEvaluator::operator()(const Shard& truth, std::size_t number) const {
  const Plan plan = plan_evaluation(truth, model.network, evaluation);
  if (evaluation.kind == Protocol::speed) return race(*this, truth, number, plan);
  if (plan.kept.empty()) return score(*this, truth, number, plan, {});

  const auto write = [&](std::string_view method, bool projected, const auto& produce) {
    const Json origin{{"kind", "forecast"},
                      {"method", method},
                      {"model", model_digest(model)},
                      {"evaluation", resolved(evaluation)},
                      {"projected", projected}};
    const std::filesystem::path file =
        frames_folder /
        fmt::format("{}{}{}.h5", number, method == "linear" ? ".linear" : "", projected ? ".projected" : "");
    std::filesystem::remove(file);  // From a run that ended before it had recorded this trajectory's scores.
    write_shard(alone, file, truth.config(), origin, plan.kept.size(), [&](const FrameSink& sink) {
      produce(sink);
      return Json::object();
    });
  };
  const std::vector<double> means = mean_composition(truth.read(plan.runs.front().known.back()));
  const auto valid = [&](const Prediction& forecast) {
    return make_valid(truth.config().model, forecast.frame, means);
  };
  Json result;
  write("model", false, [&](const FrameSink& as_scored) {
    write("model", true, [&](const FrameSink& projected) {
      write("linear", true, [&](const FrameSink& linear) {
        result = score(*this, truth, number, plan, [&](double time, const Forecasts& forecasts) {
          as_scored(time, forecasts.model.frame.values);
          projected(time, valid(forecasts.model).values);
          linear(time, valid(forecasts.linear).values);
        });
      });
    });
  });
  return result;
}

}  // namespace phasecast::learn
