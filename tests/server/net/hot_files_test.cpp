#include "server/net/hot_files.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>

namespace orrery::server {
namespace {

TEST(HotFiles, HoldTheBytesOfTheContentThatTheyAreGivenForAndStayFewAsItComesAndGoes) {
  const auto open_descriptors = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); };
  const auto before = open_descriptors();
  HotFiles files;
  std::vector<SharedContent> kept;
  for (int n = 0; n < 300; ++n) {
    const SharedContent content = share(std::to_string(n) + std::string(40'000, 'x'));
    if (n % 2 == 0) kept.push_back(content);
    int file = files.file_for(content);
    EXPECT_EQ(file, -1);
    for (int sending = 0; sending < 100; ++sending) file = files.file_for(content);
    std::string bytes(50'000, '\0');
    bytes.resize(std::max<ssize_t>(pread(file, bytes.data(), bytes.size(), 0), 0));
    ASSERT_TRUE(bytes == content->bytes) << n;
  }
  EXPECT_LE(open_descriptors() - before, 64);
}

}  // namespace
}  // namespace orrery::server
