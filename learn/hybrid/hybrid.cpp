#include "learn/hybrid/hybrid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>

#include "core/analysis/measures.hpp"
#include "core/stopwatch.hpp"

namespace phasecast::learn {
namespace {

// Lengths of time, as shares of the model's preferred leap.
constexpr double probe_share = 0.025, least_share = 0.4, first_share = 2;

// The solver's error stays far below a leap's even so.
constexpr double probe_tolerance = 1e-3;
constexpr double first_step_share = 0.004;  // Of a probe.

constexpr double least_fraction = 1e-6;  // Low enough to leave any solution alone.

}  // namespace

Hybrid::Hybrid(const Communicator& alone, const ModelFile& model, const std::filesystem::path& file,
               const SimulationConfig& config, const Frame& start, HybridSettings settings)
    : alone_(alone),
      validity_(model.validity),
      config_(with_tolerance(config, probe_tolerance)),
      settings_(settings),
      means_(mean_composition(start)),
      probe_(probe_share * std::min(model.network.interval, settings.longest)),
      least_(least_share * std::min(model.network.interval, settings.longest)),
      stride_(settings.start_long ? settings.longest
                                  : std::min(first_share * model.network.interval, settings.longest)),
      outside_(validity_.against(config, start)),
      owed_(probe_) {
  if (!validity_.against_physics(config) && !validity_.against_means(means_)) {
    network_ = std::make_unique<TimedLeaper>(model, file, config);
  }
  now_ = outside_ ? begin(start, config, 0) : begin(start, config_, first_step_share * probe_);
}

Hybrid::Position Hybrid::begin(const Frame& frame, const SimulationConfig& config, double first_step) {
  const Stopwatch stopwatch;
  const Frame valid = make_valid(config.model, frame, means_, least_fraction);
  Position position{.frame = {}, .solver = std::make_unique<SolverRun>(alone_, config, valid, first_step)};
  solver_seconds_ += stopwatch.seconds();
  return position;
}

// The rate is that of the last moments, when the network's noise has died down.
void Hybrid::solve(Position& position, double duration) {
  const Stopwatch stopwatch;
  const double window = std::min(duration, probe_) / 3;
  const auto energy_at = [&](double age) {
    position.frame = position.solver->at(age);
    return free_energy(config_.model, config_.grid, position.frame.values);
  };
  position.age += duration;
  const double shortly_before = energy_at(position.age - window);
  position.energy = energy_at(position.age);
  position.rate = (shortly_before - position.energy) / window;
  solver_seconds_ += stopwatch.seconds();
}

void Hybrid::leave_to_solver(double duration) {
  solve(now_, duration);
  time_ += duration;
  owed_ = earlier(duration, owed_) ? owed_ - duration : 0;
}

Verdict Hybrid::attempt(double length, std::optional<Frame>& known, Json& record) {
  const Frame whole = known ? std::move(*known) : network_->leap(now_.frame, length, means_);
  known.reset();
  known = network_->leap(now_.frame, length / 2, means_);
  const Frame halves = network_->leap(*known, length / 2, means_);
  const double disagreement = mean_squared_error(whole.values, halves.values);
  record["disagreement"] = disagreement;
  if (disagreement > settings_.tolerance) return Verdict::halves_disagree;
  Position next = begin(halves, config_, first_step_share * probe_);
  solve(next, probe_);
  const EnergyRates rates{now_.rate, (now_.energy - next.energy) / (length + probe_), next.rate};
  record["energy_rates"] = {rates.before, rates.during, rates.after};
  const Verdict verdict = judge(rates);
  if (verdict == Verdict::accepted) now_ = std::move(next);
  return verdict;
}

void Hybrid::leap(double length) {
  for (std::optional<Frame> known;; length /= 2) {
    Json record{{"lead", time_}, {"length", length}};
    Verdict verdict = Verdict::diverged;
    try {
      verdict = attempt(length, known, record);
    } catch (const Error& error) {
      if (error.code() != ExitCode::diverged) throw;
    }
    record["verdict"] = verdict_names[static_cast<int>(verdict)];
    attempts_.push_back(record);
    if (verdict == Verdict::accepted) {
      time_ += length + probe_;
      leapt_ += length;
      failures_ = 0;
      // The disagreement grows about as the cube of the length.
      const double growth = std::clamp(std::cbrt(settings_.tolerance / record["disagreement"].get<double>()), 1.0, 2.0);
      stride_ = std::min(std::max(stride_, growth * (length + probe_)), settings_.longest);
      return;
    }
    stride_ = std::max(length / 2, 2 * least_);
    if (length / 2 < least_) {
      owed_ = std::ldexp(2 * least_, failures_++);
      return;
    }
  }
}

Frame Hybrid::at(double lead) {
  while (earlier(time_, lead)) {
    const double room = lead - time_;
    if (!network_ || (owed_ == 0 && room < least_ + probe_)) {
      leave_to_solver(room);
    } else if (owed_ > 0) {
      leave_to_solver(std::min(owed_, room));
    } else if (validity_.against_state(config_, now_.frame)) {
      owed_ = std::max(least_, time_ / 10);
    } else {
      // Equal strides fill the room. They may stretch a little to spare one, but no leap passes the longest.
      const double strides = std::max(std::ceil(room / stride_ - 0.2), std::ceil(room / (settings_.longest + probe_)));
      leap(room / strides - probe_);
    }
  }
  return now_.frame;
}

Json Hybrid::counts() const {
  Json counts{{"network_frames", network_ ? network_->calls() : 0},
              {"network_seconds", network_ ? network_->seconds() : 0.0},
              {"network_time", leapt_},
              {"solver_seconds", solver_seconds_},
              {"solver_time", time_ - leapt_},
              {"least_span", least_ + 2 * probe_},
              {"attempts", attempts_}};
  if (outside_) counts["outside"] = *outside_;
  return counts;
}

std::string describe_hybrid(const Json& counts) {
  const std::map<std::string, std::string_view> causes{{"halves_disagree", "disagreed with two half leaps"},
                                                       {"diverged", "diverged"},
                                                       {"energy_rose", "did not lower the energy"},
                                                       {"wrong_rate", "lowered the energy at the wrong rate"}};
  std::map<std::string, int> verdicts;
  for (const Json& attempt : counts.at("attempts")) ++verdicts[attempt.at("verdict")];
  const double leapt = counts.at("network_time"), solved = counts.at("solver_time");
  std::string text;
  if (counts.contains("outside"))
    text = fmt::format("the solver began, since {}\n", counts["outside"].get<std::string>());
  if (text.empty() && counts.at("attempts").empty()) {
    text = fmt::format("no leap was tried: that needs --duration and --save-every of {:g} or more\n",
                       counts.at("least_span").get<double>());
  }
  text += fmt::format("network: {:.0f}% of the simulated time, in {} accepted leaps; {:.3g} s\n",
                      100 * leapt / (leapt + solved), verdicts["accepted"], counts.at("network_seconds").get<double>());
  text += fmt::format("solver:  {:.0f}% of the simulated time; {:.3g} s\n", 100 * solved / (leapt + solved),
                      counts.at("solver_seconds").get<double>());
  std::vector<std::string> rejected;
  for (const auto& [verdict, cause] : causes) {
    if (verdicts[verdict] > 0) rejected.push_back(fmt::format("{} {}", verdicts[verdict], cause));
  }
  return rejected.empty() ? text : text + fmt::format("rejected leaps: {}\n", fmt::join(rejected, ", "));
}

}  // namespace phasecast::learn
