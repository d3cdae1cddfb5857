// A bounded cache of derived values, safe across threads. It never changes a result: whatever it holds can be made
// again from its key.
#pragma once

#include <cstddef>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "procedural/base/mutex.h"

namespace orrery {

template <typename Value>
class Memo {
 public:
  using Shared = std::shared_ptr<const Value>;

  // It keeps at most `capacity` values, of at most `capacity_bytes` together.
  explicit Memo(std::size_t capacity, std::size_t capacity_bytes = std::numeric_limits<std::size_t>::max())
      : capacity_(capacity), capacity_bytes_(capacity_bytes) {}

  Shared find(std::string_view key) {
    const MutexGuard guard(mutex_);
    const auto found = places_.find(key);
    if (found == places_.end()) return nullptr;
    Entry& entry = *found->second;
    if (entry.reprieves < kMaxReprieves) ++entry.reprieves;
    return entry.value;
  }

  // Unlike `find`, it does not count as a use.
  bool contains(std::string_view key) const {
    const MutexGuard guard(mutex_);
    return places_.contains(key);
  }

  // Values are made outside the lock, so two threads may both bring one. They are equal, and the first stays.
  Shared keep(std::string key, Shared value, std::size_t bytes = 0) {
    std::list<Entry> evicted;  // Freed after the lock is released, since a sketch has megabytes to give back.
    const MutexGuard guard(mutex_);
    if (capacity_ == 0 || bytes > capacity_bytes_ || places_.contains(key)) return value;
    while (queue_.size() == capacity_ || bytes > capacity_bytes_ - bytes_) pass_oldest(evicted);
    queue_.push_back({std::move(key), value, bytes});
    places_.emplace(queue_.back().key, std::prev(queue_.end()));
    bytes_ += bytes;
    return value;
  }

  // From the oldest.
  std::vector<std::pair<std::string, Shared>> entries() const {
    const MutexGuard guard(mutex_);
    std::vector<std::pair<std::string, Shared>> all;
    for (const Entry& entry : queue_) all.emplace_back(entry.key, entry.value);
    return all;
  }

  std::size_t size() const {
    const MutexGuard guard(mutex_);
    return queue_.size();
  }

  std::size_t size_bytes() const {
    const MutexGuard guard(mutex_);
    return bytes_;
  }

 private:
  // Each use lets a value go round the queue once more, so what is in steady use outlasts a flood of values that are
  // used once (the generalised clock algorithm).
  static constexpr int kMaxReprieves = 16;

  struct Entry {
    std::string key;
    Shared value;
    std::size_t bytes = 0;
    int reprieves = 0;
  };

  void pass_oldest(std::list<Entry>& evicted) {
    Entry& oldest = queue_.front();
    if (oldest.reprieves-- > 0) return queue_.splice(queue_.end(), queue_, queue_.begin());
    bytes_ -= oldest.bytes;
    places_.erase(oldest.key);
    evicted.splice(evicted.end(), queue_, queue_.begin());
  }

  std::size_t capacity_;
  std::size_t capacity_bytes_;
  mutable Mutex mutex_;
  std::list<Entry> queue_;
  std::size_t bytes_ = 0;
  std::map<std::string_view, typename std::list<Entry>::iterator> places_;
};

}  // namespace orrery
