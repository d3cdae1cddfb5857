#include "procedural/base/json_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "procedural/base/text.h"

namespace orrery {
namespace {

// Lays out the shortest digits as ECMAScript's Number::toString does. The value is 0.DIGITS * 10^point.
void append_laid_out(std::string& out, std::string_view digits, int point) {
  const auto count = static_cast<int>(digits.size());
  if (point > 21 || point <= -6) {
    out += digits[0];
    if (count > 1) out.append(".").append(digits.substr(1));
    out.append(point > 0 ? "e+" : "e").append(std::to_string(point - 1));
  } else if (point >= count) {
    out.append(digits).append(static_cast<std::size_t>(point - count), '0');
  } else if (point > 0) {
    const auto whole = static_cast<std::size_t>(point);
    out.append(digits.substr(0, whole)).append(1, '.').append(digits.substr(whole));
  } else {
    out.append("0.").append(static_cast<std::size_t>(-point), '0').append(digits);
  }
}

bool needs_no_escape(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x20 && byte < 0x80 && c != '"' && c != '\\';
}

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
  if (!math::isfinite(number)) {
    out += "null";
    return;
  }
  std::array<char, 32> buffer{};
  char* const first = buffer.data();
  if (math::abs(number) < 0x1p53 && static_cast<double>(static_cast<std::int64_t>(number)) == number) {
    out.append(first, std::to_chars(first, first + buffer.size(), static_cast<std::int64_t>(number)).ptr);
    return;
  }
  if (number < 0) out += '-';
  // The standard fixes this form: the fewest digits that read back exactly, as D[.DDD]e+XX.
  char* const end = std::to_chars(first, first + buffer.size(), math::abs(number), std::chars_format::scientific).ptr;
  char* const mark = std::find(first, end, 'e');
  int exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  const bool has_point = first[1] == '.';
  if (has_point) first[1] = first[0];
  append_laid_out(out, std::string_view(has_point ? first + 1 : first, mark), exponent + 1);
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
    while (offset < text.size() && needs_no_escape(text[offset])) ++offset;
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
