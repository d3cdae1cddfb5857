// Numbers and text as canonical JSON has them, for writers that have made room.
#pragma once

#include <cstddef>

namespace orrery {

// No number is this long, but bytes past its end are written too.
inline constexpr std::size_t kJsonNumberRoomBytes = 48;

// Writes what `append_json_number` appends, and gives its end.
char* write_json_number(char* out, double number);

// Whether a byte of a string is ASCII that needs no escape.
constexpr bool stands_as_is_in_json(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x20 && byte < 0x80 && c != '"' && c != '\\';
}

}  // namespace orrery
