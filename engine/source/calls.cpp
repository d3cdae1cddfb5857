// The C interface of a source: its arguments, and the lock that its threads share.
#include <condition_variable>
#include <mutex>

#include "engine/boundary.h"
#include "engine/source/source.h"
#include "engine/views.h"

using namespace orrery;
using namespace orrery::c;

// Bindings in other languages rely on these.
static_assert(sizeof(orrery_view_content) == 56);
static_assert(sizeof(void*) != 8 ||
              (sizeof(orrery_source_options) == 88 && sizeof(orrery_command) == 24 && sizeof(orrery_event) == 120));

struct orrery_source {
  Source core;
  std::mutex mutex = {};
  std::condition_variable has_news = {};
  // The engine's own thread has these, and the pointers into them.
  Command command = {};
  Event event = {};
  std::shared_ptr<const Universe> announced = {};
};

namespace {

constexpr std::int32_t kUsualCreditBytes = 512 << 10;
constexpr double kUsualTimeoutS = 10;
constexpr double kLongestWaitS = 60;
constexpr double kLongestTimeoutS = 3600;
constexpr double kLatestTimeS = 4e9;  // Unix time passes, and nanoseconds do not overflow.
constexpr std::size_t kMaxTokenBytes = 16384;

Duration duration_of(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

// Any call may have made a job. One worker is woken, and wakes the next if it finds one.
template <typename Work>
orrery_status with_source(orrery_source* source, std::initializer_list<Pointer> pointers, const Work& work) {
  return enter({{"source", source}}, [&]() -> orrery_status {
    if (const orrery_status status = check_pointers(pointers)) return status;
    std::unique_lock lock(source->mutex);
    const orrery_status status = work(source->core);
    lock.unlock();
    source->has_news.notify_one();
    return status;
  });
}

template <typename Work>
orrery_status with_link(orrery_source* source, std::initializer_list<Pointer> pointers, const Work& work) {
  return with_source(source, pointers, [&](Source& core) -> orrery_status {
    if (core.link() == nullptr) return fail(ORRERY_BAD_ARGUMENT, "this source was created with no server");
    work(*core.link());
    return ORRERY_OK;
  });
}

orrery_status check_token(const char* token) {
  if (token == nullptr || std::string_view(token).size() <= kMaxTokenBytes) return ORRERY_OK;
  return fail(ORRERY_TOO_LARGE, "a token has at most 16 KiB");
}

const void* bytes_or_null(const std::string& bytes) { return bytes.empty() ? nullptr : bytes.data(); }

}  // namespace

orrery_status orrery_source_options_init(orrery_source_options* options) {
  return enter({{"options", options}}, [&] {
    *options = {nullptr, 0, kUsualCreditBytes, kUsualTimeoutS, {}};
    return ORRERY_OK;
  });
}

orrery_status orrery_source_create(const orrery_universe* universe, const orrery_source_options* options,
                                   orrery_source** source) {
  if (source != nullptr) *source = nullptr;
  return enter({{"options", options}, {"source", source}}, [&]() -> orrery_status {
    std::optional<LinkOptions> server;
    if (options->has_server != 0) {
      if (options->credit_bytes < 1) return fail(ORRERY_BAD_ARGUMENT, "credit_bytes must be 1 or more");
      if (!(options->timeout_s > 0 && options->timeout_s <= kLongestTimeoutS))
        return fail(ORRERY_BAD_ARGUMENT, "timeout_s must be above 0, and at most 3600");
      if (const orrery_status status = check_token(options->token)) return status;
      server = {std::nullopt, options->credit_bytes, duration_of(options->timeout_s)};
      if (options->token != nullptr) server->token = options->token;
    } else if (universe == nullptr) {
      return fail(ORRERY_BAD_ARGUMENT, "a source needs a universe, a server, or both");
    }
    *source = new orrery_source{Source(universe != nullptr ? universe->core : nullptr, server)};
    return ORRERY_OK;
  });
}

void orrery_source_destroy(orrery_source* source) { delete source; }

orrery_status orrery_source_set_token(orrery_source* source, const char* token) {
  return with_source(source, {{"token", token}}, [&](Source& core) -> orrery_status {
    if (const orrery_status status = check_token(token)) return status;
    core.set_token(token);
    return ORRERY_OK;
  });
}

orrery_status orrery_source_work(orrery_source* source, double wait_s, int32_t* worked) {
  const orrery_status status = enter({{"source", source}, {"worked", worked}}, [&]() -> orrery_status {
    if (!(wait_s >= 0 && wait_s <= kLongestWaitS)) return fail(ORRERY_BAD_ARGUMENT, "wait_s must be from 0 to 60");
    Job job;
    std::unique_lock lock(source->mutex);
    *worked = source->has_news.wait_for(lock, duration_of(wait_s), [&] {
      job = source->core.next_job();
      return job != nullptr;
    });
    lock.unlock();
    if (!job) return ORRERY_OK;
    source->has_news.notify_one();
    const Ending ending = job();
    lock.lock();
    ending();
    lock.unlock();
    source->has_news.notify_one();
    return ORRERY_OK;
  });
  return status == ORRERY_MISSING_TILE ? ORRERY_OK : status;  // The job has seen to that.
}

orrery_status orrery_source_fetch_tiles(orrery_source* source, const char* names, size_t size) {
  return with_source(source, {{"names", names, size}}, [&](Source& core) -> orrery_status {
    const Failure failure = core.fetch_tiles({names, size});
    return failure ? fail(*failure) : ORRERY_OK;
  });
}

orrery_status orrery_source_set_view(orrery_source* source, const char* body, const orrery_ground_view* view,
                                     const orrery_view_content* content) {
  return with_source(source, {{"body", body}, {"view", view}, {"content", content}},
                     [&](Source& core) -> orrery_status {
                       ViewMessage camera = {.body = body, .camera = camera_of(*view), .encoding = Encoding::packed};
                       if (content->water != 0) camera.layers.push_back(Layer::water);
                       if (content->biome != 0) camera.layers.push_back(Layer::biome);
                       camera.smooth_below_level = content->smooth_below_level;
                       camera.prop_detail = content->prop_detail;
                       const Failure failure = core.set_view(std::move(camera));
                       return failure ? fail(*failure) : ORRERY_OK;
                     });
}

orrery_status orrery_source_close_view(orrery_source* source, const char* body) {
  return with_source(source, {{"body", body}}, [&](Source& core) {
    core.close_view(body);
    return ORRERY_OK;
  });
}

orrery_status orrery_source_get(orrery_source* source, const char* address, uint32_t* id) {
  return with_source(source, {{"address", address}, {"id", id}}, [&](Source& core) -> orrery_status {
    const Result<std::uint32_t> opened = core.get(address);
    if (!opened) return fail(opened.error());
    *id = *opened;
    return ORRERY_OK;
  });
}

orrery_status orrery_source_next_command(orrery_source* source, double now_s, orrery_command* command) {
  return with_source(source, {{"command", command}}, [&](Source& core) -> orrery_status {
    if (!(now_s >= 0 && now_s <= kLatestTimeS)) return fail(ORRERY_BAD_ARGUMENT, "now_s must be from 0 to 4e9");
    const Command& next = source->command = core.next_command(duration_of(now_s));
    *command = {next.type, next.id, next.text.c_str(), next.text.size()};
    return ORRERY_OK;
  });
}

orrery_status orrery_source_socket_opened(orrery_source* source) {
  return with_link(source, {}, [](ServerLink& link) { link.socket_opened(); });
}

orrery_status orrery_source_socket_received(orrery_source* source, const void* message, size_t size,
                                            int32_t is_binary) {
  return with_link(source, {{"message", message, size}}, [&](ServerLink& link) {
    link.socket_received({static_cast<const char*>(message), size}, is_binary != 0);
  });
}

orrery_status orrery_source_socket_closed(orrery_source* source, const char* reason) {
  return with_link(source, {}, [&](ServerLink& link) { link.socket_closed(reason != nullptr ? reason : ""); });
}

orrery_status orrery_source_fetched(orrery_source* source, uint32_t id, int32_t http_status, const void* body,
                                    size_t size) {
  return with_link(source, {{"body", body, size}}, [&](ServerLink& link) {
    link.fetched(id, http_status, {static_cast<const char*>(body), size});
  });
}

orrery_status orrery_source_next_event(orrery_source* source, orrery_event* event) {
  return with_source(source, {{"event", event}}, [&](Source& core) {
    const Event& next = source->event = core.next_event();
    if (next.type == ORRERY_EVENT_UNIVERSE) source->announced = next.universe;
    *event = {.type = next.type,
              .id = next.id,
              .status = next.status,
              .mode = next.mode,
              .address = next.address.c_str(),
              .text = next.text.c_str(),
              .bytes = bytes_or_null(next.bytes),
              .size = next.bytes.size(),
              .water = bytes_or_null(next.water),
              .biome = bytes_or_null(next.biome),
              .patch = {next.patch.face, next.patch.level, next.patch.i, next.patch.j},
              .from_server = next.is_from_server,
              .is_latest = next.is_latest,
              .siblings = next.siblings,
              .reserved_flags = 0,
              .reserved = {}};
    return ORRERY_OK;
  });
}

orrery_status orrery_source_universe(orrery_source* source, orrery_universe** universe) {
  if (universe != nullptr) *universe = nullptr;
  return enter({{"source", source}, {"universe", universe}}, [&]() -> orrery_status {
    if (!source->announced)
      return fail(ORRERY_NOT_FOUND, "the source has no universe: none has come yet, or the server does not give it");
    *universe = new orrery_universe{source->announced};
    return ORRERY_OK;
  });
}
