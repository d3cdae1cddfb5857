#include "server/stream/get_queue.h"

namespace orrery::server {

void GetQueue::push(const GetMessage& get) {
  auto address = std::make_unique<char[]>(get.address.size() + 1);
  get.address.copy(address.get(), get.address.size());
  Waiting waiting{get.priority, get.id, ++arrivals_, get.encoding == Encoding::packed, std::move(address)};
  by_id_.emplace(get.id, waiting_.insert(waiting_.end(), std::move(waiting)));
}

bool GetQueue::erase(std::uint32_t id) {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return false;
  waiting_.erase(found->second);
  by_id_.erase(found);
  return true;
}

bool GetQueue::set_priority(std::uint32_t id, std::int32_t priority) {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return false;
  auto node = waiting_.extract(found->second);
  node.value().priority = priority;
  found->second = waiting_.insert(std::move(node)).position;
  return true;
}

GetMessage GetQueue::pop() {
  const Waiting& top = *waiting_.begin();
  GetMessage get{top.id, top.address.get(), top.priority, top.packed ? Encoding::packed : Encoding::raw};
  erase(get.id);
  return get;
}

std::vector<std::uint32_t> GetQueue::clear() {
  std::vector<std::uint32_t> ids;
  ids.reserve(size());
  for (const Waiting& waiting : waiting_) ids.push_back(waiting.id);
  by_id_.clear();
  waiting_.clear();
  return ids;
}

}  // namespace orrery::server
