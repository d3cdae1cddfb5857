// A TCP connection, with or without TLS, that closes itself when a deadline passes. It is a stream as Asio and Beast
// expect one. Being a single type, it has Beast compiled once for both kinds; and it gives OpenSSL the socket itself,
// where Asio's TLS stream would hold four 17 KiB buffers for every idle connection.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "server/core/moment.h"
#include "server/net/event_loop.h"
#include "server/net/tls.h"

namespace orrery::server {

// Holds the handler of any operation, which is then called on the transport's own loop.
class Completion {
 public:
  template <typename Handler>
  static Completion of(Handler handler) {
    return Completion(std::make_unique<Holder<Handler>>(std::move(handler)));
  }
  void operator()(SocketError error, std::size_t bytes) { held_->call(error, bytes); }

 private:
  struct Held {
    virtual ~Held() = default;
    virtual void call(SocketError error, std::size_t bytes) = 0;
  };
  template <typename Handler>
  struct Holder final : Held {
    explicit Holder(Handler moved) : handler(std::move(moved)) {}
    void call(SocketError error, std::size_t bytes) override { std::move(handler)(error, bytes); }
    Handler handler;
  };

  explicit Completion(std::unique_ptr<Held> held) : held_(std::move(held)) {}

  std::unique_ptr<Held> held_;
};

class Transport : public std::enable_shared_from_this<Transport> {
 public:
  using executor_type = Executor;

  // Without a session it is plain. A write that makes no progress for `write_timeout_ms` closes it.
  Transport(EventLoop& loop, Socket socket, TlsSession tls, std::int64_t write_timeout_ms);
  ~Transport();

  executor_type get_executor() { return socket_.get_executor(); }
  EventLoop& loop() { return loop_; }

  template <typename Buffers, typename Token>
  auto async_read_some(const Buffers& buffers, Token&& token) {
    asio::mutable_buffer first;
    for (auto at = asio::buffer_sequence_begin(buffers); first.size() == 0 && at != asio::buffer_sequence_end(buffers);
         ++at) {
      first = *at;
    }
    return initiate(std::forward<Token>(token), [this, first](Completion done) { read_some(first, std::move(done)); });
  }

  template <typename Buffers, typename Token>
  auto async_write_some(const Buffers& buffers, Token&& token) {
    Gather gather;
    std::size_t count = 0;
    for (auto at = asio::buffer_sequence_begin(buffers);
         count < gather.size() && at != asio::buffer_sequence_end(buffers); ++at) {
      gather[count] = *at;
      count += gather[count].size() > 0;
    }
    return initiate(std::forward<Token>(token),
                    [this, gather](Completion done) { write_some(gather, std::move(done)); });
  }

  // Fails with `asio::error::no_protocol_option` where the peer speaks plain HTTP. The transport is then plain too, so
  // that the peer can be told.
  template <typename Token>
  auto async_tls_handshake(Token&& token) {
    return initiate(std::forward<Token>(token), [this](Completion done) { shake_hands(std::move(done)); });
  }

  // Ends our side, and passes over what the peer still sends for a short while: closing on unread bytes would reset
  // the connection and could destroy our last words. It never waits for a TLS peer's own farewell.
  template <typename Token>
  auto async_finish(Token&& token) {
    return initiate(std::forward<Token>(token), [this](Completion done) { finish(std::move(done)); });
  }

  // Where the body is hot and the transport plain, sends what the socket takes at once, without copying the body.
  // Gives how many bytes of the two went. The rest, and any error, is left to an ordinary write.
  std::size_t try_write_hot(std::string_view head, const SharedContent& body);
  // The same through a library that writes its own head: the next write is tried hot if it holds all of `body`.
  void announce(SharedContent body) { announced_ = std::move(body); }

  bool is_tls() const { return tls_ != nullptr; }
  bool is_open() const { return socket_.is_open(); }
  // It reads nothing.
  bool peer_has_left();
  void close();

  // The next reads give these bytes first.
  void put_back(std::string bytes) { unread_ = std::move(bytes); }
  // Keeps little unsent data in the kernel, where nothing urgent could overtake it.
  void keep_backlog_short();

  // Replaces the deadline, or lifts it with kNeverMs.
  void set_deadline(std::int64_t at_ms);
  // A deadline that nothing lifts.
  void end_by(std::int64_t at_ms);

  // What the session does when the server stops. Without it, the transport is closed at once.
  std::function<void()> on_shutdown;
  // Has a WebSocket's session look at its deadlines again, as when its token may have been revoked.
  std::function<void()> on_wake;
  // Called once the socket has closed, in a turn of the loop of its own.
  std::function<void()> on_closed;
  // For a WebSocket: how far through a spread of closes, from 0 to 1, its turn comes.
  std::optional<double> closing_turn;

 private:
  using Gather = std::array<asio::const_buffer, 8>;

  template <typename Token, typename Start>
  static auto initiate(Token&& token, Start start) {
    return asio::async_initiate<Token, void(SocketError, std::size_t)>(
        [start](auto handler) { start(Completion::of(std::move(handler))); }, token);
  }

  void read_some(asio::mutable_buffer buffer, Completion done);
  void read_tls(asio::mutable_buffer buffer, Completion done);
  void write_some(const Gather& gather, Completion done);
  std::size_t try_write_announced(const Gather& gather);
  void write_tls(Gather gather, std::size_t written, Completion done);
  void shake_hands(Completion done);
  void finish(Completion done);
  void drain(Completion done);

  void complete(Completion done, SocketError error, std::size_t bytes);
  // After an OpenSSL call has failed: waits for the socket and calls `retry(done)`, or else completes with the error.
  template <typename Retry>
  void retry_tls(int result, Completion done, Retry retry);
  template <typename Retry>
  void retry_when(Socket::wait_type readiness, Completion done, Retry retry);
  void watch_deadlines();

  EventLoop& loop_;
  Socket socket_;
  TlsSession tls_;
  std::string unread_;
  SharedContent announced_;

  Timer watchdog_;
  std::int64_t write_timeout_ms_;
  std::int64_t deadline_ms_ = kNeverMs;
  std::int64_t write_deadline_ms_ = kNeverMs;
  std::int64_t final_deadline_ms_ = kNeverMs;
  std::int64_t watched_ms_ = kNeverMs;
};

}  // namespace orrery::server
