// Which patches a camera needs, in the order that it needs them. A pure function: servers and clients agree on it.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "procedural/terrain/terrain.h"
#include "procedural/view/cameras.h"

namespace orrery {

struct SelectedPatch {
  PatchId id;
  bool leaf = true;  // Otherwise it stands in until those of its children that are listed have come.

  friend bool operator==(const SelectedPatch&, const SelectedPatch&) = default;
};

struct PatchSelection {
  // The most needed first, and each after its parent. The leaves cover all ground above the horizon once, coarsely
  // where the camera does not look, and two that share a side are at most one level apart.
  std::vector<SelectedPatch> patches;
  bool complete = true;  // False where `max_patches` stopped it short of what the view asks.
};

// Heights found by the last selection on one body, which the next mostly needs again. It changes no result.
using BoundsMemo = std::map<PatchId, HeightBounds>;

// A value out of range is `bad_message`, and names its field. It needs no terrain, so it is quick.
Failure check_view(const GroundView& view);

Result<PatchSelection> select_patches(const Terrain& terrain, const GroundView& view, BoundsMemo* memo = nullptr);

// The first level whose samples are at most a metre apart, which resolves all that the ground has.
int full_detail_level(const Terrain& terrain);

}  // namespace orrery
