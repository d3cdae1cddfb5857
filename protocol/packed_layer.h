// The `packed` encoding of the water and biome layers: lossless, and a few hundredths of the size.
// docs/packed-layers.md defines it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "procedural/terrain/layers.h"
#include "protocol/packed.h"

namespace orrery {

// Of a layer's canonical bytes, whose size says which layer it is. The same layer always gives the same bytes.
Result<std::string> pack_layer(std::string_view layer);

// Bytes that are cut short, run on, or are of another version are `bad_message`.
Result<std::string> unpack_layer(std::string_view packed);

}  // namespace orrery
