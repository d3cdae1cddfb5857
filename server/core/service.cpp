#include "server/core/service.h"

#include <algorithm>

#include "procedural/base/text.h"
#include "procedural/stamp.h"
#include "protocol/server_messages.h"
#include "server/core/stopwatch.h"

namespace orrery::server {
namespace {

Json describe_universe(const Universe& universe, const ServiceOptions& options) {
  return Json::object({{"generation", generation_json()},
                       {"limits", to_json(options.limits)},
                       {"protocol", kProtocolVersion},
                       {"seed", options.private_seed ? Json() : Json(universe.inputs().seed)},
                       {"stamp", universe.stamp()}});
}

}  // namespace

Service::Service(std::shared_ptr<const Universe> served, ServiceOptions chosen)
    : universe(std::move(served)),
      options(std::move(chosen)),
      description(describe_universe(*universe, options)),
      welcome(write_server_message(WelcomeMessage{description})),
      scheduler(cache, long_job_workers() / 2) {}

// At least two, since one client may use only half of them.
int Service::long_job_workers() const { return std::max(2, options.workers / 2); }

SharedContent Service::cached(std::string_view key, Encoding encoding) {
  SharedContent content = cache.find(key, encoding);
  metrics.count_cache_lookup(content != nullptr);
  return content;
}

Work Service::work_for(Address address, std::string text, Encoding encoding) {
  auto make = [this, address = std::move(address)](const ShouldStop&) -> Outcome {
    const Stopwatch stopwatch;
    Result<std::string> bytes = options.generate ? options.generate(address) : universe->bytes(address);
    if (!bytes) return bytes.error();
    metrics.count_generated(address.kind, stopwatch.seconds());
    return share(*std::move(bytes), address.kind == AddressKind::patch ? ContentKind::patch : ContentKind::json);
  };
  return {std::move(text), std::move(make), encoding};
}

std::string Service::metrics_report() {
  return metrics.report({.is_ready = is_ready(),
                         .connections = connections.used(),
                         .connections_limit = connections.limit(),
                         .websockets = websockets.used(),
                         .open_gets = open_gets.used(),
                         .open_searches = searches.used(),
                         .queued_bytes = queued_bytes.used(),
                         .cache_bytes = static_cast<std::int64_t>(cache.size_bytes()),
                         .cache_limit_bytes = static_cast<std::int64_t>(options.cache_bytes),
                         .cache_evictions = cache.evictions(),
                         .workers = options.workers,
                         .queue_depths = scheduler.queue_depths()});
}

Error shutting_down_error() { return {ErrorCode::shutting_down, "the server is shutting down; connect again shortly"}; }

Error stale_stamp_error(std::string_view asked, const Universe& universe) {
  return {ErrorCode::stale_stamp, "this server's stamp is " + universe.stamp() + ", not " + in_quotes(asked)};
}

}  // namespace orrery::server
