/* liborrery: Orrery's generator and simulation, for any language that can call C. It gives the same bytes and hashes
 * as the server.
 *
 * Errors   A function that can fail returns an orrery_status, and orrery_error_message() then says why. Its outputs
 *          hold nothing of use, unless noted. A null pointer is ORRERY_BAD_ARGUMENT. No exception leaves the library.
 * Memory   The caller owns every buffer, and the library keeps no pointer to one. Where a result's size varies, the
 *          function stores it in `*size` or `*count`, also when it returns ORRERY_SHORT_BUFFER. To ask for the size
 *          alone, pass NULL and a capacity of 0.
 * Text     Is UTF-8. An address ends in a NUL. Other text comes with its size, and results get no NUL.
 * Threads  Any number of threads may use one universe at once, until orrery_universe_destroy. A stream or a world
 *          belongs to one thread at a time. The library starts no thread and opens no file.
 * Floats   Each call sets the default rounding mode, turns off flush-to-zero and traps, and puts yours back.
 * Growth   Later releases only add: functions, statuses, flags, and meanings for `reserved` fields, which are 0 now.
 * Axes     Are right-handed with +Y north. A body's axes turn with it.
 */
#ifndef ORRERY_H
#define ORRERY_H

#include <stddef.h>
#include <stdint.h>

/* Of this header. orrery_version gives that of the library. */
#define ORRERY_VERSION_MAJOR 0
#define ORRERY_VERSION_MINOR 2
#define ORRERY_VERSION_PATCH 0

#if defined(ORRERY_BUILDING_LIBRARY) && defined(_WIN32)
#define ORRERY_API __declspec(dllexport)
#elif defined(ORRERY_BUILDING_LIBRARY)
#define ORRERY_API __attribute__((visibility("default")))
#else
#define ORRERY_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef int32_t orrery_status;
enum {
  ORRERY_OK = 0,
  ORRERY_BAD_ARGUMENT = 1,
  ORRERY_SHORT_BUFFER = 2,
  ORRERY_BAD_ADDRESS = 3,
  ORRERY_NOT_FOUND = 4,
  ORRERY_NO_SURFACE = 5,  /* The body is a giant planet. */
  ORRERY_STALE_STAMP = 6, /* It is from another universe or release. The message says which part differs. */
  ORRERY_TOO_LARGE = 7,
  ORRERY_OUT_OF_MEMORY = 8, /* The call may have leaked. Destroy the universe, and make no other use of it. */
  ORRERY_INTERNAL = 9,
  ORRERY_PLAY_FAILED = 10,  /* A log strayed or is damaged, or a bot gave up. The world has moved, and can go on. */
  ORRERY_MISSING_TILE = 11, /* Of a heightmap's raster: see orrery_missing_tiles. */
  ORRERY_SERVER_FAILED = 12 /* A source's server refused or sent nonsense, and there is no universe to fall back on. */
};

/* Why this thread's last failed call failed. The text lasts until its next failure. */
ORRERY_API const char* orrery_error_message(void);
/* Such as "bad_address". */
ORRERY_API const char* orrery_status_name(orrery_status status);
/* Such as "0.2.0". */
ORRERY_API const char* orrery_version(void);

/* ---- Universes ---- */

typedef struct orrery_universe orrery_universe;

/* The server's default seed is "orrery". On failure `*universe` is NULL. */
ORRERY_API orrery_status orrery_universe_create(const char* seed, size_t seed_size, orrery_universe** universe);
/* From the text of a universe document, as --universe reads it: JSON, with comments and trailing commas, of at most
 * 64 MiB. A `seed` that is not NULL replaces the document's, as --seed does. */
ORRERY_API orrery_status orrery_universe_from_document(const char* document, size_t document_size, const char* seed,
                                                       size_t seed_size, orrery_universe** universe);
/* The seed, catalog and planets of `base`, with this document in place of its own. */
ORRERY_API orrery_status orrery_universe_with_document(const orrery_universe* base, const char* document,
                                                       size_t document_size, orrery_universe** universe);
/* What a document asks for that is physically impossible, with a newline after each warning. */
ORRERY_API orrery_status orrery_document_warnings(const orrery_universe* universe, char* buffer, size_t capacity,
                                                  size_t* size);
/* From the body of a server's /v1/universe/published, which holds its seed, catalog and document. */
ORRERY_API orrery_status orrery_universe_from_published(const char* published, size_t published_size,
                                                        orrery_universe** universe);
/* Accepts NULL. */
ORRERY_API void orrery_universe_destroy(orrery_universe* universe);

#define ORRERY_STAMP_SIZE 65
/* 64 hex digits and a NUL. Universes with one stamp give the same bytes. */
ORRERY_API orrery_status orrery_stamp(const orrery_universe* universe, char* stamp, size_t capacity);
/* The published form, from which orrery_universe_from_published makes an equal universe. */
ORRERY_API orrery_status orrery_published(const orrery_universe* universe, void* buffer, size_t capacity, size_t* size);

/* ---- Heightmaps. Their rasters are tiles, named by their SHA-256, which a server has at /v1/rasters/NAME. ----
 *
 * Any call that needs a tile which the universe lacks is ORRERY_MISSING_TILE. Add the tiles and call again: that may
 * take a few rounds. A world is spoilt by such a call, unless it takes the world as const, and must be made again from
 * a save or a state. So give a universe that has worlds a source, or all its tiles. */

#define ORRERY_TILE_NAME_SIZE 65
#define ORRERY_MAX_TILE_BYTES 1048576
#define ORRERY_MISSING_TILES_BYTES 8320 /* A capacity of this many is always enough. */
/* Up to 128 that this thread's last ORRERY_MISSING_TILE lacked, each as 64 hex digits and a newline. */
ORRERY_API orrery_status orrery_missing_tiles(char* buffer, size_t capacity, size_t* size);
/* `name` ends in a NUL. Bytes of another hash are ORRERY_BAD_ARGUMENT. The universe keeps a copy for good. */
ORRERY_API orrery_status orrery_add_tile(const orrery_universe* universe, const char* name, const void* tile,
                                         size_t tile_size);

/* ---- Content ---- */

#define ORRERY_PATCH_BYTES 52844 /* Also of PATCH/l:smooth. */
#define ORRERY_WATER_BYTES 33800 /* Of PATCH/l:water. */
#define ORRERY_BIOME_BYTES 16900 /* Of PATCH/l:biome. */
/* An address's canonical bytes: a patch's, a layer's, or a record's JSON. Asking for the size costs as much
 * as asking for the bytes, so start with a buffer that holds a patch. */
ORRERY_API orrery_status orrery_bytes(const orrery_universe* universe, const char* address, void* buffer,
                                      size_t capacity, size_t* size);
/* A patch's bytes, then its water's and then its biome's, for little more than the cost of the patch. */
ORRERY_API orrery_status orrery_patch_and_layers(const orrery_universe* universe, const char* address, void* buffer,
                                                 size_t capacity, size_t* size);

/* Decodes the `packed` encoding into a patch's ORRERY_PATCH_BYTES. Damaged input is safe. */
ORRERY_API orrery_status orrery_unpack_patch(const void* packed, size_t packed_size, void* patch, size_t capacity);
/* The same for a packed water or biome layer. A packed smooth layer is a packed patch. */
ORRERY_API orrery_status orrery_unpack_layer(const void* packed, size_t packed_size, void* buffer, size_t capacity,
                                             size_t* size);

/* ---- Bodies ---- */

typedef struct orrery_ground_sample {
  double radius_m;   /* From the body's centre to the ground. */
  float elevation_m; /* Above the reference ellipsoid, bit for bit as a patch has it. */
  uint8_t cover[8];  /* Bright, dark, mineral, ice, wet, biota, sediment, rock. */
  uint8_t color[4];  /* sRGB and an opaque alpha. */
} orrery_ground_sample;

/* The ground, sea floor included, in `count` directions from a body's centre. Each is x, y, z, of any length. */
ORRERY_API orrery_status orrery_sample(const orrery_universe* universe, const char* body, const double* directions,
                                       size_t count, orrery_ground_sample* samples);

enum { ORRERY_WATER_NONE = 0, ORRERY_WATER_SEA = 1, ORRERY_WATER_LAKE = 2, ORRERY_WATER_RIVER = 3 };

typedef struct orrery_layer_sample {
  float water_m;     /* The water's surface, bit for bit as the layer has it. Where it is dry, not above the ground. */
  float flow_m_s[2]; /* To the east and to the north. */
  float temperature_k; /* These two are the means of a year. */
  float rain_mm_yr;
  uint8_t water;  /* An ORRERY_WATER_ value. */
  uint8_t frozen; /* 1 where the water's surface is ice that one can stand on. */
  uint8_t biome;
  uint8_t reserved[9];
} orrery_layer_sample;

/* As orrery_sample, with the water and the climate too. */
ORRERY_API orrery_status orrery_sample_layers(const orrery_universe* universe, const char* body,
                                              const double* directions, size_t count, orrery_ground_sample* samples,
                                              orrery_layer_sample* layers);
/* Such as "tundra". NULL past the last. */
ORRERY_API const char* orrery_biome_name(uint32_t biome);
/* The stream that drains a direction, down to its end, as JSON: {"address","points"}, with the points that
 * `orrery river` prints. A body that has no drainage is ORRERY_NOT_FOUND. */
ORRERY_API orrery_status orrery_river(const orrery_universe* universe, const char* body, const double* direction,
                                      char* buffer, size_t capacity, size_t* size);
/* Finds places, the best first, as JSON: {"address","samples","sites"}. `query` is a JSON object, such as
 * {"flat_m":500,"near_river_m":300}. The search can take a second, and ORRERY_SITES_BYTES holds any answer. */
enum { ORRERY_SITES_BYTES = 32768 };
ORRERY_API orrery_status orrery_sites(const orrery_universe* universe, const char* body, const char* query,
                                      size_t query_size, char* buffer, size_t capacity, size_t* size);

/* The ground's unit normals in each direction, as x, y, z, measured across `baseline_m`. Half a metre suits a walker.
 */
ORRERY_API orrery_status orrery_normals(const orrery_universe* universe, const char* body, const double* directions,
                                        size_t count, double baseline_m, double* normals);

/* In the body's axes. */
typedef struct orrery_ray_hit {
  double distance_m;
  double position_m[3];
  double normal[3];
  int32_t hit;    /* If 0, the rest is 0 too. */
  int32_t on_sea; /* Or on a lake or a river, frozen or not. */
} orrery_ray_hit;

/* A flag: see through seas, lakes and rivers to their beds. */
#define ORRERY_RAY_IGNORE_SEA 1u

/* Where a ray first meets the surface that ships meet. `from_m` and `direction` are x, y, z. */
ORRERY_API orrery_status orrery_cast_ray(const orrery_universe* universe, const char* body, const double* from_m,
                                         const double* direction, double max_distance_m, uint32_t flags,
                                         orrery_ray_hit* hit);

/* In the system's axes, from the centre of mass of its stars. */
typedef struct orrery_body_state {
  double position_m[3];
  double velocity_m_s[3];
  double orientation[4]; /* x, y, z, w. Takes the body's axes to the system's. */
  double angular_velocity_rad_s[3];
} orrery_body_state;

/* Time counts from J2000, and must lie within 1e18 s of it. */
ORRERY_API orrery_status orrery_body_state_at(const orrery_universe* universe, const char* body, double time_s,
                                              orrery_body_state* state);

/* ---- Meshes ---- */

/* The 65 x 65 grid comes first, row by row, and then the skirts that hide cracks between levels. For collision, use
 * only the first ORRERY_MESH_GRID_INDICES. */
#define ORRERY_MESH_VERTICES 4485
#define ORRERY_MESH_GRID_VERTICES 4225
#define ORRERY_MESH_INDICES 26112
#define ORRERY_MESH_GRID_INDICES 24576

/* In the body's axes. It takes 178 KB, which is too much for some threads' stacks. */
typedef struct orrery_mesh {
  double center_m[3];                          /* From the body's centre. */
  float positions_m[3 * ORRERY_MESH_VERTICES]; /* From `center_m`. */
  float normals[3 * ORRERY_MESH_VERTICES];     /* Equal on both sides of an edge between patches of one level. */
  uint8_t colors[4 * ORRERY_MESH_VERTICES];    /* sRGB and an opaque alpha. */
  uint16_t indices[ORRERY_MESH_INDICES];       /* Counter-clockwise from outside, and the same for every patch. */
} orrery_mesh;

/* A flag: show seas, lakes and rivers wherever they cover the ground. It generates the patch's water to do so. */
#define ORRERY_MESH_FLOODED 1u

/* Meshes the bytes of a patch or of a smooth layer, whether they came from orrery_bytes or from a server. */
ORRERY_API orrery_status orrery_mesh_patch(const orrery_universe* universe, const char* address, const void* patch,
                                           size_t patch_size, uint32_t flags, orrery_mesh* mesh);
/* As with ORRERY_MESH_FLOODED, but from the bytes of a water layer that is at hand. */
ORRERY_API orrery_status orrery_mesh_patch_with_water(const orrery_universe* universe, const char* address,
                                                      const void* patch, size_t patch_size, const void* water,
                                                      size_t water_size, orrery_mesh* mesh);

/* ---- Views ---- */

/* A camera near a body, in the body's axes. Start from orrery_ground_view_init. */
typedef struct orrery_ground_view {
  double position_m[3];
  double forward[3]; /* All zero, the default, looks every way at once. */
  double fov_deg;    /* From the screen's top to its bottom. */
  double width_px;
  double height_px;
  double max_error_px;
  double detail_radius_m;    /* The ground this near comes first and at full detail, seen or not. */
  double detail_center_m[3]; /* Near to what. All zero, the default, is the camera. */
  int32_t max_level;
  int32_t max_patches; /* From 6 to 16,384. A capacity of this many is always enough. */
  uint64_t reserved[8];
} orrery_ground_view;

/* Its address is the body's, then "/r:FACE.LEVEL.I.J". */
typedef struct orrery_selected_patch {
  int32_t face, level, i, j;
  int32_t leaf; /* If 0, it stands in until its listed children have come. */
} orrery_selected_patch;

ORRERY_API orrery_status orrery_ground_view_init(orrery_ground_view* view);
/* The patches that a server would send for this camera: the most needed first, and each after its parent.
 * `*complete` is 0 where `max_patches` cut the list short. */
ORRERY_API orrery_status orrery_select_patches(const orrery_universe* universe, const char* body,
                                               const orrery_ground_view* view, orrery_selected_patch* patches,
                                               size_t capacity, size_t* count, int32_t* complete);

/* A ship, in the galaxy's axes. Start from orrery_space_view_init. */
typedef struct orrery_space_view {
  double position_ly[3];
  double radius_ly; /* How far band 0 reaches. Each later band reaches twice as far. */
  int32_t max_band;
  int32_t max_cells; /* From 1 to 16,384. A capacity of this many is always enough. */
  uint64_t reserved[8];
} orrery_space_view;

/* Its address is "g:milky-way/c:BAND.X.Y.Z". */
typedef struct orrery_selected_cell {
  int32_t band, x, y, z;
} orrery_selected_cell;

ORRERY_API orrery_status orrery_space_view_init(orrery_space_view* view);
/* The nearest first. */
ORRERY_API orrery_status orrery_select_cells(const orrery_space_view* view, orrery_selected_cell* cells,
                                             size_t capacity, size_t* count, int32_t* complete);

/* ---- Worlds: the simulation, at 64 ticks a second. Intents, states, saves and logs are JSON text. ---- */

typedef struct orrery_world orrery_world;

/* As orrery_stamp, with the simulation's versions too. Worlds with one world stamp replay each other's logs exactly. */
ORRERY_API orrery_status orrery_world_stamp(const orrery_universe* universe, char* stamp, size_t capacity);

/* Each makes a world, which may outlive its universe. On failure `*world` is NULL. This one is empty, at tick 0. */
ORRERY_API orrery_status orrery_world_create(const orrery_universe* universe, orrery_world** world);
ORRERY_API orrery_status orrery_world_load(const orrery_universe* universe, const char* save, size_t save_size,
                                           orrery_world** world);
/* From a save of any world stamp, with what stood on the ground put back on it. `report` gets JSON of what moved.
 * Where anything would be lost or put on another body it is ORRERY_STALE_STAMP, and the message lists that. */
ORRERY_API orrery_status orrery_world_migrate(const orrery_universe* universe, const char* save, size_t save_size,
                                              orrery_world** world, char* report, size_t capacity, size_t* size);
/* The same, but it goes on, and `report` lists what is "lost" and "misplaced". */
ORRERY_API orrery_status orrery_world_migrate_allowing_loss(const orrery_universe* universe, const char* save,
                                                            size_t save_size, orrery_world** world, char* report,
                                                            size_t capacity, size_t* size);
/* From what orrery_world_state gave, such as a room's snapshot. A state holds no version, so it must come from a
 * world of the same world stamp. To store a world, save it. */
ORRERY_API orrery_status orrery_world_from_state(const orrery_universe* universe, const char* state, size_t state_size,
                                                 orrery_world** world);
/* At a log's start. As it ticks, it plays the log's intents and checks its hashes. */
ORRERY_API orrery_status orrery_world_from_log(const orrery_universe* universe, const char* log, size_t log_size,
                                               orrery_world** world);
/* The same for a room's log that passes through reloads. Give the text of each other document, in any order. The seed
 * and the catalog are those of `universe`. */
ORRERY_API orrery_status orrery_world_from_log_with_documents(const orrery_universe* universe, const char* log,
                                                              size_t log_size, const char* const* documents,
                                                              const size_t* document_sizes, size_t count,
                                                              orrery_world** world);
/* Accepts NULL. */
ORRERY_API void orrery_world_destroy(orrery_world* world);

/* Keeps one intent, or an array of them, for the next step. "tick" may be left out. If one is refused, none is kept. */
ORRERY_API orrery_status orrery_world_send(orrery_world* world, const char* intents, size_t intents_size);
/* Sends the intents, of which there may be none (NULL, 0), and steps once. If one is refused, nothing changes. */
ORRERY_API orrery_status orrery_world_tick(orrery_world* world, const char* intents, size_t intents_size);
/* Steps up to a tick. What coasts or rests is skipped over, with the same result. */
ORRERY_API orrery_status orrery_world_advance(orrery_world* world, int64_t tick);
/* For a game loop: runs the ticks that `elapsed_s` of wall time bring due at `warp` times real time, from 0 to 1e9.
 * Time past 0.25 s or 4,096 steps in one call is dropped. Pass `*fraction` to orrery_world_poses. */
ORRERY_API orrery_status orrery_world_run_frame(orrery_world* world, double elapsed_s, double warp, double* fraction);

typedef struct orrery_world_progress {
  int64_t tick;
  int32_t bots;    /* At work or waiting. A tour is one. */
  int32_t playing; /* 1 while a log has more to play. */
  uint64_t reserved[2];
} orrery_world_progress;

ORRERY_API orrery_status orrery_world_progress_of(const orrery_world* world, orrery_world_progress* progress);
#define ORRERY_HASH_SIZE 65
/* The state's canonical JSON, and its SHA-256 as 64 hex digits and a NUL. */
ORRERY_API orrery_status orrery_world_state(const orrery_world* world, char* buffer, size_t capacity, size_t* size);
ORRERY_API orrery_status orrery_world_hash(const orrery_world* world, char* hash, size_t capacity);
/* It holds the state, and no bot, log or intent that is not yet stepped. */
ORRERY_API orrery_status orrery_world_save(const orrery_world* world, char* buffer, size_t capacity, size_t* size);

/* An entity between two ticks, for drawing. Its own axes are +Z forward and +Y up. */
typedef struct orrery_pose {
  char entity[72]; /* Both end in a NUL. */
  char frame[264];
  double position_m[3]; /* These three are in the frame's axes, which do not turn. */
  double velocity_m_s[3];
  double orientation[4];
  double ground_position_m[3]; /* These two are in the body's axes, as its patches are. */
  double ground_orientation[4];
  int32_t landed;
  int32_t crashed;
  uint64_t reserved[8];
} orrery_pose;

/* In order of id. `fraction` runs from 0, the tick before, to 1, this one. Draw the bodies at `*time_s`. */
ORRERY_API orrery_status orrery_world_poses(orrery_world* world, double fraction, double* time_s, orrery_pose* poses,
                                            size_t capacity, size_t* count);

/* The same, further ahead: client-side prediction for a world that follows a room. `ahead` is JSON such as
 * {"lead_ticks":12.5,"entities":["ship.ada"],"intents":[{"tick":70,"type":"control","entity":"ship.ada"}]}. Up to 64
 * `entities` are simulated for up to 64 ticks, with each control or walk at its tick, or at once if that has passed.
 * The others keep their velocity, or their place on the ground. The world does not change. */
ORRERY_API orrery_status orrery_world_poses_ahead(orrery_world* world, double fraction, const char* ahead,
                                                  size_t ahead_size, double* time_s, orrery_pose* poses,
                                                  size_t capacity, size_t* count);

/* An address's canonical bytes, from any source, as the world has changed them: a patch or its `smooth` layer gets the
 * edited ground, and a list of props loses those that are taken or on edited ground. Other content stays as it is.
 * The result is never longer than `content`, and `buffer` may be `content`. */
ORRERY_API orrery_status orrery_world_apply_edits(const orrery_world* world, const char* address, const void* content,
                                                  size_t content_size, void* buffer, size_t capacity, size_t* size);
/* The same from a state's JSON, of which it needs only "edits" and "taken": for a client that has no universe. */
ORRERY_API orrery_status orrery_apply_edits(const char* state, size_t state_size, const char* address,
                                            const void* content, size_t content_size, void* buffer, size_t capacity,
                                            size_t* size);

/* A bot such as {"type":"land","entity":"ship.ada"}, or a tour's text. One entity's bots take turns. */
ORRERY_API orrery_status orrery_world_add_bot(orrery_world* world, const char* bot, size_t bot_size);
ORRERY_API orrery_status orrery_world_add_tour(orrery_world* world, const char* tour, size_t tour_size);
ORRERY_API orrery_status orrery_world_remove_bots(orrery_world* world);

enum { ORRERY_RECORD_OFF = 0, ORRERY_RECORD_HASHING_TICKS = 1, ORRERY_RECORD_HASHING_SECONDS = 2 };

/* Starts a new log from this tick, or stops. What was not yet taken is dropped. */
ORRERY_API orrery_status orrery_world_record(orrery_world* world, int32_t how);
/* The lines recorded since the last call that succeeded, to be appended to a file. Up to 256 MiB can wait. */
ORRERY_API orrery_status orrery_world_take_log(orrery_world* world, char* buffer, size_t capacity, size_t* size);

/* ---- Address seeds: 128 bits, which seed everything in the universe ---- */

typedef struct orrery_seed {
  uint32_t lanes[4];
} orrery_seed;

ORRERY_API orrery_status orrery_seed_root(const char* text, size_t text_size, orrery_seed* seed);
/* `child` may be `parent`. */
ORRERY_API orrery_status orrery_seed_child(const orrery_seed* parent, const char* label, size_t label_size,
                                           orrery_seed* child);
ORRERY_API orrery_status orrery_seed_of(const orrery_universe* universe, const char* address, orrery_seed* seed);
/* The next draws of xoshiro128**. A copy of a seed is its stream's first state, which this moves on. */
ORRERY_API orrery_status orrery_seed_draw(orrery_seed* stream, uint32_t* draws, size_t count);

/* ---- Name-path seeds: 32 bits, for loot and whatever else a game derives ---- */

/* Under an address, the first parent is lane 0 of its seed. */
ORRERY_API orrery_status orrery_path_seed(uint32_t parent, const char* path, size_t path_size, uint32_t* seed);

typedef struct orrery_pcg32 {
  uint64_t opaque[2];
} orrery_pcg32;

/* A name-path seed's stream is sequence 0. */
ORRERY_API orrery_status orrery_pcg32_init(orrery_pcg32* stream, uint64_t seed, uint64_t sequence);
ORRERY_API orrery_status orrery_pcg32_draw(orrery_pcg32* stream, uint32_t* draws, size_t count);
ORRERY_API uint32_t orrery_pcg_hash(uint32_t input);

/* ---- Drawing a body, and standing on it ---- */

/* The JSON of /v1/ground/BODY: its palette, its height bounds, and the geometric error of each level. */
ORRERY_API orrery_status orrery_ground(const orrery_universe* universe, const char* body, char* buffer, size_t capacity,
                                       size_t* size);

typedef struct orrery_patch_id {
  int32_t face, level, i, j;
} orrery_patch_id;

/* `direction` is x, y, z, of any length. On a cube's edge, the face with the lower number wins. */
ORRERY_API orrery_status orrery_patch_holding(const double* direction, int32_t level, orrery_patch_id* patch);

/* A set of a patch's quarters has bit (I & 1) + 2 * (J & 1) for the quarter that its child I, J covers. */
#define ORRERY_ALL_QUARTERS 15u

/* Of the patches at hand, in any order, the quarters that each must draw so that no ground is missing or drawn twice.
 * A patch gives way to each child that is at hand, and draws nothing until all its ancestors are. */
ORRERY_API orrery_status orrery_quarters_to_draw(const orrery_patch_id* patches, size_t count, uint8_t* quarters);
/* Moves the triangles that lie in `quarters` to the front of a mesh's `count` indices, and counts those in `*kept`. */
ORRERY_API orrery_status orrery_keep_quarters(uint32_t quarters, uint16_t* indices, size_t count, size_t* kept);

/* Where each vertex lies on the triangles of the patch's parent. Blend toward these with distance, so that levels meet
 * with no crack and change with no pop. Both arrays hold 3 * ORRERY_MESH_VERTICES floats, and may be the same one. It
 * works for normals too. A smooth layer's parent has other heights, so there it is only close. */
ORRERY_API orrery_status orrery_parent_shape(const float* positions_m, float* parent_positions_m);

/* Seas, lakes and rivers as a sheet, for drawing over the unflooded ground, which cuts the shore. It has no skirts.
 * Only the first `*index_count` indices are used, and none where the patch is dry. */
ORRERY_API orrery_status orrery_mesh_water(const orrery_universe* universe, const char* address, const void* patch,
                                           size_t patch_size, const void* water, size_t water_size, orrery_mesh* mesh,
                                           size_t* index_count);

/* A plane that touches the reference surface. These are in the body's axes, and east, up, south are its X, Y, Z. */
typedef struct orrery_tangent_plane {
  double center_m[3];
  double east[3];
  double up[3];
  double south[3];
} orrery_tangent_plane;

#define ORRERY_MAX_HEIGHT_FIELD_SIDE 2049
/* The ground, sea floor included, as the regular grid that physics engines take. The body's curve is in the heights:
 *   center_m + east * (column - (side - 1) / 2.0) * spacing_m + south * (row - (side - 1) / 2.0) * spacing_m
 *            + up * heights_m[row * side + column]
 * lies on the ground. `side` is at least 2, and the width is at most a sixteenth of the body's least radius. */
ORRERY_API orrery_status orrery_height_field(const orrery_universe* universe, const char* body, const double* direction,
                                             double spacing_m, int32_t side, orrery_tangent_plane* plane,
                                             float* heights_m, size_t capacity);

/* In the body's axes. Its address is the list's, then ".ORDINAL". */
typedef struct orrery_prop {
  double position_m[3]; /* Its foot. */
  float orientation[4]; /* x, y, z, w. Takes its own axes, with +Y up, to the body's. */
  float size_m;
  /* Spread evenly from 0 to 1. Draw a prop while rank < (near / distance)^2: all show within `near`, and a forest then
   * thins out with no edge. */
  float rank;
  uint32_t ordinal;
  uint32_t reserved;
} orrery_prop;

#define ORRERY_MAX_PROPS 256 /* A capacity of this many is always enough. */
/* The props of a list such as PATCH/o:rock, with no JSON, in order of rank. */
ORRERY_API orrery_status orrery_props(const orrery_universe* universe, const char* address, orrery_prop* props,
                                      size_t capacity, size_t* count);

/* ---- Drawing with no universe, as a client of a server with a private seed must ---- */

#define ORRERY_NO_SEA_M (-32768.0)

/* A server's /v1/ground/BODY has these too. */
typedef struct orrery_ground_shape {
  double radii_m[3];
  double low_m; /* No elevation lies outside these two. */
  double high_m;
  double sea_level_m; /* Or ORRERY_NO_SEA_M. */
  int32_t full_detail_level;
  int32_t reserved;
} orrery_ground_shape;

ORRERY_API orrery_status orrery_ground_shape_of(const orrery_universe* universe, const char* body,
                                                orrery_ground_shape* shape);

/* A renderer's quadtree. Each frame it says which patches to fetch, to draw and to drop. It chooses levels by distance,
 * so that each can blend into its parent, and learns the heights from the patches that you give it. It belongs to one
 * thread at a time. */
typedef struct orrery_patch_tree orrery_patch_tree;

/* In the body's axes. */
typedef struct orrery_tree_camera {
  double position_m[3];
  double forward[3]; /* Both of any length. */
  double up[3];      /* Toward the screen's top. */
  double fov_deg;    /* From the screen's top to its bottom. */
  double width_px;
  double height_px;
  uint64_t reserved[4];
} orrery_tree_camera;

/* A vertex at a distance d is its own by the share  shown * clamp((end_m - d) / (end_m - blend_m), 0, 1),  and its
 * parent's by the rest. Levels then meet with no crack, and change with no pop. */
typedef struct orrery_tree_frame {
  double blend_m[25]; /* By level. */
  double end_m[25];
  double height_m;       /* The camera's, over the surface that is drawn. */
  int32_t blending;      /* 1 if the next frame will differ, even if nothing comes or moves. */
  int32_t stalled_level; /* The coarsest in view for want of a finer one, or 24. Skirts must reach its ground. */
} orrery_tree_frame;

enum { ORRERY_TREE_FETCH = 0, ORRERY_TREE_DRAW = 1, ORRERY_TREE_DROP = 2 };

typedef struct orrery_tree_patch {
  int32_t face, level, i, j;
  double center_m[3]; /* Of a ball that holds it. */
  double radius_m;
  double distance_m; /* From the camera to its nearest point. */
  float shown;       /* From 0 as it comes to 1 once it has blended in. */
  uint8_t duty;      /* An ORRERY_TREE_ value. */
  uint8_t in_view;   /* If 0, it is only for shadows and for turning round. */
  uint8_t quarters;  /* Those to draw, which may be none. */
  uint8_t reserved;
} orrery_tree_patch;

/* On failure `*tree` is NULL. */
ORRERY_API orrery_status orrery_patch_tree_create(const orrery_ground_shape* shape, orrery_patch_tree** tree);
/* Accepts NULL. */
ORRERY_API void orrery_patch_tree_destroy(orrery_patch_tree* tree);
/* Says that a patch has come, or has changed. `heights_m` are those of the grid that you draw, water included: `side`
 * rows of `side`, from 2 to 65. Keep its mesh until a frame drops it. */
ORRERY_API orrery_status orrery_patch_tree_hold(orrery_patch_tree* tree, const orrery_patch_id* patch,
                                                const float* heights_m, int32_t side);
/* Moves on by a frame that took `elapsed_s`. */
ORRERY_API orrery_status orrery_patch_tree_update(orrery_patch_tree* tree, const orrery_tree_camera* camera,
                                                  double elapsed_s, orrery_tree_frame* frame);
/* The last frame's. One to fetch is listed again until it is held or no longer needed. Those to draw come after their
 * parents, and once the six faces are held, their quarters cover the body exactly once. */
ORRERY_API orrery_status orrery_patch_tree_patches(const orrery_patch_tree* tree, orrery_tree_patch* patches,
                                                   size_t capacity, size_t* count);
/* From the body's centre to the surface that the last frame drew, along x, y, z. */
ORRERY_API orrery_status orrery_patch_tree_surface(const orrery_patch_tree* tree, const double* direction,
                                                   double* radius_m);

/* A shaded mesh has a quarter of the triangles, and every sample in textures. Its 33 x 33 grid comes first, row by row.
 * Then come the hems of its skirts, which lie on the grid for a vertex shader to lower. */
#define ORRERY_SHADED_SIDE 33
#define ORRERY_SHADED_VERTICES 1287
#define ORRERY_SHADED_INDICES 6912 /* A capacity of this many is always enough. */

/* In the body's axes. Each texture has 65 x 65 texels of four numbers. Slopes and flows are along two level axes: the
 * nearest to `face_across`, and the one to its left. */
typedef struct orrery_shaded_mesh {
  double center_m[3];
  double face_across[3];
  int32_t has_sea;
  int32_t has_inland_water;
  float positions_m[3 * ORRERY_SHADED_VERTICES]; /* From `center_m`. Water stands in for the ground beneath it. */
  float heights_m[ORRERY_SHADED_SIDE * ORRERY_SHADED_SIDE]; /* The grid's, for orrery_patch_tree_hold. */
  /* Half floats: the two slopes, the ground's height above the sea in metres, and how hollow it is, as a slope. */
  uint16_t relief[4 * ORRERY_MESH_GRID_VERTICES];
  uint8_t tones[4 * ORRERY_MESH_GRID_VERTICES]; /* The cover's bright, dark, mineral and ice. */
  uint8_t soils[4 * ORRERY_MESH_GRID_VERTICES]; /* Its wet, biota, sediment and rock. */
  /* Lakes and rivers, with x as a byte over 255. The first is above 0.5 in the water, so that interpolating it finds
   * the shore. The depth is 64 x^2 metres, and the two flows are 8 (x - 128 / 255) m/s. */
  uint8_t water[4 * ORRERY_MESH_GRID_VERTICES];
} orrery_shaded_mesh;

/* From the bytes of a patch or a smooth layer. Without those of its water layer (NULL, 0), lakes and rivers come from
 * the cover, and lie on their beds. Streams that are too narrow for the samples would be specks, and are left out.
 * Slopes are multiplied by `slope_scale`, from 0 to 100. */
ORRERY_API orrery_status orrery_mesh_shaded(const orrery_ground_shape* shape, const orrery_patch_id* id,
                                            const void* patch, size_t patch_size, const void* water, size_t water_size,
                                            double slope_scale, orrery_shaded_mesh* mesh);
/* What all shaded meshes share. `places` gets three floats a vertex: s and t across the patch, and 1 on a hem. The
 * triangles are those of `quarters`, counter-clockwise from outside, and then of a skirt round them. */
ORRERY_API orrery_status orrery_shaded_grid(uint32_t quarters, float* places, uint16_t* indices, size_t capacity,
                                            size_t* count);
/* From each vertex to its place on the triangles of the patch's parent. It takes the parent's own mesh, so it is exact
 * for smooth layers too. `parent_offset_m` is the parent's `center_m` less the patch's. */
ORRERY_API orrery_status orrery_shaded_to_parent(const orrery_patch_id* id, const float* positions_m,
                                                 const float* parent_positions_m, const double* parent_offset_m,
                                                 float* to_parent_m);

/* As a record has it. One with no "precession" has all zeros from `pole` on. */
typedef struct orrery_orbit {
  double a_m, e, inclination_deg, node_deg, periapsis_deg, mean_anomaly_deg, period_s;
  double pole[3];
  double node_deg_yr, periapsis_deg_yr;
} orrery_orbit;

/* In the system's axes, from what the orbit goes round. To draw the ellipse, take
 *   center_m + (position_m - center_m) cos x + ahead_m sin x
 * where x is the eccentric anomaly from the present one. */
typedef struct orrery_orbit_state {
  double position_m[3];
  double velocity_m_s[3];
  double center_m[3];
  double ahead_m[3];
} orrery_orbit_state;

/* For a body, a station or a pair of stars. Time counts from J2000, and must lie within 1e18 s of it. */
ORRERY_API orrery_status orrery_orbit_at(const orrery_orbit* orbit, double time_s, orrery_orbit_state* state);

#ifndef __wasm__ /* The rest is left out of the WebAssembly module, to keep that small. */

/* ---- A source of heightmaps' tiles ---- */

/* Writes the tile of this name and returns its size, or returns 0 if it cannot. The capacity is ORRERY_MAX_TILE_BYTES.
 * It runs within the call that needs the tile, so perhaps on several threads at once, and may not call the library. */
typedef size_t (*orrery_tile_source)(void* context, const char* name, void* buffer, size_t capacity);
/* Before any other use of the universe. Both pointers must last as long as it and its worlds. The library checks each
 * tile's hash, and keeps the last 128 MiB. */
ORRERY_API orrery_status orrery_set_tile_source(orrery_universe* universe, orrery_tile_source source, void* context);

/* ---- Searches. A query is a JSON object of the HTTP route's parameters, with that route's answer and limits. ---- */

/* Such as {"near":"g:milky-way/s:SOL","radius_ly":50,"life":true}. It gives one page, {"matches","next"}. While "next"
 * is not null, ask again with it as "cursor". */
ORRERY_API orrery_status orrery_find(const orrery_universe* universe, const char* query, size_t query_size,
                                     char* buffer, size_t capacity, size_t* size);
/* Such as {"from":"g:milky-way/s:SOL","to_mag":4}. It gives {"from","stars","to_mag"}, the brightest first. */
ORRERY_API orrery_status orrery_sky(const orrery_universe* universe, const char* query, size_t query_size, char* buffer,
                                    size_t capacity, size_t* size);

/* ---- Sources: the ground and props around a camera, from a server, from your threads, or from both ----
 *
 * A source has no socket, thread or clock. Each frame, set its views, carry out its commands, hand it what the socket
 * received, and take its events. Any number of other threads call orrery_source_work, which does all that is slow.
 * Every other call is quick, and belongs to one thread at a time. */

typedef struct orrery_source orrery_source;

/* Start from orrery_source_options_init. */
typedef struct orrery_source_options {
  const char* token;    /* For a server that asks for one, or NULL. */
  int32_t has_server;   /* If 0, the default, there are never any commands. */
  int32_t credit_bytes; /* The most content on its way, 512 KiB by default. Give the socket a buffer of twice this. */
  double timeout_s;     /* For connecting, and for a server that has fallen silent. 10 by default. */
  uint64_t reserved[8];
} orrery_source_options;

ORRERY_API orrery_status orrery_source_options_init(orrery_source_options* options);
/* The source may outlive `universe`. With a server it may be NULL, and nothing comes until the server has answered.
 * A server whose universe is another is followed. On failure `*source` is NULL. */
ORRERY_API orrery_status orrery_source_create(const orrery_universe* universe, const orrery_source_options* options,
                                              orrery_source** source);
/* Accepts NULL. No thread may be in orrery_source_work. */
ORRERY_API void orrery_source_destroy(orrery_source* source);
ORRERY_API orrery_status orrery_source_set_token(orrery_source* source, const char* token);

/* Does one job, such as a selection or a patch, and waits up to `wait_s`, at most 60, for there to be one. */
ORRERY_API orrery_status orrery_source_work(orrery_source* source, double wait_s, int32_t* worked);

/* A source fetches the heightmaps' tiles that its own work lacks. When a call of yours on its universe is
 * ORRERY_MISSING_TILE, pass on what orrery_missing_tiles gives, and make that call again a little later. With no server
 * that gives tiles, this is ORRERY_NOT_FOUND. */
ORRERY_API orrery_status orrery_source_fetch_tiles(orrery_source* source, const char* names, size_t size);

/* What a view brings besides each patch. All zero is nothing. */
typedef struct orrery_view_content {
  int32_t water, biome;       /* 1 for that layer. */
  int32_t smooth_below_level; /* A patch of a lower level comes as its smooth layer. */
  int32_t reserved_flags;
  double prop_detail; /* 1 is usual. 2 brings props from twice as far, and so four times as many. At most 4. */
  uint64_t reserved[4];
} orrery_view_content;

/* Opens the view of a body, or moves it. A source has up to 4. */
ORRERY_API orrery_status orrery_source_set_view(orrery_source* source, const char* body, const orrery_ground_view* view,
                                                const orrery_view_content* content);
/* All that it brought is dropped. */
ORRERY_API orrery_status orrery_source_close_view(orrery_source* source, const char* body);
/* Asks for any address, ahead of the views. One event, ORRERY_EVENT_BYTES or ORRERY_EVENT_FAILED, has its `*id`. */
ORRERY_API orrery_status orrery_source_get(orrery_source* source, const char* address, uint32_t* id);

enum {
  ORRERY_COMMAND_NONE = 0,
  ORRERY_COMMAND_CONNECT = 1,    /* Open a WebSocket to the server's URL and `text`, which is "/v1/stream". */
  ORRERY_COMMAND_SEND = 2,       /* Send `text` as a text message. */
  ORRERY_COMMAND_DISCONNECT = 3, /* Drop the socket, and report no more of it. */
  ORRERY_COMMAND_FETCH = 4       /* HTTP GET the server's URL and `text`, with any token as a bearer. */
};

typedef struct orrery_command {
  int32_t type;
  uint32_t id;      /* Of a fetch. */
  const char* text; /* It ends in a NUL, and lasts until the next command is taken. */
  size_t size;
} orrery_command;

/* Call it until it gives ORRERY_COMMAND_NONE. `now_s` is any clock that never goes back. */
ORRERY_API orrery_status orrery_source_next_command(orrery_source* source, double now_s, orrery_command* command);
ORRERY_API orrery_status orrery_source_socket_opened(orrery_source* source);
ORRERY_API orrery_status orrery_source_socket_received(orrery_source* source, const void* message, size_t size,
                                                       int32_t is_binary);
/* Also where it never opened. `reason` is for people, and may be NULL. */
ORRERY_API orrery_status orrery_source_socket_closed(orrery_source* source, const char* reason);
/* `http_status` is 0 where there was no reply. */
ORRERY_API orrery_status orrery_source_fetched(orrery_source* source, uint32_t id, int32_t http_status,
                                               const void* body, size_t size);

enum {
  ORRERY_EVENT_NONE = 0,
  /* All that follows is of the stamp in `text`. It precedes all content, and comes at each reload. */
  ORRERY_EVENT_UNIVERSE = 1,
  /* `bytes` is a patch or a smooth layer, with `water` and `biome` if the view asks. A child may precede its parent. */
  ORRERY_EVENT_PATCH = 2,
  ORRERY_EVENT_PROPS = 3, /* `bytes` is for orrery_unpack_props. */
  /* The patch or props of `address` are of the stamp before. The same address comes again, or is dropped. */
  ORRERY_EVENT_OUTDATED = 4,
  ORRERY_EVENT_DROP = 5,      /* Free the patch or props of `address`. */
  ORRERY_EVENT_VIEW_DONE = 6, /* You have all that the last selection on the body `address` needs. */
  ORRERY_EVENT_BYTES = 7,     /* The get `id` has its canonical `bytes`. */
  /* `status` and `text` say why the get `id` failed, or if `id` is 0, why the view of the body `address` is closed. */
  ORRERY_EVENT_FAILED = 8,
  ORRERY_EVENT_MODE = 9 /* Who generates is now `mode`, and `text` says why. */
};

enum { ORRERY_MODE_WAITING = 0, ORRERY_MODE_LOCAL = 1, ORRERY_MODE_SERVER = 2, ORRERY_MODE_SHARED = 3 };

/* Its pointers last until the next event is taken. What its type does not use is 0, NULL or "". */
typedef struct orrery_event {
  int32_t type;
  uint32_t id;
  orrery_status status;
  int32_t mode;
  const char* address;
  const char* text;
  const void* bytes;
  size_t size;
  const void* water; /* ORRERY_WATER_BYTES. */
  const void* biome; /* ORRERY_BIOME_BYTES. */
  orrery_patch_id patch;
  int32_t from_server;
  int32_t is_latest; /* 1 where a view is done for its camera as last set. */
  /* The quarters of a patch's parent that were selected with it. Show those together, since a parent has no skirt
   * between its quarters, and show any that still wait once the view is done. It is 0 where the server selects. */
  uint32_t siblings;
  uint32_t reserved_flags;
  uint64_t reserved[3];
} orrery_event;

/* Take as many as a frame has time for. The work pauses while 64 patches wait to be taken. */
ORRERY_API orrery_status orrery_source_next_event(orrery_source* source, orrery_event* event);
/* That of the last ORRERY_EVENT_UNIVERSE taken, for meshing and sampling. It is yours to destroy. Before the first,
 * and where the server keeps its seed private, it is ORRERY_NOT_FOUND. */
ORRERY_API orrery_status orrery_source_universe(orrery_source* source, orrery_universe** universe);

/* In the body's axes. Its address is that of `patch`, then "/o:KIND.ORDINAL". */
typedef struct orrery_unpacked_prop {
  double position_m[3]; /* Its foot, to the nearest 1/64 m. */
  float orientation[4];
  float size_m;
  float reach_m; /* Draw it while it is nearer than this times `prop_detail`, and a forest thins out with no edge. */
  orrery_patch_id patch;
  uint32_t ordinal;
  char kind[44]; /* It ends in a NUL. */
} orrery_unpacked_prop;

/* The props in the bytes of PATCH/o:packed, kind by kind. No prop is in two of these. Damaged input is safe. */
ORRERY_API orrery_status orrery_unpack_props(const void* packed, size_t packed_size, orrery_unpacked_prop* props,
                                             size_t capacity, size_t* count);

#endif /* __wasm__ */

#ifdef __cplusplus
}
#endif

#endif /* ORRERY_H */
