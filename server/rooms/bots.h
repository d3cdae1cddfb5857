// The bots that a room runs for its members. They are no part of its state: the log holds the intents that they give,
// and their orders are stored beside it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "server/rooms/request.h"
#include "server/rooms/storage/store.h"

namespace orrery::server {

// Each order gets one answer: when its bot ends, or when the room closes first.
class RoomBots {
 public:
  struct OwnedIntent {
    std::string owner;
    sim::Intent intent;
  };

  // One that cannot be read is dropped. Nobody waits for the answers of these.
  void resume(const BotMap& stored);
  // It replaces the entity's bot, if there is one.
  void start(const std::shared_ptr<Member>& member, const std::string& owner, RoomRequest::Order order);
  // The bots of the `held` entities wait.
  std::vector<OwnedIntent> act(const sim::World& world, const std::set<std::string>& held);
  // After the step from `tick`, in which their last intents took part.
  void answer_finished(sim::Tick tick);

  // After a reload, since a plan may hold the old ground.
  void plan_afresh();

  // It does nothing where the entity has no bot.
  void stop(const std::string& entity, const Error& reason);
  // The room is closing. The bots stay stored.
  void suspend_all(const Error& reason);

  bool steers(const std::string& entity) const { return jobs_.contains(entity); }
  std::vector<std::string> entities_of(const std::string& owner) const;
  // What has started or ended since `forget_changes`.
  const BotMap& changes() const { return changes_; }
  void forget_changes() { changes_.clear(); }

 private:
  struct Job {
    std::shared_ptr<Member> member;  // Null for one that was resumed.
    std::string owner;
    RoomRequest::Order order;
  };

  std::map<std::string, Job> jobs_;  // By entity.
  BotMap changes_;
};

}  // namespace orrery::server
