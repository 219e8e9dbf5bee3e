#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>

#include "core/error.hpp"

namespace phasecast {

/// An error that every rank is throwing at the same point, so the job can end in order and say it once.
class CollectiveError : public Error {
 public:
  using Error::Error;
};

/// Throws unless `status` is MPI_SUCCESS.
void check_mpi(int status, const char* call);

template <class T>
MPI_Datatype mpi_type() {
  if constexpr (std::is_same_v<T, float>) {
    return MPI_FLOAT;
  } else if constexpr (std::is_same_v<T, double>) {
    return MPI_DOUBLE;
  } else if constexpr (std::is_same_v<T, int>) {
    return MPI_INT;
  } else if constexpr (std::is_same_v<T, std::uint64_t>) {
    return MPI_UINT64_T;
  } else {
    static_assert(std::is_same_v<T, std::int64_t>);
    return MPI_INT64_T;
  }
}

/// Owns a duplicate of an MPI communicator. Every member that communicates is collective.
class Communicator {
 public:
  explicit Communicator(MPI_Comm original);
  ~Communicator();
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  MPI_Comm handle() const { return handle_; }
  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }

  /// The ranks that share this rank's machine.
  Communicator machine() const;

  void barrier() const;
  void broadcast(std::string& text, int from = 0) const;

  template <class T>
  void all_reduce(std::span<T> values, MPI_Op operation) const {
    if (size_ == 1) return;
    check_mpi(
        MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), mpi_type<T>(), operation, handle_),
        "MPI_Allreduce");
  }

  template <class T>
  T reduced(T value, MPI_Op operation) const {
    all_reduce(std::span<T>(&value, 1), operation);
    return value;
  }

  /// Runs `work`, which must not communicate. If it throws on any rank, every rank throws the
  /// lowest such rank's error as a CollectiveError.
  void together(const std::function<void()>& work) const;

  /// As `together`, but only the root runs `work`.
  void on_root(const std::function<void()>& work) const;

 private:
  /// Takes over the communicator that `create` makes.
  explicit Communicator(const std::function<void(MPI_Comm*)>& create);

  MPI_Comm handle_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace phasecast
