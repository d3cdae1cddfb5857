#include <algorithm>

#include "procedural/base/text.h"
#include "sim/bots/orbit_bot.h"
#include "sim/bots/steering.h"
#include "sim/bots/tour.h"
#include "sim/surface.h"

namespace orrery::sim {
namespace {

constexpr double kApproachDeg = 20;  // A ship arrives this far west of its site.

Failure check_stop(const World& world, const TourStop& stop) {
  const Result<std::shared_ptr<const Frame>> frame = world.frames().at(stop.frame);
  if (!frame) return frame.error();
  if (stop.site && !(*frame)->surface().solid())
    return Error{ErrorCode::no_surface, in_quotes((*frame)->name()) + " has no ground; leave the site out to orbit it"};
  if (!(stop.stay_s >= 0)) return Error{ErrorCode::bad_message, "'stay_s' must be 0 or more"};
  if (!stop.altitude_m) return check_site(stop.site);
  const Result<double> radius_m = orbit_radius_m(**frame, *stop.altitude_m);
  return radius_m ? check_site(stop.site) : radius_m.error();
}

Placement arrival_at(const World& world, const TourStop& stop) {
  Placement arrival = {.frame = stop.frame, .orbit = true};
  if (stop.site) {
    arrival.latitude_deg = stop.site->latitude_deg;
    arrival.longitude_deg = stop.site->longitude_deg + (stop.site->longitude_deg < 0 ? 360 : 0) - kApproachDeg;
  } else if (stop.altitude_m) {
    const std::shared_ptr<const Frame> frame = *world.frames().at(stop.frame);
    arrival.altitude_m = frame->surface().altitude_m({*orbit_radius_m(*frame, *stop.altitude_m), 0, 0});
  }
  return arrival;
}

class TourBot final : public Bot {
 public:
  explicit TourBot(Tour tour) : tour_(std::move(tour)) {}

 private:
  enum class Phase : std::uint8_t { setting_out, leaving, flying, staying };

  std::vector<Intent> decide(const World& world) override {
    if (phase_ == Phase::staying) {
      phase_ = Phase::setting_out;
      ++next_;
    }
    if (next_ == tour_.stops.size()) {
      finish();
      return {};
    }
    return phase_ == Phase::setting_out ? set_out(world, tour_.stops[next_]) : fly_leg(world);
  }

  std::vector<Intent> set_out(const World& world, const TourStop& stop) {
    const Entity* ship = world.find(tour_.ship);
    if (ship != nullptr && ship->crashed) {
      finish(gave_up(tour_.ship, "it has crashed"));
      return {};
    }
    // A system is too wide to fly across.
    const bool flies_there = ship != nullptr && ship->frame->text() == stop.frame && ship->frame->body() != nullptr;
    if (flies_there || (ship != nullptr && ship->landed)) {
      phase_ = flies_there ? Phase::flying : Phase::leaving;
      leg_ = flies_there && stop.site ? *landing_bot(tour_.ship, stop.site)
                                      : *orbit_bot(tour_.ship, flies_there ? stop.altitude_m : std::nullopt);
      return fly_leg(world);
    }
    if (!stop.site) stay(world.now());
    const Placement arrival = arrival_at(world, stop);
    if (ship == nullptr) return {{world.now(), tour_.ship, Spawn{arrival}}};
    return {{world.now(), tour_.ship, Jump{arrival}}, {world.now(), tour_.ship, Control{.assist = true}}};
  }

  std::vector<Intent> fly_leg(const World& world) {
    std::vector<Intent> intents = leg_->act(world);
    if (!leg_->done()) {
      sleep_until(leg_->wake_tick());
    } else if (leg_->failure()) {
      finish(Error{leg_->failure()->code, "at stops[" + std::to_string(next_) + "], " + leg_->failure()->message});
    } else if (phase_ == Phase::leaving) {
      phase_ = Phase::setting_out;
    } else {
      stay(world.now());
    }
    return intents;
  }

  void stay(Tick now) {
    phase_ = Phase::staying;
    const double ticks = math::min(math::ceil(tour_.stops[next_].stay_s * kTicksPerSecond), kMaxTick);
    sleep_until(std::min(now + static_cast<Tick>(ticks), kMaxTick));
  }

  Tour tour_;
  std::size_t next_ = 0;
  Phase phase_ = Phase::setting_out;
  std::unique_ptr<Bot> leg_;
};

}  // namespace

Result<std::unique_ptr<Bot>> tour_bot(const World& world, Tour tour) {
  if (Failure failure = check_kind(tour.ship, EntityKind::ship)) return *failure;
  for (std::size_t i = 0; i < tour.stops.size(); ++i) {
    if (const Failure failure = check_stop(world, tour.stops[i]))
      return Error{failure->code, "in the tour, at 'stops[" + std::to_string(i) + "]': " + failure->message};
  }
  return std::unique_ptr<Bot>(std::make_unique<TourBot>(std::move(tour)));
}

}  // namespace orrery::sim
