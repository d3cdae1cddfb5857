// A room's name, which is also the name of its file.
#pragma once

#include <string_view>

#include "procedural/base/result.h"
#include "procedural/base/text.h"

namespace orrery::server {

inline constexpr std::size_t kMaxRoomNameBytes = 64;

// There are no capitals, since some file systems would take two names for one.
inline Failure check_room_name(std::string_view name) {
  const bool is_plain = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos;
  if (is_plain && !name.empty() && name.size() <= kMaxRoomNameBytes && name.front() != '-') return std::nullopt;
  return Error{ErrorCode::bad_address, in_quotes(name) + " is no room's name: use 1 to " +
                                           std::to_string(kMaxRoomNameBytes) +
                                           " of a-z, 0-9, _ and -, with no - first"};
}

}  // namespace orrery::server
