#include "protocol/client/session.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "protocol/client/server_errors.h"

namespace orrery::client {
namespace {

// 200 addresses of the longest kind still fit one control message.
constexpr std::size_t kAddressesPerMessage = 200;
constexpr std::size_t kMaxOpenViewItems = 65536;

Error cancelled_error() { return {ErrorCode::cancelled, "the get was cancelled"}; }

Error new_stamp_error(std::string_view stamp) {
  return {ErrorCode::stale_stamp, "the server's stamp is now " + printable(stamp)};
}

}  // namespace

Session::Session(SessionHost& host, SessionOptions options, ClientEvents events)
    : host_(host),
      options_(std::move(options)),
      events_(std::move(events)),
      pieces_(options_.max_content_bytes, options_.unpacks) {}

template <typename Callable, typename... Arguments>
void Session::tell(const Callable& callback, Arguments&&... arguments) {
  if (callback && !abandoned_) callback(std::forward<Arguments>(arguments)...);
}

void Session::later(Duration delay, std::function<void()> action) {
  host_.after(delay, [this, connection = connection_, action = std::move(action)] {
    if (connection_ == connection) action();
  });
}

void Session::disconnect() {
  host_.close_socket();
  welcomed_ = false;
  ++connection_;
  pieces_.clear();
  view_items_.clear();
  refused_views_.clear();
  unsure_views_.clear();
  repeated_views_.clear();
  uncredited_bytes_ = 0;
  // No server knows of these any more.
  for (const auto& [id, get] : gets_) {
    if (get.cancelled) end_later(id, cancelled_error());
  }
}

void Session::connect() {
  disconnect();
  if (closed_ || abandoned_) return;
  host_.open_socket();
  const bool reloads = events_.on_reload != nullptr;
  host_.send(write_client_message(
      HelloMessage{reloads ? std::nullopt : options_.stamp, options_.token, {}, options_.credit_bytes, reloads}));
  token_is_new_ = false;
  later(options_.welcome_timeout, [this] {
    if (!welcomed_)
      lose_connection(
          {ErrorCode::unreachable, options_.server_name + " did not answer hello; is it an Orrery server?"});
  });
}

void Session::start_over() {
  closed_.reset();
  retries_ = 0;
  connect();
}

void Session::abandon() {
  abandoned_ = true;
  disconnect();
}

void Session::lose_connection(const Error& cause) {
  disconnect();
  if (is_final(cause.code, token_is_new_) || retries_ >= options_.max_retries) {
    closed_ = cause;
    for (auto& [id, get] : std::exchange(gets_, {})) tell(get.callback, cause);
    return tell(events_.on_closed, cause);
  }
  later(host_.jitter(backoff_bound(retries_++, options_.first_backoff, options_.longest_backoff)),
        [this] { connect(); });
  tell(events_.on_interrupted, cause);
}

// Until the welcome, what would be sent is kept as state, and goes out then.
void Session::send(const ClientMessage& message) {
  if (welcomed_) host_.send(write_client_message(message));
}

template <typename Message>
void Session::send_addresses(const std::vector<std::string>& addresses) {
  for (std::size_t first = 0; first < addresses.size(); first += kAddressesPerMessage) {
    const std::size_t end = std::min(first + kAddressesPerMessage, addresses.size());
    send(Message{{addresses.data() + first, addresses.data() + end}});
  }
}

void Session::send_discards(const std::vector<std::string>& addresses) {
  if (addresses.empty() || !welcomed_) return;
  for (const auto& [number, view] : views_) unsure_views_.insert(number);
  send_addresses<DiscardMessage>(addresses);
}

void Session::end_later(std::uint32_t id, const Error& error) {
  host_.after({}, [this, id, error] { end(id, error); });
}

// Ends a get or a view's item. One that is not open is passed over.
void Session::end(std::uint32_t id, Result<std::string> outcome) {
  pieces_.forget(id);
  if (const auto get = gets_.extract(id)) {
    tell(get.mapped().callback, std::move(outcome));
  } else if (const auto item = view_items_.extract(id)) {
    if (outcome) held_.insert(item.mapped().address);
    tell(events_.on_view_item, item.mapped().view, item.mapped().address, std::move(outcome));
  }
}

void Session::receive(std::string_view message, bool is_binary) {
  if (is_binary) return receive_piece(message);
  Result<ServerMessage> read = read_server_message(message);
  if (!read) return lose_connection({ErrorCode::bad_message, "the server sent nonsense: " + read.error().message});
  std::visit([this](auto& which) { this->handle(which); }, *read);
}

void Session::receive_piece(std::string_view message) {
  const Result<Piece> piece = read_piece(message);
  if (!welcomed_) return lose_connection({ErrorCode::bad_message, "the server sent content before its welcome"});
  uncredited_bytes_ += static_cast<std::int64_t>(message.size());
  if (options_.credit_bytes && uncredited_bytes_ >= *options_.credit_bytes / 4) {
    send(CreditMessage{std::exchange(uncredited_bytes_, 0)});
  }
  if (!piece) return lose_connection(piece.error());
  retries_ = 0;
  const std::uint32_t id = piece->header.id;
  if (!gets_.contains(id) && !view_items_.contains(id)) return;
  if (std::optional<Result<std::string>> outcome = pieces_.add(*piece)) end(id, *std::move(outcome));
}

void Session::handle(WelcomeMessage& welcome) {
  const std::string* stamp = welcome.universe["stamp"].as_string();
  if (stamp == nullptr || welcomed_)
    return lose_connection({ErrorCode::bad_message, "the server's welcome is unsound"});
  if (options_.stamp.value_or(*stamp) != *stamp) {
    if (!events_.on_reload || origin_.value_or(origin_of(welcome.universe)) != origin_of(welcome.universe))
      return lose_connection(new_stamp_error(*stamp));
    const std::uint64_t connection = connection_;
    follow({*stamp, *options_.stamp, {.everything = true}});
    if (connection != connection_) return;
  }
  origin_ = origin_of(welcome.universe);
  options_.stamp = *stamp;
  welcomed_ = true;
  // A server that welcomes and then drops its clients is not yet well.
  later(options_.longest_backoff, [this] { retries_ = 0; });
  if (token_is_new_) send(TokenMessage{*options_.token});
  send_addresses<HoldMessage>({held_.begin(), held_.end()});
  for (const auto& [number, view] : views_) send(view);
  for (const auto& [id, get] : gets_) {
    if (!get.cancelled) send(get.message);
  }
  tell(events_.on_connected, welcome.universe);
}

// A server ends every get before it closes, as to shut down, because the game stopped polling, or because a token
// expired before the next one came. Those are then asked again on the next connection.
bool Session::precedes_close(std::uint32_t id, ErrorCode code) const {
  const auto get = gets_.find(id);
  return code == ErrorCode::shutting_down || (code == ErrorCode::unauthorized && token_is_new_) ||
         (code == ErrorCode::cancelled && get != gets_.end() && !get->second.cancelled);
}

void Session::handle(ErrorMessage& message) {
  message.error.message = printable(message.error.message);
  if (message.id && precedes_close(*message.id, message.error.code)) return;
  if (message.id) return end(*message.id, message.error);
  if (!welcomed_) return lose_connection(message.error);
  if (message.view && message.retry_after_ms && views_.contains(*message.view) &&
      refused_views_.insert(*message.view).second) {
    later(std::chrono::milliseconds(*message.retry_after_ms), [this, number = *message.view] {
      refused_views_.erase(number);
      if (const auto view = views_.find(number); view != views_.end()) send(view->second);
    });
  }
  tell(events_.on_error, message);
}

void Session::handle(ViewItemMessage& item) {
  if (view_items_.size() < kMaxOpenViewItems && item.address.size() <= kMaxAddressBytes) {
    view_items_[item.id] = item;
  } else {
    lose_connection({ErrorCode::too_large, "the server announced more of a view than it may"});
  }
}

void Session::handle(ReloadMessage& reload) {
  if (!welcomed_ || !events_.on_reload) return lose_connection(new_stamp_error(reload.stamp));
  follow(reload);
}

void Session::handle(ViewDropMessage& drop) { tell(events_.on_view_drop, drop); }

void Session::handle(ViewDoneMessage& done) {
  const auto view = views_.find(done.view);
  const bool is_latest = view != views_.end() && view->second.sequence == done.sequence;
  if (is_latest && repeated_views_.erase(done.view) == 0 && unsure_views_.erase(done.view) > 0) {
    repeated_views_.insert(done.view);
    return send(view->second);
  }
  tell(events_.on_view_done, done);
}

void Session::follow(const ReloadMessage& reload) {
  options_.stamp = reload.stamp;
  pieces_.clear();
  view_items_.clear();
  std::vector<std::string> outdated;
  std::copy_if(held_.begin(), held_.end(), std::back_inserter(outdated),
               [&](const std::string& address) { return reload.changed.touches(address); });
  discard(outdated);
  tell(events_.on_reload, reload);
}

std::uint32_t Session::get(std::string address, Callback callback, std::int32_t priority, Encoding encoding) {
  std::uint32_t id = 0;
  do {
    id = next_id_++ % kFirstViewItemId;
  } while (gets_.contains(id));
  OpenGet& get = gets_[id] = {{id, std::move(address), priority, encoding}, std::move(callback)};
  if (closed_) {
    end_later(id, *closed_);
  } else if (get.message.address.size() > kMaxAddressBytes) {
    // Sent, it could pass the limit on a message, and cost every other get its connection.
    get.cancelled = true;
    end_later(id, parse_address(get.message.address).error());
  } else {
    send(get.message);
  }
  return id;
}

void Session::cancel(std::uint32_t id) {
  const auto get = gets_.find(id);
  if (get == gets_.end() || std::exchange(get->second.cancelled, true)) return;
  if (!welcomed_) end_later(id, cancelled_error());
  send(CancelMessage{id});
}

void Session::set_priority(std::uint32_t id, std::int32_t priority) {
  const auto get = gets_.find(id);
  if (get == gets_.end()) return;
  get->second.message.priority = priority;
  send(PriorityMessage{id, priority});
}

void Session::set_view(const ViewMessage& view) {
  views_[view.view] = view;
  unsure_views_.erase(view.view);
  repeated_views_.erase(view.view);
  send(view);
}

void Session::close_view(std::uint32_t view) {
  unsure_views_.erase(view);
  repeated_views_.erase(view);
  if (views_.erase(view) > 0) send(ViewCloseMessage{view});
}

void Session::hold(const std::vector<std::string>& addresses) {
  held_.insert(addresses.begin(), addresses.end());
  send_addresses<HoldMessage>(addresses);
}

void Session::discard(const std::vector<std::string>& addresses) {
  for (const std::string& address : addresses) held_.erase(address);
  send_discards(addresses);
}

void Session::withdraw(const std::vector<std::string>& addresses) {
  std::vector<std::string> known;
  for (const std::string& address : addresses) {
    const auto begun = std::find_if(view_items_.begin(), view_items_.end(),
                                    [&](const auto& item) { return item.second.address == address; });
    if (held_.erase(address) > 0 || begun != view_items_.end()) known.push_back(address);
    if (begun == view_items_.end()) continue;
    pieces_.forget(begun->first);
    view_items_.erase(begun);
  }
  send_discards(known);
}

void Session::set_token(std::string token) {
  send(TokenMessage{token});
  options_.token = std::move(token);
  token_is_new_ = true;
}

}  // namespace orrery::client
