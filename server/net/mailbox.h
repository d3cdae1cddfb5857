// Carries calls from other threads to one event loop. Asio's own `post` wakes a sleeping loop while it holds that
// loop's lock, so the loop wakes only to wait for it. This wakes it afterwards.
#pragma once

// Asio 1.81 uses std::exchange without including this.
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

namespace orrery::server {

class Mailbox {
 public:
  explicit Mailbox(boost::asio::io_context& context);

  // Safe across threads.
  void post(std::function<void()> call);
  // On the loop's thread. The mailbox no longer keeps the loop running, and later calls go through Asio.
  void close();

 private:
  using Executor = boost::asio::io_context::executor_type;

  void wait_for_bell();
  void deliver();

  boost::asio::posix::basic_stream_descriptor<Executor> bell_;
  const int bell_descriptor_;
  const Executor executor_;
  std::uint64_t rings_ = 0;
  std::vector<std::function<void()>> taken_;

  std::mutex mutex_;
  std::vector<std::function<void()>> calls_;
  bool is_closed_ = false;
};

}  // namespace orrery::server
