/* Writes the files of a map: ADT tiles, the WDT, the WDL, and WMO roots that place models.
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

#define GEN_CHUNK_POINTS 145 /* rows of 9 corners, with rows of 8 centres between them */
#define GEN_CHUNK_TEXELS 4096

typedef struct gen_layer {
    uint32_t texture; /* into the tile's `textures` */
    uint32_t flags;   /* those for its alpha map are added */
    uint32_t effect_id;
} gen_layer;

/* A rectangle of a chunk's cells. Its arrays have an entry for each of its corners, row by row. */
typedef struct gen_liquid {
    uint16_t id;
    uint16_t format;                    /* of its vertices: 0 to 3 */
    uint16_t object_id;                 /* if not 0, stored in place of the format */
    uint8_t column, row, width, height; /* a width or height of 0 means 8 */
    uint64_t dry_cells;                 /* bit row * width + column */
    float level;
    bool is_flat;    /* leaves out the vertices */
    bool is_old;     /* in MCLQ, which needs a whole chunk and an id from 1 to 4, rather than in MH2O */
    float rises[81]; /* above `level` */
    uint8_t depths[81];
    uint16_t uvs[81][2];
} gen_liquid;

/* One of a tile's 256 chunks. A painter is given its shape, with all the rest zero. */
typedef struct gen_chunk {
    uint32_t index;
    double x, y; /* its north-west corner */
    float heights[GEN_CHUNK_POINTS];
    int8_t normals[GEN_CHUNK_POINTS][3];

    uint32_t area_id;
    uint16_t holes;         /* a bit for 2 x 2 cells */
    uint64_t fine_holes;    /* instead, a bit a cell */
    bool lacks_last_texels; /* readers must repeat row and column 62 */
    bool has_shadow, has_colors;
    uint32_t layer_count, liquid_count;
    gen_layer layers[4];
    uint8_t alphas[3][GEN_CHUNK_TEXELS]; /* of layers 1 to 3; 4-bit maps keep the high bits */
    uint64_t shadow[64];                 /* a word a row */
    uint8_t colors[GEN_CHUNK_POINTS][3]; /* RGB */
    gen_liquid liquids[3];
} gen_chunk;

typedef enum gen_alpha {
    GEN_ALPHA_4_BIT,
    GEN_ALPHA_8_BIT,
    GEN_ALPHA_COMPRESSED
} gen_alpha;

typedef struct gen_tile {
    uint32_t col, row;
    GEN_LIST(gen_placement) doodads;
    GEN_LIST(gen_placement) buildings;
    gen_ground ground; /* NULL leaves out the terrain */
    const void *ground_user;
    void (*paint)(const void *user, gen_chunk *chunk); /* NULL leaves the terrain bare and dry */
    const void *paint_user;
    GEN_LIST(char *) textures;
    GEN_LIST(uint32_t) texture_flags; /* MTXF */
    gen_alpha alpha;
    uint32_t chunk_count; /* 0 means all 256 */
} gen_tile;

/* A whole tile, as up to WotLK. */
gen_bytes gen_adt(const gen_tile *tile);

/* The parts of a split tile: the root with the terrain, _obj0 with the placements, _tex0 with the paint. */
gen_bytes gen_adt_root(const gen_tile *tile);
gen_bytes gen_adt_obj0(const gen_tile *tile);
gen_bytes gen_adt_tex0(const gen_tile *tile);

typedef struct gen_map {
    uint64_t tiles[64];            /* bit `col` of word `row` is set where a tile exists */
    const gen_placement *building; /* not NULL for a map that is one WMO and no terrain */
    uint32_t flags;                /* of MPHD; that for a building is added */
} gen_map;

gen_bytes gen_wdt(const gen_map *map);

/* The far heights of the map's tiles. `holes` is NULL, or a word for each row of chunks in every tile. */
gen_bytes gen_wdl(const gen_map *map, gen_ground ground, const void *ground_user, const uint16_t holes[16]);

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
