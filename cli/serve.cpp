#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <memory>
#include <mutex>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/settings_file.h"
#include "cli/token_flags.h"
#include "cli/universe_flags.h"
#include "procedural/base/text.h"
#include "server/access/origins.h"
#include "server/core/log.h"
#include "server/cpu_quota.h"
#include "server/server.h"

namespace orrery::cli {
namespace {

constexpr double kMaxServerThreads = 1024;
constexpr double kMaxCacheMb = 1 << 24;
constexpr double kMaxLimitSetting = 1e12;
// One thread sends what several generate.
constexpr int kCoresPerIoThread = 4;

struct ServeFlags {
  UniverseFlags universe;
  TokenFlags tokens;
  server::ServerOptions options;
  std::optional<std::string> config;
  std::optional<std::string> seed_file;
  std::optional<std::int64_t> workers;
  std::optional<std::int64_t> io_threads;
  std::int64_t cache_mb = static_cast<std::int64_t>(options.cache_bytes >> 20);
  std::optional<std::string> tls_cert;
  std::optional<std::string> tls_key;
  std::vector<std::string> origins;
  std::string log_level = "info";
};

// The rules that the server's threads check tokens by, and that a reload replaces.
class CurrentTokenRules {
 public:
  std::shared_ptr<const server::TokenRules> get() const {
    const std::lock_guard lock(mutex_);
    return rules_;
  }
  Failure read(const TokenFlags& flags) {
    Result<server::TokenRules> rules = flags.read(server::KeyUse::verifying);
    if (!rules) return rules.error();
    const std::lock_guard lock(mutex_);
    rules_ = std::make_shared<const server::TokenRules>(*std::move(rules));
    return std::nullopt;
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const server::TokenRules> rules_;
};

Result<server::TlsIdentity> read_tls_identity(const ServeFlags& flags) {
  const Result<std::string> chain = read_secret_file(*flags.tls_cert);
  if (!chain) return Error{chain.error().code, "--tls-cert: " + chain.error().message};
  const Result<std::string> key = read_secret_file(*flags.tls_key);
  if (!key) return Error{key.error().code, "--tls-key: " + key.error().message};
  return server::TlsIdentity{*chain, *key};
}

// Blocked before any thread starts, they wait for `sigwait`, so one that comes during start-up is not lost.
sigset_t block_server_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// Most systems start a process with 1,024 descriptors and let it ask for more.
void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

UniverseFlags::Opened open_served_universe(Command& command, const ServeFlags& flags) {
  const SettingSource seed_source = command.source_of("seed");
  const SettingSource file_source = command.source_of("seed-file");
  std::optional<std::string> seed;
  if (flags.seed_file && file_source >= seed_source) {
    const Result<std::string> text = read_secret_file(*flags.seed_file);
    if (!text) return {nullptr, failed("--seed-file: " + text.error().message)};
    seed = *text;
    if (file_source > seed_source) command.forget("seed");
    command.fill("seed", {*seed});
  }
  UniverseFlags::Opened opened = flags.universe.open();
  if (!opened.universe) return opened;
  if (seed && *seed != opened.universe->inputs().seed) {
    return {nullptr, called_wrongly("--seed-file and --seed give different seeds; keep one")};
  }
  if (flags.options.private_seed) {
    const Failure weak = server::check_private_seed(opened.universe->inputs().seed);
    if (weak) return {nullptr, called_wrongly(weak->message)};
  }
  return opened;
}

void reload(server::Server& running, const ServeFlags& flags, CurrentTokenRules& rules) {
  const auto log_outcome = [](const std::string& what, const Failure& failure) {
    failure ? server::log_error("kept the old " + what + ": " + failure->message)
            : server::log_info("reloaded the " + what);
  };
  if (flags.tls_cert) {
    const Result<server::TlsIdentity> identity = read_tls_identity(flags);
    log_outcome("TLS certificate", identity ? running.replace_tls(*identity) : identity.error());
  }
  if (running.service().needs_token()) log_outcome("token keys", rules.read(flags.tokens));
}

std::string describe_rooms(const server::ServerOptions& options, server::RoomRules rules) {
  const std::string kept = options.data_dir ? "rooms are kept in " + in_quotes(*options.data_dir)
                                            : "rooms are lost at exit, since there is no --data-dir";
  if (options.check_token) return kept + "; tokens' subjects may write to them";
  if (rules.guests == server::Guests::anyone) return kept + "; anyone may write to them";
  if (rules.guests == server::Guests::local) return kept + "; this machine may write to them";
  return kept + "; nobody may write to them without --jwt-key or --open-rooms";
}

Exit serve(Command& command, ServeFlags& flags) {
  const sigset_t signals = block_server_signals();
  if (const Failure failure = flags.config ? apply_config_file(command, *flags.config) : std::nullopt) {
    return failed(failure->message);
  }
  // A deployment that has lost one of these values must not start without its protection.
  if (const std::optional<std::string> variable = command.empty_variable(
          {"jwt-key", "tls-cert", "tls-key", "allow-origin", "seed-file", "private-seed", "data-dir"})) {
    return failed(*variable + " is empty; give it a value, or unset it to serve without it");
  }
  server::set_log_level(flags.log_level);
  server::ServerOptions& options = flags.options;
  options.workers = static_cast<int>(flags.workers.value_or(server::usable_cores()));
  options.io_threads =
      static_cast<int>(flags.io_threads.value_or(std::max(1, server::usable_cores() / kCoresPerIoThread)));
  options.cache_bytes = static_cast<std::size_t>(flags.cache_mb) << 20;
  if (options.limits.ping_interval_ms >= options.limits.idle_timeout_ms) {
    return called_wrongly("--idle-timeout-ms must be longer than --ping-interval-ms, so that a pong can come in time");
  }
  for (const std::string& list : flags.origins) {
    for (const std::string& typed : comma_separated(list)) {
      const Result<std::string> origin = server::normalize_origin(typed);
      if (!origin) return called_wrongly("--allow-origin: " + origin.error().message);
      options.allowed_origins.push_back(*origin);
    }
  }
  if (flags.tls_cert.has_value() != flags.tls_key.has_value())
    return called_wrongly("--tls-cert and --tls-key go together");
  if (flags.tls_cert) {
    Result<server::TlsIdentity> identity = read_tls_identity(flags);
    if (!identity) return failed(identity.error().message);
    options.tls = *std::move(identity);
  }
  CurrentTokenRules rules;
  if (const Failure failure = rules.read(flags.tokens)) return failed(failure->message);
  if (options.edge_checks_tokens && rules.get()->keys.empty()) {
    return failed("--edge-checks-tokens: tokens need a key here too: give --jwt-key FILE, or set ORRERY_JWT_SECRET");
  }
  if (options.open_rooms && !rules.get()->keys.empty()) {
    return called_wrongly("--open-rooms is for a server without tokens; drop it, or the token key");
  }
  if (!rules.get()->keys.empty()) {
    options.check_token = [&rules](std::string_view token, std::int64_t now_unix_ms) {
      return server::check_token(*rules.get(), token, now_unix_ms);
    };
  }
  const UniverseFlags::Opened opened = open_served_universe(command, flags);
  if (!opened.universe) return opened.status;

  raise_descriptor_limit();
  const Result<std::unique_ptr<server::Server>> running = server::Server::start(opened.universe, options);
  if (!running) {
    const Error& error = running.error();
    return error.code == ErrorCode::bad_message ? called_wrongly(error.message) : failed(error.message);
  }
  server::log_info("serving the stamp " + opened.universe->stamp() + "; workers: " + std::to_string(options.workers) +
                   ", cache: " + std::to_string(flags.cache_mb) +
                   " MiB, tokens: " + (options.check_token ? "on" : "off"));
  server::log_info(describe_rooms(options, (*running)->room_rules()));
  print_line("listening on " + (*running)->url());
  std::fflush(stdout);

  for (int signal = 0; sigwait(&signals, &signal) == 0 && signal == SIGHUP;) reload(**running, flags, rules);
  server::log_info("shutting down");
  return Exit::done;
}

void declare_limits(Command& command, server::Limits& limits) {
  for (const server::LimitRow& row : server::limit_rows()) {
    if (row.least == 0) continue;
    std::string name = "--" + std::string(row.name);
    std::replace(name.begin(), name.end(), '_', '-');
    command.option(name, limits.*row.value, std::string(row.meaning))
        .within(static_cast<double>(row.least), kMaxLimitSetting);
  }
}

}  // namespace

void add_serve(Command& program) {
  const auto flags = std::make_shared<ServeFlags>();
  Command command = program.subcommand("serve", "Serve a universe over HTTP and WebSocket");
  command.option("--listen", flags->options.listen, "Where to listen. Port 0 picks a free one").value_name("HOST:PORT");
  command.option("--workers", flags->workers, "Threads that generate; by default one for each core that it may use")
      .within(1, kMaxServerThreads);
  command.option("--io-threads", flags->io_threads, "Threads for the sockets; by default one for every four cores")
      .within(1, kMaxServerThreads);
  command.option("--cache-mb", flags->cache_mb, "The cache's size in MiB; 0 turns it off").within(0, kMaxCacheMb);
  command.option("--config", flags->config, "A TOML file of these options, which flags and the environment override")
      .value_name("FILE");
  command.option("--log-level", flags->log_level, "The least that is logged")
      .one_of({"info", "warning", "error", "off"});
  flags->universe.declare(command);
  command.option("--seed-file", flags->seed_file, "A file that holds the seed").value_name("FILE");
  command.flag("--private-seed", flags->options.private_seed, "Give the seed to nobody; it must be long and random");
  command.option("--tls-cert", flags->tls_cert, "The certificate chain as PEM; SIGHUP reads it again")
      .value_name("FILE");
  command.option("--tls-key", flags->tls_key, "Its private key as PEM").value_name("FILE");
  flags->tokens.declare(command);
  command.flag("--edge-checks-tokens", flags->options.edge_checks_tokens,
               "Let shared caches keep content, since the CDN in front checks tokens itself");
  command
      .option("--allow-origin", flags->origins, "Web origins that may connect, with commas between; by default all may")
      .value_name("ORIGIN");
  command.option("--data-dir", flags->options.data_dir, "Where rooms are kept; without it they are lost at exit")
      .value_name("FOLDER");
  command.flag("--open-rooms", flags->options.open_rooms, "Let anyone who can connect write to rooms, with no token");
  declare_limits(command, flags->options.limits);
  command.on_run([command, flags]() mutable { return serve(command, *flags); });
}

}  // namespace orrery::cli
