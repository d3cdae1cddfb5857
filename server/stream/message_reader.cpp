#include "server/stream/message_reader.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "procedural/base/json_writer.h"
#include "procedural/base/text.h"

namespace orrery::server {
namespace {

using simdjson::dom::element;

constexpr std::array<std::string_view, 11> kClientMessageTypes = {
    "hello", "get", "cancel", "priority", "credit", "token", "heartbeat", "view", "view_close", "hold", "discard"};

// Reads the keys of one message, and remembers the first fault. A key that is null counts as missing.
class MessageFields {
 public:
  explicit MessageFields(simdjson::dom::object object) : object_(object) {}

  bool has(std::string_view key) const { return find(key).has_value(); }

  // Leaves `target` as it is where the key is missing.
  template <typename T>
  void optional(std::string_view key, T& target) {
    if (const std::optional<element> value = find(key)) read(key, *value, target);
  }
  template <typename T>
  void required(std::string_view key, T& target) {
    if (has(key)) return optional(key, target);
    fail("the key " + in_quotes(key) + " is missing");
  }

  void fail(std::string problem) {
    if (!failure) failure = Error{ErrorCode::bad_message, std::move(problem)};
  }

  Failure failure;

 private:
  std::optional<element> find(std::string_view key) const {
    element value;
    if (object_.at_key(key).get(value) != simdjson::SUCCESS || value.is_null()) return std::nullopt;
    return value;
  }

  void expected(std::string_view key, const std::string& what, element value) {
    const std::string found = key == "token" ? "" : ", not " + in_quotes(simdjson::minify(value));
    fail(in_quotes(key) + " must be " + what + found);
  }

  // Some engines have only floats, and write 3 as 3.0.
  template <std::integral Whole>
  void read(std::string_view key, element value, Whole& target) {
    constexpr double kLeast = std::max(static_cast<double>(std::numeric_limits<Whole>::min()), -0x1p63);
    constexpr double kMost = std::min(static_cast<double>(std::numeric_limits<Whole>::max()), 0x1p62);
    double number = 0;
    if (value.get(number) != simdjson::SUCCESS || std::floor(number) != number || number < kLeast || number > kMost) {
      return expected(key,
                      sizeof(Whole) > 4 ? "a whole number below 2^62"
                                        : "a whole number from " + number_text(kLeast) + " to " + number_text(kMost),
                      value);
    }
    target = static_cast<Whole>(number);
  }
  void read(std::string_view key, element value, double& target) {
    if (value.get(target) != simdjson::SUCCESS) expected(key, "a number", value);
  }
  void read(std::string_view key, element value, std::string& target) {
    std::string_view text;
    if (value.get(text) != simdjson::SUCCESS) return expected(key, "a string", value);
    target = text;
  }
  void read(std::string_view key, element value, Encoding& target) {
    std::string_view name;
    if (value.get(name) != simdjson::SUCCESS || !encoding_named(name)) {
      return expected(key, R"("raw" or "packed")", value);
    }
    target = *encoding_named(name);
  }
  void read(std::string_view key, element value, Vec3& target) {
    simdjson::dom::array parts;
    const bool valid = value.get(parts) == simdjson::SUCCESS && parts.size() == 3 &&
                       parts.at(0).get(target.x) == simdjson::SUCCESS &&
                       parts.at(1).get(target.y) == simdjson::SUCCESS && parts.at(2).get(target.z) == simdjson::SUCCESS;
    if (!valid) expected(key, "three numbers, such as [0, 0, 1]", value);
  }
  void read(std::string_view key, element value, std::vector<std::string>& target) {
    simdjson::dom::array items;
    if (value.get(items) != simdjson::SUCCESS) return expected(key, "a list of strings", value);
    for (const element item : items) {
      if (!item.is_string()) return expected(key, "a list of strings", value);
      read(key, item, target.emplace_back());
    }
  }
  template <typename T>
  void read(std::string_view key, element value, std::optional<T>& target) {
    read(key, value, target.emplace());
  }

  simdjson::dom::object object_;
};

HelloMessage read_hello(MessageFields& fields) {
  HelloMessage hello;
  int protocol = kProtocolVersion;
  fields.optional("protocol", protocol);
  if (protocol != kProtocolVersion) {
    fields.fail("this server speaks protocol " + std::to_string(kProtocolVersion) + ", not " +
                std::to_string(protocol));
  }
  fields.optional("stamp", hello.stamp);
  fields.optional("token", hello.token);
  fields.optional("max_message_bytes", hello.max_message_bytes);
  fields.optional("credit_bytes", hello.credit_bytes);
  if (hello.max_message_bytes.value_or(kLeastMaxMessageBytes) < kLeastMaxMessageBytes) {
    fields.fail("'max_message_bytes' must be at least " + std::to_string(kLeastMaxMessageBytes));
  }
  if (hello.credit_bytes.value_or(0) < 0) fields.fail("'credit_bytes' must be 0 or more");
  return hello;
}

GetMessage read_get(MessageFields& fields, ErrorMessage& answer) {
  GetMessage get;
  fields.required("id", get.id);
  if (!fields.failure) answer.id = get.id;
  fields.required("address", get.address);
  fields.optional("priority", get.priority);
  fields.optional("encoding", get.encoding);
  return get;
}

GroundView read_ground_view(MessageFields& fields) {
  GroundView camera;
  fields.required("position_m", camera.position_m);
  fields.optional("forward", camera.forward);
  fields.optional("fov_deg", camera.fov_deg);
  fields.optional("width_px", camera.width_px);
  fields.optional("height_px", camera.height_px);
  fields.optional("max_error_px", camera.max_error_px);
  fields.optional("detail_radius_m", camera.detail_radius_m);
  fields.optional("detail_center_m", camera.detail_center_m);
  fields.optional("max_level", camera.max_level);
  fields.optional("max_patches", camera.max_patches);
  return camera;
}

SpaceView read_space_view(MessageFields& fields) {
  SpaceView camera;
  fields.required("position_ly", camera.position_ly);
  fields.optional("radius_ly", camera.radius_ly);
  fields.optional("max_band", camera.max_band);
  fields.optional("max_cells", camera.max_cells);
  return camera;
}

ViewMessage read_view(MessageFields& fields, ErrorMessage& answer) {
  ViewMessage view;
  fields.optional("view", view.view);
  if (!fields.failure) answer.view = view.view;
  fields.optional("sequence", view.sequence);
  fields.optional("priority", view.priority);
  fields.optional("encoding", view.encoding);
  if (fields.has("body") == fields.has("position_ly")) {
    fields.fail("a view has either 'body' and 'position_m', for ground, or 'position_ly', for space");
  } else if (fields.has("body")) {
    fields.required("body", view.body);
    view.camera = read_ground_view(fields);
  } else {
    view.camera = read_space_view(fields);
  }
  return view;
}

// For the messages that have a single key.
template <typename Message, typename T>
Message read_only_key(MessageFields& fields, std::string_view key, T Message::*member) {
  Message message;
  fields.required(key, message.*member);
  return message;
}

std::string unknown_type_problem(std::string_view type) {
  std::string problem = in_quotes(type) + " is no type of message; the types are";
  for (const std::string_view known : kClientMessageTypes) problem.append(" ").append(known).append(",");
  problem.pop_back();
  return problem;
}

ClientMessage read_by_type(MessageFields& fields, ErrorMessage& answer) {
  std::string type;
  fields.required("type", type);
  if (type == "get") return read_get(fields, answer);
  if (type == "hello") return read_hello(fields);
  if (type == "view") return read_view(fields, answer);
  if (type == "cancel") return read_only_key(fields, "id", &CancelMessage::id);
  if (type == "token") return read_only_key(fields, "token", &TokenMessage::token);
  if (type == "hold") return read_only_key(fields, "addresses", &HoldMessage::addresses);
  if (type == "discard") return read_only_key(fields, "addresses", &DiscardMessage::addresses);
  if (type == "credit") {
    const CreditMessage credit = read_only_key(fields, "bytes", &CreditMessage::bytes);
    if (credit.bytes < 0) fields.fail("'bytes' must be 0 or more");
    return credit;
  }
  if (type == "priority") {
    PriorityMessage change = read_only_key(fields, "id", &PriorityMessage::id);
    fields.required("priority", change.priority);
    return change;
  }
  if (type == "view_close") {
    ViewCloseMessage close;
    fields.optional("view", close.view);
    return close;
  }
  HeartbeatMessage beat;
  if (type != "heartbeat") fields.fail(unknown_type_problem(type));
  fields.optional("nonce", beat.nonce);
  return beat;
}

// simdjson says what is wrong but not where, so the core's slower reader is asked.
Error explain_broken_json(std::string_view text, simdjson::error_code code) {
  const Result<Json> json = parse_json(text);
  const std::string cause = json ? std::string(simdjson::error_message(code)) : json.error().message;
  return {ErrorCode::bad_message, "a message must be one JSON object, such as {\"type\":\"hello\"}: " + cause};
}

}  // namespace

std::variant<ClientMessage, ErrorMessage> read_client_message(std::string_view text) {
  thread_local simdjson::dom::parser parser = [] {
    simdjson::dom::parser made;
    // simdjson refuses the depth that it is given, and grows its buffers as messages need.
    if (made.allocate(kLeastMaxMessageBytes, kMaxJsonDepth + 1) != simdjson::SUCCESS) throw std::bad_alloc();
    return made;
  }();
  ErrorMessage answer;
  simdjson::dom::object object;
  if (const simdjson::error_code code = parser.parse(text.empty() ? "" : text.data(), text.size()).get(object)) {
    answer.error = explain_broken_json(text, code);
    return answer;
  }
  MessageFields fields(object);
  ClientMessage message = read_by_type(fields, answer);
  if (!fields.failure) return message;
  answer.error = *fields.failure;
  return answer;
}

}  // namespace orrery::server
