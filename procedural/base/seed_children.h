// `Seed::child`, inline. With a label that is a literal, about half of its work is then done by the compiler.
#pragma once

#include "procedural/base/seed.h"
#include "procedural/base/speed_hints.h"

namespace orrery {

inline constexpr std::uint32_t kSeedGoldenRatio = 0x9e3779b9;

// xoshiro never leaves the all-zero state.
constexpr Seed nonzero_seed(Seed seed) { return (seed.a | seed.b | seed.c | seed.d) == 0 ? Seed{1, 2, 3, 4} : seed; }

// Takes a label one UTF-16 code unit at a time.
class ChildSeeder {
 public:
  constexpr explicit ChildSeeder(Seed parent) : s_{parent.a ^ kSeedGoldenRatio, parent.b, parent.c, parent.d} {}

  constexpr void add(std::uint32_t unit) {
    s_.a = avalanche(s_.a ^ avalanche(unit ^ (++units_ * 0x01000193U)));
    s_.b += s_.a * 0x85ebca6bU;
    s_.c = avalanche(s_.c ^ s_.b);
    s_.d += s_.c * 0xc2b2ae35U;
  }
  constexpr Seed child() const {
    return nonzero_seed(
        {avalanche(s_.a ^ s_.d), avalanche(s_.b ^ s_.a), avalanche(s_.c ^ s_.b), avalanche(s_.d ^ s_.c)});
  }

 private:
  Seed s_;
  std::uint32_t units_ = 0;
};

// The label must be ASCII.
constexpr Seed child_of(Seed parent, std::string_view label) {
  ChildSeeder seeder(parent);
  ORRERY_UNROLL
  for (const char c : label) seeder.add(static_cast<std::uint8_t>(c));
  return seeder.child();
}

}  // namespace orrery
