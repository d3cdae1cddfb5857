// Which cells a ship in space needs, in the order that it needs them. A pure function: servers and clients agree on it.
#pragma once

#include <vector>

#include "procedural/base/address.h"
#include "procedural/base/vec3.h"

namespace orrery {

inline constexpr int kMaxViewCells = 16384;

struct SpaceView {
  Vec3 position_ly;
  // How far band 0 reaches. Each later band, whose stars are brighter and whose cells are twice as wide, reaches twice
  // as far as the one before.
  double radius_ly = 20;
  int max_band = kMaxBand;  // Bands that the galaxy lacks are left out.
  int max_cells = 1024;     // From 1 to kMaxViewCells. The work grows in step with it.
};

struct CellSelection {
  std::vector<CellId> cells;  // The nearest first, measured in each band's own cells.
  bool complete = true;       // False where `max_cells` stopped it short of the radius.
};

// A value out of range is `bad_message`, and names its field.
Failure check_view(const SpaceView& view);

Result<CellSelection> select_cells(const SpaceView& view);

}  // namespace orrery
