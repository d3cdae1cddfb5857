#include "server/core/first_comers.h"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <vector>

namespace orrery::server {
namespace {

TEST(FirstComers, OthersOfItsNameWaitForTheFirstEvenIfItThrowsAndOtherNamesDoNot) {
  FirstComers comers;
  std::promise<void> has_begun;
  std::promise<void> may_end;
  std::atomic<bool> has_ended = false;
  auto first = std::async(std::launch::async, [&] {
    comers.run("earth", [&] {
      has_begun.set_value();
      may_end.get_future().wait();
      has_ended = true;
      throw std::runtime_error("no memory");
    });
  });
  has_begun.get_future().wait();
  std::vector<std::future<bool>> others(8);
  for (auto& other : others)
    other = std::async(std::launch::async, [&] { return comers.run("earth", [&] { return has_ended.load(); }); });
  EXPECT_FALSE(comers.run("mars", [&] { return has_ended.load(); }));
  EXPECT_EQ(others.back().wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  may_end.set_value();
  EXPECT_THROW(first.get(), std::runtime_error);
  for (auto& other : others) EXPECT_TRUE(other.get());
}

}  // namespace
}  // namespace orrery::server
