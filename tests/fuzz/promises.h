// What must hold of any input, good or bad.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <vector>

#include "platform/process.h"
#include "procedural/base/text.h"
#include "procedural/universe.h"

namespace orrery::fuzz {

inline const std::shared_ptr<const Universe>& default_universe() {
  static const std::shared_ptr<const Universe> kUniverse = *Universe::create({});
  return kUniverse;
}

// A refusal blames the input, and is safe to print on one line.
inline void expect_clear(const Error& error) {
  EXPECT_NE(error.code, ErrorCode::internal) << error.message;
  EXPECT_NE(error.message, "");
  EXPECT_FALSE(find_invalid_utf8(error.message)) << error.message;
  EXPECT_TRUE(std::ranges::none_of(error.message, [](unsigned char byte) { return byte < ' '; })) << error.message;
}

inline bool accepted(const Failure& failure) {
  if (failure) expect_clear(*failure);
  return !failure;
}

template <typename T>
bool accepted(const Result<T>& result) {
  if (!result) expect_clear(result.error());
  return result.ok();
}

// Null where the address is refused.
inline Json checked_record(const Universe& universe, const Address& address) {
  const Result<std::string> bytes = universe.bytes(address);
  if (!accepted(bytes)) return {};
  Result<Json> record = parse_json(*bytes);
  EXPECT_TRUE(record && record->canonical() == *bytes) << *bytes;
  return record ? *std::move(record) : Json();
}

// For checks so slow that they would leave the parser little of the time. One input always gets the same answer.
inline bool one_in(std::size_t count, std::string_view input) {
  return std::hash<std::string_view>()(input) % count == 0;
}

// For the readers that take only a path.
class InputFile {
 public:
  explicit InputFile(std::string_view input) { std::ofstream(path, std::ios::binary) << input; }
  ~InputFile() { std::filesystem::remove(path); }

  const std::string path =
      std::filesystem::temp_directory_path() / ("orrery-fuzz-input-" + std::to_string(platform::process_id()));
};

inline std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

}  // namespace orrery::fuzz
