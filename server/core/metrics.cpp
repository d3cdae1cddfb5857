#include "server/core/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <vector>

namespace orrery::server {
namespace {

using Counters = std::vector<prometheus::Counter*>;

template <typename Enum>
Counters counters_by(prometheus::Family<prometheus::Counter>& family, const std::string& label, Enum last) {
  Counters counters;
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    counters.push_back(&family.Add({{label, std::string(name_of(static_cast<Enum>(i)))}}));
  }
  return counters;
}

}  // namespace

struct Metrics::Series {
  prometheus::Family<prometheus::Counter>& counter(const std::string& name, const std::string& help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  prometheus::Gauge& gauge(const std::string& name, const std::string& help) {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add({});
  }

  prometheus::Registry registry;
  Counters generated =
      counters_by(counter("orrery_generated_total", "Addresses really generated"), "kind", AddressKind::prop);
  Counters errors = counters_by(counter("orrery_errors_total", "Errors sent to clients"), "code", ErrorCode::internal);
  prometheus::Counter& cache_hits = counter("orrery_cache_hits_total", "Requests answered from the cache").Add({});
  prometheus::Counter& cache_misses = counter("orrery_cache_misses_total", "Requests that went to a worker").Add({});
  prometheus::Gauge& connections = gauge("orrery_connections", "Open connections");
  prometheus::Gauge& open_gets = gauge("orrery_open_gets", "Gets and HTTP requests not yet answered");
  prometheus::Gauge& open_searches = gauge("orrery_open_searches", "Skies and finds not yet answered");
  prometheus::Gauge& queued_bytes = gauge("orrery_queued_bytes", "Memory held for clients, the cache aside");
  prometheus::Gauge& cache_bytes = gauge("orrery_cache_bytes", "Memory held by the cache");
  prometheus::Gauge& workers = gauge("orrery_workers", "Threads that generate content");
  // In the order of their enumerations.
  Counters room_counts = {
      &counter("orrery_room_ticks_total", "Ticks that rooms have run").Add({}),
      &counter("orrery_room_dropped_ticks_total", "Ticks of wall time that rooms were too slow to run").Add({}),
      &counter("orrery_room_intents_total", "Intents that rooms accepted").Add({}),
      &counter("orrery_room_refused_intents_total", "Intents that were refused").Add({}),
      &counter("orrery_room_snapshots_total", "Snapshots sent to members").Add({}),
      &counter("orrery_room_storage_failures_total", "Writes to a room's database that failed").Add({}),
  };
  std::vector<prometheus::Gauge*> room_levels = {
      &gauge("orrery_open_rooms", "Rooms that have members"),
      &gauge("orrery_room_members", "Connections in rooms"),
      &gauge("orrery_room_entities", "Entities in open rooms"),
  };
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {}
Metrics::~Metrics() = default;

void Metrics::count_generated(AddressKind kind) { series_->generated[static_cast<std::size_t>(kind)]->Increment(); }
void Metrics::count_cache_lookup(bool hit) { (hit ? series_->cache_hits : series_->cache_misses).Increment(); }
void Metrics::count_error(ErrorCode code) { series_->errors[static_cast<std::size_t>(code)]->Increment(); }

void Metrics::count(RoomCount what, std::int64_t amount) {
  series_->room_counts[static_cast<std::size_t>(what)]->Increment(static_cast<double>(amount));
}

void Metrics::shift(RoomLevel level, std::int64_t change) {
  series_->room_levels[static_cast<std::size_t>(level)]->Increment(static_cast<double>(change));
}

std::string Metrics::report(const Levels& levels) {
  series_->connections.Set(static_cast<double>(levels.connections));
  series_->open_gets.Set(static_cast<double>(levels.open_gets));
  series_->open_searches.Set(static_cast<double>(levels.open_searches));
  series_->queued_bytes.Set(static_cast<double>(levels.queued_bytes));
  series_->cache_bytes.Set(static_cast<double>(levels.cache_bytes));
  series_->workers.Set(static_cast<double>(levels.workers));
  return prometheus::TextSerializer().Serialize(series_->registry.Collect());
}

}  // namespace orrery::server
