#include "procedural/base/record_text.h"

#include <algorithm>
#include <cassert>

#include "procedural/base/json_scalars.h"
#include "procedural/base/json_writer.h"
#include "procedural/base/speed_hints.h"

namespace orrery {
namespace {

bool needs_no_escapes(std::string_view text) {
  for (const char c : text) {
    if (!stands_as_is_in_json(c)) return false;
  }
  return true;
}

}  // namespace

ORRERY_INLINE_CALLS RecordText& RecordText::number(double value) {
  end_ = write_json_number(room(kJsonNumberRoomBytes), value);
  return *this;
}

ORRERY_INLINE_CALLS RecordText& RecordText::count(int value) {
  if (value < 0 || value > 99) return number(value);
  char* at = room(2);
  *at = static_cast<char>('0' + value / 10);
  at += value >= 10 ? 1 : 0;
  *at = static_cast<char>('0' + value % 10);
  end_ = at + 1;
  return *this;
}

RecordText& RecordText::string(std::string_view text) {
  if (needs_no_escapes(text)) return word(text);
  std::string escaped;
  append_json_string(escaped, text);
  return put(escaped);
}

ORRERY_INLINE_CALLS RecordText& RecordText::word(std::string_view text) {
  assert(needs_no_escapes(text));
  char* const at = room(text.size() + 2);
  at[0] = at[text.size() + 1] = '"';
  end_ = at + text.size() + 2;
  std::copy(text.begin(), text.end(), at + 1);
  return *this;
}

RecordText& RecordText::vector(Vec3 v) {
  return put("[").number(v.x).put(",").number(v.y).put(",").number(v.z).put("]");
}

RecordText& RecordText::quaternion(Quat q) {
  return put("[").number(q.x).put(",").number(q.y).put(",").number(q.z).put(",").number(q.w).put("]");
}

void RecordText::grow(std::size_t bytes) {
  const std::size_t capacity = 2 * static_cast<std::size_t>(limit_ - text_.get()) + bytes;
  std::unique_ptr<char[]> larger(new char[capacity]);  // Left unfilled.
  end_ = std::copy(text_.get(), end_, larger.get());
  limit_ = larger.get() + capacity;
  text_ = std::move(larger);
}

// A record may be cached for long, so it gives back the room that it did not need.
std::string RecordText::take() { return {text_.get(), end_}; }

}  // namespace orrery
