// A document's systems: those that it adds, and its overrides within any. Each takes checked JSON.
#pragma once

#include "procedural/base/json.h"
#include "procedural/galaxy/galaxy.h"
#include "procedural/system/system.h"

namespace orrery {

// `entry` is a member of the document's "systems".
NamedSystem listing_of(const Json::Member& entry);
Result<System> generate_added_system(const Json::Member& entry, const GalaxyField& field, Seed system_seed);

Failure apply_overrides(System& system, const Json& document, Seed system_seed);

}  // namespace orrery
