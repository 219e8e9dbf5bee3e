// NCCL against MPI, on one rank for each GPU. On one GPU a sum changes nothing, and only the order of the streams is
// tested.

#include <gmock/gmock.h>

#include "learn/gpu/nccl_reducer.hpp"
#include "learn/train/mpi_reducer.hpp"
#include "tests/learn/gradient_parts.hpp"
#include "tests/support/world.hpp"

namespace phasecast::learn {
namespace {

using test::world;

class Nccl : public testing::Test {
 protected:
  static constexpr std::size_t most_values = 1 << 22;

  Nccl() {
    check_cuda(cudaSetDevice(world().machine().rank()), "cudaSetDevice");
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
    check_cuda(cudaMalloc(&device_, most_values * sizeof(float)), "cudaMalloc");
    check_cuda(cudaMallocHost(&pinned_, 2 * most_values * sizeof(float)), "cudaMallocHost");
  }

  ~Nccl() override {
    cudaFreeHost(pinned_);
    cudaFree(device_);
    cudaStreamDestroy(stream);
  }

  std::span<float> on_gpu(std::size_t count) const { return {static_cast<float*>(device_), count}; }
  std::span<float> source(std::size_t count) const { return {static_cast<float*>(pinned_), count}; }
  std::span<float> result(std::size_t count) const { return {static_cast<float*>(pinned_) + most_values, count}; }

  void copy(std::span<const float> from, std::span<float> to) const {
    check_cuda(cudaMemcpyAsync(to.data(), from.data(), from.size_bytes(), cudaMemcpyDefault, stream),
               "cudaMemcpyAsync");
  }

  /// As a backward pass, with the parts in another order on each rank. The host waits for none of it.
  void queue_pass(Reducer& reducer, const Parts& parts) const {
    const std::size_t count = parts.total();
    Buckets buckets(reducer, on_gpu(count), parts.sizes);
    for (const std::size_t part : parts.order(world().rank())) {
      copy(parts.of(source(count), part), parts.of(on_gpu(count), part));
      buckets.mark_ready(part);
    }
    buckets.finish();
    copy(on_gpu(count), result(count));
  }

  void expect_sum_of_mpi(Reducer& reducer, std::size_t count, int seed, const std::function<void()>& launch) const {
    std::vector<float> expected = gradients_of(world().rank() + 1000 * seed, count);
    std::ranges::copy(expected, source(count).begin());
    launch();
    reducer.wait();
    MpiReducer mpi(world());
    sum(mpi, expected);
    std::vector<float> found(result(count).begin(), result(count).end());
    const auto close = [](float one, float other) { return std::abs(one - other) < 2e-6 * world().size(); };
    EXPECT_TRUE(std::ranges::equal(found, expected, close)) << seed;
    mpi.agree(found);
    EXPECT_TRUE(std::ranges::equal(found, result(count))) << "the ranks' bits differ";
  }

  cudaStream_t stream = nullptr;

 private:
  void *device_ = nullptr, *pinned_ = nullptr;
};

TEST_F(Nccl, SumsAsMpiDoesWhileThePartsArrive) {
  NcclReducer reducer(world(), stream, 100'001);
  for (int seed = 0; seed < 8; ++seed) {
    const Parts parts = draw_parts(seed, seed % 2 == 0 ? 300'000 : 3);
    expect_sum_of_mpi(reducer, parts.total(), seed, [&] { queue_pass(reducer, parts); });
  }
}

TEST_F(Nccl, SumsNewValuesEachTimeAGraphIsLaunched) {
  NcclReducer reducer(world(), stream, 100'001);
  const Parts parts{{250'000, 7, 180'000, 64}};
  const auto plain = [&] { queue_pass(reducer, parts); };
  expect_sum_of_mpi(reducer, parts.total(), 0, plain);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t launchable = nullptr;
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "cudaStreamBeginCapture");
  plain();
  check_cuda(cudaStreamEndCapture(stream, &graph), "cudaStreamEndCapture");
  check_cuda(cudaGraphInstantiateWithFlags(&launchable, graph, 0), "cudaGraphInstantiateWithFlags");
  for (int seed = 1; seed < 4; ++seed) {
    expect_sum_of_mpi(reducer, parts.total(), seed,
                      [&] { check_cuda(cudaGraphLaunch(launchable, stream), "cudaGraphLaunch"); });
    expect_sum_of_mpi(reducer, parts.total(), seed + 10, plain);
  }
  check_cuda(cudaGraphExecDestroy(launchable), "cudaGraphExecDestroy");
  check_cuda(cudaGraphDestroy(graph), "cudaGraphDestroy");
}

TEST_F(Nccl, AgreesOnTheFirstRanksValues) {
  constexpr std::size_t count = 1001;
  NcclReducer reducer(world(), stream);
  std::ranges::copy(gradients_of(world().rank(), count), source(count).begin());
  copy(source(count), on_gpu(count));
  reducer.agree(on_gpu(count));
  copy(on_gpu(count), result(count));
  reducer.wait();
  EXPECT_TRUE(std::ranges::equal(result(count), gradients_of(0, count)));
}

}  // namespace
}  // namespace phasecast::learn
