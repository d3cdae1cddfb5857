// Everyone who takes part in a run or watches it, as one actor: bots, a log, a recorder, a scenario's judge.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sim/actor.h"

namespace orrery::sim {

class Watcher {
 public:
  virtual ~Watcher() = default;

  // Sees the world before a tick's intents: at the start, at `next_look`, wherever else the run stops, and at the end.
  virtual Failure look(const World& world) = 0;
  virtual Tick next_look() const = 0;
  // The intents accepted for the tick that it last saw.
  virtual void note(std::span<const Intent> /*accepted*/) {}
};

class Ensemble : public Actor {
 public:
  // Actors act in the order added. An intent of theirs that the world refuses is left out.
  void add_actor(std::shared_ptr<Actor> actor) { actors_.push_back(std::move(actor)); }
  void add_watcher(std::shared_ptr<Watcher> watcher);
  void remove_watcher(const Watcher* watcher);

  // Runs up to tick `to`, or until `finished` says so, and stops at a watcher's first failure.
  Failure run(World& world, Tick to, const std::function<bool()>& finished = {});

  // Under a Driver, which cannot be stopped, call `look` after each frame. It gives a failure once.
  std::vector<Intent> act(const World& world) override;
  Tick wake_tick() const override;
  Failure look(const World& world);

 private:
  struct Watching {
    std::shared_ptr<Watcher> watcher;
    Tick seen = -1;
  };

  void show(const World& world);
  Batch gather(const World& world);

  std::vector<std::shared_ptr<Actor>> actors_;
  std::vector<Watching> watchers_;
  Failure failure_;
};

}  // namespace orrery::sim
