#include "solver/device/memory.hpp"

#include <Kokkos_Core.hpp>

namespace phasecast::device {
namespace {

using DeviceSpace = Kokkos::DefaultExecutionSpace::memory_space;

template <class T, class Space>
using Borrowed = Kokkos::View<T*, Space, Kokkos::MemoryUnmanaged>;

template <class To, class From>
void copy(void* to, const void* from, std::size_t bytes) {
  Kokkos::deep_copy(Borrowed<char, To>(static_cast<char*>(to), bytes),
                    Borrowed<const char, From>(static_cast<const char*>(from), bytes));
}

template <class Space>
std::shared_ptr<void> allocate_in(const std::string& label, std::size_t bytes) {
  const auto view = std::make_shared<Kokkos::View<double*, Space>>(label, bytes / sizeof(double) + 1);
  return {view, view->data()};
}

}  // namespace

#ifdef KOKKOS_ENABLE_CUDA

using PinnedSpace = Kokkos::CudaHostPinnedSpace;

Runtime::Runtime(const Communicator& ranks) {
  const int local_rank = ranks.machine().rank();
  int count = 0;
  ranks.together([&] {
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess)
      throw InputError(std::string("--device gpu: found no GPU: ") + cudaGetErrorString(status));
  });
  Kokkos::initialize(
      Kokkos::InitializationSettings().set_device_id(local_rank % count).set_num_threads(1).set_disable_warnings(true));
  const Kokkos::Cuda gpu;
  name_ =
      "GPU " + std::to_string(gpu.cuda_device()) + " of " + std::to_string(count) + ", " + gpu.cuda_device_prop().name;
}

Runtime::~Runtime() { Kokkos::finalize(); }

#else

using PinnedSpace = Kokkos::HostSpace;

Runtime::Runtime(const Communicator& /*ranks*/) : name_("the CPU, in a GPU's place") {}

Runtime::~Runtime() = default;

#endif

std::shared_ptr<void> allocate(const std::string& label, std::size_t bytes, Place place) {
  try {
    return place == Place::device ? allocate_in<DeviceSpace>(label, bytes) : allocate_in<PinnedSpace>(label, bytes);
  } catch (const std::exception& error) {
    throw InputError(std::string("grid.size: does not fit the GPU; use a smaller grid or more GPUs. ") + error.what());
  }
}

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  copy<DeviceSpace, Kokkos::HostSpace>(to, from, bytes);
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  copy<Kokkos::HostSpace, DeviceSpace>(to, from, bytes);
}

void copy_on_device(void* to, const void* from, std::size_t bytes) { copy<DeviceSpace, DeviceSpace>(to, from, bytes); }

void wait() { Kokkos::fence(); }

}  // namespace phasecast::device
