#include "server/net/port.h"

#include "platform/threads.h"
#include "server/core/log.h"
#include "server/net/clock.h"
#include "server/net/transport.h"

namespace orrery::server {
namespace {

// How long clients get to take their last messages when the server stops.
constexpr std::int64_t kShutdownGraceMs = 2000;

void run_event_loop(EventLoop& loop) {
  platform::name_this_thread("orrery-io");
  while (!loop.context.stopped()) {
    try {
      loop.context.run();
    } catch (const std::exception& error) {
      log_error(std::string("an event failed: ") + error.what());
    }
  }
}

void end_session(Transport& transport) {
  transport.closing_turn.reset();
  transport.end_by(steady_ms() + kShutdownGraceMs);
  transport.on_shutdown ? transport.on_shutdown() : transport.close();
}

}  // namespace

Port::Port(Service& service, RoomHost& rooms, int thread_count, PeerKind peer_kind)
    : loops_(static_cast<std::size_t>(thread_count)), listener_(service, rooms, loops_, tls_, peer_kind) {}

std::string Port::url() const { return (tls_.is_on() ? "https://" : "http://") + to_string(listener_.address()); }

Failure Port::listen(const std::string& where, const std::string& flag) {
  const Result<ListenAddress> address = parse_listen_address(where);
  return address ? listener_.listen(*address, flag) : address.error();
}

void Port::start() {
  for (EventLoop& loop : loops_) threads_.emplace_back(run_event_loop, std::ref(loop));
}

void Port::stop_accepting() {
  asio::post(loops_.front().context, [this] { listener_.close(); });
}

void Port::end_websockets(double share) {
  for_each_transport([share](Transport& transport) {
    if (transport.closing_turn && *transport.closing_turn <= share) end_session(transport);
  });
}

void Port::wake_websockets() {
  for_each_transport([](Transport& transport) {
    if (transport.on_wake) transport.on_wake();
  });
}

void Port::stop() {
  stop_accepting();
  for_each_transport(end_session);
  for (EventLoop& loop : loops_) asio::post(loop.context, [&loop] { loop.mailbox.close(); });
  for (std::thread& thread : threads_) thread.join();
}

void Port::for_each_transport(const std::function<void(Transport&)>& visit) {
  for (EventLoop& loop : loops_) {
    asio::post(loop.context, [&loop, visit] {
      for (Transport* transport : loop.transports) visit(*transport);
    });
  }
}

}  // namespace orrery::server
