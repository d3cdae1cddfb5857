#include "procedural/base/json_access.h"

#include "procedural/base/address.h"
#include "procedural/base/text.h"

namespace orrery {

// Adding 0 turns -0, which canonical JSON does not keep, into 0.
std::optional<double> number_in(const Json& value) {
  return value.as_number() != nullptr ? std::optional(*value.as_number() + 0.0) : std::nullopt;
}

void take_number(const Json& value, double& target) { target = number_in(value).value_or(target); }

std::span<const Json> items_of(const Json& value) {
  return value.as_array() != nullptr ? std::span<const Json>(*value.as_array()) : std::span<const Json>();
}

std::span<const Json::Member> members_of(const Json& value) {
  return value.as_object() != nullptr ? std::span<const Json::Member>(*value.as_object())
                                      : std::span<const Json::Member>();
}

Vec3 vector_in(const Json& value) {
  Vec3 vector;
  take_number(items_of(value)[0], vector.x);
  take_number(items_of(value)[1], vector.y);
  take_number(items_of(value)[2], vector.z);
  return vector;
}

std::string place_of_key(const std::string& place, std::string_view key) {
  if (!is_valid_system_name(key) || key.find('.') != std::string_view::npos) return place + "[" + in_quotes(key) + "]";
  return (place.empty() ? "" : place + ".") + std::string(key);
}

}  // namespace orrery
