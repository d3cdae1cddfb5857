#include "formats/rasters/raster_folder.h"

#include <fstream>

#include "formats/files/file_version.h"
#include "platform/file.h"
#include "platform/process.h"
#include "procedural/base/sha256.h"
#include "procedural/base/text.h"
#include "procedural/terrain/heightmaps/raster_format.h"
#include "procedural/terrain/heightmaps/raster_tiles.h"

namespace orrery {
namespace {

// Raise it when the same file would give other tiles.
constexpr int kImportVersion = 1;

Result<std::string> read_small_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  std::string bytes(error ? 0 : std::min<std::uintmax_t>(size, kMaxRasterTileBytes + 1), '\0');
  if (!error && std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) return bytes;
  // A server's clients see this, so it holds no path.
  return Error{ErrorCode::not_found, "it cannot be read from --raster-dir: " +
                                         (error ? error.message() : std::generic_category().message(errno))};
}

Error cannot_keep_tiles(const std::filesystem::path& folder, int cause) {
  return {ErrorCode::internal, "cannot keep its tiles in " + quoted_path(folder.string()) + ": " +
                                   std::generic_category().message(cause) + "; give another --raster-dir"};
}

}  // namespace

Result<std::string> RasterFolder::read_tile(const std::string& name) const {
  assert(is_raster_tile_name(name));
  return read_small_file(folder_ / name);
}

// It does not wait for the disk, which would take minutes for a large raster. After a power cut a tile is missing or
// short, and is imported again.
Failure RasterFolder::write(const std::string& name, std::string_view bytes) const {
  const std::string path = folder_ / name;
  const std::string partial = path + "." + std::to_string(platform::process_id()) + ".partial";
  std::remove(partial.c_str());
  platform::File file;
  int cause = file.create(partial, platform::Readers::anyone);
  if (cause == 0) cause = file.write(bytes);
  if (cause == 0) cause = file.close();
  if (cause == 0 && std::rename(partial.c_str(), path.c_str()) != 0) cause = errno;
  if (cause == 0) return std::nullopt;
  std::remove(partial.c_str());
  return cannot_keep_tiles(folder_, cause);
}

bool RasterFolder::holds_raster(const std::string& name) const {
  constexpr std::size_t kDigestBytes = sizeof(Sha256::Digest);
  const Result<std::string> index = read_tile(name);
  if (!index || sha256_hex(*index) != name) return false;
  for (std::size_t at = sizeof(RasterHeader); at + kDigestBytes <= index->size(); at += kDigestBytes) {
    const std::string tile = to_hex({reinterpret_cast<const std::uint8_t*>(&(*index)[at]), kDigestBytes});
    std::error_code missing;
    if (std::filesystem::file_size(folder_ / tile, missing) != kRasterTileBytes) return false;
  }
  return true;
}

std::optional<ImportedRaster> RasterFolder::remembered(const std::string& record_name) const {
  const Result<std::string> text = read_small_file(folder_ / record_name);
  const Result<Json> record = text ? parse_json(*text) : text.error();
  const std::string* raster = record ? (*record)["edit"]["raster"].as_string() : nullptr;
  if (raster == nullptr || !is_raster_tile_name(*raster) || !holds_raster(*raster)) return std::nullopt;
  const std::string* warning = (*record)["warning"].as_string();
  return ImportedRaster{(*record)["edit"], warning != nullptr ? std::optional(*warning) : std::nullopt};
}

Result<ImportedRaster> RasterFolder::import(const std::string& path, const Json& edit) const {
  const std::optional<FileVersion> version = version_of_file(path);
  std::error_code ignored;  // Reading the file says what is wrong.
  Sha256 key;
  key.add(Json(Json::Array{kImportVersion, edit}).canonical()).add(std::filesystem::canonical(path, ignored).string());
  if (version)
    key.add(" " + std::to_string(version->size) + " " + std::to_string(version->time.time_since_epoch().count()));
  const std::string record_name = "imports/" + key.hex() + ".json";
  if (std::optional<ImportedRaster> known = remembered(record_name)) return *std::move(known);

  std::error_code unmade;
  std::filesystem::create_directories(folder_ / "imports", unmade);
  std::string last_name;
  const auto keep = [&](const std::string& name, std::string_view bytes) {
    if (unmade) return Failure(cannot_keep_tiles(folder_, unmade.value()));
    // Level sea is the same tile over and over.
    return std::exchange(last_name, name) == name ? Failure() : write(name, bytes);
  };
  Result<ImportedRaster> imported = import_raster(path, edit, keep);
  if (!imported) return imported;
  if (version_of_file(path) != version) return Error{ErrorCode::bad_message, "it changed while it was being read"};
  const Json record =
      Json().set("version", kImportVersion).set("edit", imported->edit).set("warning", imported->warning);
  if (Failure failure = write(record_name, record.canonical())) return *failure;
  return imported;
}

}  // namespace orrery
