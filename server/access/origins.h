// The web origins that an operator allows.
#pragma once

#include <string>
#include <string_view>

#include "procedural/base/result.h"

namespace orrery::server {

// As a browser spells it in an Origin header: in lower case, with no final slash and no default port.
Result<std::string> normalize_origin(std::string_view typed);

// Whether a page of this origin came from the browser's own machine. No DNS answer can make another name pass.
bool is_loopback_origin(std::string_view origin);

}  // namespace orrery::server
