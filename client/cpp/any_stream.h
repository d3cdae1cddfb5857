// A TCP stream with or without TLS, as one type, so that Beast's templates are compiled once. Only for network.cpp.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/websocket/teardown.hpp>
#include <optional>
#include <utility>

namespace orrery::client {

struct AnyStream {
  using Socket = boost::asio::ip::tcp::socket;
  using executor_type = Socket::executor_type;

  explicit AnyStream(const executor_type& executor) : socket(executor) {}
  AnyStream(const AnyStream&) = delete;
  AnyStream& operator=(const AnyStream&) = delete;

  executor_type get_executor() { return socket.get_executor(); }

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    if (tls) return tls->async_read_some(buffers, std::forward<Handler>(handler));
    socket.async_read_some(buffers, std::forward<Handler>(handler));
  }

  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    if (tls) return tls->async_write_some(buffers, std::forward<Handler>(handler));
    socket.async_write_some(buffers, std::forward<Handler>(handler));
  }

  void close() {
    boost::system::error_code ignored;
    socket.close(ignored);
  }

  Socket socket;
  std::optional<boost::asio::ssl::stream<Socket&>> tls;
};

// Beast finds these two by their arguments. A WebSocket's close frames already guard against truncation, so TLS needs
// no goodbye of its own.
inline void beast_close_socket(AnyStream& stream) { stream.close(); }

template <typename Handler>
void async_teardown(boost::beast::role_type role, AnyStream& stream, Handler&& handler) {
  boost::beast::websocket::async_teardown(role, stream.socket, std::forward<Handler>(handler));
}

}  // namespace orrery::client
