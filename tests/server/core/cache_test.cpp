#include "server/core/cache.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace orrery::server {
namespace {

SharedContent kilobytes(std::size_t count, Encoding encoding = Encoding::raw) {
  return share(std::string(count << 10, 'x'), ContentKind::patch, encoding);
}

TEST(Cache, GivesBackTheVeryBufferThatItWasGivenForThatEncoding) {
  Cache cache(1 << 20);
  const SharedContent packed = kilobytes(10, Encoding::packed);
  cache.put("a", packed);
  EXPECT_EQ(cache.find("a", Encoding::packed), packed);
  EXPECT_EQ(cache.find("a", Encoding::raw), nullptr);
  EXPECT_EQ(cache.find("b", Encoding::packed), nullptr);
}

TEST(Cache, OfNoCapacityKeepsNothing) {
  Cache cache(0);
  cache.put("a", share(""));
  EXPECT_EQ(cache.find("a", Encoding::raw), nullptr);
}

TEST(Cache, KeepsWhatIsSharedThroughAFlightAHundredTimesItsSize) {
  Cache cache(1 << 20);
  for (int i = 0; i < 10; ++i) {
    cache.put("home" + std::to_string(i), kilobytes(52));
    cache.find("home" + std::to_string(i), Encoding::raw);
  }
  for (int i = 0; i < 2000; ++i) cache.put("flight" + std::to_string(i), kilobytes(52));
  for (int i = 0; i < 10; ++i) EXPECT_NE(cache.peek("home" + std::to_string(i), Encoding::raw), nullptr) << i;
  EXPECT_NE(cache.peek("flight1999", Encoding::raw), nullptr);
}

TEST(Cache, LetsNewFavouritesReplaceOldOnes) {
  Cache cache(1 << 20);
  for (int i = 0; i < 100; ++i) {
    cache.put(std::to_string(i), kilobytes(52));
    EXPECT_NE(cache.find(std::to_string(i), Encoding::raw), nullptr) << i;
  }
  EXPECT_EQ(cache.peek("0", Encoding::raw), nullptr);
}

RC_GTEST_PROP(Cache, NeverHoldsMoreThanItsCapacity, (const std::vector<std::pair<std::uint8_t, std::uint8_t>>& uses)) {
  constexpr std::size_t kCapacityBytes = 200 << 10;
  Cache cache(kCapacityBytes);
  for (const auto& use : uses) {
    const std::string key = std::to_string(use.first % 32);
    if (!cache.find(key, Encoding::raw)) cache.put(key, kilobytes(use.second % 50));
  }
  std::size_t held_bytes = 0;
  for (int key = 0; key < 32; ++key) {
    if (const SharedContent content = cache.peek(std::to_string(key), Encoding::raw))
      held_bytes += content->bytes.size();
  }
  RC_ASSERT(held_bytes <= cache.size_bytes());
  RC_ASSERT(cache.size_bytes() <= kCapacityBytes);
}

}  // namespace
}  // namespace orrery::server
