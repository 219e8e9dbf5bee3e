#pragma once

namespace phasecast {

/// From now on SIGUSR1, SIGTERM and SIGINT ask this process to stop at its next checkpoint
/// instead of ending it. A second SIGINT ends it at once.
void listen_for_stop();

/// Whether such a signal has come. Ranks may hear it at different times, so agree before acting.
bool stop_requested();

}  // namespace phasecast
