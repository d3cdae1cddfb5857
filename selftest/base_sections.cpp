// Vectors for what every generator stands on: seeds, streams, math and JSON numbers.
#include <array>
#include <utility>

#include "procedural/base/json_writer.h"
#include "procedural/base/random.h"
#include "procedural/base/sha256.h"
#include "selftest/sections.h"

namespace orrery::selftest {
namespace {

template <typename Engine>
Json first_draws(Engine engine) {
  Json::Array draws;
  for (int i = 0; i < 6; ++i) draws.emplace_back(engine.next());
  return draws;
}

Json::Array address_seed_vectors(Simd) {
  const std::vector<std::vector<std::string_view>> paths = {
      {"orrery"},
      {""},
      {"inertialref"},
      {"Žvaigždė 星 🪐"},
      {"orrery", "g:milky-way"},
      {"orrery", "g:milky-way", "c:0.-1329.3.0"},
      {"orrery", "g:milky-way", "s:SOL", "b:5", "b:5", "surface"},
      {"Žvaigždė 星 🪐", "", "🚀"},
  };
  Json::Array vectors;
  for (const std::vector<std::string_view>& path : paths) {
    Seed seed = Seed::root(path[0]);
    for (std::size_t i = 1; i < path.size(); ++i) seed = seed.child(path[i]);
    vectors.push_back(
        vector_of(Json::object({{"text", path[0]}, {"labels", Json::Array(path.begin() + 1, path.end())}}),
                  Json::object({{"seed", seed.hex()}, {"draws", first_draws(Xoshiro128(seed))}})));
  }
  return vectors;
}

Json::Array name_path_seed_vectors(Simd) {
  const std::vector<std::pair<std::uint32_t, std::string_view>> cases = {
      {0, ""}, {7, "world/region.r3/room.12/loot"}, {0xffffffff, "rock"}, {0x80000000, "žemė/🌲.17"}};
  Json::Array vectors;
  for (const auto& [parent, path] : cases) {
    const std::uint32_t seed = name_path_seed(parent, path);
    vectors.push_back(vector_of(Json::object({{"parent", parent}, {"path", path}}),
                                Json::object({{"seed", seed}, {"draws", first_draws(Pcg32(seed))}})));
  }
  return vectors;
}

Json::Array pcg_hash_vectors(Simd) {
  Json::Array vectors;
  for (const std::uint32_t input : {0U, 1U, 7420U, 0x7fffffffU, 0x80000000U, 0xffffffffU}) {
    vectors.push_back(vector_of(input, pcg_hash(input)));
  }
  return vectors;
}

Json::Array drawn_value_vectors(Simd) {
  Stream stream(Seed::root("drawn values"));
  Json::Array vectors;
  vectors.push_back(vector_of("below(3000000000)", stream.below(3'000'000'000)));
  vectors.push_back(vector_of("between(-5, 5)", stream.between(-5, 5)));
  vectors.push_back(vector_of("unit()", bits_of(stream.unit())));
  vectors.push_back(vector_of("uniform(-3, 10)", bits_of(stream.uniform(-3, 10))));
  vectors.push_back(vector_of("log_uniform(0.1, 1000)", bits_of(stream.log_uniform(0.1, 1000))));
  vectors.push_back(vector_of("gaussian(2, 3)", bits_of(stream.gaussian(2, 3))));
  vectors.push_back(vector_of("direction().x", bits_of(stream.direction().x)));
  return vectors;
}

// Of either sign, and spread evenly over the exponents from -reach to reach.
double sweep_argument(Stream& stream, int reach) {
  const auto exponent = static_cast<std::uint64_t>(stream.between(1023 - reach, 1023 + reach));
  const std::uint64_t high = stream.next() & 0x800fffffU;
  return std::bit_cast<double>(exponent << 52 | high << 32 | stream.next());
}

Json::Array math_vectors(Simd) {
  struct Function {
    std::string_view name;
    double (*of)(double x, double y);
    int reach;
  };
  const std::array<Function, 11> functions = {{
      {"sin(x)", [](double x, double) { return math::sin(x); }, 40},
      {"cos(x)", [](double x, double) { return math::cos(x); }, 1000},
      {"tan(x)", [](double x, double) { return math::tan(x); }, 8},
      {"asin(x)", [](double x, double) { return math::asin(x); }, 4},
      {"acos(x)", [](double x, double) { return math::acos(x); }, 4},
      {"atan2(y, x)", [](double x, double y) { return math::atan2(y, x); }, 8},
      {"exp(x)", [](double x, double) { return math::exp(x); }, 9},
      {"log(|x|)", [](double x, double) { return math::log(math::abs(x)); }, 1000},
      {"log10(|x|)", [](double x, double) { return math::log10(math::abs(x)); }, 40},
      {"pow(|x|, y)", [](double x, double y) { return math::pow(math::abs(x), y); }, 6},
      {"cbrt(x)", [](double x, double) { return math::cbrt(x); }, 1000},
  }};
  constexpr int kSweep = 2000;
  Json::Array vectors;
  for (const Function& function : functions) {
    for (const double x : {0.7, -123.456}) {
      vectors.push_back(
          vector_of(Json::object({{"function", function.name}, {"x", x}, {"y", 2.5}}), bits_of(function.of(x, 2.5))));
    }
    Stream stream(Seed::root(function.name));
    Sha256 hash;
    for (int i = 0; i < kSweep; ++i) {
      const double x = sweep_argument(stream, function.reach);
      hash.add(bits_of(function.of(x, sweep_argument(stream, function.reach))));
    }
    vectors.push_back(vector_of(Json::object({{"function", function.name}, {"sweep", kSweep}}), hash.hex()));
  }
  return vectors;
}

// Printing and reading lean on the standard library, which differs between platforms.
Json::Array json_number_vectors(Simd) {
  Stream stream(Seed::root("numbers"));
  Sha256 printed;
  Sha256 read;
  for (int i = 0; i < 4000; ++i) {
    const std::string text = number_text(sweep_argument(stream, i % 2 == 0 ? 75 : 1022));
    printed.add(text);
    read.add(bits_of(parse_decimal(text).value_or(0)));
  }
  return {vector_of("4000 numbers printed", printed.hex()), vector_of("4000 numbers read", read.hex())};
}

}  // namespace

std::vector<Section> base_sections() {
  return {{"address_seeds", address_seed_vectors, {}},
          {"name_path_seeds", name_path_seed_vectors, {}},
          {"pcg_hash", pcg_hash_vectors, {}},
          {"drawn_values", drawn_value_vectors, {}},
          {"math", math_vectors, {}},
          {"json_numbers", json_number_vectors, {}}};
}

}  // namespace orrery::selftest
