#include "learn/gpu/gpu.hpp"

#include <ATen/Context.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <fmt/core.h>

#include "learn/gpu/nccl_reducer.hpp"
#include "learn/train/flat.hpp"

namespace phasecast::learn {
namespace {

Device::Traits traits_of(const Gpu& gpu, bool mixed) {
  const bool bf16 = mixed && gpu.has_bf16;
  return {.name = fmt::format("GPU {}, {}, in {}", gpu.index, gpu.name, bf16 ? "mixed precision" : "float32"),
          .gpu = gpu.index,
          .staged = true,
          .bf16 = bf16};
}

Work record(const Work& work, const c10::cuda::MempoolId_t& pool) {
  // A graph cannot use the memory that the plain runs have left in the cache.
  c10::cuda::device_synchronize();
  c10::cuda::CUDACachingAllocator::emptyCache();
  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  // In the default mode, CUDA calls by NCCL's or MPI's threads would spoil the capture.
  graph->capture_begin(pool, cudaStreamCaptureModeThreadLocal);
  work();
  graph->capture_end();
  graph->replay();
  return [graph] { graph->replay(); };
}

class CudaDevice final : public Device {
 public:
  CudaDevice(const Gpu& gpu, bool mixed)
      : Device(traits_of(gpu, mixed)),
        stream_(c10::cuda::getStreamFromPool(/*isHighPriority=*/false, static_cast<c10::DeviceIndex>(gpu.index))),
        current_(stream_) {
    check_cuda(cudaSetDevice(gpu.index), "cudaSetDevice");  // Makes its context, so that a busy GPU fails here.
    at::globalContext().setAllowTF32CuDNN(mixed);
    at::globalContext().setDeterministicCuDNN(true);  // A resumed training is to reach the same bits.
  }

  std::unique_ptr<Reducer> connect(const Communicator& ranks) const override {
    return std::make_unique<NcclReducer>(ranks, stream_.stream());
  }

  Recorder recorder() const override {
    // Graphs may share a pool in any order, since each leaves its results in tensors that were made outside it.
    return [pool = at::cuda::graph_pool_handle()](const Work& work) { return record(work, pool); };
  }

  void edit(std::span<float> values, const std::function<void(std::span<float>)>& change) const override {
    const at::Tensor host = borrow(values, {std::ssize(values)}), copy = host.to(stream_.device());
    change(values_of(copy));
    host.copy_(copy);
  }

 private:
  c10::cuda::CUDAStream stream_;  ///< Does all the work but NCCL's. The default stream cannot be captured.
  c10::cuda::CUDAStreamGuard current_;
};

}  // namespace

Gpu find_gpu(int local_rank) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    throw Error(
        fmt::format("CUDA finds no GPU ({})", cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status)));
  }
  const int index = local_rank % count;
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, index), "cudaGetDeviceProperties");
  return {index,
          {std::begin(properties.uuid.bytes), std::end(properties.uuid.bytes)},
          properties.name,
          properties.major >= 8};
}

std::unique_ptr<Device> open_gpu(const Gpu& gpu, bool mixed) { return std::make_unique<CudaDevice>(gpu, mixed); }

}  // namespace phasecast::learn
