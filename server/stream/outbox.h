// The control messages that wait for a connection's socket. They go out in order, ahead of any content.
#pragma once

#include <deque>
#include <string>
#include <utility>

#include "protocol/server_messages.h"
#include "server/core/metrics.h"

namespace orrery::server {

class Outbox {
 public:
  explicit Outbox(Metrics& metrics) : metrics_(metrics) {}

  void push_text(std::string text) {
    size_bytes_ += text.size();
    texts_.push_back(std::move(text));
  }
  void push(const ServerMessage& message) { push_text(write_server_message(message)); }
  void push_error(Error error, std::optional<std::uint32_t> id = {}, std::optional<std::uint32_t> view = {}) {
    metrics_.count_error(error.code);
    const std::optional<std::uint32_t> retry_after_ms = retry_after_ms_for(error.code);
    push(ErrorMessage{id, std::move(error), retry_after_ms, view});
  }

  bool empty() const { return texts_.empty(); }
  std::size_t size_bytes() const { return size_bytes_; }
  std::string pop() {
    std::string text = std::move(texts_.front());
    texts_.pop_front();
    size_bytes_ -= text.size();
    return text;
  }

  // The longest message, text or binary, that the client takes.
  std::size_t max_message_bytes = kDefaultMaxMessageBytes;

 private:
  Metrics& metrics_;
  std::deque<std::string> texts_;
  std::size_t size_bytes_ = 0;
};

}  // namespace orrery::server
