#include "core/stop_request.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

#include "core/error.hpp"

namespace phasecast {
namespace {

std::atomic<bool> requested{false};

void note_request(int /*signal*/) { requested = true; }

}  // namespace

void listen_for_stop() {
  for (const int signal : {SIGUSR1, SIGTERM, SIGINT}) {
    struct sigaction action{};
    action.sa_handler = note_request;
    action.sa_flags = static_cast<int>(SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0U));
    if (sigaction(signal, &action, nullptr) != 0) throw Error("cannot install a signal handler");
  }
}

bool stop_requested() { return requested; }

}  // namespace phasecast
