#include "solver/device/integrators.hpp"

#include <utility>

#include "solver/device/kernels.hpp"
#include "solver/stepping/euler.hpp"

namespace phasecast::device {
namespace {

class DeviceEulerFields final : public EulerFields {
 public:
  DeviceEulerFields(const Problem& problem, Transport transport)
      : model_(problem.model),
        spacing_(problem.partition.grid().spacing),
        domain_(problem, transport),
        packed_("phasecast::euler::packed", model_.fields() * domain_.layout().cells()),
        now_("phasecast::euler::now", domain_.layout(), model_.fields()),
        before_("phasecast::euler::before", domain_.layout(), model_.fields()),
        ahead_("phasecast::euler::ahead", domain_.layout(), model_.fields()) {}

  void load(std::span<const double> packed) override {
    packed_.upload(packed);
    unpack(domain_.layout(), now_.cells(), model_.fields(), domain_.layout().box(), packed_.data());
  }

  void store(std::span<double> packed) override {
    pack(domain_.layout(), now_.cells(), model_.fields(), domain_.layout().box(), packed_.data());
    packed_.download(packed);
  }

  DecayRates decay_rates() override { return device::decay_rates(domain_, alloy()); }

  void advance(double step) override {
    step_into(step, before_);
    std::swap(now_, before_);
  }

  Motion look_ahead(double step) override {
    step_into(step, ahead_);
    return motion(domain_, model_.fields(), before_.cells(), now_.cells(), ahead_.cells());
  }

 private:
  Alloy alloy() const { return {&model_, spacing_, now_.cells()}; }

  void step_into(double step, const Field<double>& out) {
    domain_.fill_ghosts(now_.cells(), model_.fields(), 2);
    euler_step(domain_, alloy(), step, out.cells());
  }

  Model model_;
  double spacing_;
  Domain domain_;
  Array<double> packed_;
  Field<double> now_;
  Field<double> before_;
  Field<double> ahead_;
};

}  // namespace

std::unique_ptr<Integrator> Integrators::operator()(const Problem& problem, SolverState state) {
  if (problem.stepping.method == Method::implicit) {
    throw CollectiveError("time.method: implicit does not run on a GPU; use adaptive or euler", ExitCode::bad_input);
  }
  if (problem.stepping.method == Method::euler) {
    return make_euler(problem, std::move(state), std::make_unique<DeviceEulerFields>(problem, transport_));
  }
  std::erase_if(batches_, [](const std::weak_ptr<Batch>& batch) { return batch.expired(); });
  for (const std::weak_ptr<Batch>& held : batches_) {
    if (const auto batch = held.lock(); batch->admits(problem)) return batch->add(problem, std::move(state));
  }
  const auto batch = std::make_shared<Batch>(problem, transport_);
  batches_.push_back(batch);
  return batch->add(problem, std::move(state));
}

}  // namespace phasecast::device
