/* Writes the files that place models: ADT tiles, WDT maps and WMO roots.
 *
 *     gen_bytes file = gen_adt(&(gen_tile){
 *         .col = 32, .row = 32,
 *         .doodads = GEN_ITEMS(gen_placement, {.path = "a.m2", .id = 1, .position = {-10, -20, 5}})}); */
#ifndef GENERATE_MAP_H
#define GENERATE_MAP_H

#include <generate/bytes.h>

#define GEN_TILE_YARDS (1600.0 / 3.0)

/* The transform is Translate(position) RotZ(heading) RotY(pitch) RotX(roll) Scale(scale). */
typedef struct gen_placement {
    const char *path;           /* stored as given */
    uint32_t file_id;           /* used when `path` is NULL */
    uint32_t id;                /* the unique id */
    float position[3];          /* world space: +X north, +Y west, +Z up */
    float heading, pitch, roll; /* degrees */
    float scale;                /* 0 means 1; stored in 1024ths */
    uint16_t flags;             /* those for a file id and a building's scale are added */
    uint16_t doodad_set;        /* buildings */
    float reach[3];             /* buildings: the box is `position` plus and minus this */
} gen_placement;

/* The ground's height at a point in world space. */
typedef float (*gen_ground)(const void *user, double x, double y);

typedef struct gen_tile {
    uint32_t col, row;
    GEN_LIST(gen_placement) doodads;
    GEN_LIST(gen_placement) buildings;
    gen_ground ground; /* NULL leaves out the terrain */
    const void *ground_user;
} gen_tile;

/* A whole tile, as up to WotLK. */
gen_bytes gen_adt(const gen_tile *tile);

/* The two halves of a split tile: the root with the terrain, and the _obj0 file with the placements. */
gen_bytes gen_adt_root(const gen_tile *tile);
gen_bytes gen_adt_obj0(const gen_tile *tile);

typedef struct gen_map {
    uint64_t tiles[64];            /* bit `col` of word `row` is set where a tile exists */
    const gen_placement *building; /* not NULL for a map that is one WMO and no terrain */
} gen_map;

gen_bytes gen_wdt(const gen_map *map);

typedef struct gen_doodad {
    const char *path;
    uint32_t file_id;  /* used when `path` is NULL, which must then hold for all of the WMO's doodads */
    float position[3]; /* in the building's space */
    float rotation[4]; /* a quaternion x, y, z, w; all 0 means none */
    float scale;       /* 0 means 1 */
    uint8_t color[4];  /* RGBA */
    uint8_t flags;
} gen_doodad;

typedef struct gen_doodad_set {
    uint32_t first, count;
} gen_doodad_set;

typedef struct gen_building {
    GEN_LIST(gen_doodad) doodads;
    GEN_LIST(gen_doodad_set) sets; /* default: one with every doodad */
    float reach[3];                /* the box is plus and minus this */
} gen_building;

/* A WMO root without geometry. */
gen_bytes gen_wmo(const gen_building *building);

#endif
