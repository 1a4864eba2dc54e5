/* Water, ocean, magma and slime, in one form for a tile and for a group of a building. */
#ifndef ROOST_LIQUID_H
#define ROOST_LIQUID_H

#include <roost/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROOST_MAX_CHUNK_LIQUIDS 8U      /* that overlap in one chunk of a tile */
#define ROOST_MAX_LIQUID_IDS 64U        /* different ones in a tile, or in a group of a building */
#define ROOST_MAX_LIQUID_CELLS 1048576U /* there, dry ones included */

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
    const roost_mesh *mesh; /* NULL unless it was kept */
} roost_liquid;

/* The surface of a liquid, above or below a point. */
typedef struct roost_liquid_level {
    float height; /* along the up axis */
    roost_liquid_kind kind;
    uint32_t id;
} roost_liquid_level;

/* Finds the nearest surface at or above `point`, or else the nearest below it. False where there is none,
 * for NULL, and unless the data for queries was kept. A surface may lie under the ground. Any thread. */
ROOST_API bool roost_liquid_level_at(const roost_liquid *liquid, const float point[3],
                                     roost_liquid_level *level);

/* Keeps a liquid alive, even past its streamer, until a matching release. Returns it. Takes NULL. Any
 * thread. */
ROOST_API const roost_liquid *roost_liquid_retain(const roost_liquid *liquid);

/* Drops one reference; the last one frees the liquid. Takes NULL. Any thread. */
ROOST_API void roost_liquid_release(const roost_liquid *liquid);

#ifdef __cplusplus
}
#endif

#endif
