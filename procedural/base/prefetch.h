#pragma once

#include <cstddef>

namespace orrery {

// Starts to bring a whole object into the CPU's caches, for a loop that will reach it soon.
template <typename Object>
void prefetch(const Object& object) {
  constexpr std::size_t kCacheLineBytes = 64;
  for (std::size_t at = 0; at < sizeof object; at += kCacheLineBytes)
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + at);
}

}  // namespace orrery
