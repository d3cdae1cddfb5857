#include "formats/catalog_row.h"

#include <algorithm>

#include "procedural/base/json_writer.h"
#include "procedural/base/text.h"
#include "procedural/rounding.h"
#include "procedural/search/name_key.h"
#include "procedural/system/sol.h"

namespace orrery {
namespace {

constexpr double kDegreesPerHour = 15;
constexpr double kOnlyTheSunBelowMag = -20;
constexpr std::array<std::string_view, 2> kWideSpaces = {"\u00a0", "\u202f"};  // Those that do not break.

// What spreadsheets, databases and people write for a value that is not known.
bool means_unknown(std::string_view cell) {
  static constexpr std::string_view kMarks[] = {"NA",   "N/A",  "n/a",  "na",  "NaN", "nan", "NAN", "null", "NULL",
                                                "None", "none", "#N/A", "\\N", "-",   "--",  "?",   "—",    "–"};
  const bool possible = !cell.empty() && cell.size() <= 4 && (cell.back() < '0' || cell.back() > '9');
  return possible && std::find(std::begin(kMarks), std::end(kMarks), cell) != std::end(kMarks);
}

bool all_digits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

void append_id(std::string& ids, std::string_view prefix, std::string_view number) {
  if (!number.empty()) ids.append(ids.empty() ? "" : "; ").append(prefix).append(number);
}

}  // namespace

Error CatalogRowReader::error_at(std::size_t line, Column column, const std::string& complaint) const {
  const std::size_t place = header_.place_of(column).value_or(0);
  return {ErrorCode::bad_message, "line " + std::to_string(line) + ", column " + std::to_string(place + 1) + " (" +
                                      in_quotes(header_.titles[place]) + "): " + complaint};
}

void CatalogRowReader::complain(Column column, const std::string& complaint) {
  if (!failure_) failure_ = error_at(header_.rows.line(), column, complaint);
}

std::string_view CatalogRowReader::cell(Column column) const {
  const std::optional<std::size_t> place = header_.place_of(column);
  if (!place || *place >= header_.rows.cells().size()) return {};
  const std::string_view found = header_.rows.cells()[*place];
  return means_unknown(found) ? std::string_view() : found;
}

// Each run of white space becomes one space.
std::string CatalogRowReader::text(Column column) {
  std::string tidy(cell(column));
  if (tidy.size() <= 2 * kMaxNameBytes) {
    for (const std::string_view space : kWideSpaces) {
      for (std::size_t at = tidy.find(space); at != std::string::npos; at = tidy.find(space, at))
        tidy.replace(at, space.size(), " ");
    }
  }
  std::replace_if(
      tidy.begin(), tidy.end(), [](char c) { return c == '\t' || c == '\r' || c == '\n'; }, ' ');
  tidy.erase(std::unique(tidy.begin(), tidy.end(), [](char a, char b) { return a == ' ' && b == ' '; }), tidy.end());
  if (tidy.size() > kMaxNameBytes) complain(column, "a text is at most " + std::to_string(kMaxNameBytes) + " bytes");
  return tidy;
}

// A spreadsheet may have made 71683.0 or 71,683 of it.
std::string CatalogRowReader::whole_number(Column column) {
  std::string id = text(column);
  if (id.empty() || all_digits(id) || id.find_first_not_of("0123456789.,' ") != std::string::npos) return id;
  // A last mark with just three digits after it groups thousands. Any other is the decimal one.
  const bool ends_in_group =
      id.size() > 4 && all_digits(id.substr(id.size() - 3)) && !all_digits(id.substr(id.size() - 4));
  const std::size_t last_mark = id.find_last_of(".,");
  const bool comma = last_mark != std::string::npos && id[last_mark] == ',';
  const std::optional<double> value = read_local_number(id, comma != ends_in_group ? ',' : '.');
  return value && *value < 0x1p53 && math::floor(*value) == *value ? number_text(*value) : id;
}

std::optional<double> CatalogRowReader::number(Column column) {
  const std::string_view written = cell(column);
  if (written.empty()) return std::nullopt;
  if (decimal_mark_ == '.') {
    if (const std::optional<double> plain = parse_decimal(written)) return plain;
  }
  const std::size_t last_mark = written.find_last_of(".,");
  const char own_mark = last_mark == std::string_view::npos ? '.' : written[last_mark];
  std::optional<double> value = read_local_number(written, decimal_mark_.value_or(own_mark));
  // A cell with the other mark is plain enough, unless that could also be grouping thousands.
  if (decimal_mark_.value_or(own_mark) != own_mark && last_mark != std::string_view::npos) {
    const std::optional<double> as_decimal = read_local_number(written, own_mark);
    const bool distance = column == Column::distance_pc || column == Column::distance_ly;
    if (!value || !distance) value = as_decimal;
  }
  if (!value) complain(column, in_quotes(written) + " is not a number");
  return value;
}

std::optional<double> CatalogRowReader::number_within(Column column, ValueRange range, std::string_view advice) {
  const std::optional<double> value = number(column);
  if (value && !range.holds(*value)) {
    complain(column, in_quotes(cell(column)) + " is not from " + number_text(range.low) + " to " +
                         number_text(range.high) + std::string(advice));
  }
  return value;
}

Failure CatalogRowReader::check_width() const {
  const CsvRows& rows = header_.rows;
  std::size_t width = rows.cells().size();
  while (width > header_.titles.size() && rows.cells()[width - 1].empty()) --width;
  std::size_t needed = header_.titles.size();
  while (header_.titles[needed - 1].empty()) --needed;
  // Some programs leave a row's last empty cells out. On a last line with no end, the file was more likely cut short.
  if (!rows.unterminated()) {
    needed = 0;
    for (const Column column :
         {Column::ra_hours, Column::ra_deg, Column::dec_deg, Column::distance_pc, Column::distance_ly})
      needed = std::max(needed, header_.place_of(column).value_or(0) + 1);
  }
  if (!rows.unclosed() && width >= needed && width <= header_.titles.size()) return std::nullopt;
  const std::string counts =
      "the row has " + std::to_string(width) + " cells and the header " + std::to_string(header_.titles.size());
  return Error{ErrorCode::bad_message,
               "line " + std::to_string(rows.line()) + ", column " + std::to_string(width) + ": " +
                   (rows.unclosed()  ? "a quote is opened and never closed"
                    : width < needed ? counts + "; it is cut short, or is no star and should start with #"
                                     : counts + "; a cell that holds the separator needs quotes around it")};
}

void CatalogRowReader::read_ids(CatalogRow& row) {
  const std::string hip = whole_number(Column::hip);
  const Column id_column = header_.has(Column::id) ? Column::id : Column::hip;
  row.own_id = whole_number(id_column);
  row.primary_id = whole_number(Column::primary);
  std::erase(row.own_id, ' ');
  std::erase(row.primary_id, ' ');
  CatalogStar& star = row.star;
  star.id = row.own_id;
  // A bare number is only a row's number, which changes from one edition to the next.
  if (header_.has(Column::hip) && all_digits(row.own_id)) star.id = all_digits(hip) ? "HIP" + hip : "HYG" + row.own_id;
  if (!is_valid_system_name(star.id))
    complain(id_column, in_quotes(cell(id_column)) + " is no id; one is 1 to 64 letters, digits and + - . _");

  if (star.id != "HIP" + hip) append_id(star.other_ids, "HIP ", hip);
  append_id(star.other_ids, "HD ", whole_number(Column::hd));
  append_id(star.other_ids, "HR ", whole_number(Column::hr));
  std::string gliese = whole_number(Column::gliese);
  std::replace(gliese.begin(), gliese.end(), ',', '.');  // Gliese 169.1 has passed for a number.
  append_id(star.other_ids, "GJ ",
            std::string_view(gliese).substr(std::min(gliese.find_first_of("0123456789"), gliese.size())));
  if (star.other_ids.size() > kMaxNameBytes) complain(id_column, "the row's catalog numbers are too long to be real");
}

void CatalogRowReader::read_direction(CatalogStar& star) {
  const Column ra = header_.has(Column::ra_deg) ? Column::ra_deg : Column::ra_hours;
  for (const Column column : {ra, Column::dec_deg}) {
    if (cell(column).empty()) complain(column, "it has no value, and a star needs its direction");
  }
  if (ra == Column::ra_deg) {
    star.ra_deg = number_within(ra, kRightAscensionsDeg).value_or(0);
  } else {
    const std::optional<double> hours = number_within(ra, {0, 24}, " hours; for degrees, call the column ra_deg");
    star.ra_deg = to_places(hours.value_or(0) * kDegreesPerHour, 10);
  }
  star.dec_deg = number_within(Column::dec_deg, kDeclinationsDeg).value_or(0) + 0.0;
}

Result<CatalogRow> CatalogRowReader::read() {
  if (Failure failure = check_width()) return *failure;
  CatalogRow row;
  // Files that were joined repeat it.
  if (cell(Column::dec_deg) == header_.titles[header_.place_of(Column::dec_deg).value_or(0)]) {
    row.use = CatalogRow::Use::header;
    return row;
  }
  for (const Column column : {Column::ra_deg, Column::ra_hours, Column::dec_deg}) {
    const std::size_t mark = decimal_mark_ ? std::string_view::npos : cell(column).find_first_of(".,");
    if (mark != std::string_view::npos) decimal_mark_ = cell(column)[mark];
  }
  CatalogStar& star = row.star;
  read_ids(row);
  star.name = text(Column::name);
  star.mag = number_within(Column::mag, kCatalogMags);
  const Column distance = header_.has(Column::distance_pc) ? Column::distance_pc : Column::distance_ly;
  star.distance_pc = number(distance).value_or(0) / (distance == Column::distance_ly ? kParsecLy : 1);
  if (star.distance_pc < 0)
    complain(distance, in_quotes(cell(distance)) + " is negative; leave a distance that is not known empty");

  const bool here = star.distance_pc < kDistancesPc.low;
  const auto names_sun = [](const std::string& name) { return name_key(name) == "sol" || name_key(name) == "sun"; };
  if (here && (star.mag.value_or(0) < kOnlyTheSunBelowMag || names_sun(star.name) || names_sun(star.id))) {
    row.use = CatalogRow::Use::sun;
  } else if (here || star.distance_pc >= kDistancesPc.high) {
    row.use = CatalogRow::Use::no_distance;
  } else {
    if (star.id == kSolId) complain(Column::id, "that id belongs to the built-in Solar System");
    read_direction(star);
    star.designation = text(Column::designation);
    star.spectral_type = text(Column::spectral_type);
    star.group = text(Column::wds);
    star.color_index = number_within(Column::color_index, kColorIndices);
  }
  if (failure_) return *failure_;
  return row;
}

}  // namespace orrery
