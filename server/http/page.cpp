#include "server/http/page.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <mutex>
#include <stdexcept>

namespace orrery::server {
namespace {

// The page loads nothing from elsewhere, and runs no text as code. Workers take their policy from their own files.
constexpr std::string_view kPagePolicy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; style-src 'self'; img-src 'self'; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'";
constexpr std::string_view kNoViewer =
    "This program was built without the viewer (ORRERY_BUILD_VIEWER=OFF). GET /v1/ lists the routes.\n";

const EmbeddedFile* embedded_file_at(std::string_view path) {
  if (!path.starts_with('/')) return nullptr;
  const std::string_view name = path == "/" ? "index.html" : path.substr(1);
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

std::string unzipped(const EmbeddedFile& file) {
  constexpr int kGzipWindowBits = 16 + MAX_WBITS;
  std::string plain(file.plain_bytes, '\0');
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(file.gzipped.data());
  stream.avail_in = static_cast<uInt>(file.gzipped.size());
  stream.next_out = reinterpret_cast<Bytef*>(plain.data());
  stream.avail_out = static_cast<uInt>(plain.size());
  const bool is_whole = inflateInit2(&stream, kGzipWindowBits) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  if (!is_whole) throw std::runtime_error("the built-in " + std::string(file.name) + " cannot be unzipped");
  return plain;
}

// Each form of a file is made when it is first asked for, and then shared by every reply.
SharedContent page_body(const EmbeddedFile& file, bool is_gzipped) {
  static std::mutex mutex;
  static std::map<std::pair<std::string_view, bool>, SharedContent> bodies;
  const std::lock_guard lock(mutex);
  SharedContent& body = bodies[{file.name, is_gzipped}];
  if (!body) body = share(is_gzipped ? std::string(file.gzipped) : unzipped(file));
  return body;
}

}  // namespace

bool is_page_path(std::string_view path) { return path == "/" || embedded_file_at(path) != nullptr; }

HttpReply page_reply(HttpReply reply, std::string_view path, const HttpRequest& request) {
  // The names stay the same from release to release, so a browser must ask each time.
  reply.add("Cache-Control", "no-cache").add("X-Content-Type-Options", "nosniff");
  const EmbeddedFile* file = embedded_file_at(path);
  if (file == nullptr) {
    reply.add("Content-Type", "text/plain; charset=utf-8").body = share(std::string(kNoViewer));
    return reply;
  }
  const bool is_gzipped = accepts_gzip(request.accept_encoding);
  const std::string etag = std::string("\"").append(file->hash).append(is_gzipped ? "-gzip\"" : "\"");
  reply.add("ETag", etag).add("Vary", "Accept-Encoding");
  reply.add("Content-Security-Policy", kPagePolicy).add("Referrer-Policy", "no-referrer");
  if (request.if_none_match == "*" || lists_etag(request.if_none_match, etag)) {
    reply.status = 304;
    return reply;
  }
  if (is_gzipped) reply.add("Content-Encoding", "gzip");
  reply.add("Content-Type", file->type).body = page_body(*file, is_gzipped);
  return reply;
}

bool accepts_gzip(std::string_view header) {
  std::string list = ",";
  for (const unsigned char c : header) {
    if (c != ' ' && c != '\t') list += static_cast<char>(std::tolower(c));
  }
  list += ',';
  for (const std::string coding : {",gzip", ",*"}) {
    if (list.find(coding + ",") != std::string::npos) return true;
    // A weight of 0, 0.0 and so on is a refusal.
    const std::size_t weighted = list.find(coding + ";q=");
    if (weighted != std::string::npos) return list[list.find_first_of(",123456789", weighted + 1)] != ',';
  }
  return false;
}

}  // namespace orrery::server
