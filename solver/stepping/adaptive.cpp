#include "solver/stepping/adaptive.hpp"

#include <utility>

#include "solver/operator/operator.hpp"
#include "solver/stepping/step_control.hpp"

namespace phasecast {
namespace {

template <int N, bool Fractions>
CorrectionSums correct_as(const Layout& layout, const Corrector& corrector) {
  return reduce_rows<CorrectionSums>(
      "phasecast::increments::correct", layout.box(), [=](Index slice, Index row, CorrectionSums& sums) {
        const Index packed = layout.packed_offset(slice, row), padded = layout.offset(slice, row);
        std::int64_t squares = 0;
        each_column({0, layout.size[columns]},
                    [&](Index k) { corrector.apply<N, Fractions>(packed + k, padded + k, sums, squares); });
        sums.squares += static_cast<double>(squares);
      });
}

class Adaptive final : public Integrator {
 public:
  Adaptive(const Problem& problem, SolverState state, const Blocking& blocking)
      : Integrator(with_history(std::move(state))),
        fields_(problem.model.fields()),
        needs_fractions_(problem.model.needs_fractions()),
        control_(problem.stepping.tolerance, state_.controller),
        layout_(problem.partition.owned(), problem.partition.grid().dimensions, Stage::reach * blocking.stages),
        halo_(problem.ranks, problem.partition, layout_),
        operator_(make_operator(problem.ranks, problem.model, layout_, problem.partition.grid().spacing)),
        increments_(problem.ranks, fields_, state_, state_.fields.data(), state_.history.data()),
        sweeps_(problem.model, layout_, problem.partition.grid().spacing, blocking, halo_),
        prediction_("phasecast::adaptive::prediction", layout_, fields_),
        system_("phasecast::adaptive::system", layout_, LinearSystem::of(problem.model).arrays()) {
    if (control_.started()) return;
    prediction_.load(state_.fields);
    control_.start(operator_->decay_rates(prediction_));
  }

  double time() const override { return control_.time(); }

  void step(double /*target*/) override {
    do {
      attempt();
    } while (!control_.accepted());
  }

  void sample(double time, std::span<float> values) override { interpolate(control_.at(time), values); }
  void sample(double time, std::span<double> values) override { interpolate(control_.at(time), values); }

 private:
  void update_state() override {
    interpolate({}, std::span(state_.fields));
    increments_.save(state_.controller);
    control_.save(state_.controller);
  }

  void attempt() {
    const double gamma = control_.gamma();
    predict(gamma);
    halo_.fill(prediction_, Operator::reach);
    const auto correction = control_.plan(operator_->linearise(prediction_, gamma, system_), increments_);
    if (!correction) return;
    const Cells<float> iterate = sweeps_.solve(correction->plan, gamma, system_).cells();
    const CorrectionSums sums = correct(increments_.corrector(iterate, correction->plan.gain, correction->unit));
    control_.judge(*correction, increments_.measure(sums), increments_);
  }

  void predict(double gamma) {
    for (const Predictor& predictor :
         increments_.predictors(control_.prediction(), gamma, prediction_.cells(), system_.cells())) {
      for_rows("phasecast::increments::predict", layout_.box(), [predictor, layout = layout_](Index slice, Index row) {
        const Index packed = layout.packed_offset(slice, row), padded = layout.offset(slice, row);
        each_column({0, layout.size[columns]}, [&](Index k) { predictor(packed + k, padded + k); });
      });
    }
  }

  CorrectionSums correct(const Corrector& corrector) const {
    if (fields_ == 1) return (needs_fractions_ ? correct_as<1, true> : correct_as<1, false>)(layout_, corrector);
    return (needs_fractions_ ? correct_as<2, true> : correct_as<2, false>)(layout_, corrector);
  }

  template <class T>
  void interpolate(const Extrapolation& weights, std::span<T> values) const {
    for (int field = 0; field < fields_; ++field) {
      for_rows("phasecast::increments::interpolate", layout_.box(),
               [layout = layout_, past = increments_.polynomial(weights, field),
                out = values.data() + field * layout_.cells()](Index slice, Index row) {
                 const Index packed = layout.packed_offset(slice, row);
                 each_column({packed, packed + layout.size[columns]},
                             [&](Index cell) { out[cell] = static_cast<T>(past.value(cell)); });
               });
    }
  }

  int fields_;
  bool needs_fractions_;
  StepControl control_;
  Layout layout_;
  Halo halo_;
  std::unique_ptr<Operator> operator_;
  Increments increments_;
  StageSweeps sweeps_;
  Field<double> prediction_;
  Field<float> system_;
};

}  // namespace

std::unique_ptr<Integrator> make_adaptive(const Problem& problem, SolverState state, const Blocking& blocking) {
  return std::make_unique<Adaptive>(problem, std::move(state), blocking);
}

}  // namespace phasecast
