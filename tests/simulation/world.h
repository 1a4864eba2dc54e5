/* The small world that simulations stream, in memory, with the right answers. */
#ifndef SIM_WORLD_H
#define SIM_WORLD_H

#include <generate/bytes.h>
#include <roost/roost.h>

#define WORLD_MAP_NAME "Sim"
#define WORLD_FIRST 30 /* its first column and row */
#define WORLD_SIDE 4
#define WORLD_TILES (WORLD_SIDE * WORLD_SIDE)
#define WORLD_LAYOUTS 4 /* tiles of the host's own placements, numbered after the map's */
#define WORLD_MODELS 12
#define WORLD_SOLID_MODEL 8 /* the one with collision triangles */
#define WORLD_TEXTURES 6
#define WORLD_OBJECTS 300
#define WORLD_FIRST_BUILDING 200
#define WORLD_FIRST_ADDED 203 /* two buildings and then models, which no tile lists */
#define WORLD_FIRST_ADDED_MODEL 205
#define WORLD_FIRST_INSIDE 210 /* the buildings' doodads */
#define WORLD_DOODADS_INSIDE 4
#define WORLD_FIRST_OF_LAYOUTS 240
#define WORLD_TAGS (WORLD_OBJECTS - WORLD_FIRST_TAG)
#define WORLD_FIRST_TAG 280 /* objects from here on are never shared */
#define WORLD_FILES 80
#define WORLD_LAYOUT_SIZE 24
#define WORLD_CUT_GROUP 1 /* of the inn */

/* What an object should be shown as. */
typedef enum verdict {
    SHOWN,
    MISSING,
    EMPTY,
    FAILED,
    BUILDING,
    VERDICTS
} verdict;

typedef struct world_file {
    char path[64];
    gen_bytes bytes;
} world_file;

typedef struct world {
    world_file files[WORLD_FILES];
    uint32_t file_count;
    uint8_t listed[WORLD_TILES + WORLD_LAYOUTS][WORLD_OBJECTS]; /* times that a tile lists an object */
    uint8_t model_of[WORLD_OBJECTS];                            /* WORLD_MODELS for a building */
    roost_placement layouts[WORLD_LAYOUTS][WORLD_LAYOUT_SIZE];
    /* The same world after a modder's day: nearly every file differs, and none is missing or broken. */
    struct world *revision;
    bool is_revision;
} world;

extern const char *const world_models[WORLD_MODELS];
extern const char *const world_textures[WORLD_TEXTURES];

void world_make(world *w);
void world_free(world *w);
const gen_bytes *world_find(const world *w, const char *path);

/* Whether the file, or one that belongs with it, is whole only in the revision. */
bool world_is_mended(const world *w, const char *path);
/* Whether tiles of the two editions, held together, may show it in two places. */
bool world_may_show_twice(uint32_t object);
bool world_is_inside_inn(uint32_t object);
/* Whether some layout gives its id to another object. */
bool world_has_variant(const world *w, uint32_t object);
/* Where the map's tiles list it, in yards. */
float world_north_of(uint32_t object);

verdict world_model_verdict(uint32_t model);
bool world_texture_is_sound(const char *path);
bool world_tile_is_sound(uint32_t tile);
bool world_tile_has_ground(uint32_t tile);
uint32_t world_object_number(const roost_identity *identity, const roost_transform *transform);

#endif
