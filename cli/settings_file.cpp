#include "cli/settings_file.h"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "formats/text_file.h"
#include "procedural/base/text.h"

namespace orrery::cli {
namespace {

constexpr std::size_t kMaxSettingsBytes = 256 << 10;
constexpr std::string_view kBlanks = " \t\r\n";

std::optional<std::string> setting_text(const toml::node& value) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* whole = value.as_integer()) return std::to_string(whole->get());
  if (const auto* flag = value.as_boolean()) return flag->get() ? "true" : "false";
  return std::nullopt;
}

// One value, or a list of them for an option that may be repeated.
std::optional<std::vector<std::string>> setting_values(const toml::node& value) {
  std::vector<std::string> values;
  const toml::array* list = value.as_array();
  for (std::size_t i = 0; i < (list ? list->size() : 1); ++i) {
    const std::optional<std::string> text = setting_text(list ? (*list)[i] : value);
    if (!text) return std::nullopt;
    values.push_back(*text);
  }
  return values;
}

// cache_mb, CACHE_MB and cache-mb are all --cache-mb.
std::string option_named_by(std::string_view key) {
  std::string name(key);
  for (char& c : name) c = c == '_' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return name;
}

// The library's own words quote the file, which may hold a private seed.
std::string syntax_problem(std::string_view text, toml::source_position place) {
  std::size_t offset = 0;
  for (toml::source_index line = 1; line < place.line; ++line) offset = text.find('\n', offset) + 1;
  char32_t found = 0;
  for (toml::source_index column = 0; column < place.column && offset < text.size(); ++column) {
    found = next_code_point(text, offset).value_or(0);
  }
  if (found == U'\u00a0') return "this is a no-break space; type a plain one";
  if (found == U'`') return "this is a Markdown fence; keep only the lines inside it";
  return "this is not TOML; write each setting once, on a line of its own, with text in straight quotes, such as "
         "workers = 4 or listen = \"0.0.0.0:7420\"";
}

// Gives what is wrong with it, if anything.
std::optional<std::string> apply_setting(Command& command, std::string_view key, const toml::node& value) {
  if (value.is_table()) return in_quotes(key) + " is a section; every setting stands at the top, as in workers = 4";
  std::vector<std::string> names = command.long_names();
  std::erase_if(names, [](const std::string& name) { return name == "help" || name == "config"; });
  const std::string name = option_named_by(key);
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    const std::vector<std::string_view> candidates(names.begin(), names.end());
    const std::optional<std::string_view> nearest = nearest_word(name, candidates);
    return in_quotes(key) + " is no setting; " +
           (nearest ? "did you mean " + in_quotes(*nearest) + "?" : "the keys are the long options that --help lists");
  }
  const std::optional<std::vector<std::string>> values = setting_values(value);
  if (!values) return in_quotes(key) + " must be text in quotes, a whole number, true, false or a list of those";
  return values->empty() ? std::nullopt : command.fill(name, *values);
}

std::string without_blanks(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(kBlanks) + 1 - first));
}

Failure check_names_a_file(const std::string& path) {
  std::error_code cause;
  if (std::filesystem::exists(std::filesystem::status(path, cause))) return std::nullopt;
  return Error{ErrorCode::not_found,
               "cannot read the file: " + cause.message() +
                   "; give a file's path, not its text (the value is not shown, in case it is a secret)"};
}

}  // namespace

Result<std::string> read_secret_file(const std::string& path) {
  if (const Failure failure = check_names_a_file(path)) return *failure;
  Result<std::string> text = read_text_file(path, kMaxSettingsBytes);
  if (!text) return text;
  *text = without_blanks(*text);
  if (text->empty()) return Error{ErrorCode::bad_message, in_quotes(path) + " is empty"};
  return text;
}

std::vector<std::string> comma_separated(std::string_view list) {
  std::vector<std::string> items;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    items.push_back(without_blanks(list.substr(start, end - start)));
    start = end + 1;
  }
  return items;
}

Failure apply_config_file(Command& command, const std::string& path) {
  const bool may_be_settings = path.find('=') != std::string::npos;
  if (const Failure failure = may_be_settings ? check_names_a_file(path) : std::nullopt) {
    return Error{failure->code, "--config: " + failure->message};
  }
  Result<std::string> text = read_text_file(path, kMaxSettingsBytes);
  if (!text) return text.error();
  if (text->find('\n') == std::string::npos) std::replace(text->begin(), text->end(), '\r', '\n');
  const auto error_at = [&](const toml::source_region& place, const std::string& problem) {
    return Error{ErrorCode::bad_message, in_quotes(path) + ", line " + std::to_string(place.begin.line) + ", column " +
                                             std::to_string(place.begin.column) + ": " + problem};
  };
  toml::table settings;
  try {
    settings = toml::parse(*text);
  } catch (const toml::parse_error& error) {
    return error_at(error.source(), syntax_problem(*text, error.source().begin));
  }
  std::set<std::string> seen;
  for (const auto& [key, value] : settings) {
    if (!seen.insert(option_named_by(key.str())).second) {
      return error_at(key.source(), in_quotes(key.str()) + " is also set under another spelling");
    }
    if (const auto problem = apply_setting(command, key.str(), value)) return error_at(key.source(), *problem);
  }
  return std::nullopt;
}

}  // namespace orrery::cli
