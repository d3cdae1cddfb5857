// Accepts connections, and deals them out to the event loops in turn.
#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "server/core/service.h"
#include "server/net/event_loop.h"
#include "server/net/room_host.h"
#include "server/net/tls.h"

namespace orrery::server {

// It runs on the first loop.
class Listener {
 public:
  Listener(Service& service, RoomHost& rooms, std::deque<EventLoop>& loops, const TlsContext& tls);

  // An empty host means every interface.
  Failure listen(const std::string& host, std::uint16_t port);
  std::uint16_t port() const { return port_; }
  bool is_on_loopback() const { return acceptor_.local_endpoint().address().is_loopback(); }
  void close();

 private:
  Task<> accept_connections();

  Service& service_;
  RoomHost& rooms_;
  std::deque<EventLoop>& loops_;
  const TlsContext& tls_;
  asio::basic_socket_acceptor<asio::ip::tcp, Executor> acceptor_;
  std::uint16_t port_ = 0;
};

}  // namespace orrery::server
