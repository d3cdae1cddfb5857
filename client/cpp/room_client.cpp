#include "client/cpp/room_client.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "client/cpp/room_changes.h"
#include "procedural/base/field_reader.h"
#include "protocol/client/reassembly.h"
#include "protocol/client/reconnection.h"
#include "sim/world.h"
#include "sim/world_stamp.h"

namespace orrery::client {
namespace {

constexpr std::size_t kMaxRoomRequestBytes = 64 << 10;  // The server closes a connection that sends more.
// After so many with no matching hash between, the simulation here is given up.
constexpr int kMaxDivergences = 3;

Url room_url(const Url& server, const std::string& room) {
  Url url = server.with_route(server.routes() + "/rooms/" + room + "/stream");
  url.websocket = true;
  return url;
}

}  // namespace

class RoomClient::State : public std::enable_shared_from_this<State> {
 public:
  State(EventLoop& loop, Url url, RoomOptions options, RoomEvents events)
      : loop_(loop),
        url_(std::move(url)),
        options_(std::move(options)),
        events_(std::move(events)),
        pieces_(options_.connect.max_content_bytes),
        takes_reloads_(events_.on_reload || !options_.universe),
        is_lockstep_(options_.universe != nullptr) {}

 private:
  friend class RoomClient;

  struct Accepted {
    std::int64_t tick;
    Callback callback;
  };

  template <typename Callable, typename... Arguments>
  void tell(const Callable& callback, Arguments&&... arguments) {
    if (callback && !is_abandoned_) callback(std::forward<Arguments>(arguments)...);
  }

  // Unless the connection has changed by then.
  void later(Duration delay, std::function<void(State&)> action) {
    loop_.after(delay, [weak = weak_from_this(), connection = connection_, action = std::move(action)] {
      const std::shared_ptr<State> self = weak.lock();
      if (self && self->connection_ == connection) action(*self);
    });
  }

  RoomMode mode() const { return is_lockstep_ ? RoomMode::lockstep : RoomMode::snapshots; }

  void connect() {
    // Each handler keeps this state alive, since a callback may destroy the client.
    WebSocket::Handlers handlers;
    handlers.on_message = [this](std::string_view message, bool binary) {
      const std::shared_ptr<State> self = shared_from_this();
      const Failure nonsense = binary ? receive_piece(message) : receive_text(message);
      if (nonsense) lose_connection({ErrorCode::bad_message, "the server sent nonsense: " + nonsense->message});
    };
    handlers.on_close = [this](const Error& cause) {
      shared_from_this()->lose_connection(last_error_.value_or(cause));
    };
    socket_ = std::make_unique<WebSocket>(loop_, url_, options_.connect, std::move(handlers));
    const HelloMessage hello = {takes_reloads_ ? std::nullopt : stamp_, options_.connect.token, {}, {}, takes_reloads_};
    socket_->send(write_room_client_message(
        RoomHelloMessage{hello, mode(), options_.key, true, options_.view_radius_m.value_or(kDefaultViewRadiusM)}));
    token_is_new_ = false;
    later(2 * options_.connect.timeout, [](State& self) {
      if (!self.is_joined_) self.lose_connection({ErrorCode::unreachable, self.url_.text() + " sent no room's state"});
    });
  }

  void lose_connection(Error cause) {  // NOLINT(performance-unnecessary-value-param): it may be `last_error_`.
    socket_.reset();
    ++connection_;
    is_joined_ = is_in_step_ = false;
    pieces_.clear();
    intents_.clear();
    held_asks_.clear();
    prediction_.forget_all();
    last_error_.reset();
    for (const Accepted& accepted : std::exchange(accepted_, {})) tell(accepted.callback, accepted.tick);
    for (const auto& [id, callback] : std::exchange(unanswered_, {}))
      tell(callback, Error{ErrorCode::unreachable, "the link dropped before the room answered: " + cause.message});
    if (is_final(cause.code, token_is_new_)) return tell(events_.on_closed, cause);
    later(random_up_to(backoff_bound(retries_++, options_.first_backoff, options_.longest_backoff)),
          [](State& self) { self.connect(); });
    tell(events_.on_interrupted, cause);
  }

  template <typename Message>
  void request(Message message, Callback callback) {
    message.id = ++last_id_;
    std::string text = write_room_client_message(message);
    if (is_joined_ && text.size() <= kMaxRoomRequestBytes) {
      if constexpr (std::same_as<Message, IntentMessage>) prediction_.note_sent(message.id, message.intent, now_);
      unanswered_.emplace(last_id_, std::move(callback));
      return socket_->send(std::move(text));
    }
    const Error error = is_joined_ ? Error{ErrorCode::too_large, "a request has at most 65,536 bytes"}
                                   : Error{ErrorCode::unreachable, "the link is down; send it again after on_joined"};
    loop_.after({}, [weak = weak_from_this(), callback = std::move(callback), error] {
      if (const std::shared_ptr<State> self = weak.lock()) self->tell(callback, error);
    });
  }

  Failure receive_text(std::string_view text) {
    Result<RoomServerMessage> message = read_room_server_message(text);
    if (!message) return message.error();
    std::visit([this](auto& one) { receive(std::move(one)); }, *message);
    return std::nullopt;
  }

  void receive(RoomWelcomeMessage welcome) {
    owned_ = {welcome.owned.begin(), welcome.owned.end()};
    if (welcome.key) options_.key = std::move(welcome.key);
    const std::string* stamp = welcome.universe["stamp"].as_string();
    if (stamp != nullptr && stamp_.value_or(*stamp) != *stamp) {
      if (origin_ != origin_of(welcome.universe))
        return lose_connection({ErrorCode::stale_stamp, "the server has come back with another seed or release"});
      receive(ReloadMessage{*stamp, *stamp_, {.everything = true}});
    }
    if (stamp != nullptr) stamp_ = *stamp;
    origin_ = origin_of(welcome.universe);
    is_lockstep_ = is_lockstep_ && welcome.mode == RoomMode::lockstep;
    if (is_lockstep_ && welcome.world_stamp != sim::world_stamp(*options_.universe)) resync(false);
  }

  // The snapshot that follows is of the new universe.
  void receive(const ReloadMessage& reload) {
    stamp_ = reload.stamp;
    is_in_step_ = false;
    options_.universe = events_.on_reload && !is_abandoned_ ? events_.on_reload(reload) : nullptr;
    if (is_lockstep_ && (!options_.universe || options_.universe->stamp() != reload.stamp)) resync(false);
  }

  void receive(const OwnedMessage& holdings) { owned_ = {holdings.owned.begin(), holdings.owned.end()}; }
  void receive(SnapshotMessage snapshot) { announced_ = std::move(snapshot); }
  void receive(const EventMessage& event) { tell(events_.on_event, event.intent); }
  void receive(const TokenAcceptedMessage&) { token_is_new_ = false; }
  void receive(AskMessage ask) {
    held_asks_.push_back(std::move(ask));
    if (is_joined_ && (is_in_step_ || !is_lockstep_)) tell_asks();
  }
  // Changes hold their own turns, and the client sends no heartbeat.
  void receive(const std::variant<TurnsMessage, HeartbeatMessage, UnknownMessage>&) {}

  void receive(AckMessage ack) {
    prediction_.note_accepted(ack.id, ack.tick);
    auto waiting = unanswered_.extract(ack.id);
    if (waiting) accepted_.push_back({ack.tick, std::move(waiting.mapped())});
    settle_accepted();
  }

  void receive(const ErrorMessage& error) {
    // One with no id says why the connection is about to close, if it is.
    if (!error.id) return void(last_error_ = error.error);
    prediction_.forget(*error.id);
    if (const auto waiting = unanswered_.extract(*error.id)) tell(waiting.mapped(), error.error);
  }

  void receive(TickMessage message) {
    std::ranges::move(message.intents, std::back_inserter(intents_));
    if (message.more) return;
    message.intents = std::exchange(intents_, {});
    if (is_in_step_ && !step(message)) diverge();
    for (const Json& intent : message.intents) {
      if (intent["type"] == "event") tell(events_.on_event, intent);
    }
    if (is_in_step_) reach(world_->now());
  }

  bool step(const TickMessage& message) {
    sim::Batch batch(*world_);
    for (const Json& json : message.intents) {
      const Result<sim::Intent> intent = sim::read_intent(json);
      if (!intent || batch.add(*intent)) return false;
    }
    if (message.tick != world_->now() || world_->tick(std::move(batch))) return false;
    if (!message.hash) return true;
    if (message.hash != world_->hash()) return false;
    divergences_ = 0;
    return true;
  }

  void diverge() { resync(++divergences_ < kMaxDivergences); }

  void resync(bool stays_in_lockstep) {
    is_in_step_ = false;
    is_lockstep_ = stays_in_lockstep;
    socket_->send(write_room_client_message(ResyncMessage{mode()}));
  }

  Failure receive_piece(std::string_view message) {
    const Result<Piece> piece = read_piece(message);
    if (!piece) return piece.error();
    const std::optional<Result<std::string>> bytes = pieces_.add(*piece);
    // One that was on its way when the mode changed is ignored.
    if (!bytes || announced_.mode != mode()) return std::nullopt;
    const Result<Json> content = *bytes ? parse_json(**bytes) : bytes->error();
    if (!content) return content.error();
    std::int64_t tick = 0;
    JsonFieldReader fields(*content, FieldKeys::open);
    fields.required("tick", tick);
    if (Failure failure = fields.finish().failure()) return failure;

    if (is_lockstep_) {
      Result<sim::World> world = sim::World::restore(options_.universe, *content);
      if (!world || announced_.hash != world->hash()) return diverge(), std::nullopt;
      world_ = *std::move(world);
      is_in_step_ = true;
    } else {
      if (Failure failure = changed_.apply(*content)) return failure;
      world_.reset();
    }
    now_ = tick;
    retries_ = 0;
    last_error_.reset();
    if (!std::exchange(is_joined_, true)) tell(events_.on_joined);
    reach(tick);
    tell_asks();
    return std::nullopt;
  }

  void tell_asks() {
    for (const AskMessage& ask : std::exchange(held_asks_, {})) tell(events_.on_ask, ask);
  }

  void reach(std::int64_t tick) {
    now_ = tick;
    last_error_.reset();
    settle_accepted();
    tell(events_.on_state, tick);
  }

  void settle_accepted() {
    while (!accepted_.empty() && accepted_.front().tick < now_) {
      const Accepted accepted = std::move(accepted_.front());
      accepted_.pop_front();
      tell(accepted.callback, accepted.tick);
    }
  }

  EventLoop& loop_;
  Url url_;
  RoomOptions options_;
  RoomEvents events_;
  bool is_abandoned_ = false;

  std::unique_ptr<WebSocket> socket_;
  std::uint64_t connection_ = 0;
  int retries_ = 0;
  std::optional<std::string> stamp_;  // So that two universes are never mixed.
  Json origin_;
  std::optional<Error> last_error_;
  bool is_joined_ = false;
  bool token_is_new_ = false;  // No hello has had it, and no server has accepted it.

  std::uint32_t last_id_ = 0;
  std::map<std::uint32_t, Callback> unanswered_;
  std::deque<Accepted> accepted_;      // Each waits until the state shows it.
  std::vector<AskMessage> held_asks_;  // Each waits for a state to decide it on.

  Reassembly pieces_;
  SnapshotMessage announced_;  // The snapshot that is arriving.
  Json::Array intents_;        // Of the tick that is arriving.
  bool takes_reloads_;
  bool is_lockstep_;
  bool is_in_step_ = false;
  int divergences_ = 0;
  std::optional<sim::World> world_;
  RoomPrediction prediction_;
  ChangedState changed_;
  std::int64_t now_ = 0;
  std::set<std::string> owned_;
};

RoomClient::RoomClient(EventLoop& loop, const Url& server, const std::string& room, RoomOptions options,
                       RoomEvents events)
    : state_(std::make_shared<State>(loop, room_url(server, room), std::move(options), std::move(events))) {
  if (!room.empty() && room.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos) {
    state_->connect();
    return;
  }
  state_->later({}, [](State& self) {
    self.lose_connection({ErrorCode::bad_message, "a room's name is made of a-z, 0-9, _ and -"});
  });
}

RoomClient::~RoomClient() { state_->is_abandoned_ = true; }

void RoomClient::send(Json intent, Callback callback) {
  state_->request(IntentMessage{.intent = std::move(intent)}, std::move(callback));
}

void RoomClient::run_bot(Json order, Callback callback) {
  state_->request(BotMessage{.bot = std::move(order)}, std::move(callback));
}

void RoomClient::send_all(Json::Array intents, const std::optional<std::string>& player, Callback callback) {
  state_->request(IntentMessage{.intents = std::move(intents), .player = player}, std::move(callback));
}

void RoomClient::give_verdict(const AskMessage& ask, AskVerdict verdict, Callback callback) {
  state_->request(VerdictMessage{.ask = ask.ask, .verdict = std::move(verdict)}, std::move(callback));
}

void RoomClient::set_token(std::string token) {
  if (state_->socket_) state_->socket_->send(write_room_client_message(TokenMessage{token}));
  state_->options_.connect.token = std::move(token);
  state_->token_is_new_ = true;
}

bool RoomClient::is_joined() const { return state_->is_joined_; }
const std::optional<std::string>& RoomClient::key() const { return state_->options_.key; }
const std::set<std::string>& RoomClient::owned() const { return state_->owned_; }
const sim::World* RoomClient::world() const { return state_->world_ ? &*state_->world_ : nullptr; }

RoomScene RoomClient::scene(double now_s) {
  return state_->world_ ? state_->prediction_.scene(*state_->world_, now_s) : RoomScene();
}

Json RoomClient::state() const {
  return state_->world_ ? *parse_json(state_->world_->state_text()) : state_->changed_.json();
}

}  // namespace orrery::client
