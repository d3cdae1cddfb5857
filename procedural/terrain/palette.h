// The one way from cover to colour, which every picture and client uses.
#pragma once

#include <array>

#include "procedural/base/json.h"
#include "procedural/base/seed.h"
#include "procedural/terrain/ground_facts.h"
#include "procedural/terrain/patch.h"

namespace orrery {

// A body's colours.
struct Palette {
  std::array<Rgb, static_cast<std::size_t>(Tint::count)> colors{};
  bool sea_glows = false;  // Lava gives its own light.

  Rgb operator[](Tint tint) const { return colors[static_cast<std::size_t>(tint)]; }
};

Palette palette_of(const GroundFacts& facts, Seed surface_seed);

// Starts from the ground's colour and blends toward mineral, sediment, dark, rock, bright and biota in that order, each
// by its byte / 255, in sRGB. Then wet darkens it by up to a quarter, and last it blends toward ice.
Rgb color_of(const Palette& palette, Cover cover);

// The sea's surface over ground that lies `depth_m` beneath it. There, the ice byte is ice afloat, and on lava the dark
// byte is crust.
Rgb sea_color_of(const Palette& palette, Cover cover, double depth_m);

// {"biota":"#28481f","bright":...}
Json to_json(const Palette& palette);

}  // namespace orrery
