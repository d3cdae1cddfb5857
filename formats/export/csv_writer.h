// Writes CSV (RFC 4180) that is safe to open in a spreadsheet.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "procedural/base/json.h"

namespace orrery {

// In quotes where it needs them. An apostrophe goes before whatever a spreadsheet would run as a formula.
std::string csv_text(std::string_view text);

std::string csv_header(std::span<const std::string_view> columns);
// The members of `object` that the columns name. One that is missing or null leaves its cell empty.
std::string csv_row(std::span<const std::string_view> columns, const Json& object);

}  // namespace orrery
