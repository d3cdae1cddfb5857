// The six bands whose heights add up to the ground.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace orrery {

enum class Band : std::uint8_t { hypsometry, belts, volcanism, relief, ice, craters };

inline constexpr std::size_t kTerrainBandCount = 6;
inline constexpr std::array<std::string_view, kTerrainBandCount> kBandNames = {"hypsometry", "belts", "volcanism",
                                                                               "relief",     "ice",   "craters"};

template <typename T>
struct PerBand {
  std::array<T, kTerrainBandCount> values;

  constexpr T& operator[](Band band) { return values[static_cast<std::size_t>(band)]; }
  constexpr const T& operator[](Band band) const { return values[static_cast<std::size_t>(band)]; }
};

// Told what the kernel turns to next, so that a benchmark can time each part with a clock of its own. The parts are
// the bands by their numbers, then these.
class StageObserver {
 public:
  static constexpr std::size_t kDirections = kTerrainBandCount;
  static constexpr std::size_t kCover = kTerrainBandCount + 1;
  static constexpr std::size_t kStageCount = kTerrainBandCount + 2;

  virtual ~StageObserver() = default;
  virtual void begin(std::size_t stage) = 0;
};

}  // namespace orrery
