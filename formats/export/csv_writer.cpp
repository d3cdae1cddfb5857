#include "formats/export/csv_writer.h"

#include "procedural/base/text.h"

namespace orrery {
namespace {

// With their full-width forms, which some locales take for the same.
constexpr std::u32string_view kFormulaStarts = U"=+-@\uff1d\uff0b\uff0d\uff20";
// A spreadsheet that expects another separator pays no heed to our quotes, and starts a cell after any of these.
constexpr std::u32string_view kCellBreaks = U",;\t\r\n";
// It may pass over these at a cell's start.
constexpr std::u32string_view kPassedOver = U"\"\u00a0\u3000\ufeff";

bool is_among(std::u32string_view set, char32_t character) { return set.find(character) != std::u32string_view::npos; }

template <typename CellOf>
std::string csv_line(std::span<const std::string_view> columns, CellOf cell_of) {
  std::string line;
  for (const std::string_view column : columns) line.append(cell_of(column)).append(",");
  return line.replace(line.size() - 1, 1, "\r\n");
}

}  // namespace

std::string csv_text(std::string_view text) {
  std::string cell;
  bool may_start_cell = true;
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t character = next_code_point(text, offset).value_or(U'\ufffd');
    if (may_start_cell && is_among(kFormulaStarts, character)) cell += '\'';
    const bool is_passed_over = character <= U' ' || is_among(kPassedOver, character);
    may_start_cell = is_among(kCellBreaks, character) || (may_start_cell && is_passed_over);
    if (character == U'"') cell += '"';
    append_utf8(cell, character);
  }
  const bool is_plain = cell.find_first_of("\",;\t\r\n") == std::string::npos && !cell.starts_with(' ');
  return is_plain ? cell : '"' + cell + '"';
}

std::string csv_header(std::span<const std::string_view> columns) { return csv_line(columns, csv_text); }

std::string csv_row(std::span<const std::string_view> columns, const Json& object) {
  return csv_line(columns, [&](std::string_view column) {
    const Json& value = object[column];
    return value.is_null() ? std::string() : value.as_string() ? csv_text(*value.as_string()) : value.canonical();
  });
}

}  // namespace orrery
