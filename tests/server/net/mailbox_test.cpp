#include "server/net/mailbox.h"

#include <gtest/gtest.h>

#include <array>
#include <boost/asio/executor_work_guard.hpp>
#include <thread>

namespace orrery::server {
namespace {

TEST(Mailbox, DeliversEveryThreadsCallsOnceOnTheLoopWhileOpenAndAfterClosing) {
  constexpr int kCalls = 2000;
  boost::asio::io_context context{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO};
  Mailbox mailbox(context);
  auto keep_running = boost::asio::make_work_guard(context);
  std::array<std::thread, 4> senders;
  int delivered = 0;
  const auto call = [&] {
    EXPECT_TRUE(context.get_executor().running_in_this_thread());
    if (++delivered == 2 * kCalls) mailbox.close();
    if (delivered == 4 * kCalls) keep_running.reset();
  };
  for (std::thread& sender : senders) {
    sender = std::thread([&] {
      for (int n = 0; n < kCalls; ++n) mailbox.post(call);
    });
  }
  context.run();
  for (std::thread& sender : senders) sender.join();
  EXPECT_EQ(delivered, 4 * kCalls);

  mailbox.post(call);
  context.restart();
  context.run();
  EXPECT_EQ(delivered, 4 * kCalls + 1);
}

}  // namespace
}  // namespace orrery::server
