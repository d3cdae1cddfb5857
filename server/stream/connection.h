// One WebSocket's logic, with no socket and no clock: messages and time go in, and messages come out. One thread at a
// time may use it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "server/core/service.h"
#include "server/stream/get_queue.h"
#include "server/stream/outbox.h"
#include "server/stream/pipeline.h"
#include "server/stream/views.h"

namespace orrery::server {

// RFC 6455, section 7.4.1.
enum class CloseCode : std::uint16_t { going_away = 1001, policy = 1008, too_big = 1009 };

struct OutgoingPing {};
// Nothing follows it.
struct OutgoingClose {
  CloseCode code = CloseCode::going_away;
  std::string reason;  // "code: sentence", since a client may lose the error that came before it.
};
// A string is a text message.
using Outgoing = std::variant<std::string, OutgoingPiece, OutgoingPing, OutgoingClose>;

class Connection {
 public:
  // `grant` is that of the upgrade's Authorization header. `wake` is called on a worker's thread, perhaps after the
  // connection has gone, when `next_message` may have something new.
  Connection(Service& service, Seat seat, std::optional<Grant> grant, Moment now, std::function<void()> wake);

  void on_text(std::string_view text, Moment now);
  void on_binary(Moment now);
  void on_oversized();
  void on_pong(Moment now) { last_heard_ms_ = now.steady_ms; }
  // To be called once `deadline_ms` has come.
  void on_time(Moment now);
  void shut_down();

  std::int64_t deadline_ms() const;
  // False while the client has too many answers waiting that it does not read.
  bool wants_input() const;

  // Takes in finished work and starts what there is now room for. The socket is free when `next_message` is called,
  // and may be busy when `advance` is.
  void advance();
  std::optional<Outgoing> next_message();

 private:
  void handle(const HelloMessage& hello, Moment now);
  void handle(GetMessage& get, Moment now);
  void handle(const CancelMessage& cancel, Moment now);
  void handle(const PriorityMessage& change, Moment now);
  void handle(const CreditMessage& credit, Moment now);
  void handle(const TokenMessage& refresh, Moment now);
  void handle(const HeartbeatMessage& beat, Moment now);
  void handle(ViewMessage& view, Moment now);
  void handle(const ViewCloseMessage& close, Moment now);
  void handle(const HoldMessage& hold, Moment now);
  void handle(const DiscardMessage& discard, Moment now);

  bool is_authorized() const { return !service_.needs_token() || grant_; }
  Failure present_token(std::string_view token, Moment now);
  void accept_grant(Grant grant, Moment now);

  bool is_open(std::uint32_t id) const { return waiting_.contains(id) || pipeline_.has_id(id); }
  std::size_t open_gets() const;
  Failure admit_get(GetMessage& get, Moment now);
  Views& views();
  std::uint32_t new_item_id();

  void collect_outcomes();
  void start_work();
  void settle_budgets();
  // Ends every open get with the error, and then the connection.
  void close(CloseCode code, const Error& error);

  Service& service_;
  Seat seat_;
  std::shared_ptr<Inbox> inbox_;
  Outbox outbox_;
  GetQueue waiting_;
  Pipeline pipeline_;
  std::unique_ptr<Views> views_;  // Made when it is first needed.
  std::uint32_t items_announced_ = 0;
  Charge open_gets_charge_;
  Charge bytes_charge_;

  bool greeted_ = false;
  std::optional<Grant> grant_;
  std::int64_t grant_ends_ms_ = kNeverMs;  // Before a token has come, when the wait for one ends.
  RateLimiter token_checks_;

  std::int64_t last_heard_ms_;
  std::int64_t next_ping_ms_;
  bool owes_ping_ = false;
  bool closing_ = false;
  std::optional<OutgoingClose> close_;  // Until it has been given out.
};

}  // namespace orrery::server
