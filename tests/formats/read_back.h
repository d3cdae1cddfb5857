// Reads the GLB and PNG files that Orrery writes.
#pragma once

#include <gtest/gtest.h>
#include <png.h>

#include <cstring>
#include <string>
#include <vector>

#include "procedural/base/json.h"
#include "procedural/base/vec3.h"

namespace orrery {

inline double number_in(const Json& json) { return *json.as_number(); }
inline Vec3 vector_in(const Json& json, std::size_t first = 0) {
  const Json::Array& parts = *json.as_array();
  return {number_in(parts.at(first)), number_in(parts.at(first + 1)), number_in(parts.at(first + 2))};
}

// By libpng, which checks every checksum. `format` must be the file's own, so that no value is converted.
template <typename Value = std::uint8_t>
std::vector<Value> png_values(std::string_view file, png_uint_32 format) {
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  EXPECT_NE(png_image_begin_read_from_memory(&header, file.data(), file.size()), 0) << header.message;
  EXPECT_EQ(header.format, format);
  std::vector<Value> values(PNG_IMAGE_SIZE(header) / sizeof(Value));
  EXPECT_NE(png_image_finish_read(&header, nullptr, values.data(), 0, nullptr), 0) << header.message;
  EXPECT_EQ(header.warning_or_error, 0U) << header.message;
  return values;
}

class GlbFile {
 public:
  explicit GlbFile(const std::string& bytes) {
    std::uint32_t json_bytes = 0;
    std::memcpy(&json_bytes, &bytes.at(12), sizeof json_bytes);
    json = *parse_json(bytes.substr(20, json_bytes));
    buffer_ = bytes.substr(28 + json_bytes);
  }

  const Json& node() const { return item("nodes", 0); }
  const Json::Array& parts() const { return *item("meshes", 0)["primitives"].as_array(); }
  const Json& material(std::size_t part = 0) const { return item("materials", parts().at(part)["material"]); }

  template <typename Number>
  std::vector<Number> numbers(const Json& accessor) const {
    const std::string_view bytes = view(item("accessors", accessor)["bufferView"]);
    std::vector<Number> all(bytes.size() / sizeof(Number));
    std::memcpy(all.data(), bytes.data(), bytes.size());
    return all;
  }
  std::vector<Vec3> vectors(const char* attribute, std::size_t part = 0) const {
    const std::vector<float> all = numbers<float>(parts().at(part)["attributes"][attribute]);
    std::vector<Vec3> triples;
    for (std::size_t i = 0; i < all.size(); i += 3) triples.push_back({all[i], all[i + 1], all[i + 2]});
    return triples;
  }
  // With the node's translation.
  std::vector<Vec3> points(std::size_t part = 0) const {
    std::vector<Vec3> all = vectors("POSITION", part);
    const Vec3 centre = node()["translation"].is_null() ? Vec3{} : vector_in(node()["translation"]);
    for (Vec3& point : all) point = point + centre;
    return all;
  }
  std::string_view image(const Json& texture) const {
    return view(item("images", item("textures", texture["index"])["source"])["bufferView"]);
  }

  Json json;

 private:
  const Json& item(const char* list, const Json& index) const {
    return json[list].as_array()->at(static_cast<std::size_t>(number_in(index)));
  }
  std::string_view view(const Json& index) const {
    const Json& found = item("bufferViews", index);
    return std::string_view(buffer_).substr(static_cast<std::size_t>(number_in(found["byteOffset"])),
                                            static_cast<std::size_t>(number_in(found["byteLength"])));
  }

  std::string buffer_;
};

}  // namespace orrery
