#include "formats/place_list.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "formats/csv.h"
#include "procedural/base/json_writer.h"
#include "procedural/base/text.h"

namespace orrery {
namespace {

constexpr std::size_t kMaxTitleLines = 20;

Error bad_place(std::string message) { return {ErrorCode::bad_message, std::move(message)}; }

std::vector<std::string> cells_by(std::string_view line, char separator) {
  CsvRows rows(line, separator);
  if (!rows.next()) return {};
  std::vector<std::string> cells(rows.cells().begin(), rows.cells().end());
  if (separator == ' ') std::erase(cells, "");
  return cells;
}

// "48,5 2,3" has decimal commas, where "48.5, 2.3" and "48,2" have not.
bool has_commas_within_words(std::string_view line) {
  const std::vector<std::string> words = cells_by(line, ' ');
  const auto number = [](const std::string& word) {
    return !word.ends_with(',') && word.find('.') == std::string::npos && read_local_number(word, ',').has_value();
  };
  return words.size() > 1 && std::all_of(words.begin(), words.end(), number);
}

char separator_of(std::string_view line) {
  for (const char separator : {'\t', ';', '|', ','}) {
    if (cells_by(line, separator).size() != 1 && (separator != ',' || !has_commas_within_words(line))) return separator;
  }
  return ' ';
}

// A place has no thousands, so a comma in a cell is a decimal mark.
std::optional<double> number_in(std::string_view cell) {
  for (const std::string_view degree : {"\xc2\xb0", "\xb0"}) {
    if (cell.ends_with(degree)) cell.remove_suffix(degree.size());
  }
  return read_local_number(
      cell, cell.find(',') != std::string_view::npos && cell.find('.') == std::string_view::npos ? ',' : '.');
}

// "Latitude (deg N)" and "lat_deg" give their first word, in lower case. A title with any other word, such as
// "lat_error" or "lon (W)", means something else and gives nothing.
std::string quantity_titled(std::string_view title) {
  constexpr std::array<std::string_view, 11> kHarmless = {"deg", "degree", "degrees", "decimal", "dd", "in",
                                                          "n",   "north",  "e",       "east",    "m"};
  std::string spaced;
  for (const char c : title) {
    const auto byte = static_cast<unsigned char>(c);
    spaced += std::isalnum(byte) != 0 ? static_cast<char>(std::tolower(byte)) : ' ';
  }
  const std::vector<std::string> words = cells_by(spaced, ' ');
  const auto harmless = [&](const std::string& word) {
    return std::find(kHarmless.begin(), kHarmless.end(), word) != kHarmless.end();
  };
  return !words.empty() && std::all_of(words.begin() + 1, words.end(), harmless) ? words[0] : "";
}

}  // namespace

Result<Place> place_at(double latitude_deg, double longitude_deg) {
  if (!(math::abs(latitude_deg) <= 90))
    return bad_place("a latitude runs from -90 to 90 degrees, and " + number_text(latitude_deg) + " is past a pole");
  if (!(math::abs(longitude_deg) <= 360))
    return bad_place("a longitude runs from -360 to 360 degrees, not " + number_text(longitude_deg));
  return Place{direction_at(latitude_deg * math::kRadiansPerDegree, longitude_deg * math::kRadiansPerDegree),
               latitude_deg, longitude_deg};
}

Result<Place> place_toward(Vec3 direction) {
  const double largest = std::max({math::abs(direction.x), math::abs(direction.y), math::abs(direction.z)});
  if (!is_finite(direction) || largest == 0) return bad_place("a direction is three finite numbers, not all 0");
  const Vec3 moderate = direction / largest;
  return Place{direction, latitude_rad_of(moderate) / math::kRadiansPerDegree,
               longitude_rad_of(moderate) / math::kRadiansPerDegree};
}

bool PlaceReader::read_header(const std::vector<std::string>& cells) {
  const auto column = [&](std::initializer_list<std::string_view> names) {
    const auto named = [&](const std::string& cell) {
      return std::find(names.begin(), names.end(), quantity_titled(cell)) != names.end();
    };
    if (std::count_if(cells.begin(), cells.end(), named) != 1) return cells.size();
    return static_cast<std::size_t>(std::find_if(cells.begin(), cells.end(), named) - cells.begin());
  };
  const std::array<std::vector<std::size_t>, 2> layouts = {
      {{column({"lat", "latitude"}), column({"lon", "long", "lng", "longitude"})},
       {column({"x"}), column({"y"}), column({"z"})}}};
  for (const std::vector<std::size_t>& layout : layouts) {
    if (*std::max_element(layout.begin(), layout.end()) == cells.size()) continue;
    columns_ = layout;
    header_cells_ = cells.size();
    return true;
  }
  return false;
}

Result<Place> PlaceReader::read_row(const std::vector<std::string>& cells) const {
  std::size_t filled = cells.size();
  while (filled > 0 && cells[filled - 1].empty()) --filled;
  std::vector<std::size_t> columns = columns_;
  if (columns.empty()) {
    if (filled != 2 && filled != 3)
      return bad_place("a row is LAT LON in degrees or X Y Z, and this one has " + std::to_string(filled) +
                       (filled == 1 ? " cell" : " cells") + "; a header can name the columns");
    columns = {0, 1, 2};
    columns.resize(filled);
  } else if (filled > header_cells_) {
    return bad_place("it has " + std::to_string(filled) + " cells and the header " + std::to_string(header_cells_) +
                     "; with decimal commas, part the cells by semicolons");
  }
  std::array<double, 3> numbers{};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string_view cell = columns[i] < cells.size() ? std::string_view(cells[columns[i]]) : std::string_view();
    const std::optional<double> number = number_in(cell);
    if (!number)
      return bad_place("column " + std::to_string(columns[i] + 1) + ", " + in_quotes(cell) +
                       ", is not a finite number such as -12.5");
    numbers[i] = *number;
  }
  return columns.size() == 2 ? place_at(numbers[0], numbers[1]) : place_toward({numbers[0], numbers[1], numbers[2]});
}

Failure PlaceReader::finish() const {
  if (open_row_.empty()) return unexplained_;
  return bad_place("line " + std::to_string(open_row_line_) + ": a quote is opened and never closed");
}

Result<std::optional<Place>> PlaceReader::read(std::string_view line, std::size_t line_number) {
  // A quoted cell may go on over several lines.
  const std::string row = std::exchange(open_row_, {}) + std::string(line);
  const char separator = header_separator_.value_or(separator_of(row));
  if (CsvRows rows(row, separator); rows.next() && rows.unclosed()) {
    if (row.size() == line.size()) open_row_line_ = line_number;
    open_row_ = row + " ";
    if (row.size() <= kMaxPlaceRowBytes) return std::optional<Place>();
    return finish().value_or(Error{});
  }
  const std::vector<std::string> cells = cells_by(row, separator);
  if (cells.empty()) return std::optional<Place>();
  const bool has_number =
      std::any_of(cells.begin(), cells.end(), [](const std::string& cell) { return number_in(cell).has_value(); });
  if (!has_number && read_header(cells)) {
    unexplained_.reset();
    header_separator_ = separator;
    in_rows_ = true;
    return std::optional<Place>();
  }
  const Result<Place> place = read_row(cells);
  if (place && !unexplained_) {
    in_rows_ = true;
    return std::optional<Place>(*place);
  }
  const std::string hint = has_number ? "" : "; a header has one column lat and one lon, in degrees north and east";
  if (!unexplained_)
    unexplained_ = bad_place("line " + std::to_string(line_number) + ": " + place.error().message + hint);
  if (in_rows_ || place || ++titles_ > kMaxTitleLines) return *unexplained_;
  return std::optional<Place>();
}

}  // namespace orrery
