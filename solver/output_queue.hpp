#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace phasecast {

/// Does a process's writing in order: in the background, or else at once. HDF5 is not thread-safe,
/// so whoever posts must `drain` before calling it directly.
class OutputQueue {
 public:
  /// It stays in the foreground unless MPI was started for several threads and a trajectory has one rank. On several,
  /// its calls of MPI could progress a GPU's halos from a thread without a CUDA context, which older UCX refuses.
  explicit OutputQueue(int ranks_per_trajectory);

  /// What `write` throws comes out of the future, or in the foreground at once, where the future is empty.
  std::future<void> post(std::function<void()> write);

  void drain();

 private:
  void serve(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::packaged_task<void()>> writes_;
  std::jthread thread_;
};

}  // namespace phasecast
