#include "learn/train/trainer.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "core/stopwatch.hpp"

namespace phasecast::learn {
namespace {

Index most_batch_values(const TrainingJob& job, int ranks) {
  Index most = 0;
  for (const WindowSet* set : {&job.train, &job.valid}) {
    std::map<Extents, Index> counts;
    for (const Extents& size : set->sizes) ++counts[size];
    for (const auto& [size, count] : counts) {
      const BatchShape whole{std::min<Index>(count, job.training.batch), size};
      most = std::max(most, batch_values(job.start.network, job.start.encoding.channels(), whole, ranks));
    }
  }
  return most;
}

}  // namespace

Trainer::Trainer(Team& team, const TrainingJob& job, const ModelFile& from, std::size_t cache_bytes)
    : team_(team),
      world_(team.world()),
      job_(job),
      forecaster_(from.network, from.encoding.channels(), from.weights),
      optimiser_(forecaster_, job.training, team, most_batch_values(job, world_.size())),
      sampler_(job.train.sizes, job.training.batch, job.training.seed),
      loader_(from.encoding, cache_bytes, optimiser_.staging()),
      total_updates_(job.training.updates.value_or(job.training.epochs * sampler_.batches_per_epoch())) {
  if (from.moments.empty()) return;
  optimiser_.restore(from.moments);
  history_ = from.progress;
}

const Selection& Trainer::batch(std::int64_t update) {
  const std::int64_t epoch = update / sampler_.batches_per_epoch();
  if (std::exchange(dealt_epoch_, epoch) != epoch) dealt_ = sampler_.epoch(epoch);
  return dealt_[update % sampler_.batches_per_epoch()];
}

double Trainer::learning_rate() const {
  const double done = static_cast<double>(updates()) / static_cast<double>(total_updates_);
  const double factor =
      job_.training.schedule == RateSchedule::cosine ? (1 + std::cos(std::numbers::pi * done)) / 2 : 1;
  // SOAP's bases and variances take some updates to settle.
  const double warm_up =
      job_.training.optimiser == Descent::soap ? std::min(200.0, static_cast<double>(total_updates_) / 10) : 0;
  return factor * std::min(1.0, static_cast<double>(updates() + 1) / std::max(warm_up, 1.0)) *
         job_.training.learning_rate;
}

LossSums Trainer::summed(const LossSums& own) const {
  std::array values{own.windows, own.model, own.persistence, own.linear};
  world_.all_reduce<double>(values, MPI_SUM);
  if (!std::isfinite(values[1])) {
    throw CollectiveError(
        fmt::format("the loss is not finite after {} updates; lower training.learning_rate", updates()),
        ExitCode::diverged);
  }
  return {values[0], values[1], values[2], values[3]};
}

double Trainer::step() {
  const Stopwatch stopwatch;
  const auto own_part = [&](std::int64_t update) { return share(batch(update), world_.rank(), world_.size()); };
  const auto epoch_of = [&](std::int64_t update) { return update / sampler_.batches_per_epoch(); };
  const BatchShape whole{std::ssize(batch(updates())), job_.train.sizes[batch(updates()).front()]};
  const bool ends_epoch = (updates() + 1) % sampler_.batches_per_epoch() == 0 || updates() + 1 == total_updates_;
  StagedBatch own;
  world_.together([&] {
    own = loader_.load(job_.train, own_part(updates()), epoch_of(updates()));
    if (!ends_epoch || job_.valid.windows.empty()) {
      loader_.prefetch(job_.train, own_part(updates() + 1), epoch_of(updates() + 1));
    }
  });
  optimiser_.differentiate(own, whole);
  optimiser_.update(updates() + 1, learning_rate());
  LossSums losses = LossSums::of(own, 0);  // While a GPU works.
  losses.model = optimiser_.loss();
  losses = summed(losses);
  team_.progressed();

  Epoch& epoch = history_.current;
  ++epoch.updates;
  epoch.train += losses;
  if (ends_epoch) epoch.valid = validate();
  epoch.seconds += stopwatch.seconds();
  if (ends_epoch) history_.finished.push_back(std::exchange(epoch, {epoch.updates, epoch.seconds}));
  return losses.model / losses.windows;
}

LossSums Trainer::validate() {
  const std::vector<Selection> batches = Sampler(job_.valid.sizes, job_.training.batch, 0).epoch(0);
  const auto own_part = [&](std::size_t number) { return share(batches[number], world_.rank(), world_.size()); };
  LossSums losses;
  for (std::size_t number = 0; number < batches.size(); ++number) {
    world_.together([&] {
      const StagedBatch own = loader_.load(job_.valid, own_part(number));
      if (number + 1 < batches.size()) loader_.prefetch(job_.valid, own_part(number + 1));
      losses += LossSums::of(own, forecaster_.loss(own));
    });
    team_.progressed();
  }
  return summed(losses);
}

ModelFile Trainer::model() const {
  ModelFile model = job_.start;
  model.weights = forecaster_.weights();
  model.progress = {{"updates", updates()}};
  for (const auto& [name, array] : model.weights) {
    if (!is_finite(array)) throw Error(name + " is not finite; lower training.learning_rate", ExitCode::diverged);
  }
  return model;
}

ModelFile Trainer::checkpoint() const {
  ModelFile checkpoint = model();
  checkpoint.moments = optimiser_.moments();
  checkpoint.progress = history_;
  return checkpoint;
}

}  // namespace phasecast::learn
