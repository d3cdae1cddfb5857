#include "server/http/target.h"

#include <algorithm>
#include <boost/url/pct_string_view.hpp>

#include "procedural/base/text.h"

namespace orrery::server {
namespace {

// Only the escapes are checked. Clients send UTF-8 and brackets as they are, and an address's own parser says best
// what is wrong with it.
Result<std::string> percent_decoded(std::string_view text, bool plus_is_space, ErrorCode code) {
  if (!plus_is_space && text.find('%') == std::string_view::npos) return std::string(text);
  const auto encoded = boost::urls::make_pct_string_view(text);
  if (!encoded) return Error{code, in_quotes(text) + " has a % without two hex digits after it; write % as %25"};
  return encoded->decode(boost::urls::encoding_opts(plus_is_space));
}

std::string_view cut_before(std::string_view& text, char separator) {
  const std::string_view before = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(before.size() + 1, text.size()));
  return before;
}

}  // namespace

Result<Target> parse_target(std::string_view target) {
  if (target.starts_with("http://") || target.starts_with("https://")) {
    const std::size_t path_at = target.find('/', target.find("//") + 2);
    target = path_at == std::string_view::npos ? "/" : target.substr(path_at);
  }
  Result<std::string> path = percent_decoded(cut_before(target, '?'), false, ErrorCode::bad_address);
  if (!path) return path.error();
  return Target{*std::move(path), target};
}

Result<QueryParameters> parse_query(std::string_view query) {
  QueryParameters parameters;
  while (!query.empty()) {
    std::string_view pair = cut_before(query, '&');
    if (pair.empty()) continue;
    Result<std::string> name = percent_decoded(cut_before(pair, '='), true, ErrorCode::bad_message);
    Result<std::string> value = percent_decoded(pair, true, ErrorCode::bad_message);
    if (!name || !value) return (name ? value : name).error();
    parameters.emplace_back(*std::move(name), *std::move(value));
  }
  return parameters;
}

}  // namespace orrery::server
