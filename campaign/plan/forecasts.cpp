#include "campaign/plan/forecasts.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "campaign/plan/jobs.hpp"
#include "core/config/given_text.hpp"
#include "learn/data/windows.hpp"

namespace phasecast::campaign {
namespace {

using learn::EvaluationSettings;

EvaluationSettings read_evaluation(const Setting& entry, StudyKind kind, const learn::NetworkSettings& network) {
  const std::string protocol(name_of(kind == StudyKind::restart ? StudyKind::rollout : kind, study_kinds));
  Setting section =
      Setting(std::make_shared<const Setting::Node>(), entry.key()).with("kind", Setting(given_text("", protocol)));
  for (const char* key : {"from", "to", "steps", "every", "solve", "hybrid", "solver", "coarsen"})
    section = section.with(key, entry[key]);
  if (kind == StudyKind::speed) {
    if (network.kind != learn::Kind::leap) entry["models"].fail("a study of speed takes only leap models");
    section = section.with("leaps", entry["leaps"]);
  }
  EvaluationSettings evaluation = learn::read_evaluation(section);
  learn::fit_evaluation(evaluation, network, section);
  if (network.kind == learn::Kind::leap && kind != StudyKind::speed) evaluation.interval = network.interval;
  return evaluation;
}

std::vector<std::int64_t> read_leaps(const Setting& setting) {
  std::vector<std::int64_t> leaps = read_numbers(setting, 1);
  if (leaps.empty()) setting.fail("is missing; expected a list of frame counts, or the largest");
  std::ranges::sort(leaps);
  return leaps;
}

/// Checks a study's times against those that one point stores.
class Timetable {
 public:
  Timetable(const Case& test, Setting entry)
      : test_(test),
        network_(test.model->network),
        entry_(std::move(entry)),
        stored_(test.point->config.schedule.times()) {
    // Linear extrapolation needs two frames. Beside a leap network, any earlier one will do.
    if (!leaps()) network_.input_frames = std::max(2, network_.input_frames);
  }

  double earliest_start() const {
    learn::TrainingSettings training = test_.model->training;
    if (training.from_separation && count_windows(*test_.model, *test_.point) > 0)
      training = learn::for_alloy(training, test_.point->config);
    const double earliest = training.from.value_or(0) + (network_.input_frames - 1) * network_.interval;
    for (const double time : stored_) {
      const bool preceded = leaps() ? time > stored_.front() : includes_time(stored_, time - network_.interval);
      if (!earlier(time, earliest) && preceded && !leaks(time)) return time;
    }
    return stored_.back();
  }

  double end() const { return stored_.back(); }

  void check_unseen(double last_input, const char* key) const {
    if (leaks(last_input)) {
      entry_[key].fail(
          fmt::format("the model '{}' trained on t = {} of this trajectory; set its training.to, and test later",
                      test_.model->name, last_input + network_.interval));
    }
  }

  void check_inputs(double last_input, const char* key) const {
    check_unseen(last_input, key);
    for (int frame = 0; frame < network_.input_frames; ++frame)
      check_stored(last_input - frame * network_.interval, key);
    if (earlier(stored_.front(), last_input)) return;
    entry_[key].fail(fmt::format("linear extrapolation needs a frame before t = {}, which {} does not store",
                                 last_input, test_.point->description()));
  }

  void check_stored(double time, const char* key) const {
    if (includes_time(stored_, time)) return;
    entry_[key].fail(fmt::format("the model '{}', at interval {}, needs a frame at t = {}, which {} does not store",
                                 test_.model->name, network_.interval, time, test_.point->description()));
  }

  std::vector<double> scored_times(const EvaluationSettings& evaluation, double to) const {
    std::vector<double> times;
    const double stride = evaluation.every.value_or(network_.interval), first = test_.from + network_.interval;
    while (true) {
      const double time = first + stride * static_cast<double>(times.size());
      if (earlier(to, time)) break;
      if (times.size() == stored_.size()) entry_["every"].fail("is shorter than the time between stored frames");
      check_stored(time, earlier(end(), time) ? end_key() : stride_key());
      if (evaluation.kind == learn::Protocol::one_step) check_inputs(time - network_.interval, stride_key());
      times.push_back(time);
    }
    if (times.empty()) {
      entry_["from"].fail(fmt::format("leaves no time for a forecast before t = {}, at the model's interval of {}", to,
                                      network_.interval));
    }
    return times;
  }

 private:
  bool leaps() const { return network_.kind == learn::Kind::leap; }

  const char* stride_key() const { return entry_["every"].present() ? "every" : "data"; }

  const char* end_key() const { return entry_["to"].present() ? "to" : entry_["steps"].present() ? "steps" : "leaps"; }

  bool leaks(double last_input) const {
    return std::ranges::any_of(test_.trajectories, [&](const Trajectory& trajectory) {
      const auto trained = test_.model->trained_until.find({test_.point->origin, trajectory.seed});
      return trained != test_.model->trained_until.end() && earlier(last_input + network_.interval, trained->second);
    });
  }

  const Case& test_;
  learn::NetworkSettings network_;
  Setting entry_;
  std::vector<double> stored_;
};

void check_shown(const Study& study, const Setting& entry, const Case& test, const Timetable& timetable, double to) {
  for (const double time : study.show) {
    if (study.kind == StudyKind::one_step && earlier(test.from, time) && !earlier(to, time)) {
      timetable.check_stored(time, "show");
      timetable.check_inputs(time - test.model->network.interval, "show");
    } else if (!includes_time(test.times, time)) {
      entry["show"].fail(fmt::format("the study has no result at t = {} for the model '{}'", time, test.model->name));
    }
  }
}

/// One evaluation for each of the model's seeds. Only the first keeps frames, unless `all_keep`.
std::vector<Run> evaluate(const Study& study, const Case& test, const EvaluationSettings& evaluation, bool all_keep,
                          TaskGraph& tasks) {
  EvaluationJob job{.shards = {},
                    .evaluation = evaluation,
                    .network = test.model->network,
                    .frames = static_cast<double>(test.times.size()),
                    .cells = static_cast<double>(test.point->config.grid.cells()),
                    .fields = test.point->config.model.fields()};
  for (const Trajectory& trajectory : test.trajectories) job.shards.push_back(trajectory.task);
  std::vector<Run> runs;
  for (const Replica& replica : test.model->replicas) {
    job.model = replica.task;
    const std::string label =
        fmt::format("{}: {} on {}", study.name, tasks[replica.task].label, test.point->description());
    runs.push_back({add_evaluation(tasks, label, job), replica.seed});
    job.evaluation.speed.solver.clear();  // The first seed's times serve for all.
    job.evaluation.speed.coarsen.clear();
    if (all_keep) continue;
    job.evaluation.keep_all = false;
    job.evaluation.keep.clear();
  }
  return runs;
}

/// The simulations of a restart: from each seed's forecast, from both baselines' and from the truth.
std::vector<Run> restart(const Study& study, const Case& test, const std::vector<Run>& rollouts, TaskGraph& tasks) {
  const double time = test.from + static_cast<double>(test.leap) * test.model->network.interval;
  std::vector<Run> runs;
  const auto follow = [&](Run source, const std::filesystem::path& file, double at, double start) {
    SimulationConfig config = test.point->config;
    config.initial = {.composition = {}, .formula = {}, .file = file, .at = at};
    config.schedule = {.start = start, .end = test.times.back(), .save_every = 0, .save_at = test.times};
    const std::string label = fmt::format("{}: {} from t = {} ({})", study.name, test.point->description(), start,
                                          name_of(source.predictor, predictor_names));
    source.task = add_continuation(tasks, label, config, source.task, test.point->resources);
    runs.push_back(source);
  };
  for (std::size_t i = 0; i < test.trajectories.size(); ++i) {
    for (const Run& rollout : rollouts) {
      follow({rollout.task, rollout.seed, Predictor::model, i}, frames_file(tasks[rollout.task], i, ".projected"), time,
             time);
    }
    const TaskIndex truth = test.trajectories[i].task, first = rollouts.front().task;
    follow({truth, 0, Predictor::persistence, i}, tasks[truth].product(), test.from, time);
    follow({first, 0, Predictor::linear, i}, frames_file(tasks[first], i, ".linear.projected"), time, time);
    follow({truth, 0, Predictor::truth, i}, tasks[truth].product(), test.from, test.from);
  }
  return runs;
}

std::vector<Case> plan_restarts(const Study& study, const Setting& entry, Case test, const std::vector<Run>& rollouts,
                                TaskGraph& tasks) {
  const double last_restart = test.times.back();
  test.times = read_times(entry["at"]);
  if (test.times.empty() || !earlier(last_restart, test.times.front())) {
    entry["at"].fail(fmt::format("expected times after the last restart, at t = {}", last_restart));
  }
  std::vector<Case> cases;
  for (const std::int64_t leap : read_leaps(entry["leaps"])) {
    test.leap = leap;
    test.runs = restart(study, test, rollouts, tasks);
    cases.push_back(test);
  }
  return cases;
}

std::vector<Case> plan_alternations(const Study& study, const Setting& entry, Case test, EvaluationSettings evaluation,
                                    TaskGraph& tasks) {
  std::vector<Case> cases;
  for (const std::int64_t leap : read_leaps(entry["leaps"])) {
    if (leap >= std::ssize(test.times))
      entry["leaps"].fail(fmt::format("{} frames leave the solver nothing to do", leap));
    test.leap = leap;
    evaluation.leap = static_cast<int>(leap);
    test.runs = evaluate(study, test, evaluation, false, tasks);
    cases.push_back(test);
  }
  return cases;
}

Case plan_race(const Study& study, const Setting& entry, Case test, EvaluationSettings evaluation, TaskGraph& tasks) {
  const Timetable timetable(test, entry);
  const double to = evaluation.to.value_or(timetable.end());
  if (!earlier(test.from, to)) entry["from"].fail(fmt::format("leaves no time for a forecast before t = {}", to));
  timetable.check_unseen(test.from, "from");
  timetable.check_stored(test.from, "from");
  timetable.check_stored(to, "to");
  evaluation.from = test.from;
  evaluation.to = to;
  test.times = {to};
  test.runs = evaluate(study, test, evaluation, false, tasks);
  return test;
}

}  // namespace

double earliest_start(const Case& test) { return Timetable(test, Setting()).earliest_start(); }

std::vector<Case> plan_forecasts(const Study& study, const Setting& entry, Case test, TaskGraph& tasks) {
  const bool restarts = study.kind == StudyKind::restart;
  const Timetable timetable(test, entry);
  EvaluationSettings evaluation = read_evaluation(entry, study.kind, test.model->network);
  if (study.kind == StudyKind::speed) return {plan_race(study, entry, test, evaluation, tasks)};
  if (restarts) evaluation.steps = read_leaps(entry["leaps"]).back();

  timetable.check_inputs(test.from, "from");
  const double to = evaluation.steps ? test.from + static_cast<double>(*evaluation.steps) * test.model->network.interval
                                     : evaluation.to.value_or(timetable.end());
  test.times = timetable.scored_times(evaluation, to);

  evaluation.from = test.from;
  evaluation.to = to;
  evaluation.steps.reset();
  evaluation.keep_all = restarts || (study.kind == StudyKind::rollout && !study.show.empty());
  if (!evaluation.keep_all) evaluation.keep = study.show;

  std::vector<Case> cases;
  if (study.kind == StudyKind::alternation) {
    cases = plan_alternations(study, entry, test, evaluation, tasks);
  } else {
    test.runs = evaluate(study, test, evaluation, restarts, tasks);
    cases = restarts ? plan_restarts(study, entry, test, test.runs, tasks) : std::vector{test};
  }
  check_shown(study, entry, cases.front(), timetable, to);
  return cases;
}

std::vector<double> read_times(const Setting& setting) {
  std::set<double> times;
  for (const Setting& item : one_or_many(setting)) times.insert(item.number());
  return {times.begin(), times.end()};
}

}  // namespace phasecast::campaign
