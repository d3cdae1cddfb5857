// Finds the segments of stream that lie near each sample, and where the sample is against them.
#pragma once

#include "procedural/terrain/kernel/catchments.h"
#include "procedural/terrain/kernel/channels.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

// A segment's line. Pairs hold the value at its upper end and then at its lower.
struct SegmentLine {
  U segment;
  F2 start;
  F2 heading;
  F length;
  F per_length;
  F2 bends;
  F channel_reach;
  U shape;
};

// A segment's line as its table has it.
struct PackedLine {
  U segment;
  U start;
  U run;
  U shape;
};

KERNEL_INLINE PackedLine read_line(const Patterns& patterns, U segment) {
  const Rows<Segment, 0, offsetof(Segment, largest_shares)> row(patterns.segments.data(), segment);
  return {segment, row.bits(offsetof(Segment, start)), row.bits(offsetof(Segment, run)),
          row.bits(offsetof(Segment, bends))};
}

// This and `view_stream` fill their results in place, since GCC copies so large a value with a slow instruction.
KERNEL_INLINE void unpack_line(const PackedLine& packed, SegmentLine& KERNEL_RESTRICT line) {
  const F2 run = signed_pair(packed.run, Segment::kStepX, Segment::kStepY);
  const auto signed_byte = [](U top) { return to_float(shift_right_signed(top, 24)) * (1 / Segment::kStepsPerBend); };
  line.segment = packed.segment;
  line.start = signed_pair(packed.start, Segment::kStepX, Segment::kStepY);
  line.length = sqrt(square(run.x) + square(run.y));
  line.per_length = 1.0F / line.length;
  line.heading = {run.x * line.per_length, run.y * line.per_length};
  line.bends = {signed_byte(shift_left<24>(packed.shape)), signed_byte(shift_left<16>(packed.shape))};
  line.channel_reach = share_at<2>(packed.shape) * kFarthestChannel;
  line.shape = packed.shape;
}

KERNEL_INLINE SegmentPlace place_against(const SegmentLine& line, F x, F y) {
  const F down = (x - line.start.x) * line.heading.x + (y - line.start.y) * line.heading.y;
  const F beside = min(positive(down), line.length);
  const F t = beside * line.per_length;
  const F lean = line.bends.x - (line.bends.x + line.bends.y) * t;
  const F left = (y - line.start.y) * line.heading.x - (x - line.start.x) * line.heading.y - beside * (1.0F - t) * lean;
  const F past = down - beside;
  return {t, left, past, sqrt(square(left) + square(past))};
}

// The square of a grid that holds each sample, and how far across it the sample is.
struct GridSquare {
  U index;
  F2 part;
};

KERNEL_INLINE GridSquare square_in(const PatternGrid& grid, U pattern, F x, F y) {
  const F across = min(positive((x + grid.margin) * grid.per_spacing), static_cast<float>(grid.columns) - 1.001F);
  const F up = min(positive((y + grid.margin) * grid.per_spacing), static_cast<float>(grid.rows) - 1.001F);
  const U column = to_int(across);
  const U row = to_int(up);
  return {(pattern * grid.rows + row) * grid.columns + column + grid.first,
          {across - to_float(column), up - to_float(row)}};
}

inline constexpr float kNarrowestBlend = 0.012F;
inline constexpr float kBlendPerDistance = 1.6F;
KERNEL_INLINE F blend_at(F nearest) { return min(kNarrowestBlend + nearest * kBlendPerDistance, kWidestBlend); }

// Samples that lie far apart would each wait for the cell, then for its list, and then for the list's segments. In
// short loops, many of those waits overlap.
KERNEL_FUNCTION void prefetch_candidates(const Drainage& drainage, Tile& tile) {
  const Patterns& patterns = drainage.patterns;
  const Catchments& here = tile.catchments;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const U pattern = byte_at<3>(CellCorners(drainage.cells.data(), here.cell[i]).bits(offsetof(Cell, corners) + 4));
    const U square = square_in(patterns.grid, pattern, here.x[i], here.y[i]).index;
    tile.hash.set(i, select(is(pattern, Cell::kNoPattern), splat_bits(0), square));
    prefetch(patterns.lists.data(), shift_left<2>(tile.hash[i]));
  }
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const U list = Rows<std::uint32_t>(patterns.lists.data(), tile.hash[i]).bits(0);
    prefetch(patterns.candidates.data(), shift_left<1>(shift_right<kListLengthBits>(list)));
  }
}

// Gives the length of the longest list. A lane whose list is shorter gets the segment that is far from everything.
KERNEL_INLINE std::uint32_t list_segments(const Patterns& patterns, Mask has_pattern, U square, U* segments) {
  const U list = select(has_pattern, Rows<std::uint32_t>(patterns.lists.data(), square).bits(0), splat_bits(0));
  const U length = list & (kListStep - 1);
  const U places = shift_left<1>(shift_right<kListLengthBits>(list));
  U pairs[kCandidatesAtOnce / 2];
  std::uint32_t count = 0;
  for (; count < kMostCandidates; ++count) {
    const Mask listed = to_float(length) > static_cast<float>(count);
    if (none(listed)) break;
    if (count % kCandidatesAtOnce == 0)
      load_four_words(reinterpret_cast<const std::byte*>(&patterns.candidates[count]), places, pairs);
    const U pair = pairs[count % kCandidatesAtOnce / 2];
    segments[count] = select(listed, count % 2 == 0 ? pair & 0xffffU : shift_right<16>(pair), splat_bits(0));
  }
  return count;
}

// Above 0 where a segment counts toward the valley.
KERNEL_INLINE F nearness_of(F distance, F nearest, F per_blend) { return 1.0F - (distance - nearest) * per_blend; }

// Few segments count for a sample, but where the lanes lie apart, nearly every place in their lists holds one
// that counts for some lane. This moves each lane's to the front, in their order, and gives the new length.
KERNEL_INLINE std::uint32_t keep_counting(const Drainage& drainage, F x, F y, std::uint32_t count, U* segments) {
  constexpr std::uint32_t kMostKept = 8;
  PackedLine packed[kMostCandidates];
  for (std::uint32_t k = 0; k < count; ++k) packed[k] = read_line(drainage.patterns, segments[k]);
  F distances[kMostCandidates];
  F reaches[kMostCandidates];
  F nearest = splat(kOutOfReachM);
  for (std::uint32_t k = 0; k < count; ++k) {
    SegmentLine line;
    unpack_line(packed[k], line);
    distances[k] = place_against(line, x, y).distance;
    reaches[k] = drainage.flowing ? line.channel_reach : splat(0.0F);
    nearest = min(distances[k], nearest);
  }
  const F per_blend = 1.0F / blend_at(nearest);
  U kept[kMostKept];
  for (U& segment : kept) segment = splat_bits(0);
  Mask overflows = !is(kept[0], 0);  // None yet.
  for (std::uint32_t k = count; k-- > 0;) {
    const Mask counts = (nearness_of(distances[k], nearest, per_blend) > 0.0F) | (distances[k] < reaches[k]);
    overflows = overflows | (counts & !is(kept[kMostKept - 1], 0));
    for (std::uint32_t place = kMostKept; --place > 0;) kept[place] = select(counts, kept[place - 1], kept[place]);
    kept[0] = select(counts, segments[k], kept[0]);
  }
  if (!none(overflows)) return count;
  count = 0;
  for (const U& segment : kept) {
    segments[count] = segment;
    count += none(!is(segment, 0)) ? 0U : 1U;
  }
  return count;
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
