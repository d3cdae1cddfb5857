// The instruction sets that the terrain kernel is compiled for. All give the same bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "procedural/base/result.h"

namespace orrery {

// In rising order of preference.
enum class Simd : std::uint8_t { scalar, sse4, avx2, avx512, neon, wasm };

std::string_view name_of(Simd simd);

// The targets that this build has and this CPU runs: scalar first, the best last.
const std::vector<Simd>& supported_simd();

// "auto" gives the best. A target that the CPU lacks is `not_found`, and an unknown name `bad_message`.
Result<Simd> simd_named(std::string_view name);

}  // namespace orrery
