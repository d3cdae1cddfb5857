#include "sim/replay/state_diff.h"

#include <algorithm>

#include "procedural/base/json_access.h"
#include "procedural/base/json_writer.h"

namespace orrery::sim {
namespace {

void collect_fields(const std::string& field, const Json& first, const Json& second,
                    std::vector<FieldDifference>& out) {
  if (first == second) return;
  if (first.as_object() == nullptr || second.as_object() == nullptr) {
    out.push_back({field, first, second});
    return;
  }
  std::vector<std::string_view> keys;
  for (const Json::Member& member : members_of(first)) keys.push_back(member.key);
  for (const Json::Member& member : members_of(second)) {
    if (first.find(member.key) == nullptr) keys.push_back(member.key);
  }
  std::stable_sort(keys.begin(), keys.end(), json_key_less);
  for (const std::string_view key : keys) collect_fields(place_of_key(field, key), first[key], second[key], out);
}

}  // namespace

std::vector<FieldDifference> state_differences(const Json& first, const Json& second) {
  std::vector<FieldDifference> differences;
  collect_fields("", first, second, differences);
  return differences;
}

}  // namespace orrery::sim
