#include "protocol/server_messages.h"

#include <algorithm>
#include <limits>

#include "procedural/base/json_writer.h"
#include "procedural/base/text.h"

namespace orrery {
namespace {

struct ServerMessageWriter {
  std::string operator()(const WelcomeMessage& welcome) const {
    return Json(welcome.universe).set("type", "welcome").canonical();
  }
  std::string operator()(const ErrorMessage& error) const {
    JsonWriter json;
    json.begin_object().member("code", name_of(error.error.code));
    if (error.id) json.member("id", *error.id);
    json.member("message", error.error.message);
    if (error.retry_after_ms) json.member("retry_after_ms", *error.retry_after_ms);
    json.member("type", "error");
    if (error.view) json.member("view", *error.view);
    return json.end_object().take();
  }
  std::string operator()(const TokenAcceptedMessage& accepted) const {
    JsonWriter json;
    json.begin_object().member("expires_in_ms", accepted.expires_in_ms).member("type", "token_accepted");
    return json.end_object().take();
  }
  std::string operator()(const HeartbeatMessage& beat) const { return write_client_message(beat); }
  std::string operator()(const ViewItemMessage& item) const {
    JsonWriter json;
    json.begin_object().member("address", item.address).member("id", item.id);
    return json.member("type", "view_item").member("view", item.view).end_object().take();
  }
  std::string operator()(const ViewDropMessage& drop) const {
    JsonWriter json;
    json.begin_object().key("addresses").begin_array();
    for (const std::string& address : drop.addresses) json.value(address);
    return json.end_array().member("type", "view_drop").member("view", drop.view).end_object().take();
  }
  std::string operator()(const ViewDoneMessage& done) const {
    JsonWriter json;
    json.begin_object().member("complete", done.complete).member("sequence", done.sequence);
    return json.member("type", "view_done").member("view", done.view).end_object().take();
  }
  std::string operator()(const UnknownMessage& unknown) const {
    return Json::object().set("type", unknown.type).canonical();
  }
};

// Reads a message's keys, and remembers the first that is missing or of the wrong type.
class ServerFields {
 public:
  explicit ServerFields(const Json& json) : json_(json) {}

  template <typename Whole>
  Whole whole(std::string_view key) {
    const double* number = json_[key].as_number();
    const double most = std::min(static_cast<double>(std::numeric_limits<Whole>::max()), 0x1p53);
    if (number && *number >= 0 && *number <= most && static_cast<double>(static_cast<Whole>(*number)) == *number) {
      return static_cast<Whole>(*number);
    }
    return fault<Whole>(key);
  }
  std::uint32_t u32(std::string_view key) { return whole<std::uint32_t>(key); }
  std::optional<std::uint32_t> maybe_u32(std::string_view key) {
    return json_[key].is_null() ? std::nullopt : std::optional(u32(key));
  }
  bool flag(std::string_view key) { return json_[key].as_bool() ? *json_[key].as_bool() : fault<bool>(key); }
  std::string text(std::string_view key) { return text_of(json_[key], key); }
  std::vector<std::string> texts(std::string_view key) {
    const Json::Array* items = json_[key].as_array();
    if (!items) return fault<std::vector<std::string>>(key);
    std::vector<std::string> all;
    all.reserve(items->size());
    for (const Json& item : *items) all.push_back(text_of(item, key));
    return all;
  }

  std::string_view faulty_key() const { return faulty_key_; }

 private:
  std::string text_of(const Json& value, std::string_view key) {
    return value.as_string() ? *value.as_string() : fault<std::string>(key);
  }
  template <typename T>
  T fault(std::string_view key) {
    if (faulty_key_.empty()) faulty_key_ = key;
    return T{};
  }

  const Json& json_;
  std::string_view faulty_key_;
};

ServerMessage server_message_from(const Json& json, ServerFields& fields) {
  const std::string type = fields.text("type");
  if (type == "welcome") return WelcomeMessage{json};
  if (type == "error") {
    const ErrorCode code = error_code_named(fields.text("code")).value_or(ErrorCode::internal);
    return ErrorMessage{fields.maybe_u32("id"), Error{code, fields.text("message")}, fields.maybe_u32("retry_after_ms"),
                        fields.maybe_u32("view")};
  }
  if (type == "token_accepted") return TokenAcceptedMessage{fields.whole<std::int64_t>("expires_in_ms")};
  if (type == "heartbeat") return HeartbeatMessage{fields.u32("nonce")};
  if (type == "view_item") return ViewItemMessage{fields.u32("view"), fields.u32("id"), fields.text("address")};
  if (type == "view_drop") return ViewDropMessage{fields.u32("view"), fields.texts("addresses")};
  if (type == "view_done") return ViewDoneMessage{fields.u32("view"), fields.u32("sequence"), fields.flag("complete")};
  return UnknownMessage{type};
}

}  // namespace

std::string write_server_message(const ServerMessage& message) { return std::visit(ServerMessageWriter{}, message); }

Result<ServerMessage> read_server_message(std::string_view text) {
  const Result<Json> json = parse_json(text);
  if (!json) return json.error();
  ServerFields fields(*json);
  ServerMessage message = server_message_from(*json, fields);
  if (!fields.faulty_key().empty()) {
    return Error{ErrorCode::bad_message,
                 "the server's message " + in_quotes(text) + " lacks a valid " + in_quotes(fields.faulty_key())};
  }
  return message;
}

std::optional<std::uint32_t> retry_after_ms_for(ErrorCode code) {
  switch (code) {
    case ErrorCode::too_many_requests:
      return 250;
    case ErrorCode::overloaded:
    case ErrorCode::shutting_down:
      return 1000;
    default:
      return std::nullopt;
  }
}

}  // namespace orrery
