#include "procedural/view/cell_selection.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "procedural/galaxy/bands.h"

namespace orrery {
namespace {

TEST(CellSelection, IsEveryCellWithinEachBandsReachAndTheNearestFirst) {
  const SpaceView view = {kSolPositionLy + Vec3{3, 1, 7}, 33, 2, kMaxViewCells};
  const CellSelection selection = *select_cells(view);
  EXPECT_TRUE(selection.complete);
  std::vector<CellId> expected;
  for (int band = 0; band <= 2; ++band) {
    for_each_cell_within(band, view.position_ly, view.radius_ly * (1 << band), [&](CellId cell) {
      expected.push_back(cell);
      return true;
    });
  }
  EXPECT_THAT(selection.cells, testing::UnorderedElementsAreArray(expected));
  const auto in_own_cells = [&](CellId cell) {
    return distance_to_cell_ly(cell, view.position_ly) / cell_size_ly(cell.band);
  };
  EXPECT_TRUE(std::is_sorted(selection.cells.begin(), selection.cells.end(),
                             [&](CellId a, CellId b) { return in_own_cells(a) < in_own_cells(b); }));
}

TEST(CellSelection, StopsAtItsBudgetHoweverLargeTheRadius) {
  const CellSelection selection = *select_cells({{-1e9, 5, 1e9}, 1e9, kMaxBand, 100});
  EXPECT_EQ(selection.cells.size(), 100U);
  EXPECT_FALSE(selection.complete);
}

TEST(CellSelection, OfNoRadiusIsTheShipsOwnCellInEachBand) {
  EXPECT_EQ(select_cells({{1, 1, 1}, 0})->cells.size(), kBandCount);
}

TEST(CellSelection, NamesAFieldThatIsOutOfRange) {
  EXPECT_THAT(select_cells({{}, -1}).error().message, testing::HasSubstr("radius_ly"));
  EXPECT_THAT(select_cells({{2e9, 0, 0}}).error().message, testing::HasSubstr("position_ly"));
}

}  // namespace
}  // namespace orrery
