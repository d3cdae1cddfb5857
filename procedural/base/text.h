// UTF-8 text, and users' text inside messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace orrery {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text;
}

// Reads the code point at `offset` and moves past it. Gives nothing, and moves one byte on, where the bytes are not
// UTF-8 (overlong forms and surrogates included).
std::optional<char32_t> next_code_point(std::string_view text, std::size_t& offset);
void append_utf8(std::string& text, char32_t code_point);

// The offset of the first byte that is not UTF-8, if there is one.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);

// Calls `visit(std::uint32_t)` for each UTF-16 code unit. A byte that is not UTF-8 counts as U+FFFD.
template <typename Visit>
void for_each_utf16_unit(std::string_view text, Visit visit) {
  for (std::size_t offset = 0; offset < text.size();) {
    if (static_cast<unsigned char>(text[offset]) < 0x80) {
      visit(static_cast<std::uint32_t>(text[offset++]));
      continue;
    }
    const std::uint32_t point = next_code_point(text, offset).value_or(0xfffd);
    if (point >= 0x10000) visit(0xd800 + ((point - 0x10000) >> 10));
    visit(point >= 0x10000 ? 0xdc00 + (point & 0x3ff) : point);
  }
}

// A user's text, fit for an error or a log line: in single quotes, valid UTF-8, control characters written as \xNN,
// and cut after `max_characters`.
std::string in_quotes(std::string_view text, std::size_t max_characters = 80);

// The same for a path, which may be longer.
inline std::string quoted_path(std::string_view path) { return in_quotes(path, 400); }

// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearest_word(std::string_view word, std::span<const std::string_view> candidates);

std::string to_hex(std::span<const std::uint8_t> bytes);

}  // namespace orrery
