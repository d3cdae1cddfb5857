#include "client/godot/extension/stream.h"

#include <algorithm>

#include "client/godot/extension/batches.h"

namespace orrery::godot {
namespace {

constexpr int kMaxGenerators = 64;
// How long an idle generator may take to notice that it should stop.
constexpr double kIdleWaitS = 0.05;
constexpr std::chrono::milliseconds kTileWait{50};
// A swap is done within one frame, so this bounds what a frame must do.
constexpr int kEventsInASwap = 12;
// Meshing pauses at this many, which bounds the memory of a stream that nobody reads.
constexpr std::size_t kMaxWaitingChanges = 32;

}  // namespace

NativeClass NativeStream::describe() {
  return {kClassName,
          []() -> NativeObject* { return new NativeStream; },
          {{"open", call_member<NativeStream, &NativeStream::open>},
           {"set_token", call_member<NativeStream, &NativeStream::set_token>},
           {"set_view", call_member<NativeStream, &NativeStream::set_view>},
           {"next_change", call_member<NativeStream, &NativeStream::next_change>},
           {"take_universe", call_member<NativeStream, &NativeStream::take_universe>},
           {"counts", call_member<NativeStream, &NativeStream::counts>},
           {"next_command", call_member<NativeStream, &NativeStream::next_command>},
           {"socket_opened", call_member<NativeStream, &NativeStream::socket_opened>},
           {"socket_received", call_member<NativeStream, &NativeStream::socket_received>},
           {"socket_closed", call_member<NativeStream, &NativeStream::socket_closed>},
           {"fetched", call_member<NativeStream, &NativeStream::fetched>}}};
}

NativeStream::~NativeStream() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  wakes_mesher_.notify_one();
  for (std::thread& thread : threads_) thread.join();
}

template <typename Call>
Variant NativeStream::with_source(const Call& call) {
  if (!source_) throw std::runtime_error("this stream is not open");
  {
    const std::scoped_lock lock(mutex_);
    check(call(source_.get()));
    may_have_events_ = true;
  }
  return true;
}

// A universe or null, whether there is a server, a token or "", and how many threads generate.
Variant NativeStream::open(const Arguments& arguments) {
  if (source_) throw std::runtime_error("this stream is open already");
  given_ = arguments.is_null(0) ? nullptr : arguments.object<NativeUniverse>(0).get();
  const std::string token = arguments.text(2);
  const int generators = arguments.whole(3);
  if (generators < 1 || generators > kMaxGenerators) {
    throw std::runtime_error("the number of threads must be from 1 to " + std::to_string(kMaxGenerators) + ", not " +
                             std::to_string(generators));
  }
  orrery_source_options options{};
  check(orrery_source_options_init(&options));
  options.has_server = arguments.flag(1) ? 1 : 0;
  options.token = token.empty() ? nullptr : token.c_str();
  orrery_source* made = nullptr;
  check(orrery_source_create(given_.get(), &options, &made));
  source_.reset(made);
  if (options.has_server != 0) tile_requests_ = std::make_shared<TileRequests>();
  threads_.emplace_back([this] { mesh(); });
  for (int n = 0; n < generators; ++n) threads_.emplace_back([this] { generate(); });
  return true;
}

Variant NativeStream::set_token(const Arguments& arguments) {
  const std::string token = arguments.text(0);
  return with_source([&](orrery_source* source) { return orrery_source_set_token(source, token.c_str()); });
}

// The body, the camera's position, its field of view and height in pixels, the error allowed, the most patches, the
// first level that is exact, the props' detail, and the level that has grass or -1. It looks every way at once, so that
// turning loads nothing.
Variant NativeStream::set_view(const Arguments& arguments) {
  orrery_ground_view view{};
  check(orrery_ground_view_init(&view));
  const std::string body = arguments.text(0);
  std::ranges::copy(arguments.point(1), view.position_m);
  view.fov_deg = arguments.number(2);
  view.height_px = arguments.number(3);
  view.max_error_px = arguments.number(4);
  view.max_patches = arguments.whole(5);
  orrery_view_content content{};
  content.water = content.biome = 1;
  content.smooth_below_level = arguments.whole(6);
  content.prop_detail = arguments.number(7);
  grass_level_ = arguments.whole(8);
  view.detail_radius_m = grass_level_ >= 0 ? kGrassReachM * content.prop_detail : 0;
  with_source([&](orrery_source* source) {
    ++views_;
    return orrery_source_set_view(source, body.c_str(), &view, &content);
  });
  return views_;
}

Variant NativeStream::next_change(const Arguments& /*arguments*/) {
  Variant change = false;
  const std::scoped_lock lock(mutex_);
  if (!changes_.empty()) {
    change = changes_.front();
    changes_.pop_front();
  }
  return change;
}

Variant NativeStream::take_universe(const Arguments& arguments) {
  const std::scoped_lock lock(mutex_);
  arguments.object<NativeUniverse>(0).set(universe_, tile_requests_);
  return true;
}

Variant NativeStream::counts(const Arguments& /*arguments*/) {
  return Variant::dictionary({{"local_patches", local_patches_.load()}, {"server_patches", server_patches_.load()}});
}

Variant NativeStream::next_command(const Arguments& arguments) {
  orrery_command command{};
  const std::string tiles = tile_requests_ ? tile_requests_->take() : "";
  with_source([&](orrery_source* source) {
    // If it is refused, as while the server is away, whoever lacks them asks again.
    if (!tiles.empty()) orrery_source_fetch_tiles(source, tiles.data(), tiles.size());
    return orrery_source_next_command(source, arguments.number(0), &command);
  });
  if (command.type == ORRERY_COMMAND_NONE) return false;
  const std::string_view text = command.text != nullptr ? std::string_view(command.text, command.size) : "";
  return Variant::dictionary({{"type", command.type}, {"id", command.id}, {"text", text}});
}

Variant NativeStream::socket_opened(const Arguments& /*arguments*/) { return with_source(orrery_source_socket_opened); }

Variant NativeStream::socket_received(const Arguments& arguments) {
  const std::span<const std::uint8_t> message = arguments.bytes(0);
  return with_source([&](orrery_source* source) {
    return orrery_source_socket_received(source, message.data(), message.size(), arguments.flag(1) ? 1 : 0);
  });
}

Variant NativeStream::socket_closed(const Arguments& arguments) {
  return with_source(
      [&](orrery_source* source) { return orrery_source_socket_closed(source, arguments.text(0).c_str()); });
}

Variant NativeStream::fetched(const Arguments& arguments) {
  const std::span<const std::uint8_t> body = arguments.bytes(2);
  return with_source([&](orrery_source* source) {
    return orrery_source_fetched(source, arguments.whole(0), arguments.whole(1), body.data(), body.size());
  });
}

// The main thread never wakes the mesher, which could then take its core. A generator does, even an idle one.
void NativeStream::generate() {
  while (!is_stopping_) {
    std::int32_t worked = 0;
    if (orrery_source_work(source_.get(), kIdleWaitS, &worked) != ORRERY_OK)
      return publish(Variant::dictionary({{"type", "failed"}, {"message", orrery_error_message()}}));
    {
      const std::scoped_lock lock(mutex_);
      may_have_events_ = true;
    }
    wakes_mesher_.notify_one();
  }
}

void NativeStream::mesh() {
  try {
    for (bool has_more = false;; has_more = mesh_some()) {
      std::unique_lock lock(mutex_);
      wakes_mesher_.wait(lock, [&] {
        return is_stopping_ || ((has_more || may_have_events_) && changes_.size() < kMaxWaitingChanges);
      });
      if (is_stopping_) return;
      may_have_events_ = false;
    }
  } catch (const std::exception& failure) {
    publish(Variant::dictionary({{"type", "failed"}, {"message", failure.what()}}));
  }
}

// Returns whether events may be left.
bool NativeStream::mesh_some() {
  orrery_event event{};
  for (int taken = 0; taken < kEventsInASwap; ++taken) {
    {
      const std::scoped_lock lock(mutex_);
      check(orrery_source_next_event(source_.get(), &event));
      view_of_event_ = views_;
    }
    if (event.type == ORRERY_EVENT_NONE) break;
    act_on(event);
  }
  publish_swap();
  return event.type != ORRERY_EVENT_NONE;
}

void NativeStream::act_on(const orrery_event& event) {
  if (scenery_.is_dropping(event.address)) publish_swap();
  switch (event.type) {
    case ORRERY_EVENT_UNIVERSE:
      adopt_universe();
      return publish(Variant::dictionary({{"type", "universe"}}));
    case ORRERY_EVENT_PATCH:
      ++(event.from_server != 0 ? server_patches_ : local_patches_);
      return add_patch(event);
    case ORRERY_EVENT_PROPS:
      return publish(Scenery::add_props(event));
    case ORRERY_EVENT_DROP:
      return scenery_.drop(event.address);
    case ORRERY_EVENT_VIEW_DONE:
      scenery_.stop_waiting();
      publish_swap();
      if (event.is_latest != 0) publish(Variant::dictionary({{"type", "done"}, {"view", view_of_event_}}));
      return;
    case ORRERY_EVENT_MODE:
      return publish(Variant::dictionary({{"type", "mode"}, {"mode", event.mode}, {"reason", event.text}}));
    case ORRERY_EVENT_FAILED:
      throw std::runtime_error(event.text);
    default:  // What is outdated stays until it is replaced or dropped.
      return;
  }
}

// A server's patch may come before the tiles that its mesh needs.
void NativeStream::add_patch(const orrery_event& event) {
  while (!is_stopping_) {
    try {
      return publish(scenery_.add_patch(universe_.get(), event, event.patch.level == grass_level_));
    } catch (const MissingTiles& missing) {
      if (!tile_requests_) throw;
      tile_requests_->add(missing);
      std::this_thread::sleep_for(kTileWait);
    }
  }
}

void NativeStream::adopt_universe() {
  const std::scoped_lock lock(mutex_);
  orrery_universe* universe = nullptr;
  const orrery_status status = orrery_source_universe(source_.get(), &universe);
  if (status == ORRERY_NOT_FOUND)
    throw std::runtime_error("the server keeps its seed private, and meshes and collision need the universe");
  check(status);
  universe_ = share(universe, given_);
}

void NativeStream::publish(const Variant& change) {
  const std::scoped_lock lock(mutex_);
  changes_.push_back(change);
}

void NativeStream::publish_swap() {
  if (const std::optional<Variant> swap = scenery_.swap()) publish(*swap);
}

}  // namespace orrery::godot
