/* Writes one patch of the Moon to standard output: cc patch.c $(pkg-config --cflags --libs orrery) */
#include <orrery.h>
#include <stdio.h>
#include <string.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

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
#ifdef _WIN32
  _setmode(_fileno(stdout), _O_BINARY); /* Or Windows would put a CR before every byte 10. */
#endif
  return fwrite(patch, 1, size, stdout) == size ? 0 : 1;
}
