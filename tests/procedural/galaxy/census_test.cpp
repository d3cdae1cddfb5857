#include <map>

#include "tests/universes.h"

namespace orrery {
namespace {

constexpr double kCensusRadiusLy = 110;

struct Census {
  double stars = 0;  // Brown dwarfs aside.
  std::map<char, double> classes;
  std::map<StarKind, double> kinds;
  std::map<char, double> primaries;
  std::map<char, double> multiples;
  std::map<std::size_t, double> sizes;
};

Census take_census(const std::string& seed) {
  const auto universe = value_of(Universe::create({seed}));
  Census census;
  for (const SystemId& id : systems_within(*universe, {kSolPositionLy, kCensusRadiusLy})) {
    const System system = value_of(universe->atlas().generate(id));
    ++census.sizes[system.stars.size()];
    ++census.primaries[system.stars[0].spectral_type[0]];
    census.multiples[system.stars[0].spectral_type[0]] += system.stars.size() > 1 ? 1 : 0;
    for (const Star& star : system.stars) {
      ++census.kinds[star.kind];
      if (star.kind == StarKind::brown_dwarf) continue;
      ++census.stars;
      ++census.classes[star.spectral_type[0]];
    }
  }
  return census;
}

auto between(double low, double high) { return testing::AllOf(testing::Ge(low), testing::Le(high)); }

TEST(Census, TheStarsNearSolAreAsManyAndOfTheSameSortsAsTheRealOnes) {
  for (const char* seed : {"orrery", "another"}) {
    SCOPED_TRACE(seed);
    Census census = take_census(seed);
    EXPECT_THAT(census.stars / (4.0 / 3 * math::kPi * math::cube(kCensusRadiusLy / kParsecLy)), between(0.07, 0.10));
    EXPECT_THAT(census.classes['M'] / census.stars, between(0.60, 0.78));
    EXPECT_THAT(census.kinds[StarKind::white_dwarf] / census.stars, between(0.03, 0.08));
    EXPECT_THAT(census.kinds[StarKind::giant] / census.stars, between(0.001, 0.01));
    EXPECT_EQ(census.kinds.size(), kStarKindNames.size());
    EXPECT_THAT(census.sizes, testing::ElementsAre(testing::Key(1), testing::Key(2), testing::Key(3), testing::Key(4)));

    const auto with_companions = [&](char letter) { return census.multiples[letter] / census.primaries[letter]; };
    EXPECT_THAT(with_companions('M'), between(0.22, 0.30));
    EXPECT_THAT(with_companions('K'), between(with_companions('M'), with_companions('G')));
    EXPECT_THAT(with_companions('G'), between(0.39, 0.52));
  }
}

}  // namespace
}  // namespace orrery
