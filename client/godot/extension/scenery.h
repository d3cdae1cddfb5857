// Turns a source's events into the changes that scenery.gd makes. Each is a dictionary with a `type`:
//
//   patch  {address, surfaces, batches, visible}  Makes or replaces a patch: its ground, any water, and any grass.
//   props  {address, batches}                     Makes or replaces a list of props.
//   swap   {shown, hidden, dropped}               Must be done within one frame, or the ground would have a hole.
//
// `shown` has {address, index_data}, with new indices for each surface or for none.
#pragma once

#include <map>

#include "client/godot/extension/surfaces.h"

namespace orrery::godot {

class Scenery {
 public:
  Variant add_patch(const orrery_universe* universe, const orrery_event& patch, bool has_grass);
  static Variant add_props(const orrery_event& props);
  void drop(const std::string& address);
  // Whether the next swap frees what has this address. It must not be added again before that swap.
  bool is_dropping(const std::string& address) const;
  // A patch waits for the siblings that were selected with it, but only until the view is done.
  void stop_waiting();
  // What is to be drawn after all that was added and dropped since the last one, if anything was.
  std::optional<Variant> swap();

 private:
  struct Patch {
    orrery_patch_id id{};
    std::uint32_t awaited_siblings = 0;
    std::uint8_t quarters = 0;
    std::uint8_t indexed_quarters = ORRERY_ALL_QUARTERS;  // Those that its index data has, even while it is hidden.
    std::vector<Indices> surfaces;
  };

  void note_arrival(Patch& patch, std::uint32_t siblings);

  std::map<std::string, Patch> patches_;
  std::vector<std::string> dropped_;
  bool has_changed_ = false;
};

}  // namespace orrery::godot
