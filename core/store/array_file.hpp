#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/store/runs.hpp"

namespace phasecast {

/// An array of floating-point numbers in someone else's file. Its faults give an InputError that names it.
class ArrayFile {
 public:
  virtual ~ArrayFile() = default;

  const std::string& name() const { return name_; }

  /// As its writer saw it.
  const Sizes& shape() const { return shape_; }

  /// Something that is given for each axis of `shape`, put in the file's order: the slowest axis first.
  template <class T>
  std::vector<T> as_stored(const std::vector<T>& per_axis) const {
    return fortran_order_ ? std::vector<T>(per_axis.rbegin(), per_axis.rend()) : per_axis;
  }

  /// Reads no more of the file than it must. The box's axes and the values are in the file's order.
  virtual void read(const Box& box, std::span<double> values) = 0;

  /// `cause` follows the array's name.
  [[noreturn]] void fail(const std::string& cause) const;

 protected:
  ArrayFile(std::string name, Sizes shape, bool fortran_order);

 private:
  std::string name_;
  Sizes shape_;
  bool fortran_order_;
};

/// How an array lies in a plain binary file.
struct BinaryLayout {
  Sizes shape{};
  Index value_bytes = 4;  ///< 4 or 8.
  bool big_endian = false;
  bool fortran_order = false;
  Index offset = 0;       ///< The bytes before the first value.
  bool integers = false;  ///< Signed ones, in place of floating-point numbers.
};

class BinaryArray final : public ArrayFile {
 public:
  /// Refuses a file that is too short.
  BinaryArray(const std::filesystem::path& file, const BinaryLayout& layout);

  /// What the file holds after the array.
  Index spare_bytes() const { return spare_bytes_; }

  void read(const Box& box, std::span<double> values) override;

 private:
  void read_run(Index first, std::span<double> values);

  Descriptor descriptor_;
  BinaryLayout layout_;
  Index spare_bytes_ = 0;
  std::vector<char> buffer_;
};

/// "[3, 64, 64]"
std::string shape_text(const Sizes& shape);

/// Up to `count` bytes from the start of a file. Refuses a folder or a pipe.
std::string first_bytes(const std::filesystem::path& file, Index count);

}  // namespace phasecast
