// The shape of a universe document, stated once as a JSON Schema. Editors read it, and documents are checked against
// it.
#pragma once

#include "procedural/base/json.h"

namespace orrery {

inline constexpr int kDocumentVersion = 1;

const Json& document_schema();

// Knows the keywords that `document_schema` uses. An error names the place, such as systems.HAVEN.stars[0].mass_kg.
Failure check_against_schema(const Json& document);

}  // namespace orrery
