#include <set>

#include "procedural/document/document.h"
#include "procedural/galaxy/luminosity_function.h"
#include "tests/universes.h"

namespace orrery {
namespace {

TEST(Cell, ItsEntriesLieInItAndInItsBandAndAgreeWithTheirSystems) {
  for (const Vec3 place : {kSolPositionLy, Vec3{-22100, -10, 300}}) {
    for (int band = 0; band < kBandCount; ++band) {
      const CellId cell = cell_holding(band, place);
      const Json record = record_at(plain_universe(), Address::of_cell(cell));
      ASSERT_FALSE(items_of(record["systems"]).empty());
      std::set<std::string> addresses;
      for (const Json& entry : items_of(record["systems"])) {
        ASSERT_TRUE(addresses.insert(*entry["address"].as_string()).second);
        ASSERT_EQ(cell_holding(band, vector_in(entry["position_ly"])), cell);
        ASSERT_EQ(band_of(*entry["luminosity_w"].as_number()), band);
        ASSERT_GE(*entry["absolute_mag"].as_number(), brightest_absolute_mag(band));
        if (addresses.size() > 20) continue;
        const Json system = record_at(plain_universe(), value_of(parse_address(*entry["address"].as_string())));
        ASSERT_EQ(system["cell"], record["address"]);
        ASSERT_EQ(system["position_ly"], entry["position_ly"]);
        for (const char* key : {"luminosity_w", "temperature_k", "absolute_mag"})
          ASSERT_EQ(items_of(system["stars"])[0][key], entry[key]);
      }
    }
  }
}

TEST(Cell, AnOrdinalThatItDoesNotListIsNoSystem) {
  const CellId cell = cell_holding(1, kSolPositionLy);
  const std::string record = value_of(plain_universe().bytes(Address::of_cell(cell)));
  for (const std::uint32_t first : {0U, 4'294'967'000U}) {
    for (std::uint32_t ordinal = first; ordinal < first + 200; ++ordinal) {
      const Address address = Address::of_system(SystemId::generated(cell, ordinal));
      EXPECT_EQ(plain_universe().bytes(address).ok(), record.find(to_string(address) + '"') != std::string::npos);
    }
  }
}

TEST(Cell, ItIsTheSameAfterItsNeighbours) {
  const auto universe = value_of(Universe::create({}));
  const Address cell = Address::of_cell(cell_holding(0, kSolPositionLy));
  const std::string first = value_of(universe->bytes(cell));
  for_each_cell_within(0, kSolPositionLy, 40,
                       [&](CellId other) { return universe->bytes(Address::of_cell(other)).ok(); });
  EXPECT_EQ(value_of(universe->bytes(cell)), first);
  EXPECT_EQ(value_of(plain_universe().bytes(cell)), first);
}

TEST(Cell, OutsideTheGalaxyItIsEmptyButAMissingBandIsAnError) {
  for (const char* path :
       {"c:0.9000.0.0", "c:7.0.40.0", "c:7.2147483647.-2147483648.2147483647", "c:0.-2147483648.0.0"})
    EXPECT_EQ(record_at(plain_universe(), at(path))["systems"], Json(Json::Array())) << path;
  EXPECT_EQ(message_of(plain_universe().bytes(at("c:8.0.0.0"))), "not_found: there is no band 8; the bands are 0 to 7");
  EXPECT_THAT(message_of(plain_universe().bytes(at("s:~31.0.0.0.0"))), testing::HasSubstr("no band 31"));
}

TEST(Cell, NoneReachesAMebibyteEvenInTheDensestGalaxyThatADocumentMayAskFor) {
  const auto dense = value_of(universe_with(R"("galaxy":{"density":2,"bulge":2})"));
  for (int band = 0; band < kBandCount; ++band) {
    for (const double radius_ly : {0, 1000, 9000, 12000, 15000})
      EXPECT_LT(value_of(dense->bytes(Address::of_cell(cell_holding(band, {-radius_ly, -1, -1})))).size(), 1U << 20);
  }
  EXPECT_THAT(
      message_of(universe_with(R"("galaxy":{"density":2,"bulge":2,"disc_length_ly":6000,"disc_height_ly":3000})")),
      testing::HasSubstr("the limit is 5800"));
}

TEST(Cell, PositionsAtTheRimAreAsFineAsAnywhere) {
  std::set<double> millionths;
  for (const SystemId& id : systems_within(plain_universe(), {{70000, 0, 0}, 400})) {
    const double steps = value_of(plain_universe().atlas().galaxy().generated(id)).position_ly.x * 1e6;
    millionths.insert(math::round(steps) - 10 * math::floor(math::round(steps) / 10));
  }
  EXPECT_EQ(millionths.size(), 10U);
}

TEST(Cell, ADenserGalaxyKeepsTheSystemsOfTheThinnerOne) {
  const auto dense = value_of(universe_with(R"("galaxy":{"density":1.5})"));
  const Sphere core = {{10, 10, 10}, 8};
  const std::vector<SystemId> before = systems_within(plain_universe(), core);
  const std::vector<SystemId> after = systems_within(*dense, core);
  EXPECT_NEAR(static_cast<double>(after.size()) / static_cast<double>(before.size()), 1.5, 0.2);
  const auto kept = std::count_if(before.begin(), before.end(),
                                  [&](const SystemId& id) { return dense->system(Address::of_system(id)).ok(); });
  EXPECT_GT(static_cast<double>(kept), 0.99 * static_cast<double>(before.size()));
}

}  // namespace
}  // namespace orrery
