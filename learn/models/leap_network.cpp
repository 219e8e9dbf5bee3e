#include "core/analysis/measures.hpp"
#include "learn/data/encoding.hpp"
#include "learn/leap/unet.hpp"
#include "learn/models/layers.hpp"
#include "learn/models/network.hpp"

namespace phasecast::learn {
namespace {

/// Keeps a frame that hardly changes from outweighing the rest.
constexpr double least_change = 1e-4;

struct Operations {
  at::Tensor steering;

  static at::Tensor convolve(const at::Tensor& image, const at::Tensor& kernel) {
    return Convolution{.weight = kernel, .periodic = true}(image);
  }

  static at::Tensor add_convolved(const at::Tensor& sum, const at::Tensor& image, const at::Tensor& kernel) {
    return convolve(image, kernel).add_(sum);
  }

  at::Tensor activate(const at::Tensor& image, const at::Tensor& matrix) const {
    return activation(image, steering.mm(matrix.t()));
  }

  static at::Tensor shrink(const at::Tensor& image) { return at::avg_pool2d(image, {2, 2}); }

  static at::Tensor add_enlarged(const at::Tensor& sum, const at::Tensor& image) {
    return at::upsample_nearest2d(image, {sum.size(2), sum.size(3)}).add_(sum);
  }
};

class LeapNetwork final : public Network {
 public:
  LeapNetwork(const NetworkSettings& settings, int fields)
      : settings_(settings),
        fields_(fields),
        unet_(settings, fields, [this](const std::string& name, const std::vector<Index>& shape, double fan_in) {
          return declare(name, shape, fan_in, fan_in);
        }) {}

  at::Tensor forecast(const Batch& /*batch*/) const override {
    throw std::logic_error("a leap network forecasts through a Leaper");
  }

  // Each leap starts from the forecast before it, but no gradient passes from one to the other.
  Loss loss(const Batch& batch, const Frames& /*frames*/) const override {
    std::vector<Rollout> rollouts;
    rollouts.reserve(batch.chains.size());
    for (const Chain& chain : batch.chains) {
      rollouts.push_back({&chain, chain.frames.front(), mean_composition(chain.frames.front())});
    }
    Loss total{at::zeros({}, device()), at::zeros({}, at::kDouble)};
    for (std::size_t step = 1; !rollouts.empty(); ++step) {
      advance(rollouts, step, total);
      std::erase_if(rollouts, [&](const Rollout& rollout) { return rollout.chain->frames.size() == step + 1; });
    }
    return total;
  }

 private:
  struct Rollout {
    const Chain* chain;
    Frame latest;
    std::vector<double> means;
  };

  at::Tensor run(const std::vector<Leap>& leaps) const {
    const Extents size = leaps.front().canvas().size();
    const at::Tensor input = uninitialised({std::ssize(leaps), Leap::channels(fields_), size[0], size[1]});
    const at::Tensor steering = at::empty({std::ssize(leaps), steering_count(settings_, fields_)});
    for (Index i = 0; i < std::ssize(leaps); ++i) {
      leaps[i].write_input(sample_out(input, i));
      std::ranges::copy(leaps[i].steering(), sample_out(steering, i));
    }
    return unet_(Operations{steering.to(device())}, input.to(device())).contiguous(channels_last);
  }

  /// The objective is each leap's root mean squared error over that of persistence, so that short leaps count too.
  void advance(std::vector<Rollout>& rollouts, std::size_t step, Loss& total) const {
    std::vector<Leap> leaps;
    leaps.reserve(rollouts.size());
    for (const auto& [chain, latest, means] : rollouts) {
      leaps.emplace_back(settings_, chain->physics, chain->grid, latest, chain->times[step] - chain->times[step - 1],
                         means);
    }
    // A leap's ends are host code, wherever the U-Net runs.
    const at::Tensor result = run(leaps), output = result.detach().cpu(), gradient = uninitialised(output.sizes());
    double& squared_errors = *total.squared_errors.mutable_data_ptr<double>();
    for (Index i = 0; i < std::ssize(leaps); ++i) {
      const std::vector<Frame>& truth = rollouts[i].chain->frames;
      const double share = 1 / static_cast<double>(truth.size() - 1);
      const double change = mean_squared_error(truth[step - 1].values, truth[step].values) + least_change;
      rollouts[i].latest = leaps[i].finish(sample_in(output, i));
      leaps[i].differentiate(truth[step], share / std::sqrt(change), sample_out(gradient, i));
      squared_errors += share * mean_squared_error(rollouts[i].latest.values, truth[step].values);
    }
    total.objective = total.objective.add(result.mul(gradient.to(device())).sum());
  }

  NetworkSettings settings_;
  int fields_;
  UNet<at::Tensor> unet_;
};

}  // namespace

std::unique_ptr<Network> make_leap_network(const NetworkSettings& settings, int fields) {
  return std::make_unique<LeapNetwork>(settings, fields);
}

}  // namespace phasecast::learn
