#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace phasecast {

/// The programs that do the driver's heavy work. They lie beside it.
enum class Worker { solver, learn };

/// The worker's path. If it was not built, throws an InputError that names the package it needs.
std::filesystem::path worker_path(Worker worker);

/// Replaces this process with the worker, so that a launcher's ranks and signals reach it directly.
[[noreturn]] void become(Worker worker, std::vector<std::string> arguments);

}  // namespace phasecast
