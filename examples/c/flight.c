/* A bot lands a ship on the Moon, in a game loop at 1,000 times real time. The last line is the state's hash. */
#include <orrery.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(orrery_status status) {
  if (status == ORRERY_OK) return;
  fprintf(stderr, "%s: %s\n", orrery_status_name(status), orrery_error_message());
  exit(1);
}

int main(void) {
  const char* spawn =
      "{\"type\":\"spawn\",\"entity\":\"ship.bot\",\"frame\":\"g:milky-way/s:SOL/b:2.0\",\"orbit\":true}";
  const char* bot = "{\"type\":\"land\",\"entity\":\"ship.bot\",\"latitude_deg\":0.67,\"longitude_deg\":23.47}";
  orrery_universe* universe = NULL;
  orrery_world* world = NULL;
  check(orrery_universe_create("orrery", 6, &universe));
  check(orrery_world_create(universe, &world));
  check(orrery_world_tick(world, spawn, strlen(spawn)));
  check(orrery_world_add_bot(world, bot, strlen(bot)));

  orrery_pose ship = {0};
  while (!ship.landed) {
    double fraction = 0;
    double time_s = 0;
    size_t count = 0;
    check(orrery_world_run_frame(world, 1.0 / 60, 1000, &fraction));
    check(orrery_world_poses(world, fraction, &time_s, &ship, 1, &count));
    printf("%4.0f s: %9.0f %9.0f %9.0f\n", time_s, ship.position_m[0], ship.position_m[1], ship.position_m[2]);
  }

  char hash[ORRERY_HASH_SIZE];
  check(orrery_world_advance(world, 64000));
  check(orrery_world_hash(world, hash, sizeof hash));
  puts(hash);
  orrery_world_destroy(world);
  orrery_universe_destroy(universe);
  return 0;
}
