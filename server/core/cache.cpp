#include "server/core/cache.h"

#include <cassert>
#include <utility>

namespace orrery::server {
namespace {

// A list node, a hash node, a shared buffer's header and the allocator's own words.
constexpr std::size_t kCacheEntryOverheadBytes = 256;
// Probation always keeps a fifth, so that new content has time to be asked for again.
constexpr std::size_t kProbationDivisor = 5;

}  // namespace

SharedContent Cache::find(std::string_view key, Encoding encoding) {
  const std::lock_guard lock(mutex_);
  const Index& index = by_encoding_[static_cast<std::size_t>(encoding)];
  const auto found = index.find(key);
  if (found == index.end()) return nullptr;
  protect(found->second);
  return found->second->content;
}

SharedContent Cache::peek(std::string_view key, Encoding encoding) const {
  const std::lock_guard lock(mutex_);
  const Index& index = by_encoding_[static_cast<std::size_t>(encoding)];
  const auto found = index.find(key);
  return found == index.end() ? nullptr : found->second->content;
}

void Cache::put(std::string_view key, SharedContent content) {
  assert(content && !key.empty());
  const std::size_t bytes = content->bytes.size() + key.size() + kCacheEntryOverheadBytes;
  if (bytes > capacity_bytes_ / kProbationDivisor) return;
  // These are made before the lock is taken, and freed after it is released.
  Entries added;
  added.push_back({std::string(key), std::move(content), bytes});
  Entries evicted;
  const std::lock_guard lock(mutex_);
  Index& index = by_encoding_[static_cast<std::size_t>(added.front().content->encoding)];
  if (!index.try_emplace(added.front().key, added.begin()).second) return;
  probation_.splice(probation_.begin(), added);
  total_bytes_ += bytes;
  while (total_bytes_ > capacity_bytes_) {
    // Protected content leaves a fifth free, and no entry is larger, so the new one is never what goes.
    assert(probation_.size() > 1);
    const auto oldest = std::prev(probation_.end());
    by_encoding_[static_cast<std::size_t>(oldest->content->encoding)].erase(oldest->key);
    total_bytes_ -= oldest->bytes;
    ++evictions_;
    evicted.splice(evicted.end(), probation_, oldest);
  }
  assert(is_consistent());
}

std::size_t Cache::size_bytes() const {
  const std::lock_guard lock(mutex_);
  return total_bytes_;
}

std::int64_t Cache::evictions() const {
  const std::lock_guard lock(mutex_);
  return evictions_;
}

void Cache::protect(Entries::iterator entry) {
  protected_.splice(protected_.begin(), entry->is_protected ? protected_ : probation_, entry);
  if (std::exchange(entry->is_protected, true)) return;
  protected_bytes_ += entry->bytes;
  while (protected_bytes_ > capacity_bytes_ - capacity_bytes_ / kProbationDivisor) {
    const auto oldest = std::prev(protected_.end());
    oldest->is_protected = false;
    protected_bytes_ -= oldest->bytes;
    probation_.splice(probation_.begin(), protected_, oldest);
  }
  assert(entry->is_protected && is_consistent());
}

bool Cache::is_consistent() const {
  return protected_bytes_ <= total_bytes_ && total_bytes_ <= capacity_bytes_ &&
         by_encoding_[0].size() + by_encoding_[1].size() == probation_.size() + protected_.size();
}

}  // namespace orrery::server
