/* Water, ocean, magma and slime, in one form for a tile and for a group of a building. */
#ifndef ROOST_LIQUID_H
#define ROOST_LIQUID_H

#include <roost/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a liquid looks and behaves. Magma and slime are opaque. */
typedef enum roost_liquid_kind {
    ROOST_LIQUID_WATER = 0,
    ROOST_LIQUID_OCEAN = 1,
    ROOST_LIQUID_MAGMA = 2,
    ROOST_LIQUID_SLIME = 3
} roost_liquid_kind;

/* A vertex of a ROOST_MESH_LIQUID mesh. Every float is finite. */
typedef struct roost_liquid_vertex {
    float position[3]; /* world space for a tile; the building's own space for a group */
    float uv[2];
    float depth; /* yards down to the ground, as the file has it, for colour and opacity */
} roost_liquid_vertex;

/* All the cells of one liquid id: a run of the mesh's indices. Draw it from both sides. */
typedef struct roost_liquid_draw {
    uint32_t first_index, index_count; /* six a cell */
    roost_box bounds;
    roost_liquid_kind kind;
    uint32_t id;                       /* a row of LiquidType.dbc */
    uint32_t first_frame, frame_count; /* its animation: a run of the liquid's `texture_paths` */
} roost_liquid_draw;

/* Made by Roost and immutable; later releases may add fields at the end. */
typedef struct roost_liquid {
    const roost_liquid_draw *draws;
    const char *const *texture_paths; /* where the game keeps the frames; the data need not have them */
    uint32_t draw_count;              /* at least 1 */
    uint32_t texture_count;
    uint32_t cell_count;
    roost_box bounds;
} roost_liquid;

#ifdef __cplusplus
}
#endif

#endif
