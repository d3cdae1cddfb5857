
#include <algorithm>
#include <cstdio>
#include <memory>

#include "cli/commands/commands.h"
#include "cli/commands/serve/reload.h"
#include "cli/commands/serve/settings.h"
#include "cli/commands/serve/systemd.h"
#include "cli/framework/console.h"
#include "platform/process_usage.h"
#include "platform/signals.h"
#include "procedural/base/text.h"
#include "selftest/vectors.h"
#include "server/core/log.h"

namespace orrery::cli {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

#ifdef ORRERY_SKIP_START_SELFTEST
constexpr bool kChecksVectorsAtStart = false;
#else
constexpr bool kChecksVectorsAtStart = true;
#endif

// For all that follows the drain.
constexpr milliseconds kStopTime{10'000};
// Each step of a spread looks at every connection, so a long spread takes longer steps.
constexpr milliseconds kShortestSpreadStep{10};
constexpr int kMostSpreadSteps = 500;

std::string describe_rooms(const ServeSettings& settings, const server::Server& running) {
  const server::RoomRules rules = running.room_rules();
  const server::ServerOptions& options = settings.options;
  const Result<std::string>& folder = running.data_folder();
  if (!folder && !options.memory_rooms) return "no room can be made: " + folder.error().message;
  const std::string kept = options.memory_rooms ? "rooms are lost at exit, under --memory-rooms"
                                                : "rooms are kept in " + quoted_path(*folder);
  if (options.check_token) return kept + "; tokens' subjects may write to them";
  if (rules.guests == server::Guests::anyone) return kept + "; anyone may write to them";
  if (rules.guests == server::Guests::local) return kept + "; this machine may write to them";
  return kept + "; nobody may write to them without --jwt-key or --open-rooms";
}

void announce(const ServeSettings& settings, const server::Server& running) {
  const server::ServerOptions& options = settings.options;
  for (const std::string& warning : settings.warnings) server::log_warning(warning);
  server::log_info("serving the stamp " + settings.universe->stamp() + " on " + running.url() +
                   "; workers: " + std::to_string(options.workers) + ", cache: " + std::to_string(*settings.cache_mb) +
                   " MiB, tokens: " + (options.check_token ? "on" : "off"));
  server::log_info(describe_rooms(settings, running));
  if (options.metrics_listen) server::log_info("probes and metrics are on " + running.metrics_url());
  print_line("listening on " + running.url());
  std::fflush(stdout);
  notify_ready();
}

// Gives false where a second signal asks to stop now.
bool serve_until(steady_clock::time_point end) {
  while (const std::optional<platform::Signal> signal = platform::wait_for_signal(end)) {
    if (signal == platform::Signal::stop) return false;
  }
  return true;
}

// Without --watch nothing wakes it.
platform::Signal watch_until_signal(ServeSettings& settings, server::Server& running) {
  while (settings.document_watch) {
    settings.document_watch->follow(settings.universe_flags.rasters().files());
    if (const auto signal = platform::wait_for_signal(steady_clock::now() + DocumentWatch::kInterval)) return *signal;
    if (settings.document_watch->has_changed()) reload_document(settings, running);
  }
  return platform::wait_for_signal();
}

void drain(server::Server& running, milliseconds delay, milliseconds spread) {
  running.begin_draining();
  notify_stopping(delay + spread + kStopTime);
  if (delay + spread == milliseconds::zero()) return;
  server::log_info("draining: unready for " + std::to_string(delay.count()) + " ms, then closing WebSockets over " +
                   std::to_string(spread.count()) + " ms");
  if (!serve_until(steady_clock::now() + delay)) return;
  running.stop_accepting();
  const steady_clock::time_point began = steady_clock::now();
  const milliseconds step = std::max(kShortestSpreadStep, spread / kMostSpreadSteps);
  for (milliseconds passed = step; passed < spread && running.service().websockets.used() > 0; passed += step) {
    if (!serve_until(began + passed)) return;
    running.end_websockets(std::chrono::duration<double>(passed) / spread);
  }
}

Exit serve(Command& command, ServeSettings& settings) {
  platform::exit_on_stop_signal();
  if (const Exit status = settings.resolve(command); status != Exit::done) return status;
  if (kChecksVectorsAtStart &&
      !selftest::check_vectors(selftest::embedded_vectors(), {settings.universe->simd()}).passed) {
    return failed("this build fails its self-test, so it would serve wrong content; 'orrery selftest' says where");
  }

  // Before a GPU's driver starts threads of its own, which would otherwise take them.
  platform::hold_signals();
  const GpuFlags::Started gpu = settings.gpu.start(settings.options.workers);
  if (gpu.status != Exit::done) return gpu.status;
  if (gpu.session) server::log_info("terrain is also made on " + gpu.name);
  settings.options.waiting_workers = gpu.waiting_threads;
  platform::limit_free_memory();
  platform::release_free_memory();  // The self-tests have drawn several bodies' rivers.
  platform::raise_descriptor_limit();
  Result<std::unique_ptr<server::Server>> running = server::Server::start(settings.universe, settings.options);
  if (!running) return failed(running.error().message);
  announce(settings, **running);

  while (watch_until_signal(settings, **running) == platform::Signal::reload) {
    notify_reloading();
    reload(command, settings, **running);
    notify_ready();
  }
  drain(**running, milliseconds(settings.drain_delay_ms), milliseconds(settings.drain_spread_ms));
  server::log_info("shutting down");
  running->reset();
  return Exit::done;
}

}  // namespace

void add_serve(Command& program) {
  const auto settings = std::make_shared<ServeSettings>();
  Command command = program.subcommand("serve", "Serve a universe over HTTP and WebSocket");
  settings->declare(command);
  command.on_run([command, settings]() mutable { return serve(command, *settings); });
}

}  // namespace orrery::cli
