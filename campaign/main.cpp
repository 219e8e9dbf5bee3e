#include <CLI/CLI.hpp>
#include <array>
#include <string_view>

#include "campaign/tools/commands.hpp"
#include "campaign/workers.hpp"
#include "core/error.hpp"

namespace phasecast {
namespace {

/// A command whose arguments, --help included, are a worker's to parse.
struct WorkerCommand {
  const char* name;
  Worker worker;
  const char* summary;
};

constexpr std::array worker_commands{
    WorkerCommand{"simulate", Worker::solver, "Simulate one trajectory; also under mpirun or srun"},
    WorkerCommand{"train", Worker::learn, "Train one model; also under mpirun or srun"},
    WorkerCommand{"evaluate", Worker::learn, "Score a model beside persistence and linear extrapolation"},
    WorkerCommand{"forecast", Worker::learn, "Advance a field with a trained model"},
};

void hand_over_if_worker_command(int argc, char** argv) {
  for (const WorkerCommand& command : worker_commands) {
    if (argc < 2 || std::string_view(argv[1]) != command.name) continue;
    // The solver does one thing, and so takes no command name.
    become(command.worker, {argv + (command.worker == Worker::solver ? 2 : 1), argv + argc});
  }
}

int drive(int argc, char** argv) {
  hand_over_if_worker_command(argc, argv);
  CLI::App app("Cahn-Hilliard simulations, and forecasters trained on them", "phasecast");
  app.set_version_flag("--version", PHASECAST_VERSION);
  app.require_subcommand(1);
  for (const WorkerCommand& command : worker_commands) app.add_subcommand(command.name, command.summary);
  add_tool_commands(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : static_cast<int>(ExitCode::bad_input);
  }
  return 0;
}

}  // namespace
}  // namespace phasecast

int main(int argc, char** argv) {
  try {
    return phasecast::drive(argc, argv);
  } catch (const std::exception& error) {
    return phasecast::report(error);
  }
}
