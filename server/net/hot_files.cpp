#include "server/net/hot_files.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace orrery::server {
namespace {

// Below this, the second system call costs more than the copy. The upper bound keeps a loop's files under 16 MiB.
constexpr std::size_t kLeastHotFileBytes = 32 << 10;
constexpr std::size_t kMostHotFileBytes = 256 << 10;
// Making a file costs about as much as this many copies save.
constexpr int kHotScore = 16;
constexpr int kHighestHotScore = 4 * kHotScore;

// A file is never written again, so pages that a socket still holds stay right after it is closed.
int write_memory_file(const std::string& bytes) {
  const int file = memfd_create("orrery-hot", MFD_CLOEXEC);
  if (file < 0 || write(file, bytes.data(), bytes.size()) == std::ssize(bytes)) return file;
  close(file);
  return -1;
}

}  // namespace

HotFiles::~HotFiles() {
  for (const Slot& slot : slots_) {
    if (slot.file >= 0) close(slot.file);
  }
}

int HotFiles::file_for(const SharedContent& content) {
  if (content->bytes.size() < kLeastHotFileBytes || content->bytes.size() > kMostHotFileBytes) return -1;
  const std::uint64_t mixed = reinterpret_cast<std::uintptr_t>(content.get()) * std::uint64_t{0x9e3779b97f4a7c15};
  Slot& slot = slots_[mixed >> (64 - kSlotBits)];
  if (const SharedContent holder = slot.holder.lock(); holder != content) {
    if (holder && --slot.score > 0) return -1;
    if (slot.file >= 0) close(slot.file);
    slot = {content};
  }
  slot.score = std::min(slot.score + 1, kHighestHotScore);
  if (slot.score == kHotScore && slot.file < 0) slot.file = write_memory_file(content->bytes);
  return slot.file;
}

}  // namespace orrery::server
