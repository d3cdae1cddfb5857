// The `packed` encoding of a patch: lossless, and about a quarter of the size. docs/packed.md defines it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "procedural/base/result.h"
#include "procedural/terrain/patch.h"

namespace orrery {

// The first byte of every packed patch. Caches keep packed URLs for ever, so another codec needs another name.
inline constexpr std::uint8_t kPackedVersion = 1;
// No packed patch is longer.
inline constexpr std::size_t kMaxPackedBytes = kPatchBytes + 2;

// The same patch always gives the same bytes.
std::string pack_patch(const Patch& patch);

// Bytes that are cut short, run on, or are of another version are `bad_message`; `patch` then holds nothing of use.
Failure unpack_patch(std::string_view packed, Patch& patch);

}  // namespace orrery
