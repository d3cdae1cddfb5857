// Finds a catalog's header, its separator, and which column is which.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "formats/csv.h"
#include "procedural/base/result.h"

namespace orrery {

enum class Column : std::uint8_t {
  id,
  hip,
  hd,
  hr,
  gliese,
  name,
  designation,
  ra_hours,
  ra_deg,
  dec_deg,
  distance_pc,
  distance_ly,
  mag,
  color_index,
  spectral_type,
  wds,
  primary,
  count,
};

struct CatalogHeader {
  CsvRows rows;  // At the header.
  std::vector<std::string> titles;
  std::array<std::optional<std::size_t>, static_cast<std::size_t>(Column::count)> places;

  std::optional<std::size_t> place_of(Column column) const { return places[static_cast<std::size_t>(column)]; }
  bool has(Column column) const { return place_of(column).has_value(); }
};

// An error's message starts with the line.
Result<CatalogHeader> find_catalog_header(std::string_view text);

}  // namespace orrery
