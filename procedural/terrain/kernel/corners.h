// Sums over the corners around each sample. Noise uses the body-centred cubic lattice over a lattice's cells. As in
// simplex noise, only the four corners of the tetrahedron that holds a sample affect it.
#pragma once

#include "procedural/terrain/kernel/cells.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

// Into the coordinates in which the body-centred lattice's points are whole cells apart.
KERNEL_INLINE U3 skew(const U3& place) { return {place.y + place.z, place.x + place.z, place.x + place.y}; }

// From the skewed cell's low corner, in cells and in the body's axes.
KERNEL_INLINE F3 unskew(const F3& part, const Lattice& lattice) {
  const auto& [a, b, c] = lattice.steps_per_unit;
  return splat(a) * part.x + splat(b) * part.y + splat(c) * part.z;
}

struct Corner {
  F3 place;  // As `unskew` gives them.
  U hash;
};

struct Tetrahedron {
  Corner corners[kCorners];
};

KERNEL_INLINE F3 one_of(Mask first, Mask second, const std::array<Float3, 3>& choices) {
  const auto& [a, b, c] = choices;
  return {select(first, splat(a.x), select(second, splat(b.x), splat(c.x))),
          select(first, splat(a.y), select(second, splat(b.y), splat(c.y))),
          select(first, splat(a.z), select(second, splat(b.z), splat(c.z)))};
}

KERNEL_INLINE U one_stride(Mask first, Mask second) {
  return select(first, splat_bits(kStrideX), select(second, splat_bits(kStrideY), splat_bits(kStrideZ)));
}

// The corners lie along a path across the cell: first the step along which the sample has come farthest, and last the
// one along which it has come least.
KERNEL_INLINE Tetrahedron tetrahedron_at(const U3& place, const F3& part, const Lattice& lattice) {
  const Mask x_over_y = part.x > part.y;
  const Mask x_over_z = part.x > part.z;
  const Mask y_over_z = part.y > part.z;
  const Mask x_first = x_over_y & x_over_z;
  const Mask x_last = !(x_over_y | x_over_z);
  const Mask y_before_last = !y_over_z;
  const U near_key = key_of_cell(place, lattice);
  const U far_key = near_key + (kStrideX + kStrideY + kStrideZ);
  return {{{splat(Float3{}), hash_of(near_key)},
           {one_of(x_first, y_over_z, lattice.steps), hash_of(near_key + one_stride(x_first, y_over_z))},
           {one_of(x_last, y_before_last, lattice.all_steps_but), hash_of(far_key - one_stride(x_last, y_before_last))},
           {splat(lattice.all_steps), hash_of(far_key)}}};
}

// A corner's influence ends where the next tetrahedron would not have that corner. In cells: the square of that radius,
// and the radius rounded up.
inline constexpr float kCornerRadius2 = 0.5F;
inline constexpr float kCornerRadius = 0.708F;
KERNEL_INLINE F falloff_at(const F3& offset) { return positive(kCornerRadius2 - dot(offset, offset)); }

// Where the whole tile lies in one tetrahedron, as it does in every octave much larger than a patch, the corners are
// found once, and those too far to matter are left out.
struct SharedCorners {
  std::size_t count;  // 0 if the samples share none, and otherwise at least 2.
  Corner corners[kCorners];
};

KERNEL_NOINLINE void share_corners(const Tile& tile, const Lattice& lattice, SharedCorners& shared) {
  // A skewed coordinate, and the difference of two, change up to the square root of 2 times as fast as the place.
  constexpr float kSkewStretch = 1.42F;
  constexpr float kWidestShared = 0.25F;  // In skewed cells. No tetrahedron has room for a larger spread.
  constexpr Float3 kOutOfReach = {2, 2, 2};
  shared.count = 0;
  const float spread = spread_in_cells(tile, lattice);
  const float skewed_spread = kSkewStretch * spread;
  if (!tile.shortcuts || skewed_spread > kWidestShared) return;
  const U3 place = skew(middle_of(tile, frame_of(tile, lattice)));
  const F3 steps = place_in_cell(place, lattice);
  const F3 part = steps * lattice.per_unit;
  const F nearest_tie = min(abs(part.x - part.y), min(abs(part.x - part.z), abs(part.y - part.z)));
  const F least_part = min(min(part.x, nearest_tie), min(part.y, part.z));
  if (!clear_of_walls(least_part, max(part.x, max(part.y, part.z)), skewed_spread)) return;
  const float reach = kCornerRadius + spread;
  const F3 from_low = unskew(steps, lattice);
  const Tetrahedron tetrahedron = tetrahedron_at(place, steps, lattice);
  std::size_t count = 0;
  for (const Corner& corner : tetrahedron.corners) {
    const F3 offset = from_low - corner.place;
    shared.corners[count] = corner;
    count += none(dot(offset, offset) < reach * reach) ? 0U : 1U;
  }
  assert(count > 0);  // Every place is within reach of its nearest corner.
  if (count == 1) shared.corners[count++] = {splat(kOutOfReach), splat_bits(0)};
  shared.count = count;
}

// A loop for each corner: the CPU overlaps the rounds of a short loop, and its values fit in the registers. `nth(n)`
// gives a function from a vector's index to its offset from corner N, and that corner's hash.
template <typename Vectors, typename Sum, typename Nth>
KERNEL_INLINE void sum_corner_by_corner(std::size_t count, Nth nth, const Vectors& vectors, const Sum& sum) {
  const auto pass = [&](std::size_t n, auto total) {
    const auto corner_at = nth(n);
    for (const std::size_t i : vectors) {
      const auto [offset, hash] = corner_at(i);
      sum.keep(i, total(sum.of_corner(offset, hash, i), i));
    }
  };
  const auto added = [&](const auto& part, std::size_t i) { return sum.kept(i).plus(part); };
  pass(0, [](const auto& part, std::size_t) { return part; });
  for (std::size_t n = 1; n + 1 < count; ++n) pass(n, added);
  pass(count - 1, [&](const auto& part, std::size_t i) { return sum.finished(added(part, i)); });
}

// Fills `tile.corners`, or for shared corners only the offset from the cell's low one.
template <typename Vectors>
KERNEL_NOINLINE void find_corners(const Lattice& lattice, bool shared, const Vectors& vectors, Tile& tile) {
  const Lattice copy = lattice;  // No store to the tile can change it, so it stays in registers.
  const BitsField3& frame = frame_of(tile, lattice);
  CornerFields& fields = tile.corners;
  for (const std::size_t i : vectors) fields.offsets[0].set(i, unskew(place_in_cell(skew(frame[i]), copy), copy));
  if (shared) return;
  for (const std::size_t i : vectors) {
    const U3 place = skew(frame[i]);
    const Tetrahedron tetrahedron = tetrahedron_at(place, place_in_cell(place, copy), copy);
    const F3 from_low = fields.offsets[0][i];
    for (std::size_t n = 0; n < kCorners; ++n) {
      if (n > 0) fields.offsets[n].set(i, from_low - tetrahedron.corners[n].place);
      fields.hashes[n].set(i, tetrahedron.corners[n].hash);
    }
  }
}

template <typename Vectors, typename Sum>
KERNEL_INLINE void sum_in_one_loop(const Lattice lattice, const Vectors& vectors, const Sum& sum, const Tile& tile) {
  const BitsField3& frame = frame_of(tile, lattice);
  for (const std::size_t i : vectors) {
    const U3 place = skew(frame[i]);
    const F3 part = place_in_cell(place, lattice);
    const F3 from_low = unskew(part, lattice);
    const auto& [near, second, third, far] = tetrahedron_at(place, part, lattice).corners;
    sum.keep(i, sum.finished(sum.of_corner(from_low, near.hash, i)
                                 .plus(sum.of_corner(from_low - second.place, second.hash, i))
                                 .plus(sum.of_corner(from_low - third.place, third.hash, i))
                                 .plus(sum.of_corner(from_low - far.place, far.hash, i))));
  }
}

// Adds up `sum.of_corner(offset, hash, i)` over the corners in their order, and keeps `sum.finished` of that. A
// corner's part must change nothing where its falloff is 0.
template <typename Vectors, typename Sum>
KERNEL_INLINE void sum_corners(const Lattice& lattice, const Vectors& vectors, const Sum sum, Tile& tile) {
  SharedCorners shared;
  share_corners(tile, lattice, shared);
  if (shared.count == 0 && kLongLoopsAreFast) return sum_in_one_loop(lattice, vectors, sum, tile);
  find_corners(lattice, shared.count > 0, vectors, tile);
  const CornerFields& fields = tile.corners;
  const auto shared_corner = [&](std::size_t n) {
    return [&, corner = shared.corners[n]](std::size_t i) {
      return Corner{fields.offsets[0][i] - corner.place, corner.hash};
    };
  };
  const auto own_corner = [&](std::size_t n) {
    return [&, n](std::size_t i) { return Corner{fields.offsets[n][i], fields.hashes[n][i]}; };
  };
  shared.count > 0 ? sum_corner_by_corner(shared.count, shared_corner, vectors, sum)
                   : sum_corner_by_corner(kCorners, own_corner, vectors, sum);
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
