#include "solver/device/batch.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "solver/device/stages.hpp"
#include "solver/stepping/step_control.hpp"

namespace phasecast::device {

class Batch::Member final : public Integrator {
 public:
  Member(std::shared_ptr<Batch> batch, const Problem& problem, SolverState state)
      : Integrator(with_history(std::move(state))),
        batch_(std::move(batch)),
        domain_(batch_->domain_),
        model_(problem.model),
        units_(ReducedUnits::of(model_, batch_->grid_.spacing)),
        control_(problem.stepping.tolerance, state_.controller),
        solution_("phasecast::adaptive::solution", state_.fields.size()),
        history_("phasecast::adaptive::history", state_.history.size()),
        increments_(problem.ranks, model_.fields(), state_, solution_.data(), history_.data()),
        prediction_("phasecast::adaptive::prediction", domain_.layout(), model_.fields()),
        system_("phasecast::adaptive::system", domain_.layout(), LinearSystem::of(model_).arrays()),
        x_("phasecast::stages::x", domain_.layout(), model_.fields()),
        older_("phasecast::stages::older", domain_.layout(), model_.fields()) {
    solution_.upload(state_.fields);
    history_.upload(state_.history);
    if (control_.started()) return;
    unpack(domain_.layout(), prediction_.cells(), model_.fields(), domain_.layout().box(), solution_.data());
    control_.start(decay_rates(domain_, alloy()));
  }

  ~Member() override { std::erase(batch_->waiting_, this); }

  double time() const override { return control_.time(); }

  void expect_step() override {
    if (!std::exchange(expected_, true)) batch_->waiting_.push_back(this);
  }

  /// A rejected step is left for the next call, or all other members would wait for it.
  void step(double /*target*/) override {
    expect_step();
    if (!attempted_) batch_->attempt();
    if (failure_) std::rethrow_exception(failure_);
    expected_ = attempted_ = false;
    control_.accepted();
  }

  void sample(double time, std::span<float> values) override { sample_as(time, values); }
  void sample(double time, std::span<double> values) override { sample_as(time, values); }

  // The phases of an attempt, in order. Each returns this member's part of the next launch.

  std::vector<Predictor> predictors() {
    attempted_ = true;
    return increments_.predictors(control_.prediction(), control_.gamma(), prediction_.cells(), system_.cells());
  }

  Linearisation linearisation() {
    domain_.fill_ghosts(prediction_.cells(), model_.fields(), 2);
    return {alloy(), control_.gamma(), system_.cells()};
  }

  std::optional<Solve> plan(const DecayRates& rates) {
    auto correction = control_.plan(rates, increments_);
    if (!correction) return std::nullopt;
    correction_ = std::move(*correction);
    Solve solve{&correction_.plan, Stage::common(correction_.plan, control_.gamma(), units_, system_.cells())};
    solve.stage.x = x_.cells();
    solve.stage.older = older_.cells();
    return solve;
  }

  Corrector corrector(const Solve& solve) const {
    return increments_.corrector(solve.result(), correction_.plan.gain, correction_.unit);
  }

  void judge(const CorrectionSums& sums) { control_.judge(correction_, increments_.measure(sums), increments_); }

  /// Its arrays are left in the middle of a step, so it must take no other.
  void fail(std::exception_ptr failure) {
    attempted_ = true;
    failure_ = std::move(failure);
  }

 private:
  void update_state() override {
    interpolate_all({}, solution_.data());
    solution_.download(state_.fields);
    history_.download(state_.history);
    increments_.save(state_.controller);
    control_.save(state_.controller);
  }

  Alloy alloy() const { return {&model_, batch_->grid_.spacing, prediction_.cells()}; }

  template <class T>
  void interpolate_all(const Extrapolation& weights, T* out) {
    for (int field = 0; field < model_.fields(); ++field) {
      interpolate(domain_, increments_.polynomial(weights, field), out + field * domain_.layout().cells());
    }
  }

  template <class T>
  void sample_as(double time, std::span<T> values) {
    interpolate_all(control_.at(time), domain_.results.reserve<T>(values.size()));
    domain_.results.download(values);
  }

  std::shared_ptr<Batch> batch_;
  Domain& domain_;
  Model model_;
  ReducedUnits units_;
  StepControl control_;
  Array<double> solution_;
  Array<float> history_;
  Increments increments_;
  Field<double> prediction_;
  Field<float> system_;
  Field<float> x_;
  Field<float> older_;
  StepControl::Correction correction_{};
  bool expected_ = false;
  bool attempted_ = false;
  std::exception_ptr failure_;
};

Batch::Batch(const Problem& problem, Transport transport)
    : grid_(problem.partition.grid()), kind_(problem.model), domain_(problem, transport) {}

bool Batch::admits(const Problem& problem) const {
  return &problem.ranks == &domain_.ranks() && problem.partition.grid() == grid_ &&
         problem.model.free_energy.index() == kind_.free_energy.index() &&
         problem.model.mobility.index() == kind_.mobility.index();
}

std::unique_ptr<Integrator> Batch::add(const Problem& problem, SolverState state) {
  return std::make_unique<Member>(shared_from_this(), problem, std::move(state));
}

void Batch::attempt() {
  const std::vector<Member*> members = std::exchange(waiting_, {});
  try {
    attempt(members);
  } catch (...) {
    for (Member* member : members) member->fail(std::current_exception());
  }
}

void Batch::attempt(const std::vector<Member*>& members) {
  std::vector<Predictor> predictors;
  for (Member* member : members) std::ranges::copy(member->predictors(), std::back_inserter(predictors));
  predict(domain_, predictors);

  std::vector<Linearisation> linearisations(members.size());
  std::ranges::transform(members, linearisations.begin(), &Member::linearisation);
  const std::vector<DecayRates> rates = linearise(domain_, linearisations);

  std::vector<Member*> planned;
  std::vector<Solve> solves;
  std::vector<Corrector> correctors;
  for (std::size_t index = 0; index < members.size(); ++index) {
    const std::optional<Solve> solve = members[index]->plan(rates[index]);
    if (!solve) continue;
    planned.push_back(members[index]);
    solves.push_back(*solve);
    correctors.push_back(members[index]->corrector(*solve));
  }
  if (planned.empty()) return;
  run_stages(domain_, LinearSystem::of(kind_), std::move(solves));

  const std::vector<CorrectionSums> sums = correct(domain_, kind_, correctors);
  for (std::size_t index = 0; index < planned.size(); ++index) planned[index]->judge(sums[index]);
}

}  // namespace phasecast::device
