// Hovers 500 m above Mars, and meshes the patches that the camera needs most.
#include <orrery.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

static void check(orrery_status status) {
  if (status == ORRERY_OK) return;
  std::fprintf(stderr, "%s\n", orrery_error_message());
  std::exit(1);
}

int main() {
  const std::string seed = "orrery", mars = "g:milky-way/s:SOL/b:3";
  orrery_universe* universe = nullptr;
  check(orrery_universe_create(seed.data(), seed.size(), &universe));

  const double up[3] = {0, 0, 1};
  orrery_ground_sample ground;
  check(orrery_sample(universe, mars.c_str(), up, 1, &ground));
  orrery_ground_view view;
  check(orrery_ground_view_init(&view));
  view.position_m[2] = ground.radius_m + 500;
  view.max_patches = 64;

  std::vector<orrery_selected_patch> patches(view.max_patches);
  size_t count = 0, size = 0;
  int32_t complete = 0;
  check(orrery_select_patches(universe, mars.c_str(), &view, patches.data(), patches.size(), &count, &complete));
  patches.resize(count);

  std::vector<char> bytes(ORRERY_PATCH_BYTES);
  const auto mesh = std::make_unique<orrery_mesh>();
  for (const orrery_selected_patch& patch : patches) {
    const std::string address = mars + "/r:" + std::to_string(patch.face) + "." + std::to_string(patch.level) + "." +
                                std::to_string(patch.i) + "." + std::to_string(patch.j);
    check(orrery_bytes(universe, address.c_str(), bytes.data(), bytes.size(), &size));
    check(orrery_mesh_patch(universe, address.c_str(), bytes.data(), size, 0, mesh.get()));
    std::printf("%s is at %.0f %.0f %.0f\n", address.c_str(), mesh->center_m[0], mesh->center_m[1], mesh->center_m[2]);
  }
  orrery_universe_destroy(universe);
}
