#include "formats/place_list.h"

#include <algorithm>
#include <array>
#include <cctype>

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

std::vector<std::string> cells_of(std::string_view line) {
  for (const char separator : {'\t', ';', '|', ','}) {
    std::vector<std::string> cells = cells_by(line, separator);
    if (cells.size() != 1 && (separator != ',' || !has_commas_within_words(line))) return cells;
  }
  return cells_by(line, ' ');
}

// A place has no thousands, so a comma in a cell is a decimal mark.
std::optional<double> number_in(std::string_view cell) {
  for (const std::string_view degree : {"\xc2\xb0", "\xb0"}) {
    if (cell.ends_with(degree)) cell.remove_suffix(degree.size());
  }
  return read_local_number(
      cell, cell.find(',') != std::string_view::npos && cell.find('.') == std::string_view::npos ? ',' : '.');
}

// "Latitude (deg)" and "lat_deg" give their first word, in lower case.
std::string first_word(std::string_view cell) {
  std::string word;
  for (const char c : cell) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalpha(byte) == 0) break;
    word += static_cast<char>(std::tolower(byte));
  }
  return word;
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
      return std::find(names.begin(), names.end(), first_word(cell)) != names.end();
    };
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

Result<std::optional<Place>> PlaceReader::read(std::string_view line, std::size_t line_number) {
  const std::vector<std::string> cells = cells_of(line);
  if (cells.empty()) return std::optional<Place>();
  const bool has_number =
      std::any_of(cells.begin(), cells.end(), [](const std::string& cell) { return number_in(cell).has_value(); });
  if (!has_number && read_header(cells)) {
    unexplained_.reset();
    in_rows_ = true;
    return std::optional<Place>();
  }
  const Result<Place> place = read_row(cells);
  if (place && !unexplained_) {
    in_rows_ = true;
    return std::optional<Place>(*place);
  }
  if (!unexplained_) unexplained_ = bad_place("line " + std::to_string(line_number) + ": " + place.error().message);
  if (in_rows_ || place || ++titles_ > kMaxTitleLines) return *unexplained_;
  return std::optional<Place>();
}

}  // namespace orrery
