// What /metrics reports. Every label has a fixed set of values, and all are there from the start. Safe across threads.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "procedural/base/address.h"

namespace orrery::server {

// What is read off the server when it is scraped, and not counted as it happens.
struct Levels {
  std::int64_t connections = 0;
  std::int64_t open_gets = 0;
  std::int64_t open_searches = 0;
  std::int64_t queued_bytes = 0;
  std::int64_t cache_bytes = 0;
  std::int64_t workers = 0;
};

enum class RoomCount : std::uint8_t { ticks, dropped_ticks, intents, refused_intents, snapshots, storage_failures };
enum class RoomLevel : std::uint8_t { open_rooms, members, entities };

class Metrics {
 public:
  Metrics();
  ~Metrics();

  void count_generated(AddressKind kind);
  void count_cache_lookup(bool hit);
  void count_error(ErrorCode code);
  void count(RoomCount what, std::int64_t amount = 1);
  void shift(RoomLevel level, std::int64_t change);

  // In Prometheus's text format.
  std::string report(const Levels& levels);

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace orrery::server
