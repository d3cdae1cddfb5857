// A member of a room that outlasts its connections. It is used and calls back on its loop's thread.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "client/cpp/network.h"
#include "client/cpp/room_prediction.h"
#include "protocol/room_server_messages.h"

namespace orrery::client {

struct RoomOptions {
  ConnectOptions connect;
  std::optional<std::string> key;  // Where the server takes no tokens: an earlier `key()`, to own the same entities.
  // With the server's universe, the simulation runs here in lockstep. Without it, or where it cannot follow the
  // server's, the client is sent the changes near its own entities.
  std::shared_ptr<const Universe> universe;
  std::optional<double> view_radius_m;
  Duration first_backoff = std::chrono::milliseconds(200);
  Duration longest_backoff = std::chrono::seconds(10);
};

// Any may be left empty.
struct RoomEvents {
  std::function<void()> on_joined;                         // The state is here. It comes again after each interruption.
  std::function<void(const Error& cause)> on_interrupted;  // It will try again.
  std::function<void(const Error& cause)> on_closed;       // It has given up.
  // The server has taken another document. Give the new universe to stay in lockstep, or null to take changes from now
  // on. Without this, a client that was given a universe is closed with `stale_stamp`, and any other goes on.
  std::function<std::shared_ptr<const Universe>(const ReloadMessage&)> on_reload;
  std::function<void(std::int64_t tick)> on_state;  // The state has moved on to this tick.
  std::function<void(const Json& event)> on_event;
  std::function<void(const AskMessage& ask)> on_ask;  // For the authority, which answers with `give_verdict`.
};

class RoomClient {
 public:
  // Gets the tick in which the request took part, once the state shows it or the link drops. After `unreachable` it may
  // or may not have been accepted; after any other error it was not. It is called once, and never from inside the
  // request.
  using Callback = std::function<void(Result<std::int64_t> tick)>;

  RoomClient(EventLoop& loop, const Url& server, const std::string& room, RoomOptions options = {},
             RoomEvents events = {});
  // Nothing is called back afterwards. It may be destroyed from a callback.
  ~RoomClient();
  RoomClient(const RoomClient&) = delete;
  RoomClient& operator=(const RoomClient&) = delete;

  // Each fails with `unreachable` unless `is_joined`.
  void send(Json intent, Callback callback = {});
  void run_bot(Json order, Callback callback = {});
  // For the authority: all in one step, or none. What they spawn belongs to `player`, if given.
  void send_all(Json::Array intents, const std::optional<std::string>& player = {}, Callback callback = {});
  // `verdict` is such as {.accept = true, .intents = …} or {.message = "no fuel"}.
  void give_verdict(const AskMessage& ask, AskVerdict verdict, Callback callback = {});
  void set_token(std::string token);

  bool is_joined() const;
  const std::optional<std::string>& key() const;
  const std::set<std::string>& owned() const;
  // Null before the first state.
  Json state() const;
  // Null unless the simulation runs here. It lasts until the loop runs again.
  const sim::World* world() const;
  // What to draw: call it every frame, with the time from any steady clock. It runs ahead of `world()` by a round trip,
  // with this client's own controls applied at once. It has no poses unless the simulation runs here.
  RoomScene scene(double now_s);

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace orrery::client
