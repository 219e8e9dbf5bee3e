#pragma once

#include <cstddef>
#include <list>
#include <map>

namespace phasecast::learn {

/// Keeps the most recently used values whose costs add up to at most a bound, and always the very last.
template <class Key, class Value>
class BoundedCache {
 public:
  explicit BoundedCache(std::size_t bound) : bound_(bound) {}

  /// The reference lasts until the next call.
  template <class Make>
  const Value& get(const Key& key, std::size_t cost, const Make& make) {
    if (const auto found = places_.find(key); found != places_.end()) {
      entries_.splice(entries_.begin(), entries_, found->second);
      return entries_.front().value;
    }
    while (!entries_.empty() && held_ + cost > bound_) {
      held_ -= entries_.back().cost;
      places_.erase(entries_.back().key);
      entries_.pop_back();
    }
    entries_.push_front({key, cost, make()});
    places_[key] = entries_.begin();
    held_ += cost;
    return entries_.front().value;
  }

  std::size_t held() const { return held_; }

 private:
  struct Entry {
    Key key;
    std::size_t cost;
    Value value;
  };

  std::size_t bound_;
  std::size_t held_ = 0;
  std::list<Entry> entries_;  ///< Most recent first.
  std::map<Key, typename std::list<Entry>::iterator> places_;
};

}  // namespace phasecast::learn
