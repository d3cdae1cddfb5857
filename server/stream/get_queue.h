// A connection's gets whose work has not started, by priority and then in order of arrival.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <unordered_map>
#include <vector>

#include "protocol/client_messages.h"

namespace orrery::server {

class GetQueue {
 public:
  bool empty() const { return waiting_.empty(); }
  std::size_t size() const { return waiting_.size(); }
  bool contains(std::uint32_t id) const { return by_id_.contains(id); }

  // The id must be new, and the address valid.
  void push(const GetMessage& get);
  // Both give whether the id was there.
  bool erase(std::uint32_t id);
  bool set_priority(std::uint32_t id, std::int32_t priority);

  std::int32_t top_priority() const { return waiting_.begin()->priority; }
  GetMessage pop();
  // Gives the ids that it held.
  std::vector<std::uint32_t> clear();

 private:
  // A server may hold millions of these, so each is kept to three words and its text.
  struct Waiting {
    std::int32_t priority;
    std::uint32_t id;
    std::uint64_t arrival : 63;
    std::uint64_t packed : 1;
    std::unique_ptr<char[]> address;

    bool operator<(const Waiting& other) const {
      return priority != other.priority ? priority > other.priority : arrival < other.arrival;
    }
  };

  // Clients choose the ids, and under the standard hash could put them all in one bucket.
  struct SaltedHash {
    std::uint32_t salt;
    std::size_t operator()(std::uint32_t id) const noexcept { return avalanche(id ^ salt); }
  };

  std::set<Waiting> waiting_;
  std::unordered_map<std::uint32_t, std::set<Waiting>::iterator, SaltedHash> by_id_{
      0, SaltedHash{static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(this))}};
  std::uint64_t arrivals_ = 0;
};

}  // namespace orrery::server
