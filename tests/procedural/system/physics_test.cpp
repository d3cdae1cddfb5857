// A census of generated bodies, held to what an astronomer would check. Its limits come from other formulas than the
// generator's, so that one mistake cannot hide in both.
#include <cmath>
#include <map>

#include "procedural/system/phases.h"
#include "tests/universes.h"

namespace orrery {
namespace {

// Antoine's equation, with pressures in bars.
double antoine_pa(double a, double b, double c, double kelvins) { return 1e5 * std::pow(10, a - b / (kelvins + c)); }

double reference_water_pa(double kelvins) {
  return kelvins > 647    ? INFINITY
         : kelvins > 373  ? antoine_pa(5.26555, 1810.94, -28.665, kelvins)
         : kelvins >= 273 ? antoine_pa(5.19621, 1730.63, -39.724, kelvins)
                          : std::pow(10, 12.537 - 2663.5 / kelvins);
}

double reference_vapor_pa(Gas gas, double kelvins) {
  switch (gas) {
    case Gas::hydrogen:
      return kelvins > 33 ? INFINITY : antoine_pa(3.54314, 99.395, 7.726, kelvins);
    case Gas::carbon_dioxide:
      return kelvins > 304   ? INFINITY
             : kelvins > 216 ? 5.18e5 * std::exp(1990 * (1 / 216.6 - 1 / kelvins))
                             : 100 * std::exp(23.3494 - 3182.48 / kelvins);
    case Gas::steam:
      return reference_water_pa(kelvins);
    case Gas::rock_vapor:  // Over enstatite, which is generous.
      return 1e5 * std::exp(25.37 - 58663 / kelvins);
    default:  // Below its triple point, through Pluto's 1.15 Pa at 37 K.
      return kelvins > 126  ? INFINITY
             : kelvins > 63 ? antoine_pa(3.7362, 264.651, -6.788, kelvins)
                            : 1.15 * std::exp(830 * (1 / 37.0 - 1 / kelvins));
  }
}

// For each rule, the bodies that it applies to and those that break it.
class BodyCensus {
 public:
  void add(const System& system) {
    const Body* planet = &system.bodies.front();
    const Body* inner_moon = nullptr;
    for (const Body& body : system.bodies) {
      if (body.id.depth == 1) planet = &body;
      place_ = Address::of_body(system.id, body.id);
      ++bodies_;
      check_bulk(body);
      check_orbit(system, body);
      check_warmth(system, body, *planet);
      check_air(body);
      check_sea(body);
      check_life(system, body, *planet);
      if (planet != &body) check_moon(body, *planet, inner_moon);
      inner_moon = planet != &body ? &body : nullptr;
    }
  }

  int bodies() const { return bodies_; }

  void expect_every_rule_to_hold(int least_cases) const {
    for (const auto& [rule, tally] : tallies_) {
      EXPECT_GE(tally.cases, least_cases) << rule;
      EXPECT_EQ(tally.broken, 0) << rule << ": not so for " << tally.example;
    }
  }

  std::size_t rules() const { return tallies_.size(); }

 private:
  struct Tally {
    int cases = 0;
    int broken = 0;
    std::string example;
  };

  // By the address of the rule's text, which is far quicker than by its letters.
  void rule(const char* text, bool holds) {
    Tally& tally = tallies_[text];
    ++tally.cases;
    if (!holds && tally.broken++ == 0) tally.example = to_string(place_);
  }

  static double density_kg_m3(const Body& body) {
    return body.mass_kg / (4 * math::kPi / 3 * body.radii_m.x * body.radii_m.y * body.radii_m.z);
  }

  void check_bulk(const Body& body) {
    const double density = density_kg_m3(body);
    const bool stony = body.makeup == Makeup::iron || body.makeup == Makeup::rock;
    if (stony) rule("rock is denser than rubble, and lighter than squeezed iron", density > 1400 && density < 20000);
    if (body.solid() && !stony) rule("ice and water are as dense as they can be", density > 700 && density < 9000);
    if (!body.solid()) rule("a giant is at most twice Jupiter's size", body.radius_m() < 1.43e8 && density > 50);
    rule("nothing is heavy enough to burn deuterium", body.mass_kg < 13 * kJupiterMassKg);
    rule("the pole is the shortest axis", body.radii_m.y <= std::min(body.radii_m.x, body.radii_m.z));
    const double spin_rad_s = math::kTau / body.spin.period_s;
    rule("no spin throws the equator off",
         spin_rad_s * spin_rad_s * std::pow(body.widest_radius_m(), 3) < kGravitation * body.mass_kg);
    if (body.spin.locked)
      rule("a locked body turns once an orbit", std::abs(body.spin.period_s) == body.orbit.period_s);
    if (body.rings) {
      rule("rings lie between the ground and the Roche limit of snow",
           body.rings->inner_m > body.widest_radius_m() &&
               body.rings->outer_m < 2.46 * body.radius_m() * std::cbrt(density / 400));
    }
  }

  void check_orbit(const System& system, const Body& body) {
    const double central_kg = system.central_mass_kg(body);
    const double kepler_s =
        math::kTau * std::sqrt(std::pow(body.orbit.a_m, 3) / (kGravitation * (central_kg + body.mass_kg)));
    rule("periods follow Kepler's third law", std::abs(body.orbit.period_s / kepler_s - 1) < 0.002);
    rule("tides tear nothing apart",
         body.orbit.nearest_m() > 1.26 * body.radius_m() * std::cbrt(central_kg / body.mass_kg));
    rule("a body lies within its sphere of influence", body.sphere_of_influence_m > body.widest_radius_m());
    rule("a body is no older than its stars or the universe", body.age_yr <= std::min(system.age_yr, 1.38e10));
  }

  void check_moon(const Body& moon, const Body& planet, const Body* inner) {
    rule("a moon is lighter and smaller than its planet",
         moon.mass_kg < planet.mass_kg && moon.radius_m() < planet.radius_m());
    rule("a moon's sphere of influence lies within its planet's",
         moon.orbit.farthest_m() + moon.sphere_of_influence_m < planet.sphere_of_influence_m);
    if (inner != nullptr) rule("moons' orbits do not cross", inner->orbit.farthest_m() < moon.orbit.nearest_m());
  }

  void check_warmth(const System& system, const Body& body, const Body& planet) {
    const double flux_w_m2 = system.luminosity_w(system.hosts) / (4 * math::kPi * std::pow(planet.orbit.a_m, 2));
    const double balance_k =
        std::pow((flux_w_m2 * (1 - body.albedo) / 4 + body.tidal_heat_w_m2) / kStefanBoltzmann, 0.25);
    rule("an albedo is a share", body.albedo > 0 && body.albedo < 1);
    rule("nothing is colder than the sky", body.temperature_k > 2.73);
    // A mean over day and night lies below the balance, and Sol's moons are often given nearer to their noon.
    rule("nothing is far colder than its light keeps it", body.temperature_k > 0.85 * balance_k);
    if (body.solid() && body.air.pressure_pa == 0)
      rule("bare ground is no warmer than its light and tides keep it", body.temperature_k < 1.3 * balance_k + 13);
    if (body.crust_ice_share > 0) rule("no crust of ice is above its melting point", body.temperature_k <= 273.15);
  }

  void check_air(const Body& body) {
    if (body.air.pressure_pa == 0) return;
    // The two sets of formulas differ by a few percent.
    const bool is_gas = body.air.pressure_pa < 1.1 * reference_vapor_pa(body.air.gas, body.temperature_k);
    if (body.air.gas == Gas::carbon_dioxide) rule("carbon dioxide does not freeze out", is_gas);
    if (body.air.gas == Gas::nitrogen) rule("nitrogen does not freeze out", is_gas);
    rule("no air stands above its vapour pressure", is_gas);
    rule("gravity holds the air", body.air.scale_height_m < 0.1 * body.radius_m());
    rule("giants, and no others, keep hydrogen", (body.air.gas == Gas::hydrogen) == !body.solid());
    if (body.air.gas == Gas::nitrogen_oxygen) rule("free oxygen comes from life", body.life > 0);
  }

  void check_sea(const Body& body) {
    const double kelvins = body.temperature_k;
    const double pressure_pa = 1.1 * body.air.pressure_pa;
    if (body.liquid == Liquid::water)
      rule("water neither freezes nor boils", kelvins >= 273.15 && pressure_pa > reference_water_pa(kelvins));
    if (body.liquid == Liquid::methane) {
      rule("methane neither freezes nor boils",
           kelvins > 90.6 && pressure_pa > antoine_pa(3.9895, 443.028, -0.49, kelvins));
    }
    if (body.liquid == Liquid::lava) rule("light or tides melt the lava", kelvins > 1100 || body.tidal_heat_w_m2 > 2.5);
    if (body.solid() && kelvins > 1500) rule("ground hot enough to melt has lava", body.liquid == Liquid::lava);
    rule("a sea has a surface to cover", body.wet() ? body.sea_share > 0 : body.liquid == Liquid::none);
  }

  void check_life(const System& system, const Body& body, const Body& planet) {
    if (body.life == 0) return;
    const double area_m2 = 4 * math::kPi * std::pow(planet.orbit.a_m, 2);
    // The Sun has the magnitude -26.74 at Earth, and a magnitude is a factor of 2.512.
    const double brightest_mag = system.stars[0].absolute_mag + 5 * std::log10(planet.orbit.a_m / 3.0857e17);
    rule("plants have light", system.luminosity_w(system.hosts) / area_m2 > 4 && brightest_mag < -26.74 + 7);
    rule("plants have water, air and a mild climate",
         body.liquid == Liquid::water && body.air.pressure_pa > 611 && body.temperature_k < 350);
    rule("life has had time", body.age_yr > 5e8);
  }

  std::map<const char*, Tally> tallies_;
  Address place_;
  int bodies_ = 0;
};

TEST(Physics, AHundredThousandBodiesBreakNoRule) {
  BodyCensus census;
  std::vector<SystemId> ids = systems_within(plain_universe(), {kSolPositionLy, 80});
  for (const SystemId& id : systems_of_every_sort(plain_universe(), 60)) ids.push_back(id);
  for (const SystemId& id : ids) census.add(value_of(plain_universe().atlas().generate(id)));
  EXPECT_GE(census.bodies(), 100'000);
  EXPECT_EQ(census.rules(), 34U);
  census.expect_every_rule_to_hold(10);
}

TEST(Physics, SolBreaksNoRule) {
  BodyCensus census;
  census.add(*value_of(plain_universe().system(at("s:SOL"))));
  census.expect_every_rule_to_hold(1);
}

TEST(Physics, VapourPressuresMatchKnownPoints) {
  EXPECT_NEAR(vapor_pressure_pa(Gas::carbon_dioxide, 194.7), 101325, 2000);  // Dry ice.
  EXPECT_NEAR(vapor_pressure_pa(Gas::carbon_dioxide, 148), 610, 40);         // The caps of Mars.
  EXPECT_NEAR(vapor_pressure_pa(Gas::nitrogen, 37), 1.15, 0.2);              // Pluto.
  EXPECT_NEAR(vapor_pressure_pa(Gas::steam, 293.15), 2339, 150);
  EXPECT_EQ(vapor_pressure_pa(Gas::nitrogen, 288), INFINITY);
  EXPECT_NEAR(daylight_at_one_au_w_m2(*value_of(plain_universe().system(at("s:SOL")))), 1361, 10);
}

}  // namespace
}  // namespace orrery
