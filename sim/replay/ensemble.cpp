#include "sim/replay/ensemble.h"

#include <algorithm>
#include <utility>

namespace orrery::sim {

void Ensemble::add_watcher(std::shared_ptr<Watcher> watcher) { watchers_.push_back({std::move(watcher)}); }

void Ensemble::remove_watcher(const Watcher* watcher) {
  std::erase_if(watchers_, [&](const Watching& watching) { return watching.watcher.get() == watcher; });
}

Failure Ensemble::run(World& world, Tick to, const std::function<bool()>& finished) {
  const auto is_over = [&] { return world.now() >= to || (finished && finished()); };
  for (;;) {
    if (Failure failure = look(world)) return failure;
    if (is_over()) return std::nullopt;
    if (Failure failure = world.tick(gather(world))) return failure;
    const Tick next = std::min(to, wake_tick());
    if (next <= world.now() || is_over()) continue;
    if (Failure failure = world.advance(next)) return failure;
  }
}

std::vector<Intent> Ensemble::act(const World& world) {
  show(world);
  return gather(world).intents();
}

Tick Ensemble::wake_tick() const {
  Tick wake = kMaxTick;
  for (const std::shared_ptr<Actor>& actor : actors_) wake = std::min(wake, actor->wake_tick());
  for (const Watching& watching : watchers_)
    wake = std::min(wake, watching.seen < 0 ? 0 : watching.watcher->next_look());
  return wake;
}

Failure Ensemble::look(const World& world) {
  show(world);
  return std::exchange(failure_, std::nullopt);
}

void Ensemble::show(const World& world) {
  for (Watching& watching : watchers_) {
    if (std::exchange(watching.seen, world.now()) == world.now()) continue;
    Failure failure = watching.watcher->look(world);
    if (!failure_) failure_ = std::move(failure);
  }
}

Batch Ensemble::gather(const World& world) {
  Batch batch(world);
  for (const std::shared_ptr<Actor>& actor : actors_) {
    if (actor->wake_tick() > world.now()) continue;
    for (const Intent& intent : actor->act(world)) batch.add(intent);
  }
  for (const Watching& watching : watchers_) watching.watcher->note(batch.intents());
  return batch;
}

}  // namespace orrery::sim
