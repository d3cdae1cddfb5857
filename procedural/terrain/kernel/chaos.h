// Chaos: where warm ice has broken the shell into rafts, which have drifted, turned and tilted, and lie frozen in
// rubble.
//
// A lattice shares the ground out into polygons, and each is split again and again by straight fractures, until chance
// leaves a piece whole. So rafts are angular, of very unlike sizes, and fit together. Lengths are in cells.
#pragma once

#include "procedural/terrain/kernel/corners.h"
#include "procedural/terrain/kernel/cracks.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

// Each corner of the lattice claims the ground that is nearest to it.
struct Claims {
  struct Part {
    F best;
    F next;
    U winner;
    F3 from_winner;

    KERNEL_INLINE Part plus(const Part& other) const {
      const Mask wins = other.best > best;
      const F3& from = other.from_winner;
      return {max(best, other.best),
              max(next, min(other.best, best)),
              select(wins, other.winner, winner),
              {select(wins, from.x, from_winner.x), select(wins, from.y, from_winner.y),
               select(wins, from.z, from_winner.z)}};
    }
  };

  Tile& tile;

  KERNEL_INLINE Part of_corner(const F3& offset, U hash, std::size_t) const {
    return {falloff_at(offset), splat(0.0F), hash, offset};
  }
  KERNEL_INLINE Part kept(std::size_t i) const {
    return {tile.size[i], tile.distance[i], tile.hash[i], tile.offset[i]};
  }
  KERNEL_INLINE void keep(std::size_t i, const Part& claims) const {
    tile.size.set(i, claims.best);
    tile.distance.set(i, claims.next);
    tile.hash.set(i, claims.winner);
    tile.offset.set(i, claims.from_winner);
  }
  KERNEL_INLINE Part finished(const Part& claims) const { return claims; }
};

// Finds the piece that each sample is in. Leaves its hash in `tile.hash`, the offset from about its middle in
// `tile.offset`, about its radius in `tile.size`, and the distance to its edge in `tile.distance`.
KERNEL_NOINLINE void find_pieces(const Lattice& lattice, int splits, const ActiveVectors& active, Tile& tile) {
  constexpr float kEdgePerLead = 0.55F;  // The lead of one claim over the next grows nearly twice as fast as distance.
  constexpr float kFirstRadius = 0.42F;
  constexpr float kShrinking = 0.71F;  // Each split halves the area.
  constexpr float kOffCentre = 0.4F;   // These two in radii: how far a fracture may miss the middle,
  constexpr float kToHalf = 0.42F;     // and how far from it the middles of the halves are.
  constexpr float kWholeChance = 0.13F;
  constexpr float kLeastNormal2 = 0x1p52F;  // In squared hashes. It keeps a fracture's normal finite.
  constexpr std::uint32_t kOtherHalf = 0x632be5ab;
  const Claims claims = {tile};
  sum_corners(lattice, active, claims, tile);
  for (const std::size_t i : active) {
    const Claims::Part claim = claims.kept(i);
    tile.hash.set(i, hash_of(claim.winner));
    tile.size.set(i, splat(kFirstRadius));
    tile.distance.set(i, (claim.best - claim.next) * kEdgePerLead);
    tile.across.set(i, vector_from(claim.winner));
  }
  for (int split = 0; split < splits; ++split) {
    // A piece that is left whole keeps its hash, and so is left whole again.
    const float least_hash = split == 0 ? -0x1p32F : (kWholeChance - 0.5F) * 0x1p32F;
    for (const std::size_t i : active) {
      const U hash = tile.hash[i];
      const Mask breaks = to_float(shift_left<5>(hash)) > least_hash;
      // A fracture tends to cross the last one, so that pieces are not all slivers.
      const F3 askew = cross(tile.up[i], tile.across[i] + vector_from(hash) * 0.5F);
      const F3 normal = askew * (1.0F / sqrt(dot(askew, askew) + kLeastNormal2));
      const F radius = tile.size[i];
      const F miss = to_float(shift_left<15>(hash)) * (kOffCentre * kPerSignedHash) * radius;
      const F aside = dot(tile.offset[i], normal) - miss;
      const Mask beyond = aside > 0.0F;
      const F to_half = select(beyond, radius, negate(radius)) * kToHalf + miss * 0.5F;
      tile.hash.set(i, select(breaks, hash_of(hash + select(beyond, splat_bits(kOtherHalf), splat_bits(1U))), hash));
      tile.offset.set(i, tile.offset[i] - normal * select_or_zero(breaks, to_half));
      tile.size.set(i, select(breaks, radius * kShrinking, radius));
      tile.distance.set(i, select(breaks, min(tile.distance[i], abs(aside)), tile.distance[i]));
      tile.across.set(i, normal * 0x1p31F);
    }
  }
}

struct Raft {
  F afloat;  // From 0 in the rubble to 1 behind its cliff.
  F height;  // Of its tilted top, in `raft_m`, with the old surface's as 0.
};

// `melt` runs from 0, where the pieces still touch, to 1, where the most have sunk.
KERNEL_INLINE Raft raft_at(const Tile& tile, std::size_t i, F melt, F ragged, float cliff) {
  constexpr Range kGap = {0.002F, 0.016F};  // From none to full melt. It is wider on the side that a raft has left.
  constexpr float kGapPerOffset = 0.11F;
  constexpr float kSunkGap = 0.5F;        // A piece that melts loses ground from all sides.
  constexpr float kSunkPerRadius = 1.6F;  // The smaller sink first.
  constexpr float kSunkAtFullMelt = 0.6F;
  constexpr float kLift = 0.3F;
  constexpr float kTilt = 0.55F;
  const U hash = hash_of(tile.hash[i]);
  const F downdip = dot(tile.offset[i], vector_from(hash)) * kPerSignedHash;
  const F sinking = positive(melt * kSunkAtFullMelt - hash_to_unit<2, 8>(hash) - tile.size[i] * kSunkPerRadius + 0.1F);
  const F gap = lerp(kGap, melt) + positive(downdip) * melt * kGapPerOffset + sinking * kSunkGap + ragged;
  const F lift = to_float(shift_left<7>(hash)) * (kLift * kPerSignedHash);
  return {smoothstep(saturate((tile.distance[i] - gap) * (1 / cliff))),
          (lift - clamp(downdip / tile.size[i], 1.5F) * kTilt) * melt};
}

inline constexpr float kRaftCliff = 0.0065F;  // The width of a raft's cliff, and of a block's.
inline constexpr float kBlockCliff = 0.04F;

KERNEL_FUNCTION void find_heat(const Ice& ice, ActiveVectors& broken, Tile& tile) {
  // The heat is a broad pattern and two octaves. Chaos begins sharply past the line, and its salts spread farther.
  constexpr float kHeatWeights[] = {0.8F, 0.4F, 0.25F};
  constexpr float kEdgeNoise[] = {0.022F, 0.008F};
  constexpr Range kStains = {-0.15F, 0.15F};
  constexpr float kHaloSalts = 0.42F;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const F heat = tile.ruggedness[i] * kHeatWeights[0] +
                   tile.octaves[kContinentOctaves - 1].value[i] * kHeatWeights[1] +
                   tile.octaves[kContinentOctaves].value[i] * kHeatWeights[2] - ice.chaos_line;
    const F ragged = heat + tile.grain_sum(ice.chaos_grain - 1, kEdgeNoise, i);
    tile.chaos.heat.set(i, ragged);
    tile.chaos.halo.set(i, smoothstep(kStains, heat) * kHaloSalts);
    broken.add_if_any(tile, i, ragged > 0.0F);
  }
}

// Finds the rafts, and where in the shell each came from, so that the old ridges on it have moved with it.
KERNEL_FUNCTION Shell find_rafts(const Sketch& sketch, const ActiveVectors& broken, Tile& tile) {
  constexpr int kSplits = 6;
  constexpr float kRaggedness = 0.0024F;
  constexpr float kDrift = 0.035F;
  constexpr float kTurnRad = 0.3F;
  const Ice& ice = sketch.ice;
  const float cell_rad = ice.rafts[0].cell_rad;
  find_pieces(ice.rafts[0], kSplits, broken, tile);
  for (Field* drift : {&tile.across.x, &tile.across.y, &tile.across.z}) fill(tile, *drift, 0);
  for (const std::size_t i : broken) {
    const F melt = linearstep(ice.broken_heat, ice.melted_heat, tile.chaos.heat[i]);
    const F ragged = (abs(tile.grain(ice.chaos_grain, 2, i)) + abs(tile.grain(ice.chaos_grain, 3, i))) * kRaggedness;
    const Raft raft = raft_at(tile, i, melt, ragged, kRaftCliff + tile.spacing_rad / cell_rad);
    tile.chaos.afloat.set(i, raft.afloat);
    tile.chaos.height.set(i, raft.height);
    const U hash = tile.hash[i];
    const F3 drift = vector_from(hash) * kDrift + tile.offset[i] * (to_float(shift_left<25>(hash)) * kTurnRad);
    tile.across.set(i, cross(tile.up[i], drift) * (melt * (kPerSignedHash * cell_rad / kPerDirectionUnit)));
  }
  const Field3& drift = tile.across;
  const F3 middle =
      splat(Float3{drift.x.values[tile.middle], drift.y.values[tile.middle], drift.z.values[tile.middle]});
  F farthest2 = splat(0.0F);
  for (std::size_t i = 0; i < tile.count; i += kLanes)
    farthest2 = max(farthest2, dot(drift[i] - middle, drift[i] - middle));
  for (std::size_t f = 0; f < kFrameCount; ++f) {
    const Float3 x = to_float3(sketch.frames[f][0]), y = to_float3(sketch.frames[f][1]),
                 z = to_float3(sketch.frames[f][2]);
    for (std::size_t i = 0; i < tile.count; i += kLanes) {
      const U3 moved = {to_int(dot(drift[i], x)), to_int(dot(drift[i], y)), to_int(dot(drift[i], z))};
      tile.chaos.undrifted[f].set(i, tile.frames[f][i] + moved);
    }
  }
  constexpr float kRoundingUnits = 16;
  return {tile.chaos.undrifted, (greatest_lane(sqrt(farthest2)) * 1.001F + kRoundingUnits) * kPerDirectionUnit};
}

// Sinks the ground between the rafts into rubble, with smaller blocks in it.
KERNEL_FUNCTION void add_rubble(const Ice& ice, float rafts_resolved, const ActiveVectors& broken, Tile& tile) {
  constexpr int kBlockSplits = 2;
  constexpr float kBlockWidth = 0.3F;
  constexpr float kBlockMelt = 1.35F;
  constexpr float kBlockRaggedness = 0.035F;
  // Heights, in `raft_m`. Rubble is hummocks about a mean of 0, sunk below the old surface.
  constexpr float kHummockWeights[] = {0.3F, 0.3F, 0.2F};
  constexpr float kSinking = 0.95F;
  constexpr float kBlockHeight = 0.4F;
  constexpr float kBlockTilt = 0.3F;
  // Salts, from 0 to 1. Rafts are cleaner than the rubble, so that they stand out.
  constexpr float kRubbleSalts = 0.42F;
  constexpr float kRaftSaltsLoss = 0.2F;
  constexpr float kMeanAfloat = 0.5F;

  const float blocks_resolved = resolved_share(tile, kBlockWidth * ice.rafts[1].cell_rad);
  ActiveVectors rubble;
  for (const std::size_t i : broken) {
    tile.sine.set(i, splat(0.0F));
    if (blocks_resolved > 0) rubble.add_if_any(tile, i, tile.chaos.afloat[i] < 1.0F);
  }
  if (rubble.count > 0) find_pieces(ice.rafts[1], kBlockSplits, rubble, tile);
  for (const std::size_t i : rubble) {
    const F ragged = abs(tile.grain(ice.chaos_grain, 3, i)) * kBlockRaggedness;
    const Raft block = raft_at(tile, i, splat(kBlockMelt), ragged, kBlockCliff);
    tile.sine.set(i, block.afloat * (block.height * kBlockTilt + kBlockHeight) * blocks_resolved);
  }
  Field& ice_m = tile.heights_m[Band::ice];
  for (const std::size_t i : broken) {
    F hummocks = tile.sine[i] - kSinking;
    for (std::size_t k = 0; k < 3; ++k)
      hummocks = hummocks + abs(tile.grain(ice.chaos_grain, k + 1, i)) * kHummockWeights[k];
    const F afloat = rafts_resolved > 0 ? tile.chaos.afloat[i] * rafts_resolved : splat(0.0F);
    const F top = rafts_resolved > 0 ? tile.chaos.height[i] : splat(0.0F);
    const F chaos = smoothstep(0, ice.broken_heat, tile.chaos.heat[i]);
    const F sunk = chaos * (1.0F - afloat - kMeanAfloat * (1 - rafts_resolved));
    ice_m.set(i, lerp(ice_m[i] + top * ice.raft_m, hummocks * ice.raft_m, sunk));
    tile.salts.set(i, lerp(tile.salts[i] - chaos * kRaftSaltsLoss, kRubbleSalts, sunk));
  }
}

// The cracks, and the chaos that has broken them.
KERNEL_FUNCTION void add_shell(const Sketch& sketch, Tile& tile) {
  constexpr float kRaftWidth = 0.15F;
  const Ice& ice = sketch.ice;
  if (!ice.has_chaos) return add_cracks(ice, {tile.frames, 0}, tile);
  ActiveVectors broken;
  find_heat(ice, broken, tile);
  const float resolved = resolved_share(tile, kRaftWidth * ice.rafts[0].cell_rad);
  add_cracks(ice, broken.count > 0 && resolved > 0 ? find_rafts(sketch, broken, tile) : Shell{tile.frames, 0}, tile);
  for (std::size_t i = 0; i < tile.count; i += kLanes) tile.salts.add(i, tile.chaos.halo[i]);
  add_rubble(ice, resolved, broken, tile);
}

// The steepest place is a raft's cliff, over a block's.
inline void bound_chaos(const Ice& ice, RampSum& ramps) {
  constexpr double kRaftHeight = 2.2;   // In `raft_m`: from the lowest rubble to a tilted raft,
  constexpr double kRidgeHeight = 1.3;  // and in the tallest ridge's heights, for one that the cliff cuts.
  constexpr double kBlockHeight = 1;
  constexpr double kCliffShare = 0.4;  // Of its width, since it is steepest in the middle, and ragged.
  if (!ice.has_chaos) return;
  const double ridge_m = ice.cracks.empty() ? 0 : ice.cracks.back().height_m;
  ramps.add(kRaftHeight * ice.raft_m + kRidgeHeight * ridge_m, kCliffShare * kRaftCliff * ice.rafts[0].cell_rad);
  ramps.add(kBlockHeight * ice.raft_m, kCliffShare * kBlockCliff * ice.rafts[1].cell_rad);
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
