// What the long searches, the sky and `find`, have in common.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace orrery {

// Asked every millisecond or so, on the searching thread. Once it gives true, the search ends with `cancelled`.
using ShouldStop = std::function<bool()>;

// A query as names and values, already percent-decoded.
using QueryParameters = std::vector<std::pair<std::string, std::string>>;

}  // namespace orrery
