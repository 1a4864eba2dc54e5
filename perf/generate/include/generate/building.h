/* Writes whole buildings: a WMO root and its groups. For a ready one, which a test may alter first:
 *
 *     gen_rooms rooms;
 *     gen_rooms_init(&rooms, 2);
 *     gen_save_building(folder, "inn.wmo", &rooms.building); */
#ifndef GENERATE_BUILDING_H
#define GENERATE_BUILDING_H

#include <generate/map.h>

#define GEN_EXTERIOR 0x8U
#define GEN_INTERIOR 0x2000U
#define GEN_CELL_YARDS (25.0F / 6) /* of a pool */

typedef struct gen_wall_material {
    const char *textures[3]; /* NULL is an empty name */
    uint32_t texture_ids[3]; /* used when the building `is_late` */
    uint32_t shader, blend, flags;
} gen_wall_material;

/* Four vertices and two triangles. Textures repeat every 4 yards, level with the first edge; each further UV
 * set is twice the one before. */
typedef struct gen_quad {
    float corners[4][3]; /* anticlockwise from the front */
    uint8_t light[4][4]; /* RGBA at each corner */
    uint8_t blend;
    uint8_t flags; /* MOPY's; 0 means rendered, or for a hidden quad, collision */
    uint16_t material;
    bool is_transition; /* these come first */
    bool is_hidden;     /* in no batch; these come last */
} gen_quad;

typedef struct gen_pool {
    float origin[3];      /* its lowest x and y, and its level */
    uint32_t cols, rows;  /* cells along x and y; 0 for no pool */
    const uint8_t *cells; /* as stored: 15 is dry. NULL means all 0 */
} gen_pool;

/* Each run of quads with one material is a batch. */
typedef struct gen_group {
    const char *name;
    uint32_t flags; /* those for the chunks that it has are added */
    GEN_LIST(gen_quad) quads;
    GEN_LIST(uint16_t) doodads;
    GEN_LIST(uint16_t) lights;
    uint32_t extra_uv_sets;
    bool has_light, has_blend;
    uint32_t liquid; /* the liquid value */
    gen_pool pool;
    uint32_t file_id; /* used when the building `is_late` */
} gen_group;

typedef struct gen_portal {
    float corners[4][3];  /* anticlockwise, seen from `front` */
    uint16_t front, back; /* groups */
} gen_portal;

typedef struct gen_lamp {
    float position[3];
    uint8_t color[4];
    float reach;
} gen_lamp;

typedef struct gen_whole_building {
    gen_building furnishing; /* its box is grown to hold the groups */
    uint32_t flags;          /* MOHD's */
    uint8_t ambient[4];      /* RGBA; also the colour of its one fog */
    bool is_late;            /* file ids, 16-bit materials, MOVX and MPY2 */
    GEN_LIST(gen_wall_material) materials;
    GEN_LIST(gen_group) groups;
    GEN_LIST(gen_portal) portals;
    GEN_LIST(gen_lamp) lamps;
} gen_whole_building;

gen_bytes gen_wmo_root(const gen_whole_building *building);
gen_bytes gen_wmo_group(const gen_whole_building *building, uint32_t index);

/* Writes the root, whose path ends in ".wmo", and its groups beside it. Sets errno on failure. */
bool gen_save_building(const char *folder, const char *path, const gen_whole_building *building);

/* The quad with the edges `across` and `up` at `origin`; its front is where across x up points. */
gen_quad gen_quad_at(const float origin[3], const float across[3], const float up[3]);

#define GEN_MOST_ROOMS 6
#define GEN_ROOM_QUADS 10

/* A yard, which is group 0, and a row of rooms along +X. Group i spans x from 10 (i - 1) to 10 i, y from -5
 * to 5, and z from 0 to 5. The door into it is 3 high, from y = -4 to -2 if i is odd and from 2 to 4 if not.
 * Group i holds doodad i, "chair.m2". Floors have "floor.blp" and walls "wall.blp". The last room has 2 x 2
 * cells of water at z = 1, from its lowest x and y. It points into itself, so it must not move. */
typedef struct gen_rooms {
    gen_whole_building building;
    gen_wall_material materials[2];
    gen_group groups[GEN_MOST_ROOMS + 1];
    gen_quad quads[GEN_MOST_ROOMS + 1][GEN_ROOM_QUADS];
    gen_portal portals[GEN_MOST_ROOMS];
    gen_doodad doodads[GEN_MOST_ROOMS + 1];
    uint16_t numbers[GEN_MOST_ROOMS + 1];
} gen_rooms;

void gen_rooms_init(gen_rooms *rooms, uint32_t room_count);

#endif
