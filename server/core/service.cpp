#include "server/core/service.h"

#include <algorithm>

#include "procedural/base/text.h"
#include "procedural/document/schema.h"
#include "procedural/stamp.h"
#include "procedural/system/sol.h"
#include "protocol/server_messages.h"
#include "server/core/stopwatch.h"

namespace orrery::server {
namespace {

Edition edition_of(std::shared_ptr<const Universe> universe, const ServiceOptions& options) {
  const Json description = Json::object({{"generation", generation_json()},
                                         {"limits", to_json(options.limits)},
                                         {"protocol", kProtocolVersion},
                                         {"seed", options.private_seed ? Json() : Json(universe->inputs().seed)},
                                         {"stamp", universe->stamp()}});
  // A universe's first hash takes milliseconds, which no socket's thread should spend.
  static_cast<void>(universe->hashes(Address::of_body(SystemId::named(std::string(kSolId)), BodyId::top(0))));
  return {std::move(universe), description, write_server_message(WelcomeMessage{description})};
}

}  // namespace

Service::Service(std::shared_ptr<const Universe> served, ServiceOptions chosen)
    : options(std::move(chosen)),
      scheduler(cache, long_job_workers() / 2, sketch_workers() / 2),
      edition_(std::make_shared<const Edition>(edition_of(std::move(served), options))),
      current_(edition_.get()) {}

SharedEdition Service::edition() const {
  const std::lock_guard lock(edition_mutex_);
  return edition_;
}

SharedEdition Service::next_edition(std::shared_ptr<const Universe> universe) const {
  const SharedEdition present = edition();
  Edition next = edition_of(std::move(universe), options);
  next.previous_stamp = present->stamp();
  next.change = change_between(*present->universe, *next.universe);
  return std::make_shared<const Edition>(std::move(next));
}

void Service::publish(SharedEdition next) {
  const SharedEdition present = edition();
  if (!options.private_seed) past_documents.add(present->stamp(), document_of(*present->universe));
  const std::lock_guard lock(edition_mutex_);
  edition_ = std::move(next);
  current_ = edition_.get();
}

// At least two, since one client may use only half of them.
int Service::long_job_workers() const { return std::max(2, options.workers / 2); }
int Service::sketch_workers() const { return std::max(2, options.workers); }

SharedContent Service::cached(std::string_view key, Encoding encoding) {
  SharedContent content = cache.find(key, encoding);
  metrics.count_cache_lookup(content != nullptr);
  return content;
}

Result<std::vector<SharedContent>> Service::generate(const Universe& universe, std::span<const Address> addresses) {
  const Stopwatch stopwatch;
  Result<std::vector<std::string>> all =
      options.generate ? std::vector<std::string>() : universe.bytes_in_one_pass(addresses);
  for (std::size_t i = 0; options.generate && i < addresses.size(); ++i) {
    Result<std::string> bytes = options.generate(addresses[i]);
    if (!bytes) return bytes.error();
    all->push_back(*std::move(bytes));
  }
  if (!all) return all.error();
  const double seconds_each = stopwatch.seconds() / static_cast<double>(addresses.size());
  std::vector<SharedContent> contents;
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    metrics.count_generated(addresses[i].kind, seconds_each);
    contents.push_back(share(std::move((*all)[i]), content_kind_of(addresses[i])));
  }
  return contents;
}

Work Service::work_for(const Edition& edition, const Address& address, std::string key, Encoding encoding,
                       std::span<const Layer> expected) {
  const bool needs_sketch =
      address.kind >= AddressKind::place && !options.generate && !edition.universe->keeps_terrain(address);
  // A request of another edition may join this job. Its key says that it wants the same bytes.
  const auto make = [this, universe = edition.universe, needs_sketch](std::span<const std::string> keys) {
    std::vector<Address> addresses;
    for (const std::string& part : keys) addresses.push_back(*parse_address(name_in_key(part)));
    const auto run = [&] { return generate(*universe, addresses); };
    if (!needs_sketch || universe->keeps_terrain(addresses.front())) return run();
    return sketchers_.run(to_string(addresses.front().body_address()), run);
  };
  Pass pass = {key, make};
  if (const std::optional<Address> patch = pass_of(address)) {
    // Either layer costs nearly as much as both, and whoever wants one mostly wants the other.
    static constexpr std::array kBoth = {Layer::water, Layer::biome};
    if (address.kind == AddressKind::layer) expected = kBoth;
    const std::string hash(hash_in_key(key));
    for (const Layer layer : expected) pass.expected.push_back(hash + to_string(patch->with_layer(layer)));
    pass.key = hash + to_string(*patch);
  }
  return {std::move(key), {}, encoding, Lane::content, std::move(pass), needs_sketch};
}

std::string Service::metrics_report() {
  const std::shared_ptr<const Universe> universe = edition()->universe;
  return metrics.report({.stamp = universe->stamp(),
                         .simd = name_of(universe->simd()),
                         .is_ready = is_ready(),
                         .connections = connections.used(),
                         .connections_limit = connections.limit(),
                         .websockets = websockets.used(),
                         .open_gets = open_gets.used(),
                         .open_searches = searches.used(),
                         .queued_bytes = queued_bytes.used(),
                         .cache_bytes = static_cast<std::int64_t>(cache.size_bytes()),
                         .cache_limit_bytes = static_cast<std::int64_t>(options.cache_bytes),
                         .cache_evictions = cache.evictions(),
                         .sketch_bytes = static_cast<std::int64_t>(universe->kept_terrain_bytes()),
                         .workers = options.workers,
                         .queue_depths = scheduler.queue_depths()});
}

SharedContent document_of(const Universe& universe) {
  const Json& document = universe.inputs().document;
  return share(document.is_null() ? Json().set("version", kDocumentVersion).canonical() : document.canonical());
}

Error shutting_down_error() { return {ErrorCode::shutting_down, "the server is shutting down; connect again shortly"}; }

Error stale_stamp_error(std::string_view asked, const Universe& universe) {
  return {ErrorCode::stale_stamp, "this server's stamp is " + universe.stamp() + ", not " + in_quotes(asked)};
}

}  // namespace orrery::server
