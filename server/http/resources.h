// The routes that a worker answers. Each is under /v1/, and again under /v1/u/STAMP/. Those of a body's ground
// are also under /v1/b/HASH/.
#pragma once

#include <string_view>

#include "server/core/service.h"
#include "server/http/message.h"

namespace orrery::server {

// How long an answer at a stamped or hashed URL holds.
enum class Lifetime : std::uint8_t {
  hash,     // Its name is the hash of its bytes, so its URL needs no pin.
  stamp,    // The URL alone fixes its bytes.
  release,  // It may change with the server's release, as a palette may.
  request,  // It names what another release may not have, so a cache must ask each time.
};

struct Resource {
  Work work;
  Lifetime lifetime = Lifetime::release;
  std::string_view type = kJsonType;
  // Its clients never ask twice, so a refusal would leave a hole for good.
  bool waits_when_busy = false;
  // The body whose ground it is about, if it depends on nothing else. Its key then starts with one of that body's
  // hashes.
  std::string body = {};
  // Where the cache has given it already. The work then has only its key and its encoding.
  SharedContent content = nullptr;
};

// Whether a route, which is a path without its prefix, takes POST as well as GET.
bool takes_post(std::string_view route);

// It checks what is quick to check, and generates nothing. The edition must outlive the work.
Result<Resource> resource_at(Service& service, const Edition& edition, std::string_view route, std::string_view query,
                             const HttpRequest& request);

// The body of GET /v1/.
std::string route_index();
Error no_route_error(std::string_view path);

}  // namespace orrery::server
