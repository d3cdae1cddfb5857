// Writes canonical JSON (RFC 8785) straight into a string, with no tree in between.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "procedural/base/quat.h"

namespace orrery {

// A number as JavaScript prints it. JSON has no NaN or infinity, so the caller rules them out; they come out as null.
void append_json_number(std::string& out, double number);
std::string number_text(double number);
// A byte that is not UTF-8 comes out as U+FFFD.
void append_json_string(std::string& out, std::string_view text);
// RFC 8785's order of keys: by UTF-16 code units.
bool json_key_less(std::string_view a, std::string_view b);

// The caller gives each object's keys in sorted order. Use `Json` where they are not known in advance.
class JsonWriter {
 public:
  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& value(std::nullptr_t) { return canonical("null"); }
  JsonWriter& value(bool flag) { return canonical(flag ? "true" : "false"); }
  JsonWriter& value(double number);
  JsonWriter& value(std::integral auto number) { return value(static_cast<double>(number)); }
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(Vec3 v) { return begin_array().value(v.x).value(v.y).value(v.z).end_array(); }
  JsonWriter& value(Quat q) { return begin_array().value(q.x).value(q.y).value(q.z).value(q.w).end_array(); }
  template <typename T>
  JsonWriter& value(const std::optional<T>& maybe) {
    return maybe ? value(*maybe) : value(nullptr);
  }
  // A value that is canonical JSON already.
  JsonWriter& canonical(std::string_view json);

  template <typename T>
  JsonWriter& member(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  void reserve(std::size_t bytes) { out_.reserve(bytes); }
  std::string take() { return std::move(out_); }

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  void separate();

  std::string out_;
  bool after_value_ = false;
};

}  // namespace orrery
