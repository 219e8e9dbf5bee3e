#include "learn/train/train.hpp"

#include <fmt/core.h>

#include "core/progress.hpp"
#include "core/stop_request.hpp"
#include "core/stopwatch.hpp"
#include "core/task_lock.hpp"
#include "learn/train/choose_device.hpp"
#include "learn/train/room.hpp"
#include "learn/train/trainer.hpp"

namespace phasecast::learn {
namespace {

namespace fs = std::filesystem;

struct Products {
  fs::path model;
  fs::path losses = fs::path(model).replace_extension(".loss.csv");
  fs::path checkpoint = fs::path(model).replace_extension(".checkpoint");
};

/// The model or checkpoint in `file`, if there is one. It must be this job's.
std::optional<ModelFile> find_own(const fs::path& file, const TrainingJob& job) {
  if (!fs::exists(file)) return std::nullopt;
  ModelFile found = read_model_file(file);
  expect_same_inputs(found.inputs, job.start.inputs, file);
  return found;
}

void write_losses(const Products& products, const Trainer& trainer, const TrainingJob& job) {
  write_file(products.losses, loss_table(trainer.history(), job.start.network.input_frames));
}

void run(const Communicator& world, const TrainingJob& job, Trainer& trainer, const Products& products,
         const TrainOptions& options) {
  std::optional<Progress> progress;
  if (world.is_root() && !options.quiet) progress.emplace("training", trainer.total_updates(), trainer.updates());
  Stopwatch since_checkpoint;
  while (true) {
    const double loss = trainer.step();
    if (progress) progress->update(static_cast<double>(trainer.updates()), fmt::format("loss {:.3g}", loss));
    if (trainer.updates() == trainer.total_updates()) return;

    std::array<int, 2> wishes{stop_requested(), since_checkpoint.seconds() >= options.checkpoint_seconds};
    world.all_reduce<int>(wishes, MPI_MAX);
    const auto [stop, due] = wishes;
    if (stop == 0 && due == 0) continue;
    world.on_root([&] {
      write_model(products.checkpoint, trainer.checkpoint());
      write_losses(products, trainer, job);
    });
    since_checkpoint = {};
    if (stop == 0) continue;
    throw CollectiveError(fmt::format("stopped after {} of {} updates; the same command resumes", trainer.updates(),
                                      trainer.total_updates()),
                          ExitCode::stopped);
  }
}

std::string summary(const Epoch& last) {
  const auto losses = [](const char* split, const LossSums& sums) {
    return fmt::format("{} loss {:.3g} (persistence {:.3g})", split, sums.model / sums.windows,
                       sums.persistence / sums.windows);
  };
  return fmt::format("{} updates in {}; {}{}", last.updates, format_duration(last.seconds),
                     losses("training", last.train), last.valid.windows > 0 ? losses(", validation", last.valid) : "");
}

}  // namespace

void train(const Communicator& world, const Setting& settings, const TrainOptions& options) {
  const auto say = [&](const std::string& news) {
    if (world.is_root() && !options.quiet) fmt::print(stderr, "{}: {}\n", options.out.string(), news);
  };
  if (options.out.extension() != ".safetensors") {
    throw CollectiveError(fmt::format("--out {}: must end in .safetensors", options.out.string()), ExitCode::bad_input);
  }
  const DeviceWish wish = read_device_wish(world, settings);
  const TrainingJob job = read_training_job(world, settings);
  const Products products{options.out};
  std::optional<TaskLock> lock;
  int finished = 0;
  world.on_root([&] {
    lock.emplace(products.model);
    finished = find_own(products.model, job).has_value() ? 1 : 0;
    for (const fs::path& file : {products.model, products.losses, products.checkpoint}) remove_temporaries(file);
    if (finished != 0) fs::remove(products.checkpoint);
  });
  if (world.reduced(finished, MPI_MAX) != 0) return say("already trained");

  std::optional<ModelFile> checkpoint;
  world.together([&] { checkpoint = find_own(products.checkpoint, job); });
  const std::unique_ptr<Device> device = choose_device(world, wish);
  require_room(world, job, device->traits().gpu >= 0, products.model);
  const std::size_t cache_bytes = fitting_cache(world, options.cache_megabytes * 0x1p20);
  Team team(world, *device, options.timeout_seconds);
  std::optional<Trainer> trainer;  // Outlives the guard, so that a lone failure is told before anything is torn down.
  team.guard([&] {
    trainer.emplace(team, job, checkpoint ? *checkpoint : job.start, cache_bytes);
    checkpoint.reset();
    say(fmt::format("{} windows, {} of {} updates to go, on {}", job.train.windows.size(),
                    trainer->total_updates() - trainer->updates(), trainer->total_updates(), device->traits().name));
    run(world, job, *trainer, products, options);
    world.on_root([&] {
      write_losses(products, *trainer, job);
      write_model(products.model, trainer->model());
      fs::remove(products.checkpoint);
    });
    say(summary(trainer->history().finished.back()));
  });
}

}  // namespace phasecast::learn
