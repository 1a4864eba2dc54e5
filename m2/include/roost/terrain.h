/* The ground of one tile, ready to draw and to stand on, and the far heights of a whole map. */
#ifndef ROOST_TERRAIN_H
#define ROOST_TERRAIN_H

#include <roost/hit.h>
#include <roost/mesh.h>
#include <roost/texture.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROOST_TILE_CHUNKS 256           /* 16 rows from north to south, each of 16 from west to east */
#define ROOST_CHUNK_VERTICES 145        /* rows of 9 cell corners, with rows of 8 cell centres between them */
#define ROOST_CHUNK_LAYERS 4            /* textures that one chunk blends, at most */
#define ROOST_TERRAIN_DRAW_TEXTURES 8   /* textures that one draw binds, at most */
#define ROOST_MAX_GROUND_TEXTURES 1024U /* names in one tile */

/* A vertex of a ROOST_MESH_TERRAIN or ROOST_MESH_HORIZON mesh. Every float is finite. */
typedef struct roost_terrain_vertex {
    float position[3]; /* world space */
    int8_t normal[3];  /* 127 is 1; as stored, so normalise it in the shader */
    uint8_t chunk;     /* terrain only; chunk c has the vertices from c * ROOST_CHUNK_VERTICES on */
    uint8_t color[4];  /* terrain only: red, green and blue multiply the ground, with 127 as 1; then 255 */
} roost_terrain_vertex;

/* Later releases may add flags. */
enum {
    ROOST_LAYER_GLOWS = 0x1,    /* drawn brighter than the light makes it, as lava is */
    ROOST_LAYER_REFLECTS = 0x2, /* its texture is a cube map, for reflections */
};

/* One texture of a chunk. With `cells` as the distance east and south from the chunk's north-west corner,
 * 8 to a side, sample it at cells * scale + seconds * velocity, repeating. */
typedef struct roost_terrain_layer {
    uint16_t texture; /* into the terrain's `texture_paths` */
    uint8_t slot;     /* where the chunk's draw has that texture */
    uint8_t flags;    /* ROOST_LAYER_ bits */
    float scale;      /* repeats a cell; usually 1 */
    float velocity[2];
    uint32_t effect_id; /* a row of GroundEffectTexture.dbc, for grass and footsteps; 0 for none */
} roost_terrain_layer;

/* A square of 8 x 8 cells. One that is damaged in the file is all holes. */
typedef struct roost_terrain_chunk {
    uint64_t holes;                    /* bit 8 * row + column is set where a cell is left out */
    uint32_t first_index, index_count; /* twelve a cell */
    roost_box bounds;
    uint32_t area_id;     /* a row of AreaTable.dbc; 0 for none */
    uint32_t layer_count; /* may be 0: unpainted ground */
    roost_terrain_layer layers[ROOST_CHUNK_LAYERS];
} roost_terrain_chunk;

/* Chunks that need no more than these textures between them: one run of the mesh's indices. */
typedef struct roost_terrain_draw {
    uint32_t first_index, index_count; /* the count is 0 if its chunks are all holes */
    uint32_t first_chunk, chunk_count; /* a run of `chunk_order`; their indices follow in that order */
    roost_box bounds;
    uint32_t texture_count;
    uint16_t textures[ROOST_TERRAIN_DRAW_TEXTURES]; /* by slot, into the terrain's `texture_paths` */
} roost_terrain_draw;

/* Made by Roost and immutable; later releases may add fields at the end.
 *
 * Its blend image is RGBA8 with one level, and has a square for each chunk, laid out as the chunks are. Red,
 * green and blue are the weights of layers 1 to 3, layer 0 has the rest, and alpha is 255 in shadow. The
 * image is 1024 x 1024, or a single empty pixel when the tile has neither blending nor shadow. */
typedef struct roost_terrain {
    const roost_terrain_chunk *chunks; /* ROOST_TILE_CHUNKS of them */
    const roost_terrain_draw *draws;
    const uint8_t *chunk_order;       /* every chunk once, draw by draw */
    const char *const *texture_paths; /* all that the tile names; only those in `draws` are needed */
    uint32_t draw_count;              /* at least 1 */
    uint32_t texture_count;
    uint32_t triangle_count; /* 0 if all is holes */
    uint32_t col, row;       /* of the tile */
    float corner[3];         /* its north-west corner in world space, at height 0 */
    roost_box bounds;
    const roost_mesh *mesh;     /* NULL unless it was kept */
    const roost_texture *blend; /* likewise */
} roost_terrain;

/* The ground above or below a point. */
typedef struct roost_ground {
    float height;    /* along the up axis */
    float normal[3]; /* of the triangle there, of unit length */
    uint32_t chunk;
    uint32_t area_id;
} roost_ground;

/* The queries run on any thread, in the axes of `up_axis`, and take NULL for the terrain. A point's own
 * height does not matter. */

/* False outside the tile, in a hole, and unless the data for queries was kept. */
ROOST_API bool roost_terrain_ground_at(const roost_terrain *terrain, const float point[3],
                                       roost_ground *ground);

/* The chunk at a point, with its area id, even in a hole. NULL outside the tile. Needs no kept data. */
ROOST_API const roost_terrain_chunk *roost_terrain_chunk_at(const roost_terrain *terrain,
                                                            const float point[3]);

/* The nearest hit. False if there is none, and unless the data for queries was kept. */
ROOST_API bool roost_terrain_raycast(const roost_terrain *terrain, const roost_ray *ray, roost_hit *hit);

/* Keeps a terrain alive, even past its streamer, until a matching release. Returns it. Takes NULL. Any
 * thread. */
ROOST_API const roost_terrain *roost_terrain_retain(const roost_terrain *terrain);

/* Drops one reference; the last one frees the terrain. Takes NULL. Any thread. */
ROOST_API void roost_terrain_release(const roost_terrain *terrain);

#ifdef __cplusplus
}
#endif

#endif
