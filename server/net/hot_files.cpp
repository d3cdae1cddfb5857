#include "server/net/hot_files.h"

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
// The same for the system calls that a head in the file saves. An HTTP head has the date, so it lasts a second at most.
constexpr int kHotHeadRepeats = 64;

// A file is never written again, so pages that a socket still holds stay right after it is closed.
platform::File write_memory_file(std::string_view head, std::string_view bytes) {
  platform::File file;
  if (file.create_in_memory("orrery-hot") != 0 || file.write(head) != 0 || file.write(bytes) != 0) file.close();
  return file;
}

}  // namespace

std::optional<HotReply> HotFiles::reply_for(std::string_view head, const SharedContent& content) {
  if (content->bytes.size() < kLeastHotFileBytes || content->bytes.size() > kMostHotFileBytes) return std::nullopt;
  const std::uint64_t mixed = reinterpret_cast<std::uintptr_t>(content.get()) * std::uint64_t{0x9e3779b97f4a7c15};
  Slot& slot = slots_[mixed >> (64 - kSlotBits)];
  if (const SharedContent holder = slot.holder.lock(); holder != content) {
    if (holder && --slot.score > 0) return std::nullopt;
    slot = {content};
  }
  slot.score = std::min(slot.score + 1, kHighestHotScore);
  if (slot.score == kHotScore && !slot.file.is_open()) slot.file = write_memory_file(slot.head_in_file, content->bytes);
  if (!slot.file.is_open()) return std::nullopt;

  if (head != slot.head_in_file) {
    slot.head_repeats = head == slot.last_head ? slot.head_repeats + 1 : 0;
    slot.last_head = head;
    if (slot.head_repeats < kHotHeadRepeats)
      return HotReply{head, slot.file.descriptor(), slot.head_in_file.size(), content->bytes.size()};
    slot.head_repeats = 0;
    slot.head_in_file = head;
    slot.file = write_memory_file(head, content->bytes);
    if (!slot.file.is_open()) return std::nullopt;
  }
  slot.last_head.clear();
  return HotReply{{}, slot.file.descriptor(), 0, head.size() + content->bytes.size()};
}

}  // namespace orrery::server
