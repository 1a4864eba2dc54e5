/* Writes a whole synthetic world, as an extracted game folder or as an archive. */
#ifndef GENERATE_WORLD_H
#define GENERATE_WORLD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WORLD_MAP "storm"
#define WORLD_CENTER_TILE 32  /* the column and the row that every world has */
#define WORLD_DEFAULT_SIDE 10 /* tiles */
#define WORLD_REAL_ROWS 5     /* by default: with 10 columns, two views of 5 x 5 tiles */
#define WORLD_MAX_SIDE 64     /* tiles */
#define WORLD_MAX_SCALE 400

/* The first column of a world `side` tiles wide, and likewise its first row: 27 for 10, 32 for 1. */
#define WORLD_FIRST_TILE(side) (WORLD_CENTER_TILE - (side) / 2)

typedef enum world_weight {
    WORLD_LIGHT, /* about 3 MB a tile */
    WORLD_REAL   /* about 3 MB of terrain, 2 MB of buildings and 12 MB of new textures a tile */
} world_weight;

/* Their names on a command line, for a list that ends in NULL. */
#define WORLD_WEIGHT_NAMES "light", "real"

/* The same options give the same bytes. */
typedef struct world_options {
    uint64_t seed;
    uint32_t scale;      /* multiplies the placements in each tile; 0 means 1 */
    uint32_t cols, rows; /* tiles; 0 means WORLD_DEFAULT_SIDE, or at real weight WORLD_REAL_ROWS rows */
    world_weight weight;
} world_options;

/* The options with each 0 replaced by what it means. */
world_options world_with_defaults(const world_options *options);

/* Writes the world into `folder`, which is made if need be. On failure `error` names the cause. */
bool world_generate(const char *folder, const world_options *options, char *error, size_t capacity);

/* Writes it as one MPQ, with zlib and 4 KB sectors, which replaces `file` only when it is whole. Meanwhile
 * the loose files lie in a folder beside it. Fails in a build without ROOST_MPQ. */
bool world_generate_archive(const char *file, const world_options *options, char *error, size_t capacity);

/* Where the gryphon roost at the centre of tile 32,32 stands, in world space. It faces +X, is about 6
 * yards tall and 10 across the wings, and stands alone for 8 yards round. No tree stands within 40. */
void world_roost_position(const world_options *options, float position[3]);

/* The height of the ground at a point in world space, which the tiles hold at their grid points. */
float world_ground_height(const world_options *options, double x, double y);

/* Makes an empty folder under TMPDIR, or /tmp, and puts its path in `folder`. Sets errno on failure. */
bool world_make_temporary_folder(char *folder, size_t capacity);

/* Removes a folder with all that it holds, following no links. */
void world_remove_folder(const char *folder);

#endif
