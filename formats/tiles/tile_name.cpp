#include "formats/tiles/tile_name.h"

#include "formats/tiles/version.h"
#include "procedural/base/text.h"

namespace orrery {
namespace {

constexpr std::string_view kRootTilesetName = "tileset.json";

std::string version_prefix() { return "m" + std::to_string(kTilesVersion) + "-"; }

}  // namespace

std::string nested_tileset_name(PatchId id) { return version_prefix() + to_string(id) + ".json"; }
std::string tile_content_name(PatchId id) { return version_prefix() + to_string(id) + ".glb"; }

Result<TilePath> parse_tile_path(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  const bool is_content = path.ends_with(".glb");
  if (slash == std::string_view::npos || !(is_content || path.ends_with(".json"))) {
    return Error{ErrorCode::not_found, in_quotes(path) + " is no file of a tileset; start from one such as " +
                                           "tiles/g:milky-way/s:SOL/b:2/tileset.json"};
  }
  const std::string_view body_text = path.substr(0, slash);
  const std::string_view name = path.substr(slash + 1);
  const Result<Address> body = parse_address(body_text);
  if (!body) return body.error();
  if (body->kind != AddressKind::body) {
    return Error{ErrorCode::bad_address,
                 "a tileset belongs to a body, such as g:milky-way/s:SOL/b:2, and not to " + in_quotes(body_text)};
  }
  if (name == kRootTilesetName) return TilePath{TileFile::root_tileset, *body};

  const std::string prefix = version_prefix();
  if (!name.starts_with(prefix)) {
    return Error{ErrorCode::not_found, "the names of this server's tiles start with " + prefix + ", and " +
                                           in_quotes(name) + " does not; load tileset.json again"};
  }
  const std::string_view id = name.substr(prefix.size(), name.rfind('.') - prefix.size());
  const Result<Address> patch = parse_address(std::string(body_text).append("/r:").append(id));
  if (!patch) return patch.error();
  return TilePath{is_content ? TileFile::content : TileFile::nested_tileset, *patch};
}

}  // namespace orrery
