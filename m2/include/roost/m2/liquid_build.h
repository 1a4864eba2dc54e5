/* Rectangles of liquid cells, as tiles and buildings store them, to a roost_liquid and its mesh. */
#ifndef RST_M2_LIQUID_BUILD_H
#define RST_M2_LIQUID_BUILD_H

#include <roost/liquid.h>
#include <roost/m2/context.h>

#define RST_CELL_YARDS (25.0 / 6) /* the side of a cell of terrain or liquid */

/* The plane's grid, in the game's x and y: corner (column, row) lies at
 * origin + column * column_step + row * row_step. The steps are at right angles, and all is tame. */
typedef struct rst_liquid_grid {
    double origin[2];
    double column_step[2];
    double row_step[2];
} rst_liquid_grid;

/* One value for each of a patch's (width + 1) * (height + 1) corners, row by row, at any alignment. */
typedef struct rst_corner_values {
    const uint8_t *data; /* NULL when the file has none */
    uint32_t stride;
} rst_corner_values;

/* A rectangle of the grid. It borrows bytes of a file, which the caller has checked to be there. */
typedef struct rst_liquid_patch {
    uint32_t id;                     /* a row of LiquidType.dbc */
    int32_t first_column, first_row; /* of its first corner */
    uint32_t width, height;          /* in cells */
    float level;                     /* for a corner whose height is absent or not tame; itself tame */
    rst_corner_values heights;       /* f32 */
    rst_corner_values depths;        /* u8; 255 when absent */
    float full_depth;                /* yards that 255 stands for */
    rst_corner_values uvs;           /* two 16-bit numbers, 256 a repeat; when absent, 4 cells a repeat */
    bool has_signed_uvs;
    /* Which cells exist, row by row; all of them if both are NULL. */
    const uint8_t *cell_bits;  /* a set bit for each, lowest first */
    const uint8_t *cell_bytes; /* a byte for each; a cell is dry if it has all the bits of `dry_mask` */
    uint8_t dry_mask;
} rst_liquid_patch;

#define RST_WATER_FULL_DEPTH 28.6F
#define RST_OCEAN_FULL_DEPTH 148.0F

typedef struct rst_liquid_options {
    roost_up_axis up_axis;
    roost_winding winding;
    bool keep_queries; /* roost_liquid_level_at answers */
    bool keep_mesh;    /* the liquid owns the mesh and shows it as `mesh` */
} rst_liquid_options;

/* Both results are NULL after a failure, and when no cell exists. The liquid starts with one reference; a
 * caller that gives up later drops it with roost_liquid_release. The mesh is the start of one block, the
 * caller's unless `keep_mesh` is set. */
roost_code rst_liquid_build(const rst_context *context, const char *path, const rst_liquid_grid *grid,
                            const rst_liquid_patch *patches, uint32_t patch_count,
                            const rst_liquid_options *options, roost_liquid **liquid, roost_mesh **mesh);

/* Bytes that the liquid holds, a kept mesh included; 0 for NULL. */
size_t rst_liquid_size(const roost_liquid *liquid);

/* An unknown id is water. */
roost_liquid_kind rst_liquid_kind_of(uint32_t id);

#endif
