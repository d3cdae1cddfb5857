#include "server/server.h"

#include <pthread.h>

#include <charconv>
#include <csignal>
#include <thread>
#include <vector>

#include "procedural/base/text.h"
#include "server/core/log.h"
#include "server/net/clock.h"
#include "server/net/listener.h"
#include "server/net/transport.h"
#include "server/net/worker_pool.h"
#include "server/rooms/data_folder.h"
#include "server/rooms/memory_shelf.h"

namespace orrery::server {
namespace {

// How long clients get to take their last messages when the server stops.
constexpr std::int64_t kShutdownGraceMs = 2000;

struct ListenAddress {
  std::string host;
  std::uint16_t port = 0;
};

Result<ListenAddress> parse_listen_address(const std::string& text) {
  const Error error{ErrorCode::bad_message,
                    "--listen takes HOST:PORT with a port from 0 to 65535, such as "
                    "127.0.0.1:7420 or [::1]:7420, not " +
                        in_quotes(text)};
  const std::size_t colon = text.rfind(':');
  if (colon == std::string::npos) return error;
  ListenAddress address{text.substr(0, colon)};
  const char* const end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(text.data() + colon + 1, end, address.port);
  if (read.ec != std::errc() || read.ptr != end) return error;
  if (address.host.starts_with('[') && address.host.ends_with(']')) {
    address.host = address.host.substr(1, address.host.size() - 2);
  } else if (address.host.find(':') != std::string::npos) {
    return error;
  }
  return address;
}

Result<std::unique_ptr<RoomShelf>> room_shelf_for(const ServerOptions& options) {
  if (!options.data_dir) return std::unique_ptr<RoomShelf>(std::make_unique<MemoryShelf>(options.limits.max_rooms));
  Result<std::unique_ptr<DataFolder>> folder = DataFolder::hold(*options.data_dir, options.limits);
  if (!folder) return folder.error();
  return std::unique_ptr<RoomShelf>(*std::move(folder));
}

void run_event_loop(EventLoop& loop) {
  pthread_setname_np(pthread_self(), "orrery-io");
  while (!loop.context.stopped()) {
    try {
      loop.context.run();
    } catch (const std::exception& error) {
      log_error(std::string("an event failed: ") + error.what());
    }
  }
}

void end_sessions(EventLoop& loop) {
  for (Transport* transport : loop.transports) {
    transport->end_by(steady_ms() + kShutdownGraceMs);
    transport->on_shutdown ? transport->on_shutdown() : transport->close();
  }
}

}  // namespace

// Workers and rooms post to the loops, and all use the service, so the order of these members matters.
struct Server::State {
  State(std::shared_ptr<const Universe> universe, const ServerOptions& options, std::unique_ptr<RoomShelf> shelf)
      : service(std::move(universe), static_cast<const ServiceOptions&>(options)),
        rooms(service, std::move(shelf)),
        loops(static_cast<std::size_t>(options.io_threads)),
        listener(service, rooms, loops, tls),
        workers(service.scheduler) {}

  ~State() {
    service.shutting_down = true;
    asio::post(loops.front().context, [this] { listener.close(); });
    rooms.stop();
    for (EventLoop& loop : loops) asio::post(loop.context, [&loop] { end_sessions(loop); });
    keep_running.clear();
    for (std::thread& thread : loop_threads) thread.join();
  }

  Service service;
  RoomHost rooms;
  TlsContext tls;
  std::deque<EventLoop> loops;
  Listener listener;
  WorkerPool workers;
  std::vector<asio::executor_work_guard<Executor>> keep_running;
  std::vector<std::thread> loop_threads;
  std::string url;
};

Result<std::unique_ptr<Server>> Server::start(std::shared_ptr<const Universe> universe, ServerOptions options) {
  const Result<ListenAddress> address = parse_listen_address(options.listen);
  if (!address) return address.error();
  Result<std::unique_ptr<RoomShelf>> shelf = room_shelf_for(options);
  if (!shelf) return shelf.error();
  auto state = std::make_unique<State>(std::move(universe), options, *std::move(shelf));
  if (const Failure failure = options.tls ? state->tls.use(*options.tls) : std::nullopt) {
    return Error{ErrorCode::internal, failure->message};
  }
  if (const Failure failure = state->listener.listen(address->host, address->port)) return *failure;
  const std::string host = address->host.empty() ? "0.0.0.0" : options.listen.substr(0, options.listen.rfind(':'));
  state->url = (options.tls ? "https://" : "http://") + host + ":" + std::to_string(state->listener.port());

  state->rooms.admit_guests(options.open_rooms                 ? Guests::anyone
                            : state->listener.is_on_loopback() ? Guests::local
                                                               : Guests::none);

  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  state->workers.add_workers(Lane::content, options.workers);
  state->workers.add_workers(Lane::selection, state->service.long_job_workers());
  state->workers.add_workers(Lane::search, state->service.long_job_workers());
  for (EventLoop& loop : state->loops) state->keep_running.emplace_back(loop.context.get_executor());
  for (EventLoop& loop : state->loops) state->loop_threads.emplace_back(run_event_loop, std::ref(loop));
  return std::unique_ptr<Server>(new Server(std::move(state)));
}

Server::Server(std::unique_ptr<State> state) : state_(std::move(state)) {}
Server::~Server() = default;

std::uint16_t Server::port() const { return state_->listener.port(); }
const std::string& Server::url() const { return state_->url; }
Service& Server::service() { return state_->service; }
RoomRules Server::room_rules() const { return state_->rooms.rules(); }
Failure Server::replace_tls(const TlsIdentity& identity) { return state_->tls.use(identity); }

}  // namespace orrery::server
