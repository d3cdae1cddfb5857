// Reads values out of JSON that has been checked, where a missing one is null.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "procedural/base/json.h"
#include "procedural/base/vec3_type.h"

namespace orrery {

std::optional<double> number_in(const Json& value);
void take_number(const Json& value, double& target);
std::span<const Json> items_of(const Json& value);
std::span<const Json::Member> members_of(const Json& value);
Vec3 vector_in(const Json& value);

template <typename Enum, std::size_t N>
std::optional<Enum> choice_in(const Json& value, const std::array<std::string_view, N>& names) {
  for (std::size_t i = 0; i < N && value.as_string() != nullptr; ++i) {
    if (names[i] == *value.as_string()) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

// For errors, such as systems.HAVEN or overrides['g:milky-way/s:SOL'].
std::string place_of_key(const std::string& place, std::string_view key);

}  // namespace orrery
