// What the packed encoder and decoder agree on. docs/packed.md explains each part.
#pragma once

#include <cstddef>
#include <cstdint>

#include "procedural/terrain/patch.h"

namespace orrery::packed {

// The second byte.
enum class Form : std::uint8_t { stored = 0, coded = 1 };
inline constexpr std::size_t kHeaderBytes = 2;

inline constexpr std::size_t kBlockValues = 16;
// The bound on a block's sixteen unary codes together, so that one 64-bit load holds them at any bit offset.
inline constexpr unsigned kMaxUnaryBits = 48;
// A block's class is 0 where all its values are 0, and otherwise one more than its count of low bits.
inline constexpr unsigned kMaxElevationClass = 27;
inline constexpr unsigned kMaxCoverClass = 8;

inline constexpr std::int32_t kMaxElevationSteps = kMaxElevationM * kElevationStepsPerMetre;
inline constexpr std::size_t kCoverChannels = sizeof(Cover);

constexpr std::size_t whole_blocks(std::size_t values) {
  return (values + kBlockValues - 1) / kBlockValues * kBlockValues;
}

// 0, -1, 1, -2, 2 become 0, 1, 2, 3, 4.
constexpr std::uint32_t zigzag(std::int32_t number) {
  return static_cast<std::uint32_t>(number) << 1 ^ static_cast<std::uint32_t>(number >> 31);
}
constexpr std::int32_t unzigzag(std::uint32_t value) {
  return static_cast<std::int32_t>(value >> 1 ^ (0 - (value & 1)));
}

}  // namespace orrery::packed
