#include "client/godot/extension/scenery.h"

#include <algorithm>
#include <memory>

#include "client/godot/extension/batches.h"

namespace orrery::godot {

Variant Scenery::add_patch(const orrery_universe* universe, const orrery_event& patch, bool has_grass) {
  const auto mesh = std::make_unique<orrery_mesh>();
  check(orrery_mesh_patch(universe, patch.address, patch.bytes, patch.size, 0, mesh.get()));
  std::vector<Surface> made = {ground_surface(patch, *mesh)};
  if (std::optional<Surface> water = water_surface(universe, patch)) made.push_back(*std::move(water));
  const auto [entry, is_new] = patches_.try_emplace(patch.address);
  Patch& kept = entry->second;
  kept.id = patch.patch;
  if (is_new) note_arrival(kept, patch.siblings);
  kept.surfaces.clear();
  Variant surfaces = Variant::array();
  for (Surface& surface : made) {
    surface.data.set("index_data", index_data(surface.indices, kept.indexed_quarters));
    surfaces.append(surface.data);
    kept.surfaces.push_back(std::move(surface.indices));
  }
  has_changed_ = true;
  return Variant::dictionary({{"type", "patch"},
                              {"address", patch.address},
                              {"surfaces", surfaces},
                              {"batches", has_grass ? grass_batches(patch, *mesh) : Variant::array()},
                              {"visible", kept.quarters != 0}});
}

Variant Scenery::add_props(const orrery_event& props) {
  return Variant::dictionary({{"type", "props"}, {"address", props.address}, {"batches", prop_batches(props)}});
}

void Scenery::drop(const std::string& address) {
  patches_.erase(address);
  dropped_.push_back(address);
  has_changed_ = true;
}

bool Scenery::is_dropping(const std::string& address) const { return std::ranges::count(dropped_, address) > 0; }

void Scenery::note_arrival(Patch& patch, std::uint32_t siblings) {
  const auto quarter_of = [](orrery_patch_id id) { return 1U << (id.i % 2 + 2 * (id.j % 2)); };
  const auto family_of = [](orrery_patch_id id) { return std::array{id.face, id.level, id.i / 2, id.j / 2}; };
  patch.awaited_siblings = patch.id.level > 0 ? siblings : 0;
  for (auto& [address, other] : patches_) {
    if (family_of(other.id) != family_of(patch.id)) continue;
    other.awaited_siblings &= ~quarter_of(patch.id);
    patch.awaited_siblings &= ~quarter_of(other.id);
  }
}

void Scenery::stop_waiting() {
  for (auto& [address, patch] : patches_) has_changed_ |= std::exchange(patch.awaited_siblings, 0) != 0;
}

std::optional<Variant> Scenery::swap() {
  if (!std::exchange(has_changed_, false)) return std::nullopt;
  std::vector<orrery_patch_id> ids;
  ids.reserve(patches_.size());
  for (const auto& [address, patch] : patches_) {
    if (patch.awaited_siblings == 0) ids.push_back(patch.id);
  }
  std::vector<std::uint8_t> quarters(ids.size());
  check(orrery_quarters_to_draw(ids.data(), ids.size(), quarters.data()));

  Variant shown = Variant::array();
  Variant hidden = Variant::array();
  auto next = quarters.begin();
  for (auto& [address, patch] : patches_) {
    const std::uint8_t wanted = patch.awaited_siblings == 0 ? *next++ : 0;
    if (std::exchange(patch.quarters, wanted) == wanted) continue;
    if (wanted == 0) {
      hidden.append(address);
      continue;
    }
    Variant indices = Variant::array();
    if (std::exchange(patch.indexed_quarters, wanted) != wanted) {
      for (const Indices& surface : patch.surfaces) indices.append(index_data(surface, wanted));
    }
    shown.append(Variant::dictionary({{"address", address}, {"index_data", indices}}));
  }
  Variant dropped = Variant::array();
  for (const std::string& address : std::exchange(dropped_, {})) dropped.append(address);
  return Variant::dictionary({{"type", "swap"}, {"shown", shown}, {"hidden", hidden}, {"dropped", dropped}});
}

}  // namespace orrery::godot
