// Finds the valley at each sample: exactly, or from afar by its pattern's averages, and joined to the next cell's.
#pragma once

#include "procedural/terrain/kernel/valleys.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

KERNEL_INLINE F rise_on(F plateau, F rise) {
  return lerp(rise, lerp(smoothstep(kPlateauFoot, kPlateauRim, rise) * kPlateauTop, rise, kPlateauTilt), plateau);
}

// Samples this many node spacings apart would catch the walls only by chance.
inline constexpr float kAveragedFrom = 0.5F;
// A wall's mean distance from its floor.
inline constexpr float kMeanClimb = 0.27F;

// From the pattern's averages, for samples `spacing` node spacings apart. It also draws the great rivers a sample wide.
KERNEL_INLINE Valley average_valley(const Drainage& drainage, const CellView& cell, float spacing, Tile& tile,
                                    std::size_t i) {
  constexpr float kTexelSpacings = 1.1F;  // The least that a texel may be.
  constexpr float kMeanRise = 0.55F;
  constexpr float kMeanDepth = 0.65F;  // Below the crests, as a share of their height above the highest river.
  // A river shows from this discharge for samples one spacing apart, and fully at three times that.
  constexpr float kVisibleM3S = 40;
  constexpr Range kRiverLine = {0.25F, 0.55F};
  Catchments& here = tile.catchments;
  const Patterns& patterns = drainage.patterns;
  std::size_t level = 0;
  while (level + 1 < kAverageLevels && patterns.average_grids[level].per_spacing * spacing * kTexelSpacings > 1)
    ++level;
  const PatternGrid& grid = patterns.average_grids[level];
  const GridSquare at = square_in(grid, cell.pattern, here.x[i], here.y[i]);
  using TwoTexels = Rows<std::uint32_t, 0, 2 * sizeof(std::uint32_t)>;
  const TwoTexels lower(patterns.averages.data(), at.index);
  const TwoTexels upper(patterns.averages.data(), at.index + grid.columns);
  const U corners[] = {lower.bits(0), lower.bits(4), upper.bits(0), upper.bits(4)};
  const auto mean = [&]<int kIndex>() {
    return lerp(lerp(to_float(byte_at<kIndex>(corners[0])), to_float(byte_at<kIndex>(corners[1])), at.part.x),
                lerp(to_float(byte_at<kIndex>(corners[2])), to_float(byte_at<kIndex>(corners[3])), at.part.x),
                at.part.y) *
           (1.0F / 255);
  };
  const float shown = resolved_share(tile, patterns.side / 2 * tile.spacing_rad / spacing);
  const F station = mean.template operator()<1>() * (255.0F / 127) - 1.0F;
  const F rise = rise_on(to_float(cell.plateau), mean.template operator()<0>() * kMostRise);
  const F crest_m = here.crest_m[i];
  const F floor_m =
      lerp(crest_m - here.relief_m[i] * kMeanDepth, lerp(trunk_level_m(cell, station), crest_m, rise), shown);

  const F inflow_m3_s = select_or_zero(station > -kJunctionStation, cell.inflow_m3_s[0]) +
                        select_or_zero(station < kJunctionStation, cell.inflow_m3_s[1]);
  const float visible_m3_s = kVisibleM3S * spacing * math::sqrt(spacing);
  const F river = smoothstep(kRiverLine, mean.template operator()<2>()) *
                  linearstep(visible_m3_s, 3 * visible_m3_s, inflow_m3_s + cell.runoff_m3_s * (1.0F - abs(station)));
  here.great_river.set(i, select_or_zero(cell.has_pattern, river));
  const F zero = splat(0.0F);
  return {floor_m,           lerp(splat(kMeanRise), rise, shown),
          splat(kMeanClimb), mean.template operator()<3>(),
          {zero, zero},      {zero, zero}};
}

// Along a cell's outline the ground may depend only on what both cells know: the edge's crests, and its river.
KERNEL_INLINE Valley toward_outline(const Drainage& drainage, const CellView& cell, const Valley& valley, float spacing,
                                    Grain grain, const Tile& tile, std::size_t i) {
  constexpr float kOutlineClimb = 0.47F;
  constexpr float kPeakWeights[] = {1, 1.2F, 0.8F};
  constexpr float kMeanOutlineRise = 0.68F;  // With the heads of the valleys beside it.
  constexpr float kSummitRadius = 3.5F;
  constexpr Range kOnSummit = {2.4F, 1.4F};  // A corner this narrow may have no stream at all.
  constexpr float kPeakRise = 0.06F;
  constexpr float kPeakClimb = 0.33F;
  constexpr float kCrossingPlain = 0.55F;  // Half the width of the level ground where a river crosses.
  const Catchments& here = tile.catchments;
  // From afar the averages of two cells need only be joined without a step.
  const float zone = spacing < kAveragedFrom ? kOutlineZone : kOutlineZone + spacing;
  const Mask in_zone = (here.inside[i] < zone) | (here.from_vertex[i] < kOnSummit.from) | !cell.has_pattern;
  if (tile.skips(in_zone)) return valley;
  const float half_side = drainage.patterns.side / 2;
  const Mask crossed =
      has_bits(select(is(here.edge[i], 0), cell.crossed,
                      select(is(here.edge[i], 1), shift_right<1>(cell.crossed), shift_right<2>(cell.crossed))),
               1);
  const F from_river = select(crossed, positive(here.along[i] * half_side - kCrossingPlain), splat(half_side));
  const F spur = min(from_river * (1 / (kSpurLength * half_side)), 1.0F);
  // It must reach 1, where the edges that no river crosses are, or the two would meet in a step.
  const F rise = rise_on(here.plateau[i], spur * (2.0F - spur)) / rise_on(here.plateau[i], splat(1.0F));
  // It has peaks and passes, as other divides have.
  // Where six outlines meet there is no stream to drain a dip, so the ground rises to the vertex.
  const F near_vertex = linearstep(kSummitRadius, 0, here.from_vertex[i]);
  const F peak = clamp(tile.grain_sum(grain + 1, kPeakWeights, i), 1) * square(1.0F - near_vertex) + near_vertex * 1.3F;
  const F top_rise = lerp((spacing < kAveragedFrom ? kOutlineRise : kMeanOutlineRise) + peak * kPeakRise,
                          rise_on(splat(1.0F), splat(kOutlineRise)), here.plateau[i]);
  const F crest_m = here.crest_m[i] - here.relief_m[i] * (1.0F - top_rise);
  const F floor_m = crest_m + select_or_zero(crossed, (cell.level_m.at(here.edge[i]) - crest_m) * (1.0F - rise));
  // The outline's share. At 0 it leaves the valley's every bit.
  const F near_outline = max(linearstep(zone, 0, here.inside[i]), linearstep(kOnSummit, here.from_vertex[i]));
  const F shared = select(cell.has_pattern, square(near_outline) * (spacing < 2 ? 1 : 2 / spacing), splat(1.0F));
  const auto blended = [&](F own, F agreed) { return own * (1.0F - shared) + agreed * shared; };
  const F settled = min((1.0F - shared) * 2.5F, 1.0F);
  return {blended(valley.floor_m, floor_m),
          blended(valley.rise, rise * top_rise),
          blended(valley.climb, min(from_river * 0.5F,
                                    spacing < kAveragedFrom ? kOutlineClimb + peak * kPeakClimb : splat(kMeanClimb))),
          blended(valley.wall, splat(1.0F)),
          {valley.away.x * settled, valley.away.y * settled},
          {valley.upstream.x * settled, valley.upstream.y * settled}};
}

// How far apart any two of the tile's places in their patterns may be.
KERNEL_INLINE float spread_in_pattern(const Tile& tile) {
  const Catchments& here = tile.catchments;
  F farthest2 = splat(0.0F);
  for (std::size_t i = 0; i < tile.count; i += kLanes)
    farthest2 =
        max(farthest2, square(here.x[i] - here.x.values[tile.middle]) + square(here.y[i] - here.y.values[tile.middle]));
  return 2 * greatest_lane(sqrt(farthest2));
}

KERNEL_NOINLINE void find_streams(const Sketch& sketch, const Drainage& drainage, Tile& tile) {
  constexpr std::uint32_t kNoCell = 0xffffffff;
  constexpr float kWidestCulled = 0.5F;
  constexpr float kScatteredSpread = 4;
  Catchments& here = tile.catchments;
  const Patterns& patterns = drainage.patterns;
  const float spacing = tile.spacing_rad / (sketch.per_radius_m * drainage.spacing_m);
  const float spread = spread_in_pattern(tile);
  const auto shared = [&](U values) { return tile.shortcuts && all_alike(values) ? first_lane(values) : kNoCell; };
  if (spacing < kAveragedFrom && spread > kScatteredSpread) prefetch_candidates(drainage, tile);
  std::uint32_t viewed_cell = kNoCell;
  CellView cell;
  Candidates near;
  near.square = Candidates::kNoSquare;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const std::uint32_t shared_cell = shared(here.cell[i]);
    if (shared_cell == kNoCell || shared_cell != viewed_cell) {
      cell = view_cell(drainage, here, i);
      near.square = Candidates::kNoSquare;
    }
    viewed_cell = shared_cell;

    const F zero = splat(0.0F);
    Valley valley = {zero, zero, zero, zero, {zero, zero}, {zero, zero}};
    here.great_river.set(i, zero);
    const bool streams = !tile.skips(cell.has_pattern);
    if (streams && spacing < kAveragedFrom) {
      const U square = square_in(patterns.grid, cell.pattern, here.x[i], here.y[i]).index;
      const std::uint32_t shared_square = shared(square);
      if (shared_square == Candidates::kNoSquare || shared_square != near.square) {
        U segments[kMostCandidates];
        std::uint32_t count = list_segments(patterns, cell.has_pattern, square, segments);
        const bool scattered = tile.shortcuts && shared_square == Candidates::kNoSquare;
        if (scattered) count = keep_counting(drainage, here.x[i], here.y[i], count, segments);
        view_lines(patterns, segments, count, near);
        if (tile.shortcuts && !scattered && spread < kWidestCulled) cull_candidates(here.x[i], here.y[i], spread, near);
      }
      near.square = shared_square;
      valley = exact_valley(drainage, cell, sketch.relief.pond_grain, near, tile, i);
    } else {
      if (streams) valley = average_valley(drainage, cell, spacing, tile, i);
      keep_channels(no_channels(), here, i);
      here.segment.set(i, splat_bits(0));
    }
    valley = toward_outline(drainage, cell, valley, spacing, sketch.relief.hardness_grain, tile, i);
    here.floor_m.set(i, valley.floor_m);
    here.rise.set(i, valley.rise);
    here.climb.set(i, valley.climb * valley.wall);
    const F3 across = cell.across;
    const F3 up = cross(tile.up[i], across);
    here.away.set(i, across * (valley.away.x * valley.wall) + up * (valley.away.y * valley.wall));
    if (!drainage.flowing) continue;
    here.upstream.set(i, across * valley.upstream.x + up * valley.upstream.y);
    here.standing_m.set(i, cell.standing_m);
    here.standing.set(i, cell.standing);
    here.across.set(i, across);
  }
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
