#include "platform/process_usage.h"

#include <dirent.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string>

namespace orrery::platform {
namespace {

std::optional<double> count_open_descriptors() {
  constexpr const char* kFolder = "/proc/self/fd";
  // Since Linux 6.2 the folder's size is the count, which spares a walk over every socket.
  if (struct stat status{}; ::stat(kFolder, &status) == 0 && status.st_size > 0) return status.st_size;
  DIR* const folder = opendir(kFolder);
  if (folder == nullptr) return std::nullopt;
  int count = -1;  // The walk's own is left out.
  while (const dirent* entry = readdir(folder)) count += entry->d_name[0] != '.';
  closedir(folder);
  return count;
}

}  // namespace

ProcessUsage read_process_usage() {
  ProcessUsage usage;
  timespec cpu{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
  usage.cpu_s = static_cast<double>(cpu.tv_sec) + static_cast<double>(cpu.tv_nsec) / 1e9;
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0)
    usage.max_descriptors = static_cast<double>(limit.rlim_cur);
  usage.open_descriptors = count_open_descriptors();
  usage.resident_bytes = read_resident_bytes();
  std::ifstream status("/proc/self/status");
  for (std::string name, value; std::getline(status, name, ':') && std::getline(status, value);) {
    const double number = std::strtod(value.c_str(), nullptr);
    if (name == "VmSize") usage.virtual_bytes = number * 1024;
    if (name == "Threads") usage.threads = number;
  }
  return usage;
}

std::optional<double> read_resident_bytes() {
  double virtual_pages = 0;
  double resident_pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> virtual_pages >> resident_pages)) return std::nullopt;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void limit_free_memory() {
#ifdef __GLIBC__
  constexpr int kMostFreeBytes = 2 << 20;  // Over twice the terrain kernel's workspace, which each patch frees.
  constexpr int kLeastMappedBytes =
      32 << 20;  // The most that glibc takes. Setting the other stops it rising by itself.
  mallopt(M_TRIM_THRESHOLD, kMostFreeBytes);
  mallopt(M_MMAP_THRESHOLD, kLeastMappedBytes);
#endif
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace orrery::platform
