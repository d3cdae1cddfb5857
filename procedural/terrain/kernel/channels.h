// A stream's channel: how wide and deep it is, how it winds, and how it and its banks shape the ground.
#pragma once

#include "procedural/terrain/drainage/drainage.h"
#include "procedural/terrain/kernel/cells.h"
#include "procedural/terrain/kernel/table.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

// Where a sample lies against one segment. Lengths are in node spacings.
struct SegmentPlace {
  F along;  // From 0 at its upper end to 1 at its lower.
  F left;   // Of its curve.
  F past;   // Beyond its nearer end: below 0 above it, and 0 beside it.
  F distance;
};

// Higher than any ground, and as far below.
inline constexpr float kOutOfReachM = 1e6F;

KERNEL_INLINE F swing_of(F half_width) {
  constexpr Range kTooWide = {0.035F, 0.015F};
  return min(half_width * kSwingHalfWidths, kWidestSwing) * linearstep(kTooWide, half_width);
}

struct Channel {
  U segment;
  F2 heading;  // Downstream.
  F length;
  F bend;              // The slope of its curve at the sample.
  F half_width;        // At the sample, in spacings.
  F lower_half_width;  // At the segment's lower end, which sets the length of its bends.
  F pond;              // What a pond adds to the half width.
  F level_m;
  F slope;
};

// What all the channels near a vector of samples ask of its ground.
struct ChannelSum {
  F bed_m;   // The ground is no higher,
  F bank_m;  // and elsewhere no lower.
  F surface_m;
  F nearness;  // 1 in a channel, and 0 where its banks end.
  F pond;      // Above 0 where the nearest water is a pond.
  F2 flow_m_s;
};

KERNEL_INLINE ChannelSum no_channels() {
  const F zero = splat(0.0F);
  return {splat(kOutOfReachM), splat(-kOutOfReachM), splat(-kOutOfReachM), zero, zero, {zero, zero}};
}

KERNEL_INLINE void keep_channels(const ChannelSum& channels, Catchments& here, std::size_t i) {
  here.bed_m.set(i, channels.bed_m);
  here.bank_m.set(i, channels.bank_m);
  here.stream_m.set(i, channels.surface_m);
  here.by_stream.set(i, channels.nearness);
  here.pond.set(i, channels.pond);
  here.flow_across_m_s.set(i, channels.flow_m_s.x);
  here.flow_up_m_s.set(i, channels.flow_m_s.y);
}

// Bends come about every eleven widths (Leopold and Wolman, 1960), and ride on longer swings. They die away at the
// nodes, so that streams meet there, and on steep ground.
KERNEL_INLINE void add_channel(const Drainage& drainage, const SegmentPlace& place, const Channel& channel,
                               ChannelSum& sum) {
  constexpr float kBendHalfWidths = 24;
  constexpr float kMostBends = 90;     // In a segment. An angle holds only so many turns.
  constexpr float kBendShare = 0.45F;  // Of the swing. The long swings have the rest.
  constexpr float kLongSwingRate = 0.23F;
  constexpr float kUnevenRate = 0.37F;
  constexpr float kUnevenTurns = 0.16F;
  constexpr Range kSteep = {0.05F, 0.004F};
  constexpr float kSwingWhenSteep = 0.35F;
  constexpr float kDepthPerRootWidth = 0.3F;  // In metres: 30 cm for a brook 1 m wide, and 8 m for 700 m.
  constexpr float kFullHold = 1.3F;           // Out to here the channel alone shapes the ground.
  constexpr float kBarrierM = 30;             // Scales how fast a channel's hold on the ground ends.
  constexpr float kSlowestMS = 0.35F;
  constexpr float kSpeedPerRootFall = 9;  // By the slope times the depth, as in Chezy's formula.
  constexpr float kFastestMS = 4;

  const F bends = min(channel.length / (channel.lower_half_width * kBendHalfWidths + 1e-6F), kMostBends);
  const F turns = place.along * bends;
  const U seed = hash_of(channel.segment * kStrideX);
  const U long_angle = angle_of(turns * kLongSwingRate) + seed;
  const F uneven = wave(angle_of(turns * kUnevenRate) + shift_left<9>(seed));
  const U angle = angle_of(turns + uneven * kUnevenTurns) + shift_left<17>(seed);
  const F from_end = min(turns, bends - turns);
  const F settled = smoothstep(min(from_end * 0.8F, 1.0F));
  // A pond drowns the bends, which would otherwise comb its shores.
  const F narrow = square(channel.half_width) / (square(channel.half_width) + square(channel.pond) + 1e-12F);
  const F swing = swing_of(channel.lower_half_width) * settled * narrow *
                  lerp(kSwingWhenSteep, 1.0F, linearstep(kSteep, channel.slope));
  const F bend_swing = swing * kBendShare * (0.8F + uneven * 0.2F);
  const F long_swing = swing * (1 - kBendShare);
  const F centre = wave(angle) * bend_swing + wave(long_angle) * long_swing;
  const F slant =
      (wave(angle + kQuarterTurn) * bend_swing + wave(long_angle + kQuarterTurn) * long_swing * kLongSwingRate) *
      (bends / channel.length * 6.28F);
  const F half_width = min(channel.half_width + channel.pond, kWidestHalfChannel);
  const F distance = sqrt(square(place.left - centre) / (1.0F + square(slant)) + square(place.past));
  // It is 1 at the water's edge, and beyond that counts in widths of the bank.
  const F x = select(distance < half_width, distance / (half_width + 1e-9F),
                     1.0F + (distance - half_width) / (min(half_width, kWidestBank) + 1e-9F));
  const Mask near = (x < kBankReach) & (half_width > 0.0F);

  const F depth_m = sqrt(half_width * (2 * drainage.spacing_m)) * kDepthPerRootWidth;
  const F barrier_m = square(positive(x - kFullHold)) * kBarrierM / max(kBankReach - x, 1e-4F) * min(depth_m, 1.0F);
  const F bed_m = select(near, channel.level_m + (square(x) - 1.0F) * depth_m + barrier_m, splat(kOutOfReachM));
  const Mask lowest = bed_m < sum.bed_m;
  const F speed_m_s = select_or_zero(!(channel.pond > channel.half_width),
                                     min(kSlowestMS + sqrt(channel.slope * depth_m) * kSpeedPerRootFall, kFastestMS) /
                                         sqrt(1.0F + square(slant + channel.bend)));
  const F2 heading = channel.heading;
  const F turn = slant + channel.bend;
  sum.bed_m = min(bed_m, sum.bed_m);
  sum.bank_m =
      max(select(near, channel.level_m + drainage.freeboard_m / 2 - barrier_m, splat(-kOutOfReachM)), sum.bank_m);
  sum.surface_m = select(lowest, select(x < kFullHold, channel.level_m, splat(-kOutOfReachM)), sum.surface_m);
  sum.nearness = max(select_or_zero(near, linearstep(kBankReach, kFullHold, x)), sum.nearness);
  sum.pond = select(lowest, channel.pond - channel.half_width, sum.pond);
  sum.flow_m_s.x = select(lowest, (heading.x - heading.y * turn) * speed_m_s, sum.flow_m_s.x);
  sum.flow_m_s.y = select(lowest, (heading.y + heading.x * turn) * speed_m_s, sum.flow_m_s.y);
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
