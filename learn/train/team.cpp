#include "learn/train/team.hpp"

namespace phasecast::learn {

Team::Team(const Communicator& world, const Device& device, double timeout_seconds) : world_(world), device_(device) {
  if (world.size() > 1) {
    watchdog_.emplace("training; a rank or the network has failed, or --timeout is too short",
                      std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(timeout_seconds)));
  }
  guard([&] { reducer_ = device.connect(world); });
}

void Team::guard(const Work& work) {
  if (!watchdog_) return work();
  try {
    watchdog_->guard(work);
  } catch (const CollectiveError&) {
    throw;
  } catch (const std::exception& error) {
    // Unwinding would close the reducer, which waits for the other ranks.
    MPI_Abort(MPI_COMM_WORLD, report(error));
  }
}

void Team::progressed() {
  if (watchdog_) watchdog_->renew();
}

}  // namespace phasecast::learn
