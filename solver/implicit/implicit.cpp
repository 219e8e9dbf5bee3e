#include "solver/implicit/implicit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <petscts.h>

#include <algorithm>
#include <utility>

#include "solver/grid/halo.hpp"
#include "solver/implicit/jacobian.hpp"
#include "solver/implicit/preconditioner.hpp"
#include "solver/operator/operator.hpp"
#include "solver/stepping/counts.hpp"
#include "solver/stepping/tolerance.hpp"

namespace phasecast {
namespace {

constexpr int most_cells_per_row = 25;

class Implicit final : public Integrator {
 public:
  Implicit(const Problem& problem, SolverState state)
      : Integrator(std::move(state)),
        runtime_(problem.ranks, problem.stepping.petsc_options),
        ranks_(problem.ranks),
        tolerance_(problem.stepping.tolerance),
        model_(problem.model),
        spacing_(problem.partition.grid().spacing),
        time_(state_.controller.at("time")),
        earlier_(state_.controller.value("counts", Counts{})),
        layout_(problem.partition.owned(), problem.partition.grid().dimensions, Operator::reach),
        halo_(problem.ranks, problem.partition, layout_),
        operator_(make_operator(problem.ranks, model_, layout_, spacing_)),
        c_("phasecast::implicit::composition", layout_, model_.fields()),
        residual_("phasecast::implicit::residual", layout_, model_.fields()),
        grid_(problem.partition, layout_, model_.fields()),
        preconditioner_(grid_) {
    c_.load(state_.fields);
    check(DMCreateGlobalVector(grid_.dm(), solution_.receive()));
    grid_.copy(c_, solution_);
    grid_.create_matrix(model_.fields(), layout_.dimensions == 2 ? 13 : most_cells_per_row, jacobian_.receive());
    create_stepper();
    for (const char* option : {"-ts_atol", "-ts_rtol", "-snes_stol"}) {
      if (problem.stepping.petsc_options.find(option) == std::string::npos) continue;
      throw CollectiveError(fmt::format("time.petsc: {} follows from time.tolerance; set that", option),
                            ExitCode::bad_input);
    }
    try {
      check(TSSetFromOptions(stepper_));
      check(TSSetUp(stepper_));
    } catch (const Error& error) {
      throw CollectiveError(fmt::format("time.petsc: {}", error.what()), ExitCode::bad_input);
    }
  }

  double time() const override { return time_; }

  void step(double target) override {
    double proposal = 0;
    PetscInt steps = 0;
    check(TSGetTimeStep(stepper_, &proposal));
    check(TSSetTimeStep(stepper_, (target - time_) / std::max(1.0, std::ceil((target - time_) / proposal - 1e-6))));
    set_tolerances();
    check(TSStep(stepper_));
    refuse_failure();
    check(TSGetTime(stepper_, &time_));
    if (same_time(time_, target)) time_ = target;
    check(TSGetStepNumber(stepper_, &steps));
    check(TSMonitor(stepper_, steps, time_, solution_));
    if (steps == 1) refuse_unused_options();
  }

 private:
  void update_state() override {
    grid_.copy(solution_, c_);
    c_.store(state_.fields);
    double proposal = 0;
    PetscInt steps = 0, rejected = 0, iterations = 0;
    check(TSGetTimeStep(stepper_, &proposal));
    check(TSGetStepNumber(stepper_, &steps));
    check(TSGetStepRejections(stepper_, &rejected));
    check(TSGetKSPIterations(stepper_, &iterations));
    const Counts counts{earlier_.steps + steps, earlier_.rejected + rejected, earlier_.stages + iterations};
    state_.controller = {{"time", time_}, {"proposal", proposal}, {"counts", counts}};
  }

  void create_stepper() {
    check(TSCreate(PETSC_COMM_WORLD, stepper_.receive()));
    check(TSSetDM(stepper_, grid_.dm()));
    check(TSSetIFunction(
        stepper_, nullptr,
        [](TS, double, Vec c, Vec slope, Vec residual, void* self) {
          return in_callback([&] { static_cast<Implicit*>(self)->form_residual(c, slope, residual); });
        },
        this));
    check(TSSetIJacobian(
        stepper_, jacobian_, jacobian_,
        [](TS, double, Vec c, Vec, double shift, Mat applied, Mat, void* self) {
          return in_callback([&] { static_cast<Implicit*>(self)->form_jacobian(c, shift, applied); });
        },
        this));
    check(TSSetType(stepper_, TSBDF));
    check(TSBDFSetOrder(stepper_, 4));
    check(TSSetSolution(stepper_, solution_));
    check(TSSetTime(stepper_, time_));
    check(TSSetTimeStep(stepper_, state_.controller.value("proposal", 0.1 / operator_->decay_rates(c_).radius())));
    check(TSSetMaxTime(stepper_, 1e300));
    check(TSSetExactFinalTime(stepper_, TS_EXACTFINALTIME_STEPOVER));
    // A solve that fails is tried again with a shorter step, up to PETSc's limit on rejections of one step.
    check(TSSetMaxSNESFailures(stepper_, std::numeric_limits<int>::max()));
    check(TSSetMaxStepRejections(stepper_, 20));
    check(TSSetErrorIfStepFails(stepper_, PETSC_FALSE));

    SNES newton = nullptr;
    SNESLineSearch search = nullptr;
    KSP krylov = nullptr;
    check(TSGetSNES(stepper_, &newton));
    check(SNESSetTolerances(newton, 0, 1e-12, PETSC_DEFAULT, 10, PETSC_DEFAULT));
    check(SNESGetLineSearch(newton, &search));
    check(SNESLineSearchSetType(search, "basic"));
    check(SNESGetKSP(newton, &krylov));
    check(KSPSetTolerances(krylov, 1e-3, 0, PETSC_DEFAULT, 600));
    check(KSPGMRESSetRestart(krylov, 60));
    preconditioner_.attach(krylov);
  }

  /// Errors must also be small beside the scarcest fraction, or steps would keep leaving the simplex.
  void set_tolerances() {
    const std::vector<double>& c = state().fields;
    const Index cells = layout_.cells();
    double amplitude = 0, scarcest = 1;
    for (Index first = 0; first < std::ssize(c); first += cells) {
      const auto [least, most] = std::ranges::minmax(std::span(c).subspan(first, cells));
      amplitude = std::max(amplitude, (ranks_.reduced(most, MPI_MAX) - ranks_.reduced(least, MPI_MIN)) / 2);
      scarcest = std::min(scarcest, least);
    }
    for (Index cell = 0; cell < cells; ++cell)
      scarcest = std::min(scarcest, 1 - c[cell] - (model_.fields() == 2 ? c[cells + cell] : 0));
    double allowed = allowed_error(tolerance_, amplitude);
    if (model_.needs_fractions()) allowed = std::min(allowed, 1e-3 * ranks_.reduced(scarcest, MPI_MIN));

    SNES newton = nullptr;
    double absolute = 0, relative = 0;
    PetscInt iterations = 0, evaluations = 0;
    check(TSSetTolerances(stepper_, allowed, nullptr, 0, nullptr));
    check(TSGetSNES(stepper_, &newton));
    check(SNESGetTolerances(newton, &absolute, &relative, nullptr, &iterations, &evaluations));
    check(SNESSetTolerances(newton, absolute, relative, allowed / 10, iterations, evaluations));
  }

  void load(Vec c) {
    grid_.copy(c, c_);
    halo_.fill(c_, Operator::reach);
  }

  void form_residual(Vec c, Vec slope, Vec residual) {
    load(c);
    grid_.copy(slope, residual_);
    operator_->add_rate(c_, -1, residual_, residual_);
    grid_.copy(residual_, residual);
  }

  void form_jacobian(Vec c, double shift, Mat applied) {
    load(c);
    preconditioner_.update(shift, operator_->decay_rates(c_));
    const int fields = model_.fields();
    check(MatZeroEntries(jacobian_));
    visit_jacobian(model_, layout_, spacing_, c_, [&](const Extents& cell, std::span<const Coupling> couplings) {
      const std::size_t count = couplings.size();
      std::array<PetscInt, most_cells_per_row> others{};
      std::array<double, std::size_t{4} * most_cells_per_row> values{};  // [rate][cell][composition]
      for (std::size_t other = 0; other < count; ++other) {
        others[other] = grid_.number(cell, couplings[other].offset);
        for (int entry = 0; entry < fields * fields; ++entry) {
          const int f = entry / fields, g = entry % fields;
          values[(f * count + other) * fields + g] = -couplings[other].slope[f][g];
        }
      }
      const PetscInt row = grid_.number(cell);
      check(MatSetValuesBlocked(jacobian_, 1, &row, static_cast<PetscInt>(count), others.data(), values.data(),
                                ADD_VALUES));
    });
    // Under -snes_mf_operator the applied matrix is another one, which assembly tells of the new state.
    for (Mat matrix : {static_cast<Mat>(jacobian_), applied}) {
      check(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
      check(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
    }
    check(MatShift(jacobian_, shift));
  }

  void refuse_failure() const {
    TSConvergedReason reason{};
    check(TSGetConvergedReason(stepper_, &reason));
    if (reason >= 0) return;
    SNES newton = nullptr;
    const char* cause = nullptr;
    check(TSGetSNES(stepper_, &newton));
    check(SNESGetConvergedReasonString(newton, &cause));
    throw CollectiveError(
        fmt::format("diverged at t = {:.6g}: PETSc found no acceptable step ({}; its last Newton solve ended with {})",
                    time_, TSConvergedReasons[reason], cause),
        ExitCode::diverged);
  }

  /// PETSc reads many options only when it first solves, so only now is a mistyped one known.
  void refuse_unused_options() const {
    check(TSViewFromOptions(stepper_, nullptr, "-ts_view"));
    const std::vector<std::string> unused = runtime_.unused_options();
    if (!unused.empty())
      throw CollectiveError(fmt::format("time.petsc: PETSc has no use for {}", fmt::join(unused, ", ")),
                            ExitCode::bad_input);
  }

  PetscRuntime runtime_;
  const Communicator& ranks_;
  double tolerance_;
  Model model_;
  double spacing_;
  double time_;
  Counts earlier_;
  Layout layout_;
  Halo halo_;
  std::unique_ptr<Operator> operator_;
  Field<double> c_;
  Field<double> residual_;
  PetscGrid grid_;
  Preconditioner preconditioner_;
  Owned<Vec, VecDestroy> solution_;
  Owned<Mat, MatDestroy> jacobian_;
  Owned<TS, TSDestroy> stepper_;
};

}  // namespace

std::unique_ptr<Integrator> make_implicit_integrator(const Problem& problem, SolverState state) {
  return std::make_unique<Implicit>(problem, std::move(state));
}

}  // namespace phasecast
