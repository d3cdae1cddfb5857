#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <ctime>

#include "platform/clocks.h"
#include "procedural/base/text.h"
#include "server/core/log.h"
#include "server/http/responder.h"
#include "server/net/clock.h"
#include "server/net/request_headers.h"
#include "server/net/sessions.h"

namespace orrery::server {
namespace {

using RequestParser = http::request_parser<http::string_body>;

constexpr std::size_t kHeadReadBytes = 2048;
constexpr std::size_t kBodyReadBytes = 16 << 10;
// How often a request that waits for a worker looks whether its client is still there.
constexpr std::chrono::milliseconds kDepartureCheckInterval{100};
// Sixteen bytes in base64 (RFC 6455, section 4.1).
constexpr std::size_t kWebSocketKeyBytes = 24;

std::string_view http_date() {
  thread_local std::time_t written_at = 0;
  thread_local std::array<char, 32> text{};
  if (const std::time_t now = std::time(nullptr); now != written_at) {
    const std::tm parts = platform::utc_parts_of(now);
    std::strftime(text.data(), text.size(), "%a, %d %b %Y %H:%M:%S GMT", &parts);
    written_at = now;
  }
  return text.data();
}

// The query is left out, since it may hold a token.
void log_request(const Request& request, int status, const ConnectionSlot& slot) {
  constexpr std::size_t kLongestLoggedPath = 400;
  const std::string_view target = request.target();
  log_debug(in_quotes(request.method_string()) + " " +
            in_quotes(target.substr(0, target.find('?')), kLongestLoggedPath) + " from " + slot.address() + ": " +
            std::to_string(status));
}

}  // namespace

class HttpSession {
 public:
  HttpSession(Service& service, RoomHost& rooms, std::shared_ptr<Transport> transport, ConnectionSlot slot)
      : service_(service),
        rooms_(rooms),
        transport_(std::move(transport)),
        slot_(std::move(slot)),
        reply_ready_(std::make_shared<Timer>(transport_->get_executor())),
        responder_(service, slot_, [&mailbox = transport_->loop().mailbox, timer = std::weak_ptr(reply_ready_)] {
          mailbox.post([timer] {
            if (const std::shared_ptr<Timer> alive = timer.lock()) alive->cancel();
          });
        }) {
    transport_->on_shutdown = [this] { is_answering_ ? void(reply_ready_->cancel()) : transport_->close(); };
  }
  ~HttpSession() {
    if (!is_handed_over_) transport_->on_shutdown = nullptr;
  }

  Task<> run() {
    transport_->set_deadline(steady_ms() + service_.limits.handshake_timeout_ms);
    bool goes_on = true;
    if (transport_->is_tls()) goes_on = co_await shake_hands();
    while (goes_on) {
      goes_on = co_await answer_request();
      responder_.finish();
      is_answering_ = false;
      if (slot_.peer_kind() == PeerKind::proxy && !offer_) slot_.end_carrying();
      goes_on = goes_on && !service_.shutting_down;
      if (goes_on) transport_->set_deadline(steady_ms() + service_.limits.idle_timeout_ms);
    }
    if (!offer_) {
      co_await transport_->async_finish(kAwait);
      co_return;
    }
    // The client may have its 101 before the WebSocket's session starts, and is then owed a proper close. That session
    // looks for a shutdown as it starts.
    transport_->on_shutdown = [] {};
    is_handed_over_ = true;
    transport_->put_back({static_cast<const char*>(input_.data().data()), input_.size()});
    spawn(transport_->get_executor(),
          run_websocket_session(service_, rooms_, transport_, std::move(slot_), *std::move(offer_)));
  }

 private:
  void count(Traffic what, std::size_t bytes) {
    if (bytes > 0 && slot_.peer_kind() != PeerKind::monitor) service_.metrics.count(what, bytes);
  }

  Task<bool> shake_hands() {
    const auto [error, unused] = co_await transport_->async_tls_handshake(kAwait);
    if (error == asio::error::no_protocol_option) {
      const HttpReply reply =
          responder_.refuse({ErrorCode::bad_message, "this port speaks TLS; use https:// or wss://"});
      co_await write_reply(reply, false, false);
    }
    co_return !error;
  }

  // Gives whether another request may follow.
  Task<bool> answer_request() {
    RequestParser parser;
    std::optional<HttpReply> reply = co_await read_request(parser);
    if (!reply && !parser.is_done()) co_return false;
    is_answering_ = true;
    transport_->set_deadline(kNeverMs);

    const Request& request = parser.get();
    if (slot_.peer_kind() == PeerKind::proxy) slot_.carry_request(forwarded_for(request), steady_ms());
    bool keep_alive = !reply && request.keep_alive() && !slot_.refusal();
    if (!reply) {
      HttpStep step = responder_.respond(view_of(request), current_moment());
      if (Upgrade* upgrade = std::get_if<Upgrade>(&step)) {
        reply = co_await take_offer(request, std::move(*upgrade));
      } else if (std::holds_alternative<Waiting>(step)) {
        reply = co_await wait_for_reply();
      } else {
        reply = std::get<HttpReply>(std::move(step));
      }
    }
    if (logs_debug() && (reply || offer_)) log_request(request, reply ? reply->status : 101, slot_);
    if (!reply) co_return false;
    keep_alive = keep_alive && service_.is_ready();
    const bool is_written = co_await write_reply(*reply, keep_alive, request.method() == http::verb::head);
    co_return is_written&& keep_alive;
  }

  // Gives the refusal of a request that cannot be read. Where the client has left, the parser is just not done.
  Task<std::optional<HttpReply>> read_request(RequestParser& parser) {
    const Limits& limits = service_.limits;
    parser.header_limit(static_cast<std::uint32_t>(limits.max_header_bytes));
    parser.body_limit(static_cast<std::uint64_t>(limits.max_request_body_bytes));
    if (input_.size() == 0 && input_.capacity() > kHeadReadBytes) input_.shrink_to_fit();
    std::optional<Request::header_type> head;
    std::int64_t head_bytes = 0;
    bool has_begun = false;
    bool needs_more = input_.size() == 0;
    while (!parser.is_done()) {
      if (needs_more) {
        const auto room = input_.prepare(parser.is_header_done() ? kBodyReadBytes : kHeadReadBytes);
        const auto [error, bytes] = co_await transport_->async_read_some(room, kAwait);
        if (error) co_return std::nullopt;
        input_.commit(bytes);
        count(Traffic::received_bytes, bytes);
      }
      // One deadline covers the whole request, however slowly its bytes drip.
      if (!std::exchange(has_begun, true)) transport_->set_deadline(steady_ms() + limits.request_timeout_ms);
      const bool had_head = parser.is_header_done();
      SocketError error;
      const std::size_t used = parser.put(input_.data(), error);
      input_.consume(used);
      // Beast's own limit counts only what it has not yet consumed.
      if (!had_head) head_bytes += static_cast<std::int64_t>(used);
      if (head_bytes > limits.max_header_bytes) error = http::error::header_limit;
      if (had_head && std::ssize(input_) > limits.max_header_bytes) error = http::error::header_limit;
      if (error && error != http::error::need_more) co_return refuse_unreadable(error);
      needs_more = error || input_.size() == 0;
      if (had_head || !parser.is_header_done()) continue;

      if (const std::optional<HeaderFault> fault = find_header_fault(parser.get())) {
        co_return responder_.refuse({ErrorCode::bad_message, fault->problem}, fault->status);
      }
      if (parser.is_done()) continue;
      if (parser.chunked()) head = parser.get().base();
      const std::size_t body_bytes = parser.content_length().value_or(limits.max_request_body_bytes);
      if (const Failure failure = responder_.admit_body(body_bytes)) co_return responder_.refuse(*failure);
      if (lists_token(parser.get(), http::field::expect, "100-continue")) {
        co_await write_all("HTTP/1.1 100 Continue\r\n\r\n", {});
      }
    }
    // Beast adds a chunked body's trailers to the headers, where they would pass for a proxy's.
    if (head) parser.get().base() = *std::move(head);
    co_return std::nullopt;
  }

  HttpReply refuse_unreadable(SocketError error) {
    const Limits& limits = service_.limits;
    if (error == http::error::header_limit) {
      const std::string bytes = std::to_string(limits.max_header_bytes);
      return responder_.refuse({ErrorCode::too_large, "a request's line and headers may have " + bytes + " bytes"},
                               431);
    }
    if (error == http::error::body_limit) {
      const std::string bytes = std::to_string(limits.max_request_body_bytes);
      return responder_.refuse({ErrorCode::too_large, "a request's body may have " + bytes + " bytes; split it"});
    }
    return responder_.refuse({ErrorCode::bad_message, "this is not an HTTP/1.1 request: " + error.message()});
  }

  // Gives the refusal of a handshake that is not valid, or that is for a room on another server.
  Task<std::optional<HttpReply>> take_offer(const Request& request, Upgrade upgrade) {
    const std::string_view key = request[http::field::sec_websocket_key];
    if (request[http::field::sec_websocket_version] != "13" || key.size() != kWebSocketKeyBytes) {
      const Error error{ErrorCode::bad_message, "a WebSocket needs Sec-WebSocket-Version 13 and a Sec-WebSocket-Key"};
      co_return responder_.refuse(error).add("Sec-WebSocket-Version", "13");
    }
    const std::optional<RoomSearch> search = upgrade.room ? room_search_in(request) : std::nullopt;
    if (search && slot_.peer_kind() != PeerKind::proxy && !service_.options.trusted_proxies.empty()) {
      co_return responder_.refuse(
          {ErrorCode::forbidden, "only a proxy that --trusted-proxy lists may search for a room"});
    }
    if (search) {
      const std::function<Failure()> ask = [&] { return rooms_.answer_search(*upgrade.room, *search); };
      const Failure failure = co_await run_off_loop(transport_->loop(), ask);
      if (failure) co_return responder_.refuse(*failure);
    }
    offer_ = WebSocketOffer{std::string(key), lists_token(request, http::field::sec_websocket_protocol, kSubprotocol),
                            std::move(upgrade.grant), std::nullopt, std::move(upgrade.edition)};
    if (upgrade.room)
      offer_->visit = {*std::move(upgrade.room), std::string(request[http::field::origin]),
                       is_remote(request) || slot_.peer_kind() == PeerKind::proxy, search};
    co_return std::nullopt;
  }

  // Gives nothing where the client has left.
  Task<std::optional<HttpReply>> wait_for_reply() {
    for (;;) {
      reply_ready_->expires_after(kDepartureCheckInterval);
      const auto [woken] = co_await reply_ready_->async_wait(kAwait);
      if (std::optional<HttpReply> reply = responder_.take_reply()) co_return reply;
      if (service_.shutting_down) co_return responder_.refuse(shutting_down_error());
      if (!woken && transport_->peer_has_left()) co_return std::nullopt;
    }
  }

  Task<bool> write_reply(const HttpReply& reply, bool keep_alive, bool head_only) {
    return write_all(write_head(reply, http_date(), keep_alive), head_only ? nullptr : reply.body);
  }

  Task<bool> write_all(std::string head, SharedContent body) {
    std::array<asio::const_buffer, 2> rest = {asio::buffer(head),
                                              body ? asio::buffer(body->bytes) : asio::const_buffer()};
    std::size_t sent = body ? transport_->try_write_hot(head, body) : 0;
    for (;;) {
      count(Traffic::sent_bytes, sent);
      rest[1] += sent - std::min(sent, rest[0].size());
      rest[0] += sent;
      if (asio::buffer_size(rest) == 0) co_return true;
      const auto [error, bytes] = co_await transport_->async_write_some(rest, kAwait);
      if (error) co_return false;
      sent = bytes;
    }
  }

  Service& service_;
  RoomHost& rooms_;
  std::shared_ptr<Transport> transport_;
  ConnectionSlot slot_;
  std::shared_ptr<Timer> reply_ready_;
  Responder responder_;
  boost::beast::flat_buffer input_;
  bool is_answering_ = false;
  bool is_handed_over_ = false;
  std::optional<WebSocketOffer> offer_;
};

// GCC 12 inlines Asio's allocation of a coroutine's frame but not its release, and takes the two for a mismatch.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmismatched-new-delete"
#endif

Task<> run_http_session(Service& service, RoomHost& rooms, std::shared_ptr<Transport> transport, ConnectionSlot slot) {
  HttpSession session(service, rooms, std::move(transport), std::move(slot));
  co_await session.run();
}

}  // namespace orrery::server
