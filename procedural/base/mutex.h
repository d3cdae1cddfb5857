// A lock that the core can use on every platform.
#pragma once

#if !defined(__wasm__)
#include <mutex>
#endif

namespace orrery {

#if defined(__wasm__)
// Each WebAssembly instance has one thread and its own memory.
struct Mutex {};
struct MutexGuard {
  explicit MutexGuard(Mutex&) {}
};
#else
using Mutex = std::mutex;
using MutexGuard = std::lock_guard<std::mutex>;
#endif

}  // namespace orrery
