#include "learn/self_test/self_test.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdio>

#include "learn/self_test/exercise.hpp"
#include "learn/train/replays.hpp"

namespace phasecast::learn {
namespace {

constexpr std::array kinds{std::pair{Kind::recurrent, "recurrent"}, std::pair{Kind::leap, "leap"}};

/// Strong scaling shares the batch of this many ranks, which one GPU's memory must hold.
constexpr int most_strong_ranks = 8;

void say(const Communicator& world, const std::string& line) {
  if (!world.is_root()) return;
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

void list_ranks(const Communicator& world, const Device& device) {
  std::array<char, MPI_MAX_PROCESSOR_NAME> host{};
  int length = 0;
  check_mpi(MPI_Get_processor_name(host.data(), &length), "MPI_Get_processor_name");
  for (int rank = 0; rank < world.size(); ++rank) {
    std::string line = fmt::format("rank {} on {}: {}", rank, host.data(), device.traits().name);
    world.broadcast(line, rank);
    say(world, line);
  }
}

/// How far the team's gradients are from those of one CPU, over enough updates for some to be replayed.
double gradient_error(Team& team, Kind kind) {
  TrainingSettings training = read_training(Setting(), kind);
  training.batch = team.world().size() + 1;
  training.optimiser = Descent::adam;
  training.learning_rate = 1e-6;  // The weights stay close, so that rounding is not magnified.
  const auto gradients = [&](Team& ranks) {
    const BatchShape whole{training.batch, {32, 32, 1}};
    Exercise exercise(ranks, default_network(kind), training, whole.size[0]);
    for (Index update = 0; update < Replays::plain_runs + 3; ++update) exercise.step(update * whole.samples, whole);
    return exercise.moments();
  };
  const Arrays found = gradients(team);
  std::string error;
  team.world().on_root([&] {
    const Communicator alone(MPI_COMM_SELF);
    const Device cpu;
    Team one(alone, cpu);
    error = fmt::format("{}", relative_distance(found, gradients(one), "adam.mean."));
  });
  team.world().broadcast(error);
  return std::stod(error);
}

/// Runs `work` on a team of the first `ranks`, while the others wait.
void on_first(int ranks, const Communicator& world, const Device& device, double timeout_seconds,
              const std::function<void(Team&)>& work) {
  MPI_Comm part = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split(world.handle(), world.rank() < ranks ? 0 : MPI_UNDEFINED, 0, &part), "MPI_Comm_split");
  if (part != MPI_COMM_NULL) {
    const Communicator some(part);
    check_mpi(MPI_Comm_free(&part), "MPI_Comm_free");
    Team team(some, device, timeout_seconds);
    team.guard([&] { work(team); });
  }
  world.barrier();
}

/// Prints a row for 1, 2, 4 and so on up to all ranks. Returns whether every training left them with equal weights.
bool print_scaling(const Communicator& world, const Device& device, const SelfTestOptions& options, Kind kind) {
  const int strong_batch = options.batch * std::min(world.size(), most_strong_ranks);
  say(world, fmt::format("{:>6}{:>12}{:>11}{:>12}{:>14}{:>11}{:>10}", "ranks", "weak: batch", "ms a step", "efficiency",
                         "strong: batch", "ms a step", "speed-up"));
  bool agree = true;
  std::array<double, 2> alone{};
  for (int limit = 1; limit < 2 * world.size(); limit *= 2) {
    const int ranks = std::min(limit, world.size());
    on_first(ranks, world, device, options.timeout_seconds, [&](Team& team) {
      const auto time = [&](int batch) {
        TrainingSettings training = read_training(Setting(), kind);
        training.batch = batch;
        training.learning_rate /= 10;  // There is no warm-up.
        Exercise exercise(team, default_network(kind), training, options.size);
        const double seconds = exercise.seconds_per_step(options.updates);
        agree = exercise.ranks_agree() && agree;
        return 1e3 * seconds;
      };
      const int weak_batch = options.batch * ranks;
      const double weak = time(weak_batch), strong = strong_batch == weak_batch ? weak : time(strong_batch);
      if (ranks == 1) alone = {weak, strong};
      say(world, fmt::format("{:>6}{:>12}{:>11.2f}{:>11.0f}%{:>14}{:>11.2f}{:>10.2f}", ranks, weak_batch, weak,
                             100 * alone[0] / weak, strong_batch, strong, alone[1] / strong));
    });
  }
  return world.reduced(agree ? 1 : 0, MPI_MIN) == 1;
}

}  // namespace

bool exchanges_exactly(Team& team) {
  const Communicator& world = team.world();
  Reducer& reducer = team.reducer();
  bool exact = true;
  for (const std::size_t count :
       {std::size_t{1}, std::size_t{1001}, reducer.bucket_values(), 3 * reducer.bucket_values() + 7}) {
    const auto value = [](std::size_t i, std::size_t rank) { return static_cast<float>((i + 7 * rank) % 251); };
    std::vector<float> sums(count);
    for (std::size_t i = 0; i < count; ++i) sums[i] = value(i, world.rank());
    std::vector<float> agreed = sums;
    team.device().edit(sums, [&](std::span<float> values) {
      sum(reducer, values);
      reducer.wait();
    });
    team.device().edit(agreed, [&](std::span<float> values) {
      reducer.agree(values);
      reducer.wait();
    });
    for (std::size_t i = 0; i < count; ++i) {
      for (int rank = 0; rank < world.size(); ++rank) sums[i] -= value(i, rank);
      exact = exact && sums[i] == 0 && agreed[i] == value(i, 0);
    }
  }
  return world.reduced(exact ? 1 : 0, MPI_MIN) == 1;
}

void self_test(const Communicator& world, const DeviceWish& wish, const SelfTestOptions& options) {
  const std::unique_ptr<Device> device = choose_device(world, wish);
  list_ranks(world, *device);
  int failures = 0;
  const auto check = [&](bool holds, const std::string& claim) {
    say(world, fmt::format("{:<8}{}", holds ? "ok" : "FAILED", claim));
    failures += holds ? 0 : 1;
  };

  say(world, "");
  on_first(world.size(), world, *device, options.timeout_seconds, [&](Team& team) {
    check(exchanges_exactly(team),
          fmt::format("{}'s sums and broadcasts are exact", device->traits().gpu < 0 ? "MPI" : "NCCL"));
    const double limit = device->traits().bf16 ? 5e-2 : 1e-3;
    for (const auto& [kind, name] : kinds) {
      const double error = gradient_error(team, kind);
      check(error < limit, fmt::format("the {} network's gradients are those of one CPU to {:.1e} (limit {:.0e})", name,
                                       error, limit));
    }
  });
  for (const auto& [kind, name] : kinds) {
    say(world, fmt::format("\nThe default {} network at {}x{}, without loading:", name, options.size, options.size));
    check(print_scaling(world, *device, options, kind), "all ranks end with the same weights, bit for bit");
  }
  if (failures > 0) throw CollectiveError(fmt::format("{} checks failed", failures));
}

}  // namespace phasecast::learn
