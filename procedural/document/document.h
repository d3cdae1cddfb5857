// The universe document, as checked JSON. docs/universe-document.md describes it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "procedural/base/json.h"
#include "procedural/galaxy/galaxy.h"

namespace orrery {

// Checks a document, and gives what of it shapes a universe: it leaves out "$schema", "seed" and empty sections, and is
// null where nothing else is set. A null document is an empty one.
Result<Json> canonical_document(const Json& document);

// These take a canonical document.
GalaxyShape galaxy_shape_of(const Json& document);
Completeness completeness_of(const Json& document, Completeness estimated);

// For reading checked values, where a missing one is null.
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

std::string place_of_key(const std::string& place, std::string_view key);
Error document_error(const std::string& place, const std::string& complaint);

}  // namespace orrery
