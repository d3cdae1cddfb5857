// The canonical bytes of the galaxy and of a cell. docs/records.md lists their keys.
#pragma once

#include <string>

#include "procedural/galaxy/galaxy.h"

namespace orrery {

std::string galaxy_record(const Galaxy& galaxy);
Result<std::string> cell_record(const Galaxy& galaxy, CellId cell);

}  // namespace orrery
