#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace phasecast {

/// The programs that do the driver's work. They lie beside it.
enum class Worker { solver, learn, forecast, campaign, gpu };

/// A command whose arguments, --help included, are for another worker than the campaign's to parse.
struct WorkerCommand {
  const char* name;
  Worker worker;
  const char* summary;
};

inline constexpr std::array worker_commands{
    WorkerCommand{"simulate", Worker::solver, "Simulate one trajectory; also under mpirun or srun"},
    WorkerCommand{"train", Worker::learn, "Train one model; also under mpirun or srun"},
    WorkerCommand{"evaluate", Worker::learn, "Score a model beside persistence and linear extrapolation"},
    WorkerCommand{"forecast", Worker::forecast, "Advance a field with a trained model"},
    WorkerCommand{"self-test", Worker::learn, "Check and time training across GPUs or cores; under mpirun or srun"},
};

std::filesystem::path driver_path();

/// Where a user may put the packages of environment.yml, if those of the build are gone.
std::filesystem::path dependencies_folder();

/// The worker's path. If it was not built, or lacks a library, throws an Error that names what it needs.
std::filesystem::path worker_path(Worker worker);

/// Replaces this process with a program: the first of the arguments.
[[noreturn]] void execute(std::vector<std::string> arguments);

}  // namespace phasecast
