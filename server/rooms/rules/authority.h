// The game's server in a room, and the intents that wait for its verdict. Time is counted in ticks.
#pragma once

#include <memory>
#include <random>
#include <vector>

#include "server/rooms/request.h"
#include "server/rooms/rules/proposal.h"
#include "sim/world.h"

namespace orrery::server {

class Authority {
 public:
  void join(std::shared_ptr<Member> member) { members_.push_back(std::move(member)); }
  void leave(const std::shared_ptr<Member>& member) { std::erase(members_, member); }
  bool includes(const std::shared_ptr<Member>& member) const;

  // Gives the proposal its ask, for the authority that joined last.
  Failure open_ask(Proposal& proposal, sim::Intent completed, sim::Tick deadline);
  // For an ask with no verdict yet: why none can come any more.
  Failure check_pending(const Proposal::Ask& ask, sim::Tick now) const;

 private:
  std::vector<std::shared_ptr<Member>> members_;
  // A verdict may come after its room has closed and opened again, and must not match one of the new asks.
  std::uint32_t last_ask_ = std::random_device()();
};

// After the tick has gone out, so that the authority has seen all that came before each ask.
void send_new_asks(std::vector<Proposal>& waiting, const sim::World& world);
// Accepts the proposal that it answers, or takes that out of `waiting` and refuses it.
void take_verdict(std::vector<Proposal>& waiting, const std::shared_ptr<Member>& member, RoomRequest::Verdict verdict,
                  sim::Tick now);

}  // namespace orrery::server
