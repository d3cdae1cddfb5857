#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "tests/fuzz/targets.h"

namespace orrery::fuzz {
namespace {

TEST(Fuzz, EveryStartingInputAndEveryFindingKeepsThePromises) {
  for (const Target& target : kTargets) {
    const std::filesystem::directory_iterator inputs(ORRERY_SOURCE_DIR "/testdata/fuzz/" + std::string(target.name));
    EXPECT_NE(inputs, std::filesystem::directory_iterator()) << target.name;
    for (const std::filesystem::directory_entry& input : inputs) {
      SCOPED_TRACE(input.path().string());
      std::ifstream file(input.path(), std::ios::binary);
      target.run(std::string(std::istreambuf_iterator<char>(file), {}));
    }
  }
}

}  // namespace
}  // namespace orrery::fuzz
