#include "server/stream/connection.h"

#include <algorithm>

#include "procedural/base/text.h"
#include "server/stream/message_reader.h"

namespace orrery::server {
namespace {

constexpr std::size_t kMaxUnreadControlBytes = 256 << 10;
constexpr std::size_t kMaxCloseReasonBytes = 123;  // RFC 6455, section 5.5.
// A signature is checked on the socket's thread, so a connection may not ask for many.
constexpr std::int64_t kTokenChecksPerS = 1;
constexpr std::int64_t kTokenCheckBurst = 10;

Error token_needed_error() {
  return {ErrorCode::unauthorized, "this server needs a token, in 'hello' or in an Authorization header"};
}

std::string close_reason_for(const Error& error) {
  std::string reason = (std::string(name_of(error.code)) + ": " + error.message).substr(0, kMaxCloseReasonBytes);
  reason.resize(find_invalid_utf8(reason).value_or(reason.size()));
  return reason;
}

}  // namespace

Connection::Connection(Service& service, Seat seat, std::optional<Grant> grant, Moment now, std::function<void()> wake)
    : service_(service),
      seat_(std::move(seat)),
      inbox_(std::make_shared<Inbox>(std::move(wake))),
      outbox_(service.metrics),
      pipeline_(service, seat_, inbox_),
      open_gets_charge_(service.open_gets),
      bytes_charge_(service.queued_bytes),
      token_checks_(kTokenChecksPerS, kTokenCheckBurst),
      last_heard_ms_(now.steady_ms),
      next_ping_ms_(now.steady_ms + service.limits.ping_interval_ms) {
  if (grant) accept_grant(*std::move(grant), now);
  if (!is_authorized()) grant_ends_ms_ = now.steady_ms + service.limits.handshake_timeout_ms;
}

void Connection::on_text(std::string_view text, Moment now) {
  last_heard_ms_ = now.steady_ms;
  if (now.steady_ms >= grant_ends_ms_) on_time(now);
  if (closing_) return;
  std::variant<ClientMessage, ErrorMessage> read = read_client_message(text);
  if (ErrorMessage* fault = std::get_if<ErrorMessage>(&read)) {
    // An error with an id ends that get, so it must not name a get or an item that is still open.
    if (fault->id && is_open(*fault->id)) fault->id.reset();
    outbox_.push_error(std::move(fault->error), fault->id, fault->view);
  } else if (ClientMessage& message = std::get<ClientMessage>(read);
             is_authorized() || std::holds_alternative<HelloMessage>(message)) {
    std::visit([&](auto& typed) { handle(typed, now); }, message);
  } else {
    const GetMessage* get = std::get_if<GetMessage>(&message);
    if (get) outbox_.push_error(token_needed_error(), get->id);
    close(CloseCode::policy, token_needed_error());
  }
  settle_budgets();
}

void Connection::on_binary(Moment now) {
  last_heard_ms_ = now.steady_ms;
  if (closing_) return;
  outbox_.push_error(
      {ErrorCode::bad_message, "a client sends only text messages, each one JSON object; this was binary"});
}

void Connection::on_oversized() {
  close(CloseCode::too_big, {ErrorCode::too_large, "a message may have at most " +
                                                       std::to_string(service_.limits.max_control_message_bytes) +
                                                       " bytes; split long lists"});
}

void Connection::shut_down() { close(CloseCode::going_away, shutting_down_error()); }

std::int64_t Connection::deadline_ms() const {
  if (closing_) return kNeverMs;
  return std::min({grant_ends_ms_, next_ping_ms_, last_heard_ms_ + service_.limits.idle_timeout_ms});
}

void Connection::on_time(Moment now) {
  if (now.steady_ms >= grant_ends_ms_) {
    const Error expired{ErrorCode::unauthorized, "the token has expired; send 'token' with a new one before that"};
    close(CloseCode::policy, grant_ ? expired : token_needed_error());
  } else if (now.steady_ms >= last_heard_ms_ + service_.limits.idle_timeout_ms) {
    close(CloseCode::going_away,
          {ErrorCode::cancelled, "nothing came for " + std::to_string(service_.limits.idle_timeout_ms) +
                                     " ms; answer pings, or send 'heartbeat'"});
  } else if (now.steady_ms >= next_ping_ms_) {
    owes_ping_ = true;
    next_ping_ms_ = now.steady_ms + service_.limits.ping_interval_ms;
  }
}

bool Connection::wants_input() const { return outbox_.size_bytes() < kMaxUnreadControlBytes; }

void Connection::handle(const HelloMessage& hello, Moment now) {
  if (greeted_) return outbox_.push_error({ErrorCode::bad_message, "'hello' comes once; 'token' renews a token"});
  if (hello.token && service_.needs_token()) {
    if (const Failure failure = present_token(*hello.token, now)) return close(CloseCode::policy, *failure);
  }
  if (!is_authorized()) return close(CloseCode::policy, token_needed_error());
  if (hello.stamp && *hello.stamp != service_.universe->stamp()) {
    return close(CloseCode::policy, stale_stamp_error(*hello.stamp, *service_.universe));
  }
  const std::size_t max_message_bytes = hello.max_message_bytes.value_or(kDefaultMaxMessageBytes);
  if (service_.welcome.size() > max_message_bytes) {
    return outbox_.push_error(
        {ErrorCode::too_large, "this universe's seed is so long that 'max_message_bytes' must be " +
                                   std::to_string(service_.welcome.size()) + " or more"});
  }
  greeted_ = true;
  outbox_.max_message_bytes = max_message_bytes;
  if (hello.credit_bytes) pipeline_.limit_credit(*hello.credit_bytes);
  outbox_.push_text(service_.welcome);
}

void Connection::handle(const TokenMessage& refresh, Moment now) {
  if (!service_.needs_token()) return outbox_.push_error({ErrorCode::bad_message, "this server takes no tokens"});
  if (const Failure failure = present_token(refresh.token, now)) return outbox_.push_error(*failure);
  outbox_.push(TokenAcceptedMessage{grant_ends_ms_ - now.steady_ms});
}

Failure Connection::present_token(std::string_view token, Moment now) {
  if (!token_checks_.allow(now.steady_ms)) {
    return Error{ErrorCode::too_many_requests, "a connection may present one token a second"};
  }
  Result<Grant> grant = service_.options.check_token(token, now.unix_ms);
  if (!grant) return grant.error();
  if (grant_ && grant_->subject != grant->subject) {
    return Error{ErrorCode::unauthorized, "a new token must have the subject of the one before; else connect again"};
  }
  if (Failure failure = seat_.identify(grant->subject, now.steady_ms)) return failure;
  accept_grant(*std::move(grant), now);
  return std::nullopt;
}

void Connection::accept_grant(Grant grant, Moment now) {
  grant_ends_ms_ = now.steady_ms + (grant.expires_unix_ms - now.unix_ms);
  grant_ = std::move(grant);
}

void Connection::handle(GetMessage& get, Moment now) {
  if (is_open(get.id)) {
    return outbox_.push_error({ErrorCode::bad_message, "the get or view item with id " + std::to_string(get.id) +
                                                           " is still open; use an id again only after it has ended"});
  }
  if (Failure failure = admit_get(get, now)) return outbox_.push_error(*std::move(failure), get.id);
  waiting_.push(get);
}

Failure Connection::admit_get(GetMessage& get, Moment now) {
  const std::size_t open = open_gets();
  if (static_cast<std::int64_t>(open) >= service_.limits.max_open_gets) {
    return Error{ErrorCode::too_many_requests, "a connection may have " +
                                                   std::to_string(service_.limits.max_open_gets) +
                                                   " gets open; wait for some to end, or cancel them"};
  }
  if (Failure failure = seat_.admit_request(open, now.steady_ms)) return failure;
  const Result<Address> address = parse_address(get.address);
  if (!address) return address.error();
  get.encoding = encoding_for(*address, get.encoding);
  return std::nullopt;
}

std::size_t Connection::open_gets() const {
  const std::vector<Transfer>& started = pipeline_.transfers();
  return waiting_.size() + std::count_if(started.begin(), started.end(), [](const Transfer& t) { return !t.item; });
}

void Connection::handle(const CancelMessage& cancel, Moment) {
  const auto is_that_get = [&](const Transfer& transfer) { return transfer.id == cancel.id && !transfer.item; };
  if (waiting_.erase(cancel.id) || !pipeline_.drop(is_that_get).empty()) {
    outbox_.push_error({ErrorCode::cancelled, "the client cancelled this get"}, cancel.id);
  }
}

void Connection::handle(const PriorityMessage& change, Moment) {
  if (waiting_.set_priority(change.id, change.priority)) return;
  pipeline_.set_priority([&](const Transfer& t) { return t.id == change.id && !t.item; }, change.priority);
}

void Connection::handle(const CreditMessage& credit, Moment) { pipeline_.add_credit(credit.bytes); }

void Connection::handle(const HeartbeatMessage& beat, Moment) { outbox_.push(beat); }

void Connection::handle(ViewMessage& view, Moment now) {
  const std::uint32_t number = view.view;
  Failure failure = seat_.admit_request(open_gets(), now.steady_ms);
  if (!failure) failure = views().move(std::move(view));
  if (failure) outbox_.push_error(*std::move(failure), std::nullopt, number);
}

void Connection::handle(const ViewCloseMessage& close, Moment) { views().close(close.view); }

void Connection::handle(const HoldMessage& hold, Moment now) {
  // A long list weighs on the server's memory as many gets do.
  Failure failure = seat_.admit_request(hold.addresses.size(), now.steady_ms);
  if (!failure) failure = views().hold(hold.addresses);
  if (failure) outbox_.push_error(*std::move(failure));
}

// It is never refused for load: a client that had to repeat it would have holes in its ground until then.
void Connection::handle(const DiscardMessage& discard, Moment) {
  if (Failure failure = views().discard(discard.addresses)) outbox_.push_error(*std::move(failure));
}

Views& Connection::views() {
  if (!views_) views_ = std::make_unique<Views>(service_, seat_, inbox_, pipeline_, outbox_);
  return *views_;
}

std::uint32_t Connection::new_item_id() {
  // A get may have any id, so those that are open are passed over.
  while (is_open(kFirstViewItemId | items_announced_)) ++items_announced_;
  return kFirstViewItemId | items_announced_++;
}

void Connection::advance() {
  collect_outcomes();
  start_work();
  if (views_) views_->report_done();
  settle_budgets();
}

void Connection::collect_outcomes() {
  for (const Inbox::Letter& letter : inbox_->take_all()) {
    if (views_ && views_->receive(letter)) continue;
    const std::optional<Transfer> failed = pipeline_.receive(letter);
    if (!failed) continue;
    if (failed->item) {
      outbox_.push_error(letter.outcome.error(), std::nullopt, failed->item->view);
      views_->close(failed->item->view);
    } else {
      outbox_.push_error(letter.outcome.error(), failed->id);
    }
  }
}

void Connection::start_work() {
  while (wants_input()) {
    const std::optional<Views::Offer> offer = views_ ? views_->offer() : std::nullopt;
    if (!waiting_.empty() && (!offer || waiting_.top_priority() >= offer->priority)) {
      if (!pipeline_.has_room_for(waiting_.top_priority())) return;
      GetMessage get = waiting_.pop();
      Transfer transfer;
      transfer.id = get.id;
      transfer.priority = get.priority;
      pipeline_.start(std::move(transfer), std::move(get.address), get.encoding);
    } else if (offer && pipeline_.has_room_for(offer->priority)) {
      views_->start(*offer);
    } else {
      return;
    }
  }
}

std::optional<Outgoing> Connection::next_message() {
  advance();
  if (std::exchange(owes_ping_, false) && !closing_) return OutgoingPing{};
  if (Transfer* transfer = outbox_.empty() ? pipeline_.next() : nullptr) {
    if (!transfer->item || transfer->item->announced) return pipeline_.cut_piece(*transfer, outbox_.max_message_bytes);
    transfer->id = new_item_id();
    views_->announce(*transfer);
  }
  if (!outbox_.empty()) return outbox_.pop();
  if (close_) return *std::exchange(close_, std::nullopt);
  return std::nullopt;
}

void Connection::settle_budgets() {
  open_gets_charge_.set(static_cast<std::int64_t>(open_gets()));
  const std::size_t bytes = pipeline_.queued_bytes() + outbox_.size_bytes() + (views_ ? views_->memory_bytes() : 0);
  bytes_charge_.set(static_cast<std::int64_t>(bytes));
}

void Connection::close(CloseCode code, const Error& error) {
  if (std::exchange(closing_, true)) return;
  views_.reset();
  for (const std::uint32_t id : pipeline_.drop([](const Transfer&) { return true; })) outbox_.push_error(error, id);
  for (const std::uint32_t id : waiting_.clear()) outbox_.push_error(error, id);
  outbox_.push_error(error);
  close_ = OutgoingClose{code, close_reason_for(error)};
}

}  // namespace orrery::server
