#include "procedural/base/memo.h"

#include <gtest/gtest.h>

#include <thread>
#include <vector>

namespace orrery {
namespace {

TEST(Memo, DropsWhatWasUsedLeastRecently) {
  Memo<int> memo(2);
  memo.keep("a", std::make_shared<int>(1));
  const Memo<int>::Shared held = memo.keep("b", std::make_shared<int>(2));
  memo.find("a");
  memo.keep("c", std::make_shared<int>(3));
  EXPECT_EQ(*memo.find("a"), 1);
  EXPECT_EQ(memo.find("b"), nullptr);
  EXPECT_EQ(*held, 2);
  EXPECT_EQ(memo.size(), 2U);
}

TEST(Memo, OfNoCapacityKeepsNothing) {
  Memo<int> memo(0);
  EXPECT_EQ(*memo.keep("a", std::make_shared<int>(1)), 1);
  EXPECT_EQ(memo.find("a"), nullptr);
}

TEST(Memo, StaysRightAndBoundedUnderManyThreads) {
  Memo<int> memo(8);
  std::vector<std::jthread> threads;
  for (int step = 1; step <= 4; ++step) {
    threads.emplace_back([&memo, step] {
      for (int i = 0; i < 5000; ++i) {
        const int number = i * step % 13;
        Memo<int>::Shared value = memo.find(std::to_string(number));
        if (!value) value = memo.keep(std::to_string(number), std::make_shared<int>(number));
        ASSERT_EQ(*value, number);
        ASSERT_LE(memo.size(), 8U);
      }
    });
  }
}

}  // namespace
}  // namespace orrery
