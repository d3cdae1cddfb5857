// Reads a query's parameters into typed fields.
#pragma once

#include <optional>
#include <string_view>
#include <variant>

#include "procedural/base/address.h"
#include "procedural/search/query.h"

namespace orrery {

struct ParameterTarget {
  std::string_view name;
  std::variant<std::optional<std::string>*, std::optional<double>*, std::optional<bool>*, std::optional<Address>*>
      field;
};

// Refuses a name that has no target, one that is given twice, and a value of the wrong type.
Failure read_parameters(const QueryParameters& parameters, const std::vector<ParameterTarget>& targets);

}  // namespace orrery
