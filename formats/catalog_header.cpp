#include "formats/catalog_header.h"

#include <algorithm>

#include "procedural/base/text.h"
#include "procedural/search/name_key.h"

namespace orrery {
namespace {

constexpr int kMaxRowsAboveHeader = 50;
constexpr std::size_t kMaxColumns = 1000;

struct Title {
  std::string_view key;  // As `name_key` gives it.
  Column column;
};

constexpr Title kTitles[] = {
    {"id", Column::id},
    {"hip", Column::hip},
    {"hd", Column::hd},
    {"hr", Column::hr},
    {"gl", Column::gliese},
    {"gj", Column::gliese},
    {"proper", Column::name},
    {"propername", Column::name},
    {"name", Column::name},
    {"bf", Column::designation},
    {"designation", Column::designation},
    {"ra", Column::ra_hours},
    {"rahours", Column::ra_hours},
    {"radeg", Column::ra_deg},
    {"dec", Column::dec_deg},
    {"decdeg", Column::dec_deg},
    {"dist", Column::distance_pc},
    {"distpc", Column::distance_pc},
    {"distancepc", Column::distance_pc},
    {"distly", Column::distance_ly},
    {"distancely", Column::distance_ly},
    {"mag", Column::mag},
    {"vmag", Column::mag},
    {"ci", Column::color_index},
    {"bv", Column::color_index},
    {"spect", Column::spectral_type},
    {"spectraltype", Column::spectral_type},
    {"wds", Column::wds},
    {"compprimary", Column::primary},
};

std::optional<Column> column_titled(std::string_view title) {
  const std::string key = name_key(title.substr(0, 64));
  for (const Title& known : kTitles) {
    if (known.key == key) return known.column;
  }
  return std::nullopt;
}

// The row near the top that has the most known titles, under whichever separator shows them.
std::optional<CsvRows> likeliest_header(std::string_view text) {
  std::optional<CsvRows> best;
  std::ptrdiff_t best_count = 0;
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvRows rows(text, separator);
    for (int row = 0; row <= kMaxRowsAboveHeader; ++row) {
      const CsvRows before = rows;
      if (!rows.next()) break;
      if (rows.cells().size() > kMaxColumns) break;
      const std::ptrdiff_t count = std::count_if(rows.cells().begin(), rows.cells().end(),
                                                 [](std::string_view cell) { return column_titled(cell).has_value(); });
      if (count > best_count) best = before;
      best_count = std::max(best_count, count);
    }
  }
  return best;
}

std::optional<std::string> missing_column(const CatalogHeader& header) {
  if (!header.has(Column::id) && !header.has(Column::hip)) return "'id' or 'hip'";
  if (!header.has(Column::ra_deg) && !header.has(Column::ra_hours)) return "'ra_deg' (degrees) or 'ra' (hours)";
  if (!header.has(Column::dec_deg)) return "'dec_deg' or 'dec'";
  if (!header.has(Column::distance_pc) && !header.has(Column::distance_ly))
    return "'dist_pc', 'dist' (parsecs) or 'dist_ly'";
  if (!header.has(Column::mag)) return "'vmag' or 'mag'";
  return std::nullopt;
}

}  // namespace

Result<CatalogHeader> find_catalog_header(std::string_view text) {
  std::optional<CsvRows> rows = likeliest_header(text);
  if (!rows) {
    return Error{
        ErrorCode::bad_message,
        std::string(text.find_first_not_of(" \t\r\n") == std::string_view::npos ? "line 1: the file is empty"
                                                                                : "line 1: no header was found") +
            "; a catalog starts with column titles such as id,ra_deg,dec_deg,dist_pc,vmag"};
  }
  CatalogHeader header = {*std::move(rows), {}, {}};
  header.rows.next();
  const std::string line = "line " + std::to_string(header.rows.line());
  for (const std::string_view title : header.rows.cells()) {
    header.titles.emplace_back(title);
    const std::optional<Column> column = column_titled(title);
    if (!column) continue;
    if (const std::optional<std::size_t> earlier = header.place_of(*column)) {
      return Error{ErrorCode::bad_message, line + ", column " + std::to_string(header.titles.size()) + ": " +
                                               in_quotes(title) + " means the same as " +
                                               in_quotes(header.titles[*earlier]) + " in column " +
                                               std::to_string(*earlier + 1) + "; remove or rename one"};
    }
    header.places[static_cast<std::size_t>(*column)] = header.titles.size() - 1;
  }
  if (const std::optional<std::string> missing = missing_column(header))
    return Error{ErrorCode::bad_message, line + ": the header has no column " + *missing};
  return header;
}

}  // namespace orrery
