#pragma once

// The device is Kokkos's default execution space: a GPU, or in the tests of a CPU build the host.
// Kernels are queued in order and return at once. Only the files in kernels/ include Kokkos.

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/mpi/communicator.hpp"

namespace phasecast::device {

/// Keeps the device in use.
class Runtime {
 public:
  /// Collective. A machine's ranks take its GPUs in turn; it is an error if one has none. Needs a KokkosRuntime.
  explicit Runtime(const Communicator& ranks);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  /// As "GPU 1 of 4, NVIDIA H100".
  const std::string& name() const { return name_; }

 private:
  std::string name_;
};

enum class Place { device, pinned_host };

/// Zeroed memory. Throws an InputError if there is no room.
std::shared_ptr<void> allocate(const std::string& label, std::size_t bytes, Place place);

// Each of these waits for all that is queued, and then for itself.
void copy_to_device(void* to, const void* from, std::size_t bytes);
void copy_to_host(void* to, const void* from, std::size_t bytes);
void copy_on_device(void* to, const void* from, std::size_t bytes);
void wait();

/// Room that only grows. The host must not read what `data` points to, unless it is pinned.
template <class T>
class Array {
 public:
  explicit Array(std::string label, std::size_t size = 0, Place place = Place::device)
      : label_(std::move(label)), place_(place) {
    reserve(size);
  }

  T* data() const { return static_cast<T*>(memory_.get()); }

  /// Growing loses the contents.
  T* reserve(std::size_t size) {
    if (size > size_) {
      memory_.reset();
      size_ = 0;  // In case there is no room.
      memory_ = allocate(label_, size * sizeof(T), place_);
      size_ = size;
    }
    return data();
  }

  const T* upload(std::span<const T> values) {
    copy_to_device(reserve(values.size()), values.data(), values.size_bytes());
    return data();
  }

  void download(std::span<T> values) const { copy_to_host(values.data(), data(), values.size_bytes()); }

 private:
  std::string label_;
  Place place_;
  std::size_t size_ = 0;
  std::shared_ptr<void> memory_;
};

/// The same, for values of any plain type, one kind at a time.
class Scratch {
 public:
  explicit Scratch(std::string label) : bytes_(std::move(label)) {}

  template <class T>
  T* reserve(std::size_t size) {
    return reinterpret_cast<T*>(bytes_.reserve(size * sizeof(T)));
  }

  template <class T>
  const T* upload(const std::vector<T>& values) {
    return reinterpret_cast<const T*>(bytes_.upload(std::as_bytes(std::span(values))));
  }

  template <class T>
  void download(std::span<T> values) const {
    bytes_.download(std::as_writable_bytes(values));
  }

 private:
  Array<std::byte> bytes_;
};

}  // namespace phasecast::device
