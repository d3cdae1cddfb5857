// Writes a record whose keys are fixed, as literal text between its values. A system is mostly short numbers
// and constant keys, and this writes them about twice as fast as `JsonWriter`, with the same bytes.
#pragma once

#include <cstring>
#include <memory>
#include <string>
#include <string_view>

#include "procedural/base/quat.h"

namespace orrery {

class RecordText {
 public:
  explicit RecordText(std::size_t expected_bytes) { grow(expected_bytes); }

  // Text that is JSON already.
  RecordText& put(std::string_view json) {
    char* const at = room(json.size());
    std::memcpy(at, json.data(), json.size());
    end_ = at + json.size();
    return *this;
  }
  RecordText& number(double value);
  // As `number`, and faster below 100.
  RecordText& count(int value);
  RecordText& string(std::string_view text);
  // A string that is known to need no escape.
  RecordText& word(std::string_view text);
  RecordText& vector(Vec3 v);
  RecordText& quaternion(Quat q);
  // Ends an array or an object whose every item has a comma after it.
  RecordText& close(std::string_view bracket) {
    if (end_ != text_.get() && end_[-1] == ',') --end_;
    return put(bracket);
  }

  std::string take();

 private:
  char* room(std::size_t bytes) {
    if (static_cast<std::size_t>(limit_ - end_) < bytes) grow(bytes);
    return end_;
  }
  [[gnu::noinline]] void grow(std::size_t bytes);

  std::unique_ptr<char[]> text_;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace orrery
