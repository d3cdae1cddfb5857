#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <cmath>
#include <numbers>

#include "server/net/clock.h"
#include "server/net/sessions.h"
#include "server/rooms/room_connection.h"
#include "server/stream/connection.h"

namespace orrery::server {

// Beast finds these two by their arguments.
template <typename Handler>
void async_teardown(boost::beast::role_type, Transport& transport, Handler&& handler) {
  transport.async_finish([handler = std::forward<Handler>(handler)](SocketError error, std::size_t) mutable {
    std::move(handler)(error);
  });
}

void beast_close_socket(Transport& transport) { transport.close(); }

namespace {

namespace websocket = boost::beast::websocket;

constexpr std::size_t kUsualMessageBytes = 512;
// For the client to answer our close.
constexpr std::int64_t kCloseTimeoutMs = 2000;

// Steps of the golden ratio lie evenly, however many are taken.
double next_closing_turn() {
  thread_local double turn = 0;
  return turn = std::fmod(turn + std::numbers::phi, 1);
}

// One coroutine reads and one writes, since Beast allows one open operation of each kind.
class WebSocketSession : public std::enable_shared_from_this<WebSocketSession> {
 public:
  WebSocketSession(Service& service, std::shared_ptr<Transport> transport)
      : service_(service),
        among_websockets_(service.websockets, 1),
        transport_(std::move(transport)),
        socket_(*transport_),
        writer_rest_(transport_->get_executor()),
        reader_rest_(transport_->get_executor(), Timer::time_point::max()) {}

  Task<bool> accept(const WebSocketOffer& offer) {
    using boost::beast::http::field;
    // The real request has been checked, and may be large. Beast is shown only what it needs.
    boost::beast::http::request<boost::beast::http::empty_body> request(boost::beast::http::verb::get, "/", 11);
    request.set(field::host, "orrery");
    request.set(field::connection, "upgrade");
    request.set(field::upgrade, "websocket");
    request.set(field::sec_websocket_version, "13");
    request.set(field::sec_websocket_key, offer.key);
    socket_.set_option(websocket::stream_base::decorator(
        [stamp = offer.edition->stamp(), echoes = offer.names_subprotocol](websocket::response_type& reply) {
          reply.set(field::server, "orrery");
          reply.set("Orrery-Stamp", stamp);
          if (echoes) reply.set(field::sec_websocket_protocol, kSubprotocol);
        }));
    socket_.auto_fragment(false);
    socket_.read_message_max(0);  // Beast would close without saying why.
    transport_->keep_backlog_short();
    transport_->set_deadline(steady_ms() + service_.limits.handshake_timeout_ms);
    const auto [error] = co_await socket_.async_accept(request, kAwait);
    transport_->set_deadline(kNeverMs);
    co_return !error;
  }

  void start(RoomHost& rooms, ConnectionSlot slot, WebSocketOffer offer) {
    const Executor executor = transport_->get_executor();
    const auto wake = [&mailbox = transport_->loop().mailbox, weak = weak_from_this()] {
      mailbox.post([weak] {
        if (const std::shared_ptr<WebSocketSession> self = weak.lock()) self->stir();
      });
    };
    if (offer.visit) {
      connection_ =
          std::make_unique<RoomConnection>(service_, rooms, rooms.rules(), std::move(slot), *std::move(offer.visit),
                                           std::move(offer.grant), current_moment(), wake);
    } else {
      connection_ = std::make_unique<Connection>(service_, std::move(slot), std::move(offer.grant), current_moment(),
                                                 wake, std::move(offer.edition));
    }
    socket_.control_callback([this](websocket::frame_type, boost::beast::string_view) {
      if (connection_) connection_->on_pong(current_moment());
    });
    transport_->on_shutdown = [this] {
      connection_->shut_down();
      stir();
    };
    transport_->on_wake = wake;
    // Beast 1.81 deadlocks where its close waits for a read, and that read meets a close or a broken frame. Closing the
    // socket wakes neither, so both are then cancelled.
    transport_->on_closed = [weak = weak_from_this()] {
      if (const std::shared_ptr<WebSocketSession> self = weak.lock()) {
        self->end();
        self->cancel_close_.emit(asio::cancellation_type::terminal);
        self->cancel_read_.emit(asio::cancellation_type::terminal);
      }
    };
    transport_->closing_turn = next_closing_turn();
    if (service_.shutting_down) connection_->shut_down();
    spawn(executor, run(shared_from_this(), &WebSocketSession::read_messages));
    spawn(executor, run(shared_from_this(), &WebSocketSession::write_messages));
  }

 private:
  // Whichever half ends first, and however, takes the connection's work and the other half with it.
  static Task<> run(std::shared_ptr<WebSocketSession> self, Task<> (WebSocketSession::*half)()) {
    const auto end = [](WebSocketSession* session) { session->end(); };
    const std::unique_ptr<WebSocketSession, decltype(end)> ending(self.get(), end);
    co_await (*self.*half)();
  }

  // The socket gets a moment more, since Beast fails a write while the reader is still sending a close.
  void end() {
    transport_->on_shutdown = nullptr;
    connection_.reset();
    transport_->end_by(steady_ms() + kCloseTimeoutMs);
    writer_rest_.cancel();
    reader_rest_.cancel();
  }

  // Something has happened that may give the workers or the writer more to do.
  void stir() {
    if (!connection_) return;
    connection_->advance();
    if (std::exchange(writer_rests_, false)) writer_rest_.cancel();
  }

  Task<> read_messages() {
    std::string message(kUsualMessageBytes, '\0');
    std::size_t size = 0;
    while (connection_) {
      if (!connection_->wants_input()) {
        reader_rests_ = true;
        co_await reader_rest_.async_wait(kAwait);
        continue;
      }
      if (size == message.size()) message.resize(2 * size);
      const auto [error, bytes] = co_await socket_.async_read_some(
          asio::buffer(message) + size, asio::bind_cancellation_slot(cancel_read_.slot(), kAwait));
      if (error || !connection_) break;
      service_.metrics.count(Traffic::received_bytes, bytes);
      size += bytes;
      if (static_cast<std::int64_t>(size) > service_.limits.max_control_message_bytes) {
        connection_->on_oversized();
      } else if (!socket_.is_message_done()) {
        continue;
      } else if (socket_.got_text()) {
        connection_->on_text({message.data(), size}, current_moment());
      } else {
        connection_->on_binary(current_moment());
      }
      size = 0;
      if (message.size() > kUsualMessageBytes) std::string(kUsualMessageBytes, '\0').swap(message);
      stir();
    }
  }

  Task<> write_messages() {
    while (connection_) {
      if (steady_ms() >= connection_->deadline_ms()) connection_->on_time(current_moment());
      const std::optional<Outgoing> outgoing = connection_->next_message();
      if (connection_->wants_input() && std::exchange(reader_rests_, false)) reader_rest_.cancel();
      SocketError error;
      if (!outgoing) {
        writer_rests_ = true;
        writer_rest_.expires_at(steady_time_at(connection_->deadline_ms()));
        co_await writer_rest_.async_wait(kAwait);
      } else if (const OutgoingClose* close = std::get_if<OutgoingClose>(&*outgoing)) {
        transport_->end_by(steady_ms() + kCloseTimeoutMs);
        const websocket::close_reason reason(static_cast<websocket::close_code>(close->code), close->reason);
        co_await socket_.async_close(reason, asio::bind_cancellation_slot(cancel_close_.slot(), kAwait));
        break;
      } else if (std::holds_alternative<OutgoingPing>(*outgoing)) {
        const websocket::ping_data empty;
        error = std::get<0>(co_await socket_.async_ping(empty, kAwait));
      } else {
        const OutgoingPiece* piece = std::get_if<OutgoingPiece>(&*outgoing);
        std::array<asio::const_buffer, 2> buffers;
        if (piece) {
          buffers = {asio::buffer(piece->header), asio::buffer(piece->bytes)};
          transport_->announce(piece->content);
        } else {
          buffers[0] = asio::buffer(std::get<std::string>(*outgoing));
        }
        socket_.binary(piece != nullptr);
        service_.metrics.count(Traffic::sent_bytes, asio::buffer_size(buffers));
        error = std::get<0>(co_await socket_.async_write(buffers, kAwait));
      }
      if (error) break;
    }
  }

  Service& service_;
  Charge among_websockets_;
  std::shared_ptr<Transport> transport_;
  asio::cancellation_signal cancel_read_;
  asio::cancellation_signal cancel_close_;
  websocket::stream<Transport&, false> socket_;
  std::unique_ptr<SocketHandler> connection_;  // Null once the session is ending.
  Timer writer_rest_;
  Timer reader_rest_;
  bool writer_rests_ = false;
  bool reader_rests_ = false;
};

}  // namespace

Task<> run_websocket_session(Service& service, RoomHost& rooms, std::shared_ptr<Transport> transport,
                             ConnectionSlot slot, WebSocketOffer offer) {
  const auto session = std::make_shared<WebSocketSession>(service, std::move(transport));
  const bool is_accepted = co_await session->accept(offer);
  if (is_accepted) session->start(rooms, std::move(slot), std::move(offer));
}

}  // namespace orrery::server
