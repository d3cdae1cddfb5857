// A bounded cache of derived values, safe across threads. It never changes a result: whatever it holds can be made
// again from its key.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "procedural/base/mutex.h"

namespace orrery {

template <typename Value>
class Memo {
 public:
  using Shared = std::shared_ptr<const Value>;

  // A capacity of 0 keeps nothing.
  explicit Memo(std::size_t capacity) : capacity_(capacity) {}

  Shared find(std::string_view key) {
    const MutexGuard guard(mutex_);
    const auto found = places_.find(key);
    if (found == places_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, found->second);
    return found->second->second;
  }

  // Values are made outside the lock, so two threads may both bring one. They are equal, and the first stays.
  Shared keep(std::string key, Shared value) {
    const MutexGuard guard(mutex_);
    if (capacity_ == 0 || places_.contains(key)) return value;
    if (recent_.size() == capacity_) {
      places_.erase(recent_.back().first);
      recent_.pop_back();
    }
    recent_.emplace_front(std::move(key), value);
    places_.emplace(recent_.front().first, recent_.begin());
    return value;
  }

  std::size_t size() const {
    const MutexGuard guard(mutex_);
    return recent_.size();
  }

 private:
  using Entries = std::list<std::pair<std::string, Shared>>;

  std::size_t capacity_;
  mutable Mutex mutex_;
  Entries recent_;  // The most recently used comes first.
  std::map<std::string_view, typename Entries::iterator> places_;
};

}  // namespace orrery
