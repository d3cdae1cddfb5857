#include "server/core/flood_damper.h"

#include <gtest/gtest.h>

#include "server/core/moment.h"

namespace orrery::server {
namespace {

TEST(FloodDamper, PassesALineOnceAndSummarizesItsRepeatsWhenTheWindowEnds) {
  FloodDamper damper;
  EXPECT_TRUE(damper.passes(LogLevel::error, "the disk is full", 0));
  EXPECT_EQ(damper.deadline_ms(), kNeverMs);
  for (int i = 1; i <= 1000; ++i) EXPECT_FALSE(damper.passes(LogLevel::error, "the disk is full", i));
  EXPECT_TRUE(damper.passes(LogLevel::error, "the disk is gone", 1000));
  EXPECT_EQ(damper.deadline_ms(), FloodDamper::kWindowMs);
  EXPECT_TRUE(damper.close_windows(FloodDamper::kWindowMs - 1).empty());
  const std::vector<FloodDamper::Summary> summaries = damper.close_windows(FloodDamper::kWindowMs);
  ASSERT_EQ(summaries.size(), 1U);
  EXPECT_EQ(summaries[0].count, 1000);
  EXPECT_EQ(summaries[0].level, LogLevel::error);
  EXPECT_TRUE(damper.passes(LogLevel::error, "the disk is full", FloodDamper::kWindowMs));
}

TEST(FloodDamper, TakesLinesThatDifferInNumbersAndQuotedTextForOneFlood) {
  FloodDamper damper;
  std::size_t passed = 0;
  for (int i = 0; i < 100; ++i) {
    const std::string line = "the room's file '" + std::string(i, 'x') + "' failed at tick " + std::to_string(i);
    passed += damper.passes(LogLevel::warning, line, 0);
  }
  EXPECT_EQ(passed, FloodDamper::kLinesInWindow);
  EXPECT_TRUE(damper.close_windows(kNeverMs).at(0).last_line.ends_with("tick 99"));
}

TEST(FloodDamper, StaysBoundedAndLosesNoCountWhenEveryLineIsOfANewKind) {
  FloodDamper damper;
  std::int64_t passed = 0;
  for (int i = 1; i <= 1000; ++i) passed += damper.passes(LogLevel::warning, std::string(i, 'x'), 0);
  EXPECT_EQ(passed, FloodDamper::kMaxKinds + FloodDamper::kLinesInWindow);
  EXPECT_EQ(passed + damper.close_windows(kNeverMs).at(0).count, 1000);
}

}  // namespace
}  // namespace orrery::server
