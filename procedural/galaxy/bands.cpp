#include "procedural/galaxy/bands.h"

namespace orrery {
namespace {

std::int32_t cell_index(int band, double coordinate_ly) {
  return static_cast<std::int32_t>(math::clamp(math::floor(coordinate_ly / cell_size_ly(band)), -0x1p31, 0x1p31 - 1));
}

double gap_ly(double low_ly, double size_ly, double coordinate_ly) {
  return coordinate_ly - math::clamp(coordinate_ly, low_ly, low_ly + size_ly);
}

struct IndexRange {
  std::int32_t first;
  std::int32_t last;
};

IndexRange indices_within(int band, double center_ly, double reach_ly, double edge_ly) {
  return {cell_index(band, math::max(center_ly - reach_ly, -edge_ly)),
          cell_index(band, math::min(center_ly + reach_ly, edge_ly))};
}

}  // namespace

int band_of(double luminosity_w) {
  int band = kBandCount - 1;
  while (band > 0 && luminosity_w < kBandFloorsW[static_cast<std::size_t>(band)]) --band;
  return band;
}

Vec3 cell_corner_ly(CellId cell) {
  const double size_ly = cell_size_ly(cell.band);
  return {cell.x * size_ly, cell.y * size_ly, cell.z * size_ly};
}

CellId cell_holding(int band, Vec3 position_ly) {
  return {band, cell_index(band, position_ly.x), cell_index(band, position_ly.y), cell_index(band, position_ly.z)};
}

double distance_to_cell_ly(CellId cell, Vec3 position_ly) {
  const Vec3 corner = cell_corner_ly(cell);
  const double size_ly = cell_size_ly(cell.band);
  return length({gap_ly(corner.x, size_ly, position_ly.x), gap_ly(corner.y, size_ly, position_ly.y),
                 gap_ly(corner.z, size_ly, position_ly.z)});
}

bool for_each_cell_within(int band, Vec3 center_ly, double radius_ly, const std::function<bool(CellId)>& visit) {
  const IndexRange xs = indices_within(band, center_ly.x, radius_ly, kGalaxyRadiusLy);
  const IndexRange ys = indices_within(band, center_ly.y, radius_ly, kGalaxyHalfHeightLy);
  const IndexRange zs = indices_within(band, center_ly.z, radius_ly, kGalaxyRadiusLy);
  for (std::int32_t x = xs.first; x <= xs.last; ++x) {
    for (std::int32_t y = ys.first; y <= ys.last; ++y) {
      for (std::int32_t z = zs.first; z <= zs.last; ++z) {
        const CellId cell = {band, x, y, z};
        if (distance_to_cell_ly(cell, center_ly) <= radius_ly && !visit(cell)) return false;
      }
    }
  }
  return true;
}

}  // namespace orrery
