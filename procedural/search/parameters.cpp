#include "procedural/search/parameters.h"

#include <algorithm>

#include "procedural/base/json.h"
#include "procedural/base/text.h"

namespace orrery {
namespace {

Failure read_into(const std::string&, const std::string& text, std::optional<std::string>& field) {
  field = text;
  return std::nullopt;
}

Failure read_into(const std::string& name, const std::string& text, std::optional<double>& field) {
  field = parse_decimal(text);
  if (field) return std::nullopt;
  return Error{ErrorCode::bad_message, name + " must be a number such as 12 or -0.5, not " + in_quotes(text)};
}

// A name with no value is true.
Failure read_into(const std::string& name, const std::string& text, std::optional<bool>& field) {
  field = text.empty() || text == "true" || text == "1";
  if (*field || text == "false" || text == "0") return std::nullopt;
  return Error{ErrorCode::bad_message, name + " must be true or false, not " + in_quotes(text)};
}

Failure read_into(const std::string& name, const std::string& text, std::optional<Address>& field) {
  const Result<Address> address = parse_address(text);
  if (!address) return Error{address.error().code, name + ": " + address.error().message};
  field = *address;
  return std::nullopt;
}

Error unknown_parameter(const std::string& name, const std::vector<ParameterTarget>& targets) {
  std::vector<std::string_view> names;
  std::string listed;
  for (const ParameterTarget& target : targets) {
    listed.append(names.empty() ? "" : ", ").append(target.name);
    names.push_back(target.name);
  }
  const std::optional<std::string_view> nearest = nearest_word(name, names);
  return {ErrorCode::bad_message, "unknown parameter " + in_quotes(name) + "; " +
                                      (nearest ? "did you mean " + in_quotes(*nearest) + "?" : "there are " + listed)};
}

}  // namespace

Failure read_parameters(const QueryParameters& parameters, const std::vector<ParameterTarget>& targets) {
  for (const std::pair<std::string, std::string>& parameter : parameters) {
    const std::string& name = parameter.first;
    const auto target =
        std::find_if(targets.begin(), targets.end(), [&](const ParameterTarget& other) { return other.name == name; });
    if (target == targets.end()) return unknown_parameter(name, targets);
    const auto read = [&](auto* field) -> Failure {
      if (*field) return Error{ErrorCode::bad_message, name + " is given twice"};
      return read_into(name, parameter.second, *field);
    };
    if (Failure failure = std::visit(read, target->field)) return failure;
  }
  return std::nullopt;
}

}  // namespace orrery
