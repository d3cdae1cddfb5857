#include "server/http/message.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cctype>

#include "procedural/base/json_writer.h"
#include "protocol/server_messages.h"

namespace orrery::server {
namespace {

std::string_view reason_phrase(int status) {
  constexpr std::pair<int, std::string_view> kPhrases[] = {
      {200, "OK"},
      {204, "No Content"},
      {304, "Not Modified"},
      {400, "Bad Request"},
      {401, "Unauthorized"},
      {403, "Forbidden"},
      {404, "Not Found"},
      {405, "Method Not Allowed"},
      {409, "Conflict"},
      {413, "Content Too Large"},
      {426, "Upgrade Required"},
      {429, "Too Many Requests"},
      {431, "Request Header Fields Too Large"},
      {501, "Not Implemented"},
      {503, "Service Unavailable"},
  };
  for (const auto& [known, phrase] : kPhrases) {
    if (known == status) return phrase;
  }
  return "Internal Server Error";
}

// The string grows once.
void append_all(std::string& text, std::initializer_list<std::string_view> parts) {
  std::size_t end = text.size();
  for (const std::string_view part : parts) end += part.size();
  const std::size_t start = text.size();
  text.resize(end);
  char* at = text.data() + start;
  for (const std::string_view part : parts) at = std::copy(part.begin(), part.end(), at);
}

}  // namespace

HttpReply& HttpReply::add(std::string_view name, std::string_view value) {
  append_all(headers, {name, ": ", value, "\r\n"});
  return *this;
}

int http_status_for(ErrorCode code) {
  switch (code) {
    case ErrorCode::bad_address:
    case ErrorCode::bad_message:
      return 400;
    case ErrorCode::unauthorized:
      return 401;
    case ErrorCode::forbidden:
      return 403;
    case ErrorCode::not_found:
    case ErrorCode::no_surface:
      return 404;
    case ErrorCode::stale_stamp:
      return 409;
    case ErrorCode::too_large:
      return 413;
    case ErrorCode::too_many_requests:
      return 429;
    case ErrorCode::cancelled:
    case ErrorCode::overloaded:
    case ErrorCode::shutting_down:
      return 503;
    case ErrorCode::internal:
    case ErrorCode::unreachable:
      break;
  }
  return 500;
}

std::string error_body(const Error& error) {
  JsonWriter json;
  json.begin_object().key("error").begin_object().member("code", name_of(error.code)).member("message", error.message);
  if (const std::optional<std::uint32_t> wait_ms = retry_after_ms_for(error.code))
    json.member("retry_after_ms", *wait_ms);
  return json.end_object().end_object().take();
}

std::string write_head(const HttpReply& reply, std::string_view date, bool keep_alive) {
  const std::string length = reply.body ? std::to_string(reply.body->bytes.size()) : "";
  std::string head;
  append_all(head, {"HTTP/1.1 ", std::to_string(reply.status), " ", reason_phrase(reply.status), "\r\nDate: ", date,
                    "\r\n", reply.headers, reply.body ? "Content-Length: " : "", length, reply.body ? "\r\n" : "",
                    keep_alive ? "Connection: keep-alive\r\n\r\n" : "Connection: close\r\n\r\n"});
  return head;
}

// A tag comes with its quotes, and none has a quote inside, so a match is a whole tag.
bool lists_etag(std::string_view header, std::string_view etag) { return header.find(etag) != std::string_view::npos; }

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

std::optional<std::string_view> bearer_token(std::string_view authorization) {
  constexpr std::string_view kScheme = "bearer ";
  if (!boost::algorithm::istarts_with(authorization, kScheme)) {
    return std::nullopt;
  }
  return authorization.substr(std::min(authorization.find_first_not_of(' ', kScheme.size()), authorization.size()));
}

}  // namespace orrery::server
