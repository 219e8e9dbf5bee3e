// Records a synthetic trajectory: synthetic_run OUT FRAMES_PER_CHECKPOINT [KEY=VALUE...]
// FILE_LIMIT=RANK:BYTES makes that rank's writes beyond that size fail, once MPI has started.

#include <sys/resource.h>

#include <cstdlib>
#include <cstring>

#include "core/mpi/run_ranks.hpp"
#include "tests/store/synthetic.hpp"

namespace phasecast::test {
namespace {

void limit_file_size(const Communicator& world) {
  const char* setting = std::getenv("FILE_LIMIT");
  if (setting == nullptr || std::stoi(setting) != world.rank()) return;
  const rlim_t bytes = std::stoull(std::strchr(setting, ':') + 1);
  const rlimit limit{bytes, bytes};
  if (setrlimit(RLIMIT_FSIZE, &limit) != 0) throw Error("cannot limit the size of files");
}

void record(const Communicator& world, const std::vector<std::string>& arguments) {
  limit_file_size(world);
  Session session(world, configure("time: {end: 5, save_every: 1}", {arguments.begin() + 2, arguments.end()}),
                  arguments[0]);
  if (session.recorder.complete()) return;
  session.recorder.take_state();
  const std::size_t step = std::stoul(arguments[1]), frames = session.config.schedule.times().size();
  while (step > 0 && session.recorder.frames() + step < frames) session.checkpoint_at(session.recorder.frames() + step);
  session.finish();
}

}  // namespace
}  // namespace phasecast::test

int main(int argc, char** argv) {
  using namespace phasecast;
  return run_ranks([&](const Communicator& world) {
    if (argc < 3) throw InputError("usage: synthetic_run OUT FRAMES_PER_CHECKPOINT [KEY=VALUE...]");
    test::record(world, {argv + 1, argv + argc});
  });
}
