// What all connections share: the universe, the cache, the scheduler, the budgets and the rules of access.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "protocol/content_encoding.h"
#include "server/access/grant.h"
#include "server/access/proxies.h"
#include "server/access/sites.h"
#include "server/core/clients.h"
#include "server/core/edition.h"
#include "server/core/first_comers.h"
#include "server/core/metrics.h"
#include "server/core/moment.h"
#include "server/core/past_documents.h"

namespace orrery::server {

struct ServiceOptions {
  int workers = 1;
  int waiting_workers = 0;  // More for content, which spend their time waiting for a GPU.
  std::size_t cache_bytes = std::size_t{256} << 20;
  Limits limits;
  // Gives an address's canonical bytes, on a worker. By default it is the universe's own.
  std::function<Result<std::string>(const Address&)> generate;

  // Without it, no token is needed. It is called from many threads.
  std::function<Result<Grant>(std::string_view token, std::int64_t now_unix_ms)> check_token;
  bool edge_checks_tokens = false;           // Shared caches may keep content although it needs a token.
  std::vector<std::string> allowed_origins;  // Both lists are normalized. See SitePolicy.
  std::vector<std::string> allowed_hosts;
  bool private_seed = false;
  std::vector<IpNetwork> trusted_proxies;
  // HOST:PORT of a second port, for the probes and the metrics. The first then gives no metrics.
  std::optional<std::string> metrics_listen;
};

class Service {
 public:
  Service(std::shared_ptr<const Universe> served, ServiceOptions chosen);

  bool needs_token() const { return static_cast<bool>(options.check_token); }
  bool is_ready() const { return !draining && !shutting_down; }
  // For the lane of selections, and for that of searches.
  int long_job_workers() const;
  int sketch_workers() const;

  // The one that is served now.
  SharedEdition edition() const;
  // It takes no lock, so a connection may ask before every message.
  bool is_current(const Edition& edition) const { return &edition == current_; }
  // The two steps of a reload, which one thread at a time may take. The first changes nothing.
  SharedEdition next_edition(std::shared_ptr<const Universe> universe) const;
  void publish(SharedEdition next);

  // Null if it is not in the cache.
  SharedContent cached(std::string_view key, Encoding encoding);
  // `key` is the address's in that edition. If it is a patch's, `expected` are the layers that the asker will want too.
  Work work_for(const Edition& edition, const Address& address, std::string key, Encoding encoding,
                std::span<const Layer> expected = {});

  std::string metrics_report();

  const ServiceOptions options;
  const Limits& limits = options.limits;

  // For the clients' port and for that of the metrics. They change only before the first connection.
  SitePolicy sites{options.allowed_origins, options.allowed_hosts, !options.allowed_hosts.empty()};
  SitePolicy monitor_sites{{}, options.allowed_hosts};

  Metrics metrics;
  Budget connections{limits.max_connections};
  Budget websockets{limits.max_connections};
  Budget monitors{kMaxMonitorConnections};
  Budget searches{limits.max_searches};
  Budget open_gets{limits.max_open_gets};
  Budget queued_bytes{limits.max_queued_bytes};
  ClientTable peers{limits, limits.max_connections_per_ip};
  ClientTable subjects{limits, limits.max_connections_per_subject};
  Cache cache{options.cache_bytes};
  Scheduler scheduler;
  PastDocuments past_documents;

  std::function<void()> on_connection = [] {};  // Set before any port listens.
  std::atomic<std::uint64_t> last_connection_number = 0;
  std::atomic<bool> draining = false;  // It still serves, but wants no new clients.
  std::atomic<bool> shutting_down = false;

 private:
  Result<std::vector<SharedContent>> generate(const Universe& universe, std::span<const Address> addresses);

  FirstComers sketchers_;
  mutable std::mutex edition_mutex_;
  SharedEdition edition_;
  std::atomic<const Edition*> current_;
};

// As JSON that `--universe` reads.
SharedContent document_of(const Universe& universe);

Error shutting_down_error();
// For a client that asked for the universe of stamp `asked`.
Error stale_stamp_error(std::string_view asked, const Universe& universe);

}  // namespace orrery::server
