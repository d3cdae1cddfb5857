// Which cells a ship in space needs, in the order that it needs them. A pure function: servers and clients agree on it.
#pragma once

#include <vector>

#include "procedural/base/address.h"
#include "procedural/base/vec3.h"
#include "procedural/view/cameras.h"

namespace orrery {

struct CellSelection {
  std::vector<CellId> cells;  // The nearest first, measured in each band's own cells.
  bool complete = true;       // False where `max_cells` stopped it short of the radius.
};

// A value out of range is `bad_message`, and names its field.
Failure check_view(const SpaceView& view);

Result<CellSelection> select_cells(const SpaceView& view);

}  // namespace orrery
