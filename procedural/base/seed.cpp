#include "procedural/base/seed.h"

#include <array>
#include <bit>

#include "procedural/base/seed_children.h"
#include "procedural/base/sha256.h"
#include "procedural/base/speed_hints.h"
#include "procedural/base/text.h"

namespace orrery {
namespace {

constexpr std::uint32_t murmur_step(std::uint32_t hash, std::uint32_t block) {
  return std::rotl(hash ^ (std::rotl(block * 0xcc9e2d51U, 15) * 0x1b873593U), 13) * 5 + 0xe6546b64U;
}

}  // namespace

Seed Seed::root(std::string_view text) {
  std::array<std::uint32_t, 4> lanes = {kSeedGoldenRatio, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f};
  std::uint32_t units = 0;
  for_each_utf16_unit(text, [&](std::uint32_t unit) {
    for (std::uint32_t& lane : lanes) lane = murmur_step(lane, unit);
    ++units;
  });
  for (std::uint32_t& lane : lanes) lane = avalanche(lane ^ units);
  return nonzero_seed({lanes[0], lanes[1], lanes[2], lanes[3]});
}

ORRERY_INLINE_CALLS Seed Seed::child(std::string_view label) const {
  ChildSeeder seeder(*this);
  for_each_utf16_unit(label, [&](std::uint32_t unit) { seeder.add(unit); });
  return seeder.child();
}

std::string Seed::hex() const {
  const std::array<std::uint32_t, 4> lanes = {a, b, c, d};
  std::array<std::uint8_t, 16> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<std::uint8_t>(lanes[i / 4] >> (24 - 8 * (i % 4)));
  return to_hex(bytes);
}

std::uint32_t name_path_seed(std::uint32_t parent, std::string_view path) {
  const auto prefix = std::bit_cast<std::array<char, 4>>(parent);
  const Sha256::Digest digest = Sha256().add({prefix.data(), prefix.size()}).add(path).digest();
  return std::bit_cast<std::uint32_t>(std::array<std::uint8_t, 4>{digest[0], digest[1], digest[2], digest[3]});
}

}  // namespace orrery
