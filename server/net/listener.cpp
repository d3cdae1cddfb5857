#include "server/net/listener.h"

#include <algorithm>
#include <boost/asio/ip/v6_only.hpp>

#include "platform/sockets.h"
#include "procedural/base/text.h"
#include "server/core/log.h"
#include "server/net/clock.h"
#include "server/net/sessions.h"

namespace orrery::server {
namespace {

using asio::ip::tcp;

// The connection stays in the kernel's queue when accepting fails, so trying again at once would spin.
constexpr std::chrono::milliseconds kAcceptRetryDelay{50};

IpAddress ip_address_of(const asio::ip::address& address) {
  return (address.is_v4() ? asio::ip::make_address_v6(asio::ip::v4_mapped, address.to_v4()) : address.to_v6())
      .to_bytes();
}

// A socket on its way from the listener's loop to its own. It belongs to neither meanwhile.
class LooseSocket {
 public:
  LooseSocket(Socket socket, tcp protocol) : protocol_(protocol), descriptor_(socket.release()) {}
  LooseSocket(LooseSocket&& other) noexcept
      : protocol_(other.protocol_), descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~LooseSocket() {
    if (descriptor_ >= 0) platform::close_socket(descriptor_);
  }

  // On that loop's thread.
  Socket join(EventLoop& loop) {
    Socket socket(loop.context.get_executor(), protocol_, descriptor_);
    descriptor_ = -1;
    return socket;
  }

 private:
  tcp protocol_;
  int descriptor_;
};

Task<> serve_socket(Service& service, RoomHost& rooms, EventLoop& loop, const TlsContext& tls, LooseSocket socket,
                    ConnectionSlot slot) {
  if (service.shutting_down && slot.peer_kind() != PeerKind::monitor) co_return;
  auto transport =
      std::make_shared<Transport>(loop, socket.join(loop), tls.new_session(), service.limits.write_timeout_ms);
  co_await run_http_session(service, rooms, std::move(transport), std::move(slot));
}

bool has_ipv6(asio::io_context& context) {
  SocketError error;
  tcp::socket(context).open(tcp::v6(), error);
  return !error;
}

std::string listening_advice(SocketError error, const std::string& flag) {
  if (error == asio::error::address_in_use) {
    return "the port is already in use; choose another with " + flag + ", where port 0 picks a free one";
  }
  if (error == asio::error::access_denied) return "permission denied; choose a port above 1023 with " + flag;
  return error.message() + "; " + flag + " takes an address of this machine, such as 127.0.0.1:7420 or 0.0.0.0:7420";
}

}  // namespace

Listener::Listener(Service& service, RoomHost& rooms, std::deque<EventLoop>& loops, const TlsContext& tls,
                   PeerKind peer_kind)
    : service_(service),
      rooms_(rooms),
      loops_(loops),
      tls_(tls),
      peer_kind_(peer_kind),
      acceptor_(loops.front().context.get_executor()) {}

Failure Listener::listen(const ListenAddress& address, const std::string& flag) {
  const std::string& host = address.host;
  SocketError error;
  tcp::endpoint endpoint(host.empty() && has_ipv6(loops_.front().context) ? tcp::v6() : tcp::v4(), address.port);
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
  // So that [::] takes IPv4 too, whatever the system's default.
  if (!error && endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false), error);
  if (!error) acceptor_.bind(endpoint, error);
  if (!error) acceptor_.listen(tcp::acceptor::max_listen_connections, error);
  if (error) {
    return Error{ErrorCode::internal,
                 "cannot listen on " + in_quotes(to_string(address)) + ": " + listening_advice(error, flag)};
  }
  address_ = {host, acceptor_.local_endpoint().port()};
  spawn(acceptor_.get_executor(), accept_connections());
  return std::nullopt;
}

bool Listener::is_on_loopback() const { return is_loopback(ip_address_of(acceptor_.local_endpoint().address())); }

void Listener::close() {
  SocketError ignored;
  acceptor_.close(ignored);
}

Task<> Listener::accept_connections() {
  Timer pause(acceptor_.get_executor());
  for (std::size_t turn = 0; acceptor_.is_open(); ++turn) {
    EventLoop& loop = loops_[turn % loops_.size()];
    Socket socket(acceptor_.get_executor());
    tcp::endpoint peer;
    const auto [error] = co_await acceptor_.async_accept(socket, peer, kAwait);
    if (!error) {
      const IpAddress from = ip_address_of(peer.address());
      const bool is_proxy = peer_kind_ == PeerKind::client && is_among(service_.options.trusted_proxies, from);
      ConnectionSlot slot(service_, peer_name(from), steady_ms(), is_proxy ? PeerKind::proxy : peer_kind_);
      if (slot.is_in_flood()) continue;
      spawn(
          loop.context.get_executor(),
          serve_socket(service_, rooms_, loop, tls_, LooseSocket(std::move(socket), peer.protocol()), std::move(slot)));
    } else if (acceptor_.is_open()) {
      log_warning("cannot accept connections for now: " + error.message());
      pause.expires_after(kAcceptRetryDelay);
      co_await pause.async_wait(kAwait);
    }
  }
}

}  // namespace orrery::server
