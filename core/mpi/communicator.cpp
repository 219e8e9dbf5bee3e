#include "core/mpi/communicator.hpp"

#include <fmt/core.h>

#include <array>

namespace phasecast {

void check_mpi(int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error(fmt::format("{} failed: {}", call, text.data()));
}

Communicator::Communicator(MPI_Comm original)
    : Communicator([&](MPI_Comm* copy) { check_mpi(MPI_Comm_dup(original, copy), "MPI_Comm_dup"); }) {}

Communicator::Communicator(const std::function<void(MPI_Comm*)>& create) {
  create(&handle_);
  check_mpi(MPI_Comm_set_errhandler(handle_, MPI_ERRORS_RETURN), "MPI_Comm_set_errhandler");
  check_mpi(MPI_Comm_rank(handle_, &rank_), "MPI_Comm_rank");
  check_mpi(MPI_Comm_size(handle_, &size_), "MPI_Comm_size");
}

Communicator::~Communicator() { MPI_Comm_free(&handle_); }

Communicator Communicator::machine() const {
  return Communicator([&](MPI_Comm* part) {
    check_mpi(MPI_Comm_split_type(handle_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, part), "MPI_Comm_split_type");
  });
}

void Communicator::barrier() const { check_mpi(MPI_Barrier(handle_), "MPI_Barrier"); }

void Communicator::broadcast(std::string& text, int from) const {
  int length = static_cast<int>(text.size());
  check_mpi(MPI_Bcast(&length, 1, MPI_INT, from, handle_), "MPI_Bcast");
  text.resize(length);
  check_mpi(MPI_Bcast(text.data(), length, MPI_CHAR, from, handle_), "MPI_Bcast");
}

void Communicator::together(const std::function<void()>& work) const {
  std::string message;
  ExitCode code = ExitCode::done;
  try {
    work();
  } catch (const std::exception& error) {
    message = error.what();
    code = exit_code(error);
  }
  const int first_failed = reduced(code == ExitCode::done ? size_ : rank_, MPI_MIN);
  if (first_failed == size_) return;
  broadcast(message, first_failed);
  const int agreed = reduced(rank_ == first_failed ? static_cast<int>(code) : 0, MPI_MAX);
  throw CollectiveError(message, static_cast<ExitCode>(agreed));
}

void Communicator::on_root(const std::function<void()>& work) const {
  together([&] {
    if (is_root()) work();
  });
}

}  // namespace phasecast
