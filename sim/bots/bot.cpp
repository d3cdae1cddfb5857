#include "sim/bots/bot.h"

namespace orrery::sim {

std::vector<Intent> Bot::act(const World& world) {
  return world.now() < wake_tick() ? std::vector<Intent>() : decide(world);
}

void Bot::finish(Failure failure) {
  done_ = true;
  failure_ = std::move(failure);
}

}  // namespace orrery::sim
