// Spectral types, written and read.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "procedural/star/star_state.h"

namespace orrery {

// Such as G2V, K0III, DA5 or T6. Empty for a neutron star or a black hole.
std::string spectral_type_of(const StarState& star);

struct SpectralReading {
  std::string type;  // Starts with its class, so gK0 has become K0III.
  double temperature_k = 0;
  std::optional<StarKind> kind;  // Where the type tells.
};

// Reads a type as catalogs write it: with the prefixes d, sd, g, sg and c, in lower case, with remarks after it. Gives
// nothing where it finds no class.
std::optional<SpectralReading> read_spectral_type(std::string_view text);

}  // namespace orrery
