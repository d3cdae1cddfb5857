// The two families of seeds. docs/determinism.md defines both.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace orrery {

// An address seed: 128 bits, derived from the universe's seed text through one label after another.
struct Seed {
  std::uint32_t a = 1;
  std::uint32_t b = 2;
  std::uint32_t c = 3;
  std::uint32_t d = 4;

  static Seed root(std::string_view text);
  Seed child(std::string_view label) const;
  std::string hex() const;

  friend bool operator==(const Seed&, const Seed&) = default;
};

// A name-path seed: 32 bits, for props, loot, bots and whatever a game derives for itself.
std::uint32_t name_path_seed(std::uint32_t parent, std::string_view path);

// MurmurHash3's 32-bit finalizer.
constexpr std::uint32_t avalanche(std::uint32_t x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bU;
  x = (x ^ (x >> 13)) * 0xc2b2ae35U;
  return x ^ (x >> 16);
}

}  // namespace orrery
