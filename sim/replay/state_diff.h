// The fields in which two states differ.
#pragma once

#include <string>
#include <vector>

#include "procedural/base/json.h"

namespace orrery::sim {

struct FieldDifference {
  std::string field;  // Such as entities['ship.ada'].position_m.
  Json first;         // Null where the field is absent.
  Json second;
};

// In the canonical order of their keys. A vector counts as one field.
std::vector<FieldDifference> state_differences(const Json& first, const Json& second);

}  // namespace orrery::sim
