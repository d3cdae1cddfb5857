// A document's bodies: those that it adds, and the facts that it overrides. Both take checked JSON, and give an error
// only for facts that cannot go together.
#pragma once

#include "procedural/base/json.h"
#include "procedural/system/system.h"

namespace orrery {

// `place` is where the JSON stands in the document.
Failure add_bodies(System& system, BodyId parent, const Json& bodies, Seed system_seed, const std::string& place);
// Changes what is given, and what is derived from it. Every other drawn value stays.
Failure override_body(System& system, Body& body, const Json& facts, const std::string& place);

}  // namespace orrery
