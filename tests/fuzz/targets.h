// The fuzz targets. Each takes any bytes, and fails a GoogleTest expectation where a promise is broken.
#pragma once

#include <array>
#include <string_view>

namespace orrery::fuzz {

void address(std::string_view input);
void message(std::string_view input);
void request(std::string_view input);
void packed(std::string_view input);
void layer(std::string_view input);
void props(std::string_view input);
void room(std::string_view input);
void token(std::string_view input);
void catalog(std::string_view input);
void planets(std::string_view input);
void document(std::string_view input);
void edits(std::string_view input);
void published(std::string_view input);
void raster(std::string_view input);
void rules(std::string_view input);
void config(std::string_view input);
void log(std::string_view input);
void save(std::string_view input);
void play(std::string_view input);

struct Target {
  std::string_view name;  // Also its folder of inputs, under testdata/fuzz.
  void (*run)(std::string_view input);
};

inline constexpr std::array<Target, 19> kTargets = {{
    {"address", address},   {"message", message}, {"request", request},     {"packed", packed},   {"layer", layer},
    {"props", props},       {"room", room},       {"token", token},         {"catalog", catalog}, {"planets", planets},
    {"document", document}, {"edits", edits},     {"published", published}, {"raster", raster},   {"rules", rules},
    {"config", config},     {"log", log},         {"save", save},           {"play", play},
}};

}  // namespace orrery::fuzz
