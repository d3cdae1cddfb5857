#include "procedural/view/cell_selection.h"

#include <algorithm>
#include <set>
#include <utility>

#include "procedural/galaxy/bands.h"

namespace orrery {

// Floods outward from the ship's own cell in each band, so the work follows the cells given and not the radius.
Result<CellSelection> select_cells(const SpaceView& view) {
  if (Failure failure = check_view(view)) return *std::move(failure);
  std::set<CellId> seen;
  std::set<std::pair<double, CellId>> frontier;
  const auto reach = [&](CellId cell) {
    const double scaled_ly = distance_to_cell_ly(cell, view.position_ly) / (1 << cell.band);
    if (scaled_ly <= view.radius_ly && seen.insert(cell).second) frontier.emplace(scaled_ly, cell);
  };
  for (int band = 0; band <= std::min(view.max_band, kBandCount - 1); ++band) {
    reach(cell_holding(band, view.position_ly));
  }

  CellSelection selection;
  while (!frontier.empty() && std::cmp_less(selection.cells.size(), view.max_cells)) {
    const CellId cell = frontier.begin()->second;
    frontier.erase(frontier.begin());
    selection.cells.push_back(cell);
    for (const int step : {-1, 1}) {
      reach({cell.band, cell.x + step, cell.y, cell.z});
      reach({cell.band, cell.x, cell.y + step, cell.z});
      reach({cell.band, cell.x, cell.y, cell.z + step});
    }
  }
  selection.complete = frontier.empty();
  return selection;
}

}  // namespace orrery
