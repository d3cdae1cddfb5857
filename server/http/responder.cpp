#include "server/http/responder.h"

#include <algorithm>
#include <bit>

#include "procedural/base/text.h"
#include "procedural/body_hashes.h"
#include "protocol/packed.h"
#include "protocol/server_messages.h"
#include "server/http/page.h"
#include "server/http/target.h"
#include "server/http/tiles.h"

namespace orrery::server {
namespace {

constexpr std::string_view kV1Prefix = "/v1/";
constexpr std::string_view kStampPrefix = "u/";
constexpr std::string_view kHashPrefix = "b/";
constexpr std::size_t kUsualHeaderBytes = 448;
constexpr std::size_t kEtagInputsDigits = 16;

bool is_read(const HttpRequest& request) { return request.method == "GET" || request.method == "HEAD"; }

bool is_probe(std::string_view path) { return path == "/healthz" || path == "/readyz"; }

struct PinnedRoute {
  std::optional<std::string_view> stamp;
  std::optional<std::string_view> body_hash;
  std::string_view route;
};

// `path` is what follows /v1/.
PinnedRoute split_route(std::string_view path) {
  const bool is_stamped = path.starts_with(kStampPrefix);
  if (!is_stamped && !path.starts_with(kHashPrefix)) return {std::nullopt, std::nullopt, path};
  path.remove_prefix((is_stamped ? kStampPrefix : kHashPrefix).size());
  const std::string_view pin = path.substr(0, path.find('/'));
  const std::string_view route = path.substr(std::min(pin.size() + 1, path.size()));
  return is_stamped ? PinnedRoute{pin, std::nullopt, route} : PinnedRoute{std::nullopt, pin, route};
}

// A proxy's own paths may have a prefix.
std::string_view below_v1(std::string_view path) {
  const std::size_t at = path.find(kV1Prefix);
  return at == std::string_view::npos ? "" : path.substr(at + kV1Prefix.size());
}

// The NAME of "rooms/NAME/stream".
std::optional<std::string> room_in(std::string_view route) {
  constexpr std::string_view kBefore = "rooms/";
  constexpr std::string_view kAfter = "/stream";
  if (!route.starts_with(kBefore) || !route.substr(kBefore.size()).ends_with(kAfter)) return std::nullopt;
  return std::string(route.substr(kBefore.size(), route.size() - kBefore.size() - kAfter.size()));
}

std::string_view cache_control_for(bool is_pinned, Lifetime lifetime, bool is_private) {
  if ((!is_pinned && lifetime != Lifetime::hash) || lifetime == Lifetime::request)
    return is_private ? "private, no-cache" : "public, no-cache";
  if (lifetime == Lifetime::release) return is_private ? "private, max-age=86400" : "public, max-age=86400";
  return is_private ? "private, max-age=31536000, immutable" : "public, max-age=31536000, immutable";
}

// 64-bit FNV-1a, which every replica computes alike.
std::uint64_t etag_hash(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
  for (const char c : text) hash = (hash ^ static_cast<std::uint8_t>(c)) * 0x100000001b3;
  return hash;
}

// It follows from the request alone, so a 304 costs no generation.
std::string etag_for(const Resource& resource) {
  std::uint64_t hash = etag_hash(resource.work.key);
  if (resource.lifetime > Lifetime::stamp) hash = etag_hash(ORRERY_VERSION, hash);
  if (resource.work.encoding == Encoding::packed) {
    hash = etag_hash(resource.type == kJsonType ? " gzip" : " packed " + std::to_string(kPackedVersion), hash);
  }
  std::string etag;
  etag.reserve(kEtagInputsDigits + 2 * sizeof hash + 2);
  etag += '"';
  etag.append(hash_in_key(resource.work.key), 0, kEtagInputsDigits);
  return etag.append(to_hex(std::bit_cast<std::array<std::uint8_t, sizeof hash>>(hash))).append("\"");
}

Error not_of_a_body_error() {
  return {ErrorCode::not_found, "/v1/b/HASH/ has only what belongs to one body's ground; ask under /v1/u/STAMP/"};
}

}  // namespace

Responder::Responder(Service& service, ConnectionSlot& slot, std::function<void()> wake)
    : service_(service),
      slot_(slot),
      inbox_(std::make_shared<Inbox>(std::move(wake))),
      among_open_gets_(service.open_gets),
      bytes_(service.queued_bytes) {
  finish();
}

Responder::~Responder() { finish(); }

void Responder::finish() {
  if (ticket_ != 0) service_.scheduler.cancel(std::exchange(ticket_, 0));
  held_back_.reset();
  edition_.reset();
  among_own_searches_ = {};
  among_all_searches_ = {};
  searcher_.reset();
  among_open_gets_.set(0);
  bytes_.set(0);
  allowed_origin_ = slot_.peer_kind() != PeerKind::monitor && service_.sites.allows_every_origin() ? "*" : "";
}

Failure Responder::admit_body(std::size_t bytes) {
  if (service_.queued_bytes.is_low()) {
    return Error{ErrorCode::overloaded, "the server's memory for clients is full; try again later"};
  }
  bytes_.set(static_cast<std::int64_t>(bytes));
  return std::nullopt;
}

HttpReply Responder::new_reply(bool is_compressible) const {
  HttpReply reply;
  reply.headers.reserve(kUsualHeaderBytes);
  reply.add("Orrery-Stamp", (edition_ ? edition_ : service_.edition())->stamp());
  // As one line, since nginx 1.22 heeds only the last.
  std::string vary = service_.sites.allows_every_origin() ? "" : "Origin";
  if (is_compressible) vary += vary.empty() ? "Accept-Encoding" : ", Accept-Encoding";
  if (!vary.empty()) reply.add("Vary", vary);
  if (!allowed_origin_.empty()) {
    reply.add("Access-Control-Allow-Origin", allowed_origin_);
    reply.add("Access-Control-Expose-Headers", "ETag, Orrery-Stamp, Retry-After");
  }
  return reply;
}

HttpReply Responder::text_reply(std::string text, std::string_view type) const {
  HttpReply reply = new_reply();
  reply.add("Content-Type", type).add("Cache-Control", "no-store").add("X-Content-Type-Options", "nosniff");
  reply.body = share(std::move(text));
  return reply;
}

HttpReply Responder::refuse(const Error& error, int status) {
  service_.metrics.count_error(error.code);
  return error_reply(error, status);
}

HttpReply Responder::error_reply(const Error& error, int status) const {
  HttpReply reply = text_reply(error_body(error), kJsonType);
  reply.status = status != 0 ? status : http_status_for(error.code);
  if (error.code == ErrorCode::unauthorized) reply.add("WWW-Authenticate", "Bearer");
  if (const std::optional<std::uint32_t> wait_ms = retry_after_ms_for(error.code)) {
    reply.add("Retry-After", std::to_string((*wait_ms + 999) / 1000));
  }
  return reply;
}

HttpReply Responder::refuse_method(const HttpRequest& request, std::string_view allowed) {
  const std::string problem = "this route takes " + std::string(allowed) + ", not " + in_quotes(request.method);
  return refuse({ErrorCode::bad_message, problem}, 405).add("Allow", allowed);
}

HttpReply Responder::preflight() const {
  HttpReply reply = new_reply();
  reply.status = 204;
  reply.add("Access-Control-Allow-Methods", "GET, HEAD, POST, OPTIONS");
  // The wildcard does not cover Authorization.
  reply.add("Access-Control-Allow-Headers", "Authorization, Content-Type, If-None-Match, *");
  return reply.add("Access-Control-Max-Age", "86400");
}

Failure Responder::check_origin(std::string_view origin) {
  if (Failure failure = service_.sites.check_origin(origin)) return failure;
  // One that passes a list is a known name and at most a port, so it is fit for a header.
  if (allowed_origin_.empty()) allowed_origin_ = origin;
  return std::nullopt;
}

Failure Responder::check_token(std::string_view authorization, std::string_view tiles_query, Moment now) {
  std::optional<std::string_view> token = bearer_token(authorization);
  const std::optional<std::string> in_query = token ? std::nullopt : token_in_query(tiles_query);
  if (in_query) token = *in_query;
  if (!token) return Error{ErrorCode::unauthorized, "this server needs the header 'Authorization: Bearer TOKEN'"};
  if (token_.empty() || *token != token_ || now.unix_ms >= grant_.expires_unix_ms || grant_.is_revoked()) {
    Result<Grant> grant = service_.options.check_token(*token, now.unix_ms);
    if (!grant) return grant.error();
    token_ = *token;
    grant_ = *std::move(grant);
  }
  return std::nullopt;
}

Failure Responder::check_access(std::string_view authorization, std::string_view tiles_query, Moment now) {
  if (Failure failure = check_token(authorization, tiles_query, now)) return failure;
  return slot_.identify(grant_.subject, now.steady_ms);
}

HttpStep Responder::respond(const HttpRequest& request, Moment now) {
  edition_ = service_.edition();
  const std::string_view raw_path = request.target.substr(0, request.target.find('?'));
  const bool is_monitor = slot_.peer_kind() == PeerKind::monitor;
  // A balancer's probe may name any host, and learns nothing.
  const SitePolicy& sites = is_monitor ? service_.monitor_sites : service_.sites;
  if (const Failure failure = is_probe(raw_path) ? Failure() : sites.check_host(request.host)) return refuse(*failure);
  if (is_monitor) return respond_to_operator(request, raw_path, now);
  if (raw_path.starts_with(kV1Prefix)) service_.metrics.count(Traffic::http_requests);
  // The viewer holds no secret, and has to load before it can say that it needs a token or an allowed origin.
  if (is_page_path(raw_path)) {
    return is_read(request) ? page_reply(new_reply(true), raw_path, request) : refuse_method(request, "GET, HEAD");
  }
  if (const Failure failure = check_origin(request.origin)) return refuse(*failure);
  if (request.method == "OPTIONS") return preflight();
  const Result<Target> target = parse_target(request.target);
  if (!target) return refuse(target.error());
  const std::string_view path = target->path;
  if (!path.starts_with(kV1Prefix)) return respond_to_operator(request, path, now);
  if (path == kV1Prefix)
    return is_read(request) ? text_reply(route_index(), kJsonType) : refuse_method(request, "GET, HEAD");
  if (path == "/v1/auth") return respond_to_edge(request, now);
  if (slot_.refusal()) return refuse(*slot_.refusal());
  if (service_.shutting_down) return refuse(shutting_down_error());
  return respond_in_v1(request, path.substr(kV1Prefix.size()), target->query, now);
}

// These pass every limit, so that a busy server is not taken for a dead one.
HttpReply Responder::respond_to_operator(const HttpRequest& request, std::string_view path, Moment now) {
  const bool is_monitor = slot_.peer_kind() == PeerKind::monitor;
  if (!is_probe(path) && path != "/metrics") {
    if (!is_monitor) return refuse(no_route_error(path));
    return refuse({ErrorCode::not_found, "this port has only /healthz, /readyz and /metrics"});
  }
  if (!is_read(request)) return refuse_method(request, "GET, HEAD");
  if (path == "/metrics") {
    if (service_.options.metrics_listen && !is_monitor) {
      return refuse({ErrorCode::not_found, "the metrics are on the port of --metrics-listen"});
    }
    if (service_.needs_token() && !is_monitor) {
      if (Failure failure = check_token(request.authorization, "", now)) {
        failure->message += "; or give the metrics a private port with --metrics-listen";
        return refuse(*failure);
      }
    }
    return text_reply(service_.metrics_report(), "text/plain; version=0.0.4; charset=utf-8");
  }
  if (path == "/readyz" && !service_.is_ready()) return error_reply(shutting_down_error());
  return text_reply("ok\n", "text/plain; charset=utf-8");
}

// A proxy asks this before it answers from its cache. It takes any status but 2xx, 401 and 403 for a fault of its own,
// so no limit applies. The original URI only ever supplies a token, and never excuses from one.
HttpReply Responder::respond_to_edge(const HttpRequest& request, Moment now) {
  if (!is_read(request)) return refuse_method(request, "GET, HEAD");
  if (service_.needs_token()) {
    const Result<Target> original = parse_target(request.original_uri);
    const bool is_tiles = original && is_tiles_route(split_route(below_v1(original->path)).route);
    if (const Failure failure = check_token(request.authorization, is_tiles ? original->query : "", now)) {
      return refuse(*failure);
    }
  }
  HttpReply reply = new_reply();
  reply.status = 204;
  return reply.add("Cache-Control", "no-store");
}

HttpStep Responder::respond_in_v1(const HttpRequest& request, std::string_view path, std::string_view query,
                                  Moment now) {
  const auto [stamp, body_hash, route] = split_route(path);
  const bool is_pinned = stamp || body_hash;
  // A browser cannot give a WebSocket a header, so its token comes in `hello`.
  const std::optional<std::string> room = room_in(route);
  const bool is_stream = route == "stream" || room;
  const bool checks_token = service_.needs_token() && !(is_stream && request.authorization.empty());
  const bool is_tiles = is_tiles_route(route);
  if (checks_token) {
    if (const Failure failure = check_access(request.authorization, is_tiles ? query : "", now))
      return refuse(*failure);
  }
  if (stamp && *stamp != edition_->stamp()) return refuse(stale_stamp_error(*stamp, *edition_->universe));
  if (body_hash && (is_stream || route == "universe")) return refuse(not_of_a_body_error());
  // A tile joins even a full queue. Its connection has no other request open, so the limit on connections bounds them.
  const Failure refusal = slot_.admit_request(0, now.steady_ms);
  if (refusal && !(is_tiles && refusal->code == ErrorCode::overloaded)) return refuse(*refusal);

  if (!is_read(request) && !(takes_post(route) && request.method == "POST")) {
    return refuse_method(request, takes_post(route) ? "GET, HEAD, POST" : "GET, HEAD");
  }
  if (is_stream) {
    if (request.asks_for_websocket) return Upgrade{checks_token ? std::optional(grant_) : std::nullopt, room, edition_};
    return refuse({ErrorCode::bad_message, "this route is a WebSocket; connect to it with ws:// or wss://"}, 426)
        .add("Upgrade", "websocket");
  }
  if (route == "universe") return text_reply(edition_->description.canonical(), kJsonType);
  Result<Resource> resource = is_tiles ? tiles_resource(*edition_, route, request.target, is_pinned)
                                       : resource_at(service_, *edition_, route, query, request);
  if (!resource) return refuse(resource.error());
  if (const Failure failure = body_hash ? check_body_hash(*body_hash, *resource) : Failure()) return refuse(*failure);
  // The job may outlast this request, and a reload.
  if (auto& make = resource->work.make)
    make = [edition = edition_, inner = std::move(make)](const ShouldStop& should_stop) { return inner(should_stop); };
  return serve(request, *std::move(resource), is_pinned);
}

// The hash of the content covers that of the ground, so it may stand for it.
Failure Responder::check_body_hash(std::string_view hash, const Resource& resource) const {
  if (resource.body.empty()) return not_of_a_body_error();
  const Result<std::shared_ptr<const BodyHashes>> hashes = edition_->universe->hashes(resource.body);
  if (!hashes) return hashes.error();
  const std::string_view content = (*hashes)->content;
  const std::string_view own = resource.work.key.empty() ? content : hash_in_key(resource.work.key);
  if (hash == own || hash == content) return std::nullopt;
  return Error{ErrorCode::stale_stamp, "this is under the hash " + std::string(own) + " here, not " + in_quotes(hash) +
                                           "; /v1/hashes/" + resource.body + " gives the body's hashes"};
}

HttpStep Responder::serve(const HttpRequest& request, Resource resource, bool is_pinned) {
  Work& work = resource.work;
  type_ = resource.type;
  pending_ = new_reply(type_ == kJsonType);
  if (type_ == kJsonType && accepts_gzip(request.accept_encoding)) work.encoding = Encoding::packed;
  matches_any_etag_ = is_read(request) && request.if_none_match == "*";
  if (work.key.empty()) {
    pending_.add("Cache-Control", "no-store");
  } else {
    const std::string etag = etag_for(resource);
    const bool is_private = service_.needs_token() && !service_.options.edge_checks_tokens;
    pending_.add("ETag", etag).add("Cache-Control", cache_control_for(is_pinned, resource.lifetime, is_private));
    if (lists_etag(request.if_none_match, etag)) return complete(nullptr);
  }
  if (resource.content) {
    service_.metrics.count_cache_lookup(true);
    return complete(std::move(resource.content));
  }
  if (resource.waits_when_busy && service_.queued_bytes.is_spent()) {
    held_back_ = std::move(work);
    return Waiting{};
  }
  std::optional<HttpReply> reply = start(std::move(work));
  return reply ? HttpStep(*std::move(reply)) : Waiting{};
}

// Gives nothing where a worker has it.
std::optional<HttpReply> Responder::start(Work work) {
  if (!work.key.empty()) {
    if (SharedContent content = service_.cached(work.key, work.encoding)) return complete(std::move(content));
  }
  if (const Failure failure = work.lane == Lane::search ? admit_search() : std::nullopt) return refuse(*failure);
  among_open_gets_.set(1);
  Claim claim = slot_.claim(work.lane, 0);
  ticket_ = service_.scheduler.submit(std::move(work), std::move(claim), inbox_);
  return std::nullopt;
}

Failure Responder::admit_search() {
  searcher_ = slot_.tenant();
  if (searcher_->searches.is_spent()) {
    return Error{ErrorCode::too_many_requests, "a client may have " + std::to_string(searcher_->searches.limit()) +
                                                   " searches open; wait for one to end"};
  }
  if (service_.searches.is_spent()) return Error{ErrorCode::overloaded, "too many searches are open; try again later"};
  among_own_searches_ = Charge(searcher_->searches, 1);
  among_all_searches_ = Charge(service_.searches, 1);
  return std::nullopt;
}

std::optional<HttpReply> Responder::take_reply() {
  if (held_back_ && !service_.queued_bytes.is_spent()) return start(*std::exchange(held_back_, std::nullopt));
  for (const Inbox::Entry& finished : inbox_->take_all()) {
    if (finished.ticket != ticket_) continue;
    ticket_ = 0;
    return finished.outcome ? complete(*finished.outcome) : refuse(finished.outcome.error());
  }
  return std::nullopt;
}

// Without content, the client has it already.
HttpReply Responder::complete(SharedContent content) {
  if (!content || matches_any_etag_) {
    pending_.status = 304;
  } else {
    if (type_ == kJsonType && content->encoding == Encoding::packed) pending_.add("Content-Encoding", "gzip");
    pending_.add("Content-Type", type_);
    bytes_.set(std::ssize(content->bytes));
    pending_.body = std::move(content);
  }
  return std::move(pending_);
}

}  // namespace orrery::server
