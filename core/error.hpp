#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace phasecast {

enum class ExitCode : int { done = 0, failure = 1, bad_input = 2, diverged = 3, stopped = 75 };

/// A failure with a message for the user and the exit code that it calls for.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, ExitCode code = ExitCode::failure)
      : std::runtime_error(message), code_(code) {}
  ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

/// Something that the user can correct: a setting, an input file or an output path.
class InputError : public Error {
 public:
  explicit InputError(const std::string& message) : Error(message, ExitCode::bad_input) {}
};

ExitCode exit_code(const std::exception& error);

/// Prints the error on standard error and returns its exit code.
int report(const std::exception& error);

}  // namespace phasecast
