#include "procedural/search/sweep.h"

#include "procedural/galaxy/bands.h"
#include "procedural/galaxy/luminosity_function.h"

namespace orrery {
namespace {

constexpr std::uint64_t kWorkBetweenAsking = 8192;  // About a millisecond.
constexpr std::uint64_t kWorkOfCell = 8;

}  // namespace

bool Sweep::go_on(std::uint64_t work) {
  work_since_asking_ += work;
  if (work_since_asking_ < kWorkBetweenAsking || !should_stop_) return true;
  work_since_asking_ = 0;
  return !should_stop_();
}

bool Sweep::visit(int band, const Sphere& sphere, const Galaxy::Visit& visit) {
  return for_each_cell_within(band, sphere.center_ly, sphere.radius_ly, [&](CellId cell) {
    return go_on(kWorkOfCell + galaxy_.visit_generated(cell, &sphere, visit));
  });
}

// Columns through the sphere. A disc may be far thinner than a sample's spacing, so its share of a column is exact.
double estimate_systems(const GalaxyField& field, int band, const Sphere& sphere) {
  constexpr int kSide = 12;
  const double reach_ly = math::min(sphere.radius_ly, length(sphere.center_ly) + kGalaxyRadiusLy);
  const double step_ly = 2 * reach_ly / kSide;
  double sum = 0;
  for (int column = 0; column < kSide * kSide; ++column) {
    const int row = column / kSide;
    const Vec3 across = {(column % kSide + 0.5) * step_ly - reach_ly, 0, (row + 0.5) * step_ly - reach_ly};
    const double half_ly = math::sqrt(math::max(math::square(sphere.radius_ly) - dot(across, across), 0));
    const Vec3 middle = sphere.center_ly + across;
    for (const Population population : kPopulations) {
      const double share = half_ly > 0 ? band_share(population, band) : 0;
      if (share == 0) continue;
      if (is_disc(population)) {
        const double height_ly = field.disc(population).height_ly;
        const auto up_to = [=](double y) {
          return y < 0 ? math::exp(y / height_ly) - 1 : 1 - math::exp(-y / height_ly);
        };
        sum += share * field.density(population, {middle.x, 0, middle.z}) * height_ly *
               (up_to(middle.y + half_ly) - up_to(middle.y - half_ly));
        continue;
      }
      for (int layer = 0; layer < kSide; ++layer) {
        const Vec3 place = middle + Vec3{0, half_ly * ((2.0 * layer + 1) / kSide - 1), 0};
        sum += share * field.density(population, place) * 2 * half_ly / kSide;
      }
    }
  }
  return sum * step_ly * step_ly;
}

Error search_cancelled() { return {ErrorCode::cancelled, "the search was stopped"}; }

}  // namespace orrery
