// One thread's sockets. A connection stays on its loop for life, so its code needs no locks.
#pragma once

// Asio 1.81 uses std::exchange without including this.
#include <utility>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <exception>
#include <functional>
#include <optional>
#include <unordered_set>

#include "server/net/hot_files.h"
#include "server/net/mailbox.h"

namespace orrery::server {

namespace asio = boost::asio;

using SocketError = boost::system::error_code;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
using Timer = asio::steady_timer::rebind_executor<Executor>::other;
template <typename T = void>
using Task = asio::awaitable<T, Executor>;

// An operation that is awaited with this gives its error as a value: peers vanish all day, and that is no exception.
inline constexpr asio::as_tuple_t<asio::use_awaitable_t<Executor>> kAwait;

class Transport;

struct EventLoop {
  std::unordered_set<Transport*> transports;  // First, since destroying the context destroys those that remain.
  HotFiles hot_files;
  // Its sockets have no locks, so no other thread may open, use or close one. Any thread may post to it.
  asio::io_context context{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO};
  Mailbox mailbox{context};
  std::optional<asio::thread_pool> disk_thread;  // Started when it is first needed.
};

// Runs work that may wait for the disk on another thread, while the loop serves its other sockets.
Task<Failure> run_off_loop(EventLoop& loop, const std::function<Failure()>& work);

// An exception ends the task and is logged, and the loop goes on.
void spawn(const Executor& executor, Task<> task);

}  // namespace orrery::server
