#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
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

/// The worker's path. If it was not built, throws an InputError that names the package it needs.
std::filesystem::path worker_path(Worker worker);

/// Refuses a program that the build did not find, or that has gone since.
void require_program(const std::filesystem::path& program, std::string_view package);

/// Replaces this process with a program: the first of the arguments.
[[noreturn]] void execute(std::vector<std::string> arguments);

}  // namespace phasecast
