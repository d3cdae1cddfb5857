// A client's side of a server's stream, with no socket and no clock. It outlasts its connections: when one drops, it
// connects again and asks anew for whatever was open. All of its content comes from one stamp, unless `on_reload` has
// said otherwise.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "protocol/client/reassembly.h"
#include "protocol/client/reconnection.h"
#include "protocol/server_messages.h"

namespace orrery::client {

// Any may be left empty.
struct ClientEvents {
  std::function<void(const Json& universe)> on_connected;
  std::function<void(const Error& cause)> on_interrupted;  // It will try again.
  // It has given up, and every open get has ended with this error. `stale_stamp` means that the server now has another
  // universe: drop what came from this client, and make a new one.
  std::function<void(const Error& cause)> on_closed;
  // With it, the client goes on when the server takes another document. Drop what `changed.touches`: all that comes
  // afterwards is of the new stamp, and the views send again what they need.
  std::function<void(const ReloadMessage&)> on_reload;
  std::function<void(const ErrorMessage&)> on_error;  // One that ends no get of the caller's.
  std::function<void(std::uint32_t view, const std::string& address, Result<std::string> bytes)> on_view_item;
  std::function<void(const ViewDropMessage&)> on_view_drop;
  std::function<void(const ViewDoneMessage&)> on_view_done;
};

struct SessionOptions {
  std::string server_name;  // For messages.
  std::optional<std::string> stamp;
  std::optional<std::string> token;
  std::optional<std::int64_t> credit_bytes;
  std::size_t max_content_bytes;
  Duration welcome_timeout;
  Duration first_backoff;
  Duration longest_backoff;
  int max_retries;
  bool unpacks = true;  // If not, content comes as it was sent, for `decode_content` on another thread.
};

// What a session needs from outside. None of these may call the session back before it returns.
class SessionHost {
 public:
  virtual ~SessionHost() = default;

  virtual void open_socket() = 0;
  // There may be none. The session hears no more of it.
  virtual void close_socket() = 0;
  // It may come before the socket is open.
  virtual void send(std::string text) = 0;
  virtual void after(Duration delay, std::function<void()> action) = 0;
  // Drawn evenly from zero up to the bound.
  virtual Duration jitter(Duration bound) = 0;
};

// `Client`, in client/cpp, says what the calls that it shares with this do.
class Session {
 public:
  using Callback = std::function<void(Result<std::string> bytes)>;

  Session(SessionHost& host, SessionOptions options, ClientEvents events);

  // Drops any connection, and makes a new one at once.
  void connect();
  // The same, even after it has given up.
  void start_over();
  // Drops the connection for good. Nothing is called back afterwards.
  void abandon();
  void receive(std::string_view message, bool is_binary);
  void lose_connection(const Error& cause);
  bool is_welcomed() const { return welcomed_; }
  bool has_given_up() const { return closed_.has_value(); }

  std::uint32_t get(std::string address, Callback callback, std::int32_t priority, Encoding encoding);
  void cancel(std::uint32_t id);
  void set_priority(std::uint32_t id, std::int32_t priority);
  void set_view(const ViewMessage& view);
  void close_view(std::uint32_t view);
  void hold(const std::vector<std::string>& addresses);
  void discard(const std::vector<std::string>& addresses);
  // Discards those of them that a view has delivered or begun to. No more comes of the latter.
  void withdraw(const std::vector<std::string>& addresses);
  void set_token(std::string token);
  void send_heartbeat() { send(HeartbeatMessage{}); }

 private:
  struct OpenGet {
    GetMessage message;
    Callback callback;
    bool cancelled = false;
  };

  template <typename Callable, typename... Arguments>
  void tell(const Callable& callback, Arguments&&... arguments);
  // Unless the connection has changed by then.
  void later(Duration delay, std::function<void()> action);
  void disconnect();
  void send(const ClientMessage& message);
  template <typename Message>
  void send_addresses(const std::vector<std::string>& addresses);
  void send_discards(const std::vector<std::string>& addresses);
  void end_later(std::uint32_t id, const Error& error);
  void end(std::uint32_t id, Result<std::string> outcome);
  bool precedes_close(std::uint32_t id, ErrorCode code) const;
  void follow(const ReloadMessage& reload);

  void receive_piece(std::string_view message);
  void handle(WelcomeMessage& welcome);
  void handle(ErrorMessage& message);
  void handle(ViewItemMessage& item);
  void handle(ReloadMessage& reload);
  void handle(TokenAcceptedMessage&) { token_is_new_ = false; }
  void handle(ViewDropMessage& drop);
  void handle(ViewDoneMessage& done);
  template <typename Other>
  void handle(Other&) {}

  SessionHost& host_;
  SessionOptions options_;
  ClientEvents events_;
  Failure closed_;
  bool abandoned_ = false;
  int retries_ = 0;

  // What outlasts a connection.
  std::optional<Json> origin_;
  std::uint32_t next_id_ = 0;
  std::map<std::uint32_t, OpenGet> gets_;
  std::map<std::uint32_t, ViewMessage> views_;
  std::set<std::string> held_;

  // What belongs to one.
  std::uint64_t connection_ = 0;
  bool welcomed_ = false;
  bool token_is_new_ = false;  // No hello has had it, and no server has accepted it.
  Reassembly pieces_;
  std::map<std::uint32_t, ViewItemMessage> view_items_;
  std::set<std::uint32_t> refused_views_;  // Each is sent again once the server's wait is over.
  // A `view_done` of these may have crossed a discard, so the server is asked again. Once is enough, or another view's
  // discards could keep one from ever being done.
  std::set<std::uint32_t> unsure_views_;
  std::set<std::uint32_t> repeated_views_;
  std::int64_t uncredited_bytes_ = 0;
};

}  // namespace orrery::client
