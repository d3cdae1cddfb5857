#include "server/net/hot_files.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>

namespace orrery::server {
namespace {

std::string bytes_sent_by(const HotReply& reply) {
  std::string bytes(reply.bytes, '\0');
  bytes.resize(std::max<ssize_t>(pread(reply.file, bytes.data(), bytes.size(), static_cast<off_t>(reply.offset)), 0));
  return std::string(reply.head_before) + bytes;
}

TEST(HotFiles, HoldTheBytesOfTheContentThatTheyAreGivenForAndStayFewAsItComesAndGoes) {
  const auto open_descriptors = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); };
  const auto before = open_descriptors();
  HotFiles files;
  std::vector<SharedContent> kept;
  for (int n = 0; n < 300; ++n) {
    const SharedContent content = share(std::to_string(n) + std::string(40'000, 'x'));
    if (n % 2 == 0) kept.push_back(content);
    EXPECT_FALSE(files.reply_for("", content));
    for (int sending = 0; sending < 100; ++sending) files.reply_for("", content);
    ASSERT_TRUE(bytes_sent_by(files.reply_for("head", content).value()) == "head" + content->bytes) << n;
  }
  EXPECT_LE(open_descriptors() - before, 64);
}

TEST(HotFiles, TakeInAHeadThatRepeatsAndNeverSendItForAnother) {
  HotFiles files;
  const SharedContent content = share("first" + std::string(40'000, 'x'));
  for (int sending = 0; sending < 100; ++sending) files.reply_for(std::to_string(sending), content);
  for (const std::string head : {"one head", "a longer head", "one heat"}) {
    EXPECT_EQ(files.reply_for(head, content).value().head_before, head);
    for (int sending = 0; sending < 100; ++sending)
      ASSERT_TRUE(bytes_sent_by(files.reply_for(head, content).value()) == head + content->bytes) << sending;
    EXPECT_EQ(files.reply_for(head, content).value().head_before, "");
    EXPECT_TRUE(bytes_sent_by(files.reply_for("other", content).value()) == "other" + content->bytes);
  }
}

}  // namespace
}  // namespace orrery::server
