// Each lane has workers of its own, so that a long job never stands in front of a patch. A view's selection may take
// most of a second, and a search several.
#pragma once

#include <cstddef>
#include <cstdint>

namespace orrery::server {

enum class Lane : std::uint8_t { content, selection, search };
inline constexpr std::size_t kLaneCount = 3;

}  // namespace orrery::server
