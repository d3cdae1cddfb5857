// What this process has used and may use, as Linux reports it.
#pragma once

#include <optional>

namespace orrery::platform {

// Those that are read from /proc are missing where it is, and while the process has no descriptor to spare.
struct ProcessUsage {
  double cpu_s = 0;
  double max_descriptors = 0;
  std::optional<double> open_descriptors;
  std::optional<double> resident_bytes;
  std::optional<double> virtual_bytes;
  std::optional<double> threads;
};

ProcessUsage read_process_usage();
// That one figure, at less cost.
std::optional<double> read_resident_bytes();

// Has the allocator give every free page back to the system.
void release_free_memory();
// That leaves the top of each thread's heap, where glibc would keep twice the largest block that was ever freed.
void limit_free_memory();

// Most systems start a process with 1,024 descriptors and let it ask for more.
void raise_descriptor_limit();

}  // namespace orrery::platform
