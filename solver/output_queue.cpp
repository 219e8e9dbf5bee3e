#include "solver/output_queue.hpp"

#include <utility>

#include "core/mpi/communicator.hpp"

namespace phasecast {

OutputQueue::OutputQueue(int ranks_per_trajectory) {
  if (ranks_per_trajectory > 1) return;
  int level = 0;
  check_mpi(MPI_Query_thread(&level), "MPI_Query_thread");
  if (level == MPI_THREAD_MULTIPLE) thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

std::future<void> OutputQueue::post(std::function<void()> write) {
  if (!thread_.joinable()) {
    write();
    return {};
  }
  const std::lock_guard lock(mutex_);
  std::future<void> done = writes_.emplace_back(std::move(write)).get_future();
  posted_.notify_one();
  return done;
}

void OutputQueue::drain() {
  if (thread_.joinable()) post([] {}).get();
}

void OutputQueue::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (posted_.wait(lock, stop, [&] { return !writes_.empty(); })) {
    std::packaged_task<void()> task = std::move(writes_.front());
    writes_.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
}

}  // namespace phasecast
