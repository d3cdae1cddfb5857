#include "server/net/mailbox.h"

#include <boost/asio/post.hpp>

#include "platform/threads.h"

namespace orrery::server {

Mailbox::Mailbox(boost::asio::io_context& context)
    : bell_(context.get_executor(), platform::open_bell()),
      bell_descriptor_(bell_.native_handle()),
      executor_(context.get_executor()) {
  wait_for_bell();
}

void Mailbox::post(std::function<void()> call) {
  std::unique_lock lock(mutex_);
  if (is_closed_) {
    lock.unlock();
    return boost::asio::post(executor_, std::move(call));
  }
  calls_.push_back(std::move(call));
  const bool is_first = calls_.size() == 1;
  lock.unlock();
  if (is_first) platform::ring_bell(bell_descriptor_);
}

// The bell stays open, since another thread may be about to ring it.
void Mailbox::close() {
  std::unique_lock lock(mutex_);
  is_closed_ = true;
  lock.unlock();
  bell_.cancel();
}

void Mailbox::wait_for_bell() {
  bell_.async_read_some(boost::asio::buffer(&rings_, sizeof rings_),
                        [this](boost::system::error_code, std::size_t) { deliver(); });
}

// Each call is a handler of its own, so that one which throws takes no other with it.
void Mailbox::deliver() {
  std::unique_lock lock(mutex_);
  taken_.swap(calls_);
  const bool is_closed = is_closed_;
  lock.unlock();
  for (std::function<void()>& call : taken_) boost::asio::post(executor_, std::move(call));
  taken_.clear();
  if (!is_closed) wait_for_bell();
}

}  // namespace orrery::server
