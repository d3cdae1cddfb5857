// Published data that the repository does not hold. A test that needs a file skips where it is absent.
#pragma once

#include <gtest/gtest.h>

#include <fstream>
#include <optional>
#include <sstream>
#include <string>

namespace orrery {

inline std::optional<std::string> read_shared_data(const std::string& name) {
  std::ifstream file(ORRERY_SOURCE_DIR "/../shared/data/" + name, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace orrery

// Declares `variable` as the file's text, or skips the test.
#define ORRERY_SHARED_DATA_OR_SKIP(variable, name)                            \
  const std::string variable = ::orrery::read_shared_data(name).value_or(""); \
  if (variable.empty()) GTEST_SKIP() << "../shared/data/" << (name) << " is absent"
