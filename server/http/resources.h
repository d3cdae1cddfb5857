// The routes that a worker answers. Each is under /v1/, and again under /v1/u/STAMP/.
#pragma once

#include <string_view>

#include "server/core/service.h"
#include "server/http/message.h"

namespace orrery::server {

struct Resource {
  Work work;
  // The stamp alone fixes its bytes. Other answers, such as a palette, may also change with the server's release.
  bool is_canonical = false;
};

// Whether a route, which is a path without its prefix, takes POST as well as GET.
bool takes_post(std::string_view route);

// It checks what is quick to check, and generates nothing.
Result<Resource> resource_at(Service& service, std::string_view route, std::string_view query,
                             const HttpRequest& request);

// The body of GET /.
std::string route_index();
Error no_route_error(std::string_view path);

}  // namespace orrery::server
