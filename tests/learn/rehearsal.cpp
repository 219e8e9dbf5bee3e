// The CPU in a GPU's role. As in a CUDA graph, a replay repeats the recorded operations on the recorded tensors with
// the recorded numbers, no host code runs, and reading a tensor's value while recording is an error.

#include <ATen/core/LegacyTypeDispatch.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>

#include "learn/train/mpi_reducer.hpp"
#include "tests/learn/tested_device.hpp"

namespace phasecast::learn {
namespace {

/// LibTorch leaves this key free, and it comes after autograd and autocast.
constexpr c10::DispatchKey recording = c10::DispatchKey::Fake;

std::vector<Work>* tape = nullptr;

void record_operation(const c10::OperatorHandle& operation, c10::DispatchKeySet keys, torch::jit::Stack* stack) {
  if (operation.schema().name() == "aten::_local_scalar_dense") throw Error("a recording waits for the device");
  const auto last = [&](std::size_t count) { return torch::jit::last(*stack, count).vec(); };
  const torch::jit::Stack arguments = last(operation.schema().arguments().size());
  const c10::impl::ExcludeDispatchKeyGuard whole(recording);
  operation.redispatchBoxed(keys & c10::DispatchKeySet(c10::DispatchKeySet::FULL_AFTER, recording), stack);
  tape->emplace_back([operation, arguments, results = last(operation.schema().returns().size())] {
    torch::jit::Stack fresh = arguments;
    operation.callBoxed(fresh);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (!results[i].isTensor() || !results[i].toTensor().defined()) continue;
      if (!results[i].toTensor().is_alias_of(fresh[i].toTensor())) results[i].toTensor().copy_(fresh[i].toTensor());
    }
  });
}

TORCH_LIBRARY_IMPL(_, Fake, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<record_operation>());
}

/// Sums late, as a stream of its own may: between a bucket's start and the join, its values are not numbers.
class LateReducer final : public Reducer {
 public:
  explicit LateReducer(const Communicator& ranks) : mpi_(ranks, 500) {}

  std::size_t bucket_values() const override { return mpi_.bucket_values(); }
  void agree(std::span<float> values) override { mpi_.agree(values); }

  void start_sum(std::span<float> bucket) override {
    run([this, bucket] {
      started_.emplace_back(bucket, std::vector(bucket.begin(), bucket.end()));
      std::ranges::fill(bucket, NAN);
    });
  }

  void join() override {
    run([this] {
      for (const auto& [bucket, values] : std::exchange(started_, {})) {
        std::ranges::copy(values, bucket.begin());
        mpi_.start_sum(bucket);
      }
      mpi_.join();
    });
  }

 private:
  static void run(const Work& work) {
    work();
    if (tape != nullptr) tape->push_back(work);
  }

  MpiReducer mpi_;
  std::vector<std::pair<std::span<float>, std::vector<float>>> started_;
};

Work record(const Work& work) {
  std::vector<Work> operations;
  const c10::impl::IncludeDispatchKeyGuard through_the_recorder(recording);
  tape = &operations;
  work();
  tape = nullptr;
  return [operations = std::move(operations)] {
    const at::AutoDispatchBelowADInplaceOrView below_autograd;
    for (const Work& operation : operations) operation();
  };
}

class Rehearsal final : public Device {
 public:
  using Device::Device;
  std::unique_ptr<Reducer> connect(const Communicator& ranks) const override {
    return std::make_unique<LateReducer>(ranks);
  }
  Recorder recorder() const override { return record; }
};

}  // namespace

std::unique_ptr<Device> tested_device(bool mixed) {
  return std::make_unique<Rehearsal>(Device::Traits{.staged = true, .bf16 = mixed});
}

}  // namespace phasecast::learn
