#pragma once

#include <petscsys.h>

#include <string>
#include <vector>

#include "core/mpi/communicator.hpp"

namespace phasecast {

/// PETSC_SUCCESS, which PETSc 3.18 lacks.
constexpr PetscErrorCode petsc_success{};

/// Throws with PETSc's own message unless `status` is success.
void check(PetscErrorCode status);

/// Runs the body of one of PETSc's callbacks, through whose C frames no exception may pass.
template <class Work>
PetscErrorCode in_callback(const Work& work) noexcept {
  try {
    work();
    return petsc_success;
  } catch (const std::exception& error) {
    const std::string message = error.what();
    SETERRQ(PETSC_COMM_SELF, PETSC_ERR_LIB, "%s", message.c_str());
  }
}

/// Owns one PETSc object.
template <class Handle, PetscErrorCode (*Destroy)(Handle*)>
class Owned {
 public:
  Owned() = default;
  ~Owned() { static_cast<void>(Destroy(&handle_)); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;

  operator Handle() const { return handle_; }

  /// For the PETSc call that creates it.
  Handle* receive() { return &handle_; }

 private:
  Handle handle_ = nullptr;
};

/// Keeps PETSc running on `ranks`, with `options` as its command line.
class PetscRuntime {
 public:
  PetscRuntime(const Communicator& ranks, const std::string& options);
  ~PetscRuntime();
  PetscRuntime(const PetscRuntime&) = delete;
  PetscRuntime& operator=(const PetscRuntime&) = delete;

  /// Those of its options that nothing has asked for so far.
  std::vector<std::string> unused_options() const;

 private:
  std::vector<std::string> words_;
  std::vector<char*> arguments_;
};

}  // namespace phasecast
