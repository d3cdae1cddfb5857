/* Writes one patch of the Moon to standard output: cc patch.c $(pkg-config --cflags --libs orrery) */
#include <orrery.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  static unsigned char patch[ORRERY_PATCH_BYTES];
  const char* seed = "orrery";
  orrery_universe* universe = NULL;
  size_t size = 0;

  orrery_status status = orrery_universe_create(seed, strlen(seed), &universe);
  if (status == ORRERY_OK) {
    status = orrery_bytes(universe, "g:milky-way/s:SOL/b:2.0/r:4.12.1515.2498", patch, sizeof patch, &size);
  }
  orrery_universe_destroy(universe);
  if (status != ORRERY_OK) {
    fprintf(stderr, "%s: %s\n", orrery_status_name(status), orrery_error_message());
    return 1;
  }
  return fwrite(patch, 1, size, stdout) == size ? 0 : 1;
}
