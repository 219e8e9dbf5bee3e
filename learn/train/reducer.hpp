#pragma once

#include <span>
#include <vector>

namespace phasecast::learn {

/// The exchange of gradients between the ranks of a data-parallel training. Values lie in the device's memory, and a
/// GPU does the work after the calls return. All ranks must make the same calls in the same order.
class Reducer {
 public:
  virtual ~Reducer() = default;

  /// The most values worth sending at once.
  virtual std::size_t bucket_values() const = 0;

  /// Once the device's earlier work is done, and beside its later work, replaces each value by its sum over the ranks,
  /// with the same bits on all of them.
  virtual void start_sum(std::span<float> bucket) = 0;

  /// Makes the device's later work wait for the sums.
  virtual void join() {}

  /// Gives every rank the first one's values, in order with the device's other work.
  virtual void agree(std::span<float> values) = 0;

  /// Returns when the device has done all its work. Throws if an exchange has failed.
  virtual void wait() {}
};

/// Sums a flat buffer of gradients during the backward pass, which finishes its parts roughly from last to first.
/// Whatever their order on each rank, the buckets go from last to first, each as soon as it is complete.
class Buckets {
 public:
  /// `gradients` holds consecutive parts of these `sizes`.
  Buckets(Reducer& reducer, std::span<float> gradients, const std::vector<std::size_t>& sizes);

  bool is_ready(std::size_t part) const { return ready_[part]; }
  void mark_ready(std::size_t part);

  /// Once every part is ready: joins the sums, and begins the next round.
  void finish();

 private:
  void begin();

  Reducer& reducer_;
  std::span<float> gradients_;
  std::vector<std::size_t> starts_;  ///< Of each part, and then the end.
  std::vector<bool> ready_;
  std::size_t ready_from_ = 0;  ///< This part and all after it are ready.
  std::size_t sent_from_ = 0;   ///< This value and all after it are being summed.
};

/// All of `values` as one part.
void sum(Reducer& reducer, std::span<float> values);

}  // namespace phasecast::learn
