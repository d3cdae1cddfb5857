// The path and the query of a request.
#pragma once

#include <string>
#include <string_view>

#include "procedural/base/result.h"
#include "procedural/search/query.h"

namespace orrery::server {

struct Target {
  std::string path;        // Percent-decoded.
  std::string_view query;  // As it came, without the question mark.
};

// A proxy's absolute form, http://host/path, is read too.
Result<Target> parse_target(std::string_view target);
// As a form is read: a plus is a space.
Result<QueryParameters> parse_query(std::string_view query);

}  // namespace orrery::server
