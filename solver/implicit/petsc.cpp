#include "solver/implicit/petsc.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <sstream>

namespace phasecast {
namespace {

thread_local std::string latest_message = "start failed";

/// PETSc calls this at an error's origin, and again from each of its callers.
PetscErrorCode note_error(MPI_Comm /*ranks*/, int /*line*/, const char* function, const char* /*file*/,
                          PetscErrorCode code, PetscErrorType type, const char* message, void* /*context*/) {
  if (type == PETSC_ERROR_INITIAL)
    latest_message = std::string(function) + ": " + (message != nullptr ? message : "failed");
  return code;
}

}  // namespace

void check(PetscErrorCode status) {
  if (status != petsc_success) throw Error("PETSc's " + latest_message);
}

PetscRuntime::PetscRuntime(const Communicator& ranks, const std::string& options) {
  // PETSc's signal handler would end the run where ours stops it with a checkpoint.
  std::istringstream line("phasecast -no_signal_handler -options_left 0 " + options);
  words_.assign(std::istream_iterator<std::string>(line), {});
  for (std::string& word : words_) arguments_.push_back(word.data());
  arguments_.push_back(nullptr);
  int count = static_cast<int>(words_.size());
  char** arguments = arguments_.data();
  PETSC_COMM_WORLD = ranks.handle();
  check(PetscInitialize(&count, &arguments, nullptr, nullptr));
  check(PetscPushErrorHandler(note_error, nullptr));
}

PetscRuntime::~PetscRuntime() { static_cast<void>(PetscFinalize()); }

std::vector<std::string> PetscRuntime::unused_options() const {
  PetscInt count = 0;
  char** names = nullptr;
  char** values = nullptr;
  check(PetscOptionsLeftGet(nullptr, &count, &names, &values));
  std::vector<std::string> unused;
  for (const char* name : std::span(names, count)) {
    const std::string option = std::string("-") + name;
    if (option != "-options_left" && std::ranges::count(words_, option) > 0) unused.push_back(option);
  }
  check(PetscOptionsLeftRestore(nullptr, &count, &names, &values));
  return unused;
}

}  // namespace phasecast
