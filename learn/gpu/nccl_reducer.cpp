#include "learn/gpu/nccl_reducer.hpp"

#include <fmt/core.h>

namespace phasecast::learn {
namespace {

void check_nccl(ncclResult_t status, const char* call) {
  if (status == ncclSuccess) return;
  throw Error(
      fmt::format("{} failed: {}; NCCL_DEBUG=WARN in the environment tells more", call, ncclGetErrorString(status)));
}

ncclUniqueId shared_id(const Communicator& ranks) {
  ncclUniqueId id{};
  if (ranks.is_root()) check_nccl(ncclGetUniqueId(&id), "ncclGetUniqueId");
  check_mpi(MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, ranks.handle()), "MPI_Bcast");
  return id;
}

}  // namespace

void check_cuda(cudaError_t status, const char* call) {
  if (status != cudaSuccess) throw Error(fmt::format("{} failed: {}", call, cudaGetErrorString(status)));
}

NcclReducer::NcclReducer(const Communicator& ranks, cudaStream_t compute, std::size_t bucket_values)
    : ranks_(ranks.handle()), bucket_values_(bucket_values), compute_(compute) {
  // Without priority, a sum would queue behind the kernels that it is meant to run beside.
  int lowest = 0, highest = 0;
  check_cuda(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "cudaDeviceGetStreamPriorityRange");
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest), "cudaStreamCreateWithPriority");
  exchange_.reset(stream);

  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreateWithFlags");
  event_.reset(event);

  ncclComm_t nccl = nullptr;
  check_nccl(ncclCommInitRank(&nccl, ranks_.size(), shared_id(ranks_), ranks_.rank()), "ncclCommInitRank");
  nccl_.reset(nccl);
}

// A wait is for the event as last recorded, so one event serves for all. In a capture these are the graph's edges.
void NcclReducer::order(cudaStream_t leader, cudaStream_t follower) {
  check_cuda(cudaEventRecord(event_.get(), leader), "cudaEventRecord");
  check_cuda(cudaStreamWaitEvent(follower, event_.get(), 0), "cudaStreamWaitEvent");
}

void NcclReducer::start_sum(std::span<float> bucket) {
  order(compute_, exchange_.get());
  check_nccl(
      ncclAllReduce(bucket.data(), bucket.data(), bucket.size(), ncclFloat, ncclSum, nccl_.get(), exchange_.get()),
      "ncclAllReduce");
}

void NcclReducer::join() { order(exchange_.get(), compute_); }

void NcclReducer::agree(std::span<float> values) {
  order(compute_, exchange_.get());
  check_nccl(
      ncclBroadcast(values.data(), values.data(), values.size(), ncclFloat, /*root=*/0, nccl_.get(), exchange_.get()),
      "ncclBroadcast");
  join();
}

// After a network error NCCL's kernels never end, so a blocking wait would not either.
void NcclReducer::wait() {
  while (true) {
    const cudaError_t status = cudaStreamQuery(compute_);
    if (status == cudaErrorNotReady) (void)cudaGetLastError();  // Or LibTorch would take it for its next kernel's.
    ncclResult_t outcome = ncclSuccess;
    check_nccl(ncclCommGetAsyncError(nccl_.get(), &outcome), "ncclCommGetAsyncError");
    check_nccl(outcome, "an exchange through NCCL");
    if (status != cudaErrorNotReady) return check_cuda(status, "the GPU's work");
    // Another rank may need this one's MPI to progress before it reaches the exchange.
    int found = 0;
    check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, ranks_.handle(), &found, MPI_STATUS_IGNORE), "MPI_Iprobe");
  }
}

}  // namespace phasecast::learn
