// The valley at each sample, from the segments of stream near it: the level of its floor, how far the sample is up its
// wall, and the channels in it.
#pragma once

#include "procedural/terrain/kernel/segments.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

// The cell that holds each of a vector of samples.
struct CellView {
  PerCorner level_m;
  PerCorner crests_m;
  F junction_m;
  F standing_m;
  F runoff_m3_s;
  F inflow_m3_s[2];
  F ponds;
  F3 across;
  U standing;
  U plateau;
  U crossed;
  U pattern;
  Mask has_pattern;
};

KERNEL_INLINE CellView view_cell(const Drainage& drainage, const Catchments& here, std::size_t i) {
  const Rows<Cell, offsetof(Cell, corners) + 4, offsetof(Cell, catchment_km2)> row(drainage.cells.data(), here.cell[i]);
  constexpr std::size_t kLevels = offsetof(Cell, level_m);
  const U traits = row.bits(offsetof(Cell, standing));
  const U pattern = byte_at<3>(row.bits(offsetof(Cell, corners) + 4));
  const Mask has_pattern = !is(pattern, Cell::kNoPattern);
  return {{{row.number(kLevels), row.number(kLevels + 4), row.number(kLevels + 8)}},
          {{here.corner_crests_m[0][i], here.corner_crests_m[1][i], here.corner_crests_m[2][i]}},
          row.number(offsetof(Cell, junction_m)),
          row.number(offsetof(Cell, standing_m)),
          row.number(offsetof(Cell, runoff_m3_s)),
          {row.number(offsetof(Cell, inflow_m3_s)), row.number(offsetof(Cell, inflow_m3_s) + 4)},
          share_at<3>(traits),
          vector_from(row.bits(offsetof(Cell, across))) * kPerSignedHash,
          byte_at<0>(traits),
          byte_at<2>(traits),
          byte_at<1>(traits),
          select(has_pattern, pattern, splat_bits(0)),
          has_pattern};
}

KERNEL_INLINE F trunk_level_m(const CellView& cell, F station) {
  const F inflow_m = select(station < 0.0F, cell.level_m.values[2], cell.level_m.values[1]);
  const F up = abs(station);
  return lerp(cell.level_m.values[0], cell.junction_m, min(up * (1 / kJunctionStation), 1.0F)) +
         (inflow_m - cell.junction_m) * linearstep(kJunctionStation, 1, up);
}

// The share of a segment's fall that is still to come at a place.
KERNEL_INLINE F fall_left(const SegmentLine& line, const SegmentPlace& place) {
  const F up = 1.0F - place.along;
  return up + up * place.along * (up - place.along) * share_at<3>(line.shape);
}

// The stream that runs along a segment, in one cell.
struct StreamView {
  F2 level_m;
  F2 rise;
  F2 half_width;
  F2 pond;
  F2 plain;  // The half width of the valley's floor.
  F slope;
  F wall;
  F climbs_m[3];
  U largest_shares;
};

KERNEL_INLINE void view_stream(const Drainage& drainage, const CellView& cell, const SegmentLine& line,
                               StreamView& KERNEL_RESTRICT stream) {
  constexpr float kPerShare = 1 / Segment::kStepsPerShare;
  constexpr float kLeastPlain = 0.002F;
  constexpr float kPlainPerRootArea = 0.2F;  // Even a dry valley has a floor.
  constexpr Range kTooSteepForPlain = {0.3F, 0.02F};
  constexpr float kWidestPlain = 0.5F;
  constexpr float kSwingRoom = 1.2F;
  const Rows<Segment, offsetof(Segment, stations)> row(drainage.patterns.segments.data(), line.segment);
  const Rows<SegmentRises> rises(drainage.patterns.rises.data(), shift_left<1>(line.segment) + cell.plateau);
  const F2 stations = signed_pair(row.bits(offsetof(Segment, stations)), 1 / Segment::kStepsPerSigned);
  const F2 root_areas = unsigned_pair(row.bits(offsetof(Segment, root_areas)), kPerShare);
  const U traits = row.bits(offsetof(Segment, ponds));

  F2 above_m = {splat(0.0F), splat(0.0F)};
  const F2 trunk_m = drainage.flowing ? F2{trunk_level_m(cell, stations.x), trunk_level_m(cell, stations.y)} : above_m;
  stream.rise = above_m;
  for (std::size_t k = 0; k < 3; ++k) {
    const F2 toward = unsigned_pair(rises.bits(k * sizeof(std::uint32_t)), kMostRise * kPerShare);
    stream.climbs_m[k] = cell.crests_m.values[k] - trunk_m.y;
    above_m = {above_m.x + stream.climbs_m[k] * toward.x, above_m.y + stream.climbs_m[k] * toward.y};
    stream.rise = {stream.rise.x + toward.x, stream.rise.y + toward.y};
  }
  stream.level_m = {trunk_m.x + above_m.x, trunk_m.y + above_m.y};
  stream.slope = positive(stream.level_m.x - stream.level_m.y) * line.per_length * (1 / drainage.spacing_m);

  const F inflow_m3_s = select_or_zero(has_bits(traits, Segment::kFromEdge1 << 24), cell.inflow_m3_s[0]) +
                        select_or_zero(has_bits(traits, Segment::kFromEdge2 << 24), cell.inflow_m3_s[1]);
  const auto half_width_at = [&](F root_area) {
    return min(
        sqrt(square(root_area) * cell.runoff_m3_s + inflow_m3_s) * (kWidthPerRootDischarge / 2 / drainage.spacing_m),
        kWidestHalfChannel);
  };
  stream.half_width = {half_width_at(root_areas.x), half_width_at(root_areas.y)};
  const F widest_pond = cell.ponds * kWidestHalfChannel;
  stream.pond = {share_at<0>(traits) * widest_pond, share_at<1>(traits) * widest_pond};
  const F plain_per_root_area = linearstep(kTooSteepForPlain, stream.slope) * kPlainPerRootArea;
  const auto plain_at = [&](F half_width, F pond, F root_area) {
    return min(max(half_width + pond + min(half_width + pond, kWidestBank) * (kBankReach - 1) +
                       swing_of(half_width) * kSwingRoom,
                   root_area * plain_per_root_area + kLeastPlain),
               kWidestPlain);
  };
  stream.plain = {plain_at(stream.half_width.x, stream.pond.x, root_areas.x),
                  plain_at(stream.half_width.y, stream.pond.y, root_areas.y)};
  stream.wall = share_at<2>(traits);
  stream.largest_shares = row.bits(offsetof(Segment, largest_shares));
}

// Whether the stream's level climbs all the way from the trunk to here. It can fail to only where a corner lies under
// the sea or a lake, and this supposes the worst of how much each step went that way.
KERNEL_INLINE Mask surely_climbs(const StreamView& stream) {
  const U bytes = stream.largest_shares;
  const F shares[] = {share_at<0>(bytes), share_at<1>(bytes), share_at<2>(bytes)};
  F sinking_m = splat(0.0F);
  F rising_share = splat(1.0F);
  F least_climb_m = splat(kOutOfReachM);
  for (std::size_t k = 0; k < 3; ++k) {
    const Mask sinks = stream.climbs_m[k] < 0.0F;
    sinking_m = sinking_m + select_or_zero(sinks, stream.climbs_m[k] * shares[k]);
    rising_share = rising_share - select_or_zero(sinks, shares[k]);
    least_climb_m = select(sinks, least_climb_m, min(stream.climbs_m[k], least_climb_m));
  }
  return !(least_climb_m * rising_share + sinking_m < 0.0F);
}

// `flowing` is 0 where no stream may hold water, and `ragged` frays the shores of ponds.
KERNEL_NOINLINE void add_water(const Drainage& drainage, const CellView& cell, const SegmentLine& line,
                               const StreamView& stream, const SegmentPlace& place, F flowing, F ragged,
                               ChannelSum& channels) {
  constexpr Range kDrowned = {-2.4F, -1.2F};  // Deeper than this under a lake or the sea, a channel has silted up.
  const F t = place.along;
  const F level_m = lerp(stream.level_m.y, stream.level_m.x, fall_left(line, place));
  const F half_width = lerp(stream.half_width.x, stream.half_width.y, t);
  const F kept = select_or_zero(
      surely_climbs(stream),
      flowing * linearstep(kDrowned, level_m - positive(cell.standing_m)) *
          linearstep(kNarrowestHalfChannelM, 1.5F * kNarrowestHalfChannelM, half_width * drainage.spacing_m));
  const F both_bends = line.bends.x + line.bends.y;
  const F bend = (1.0F - (t + t)) * (line.bends.x - both_bends * t) - t * (1.0F - t) * both_bends;
  add_channel(drainage, place,
              {line.segment, line.heading, line.length, bend, half_width * kept, stream.half_width.y,
               lerp(stream.pond.x, stream.pond.y, smoothstep(t)) * ragged * kept, level_m, stream.slope},
              channels);
}

// The segments that may count for a vector of samples. Close up, the next vector can keep them.
struct Candidates {
  static constexpr std::uint32_t kNoSquare = 0xffffffff;

  std::uint32_t square;  // That all the lanes lie in, in the cell that is in view, or kNoSquare.
  std::uint32_t count;
  std::uint32_t viewed;  // A bit for each whose stream has been worked out.
  SegmentLine lines[kMostCandidates];
  StreamView streams[kMostCandidates];
};

KERNEL_INLINE void view_lines(const Patterns& patterns, const U* segments, std::uint32_t count, Candidates& near) {
  near.count = count;
  near.viewed = 0;
  PackedLine packed[kMostCandidates];  // All are read before any is unpacked, so that the waits for them overlap.
  for (std::uint32_t k = 0; k < count; ++k) {
    packed[k] = read_line(patterns, segments[k]);
    if (!all_alike(segments[k])) prefetch(patterns.rises.data(), segments[k] * std::uint32_t{2 * sizeof(SegmentRises)});
  }
  for (std::uint32_t k = 0; k < count; ++k) unpack_line(packed[k], near.lines[k]);
}

// Drops the segments that count nowhere within `spread` of these samples.
KERNEL_INLINE void cull_candidates(F x, F y, float spread, Candidates& near) {
  constexpr float kSteepestDistance = 1.5F;  // How much faster than the place a distance from a bent line can change.
  const float change = kSteepestDistance * spread + 1e-4F;
  F distances[kMostCandidates];
  F nearest = splat(kOutOfReachM);
  for (std::uint32_t k = 0; k < near.count; ++k) {
    distances[k] = place_against(near.lines[k], x, y).distance;
    nearest = min(distances[k], nearest);
  }
  const F limit = nearest + change + blend_at(nearest + change);
  std::uint32_t kept = 0;
  for (std::uint32_t k = 0; k < near.count; ++k) {
    if (!none(distances[k] - change < max(limit, near.lines[k].channel_reach))) near.lines[kept++] = near.lines[k];
  }
  near.count = kept;
}

// What the valleys are like at a vector of samples.
struct Valley {
  F floor_m;
  F rise;
  F climb;      // The distance up the wall from the floor's edge, in spacings.
  F wall;       // 0 on a great river's plain.
  F2 away;      // From the streams.
  F2 upstream;  // Times their slope.
};

// Each segment is weighted by how little farther it is than the nearest. So on a stream only it counts, and the floors
// of two valleys meet without a step under the ridge between them.
KERNEL_INLINE Valley exact_valley(const Drainage& drainage, const CellView& cell, Grain grain, Candidates& near,
                                  Tile& tile, std::size_t i) {
  constexpr float kFarthest = 1.2F;  // Hardly any place is farther from a stream.
  constexpr float kRaggedWeights[] = {0.3F, 0.2F, 0.1F};
  constexpr float kRoundedFloor = 0.02F;
  Catchments& here = tile.catchments;
  const F zero = splat(0.0F);
  SegmentPlace places[kMostCandidates];
  F nearest = splat(kOutOfReachM);
  U nearest_segment = splat_bits(0);
  for (std::uint32_t k = 0; k < near.count; ++k) {
    places[k] = place_against(near.lines[k], here.x[i], here.y[i]);
    nearest_segment = select(places[k].distance < nearest, near.lines[k].segment, nearest_segment);
    nearest = min(places[k].distance, nearest);
  }
  here.segment.set(i, nearest_segment);

  const Mask any = !is(nearest_segment, 0);
  const F per_blend = 1.0F / blend_at(nearest);
  Valley sum = {zero, zero, zero, zero, {zero, zero}, {zero, zero}};
  F weights = zero;
  F distances = zero;
  ChannelSum channels = no_channels();
  for (std::uint32_t k = 0; k < near.count; ++k) {
    const SegmentPlace& place = places[k];
    const SegmentLine& line = near.lines[k];
    const F weight = select_or_zero(any, square(positive(nearness_of(place.distance, nearest, per_blend))));
    const Mask in_reach = place.distance < line.channel_reach;
    if (tile.skips(drainage.flowing ? (weight > 0.0F) | in_reach : weight > 0.0F)) continue;
    if ((near.viewed >> k & 1) == 0) view_stream(drainage, cell, line, near.streams[k]);
    near.viewed |= 1U << k;
    const StreamView& stream = near.streams[k];
    const auto weighted = [&](const F2& ends) { return lerp(ends.x, ends.y, place.along) * weight; };
    const F per_distance = weight / (place.distance + kRoundedFloor);
    weights = weights + weight;
    distances = distances + place.distance * weight;
    sum.floor_m = sum.floor_m + lerp(stream.level_m.y, stream.level_m.x, fall_left(line, place)) * weight;
    sum.rise = sum.rise + weighted(stream.rise);
    sum.climb = sum.climb + weighted(stream.plain);
    sum.wall = sum.wall + stream.wall * weight;
    sum.away.x = sum.away.x + (line.heading.x * place.past - line.heading.y * place.left) * per_distance;
    sum.away.y = sum.away.y + (line.heading.y * place.past + line.heading.x * place.left) * per_distance;
    sum.upstream.x = sum.upstream.x - line.heading.x * (stream.slope * weight);
    sum.upstream.y = sum.upstream.y - line.heading.y * (stream.slope * weight);

    const F widest = stream.half_width.y + max(stream.pond.x, stream.pond.y);
    const Mask by_water = in_reach & (place.distance < widest * kChannelReach + swing_of(stream.half_width.y));
    if (!drainage.flowing || tile.skips(by_water)) continue;
    const F off_cone = linearstep(0, 0.5F, here.from_vertex[i] - here.cone_radius[i]);
    add_water(drainage, cell, line, stream, place, select_or_zero(by_water, off_cone),
              saturate(0.72F + tile.grain_sum(grain, kRaggedWeights, i)), channels);
  }
  if (drainage.flowing) keep_channels(channels, here, i);

  const F per_weight = 1.0F / max(weights, 1e-9F);
  // The mean distance rounds a crest, and the least keeps it sharp, as it is in mountains.
  const F distance = lerp(distances * per_weight, nearest, saturate(here.wall_slope[i] * 2.5F));
  return {select(any, sum.floor_m * per_weight, here.crest_m[i]),
          sum.rise * per_weight,
          select_or_zero(any, positive(min(distance, kFarthest) - sum.climb * per_weight)),
          sum.wall * per_weight,
          {sum.away.x * per_weight, sum.away.y * per_weight},
          {sum.upstream.x * per_weight, sum.upstream.y * per_weight}};
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
