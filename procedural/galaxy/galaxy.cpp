#include "procedural/galaxy/galaxy.h"

#include <algorithm>

#include "procedural/base/prefetch.h"
#include "procedural/galaxy/bands.h"
#include "procedural/star/photometry.h"

namespace orrery {
namespace {

// Even without a catalog, nothing is generated nearer to Sol than its real neighbours are.
constexpr double kSolClearanceLy = 4;
// An entry takes at most 175 bytes.
constexpr std::uint32_t kMaxCellCandidates = 5800;

}  // namespace

CellId cell_of(Vec3 position_ly, const StarState& primary) {
  return cell_holding(band_of(primary.luminosity_w), position_ly);
}

Failure check_band(int band) {
  if (band < kBandCount) return std::nullopt;
  return Error{ErrorCode::not_found,
               "there is no band " + std::to_string(band) + "; the bands are 0 to " + std::to_string(kBandCount - 1)};
}

Galaxy::Galaxy(const GalaxyField& field, Seed galaxy_seed, std::vector<NamedSystem> named, Completeness completeness)
    : field_(field), seed_(galaxy_seed), completeness_(completeness) {
  std::vector<std::pair<CellId, NamedSystem*>> places;
  places.reserve(named.size());
  for (NamedSystem& system : named) places.emplace_back(cell_of(system.position_ly, system.primary), &system);
  std::stable_sort(places.begin(), places.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  named_.reserve(named.size());
  named_cells_.reserve(named.size());
  constexpr std::size_t kSystemsAhead = 8;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (i + kSystemsAhead < places.size()) prefetch(*places[i + kSystemsAhead].second);
    named_cells_.push_back(places[i].first);
    named_.push_back(std::move(*places[i].second));
  }
}

bool Galaxy::replaced(const CellEntry& entry) const {
  const double distance_ly = length(entry.position_ly - kSolPositionLy);
  if (distance_ly < math::max(completeness_.distance_ly, kSolClearanceLy)) return true;
  if (!completeness_.mag) return false;
  const double undimmed_mag = apparent_mag(entry.primary.absolute_mag, distance_ly, 0);
  return undimmed_mag < *completeness_.mag &&
         undimmed_mag + field_.extinction_mag(kSolPositionLy, entry.position_ly) < *completeness_.mag;
}

void Galaxy::visit(CellId id, const Visit& visit) const {
  const auto range = std::equal_range(named_cells_.begin(), named_cells_.end(), id);
  for (auto place = range.first; place != range.second; ++place) {
    const NamedSystem& system = named_[static_cast<std::size_t>(place - named_cells_.begin())];
    visit({&system, id, 0, system.position_ly, system.primary});
  }
  visit_generated(id, nullptr, visit);
}

std::uint32_t Galaxy::visit_generated(CellId id, const Sphere* within, const Visit& visit) const {
  const Cell cell(field_, seed_, id);
  const std::uint32_t end = cell.ordinal_end();
  for (std::uint32_t ordinal = 0; ordinal < end; ++ordinal) {
    const std::optional<CellEntry> entry = cell.entry(ordinal, within);
    if (entry && !replaced(*entry)) visit({nullptr, id, ordinal, entry->position_ly, entry->primary});
  }
  return cell.candidates();
}

// Candidates thin out away from the plane and hardly vary round the centre, so one line outward finds the most.
std::optional<std::string> Galaxy::overcrowding() const {
  constexpr int kPlaces = 64;
  for (int band = 0; band < kBandCount; ++band) {
    for (int place = 0; place < kPlaces; ++place) {
      const CellId cell = cell_holding(band, {kDiscFadesFromLy * place / kPlaces, 0, 0});
      if (candidates(cell) <= kMaxCellCandidates) continue;
      return "cell " + to_string(cell) + " could hold " + std::to_string(candidates(cell)) +
             " systems, and the limit is " + std::to_string(kMaxCellCandidates) +
             "; lower 'density', 'bulge' or 'disc_height_ly', or raise 'disc_length_ly'";
    }
  }
  return std::nullopt;
}

Result<CellEntry> Galaxy::generated(const SystemId& id) const {
  if (Failure failure = check_band(id.cell.band)) return *failure;
  const std::optional<CellEntry> entry = Cell(field_, seed_, id.cell).entry(id.ordinal);
  if (entry && !replaced(*entry)) return *entry;
  return Error{ErrorCode::not_found, "there is no system " + to_string(id) + "; " +
                                         to_string(Address::of_cell(id.cell)) + " lists those of its cell"};
}

}  // namespace orrery
