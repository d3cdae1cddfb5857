#include "sim/conic.h"

#include "tests/shared_data.h"
#include "tests/sim/worlds.h"

namespace orrery::sim {
namespace {

constexpr double kEarthMu = 3.986004418e14;

Vec3 metres_in(const Json& kilometres) {
  const Json::Array& parts = *kilometres.as_array();
  return Vec3{*parts[0].as_number(), *parts[1].as_number(), *parts[2].as_number()} * 1000;
}

double relative_gap(Vec3 got, Vec3 wanted) { return length(got - wanted) / length(wanted); }

// Classical Runge-Kutta, with steps that shorten near the centre.
Motion integrated(double mu, Motion at, double seconds) {
  const auto pull = [&](Vec3 p) { return p * (-mu / math::cube(length(p))); };
  while (seconds > 0) {
    const auto [p, v] = at;
    const double h = std::min(seconds, 2e-3 * length(p) / (length(v) + std::sqrt(mu / length(p))));
    const Vec3 a1 = pull(p);
    const Vec3 a2 = pull(p + v * (h / 2));
    const Vec3 a3 = pull(p + (v + a1 * (h / 2)) * (h / 2));
    const Vec3 a4 = pull(p + (v + a2 * (h / 2)) * h);
    at = {p + v * h + (a1 + a2 + a3) * (h * h / 6), v + (a1 + a2 * 2 + a3 * 2 + a4) * (h / 6)};
    seconds -= h;
  }
  return at;
}

TEST(Conic, GivesTheWorkedOrbitsOfTheTextbooks) {
  ORRERY_SHARED_DATA_OR_SKIP(text, "vectors/two_body.json");
  const Json examples = value_of(parse_json(text));
  ASSERT_GE(examples["propagation"].as_array()->size(), 4U);
  for (const Json& example : *examples["propagation"].as_array()) {
    SCOPED_TRACE(*example["name"].as_string());
    const double mu = *example["mu"].as_number() * 1e9;
    const double seconds = *example["dt"].as_number();
    const double leeway = *example["rtol"].as_number();
    const Motion start = {metres_in(example["r0"]), metres_in(example["v0"])};

    // Through a whole world too, about an Earth of the book's mass with no air and no moon in the way.
    World world(value_of(universe_with(R"("overrides":{")" + kEarth + R"(":{"radius_m":4e6,"mass_kg":)" +
                                       number_text(mu / kGravitation) + "}}")));
    must(send(world, "ship.a", Spawn{moving(kEarth, start.position_m, start.velocity_m_s)}));
    must(world.advance(static_cast<Tick>(seconds) * kTicksPerSecond));

    for (const Motion& got :
         {Conic(mu, start).after(seconds), Motion{only(world).position_m, only(world).velocity_m_s}}) {
      const auto check = [&](Vec3 vector, const Json& whole, const Json& norm) {
        if (!whole.is_null()) {
          EXPECT_LT(relative_gap(vector, metres_in(whole)), leeway);
        } else if (!norm.is_null()) {
          EXPECT_NEAR(length(vector) / 1000 / *norm.as_number(), 1, leeway);
        }
      };
      check(got.position_m, example["r"], example["r_norm"]);
      check(got.velocity_m_s, example["v"], example["v_norm"]);
    }
  }
}

TEST(Conic, FindsTheElementsAndTheTransferOfTheTextbook) {
  ORRERY_SHARED_DATA_OR_SKIP(text, "vectors/two_body.json");
  const Json examples = value_of(parse_json(text));
  const auto number = [](const Json& json, const char* key) { return *json[key].as_number(); };

  const Json& elements = examples["elements_to_state"].as_array()->front();
  const Conic found(number(elements, "mu") * 1e9, {metres_in(elements["r"]), metres_in(elements["v"])});
  EXPECT_NEAR(found.eccentricity() / number(elements, "e"), 1, number(elements, "rtol"));
  EXPECT_NEAR(found.periapsis_m() * (1 + found.eccentricity()) / 1000 / number(elements, "p"), 1,
              number(elements, "rtol"));

  const Json& hohmann = examples["hohmann"].as_array()->front();
  const double mu = number(hohmann, "mu") * 1e9;
  const double low_m = (number(hohmann, "body_radius") + number(hohmann, "alt0")) * 1000;
  const double high_m = (number(hohmann, "body_radius") + number(hohmann, "alt1")) * 1000;
  const double launch_m_s = std::sqrt(mu * (2 / low_m - 2 / (low_m + high_m)));
  const Conic transfer(mu, {{low_m, 0, 0}, {0, 0, launch_m_s}});
  const Motion top = transfer.after(transfer.period_s() / 2);
  const double burns_m_s = launch_m_s - std::sqrt(mu / low_m) + std::sqrt(mu / high_m) - length(top.velocity_m_s);
  EXPECT_NEAR(transfer.period_s() / 2 / kHourS / number(hohmann, "transfer_hours"), 1, number(hohmann, "rtol"));
  EXPECT_NEAR(burns_m_s / 1000 / number(hohmann, "total_dv"), 1, number(hohmann, "rtol"));
}

TEST(Conic, AgreesWithIntegrationOnCirclesParabolasAndStraightLines) {
  const double radius_m = 2e7;
  const double escape_m_s = std::sqrt(2 * kEarthMu / radius_m);
  for (const double share : {0.0, 1e-9, 0.3, std::sqrt(0.5), 1 - 1e-6, 1 - 1e-15, 1.0, 1 + 1e-15, 1 + 1e-6, 1.5, 1e3}) {
    for (const double climb_deg : {-90.0, -89.9999, -40.0, 0.0, 1e-9, 60.0, 90.0}) {
      const double climb_rad = climb_deg * math::kRadiansPerDegree;
      const Vec3 along = {std::sin(climb_rad), std::abs(climb_deg) == 90 ? 0 : std::cos(climb_rad), 0};
      const Motion start = {{radius_m, 0, 0}, along * (share * escape_m_s)};
      const Conic conic(kEarthMu, start);
      // A dive ends before the centre.
      const double end_s =
          conic.periapsis_m() < 1e6 && climb_deg < 60 ? 0.3 * radius_m / (escape_m_s * (1 + share)) : 4e3;
      for (const double seconds : {0.0, kTickS, end_s}) {
        const Motion wanted = integrated(kEarthMu, start, seconds);
        const Motion got = conic.after(seconds);
        EXPECT_LT(relative_gap(got.position_m, wanted.position_m), 1e-10)
            << share << " " << climb_deg << " " << seconds;
        EXPECT_LT(length(got.velocity_m_s - wanted.velocity_m_s), 1e-10 * escape_m_s * (1 + share));
      }
    }
  }
}

TEST(Conic, ComesBackOutAsItWentInFromABillionPeriapsesAway) {
  const Motion start = {{-1e16, 1e7, 0}, {1e5, 0, 0}};
  const Motion out = Conic(kEarthMu, start).after(2e11);
  EXPECT_NEAR(length(out.position_m) / 1e16, 1, 1e-9);
  const double bend_rad = 2 * std::atan(kEarthMu / (1e7 * 1e10));
  EXPECT_NEAR(std::atan2(-out.velocity_m_s.y, out.velocity_m_s.x) / bend_rad, 1, 1e-6);
}

TEST(Conic, KeepsItsEnergyAtEveryScale) {
  Stream draws(Seed::root("conics"));
  for (int i = 0; i < 20000; ++i) {
    const double mu = draws.log_uniform(1e-4, 1e23);
    const double radius_m = draws.log_uniform(50, 1e17);
    const Vec3 outward = draws.direction();
    const Vec3 along = i % 7 == 0 ? outward : draws.direction();
    const double speed_m_s = i % 3 == 0 ? std::sqrt(2 * mu / radius_m) : draws.log_uniform(1e-12, kMaxSpeedMS);
    const Motion got = Conic(mu, {outward * radius_m, along * speed_m_s}).after(draws.log_uniform(kTickS, 1.4e14));
    const double kinetic = dot(got.velocity_m_s, got.velocity_m_s) / 2;
    const double before = speed_m_s * speed_m_s / 2 - mu / radius_m;
    ASSERT_NEAR(kinetic - mu / length(got.position_m), before, 1e-11 * (kinetic + mu / radius_m)) << i;
  }
}

}  // namespace
}  // namespace orrery::sim
