// For measurements only: nothing in the service is decided by it.
#pragma once

#include <chrono>

namespace orrery::server {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count(); }

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace orrery::server
