// Reads one row of a catalog at a time.
#pragma once

#include "formats/catalog_header.h"
#include "procedural/galaxy/catalog.h"

namespace orrery {

struct CatalogRow {
  enum class Use : std::uint8_t { star, sun, no_distance, header };

  Use use = Use::star;
  CatalogStar star;
  // The ids by which the file itself knows this row and its primary. HYG's are row numbers.
  std::string own_id;
  std::string primary_id;
};

class CatalogRowReader {
 public:
  explicit CatalogRowReader(const CatalogHeader& header) : header_(header) {}

  // Of the row that the header's `rows` have reached. An error's message starts with the line and the column.
  Result<CatalogRow> read();
  Error error_at(std::size_t line, Column column, const std::string& complaint) const;

 private:
  Failure check_width() const;
  std::string_view cell(Column column) const;
  std::string text(Column column);
  std::string whole_number(Column column);
  std::optional<double> number(Column column);
  std::optional<double> number_within(Column column, ValueRange range, std::string_view advice = "");
  void complain(Column column, const std::string& complaint);
  void read_ids(CatalogRow& row);
  void read_direction(CatalogStar& star);

  const CatalogHeader& header_;
  std::optional<char> decimal_mark_;  // Learnt from the first angle that has one, since no angle reaches a thousand.
  Failure failure_;                   // The row's first.
};

}  // namespace orrery
