#include "procedural/base/seed.h"

#include <gtest/gtest.h>

#include <bit>
#include <set>

#include "procedural/base/json.h"
#include "procedural/base/random.h"
#include "tests/shared_data.h"

namespace orrery {
namespace {

int differing_bits(Seed x, Seed y) {
  return std::popcount(x.a ^ y.a) + std::popcount(x.b ^ y.b) + std::popcount(x.c ^ y.c) + std::popcount(x.d ^ y.d);
}

TEST(Seed, OfInertialrefIsThePublishedOne) {
  EXPECT_EQ(Seed::root("inertialref").hex(), "0df87e57180611d601f6e442eb5fc374");
}

TEST(Seed, MatchesThePublishedVectorsOfBothFamilies) {
  ORRERY_SHARED_DATA_OR_SKIP(text, "vectors/seeds.json");
  const Json vectors = *parse_json(text);
  ASSERT_FALSE(vectors["address_seeds"].as_array()->empty());
  for (const Json& vector : *vectors["address_seeds"].as_array()) {
    Seed seed = Seed::root(*vector["text"].as_string());
    for (const Json& label : *vector["labels"].as_array()) seed = seed.child(*label.as_string());
    EXPECT_EQ(seed.hex(), *vector["seed"].as_string());
    Xoshiro128 stream(seed);
    for (const Json& draw : *vector["draws"].as_array()) EXPECT_EQ(stream.next(), *draw.as_number());
  }
  for (const Json& vector : *vectors["name_path_seeds"].as_array()) {
    const auto parent = static_cast<std::uint32_t>(*vector["parent"].as_number());
    EXPECT_EQ(name_path_seed(parent, *vector["path"].as_string()), *vector["seed"].as_number());
  }
}

TEST(Seed, SiblingsDifferInAboutHalfTheirBitsAndNeverCollide) {
  constexpr int kSiblings = 5000;
  const Seed parent = Seed::root("orrery").child("g:milky-way");
  std::set<std::string> seen;
  double bits = 0;
  Seed previous = parent.child("b:-1");
  for (int i = 0; i < kSiblings; ++i) {
    const Seed sibling = parent.child("b:" + std::to_string(i));
    seen.insert(sibling.hex());
    bits += differing_bits(previous, sibling);
    previous = sibling;
  }
  EXPECT_EQ(seen.size(), kSiblings);
  EXPECT_NEAR(bits / kSiblings, 64, 1);
}

TEST(Seed, DependsOnTheOrderOfLabelsAndOnWhereTheyAreCut) {
  const Seed root = Seed::root("orrery");
  EXPECT_NE(root.child("a").child("b"), root.child("b").child("a"));
  EXPECT_NE(root.child("a").child("b"), root.child("ab"));
  EXPECT_NE(root.child(""), root);
}

TEST(Seed, IsNeverAllZero) { EXPECT_EQ((Seed{0x9e3779b9, 0, 0, 0}.child("")), (Seed{1, 2, 3, 4})); }

}  // namespace
}  // namespace orrery
