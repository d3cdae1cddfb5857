// A JSON value, a strict reader, and its canonical bytes (RFC 8785).
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "procedural/base/result.h"

namespace orrery {

class JsonWriter;

class Json {
 public:
  struct Member;
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;  // Always in canonical order, each key once.

  Json();
  Json(std::nullptr_t);
  Json(bool flag);
  Json(double number);
  Json(std::integral auto number) : Json(static_cast<double>(number)) {}
  Json(std::string text);
  Json(std::string_view text);
  Json(const char* text);
  Json(Array items);
  template <typename T>
  Json(const std::optional<T>& maybe) : Json(maybe ? Json(*maybe) : Json()) {}
  // Sorts the members. Of two with one key, the last stays.
  static Json object(Object members);
  static Json object();

  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  // Each is null where the value is of another type.
  bool is_null() const { return std::holds_alternative<std::nullptr_t>(value_); }
  const bool* as_bool() const { return std::get_if<bool>(&value_); }
  const double* as_number() const { return std::get_if<double>(&value_); }
  const std::string* as_string() const { return std::get_if<std::string>(&value_); }
  const Array* as_array() const { return std::get_if<Array>(&value_); }
  const Object* as_object() const { return std::get_if<Object>(&value_); }
  // "null", "a boolean", "a number", "a string", "an array" or "an object", for messages.
  std::string_view type_name() const;

  const Json* find(std::string_view key) const;
  // A null value where the key is missing or this is no object, so that look-ups chain.
  const Json& operator[](std::string_view key) const;
  // Makes this an object if it is none.
  Json& set(std::string_view key, Json value);

  void write(JsonWriter& writer) const;
  std::string canonical() const;
  // The same order and numbers, indented for people.
  std::string indented() const;

  bool operator==(const Json& other) const;

 private:
  std::variant<std::nullptr_t, bool, double, std::string, Array, Object> value_;
};

struct Json::Member {
  std::string key;
  Json value;

  friend bool operator==(const Member&, const Member&) = default;
};

inline constexpr int kMaxJsonDepth = 32;

// Reads RFC 8259 text. Repeated keys, lone surrogates, numbers past a double's range and deeper nesting are refused as
// `bad_message`, with the line and column.
Result<Json> parse_json(std::string_view text, int max_depth = kMaxJsonDepth);

// Reads [+-]digits[.digits][e[+-]digits], correctly rounded and whatever the locale. The digits on one side of the
// point may be missing. Gives nothing for any other text, or for a number past a double's range.
std::optional<double> parse_decimal(std::string_view text);

}  // namespace orrery
