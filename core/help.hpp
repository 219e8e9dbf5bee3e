#pragma once

#include <CLI/CLI.hpp>
#include <memory>

namespace phasecast {

/// Prints the footers of an app and of all its commands as they are written. CLI11 would wrap them, after which an
/// example cannot be pasted into a shell.
inline void keep_examples_whole(CLI::App& app) {
  struct Formatter : CLI::Formatter {
    std::string make_footer(const CLI::App* /*command*/) const override { return ""; }
    std::string make_help(const CLI::App* command, std::string name, CLI::AppFormatMode mode) const override {
      const std::string help = CLI::Formatter::make_help(command, std::move(name), mode);
      return mode == CLI::AppFormatMode::Sub ? help : help + CLI::Formatter::make_footer(command);
    }
  };
  app.formatter(std::make_shared<Formatter>());
  for (CLI::App* command : app.get_subcommands({})) keep_examples_whole(*command);
}

}  // namespace phasecast
