#include "learn/train/reducer.hpp"

#include <stdexcept>

namespace phasecast::learn {

Buckets::Buckets(Reducer& reducer, std::span<float> gradients, const std::vector<std::size_t>& sizes)
    : reducer_(reducer), gradients_(gradients), starts_{0} {
  for (const std::size_t size : sizes) starts_.push_back(starts_.back() + size);
  if (starts_.back() != gradients.size()) throw std::logic_error("the parts do not fill the gradients");
  begin();
}

void Buckets::begin() {
  ready_from_ = starts_.size() - 1;
  ready_.assign(ready_from_, false);
  sent_from_ = gradients_.size();
}

void Buckets::mark_ready(std::size_t part) {
  if (ready_[part]) throw std::logic_error("a gradient came twice");
  ready_[part] = true;
  while (ready_from_ > 0 && ready_[ready_from_ - 1]) --ready_from_;
  while (sent_from_ > 0) {
    const std::size_t first = (sent_from_ - 1) / reducer_.bucket_values() * reducer_.bucket_values();
    if (first < starts_[ready_from_]) return;
    reducer_.start_sum(gradients_.subspan(first, sent_from_ - first));
    sent_from_ = first;
  }
}

void Buckets::finish() {
  if (ready_from_ > 0) throw std::logic_error("a gradient is missing");
  reducer_.join();
  begin();
}

void sum(Reducer& reducer, std::span<float> values) {
  Buckets buckets(reducer, values, {values.size()});
  buckets.mark_ready(0);
  buckets.finish();
}

}  // namespace phasecast::learn
