// A listening socket, and the threads that serve what comes to it.
#pragma once

#include <functional>
#include <thread>
#include <vector>

#include "server/net/listener.h"

namespace orrery::server {

class Port {
 public:
  Port(Service& service, RoomHost& rooms, int thread_count, PeerKind peer_kind);

  TlsContext& tls() { return tls_; }
  const Listener& listener() const { return listener_; }
  std::string url() const;

  // `where` is HOST:PORT. An error names `flag` as the way to choose another.
  Failure listen(const std::string& where, const std::string& flag);
  void start();
  void stop_accepting();
  // Ends the WebSockets whose turn has come, at this share of the way through a spread.
  void end_websockets(double share);
  void wake_websockets();
  // Ends every connection, and returns within a few seconds whatever their peers do.
  void stop();

 private:
  void for_each_transport(const std::function<void(Transport&)>& visit);

  TlsContext tls_;
  std::deque<EventLoop> loops_;
  Listener listener_;
  std::vector<std::thread> threads_;
};

}  // namespace orrery::server
