#include "campaign/plan/study.hpp"

#include <fmt/core.h>

#include <set>

#include "campaign/plan/forecasts.hpp"
#include "campaign/plan/forms.hpp"

namespace phasecast::campaign {
namespace {

std::vector<Metric> default_metrics(StudyKind kind) {
  if (kind == StudyKind::microstructures) return metrics_of(kind);
  return {kind == StudyKind::learning ? Metric::train_loss : Metric::mse};
}

/// Speed-ups are against the quickest solver within the bound, so there must be one.
void complete_speed(Study& study, const Setting& entry) {
  for (const Metric metric : study.metrics) {
    if (!is_error(metric))
      entry["metrics"].fail("expected errors to chart against wall time: mse or domain_size_error");
  }
  study.bound = study.bound.value_or(study.metrics.front() == Metric::mse ? 1e-3 : 0.05);
}

Study read_study(const std::string& name, const Setting& entry) {
  Study study{.name = name,
              .title = entry["title"].text_or(name),
              .text = entry["text"].text_or(""),
              .kind = read_choice<StudyKind>(entry["kind"], study_kinds)};
  check(entry, study_form(study.kind));
  for (const Setting& item : one_or_many(entry["metrics"])) study.metrics.push_back(read_metric(item, study.kind));
  if (study.metrics.empty()) study.metrics = default_metrics(study.kind);
  study.show = read_times(entry["show"]);
  study.combine = entry["combine"].flag_or(false);
  if (entry["bound"].present()) study.bound = entry["bound"].number();
  if (study.kind == StudyKind::speed) complete_speed(study, entry);
  if (study.bound && !is_error(study.metrics.front()))
    entry["bound"].fail("is an upper limit, so the first metric must be an error");
  return study;
}

template <class Tagged>
std::vector<const Tagged*> selected_or_all(const std::vector<Tagged>& all, const Setting& selector) {
  if (selector.present()) return select(all, selector);
  if (all.empty()) selector.fail("the campaign has none");
  std::vector<const Tagged*> everything;
  everything.reserve(all.size());
  for (const Tagged& one : all) everything.push_back(&one);
  return everything;
}

void plan_microstructures(Study& study, const Setting& entry, const std::vector<Point>& points) {
  for (const Point* point : selected_or_all(points, entry["data"])) {
    const Trajectory& first = point->trajectories.front();
    study.cases.push_back({.point = point,
                           .trajectories = {first},
                           .times = point->config.schedule.times(),
                           .runs = {{.task = first.task, .predictor = Predictor::truth}}});
    for (const double time : study.show) {
      if (includes_time(study.cases.back().times, time)) continue;
      entry["show"].fail(fmt::format("{} stores no frame at t = {}", point->description(), time));
    }
  }
  if (!study.show.empty()) return;
  const double end = study.cases.front().times.back();
  const auto ends_there = [&](const Case& one) { return same_time(one.times.back(), end); };
  study.show = {std::ranges::all_of(study.cases, ends_there) ? end : last_frame};
}

void plan_learning(Study& study, const Setting& entry, const std::vector<TrainedModel>& models) {
  for (const TrainedModel* model : selected_or_all(models, entry["models"])) {
    if (model->is_copied && !entry["models"].present()) continue;
    if (model->is_copied)
      entry["models"].fail(fmt::format("the model '{}' comes from a file, which holds no losses", model->name));
    const auto validates = [](const Point* point) { return !point->in(Split::valid).empty(); };
    if (std::ranges::count(study.metrics, Metric::valid_loss) > 0 && std::ranges::none_of(model->points, validates)) {
      entry["metrics"].fail(fmt::format("the data of the model '{}' have no valid split", model->name));
    }
    study.cases.push_back({.model = model});
    for (const Replica& replica : model->replicas) study.cases.back().runs.push_back({replica.task, replica.seed});
  }
  if (study.cases.empty()) entry["models"].fail("the campaign trains none");
}

std::set<Protocol> read_protocols(const Setting& setting) {
  std::set<Protocol> protocols;
  for (const Setting& item : one_or_many(setting)) protocols.insert(read_choice<Protocol>(item, protocol_names));
  return protocols.empty() ? std::set{Protocol::unseen} : protocols;
}

std::vector<Trajectory> trained_on(const TrainedModel& model, const Point& point) {
  std::vector<Trajectory> seen = point.trajectories;
  std::erase_if(seen, [&](const Trajectory& trajectory) {
    return !model.trained_until.contains({point.origin, trajectory.seed});
  });
  return seen;
}

/// A sweep's points that the protocol has no trajectory for are passed over, but a whole data set is not.
std::vector<Case> cases_to_test(const TrainedModel& model, const std::vector<const Point*>& points, Protocol protocol,
                                const Setting& entry) {
  std::vector<Case> cases;
  std::set<std::string_view> tested;
  for (const Point* point : points) {
    std::vector<Trajectory> trajectories =
        protocol == Protocol::unseen ? point->in(Split::test) : trained_on(model, *point);
    if (trajectories.empty()) continue;
    check_fit(model, *point, entry["data"]);
    cases.push_back({.model = &model, .point = point, .protocol = protocol, .trajectories = std::move(trajectories)});
    tested.insert(point->name);
  }
  for (const Point* point : points) {
    if (tested.contains(point->name)) continue;
    entry["protocol"].fail(protocol == Protocol::unseen
                               ? fmt::format("'{}' has no test trajectory; add some to its split", point->name)
                               : fmt::format("the model '{}' did not train on '{}'", model.name, point->name));
  }
  return cases;
}

void plan_tests(Study& study, const Setting& entry, const std::vector<Point>& points,
                const std::vector<TrainedModel>& models, TaskGraph& tasks) {
  const auto named = entry["data"].present() ? select(points, entry["data"]) : std::vector<const Point*>{};
  std::vector<Case> tests;
  for (const Protocol protocol : read_protocols(entry["protocol"])) {
    for (const TrainedModel* model : selected_or_all(models, entry["models"])) {
      if (named.empty() && model->points.empty()) {
        entry["data"].fail(fmt::format("is missing, and the model '{}' has no data of its own", model->name));
      }
      std::ranges::move(cases_to_test(*model, named.empty() ? model->points : named, protocol, entry),
                        std::back_inserter(tests));
    }
  }
  // What is compared must start together.
  double from = 0;
  for (const Case& test : tests)
    from = entry["from"].present() ? entry["from"].number() : std::max(from, earliest_start(test));
  for (Case& test : tests) {
    test.from = from;
    std::ranges::move(plan_forecasts(study, entry, test, tasks), std::back_inserter(study.cases));
  }
}

}  // namespace

bool is_error(Metric metric) {
  using enum Metric;
  return metric != free_energy && metric != domain_size && metric != skill && metric != time_saved &&
         metric != speed_up && metric != seconds;
}

std::vector<Metric> metrics_of(StudyKind kind) {
  using enum Metric;
  if (kind == StudyKind::microstructures) return {free_energy, domain_size};
  if (kind == StudyKind::learning) return {train_loss, valid_loss};
  if (kind == StudyKind::speed) return {mse, domain_size_error, seconds, speed_up};
  std::vector metrics{picture_mse, mse, vrmse, mass_drift, free_energy, domain_size, domain_size_error, skill};
  if (kind == StudyKind::alternation) metrics.insert(metrics.end(), {time_saved, speed_up});
  return metrics;
}

Names metric_names_of(StudyKind kind) {
  Names names;
  for (const Metric metric : metrics_of(kind)) names.push_back(name_of(metric, metric_names));
  return names;
}

Metric read_metric(const Setting& setting, StudyKind kind) {
  return metrics_of(kind)[read_choice<std::size_t>(setting, metric_names_of(kind))];
}

std::vector<Study> plan_studies(const Setting& section, const std::vector<Point>& points,
                                const std::vector<TrainedModel>& models, TaskGraph& tasks) {
  std::vector<Study> studies;
  for (const auto& [name, entry] : named_entries(section)) {
    Study& study = studies.emplace_back(read_study(name, entry));
    if (study.kind == StudyKind::microstructures) {
      plan_microstructures(study, entry, points);
    } else if (study.kind == StudyKind::learning) {
      plan_learning(study, entry, models);
    } else {
      plan_tests(study, entry, points, models, tasks);
    }
  }
  return studies;
}

}  // namespace phasecast::campaign
