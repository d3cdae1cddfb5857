// Copies of the content that one loop sends most, as files in memory. The kernel sends a file's pages as they are,
// where it must copy a buffer for every reply.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "platform/file.h"
#include "server/core/content.h"

namespace orrery::server {

// What to send for a head and its content: `head_before`, and then the file's `bytes` from `offset` on.
struct HotReply {
  std::string_view head_before;  // Empty where the file has it too, which saves a system call.
  int file = -1;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

class HotFiles {
 public:
  // Counts one sending of `content`. The file lasts until the next call. Nothing where the content has not earned one.
  std::optional<HotReply> reply_for(std::string_view head, const SharedContent& content);

 private:
  // Content competes for the one slot that its place in memory picks: each sending scores for it, or against the
  // holder.
  struct Slot {
    std::weak_ptr<const Content> holder;
    int score = 0;
    platform::File file = {};
    std::string head_in_file = {};  // Before the content.
    std::string last_head = {};
    int head_repeats = 0;
  };
  static constexpr int kSlotBits = 6;

  std::array<Slot, 1 << kSlotBits> slots_;
};

}  // namespace orrery::server
