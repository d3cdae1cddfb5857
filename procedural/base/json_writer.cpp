#include "procedural/base/json_writer.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "procedural/base/json_scalars.h"
#include "procedural/base/text.h"

namespace orrery {
namespace {

void append_escaped(std::string& out, char32_t point) {
  constexpr std::u32string_view kShort = U"\"\\\b\f\n\r\t";
  if (const std::size_t found = kShort.find(point); found != std::u32string_view::npos) {
    out.append(1, '\\').append(1, "\"\\bfnrt"[found]);
  } else if (point < 0x20) {
    const auto byte = static_cast<std::uint8_t>(point);
    out.append("\\u00").append(to_hex({&byte, 1}));
  } else {
    append_utf8(out, point);
  }
}

}  // namespace

void append_json_number(std::string& out, double number) {
  std::array<char, kJsonNumberRoomBytes> room;
  out.append(room.data(), write_json_number(room.data(), number));
}

std::string number_text(double number) {
  std::string text;
  append_json_number(text, number);
  return text;
}

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t start = offset;
    while (offset < text.size() && stands_as_is_in_json(text[offset])) ++offset;
    out.append(text.substr(start, offset - start));
    if (offset < text.size()) append_escaped(out, next_code_point(text, offset).value_or(0xfffd));
  }
  out += '"';
}

bool json_key_less(std::string_view a, std::string_view b) {
  // UTF-8 sorts like UTF-16, but for U+E000 to U+FFFF (lead bytes EE and EF), which UTF-16 puts last.
  const auto rank = [](char c) {
    const int byte = static_cast<unsigned char>(c);
    return byte == 0xee || byte == 0xef ? byte + 0x100 : byte;
  };
  return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(),
                                      [&](char x, char y) { return rank(x) < rank(y); });
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  out_ += ':';
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  separate();
  append_json_number(out_, number);
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  separate();
  append_json_string(out_, text);
  return *this;
}

JsonWriter& JsonWriter::canonical(std::string_view json) {
  separate();
  out_ += json;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  separate();
  out_ += bracket;
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  out_ += bracket;
  after_value_ = true;
  return *this;
}

void JsonWriter::separate() {
  if (after_value_) out_ += ',';
  after_value_ = true;
}

}  // namespace orrery
