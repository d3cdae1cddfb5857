#include "procedural/terrain/surface_traits.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "procedural/base/json_writer.h"
#include "procedural/base/text.h"

namespace orrery {
namespace {

struct TraitRange {
  std::string_view name;
  double low;
  double high;
  bool whole;
  std::string_view meaning;
};

constexpr auto kTraitRanges = std::to_array<TraitRange>({
    {"relief_m", 0, 32767, false, "The relief budget: no ground lies farther than this from the reference surface."},
    {"plates", 0, kMaxPlates, true, "How many plates the crust has. Below 2 it is one shell."},
    {"dichotomy", 0, 1, false, "How far one hemisphere lies below the other."},
    {"lumpiness", 0, 1, false, "How far the shape departs from its ellipsoid, as a small body's does."},
    {"mountains", 0, 1.5, false, "The height of mountain chains. Earth has 1."},
    {"scarps", 0, 1, false, "The cliffs of a world that shrank. Mercury has 1."},
    {"canyons", 0, 1, false, "The depth of great rifts. Mars has 1."},
    {"volcanoes", 0, kMaxHotSpots, true, "How many hot spots build shields."},
    {"volcano_height_m", 0, 25000, false, "The height of the tallest shield, where the budget allows it."},
    {"lava_plains", 0, 1, false, "The share of the ground that lava has flooded."},
    {"roughness", 0, 2, false, "The height of hills at every scale. Earth has 1."},
    {"dunes", 0, 1, false, "How much of the dry lowland is sand seas."},
    {"valleys", 0, 1, false, "How deeply running liquid has cut the ground. Earth has 1."},
    {"craters", 0, 1, false, "How crowded the craters are. The Moon's highlands have 1."},
    {"smallest_crater_m", kMinSmallestCraterM, 100000, false, "Craters become rare below this diameter."},
    {"crater_wear", 0, 1, false, "How far craters have been filled and rounded."},
    {"rays", 0, 1, false, "The brightness of young craters' rays."},
    {"ice_caps", 0, 1, false, "The share of the globe that is cold enough for ice sheets at elevation 0."},
    {"cracks", 0, 1, false, "The cracks and double ridges of a flexed shell. Europa has 1."},
    {"chaos", 0, 1, false, "The share of the ground that has broken into rafts."},
    {"mineral", 0, 1, false, "How strongly oxides, salts or sulphur stain the ground."},
});
static_assert(kTraitRanges.size() == static_cast<std::size_t>(Trait::count), "every trait needs a name and a range");

constexpr auto kTintNames =
    std::to_array<std::string_view>({"ground", "bright", "dark", "mineral", "ice", "biota", "sediment", "rock", "sea"});
static_assert(kTintNames.size() == static_cast<std::size_t>(Tint::count), "every tint needs a name");

std::string color_key(std::size_t tint) { return std::string(kTintNames[tint]) + "_color"; }

std::optional<Rgb> read_hex_color(const Json& json) {
  const std::string* text = json.as_string();
  if (text == nullptr || text->size() != 7 || text->front() != '#') return std::nullopt;
  Rgb color{};
  for (std::size_t i = 0; i < color.size(); ++i) {
    const char* const digits = text->data() + 1 + 2 * i;
    if (std::from_chars(digits, digits + 2, color[i], 16).ptr != digits + 2) return std::nullopt;
  }
  return color;
}

Failure read_trait(const Json::Member& member, SurfaceTraits& traits) {
  const auto refuse = [&](const std::string& wanted) {
    return Error{ErrorCode::bad_message,
                 member.key + " must be " + wanted + ", not " + in_quotes(member.value.canonical())};
  };
  std::vector<std::string> keys;
  for (std::size_t i = 0; i < kTraitRanges.size(); ++i) {
    const TraitRange& range = kTraitRanges[i];
    if (keys.emplace_back(range.name) != member.key) continue;
    const double* number = member.value.as_number();
    if (number == nullptr || *number < range.low || *number > range.high ||
        (range.whole && math::floor(*number) != *number)) {
      return refuse(std::string(range.whole ? "a whole" : "a") + " number from " + number_text(range.low) + " to " +
                    number_text(range.high));
    }
    traits.numbers[i] = *number + 0.0;  // -0 becomes 0, as it does in the published form.
    return std::nullopt;
  }
  for (std::size_t i = 0; i < kTintNames.size(); ++i) {
    if (keys.emplace_back(color_key(i)) != member.key) continue;
    traits.colors[i] = read_hex_color(member.value);
    return traits.colors[i] ? Failure() : refuse("a colour such as \"#b5651d\"");
  }
  const std::vector<std::string_view> known(keys.begin(), keys.end());
  const std::optional<std::string_view> nearest = nearest_word(member.key, known);
  return Error{ErrorCode::bad_message, in_quotes(member.key) + " is no trait of a surface" +
                                           (nearest ? "; did you mean " + in_quotes(*nearest) + "?" : "")};
}

}  // namespace

std::string_view name_of(Trait trait) { return kTraitRanges[static_cast<std::size_t>(trait)].name; }
std::string_view name_of(Tint tint) { return kTintNames[static_cast<std::size_t>(tint)]; }
std::string to_hex_color(Rgb color) { return '#' + to_hex(color); }

void SurfaceTraits::override_with(const SurfaceTraits& over) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (over.numbers[i]) numbers[i] = over.numbers[i];
  }
  for (std::size_t i = 0; i < colors.size(); ++i) {
    if (over.colors[i]) colors[i] = over.colors[i];
  }
}

Result<SurfaceTraits> surface_traits_from_json(const Json& json) {
  const Json::Object* members = json.as_object();
  if (members == nullptr)
    return Error{ErrorCode::bad_message, "surface must be an object, not " + std::string(json.type_name())};
  SurfaceTraits traits;
  for (const Json::Member& member : *members) {
    if (Failure failure = read_trait(member, traits)) return *failure;
  }
  return traits;
}

Json to_json(const SurfaceTraits& traits) {
  Json json = Json::object();
  for (std::size_t i = 0; i < traits.numbers.size(); ++i) {
    if (const std::optional<double>& number = traits.numbers[i]) json.set(kTraitRanges[i].name, *number);
  }
  for (std::size_t i = 0; i < traits.colors.size(); ++i) {
    if (const std::optional<Rgb>& color = traits.colors[i]) json.set(color_key(i), to_hex_color(*color));
  }
  return json;
}

Json surface_traits_schema() {
  Json properties;
  for (const TraitRange& range : kTraitRanges) {
    properties.set(range.name, Json::object({{"type", range.whole ? "integer" : "number"},
                                             {"minimum", range.low},
                                             {"maximum", range.high},
                                             {"description", range.meaning}}));
  }
  for (std::size_t i = 0; i < kTintNames.size(); ++i) {
    properties.set(color_key(i), Json::object({{"type", "string"}, {"pattern", "^#[0-9a-fA-F]{6}$"}}));
  }
  return Json::object({{"type", "object"}, {"additionalProperties", false}, {"properties", properties}});
}

}  // namespace orrery
