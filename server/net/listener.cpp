#include "server/net/listener.h"

#include <algorithm>

#include "procedural/base/text.h"
#include "server/core/log.h"
#include "server/net/clock.h"
#include "server/net/sessions.h"

namespace orrery::server {
namespace {

using asio::ip::tcp;

// The connection stays in the kernel's queue when accepting fails, so trying again at once would spin.
constexpr std::chrono::milliseconds kAcceptRetryDelay{50};
constexpr std::int64_t kAcceptWarningIntervalMs = 10'000;

// An IPv6 subscriber has a whole /64, so that counts as one address.
std::string peer_name(const asio::ip::address& address) {
  if (address.is_v4() || address.to_v6().is_v4_mapped()) return address.to_string();
  asio::ip::address_v6::bytes_type bytes = address.to_v6().to_bytes();
  std::fill(bytes.begin() + 8, bytes.end(), 0);
  return asio::ip::address_v6(bytes).to_string();
}

Task<> greet(Service& service, RoomHost& rooms, EventLoop& loop, const TlsContext& tls, Socket socket, Seat seat) {
  if (service.shutting_down) co_return;
  auto transport =
      std::make_shared<Transport>(loop, std::move(socket), tls.new_session(), service.limits.write_timeout_ms);
  co_await run_http_session(service, rooms, std::move(transport), std::move(seat));
}

std::string listening_advice(SocketError error) {
  if (error == asio::error::address_in_use) {
    return "the port is already in use; choose another with --listen, where port 0 picks a free one";
  }
  if (error == asio::error::access_denied) return "permission denied; choose a port above 1023 with --listen";
  return error.message() + "; --listen takes an address of this machine, such as 127.0.0.1:7420 or 0.0.0.0:7420";
}

}  // namespace

Listener::Listener(Service& service, RoomHost& rooms, std::deque<EventLoop>& loops, const TlsContext& tls)
    : service_(service), rooms_(rooms), loops_(loops), tls_(tls), acceptor_(loops.front().context.get_executor()) {}

Failure Listener::listen(const std::string& host, std::uint16_t port) {
  SocketError error;
  tcp::endpoint endpoint(tcp::v4(), port);
  if (!host.empty()) endpoint.address(asio::ip::make_address(host, error));
  if (error) {
    // A name may have both kinds of address, and nearly every client tries IPv4.
    const auto found = tcp::resolver(loops_.front().context).resolve(host, "0", error);
    const auto v4 =
        std::find_if(found.begin(), found.end(), [](const auto& e) { return e.endpoint().address().is_v4(); });
    if (!error) endpoint.address((v4 != found.end() ? v4 : found.begin())->endpoint().address());
  }
  if (!error) acceptor_.open(endpoint.protocol(), error);
  if (!error) acceptor_.set_option(tcp::acceptor::reuse_address(true), error);
  if (!error) acceptor_.bind(endpoint, error);
  if (!error) acceptor_.listen(tcp::acceptor::max_listen_connections, error);
  if (error) {
    return Error{ErrorCode::internal,
                 "cannot listen on " + in_quotes(host + ":" + std::to_string(port)) + ": " + listening_advice(error)};
  }
  port_ = acceptor_.local_endpoint().port();
  spawn(acceptor_.get_executor(), accept_connections());
  return std::nullopt;
}

void Listener::close() {
  SocketError ignored;
  acceptor_.close(ignored);
}

Task<> Listener::accept_connections() {
  Timer pause(acceptor_.get_executor());
  std::int64_t next_warning_ms = 0;
  for (std::size_t turn = 0; acceptor_.is_open(); ++turn) {
    EventLoop& loop = loops_[turn % loops_.size()];
    Socket socket(loop.context.get_executor());
    tcp::endpoint peer;
    const auto [error] = co_await acceptor_.async_accept(socket, peer, kAwait);
    if (!error) {
      Seat seat(service_, peer_name(peer.address()), steady_ms());
      if (seat.is_in_flood()) continue;
      spawn(loop.context.get_executor(), greet(service_, rooms_, loop, tls_, std::move(socket), std::move(seat)));
    } else if (acceptor_.is_open()) {
      if (steady_ms() >= next_warning_ms) {
        log_warning("cannot accept connections for now: " + error.message());
        next_warning_ms = steady_ms() + kAcceptWarningIntervalMs;
      }
      pause.expires_after(kAcceptRetryDelay);
      co_await pause.async_wait(kAwait);
    }
  }
}

}  // namespace orrery::server
