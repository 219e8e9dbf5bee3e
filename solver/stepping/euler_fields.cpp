#include "solver/stepping/euler_fields.hpp"

#include <utility>

#include "solver/grid/halo.hpp"
#include "solver/operator/operator.hpp"

namespace phasecast {
namespace {

class HostEulerFields final : public EulerFields {
 public:
  explicit HostEulerFields(const Problem& problem)
      : layout_(problem.partition.owned(), problem.partition.grid().dimensions, Operator::reach),
        halo_(problem.ranks, problem.partition, layout_),
        operator_(make_operator(problem.ranks, problem.model, layout_, problem.partition.grid().spacing)),
        now_("phasecast::euler::now", layout_, problem.model.fields()),
        before_("phasecast::euler::before", layout_, problem.model.fields()),
        ahead_("phasecast::euler::ahead", layout_, problem.model.fields()) {}

  void load(std::span<const double> packed) override { now_.load(packed); }
  void store(std::span<double> packed) override { now_.store(packed); }

  DecayRates decay_rates() override { return operator_->decay_rates(now_); }

  void advance(double step) override {
    step_into(step, before_);
    std::swap(now_, before_);
  }

  Motion look_ahead(double step) override {
    step_into(step, ahead_);
    return reduce_rows<Motion>("phasecast::euler::motion", layout_.box(),
                               [layout = layout_, fields = now_.arrays(), before = before_.cells(), now = now_.cells(),
                                ahead = ahead_.cells()](Index slice, Index row, Motion& most) {
                                 const Index first = layout.offset(slice, row);
                                 for (int f = 0; f < fields; ++f) {
                                   each_column({first, first + layout.size[columns]}, [&](Index cell) {
                                     most.note(before[f][cell], now[f][cell], ahead[f][cell]);
                                   });
                                 }
                               });
  }

 private:
  void step_into(double step, const Field<double>& out) {
    halo_.fill(now_, Operator::reach);
    operator_->add_rate(now_, step, now_, out);
  }

  Layout layout_;
  Halo halo_;
  std::unique_ptr<Operator> operator_;
  Field<double> now_;
  Field<double> before_;
  Field<double> ahead_;
};

}  // namespace

std::unique_ptr<EulerFields> make_host_euler_fields(const Problem& problem) {
  return std::make_unique<HostEulerFields>(problem);
}

}  // namespace phasecast
