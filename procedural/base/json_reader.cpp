#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>

#include "procedural/base/json.h"
#include "procedural/base/json_writer.h"
#include "procedural/base/text.h"

namespace orrery {
namespace {

// Takes the run of digits off the front of `text`.
std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

// Takes the first character off `text` if it is one of `choices`, and gives it; else 0.
char take_one_of(std::string_view& text, std::string_view choices) {
  if (text.empty() || choices.find(text[0]) == std::string_view::npos) return 0;
  const char taken = text[0];
  text.remove_prefix(1);
  return taken;
}

// WHOLE FRACTION, read as one integer, times 10^exponent.
double scaled_digits(std::string_view whole, std::string_view fraction, std::int64_t exponent) {
  // Clinger: up to 15 digits and 10^22 are exact doubles, so one operation rounds correctly.
  if (whole.size() + fraction.size() <= 15 && exponent >= -22 && exponent <= 22) {
    double digits = 0;
    for (const char c : whole) digits = digits * 10 + (c - '0');
    for (const char c : fraction) digits = digits * 10 + (c - '0');
    double power = 1;
    for (std::int64_t i = 0; i < std::abs(exponent); ++i) power *= 10;
    return exponent < 0 ? digits / power : digits * power;
  }
  const std::string text = std::string(whole).append(fraction).append("e").append(std::to_string(exponent));
  return std::strtod(text.c_str(), nullptr);  // hidden-input-ok: the text has no point, so the locale plays no part.
}

class JsonReader {
 public:
  JsonReader(std::string_view text, int max_depth) : text_(text), max_depth_(max_depth) {}

  Result<Json> read_all() {
    if (text_.starts_with(kByteOrderMark)) return refuse("JSON may not start with a byte-order mark");
    Result<Json> value = read_value(0);
    skip_space();
    if (value && at_ < text_.size()) return expected("the end of the text");
    return value;
  }

 private:
  Result<Json> read_value(int depth) {
    skip_space();
    const char next = peek();
    if (next == '{' || next == '[') {
      if (depth >= max_depth_) return refuse("nesting is deeper than the limit of " + std::to_string(max_depth_));
      ++at_;
      return next == '{' ? read_object(depth + 1) : read_array(depth + 1);
    }
    if (next == '"') {
      Result<std::string> text = read_string();
      if (!text) return text.error();
      return Json(*std::move(text));
    }
    if (next == '-' || (next >= '0' && next <= '9')) return read_number();
    if (take("true")) return Json(true);
    if (take("false")) return Json(false);
    if (take("null")) return Json();
    return expected("a value");
  }

  Result<Json> read_array(int depth) {
    Json::Array items;
    if (take_mark("]")) return Json(std::move(items));
    do {
      skip_space();
      if (peek() == ']') return refuse("JSON allows no trailing comma before ']'");
      Result<Json> item = read_value(depth);
      if (!item) return item;
      items.push_back(*std::move(item));
    } while (take_mark(","));
    if (!take_mark("]")) return expected("',' or ']'");
    return Json(std::move(items));
  }

  Result<Json> read_object(int depth) {
    if (take_mark("}")) return Json::object();
    Json::Object members;
    std::vector<std::pair<std::string, std::size_t>> key_places;
    do {
      skip_space();
      if (peek() == '}') return refuse("JSON allows no trailing comma before '}'");
      if (peek() != '"') return expected("a key in double quotes");
      const std::size_t key_at = at_;
      Result<std::string> key = read_string();
      if (!key) return key.error();
      if (!take_mark(":")) return expected("':'");
      Result<Json> value = read_value(depth);
      if (!value) return value;
      key_places.emplace_back(*key, key_at);
      members.push_back({*std::move(key), *std::move(value)});
    } while (take_mark(","));
    if (!take_mark("}")) return expected("',' or '}'");
    std::stable_sort(key_places.begin(), key_places.end());
    for (std::size_t i = 1; i < key_places.size(); ++i) {
      if (key_places[i].first != key_places[i - 1].first) continue;
      at_ = key_places[i].second;
      return refuse("the key " + in_quotes(key_places[i].first) + " is given twice");
    }
    return Json::object(std::move(members));
  }

  Result<Json> read_number() {
    std::string_view rest = text_.substr(at_);
    take_one_of(rest, "-");
    const std::string_view whole = take_digits(rest);
    bool well_formed = whole.size() == 1 || (!whole.empty() && whole[0] != '0');
    if (take_one_of(rest, ".") != 0 && take_digits(rest).empty()) well_formed = false;
    if (take_one_of(rest, "eE") != 0) {
      take_one_of(rest, "+-");
      if (take_digits(rest).empty()) well_formed = false;
    }
    const std::string_view written = text_.substr(at_, text_.size() - rest.size() - at_);
    if (!well_formed) return refuse(in_quotes(written) + " is not a JSON number such as 12, 0.5 or 6e24");
    const std::optional<double> number = parse_decimal(written);
    if (!number) return refuse(in_quotes(written) + " is past the range of a double");
    at_ += written.size();
    return Json(*number);
  }

  Result<std::string> read_string() {
    std::string text;
    ++at_;
    while (!take("\"")) {
      if (at_ == text_.size()) return expected("the string's closing '\"'");
      if (static_cast<unsigned char>(peek()) < 0x20) return refuse("a control character in a string must be escaped");
      const std::size_t start = at_;
      const bool escaped = take("\\");
      const std::optional<char32_t> point = escaped ? read_escape() : next_code_point(text_, at_);
      if (!point) {
        at_ = start;
        return refuse(escaped ? "the escape is unknown, or half of a surrogate pair" : "the text is not UTF-8");
      }
      append_utf8(text, *point);
    }
    return text;
  }

  std::optional<char32_t> read_escape() {
    if (const std::size_t found = std::string_view("\"\\/bfnrt").find(peek()); found != std::string_view::npos) {
      ++at_;
      return U"\"\\/\b\f\n\r\t"[found];
    }
    const std::optional<char32_t> unit = read_code_unit();
    if (!unit || *unit < 0xd800 || *unit > 0xdfff) return unit;
    const char32_t low = *unit < 0xdc00 && take("\\") ? read_code_unit().value_or(0) : 0;
    if (low < 0xdc00 || low > 0xdfff) return std::nullopt;
    return 0x10000 + ((*unit - 0xd800) << 10) + (low - 0xdc00);
  }

  std::optional<char32_t> read_code_unit() {
    if (!take("u") || text_.size() - at_ < 4) return std::nullopt;
    const char* const digits = text_.data() + at_;
    std::uint32_t unit = 0;
    if (std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) return std::nullopt;
    at_ += 4;
    return unit;
  }

  char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  void skip_space() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\r' || peek() == '\t') ++at_;
  }

  bool take(std::string_view word) {
    if (!text_.substr(at_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  bool take_mark(std::string_view mark) {
    skip_space();
    return take(mark);
  }

  Error expected(const std::string& wanted) const {
    const std::string_view rest = text_.substr(at_);
    if (rest.starts_with("//") || rest.starts_with("/*")) return refuse("JSON allows no comments");
    return refuse("expected " + wanted + ", found " + (rest.empty() ? "the end of the text" : in_quotes(rest, 12)));
  }

  Error refuse(const std::string& cause) const {
    std::size_t line = 1;
    std::size_t column = 1;
    for (const char c : text_.substr(0, at_)) {
      if (c == '\n') ++line;
      column = c == '\n' ? 1 : column + ((c & 0xc0) == 0x80 ? 0 : 1);
    }
    return {ErrorCode::bad_message,
            "line " + std::to_string(line) + ", column " + std::to_string(column) + ": " + cause};
  }

  std::string_view text_;
  int max_depth_;
  std::size_t at_ = 0;
};

}  // namespace

Result<Json> parse_json(std::string_view text, int max_depth) { return JsonReader(text, max_depth).read_all(); }

std::optional<double> parse_decimal(std::string_view text) {
  constexpr std::int64_t kLargestExponent = 1'000'000'000;
  const bool negative = take_one_of(text, "+-") == '-';
  const std::string_view whole = take_digits(text);
  const std::string_view fraction = take_one_of(text, ".") != 0 ? take_digits(text) : std::string_view();
  std::int64_t exponent = 0;
  if (take_one_of(text, "eE") != 0) {
    const int sign = take_one_of(text, "+-") == '-' ? -1 : 1;
    const std::string_view digits = take_digits(text);
    if (digits.empty()) return std::nullopt;
    for (const char c : digits) exponent = std::min(exponent * 10 + (c - '0'), kLargestExponent);
    exponent *= sign;
  }
  if (!text.empty() || (whole.empty() && fraction.empty())) return std::nullopt;
  const double magnitude = scaled_digits(whole, fraction, exponent - static_cast<std::int64_t>(fraction.size()));
  if (!math::isfinite(magnitude)) return std::nullopt;
  return negative ? -magnitude : magnitude;
}

}  // namespace orrery
