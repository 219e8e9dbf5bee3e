#include "learn/gpu/gpu.hpp"

namespace phasecast::learn {
namespace {

[[noreturn]] void refuse() { throw Error("this build lacks " PHASECAST_GPU_LACKS); }

}  // namespace

Gpu find_gpu(int /*local_rank*/) { refuse(); }

std::unique_ptr<Device> open_gpu(const Gpu& /*gpu*/, bool /*mixed*/) { refuse(); }

}  // namespace phasecast::learn
