// Finds the drainage's cell that holds each sample, its place in that cell's pattern, and the country there.
#pragma once

#include "procedural/terrain/drainage/drainage.h"
#include "procedural/terrain/kernel/directions.h"
#include "procedural/terrain/kernel/table.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

// How far a direction lies within a face.
KERNEL_INLINE double clearance(const Mesh::Face& face, Vec3 in_mesh) {
  const auto& [first, second, third] = face.weights;
  return math::min(dot(first, in_mesh), math::min(dot(second, in_mesh), dot(third, in_mesh)));
}

// Leaves the triangle that holds each sample in `cell`, and two of its corners' weights in `x` and `y`. It uses up the
// rays.
KERNEL_NOINLINE void locate_triangles(const Mesh& mesh, Rays& KERNEL_RESTRICT rays, Tile& KERNEL_RESTRICT tile) {
  const std::size_t count = tile.count;
  const auto ray = [&](std::size_t i) { return Vec3{rays.x[i], rays.y[i], rays.z[i]}; };
  const auto set_ray = [&](std::size_t i, Vec3 to) {
    rays.x[i] = to.x;
    rays.y[i] = to.y;
    rays.z[i] = to.z;
  };
  for (std::size_t i = 0; i < count; ++i) set_ray(i, ray(i) * (1 / kDirectionScale));
  Catchments& here = tile.catchments;
  for (std::size_t k = 0; k < kTwists; ++k) {
    const Mesh::Twist twist = mesh.warp[k];
    for (std::size_t i = 0; i < count; ++i) {
      here.twist_phases[k].values[i] = static_cast<float>(twist_phase(twist, ray(i)));
      set_ray(i, twisted(twist, ray(i), 1));
    }
  }
  const auto locate = [&](std::size_t i, const Mesh::Face& face, std::uint32_t number, std::uint32_t divisions) {
    const MeshPlace place = place_in_face(face, number, divisions, ray(i));
    here.cell.values[i] = place.cell;
    here.x.values[i] = static_cast<float>(place.second);
    here.y.values[i] = static_cast<float>(place.third);
  };
  const std::uint32_t divisions = mesh.divisions;
  std::uint32_t number = face_holding(mesh, ray(tile.middle));
  const Mesh::Face face = mesh.faces[number];
  std::uint64_t outside = tile.shortcuts ? 0 : 1;
  for (std::size_t i = 0; i < count; ++i) outside += clearance(face, ray(i)) < kCullingMargin ? 1 : 0;
  if (outside == 0) {
    for (std::size_t i = 0; i < count; ++i) locate(i, face, number, divisions);
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (clearance(mesh.faces[number], ray(i)) < kCullingMargin) number = face_holding(mesh, ray(i));
    locate(i, mesh.faces[number], number, divisions);
  }
}

// Takes a slope, or else a velocity, from the mesh back to the body. The warp shears the two in opposite ways.
template <bool kSlope>
KERNEL_INLINE F3 unwarped(const Mesh& mesh, const Tile& tile, std::size_t i, F3 vector) {
  for (std::size_t k = kTwists; k-- > 0;) {
    const Mesh::Twist& twist = mesh.warp[k];
    const F3 axis = splat(
        Float3{static_cast<float>(twist.axis.x), static_cast<float>(twist.axis.y), static_cast<float>(twist.axis.z)});
    const F3 push = cross(axis, tile.up[i]);
    const F shear =
        (0.25F - abs(tile.catchments.twist_phases[k][i])) * static_cast<float>(2 * twist.gain * twist.turns);
    vector = kSlope ? vector + axis * (dot(vector, push) * shear) : vector - push * (dot(vector, axis) * shear);
  }
  return vector - tile.up[i] * dot(vector, tile.up[i]);
}

// Three values in the order of a triangle's corners, or of its edges.
struct PerCorner {
  F values[3];

  // The value at `index`, which is 0, 1 or 2.
  KERNEL_INLINE F at(U index) const {
    return select(is(index, 0), values[0], select(is(index, 1), values[1], values[2]));
  }
  KERNEL_INLINE F weighted(const PerCorner& weights) const {
    return values[0] + (values[1] - values[0]) * weights.values[1] + (values[2] - values[0]) * weights.values[2];
  }
};

// From a weight for the corner that faces `edge`, and how far along that edge the place is, from -1 to 1.
KERNEL_INLINE PerCorner weights_from(U edge, F facing, F along) {
  const F next = (1.0F - facing - along) * 0.5F;
  const F last = (1.0F - facing + along) * 0.5F;
  return {{PerCorner{{facing, last, next}}.at(edge), PerCorner{{next, facing, last}}.at(edge),
           PerCorner{{last, next, facing}}.at(edge)}};
}

using CellCorners = Rows<Cell, offsetof(Cell, corners), offsetof(Cell, corners) + 16>;

// Cells interlock, so a sample near an edge of its triangle may belong to the cell beyond. Gives its corners' weights,
// bent so that on the outline only the edge's own two count. Then nothing that is interpolated jumps there.
KERNEL_INLINE PerCorner enter_cell(const Drainage& drainage, Catchments& here, std::size_t i) {
  const Patterns& patterns = drainage.patterns;
  const F second = here.x[i];
  const F third = here.y[i];
  const F first = 1.0F - second - third;
  const Mask first_least = (first < second) & (first < third);
  const Mask second_least = second < third;
  const auto pick = [&](auto a, auto b, auto c) { return select(first_least, a, select(second_least, b, c)); };
  F facing = pick(first, second, third);
  F along = min(max(pick(third - second, first - third, second - first), -1.0F), 1.0F);

  const F steps = (along + 1.0F) * (kOutlineSteps / 2.0F);
  const U step = to_int(steps);
  const Rows<float, 0, 2 * sizeof(float)> ends(patterns.outline.data(), step);
  F outline = lerp(ends.number(0), ends.number(sizeof(float)), steps - to_float(step));
  const Mask beyond = facing < outline;
  U side = shift_left<2>(here.cell[i]) + pick(splat_bits(0), splat_bits(1), splat_bits(2));
  if (!none(beyond)) {
    const Rows<Cell, 0, 16> triangle(drainage.cells.data(), here.cell[i]);
    constexpr std::size_t kFirst = offsetof(Cell, neighbors);
    side = select(beyond, pick(triangle.bits(kFirst), triangle.bits(kFirst + 4), triangle.bits(kFirst + 8)), side);
    facing = select(beyond, negate(facing), facing);
    along = select(beyond, negate(along), along);
    outline = select(beyond, negate(outline), outline);
  }
  here.cell.set(i, shift_right<2>(side));
  const U exit = byte_at<2>(CellCorners(drainage.cells.data(), here.cell[i]).bits(offsetof(Cell, corners) + 4));
  const U turned = (side & 3U) - exit;
  const U edge = select(to_float(turned) < 0.0F, turned + 3U, turned);
  const PerCorner place = weights_from(edge, facing, along);
  here.x.set(i, (place.values[2] + place.values[0] * 0.5F) * patterns.side);
  here.y.set(i, place.values[0] * (patterns.side * kTriangleHeight));
  here.edge.set(i, edge);
  here.along.set(i, abs(along));
  here.inside.set(i, (facing - outline) * (patterns.side * kTriangleHeight));
  const F room = (1.0F - abs(along)) * (1.0F / 3) + 1e-6F;
  return weights_from(edge, (facing - outline) * room / (room - outline), along);
}

KERNEL_INLINE void read_divides(const Drainage& drainage, const PerCorner& weights, Catchments& here, std::size_t i) {
  constexpr float kFullLand = 1.001F;  // So that rounding leaves a cell of three land corners all land.
  const CellCorners cell(drainage.cells.data(), here.cell[i]);
  const U corners = cell.bits(offsetof(Cell, corners));
  const Divide* table = drainage.divides.data();
  const Rows<Divide> divides[] = {{table, corners & 0xffffU},
                                  {table, shift_right<16>(corners)},
                                  {table, cell.bits(offsetof(Cell, corners) + 4) & 0xffffU}};
  const auto numbers = [&](std::size_t offset) {
    return PerCorner{{divides[0].number(offset), divides[1].number(offset), divides[2].number(offset)}};
  };
  const PerCorner crests_m = numbers(offsetof(Divide, crest_m));
  for (std::size_t corner = 0; corner < 3; ++corner) here.corner_crests_m[corner].set(i, crests_m.values[corner]);
  here.crest_m.set(i, crests_m.weighted(weights));
  here.relief_m.set(i, numbers(offsetof(Divide, relief_m)).weighted(weights));

  const PerCorner ground = numbers(offsetof(Divide, ground));
  const PerCorner slopes = numbers(offsetof(Divide, slopes));
  const auto share = [&]<int kIndex>(const PerCorner& words) {
    const PerCorner bytes = {{to_float(byte_at<kIndex>(as_bits(words.values[0]))),
                              to_float(byte_at<kIndex>(as_bits(words.values[1]))),
                              to_float(byte_at<kIndex>(as_bits(words.values[2])))}};
    return positive(bytes.weighted(weights)) * (1.0F / 255);
  };
  here.land.set(i, smoothstep(saturate(share.template operator()<0>(ground) * kFullLand)));
  here.plateau.set(i, share.template operator()<3>(ground));
  here.wall_slope.set(i, square(share.template operator()<0>(slopes)));

  const float side = drainage.patterns.side;
  const Mask at_top = weights.values[0] > 0.5F;
  const Mask at_right = weights.values[2] > 0.5F;
  const F across = here.x[i] - select(at_top, splat(side / 2), select_or_zero(at_right, splat(side)));
  const F up = here.y[i] - select_or_zero(at_top, splat(side * kTriangleHeight));
  here.from_vertex.set(i, sqrt(square(across) + square(up)));
  if (!drainage.flowing) return;

  here.rain_mm_yr.set(i, positive(numbers(offsetof(Divide, rain_mm_yr)).weighted(weights)));
  here.sheet.set(i, share.template operator()<1>(ground));
  here.glacial.set(i, share.template operator()<2>(ground));
  here.parched.set(i, share.template operator()<1>(slopes));
  here.cliffs.set(i, share.template operator()<2>(slopes));
  // A volcano stands on one vertex alone.
  const auto nearest = [&](std::size_t offset) {
    return select(at_top, divides[0].number(offset),
                  select(at_right, divides[2].number(offset), divides[1].number(offset)));
  };
  constexpr std::size_t kSummit = offsetof(Divide, summit);
  here.cone_radius.set(i, share_at<3>(as_bits(nearest(offsetof(Divide, slopes)))) * kWidestCone);
  here.summit.set(i, {nearest(kSummit), nearest(kSummit + 4), nearest(kSummit + 8)});
}

KERNEL_FUNCTION void find_catchments(const Drainage& drainage, Rays& rays, Tile& tile) {
  locate_triangles(drainage.mesh, rays, tile);
  for (std::size_t i = 0; i < tile.count; i += kLanes)
    read_divides(drainage, enter_cell(drainage, tile.catchments, i), tile.catchments, i);
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
