#include "procedural/document/document.h"

#include "procedural/stamp.h"
#include "procedural/terrain/terrain.h"
#include "tests/procedural/system/soundness.h"
#include "tests/universes.h"

namespace orrery {
namespace {

std::string overriding(const Address& address, const std::string& facts) {
  return R"("overrides":{")" + to_string(address) + R"(":)" + facts + "}";
}

std::string with_bodies(const std::string& bodies) {
  return R"("systems":{"X":{"position_ly":[1,2,3],"bodies":[)" + bodies + "]}}";
}

// The keys of the body's record that an override changes. It must change no other body.
std::vector<std::string> changed_by(const Address& body, const std::string& facts) {
  const auto universe = value_of(universe_with(overriding(body, facts)));
  const Json before = record_at(plain_universe(), body.system_address());
  const Json after = record_at(*universe, body.system_address());
  for (std::size_t i = 0; i < items_of(before["bodies"]).size(); ++i) {
    const Json& other = items_of(before["bodies"])[i];
    EXPECT_TRUE(other["address"] == Json(to_string(body)) || other == items_of(after["bodies"])[i]) << facts;
  }
  std::vector<std::string> keys;
  for (const StampDifference& difference :
       stamp_differences(record_at(plain_universe(), body), record_at(*universe, body))) {
    if (!difference.part.starts_with("prop_levels")) keys.push_back(difference.part);
  }
  return keys;
}

TEST(Document, AnOverrideChangesItsValueAndWhatIsDerivedFromItAndNothingElse) {
  using testing::ElementsAre;
  const Address mars = at("s:SOL/b:3");
  EXPECT_THAT(changed_by(mars, R"({"albedo":0.5})"), ElementsAre("albedo"));
  EXPECT_THAT(changed_by(mars, R"({"name":"Ares"})"), ElementsAre("name"));
  EXPECT_THAT(changed_by(mars, R"({"orbit":{"e":0.2}})"), ElementsAre("orbit.e"));
  EXPECT_THAT(changed_by(mars, R"({"air":null})"), ElementsAre("air"));
  EXPECT_THAT(changed_by(mars, R"({"spin":{"tilt_deg":80}})"), ElementsAre("spin.orientation", "spin.tilt_deg"));
  EXPECT_THAT(changed_by(mars, R"({"surface":{"craters":0.123}})"), ElementsAre("surface.craters"));
  EXPECT_THAT(changed_by(mars, R"({"mass_kg":1e24})"),
              ElementsAre("air.scale_height_m", "gravity_m_s2", "mass_kg", "orbit.period_s", "sphere_of_influence_m"));
  EXPECT_THAT(changed_by(at("s:SOL/b:2"), R"({"sea_level_m":70})"), ElementsAre("sea_level_m"));

  for (const SystemId& id : systems_of_every_sort(plain_universe(), 2)) {
    const Address body = Address::of_body(id, BodyId::top(0));
    EXPECT_THAT(changed_by(body, R"({"life":0.123})"), ElementsAre("life"));
    EXPECT_THAT(changed_by(body, R"({"mass_kg":3e24,"orbit":{"node_deg":1}})"),
                testing::Not(testing::Contains("radius_m")));
  }
}

TEST(Document, AnOverriddenValueIsInTheRecordExactly) {
  const auto universe = value_of(
      universe_with(overriding(at("s:SOL/b:3"), R"({"radius_m":4e6,"spin":{"tilt_deg":100},"liquid":"water"})")));
  const Json mars = record_at(*universe, at("s:SOL/b:3"));
  EXPECT_EQ(mars["radius_m"], Json(4e6));
  EXPECT_EQ(mars["spin"]["tilt_deg"], Json(100));
  EXPECT_EQ(mars["sea_level_m"], Json(0));
}

TEST(Document, AddedBodiesAreNumberedAfterTheOthersAndMoveNone) {
  const auto universe = value_of(universe_with(R"("overrides":{
      "g:milky-way/s:SOL":{"add_bodies":[{"name":"Vulcan","orbit":{"a_m":2e10}}]},
      "g:milky-way/s:SOL/b:2":{"add_moons":[{"orbit":{"a_m":1e8},"radius_m":5000}]}})"));
  EXPECT_EQ(record_at(*universe, at("s:SOL/b:16"))["name"], Json("Vulcan"));
  EXPECT_EQ(record_at(*universe, at("s:SOL/b:2.1"))["name"], Json("Earth b"));
  for (const Body& body : value_of(plain_universe().system(at("s:SOL")))->bodies) {
    const Address address = Address::of_body(SystemId::named("SOL"), body.id);
    EXPECT_EQ(value_of(universe->bytes(address)), value_of(plain_universe().bytes(address)));
  }
}

TEST(Document, AnAddedSystemIsInItsCellAndGetsPlanetsUnlessItListsItsOwn) {
  const auto universe =
      value_of(universe_with(R"("systems":{"A":{"position_ly":[-26570,70,1]},"B":{"position_ly":[0,9e5,0],"bodies":[],
      "stars":[{"mass_kg":2e31,"kind":"black_hole"},{"mass_kg":1e30,"separation_m":1e10},{"mass_kg":1e29},{"mass_kg":1e30,"kind":"white_dwarf"}]}})"));
  EXPECT_EQ(flaw_in(*value_of(universe->system(at("s:A")))), "");
  EXPECT_THAT(value_of(universe->system(at("s:B")))->bodies, testing::IsEmpty());
  for (const char* path : {"s:A", "s:B"}) {
    const Address cell = value_of(parse_address(*record_at(*universe, at(path))["cell"].as_string()));
    EXPECT_THAT(value_of(universe->bytes(cell)), testing::HasSubstr(to_string(at(path)) + '"'));
  }
}

TEST(Document, ExtremeBodiesHaveFiniteRecordsAndGround) {
  for (const char* facts :
       {R"("radius_m":200)", R"("mass_kg":6e25,"makeup":"rock")", R"("temperature_k":3,"makeup":"ice")",
        R"("temperature_k":2500,"makeup":"rock")", R"("radius_m":50,"mass_kg":1e29,"makeup":"iron")",
        R"("radii_m":[1e9,50,1e5],"mass_kg":1e6,"air":{"pressure_pa":1e9},"age_yr":0)"}) {
    SCOPED_TRACE(facts);
    const auto universe = value_of(universe_with(with_bodies(R"({"orbit":{"a_m":1e11},)" + std::string(facts) + "}")));
    EXPECT_FALSE(has_stray_null(value_of(universe->bytes(at("s:X")))));
    const auto patch = std::make_unique<Patch>();
    value_of(universe->terrain(at("s:X/b:0")))->generate({1, 2, 1, 3}, *patch);
    EXPECT_TRUE(std::all_of(patch->elevation_m.begin(), patch->elevation_m.end(),
                            [](float m) { return std::abs(m) <= kMaxElevationM; }));
  }
}

TEST(Document, AMistakeIsNamedWithItsPlaceAndItsRemedy) {
  const Address earth = at("s:SOL/b:2");
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {R"("galaxi":{})", "unknown key 'galaxi'; did you mean 'galaxy'?"},
      {R"("Seed":"x")", "did you mean 'seed'?"},
      {R"("seed":7)", "at seed: it must be a string, not 7"},
      {R"("galaxy":{"arms":2.5})", "at galaxy.arms: 2.5 is not a whole number from 0 to 8"},
      {overriding(earth, R"({"mass":1})"),
       "at overrides['g:milky-way/s:SOL/b:2']: unknown key 'mass'; did you mean 'mass_kg'?"},
      {overriding(earth, R"({"radius_km":1})"), "did you mean 'radius_m'?"},
      {overriding(earth, R"({"mass_kg":-1})"), ".mass_kg: -1 is not from 1000000 to 1e+29"},
      {overriding(earth, R"({"liquid":"watter"})"), "did you mean 'water'?"},
      {overriding(earth, R"({"surface":{"craterz":1}})"), "craters"},
      {overriding(earth, R"({"orbit":{"a_m":1e8}})"), "b:2 would hit what it goes round"},
      {overriding(earth, R"({"spin":{"period_s":0}})"), "'period_s' must be at least 1"},
      {overriding(at("s:SOL/b:3"), R"({"sea_level_m":5})"), "needs a 'liquid'"},
      {overriding(at("s:SOL/b:4"), R"({"liquid":"water"})"), "has no surface"},
      {overriding(at("s:SOL/b:2.1"), "{}"), "b:2 has the moons b:2.0 to b:2.0"},
      {overriding(at("s:NOWHERE/b:0"), "{}"), "there is no system NOWHERE"},
      {overriding(at("s:SOL"), R"({"life":1})"), "'life' is a body's key"},
      {R"("overrides":{"Earth":{}})", "an address starts with g:milky-way"},
      {R"("systems":{"SOL":{"position_ly":[0,0,0]}})", "a system has this id already"},
      {R"("systems":{"My Home":{"position_ly":[0,0,0]}})", "an id is 1 to 64"},
      {R"("systems":{"X":{"position_ly":[0,0]}})", "at systems.X.position_ly: it has 2 items, and must have 3"},
      {with_bodies(R"({"name":"A"})"), "at systems.X.bodies[0]: the key 'orbit' is missing"},
  };
  for (const auto& [sections, message] : mistakes)
    EXPECT_THAT(message_of(universe_with(sections)), testing::HasSubstr(message));
  EXPECT_THAT(message_of(Universe::create({"x", {}, Json().set("version", 2).set("new", 1)})),
              testing::HasSubstr("this build reads 1, not 2"));
  EXPECT_THAT(message_of(Universe::create({"x", {}, Json::object()})), testing::HasSubstr("'version' is missing"));
}

}  // namespace
}  // namespace orrery
