#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "learn/forecast/options.hpp"

// What the two workers' command lines share.

namespace phasecast::learn {

/// CLI::Range lets "nan" through.
CLI::Validator number_from(double lowest, double highest = 1e15);

/// Adds the command `forecast`, whose parsing fills `options`.
CLI::App& add_forecast(CLI::App& app, ForecastOptions& options);

/// Gives the exit code if nothing is left to do: after help, or after an error, which it reports.
std::optional<int> parse(CLI::App& app, int argc, char** argv);

}  // namespace phasecast::learn
