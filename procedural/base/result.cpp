#include "procedural/base/result.h"

#include <array>

namespace orrery {
namespace {

constexpr std::array<std::string_view, 14> kErrorCodeNames = {
    "bad_address", "not_found",    "no_surface", "bad_message", "too_large",     "cancelled", "too_many_requests",
    "overloaded",  "unauthorized", "forbidden",  "stale_stamp", "shutting_down", "internal",  "unreachable"};
static_assert(kErrorCodeNames.size() == static_cast<std::size_t>(ErrorCode::unreachable) + 1);

}  // namespace

std::string_view name_of(ErrorCode code) { return kErrorCodeNames[static_cast<std::size_t>(code)]; }

std::optional<ErrorCode> error_code_named(std::string_view name) {
  for (std::size_t i = 0; i < kErrorCodeNames.size(); ++i) {
    if (kErrorCodeNames[i] == name) return static_cast<ErrorCode>(i);
  }
  return std::nullopt;
}

}  // namespace orrery
