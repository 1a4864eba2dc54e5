/* The private side of a terrain, and the state that the steps of its build share. */
#ifndef RST_TERRAIN_TERRAIN_H
#define RST_TERRAIN_TERRAIN_H

#include "tile_file.h"

#include <stdatomic.h>

#define RST_BLEND_SIDE 64U /* texels along a chunk */
#define RST_BLEND_TEXELS 4096U
#define RST_MAX_TERRAIN_DRAWS (ROOST_TILE_CHUNKS / 2) /* any two chunks fit in one */

/* The start of one block, which holds all of its arrays. */
typedef struct rst_terrain {
    roost_terrain shown;
    atomic_uint references;
    void (*release)(void *block);
    size_t size;
    roost_up_axis up_axis;
    float *heights; /* of every vertex; NULL unless the data for queries is kept */
    roost_terrain_chunk chunks[ROOST_TILE_CHUNKS];
    uint8_t chunk_order[ROOST_TILE_CHUNKS];
} rst_terrain;

typedef struct rst_alpha_map {
    rst_view bytes; /* to the end of MCAL; no data for a layer without a map */
    bool is_compressed;
} rst_alpha_map;

/* Where the arrays of a chunk lie. Each is NULL, or has its full length. */
typedef struct rst_chunk_source {
    const uint8_t *heights, *normals, *colors, *shadow;
    rst_view layers, alphas;                    /* the payloads of MCLY and MCAL */
    rst_alpha_map maps[ROOST_CHUNK_LAYERS - 1]; /* of the layers that were kept, from the second on */
    float base_height;
    bool has_all_texels; /* or else the last row and column of 4-bit maps are junk */
} rst_chunk_source;

/* Too large for a worker's stack. */
typedef struct rst_terrain_builder {
    const rst_context *context;
    const rst_terrain_options *options;
    rst_tile_file *painted; /* `root` or `tex`: the one with the textures and layers */
    bool has_wide_alpha;    /* 8 bits a texel, and weights rather than coats of paint */
    char *names;            /* a block: the texture paths, back to back */
    size_t names_size;
    uint32_t texture_count;
    uint32_t draw_count;
    rst_terrain *terrain;
    roost_mesh *mesh;
    roost_texture *blend;

    /* From here on it does not start as zeros. */
    rst_tile_file root, tex;
    rst_chunk_source sources[ROOST_TILE_CHUNKS];
    roost_terrain_chunk chunks[ROOST_TILE_CHUNKS]; /* until the terrain is allocated */
    uint8_t draw_of_chunk[ROOST_TILE_CHUNKS];
    roost_terrain_draw draws[RST_MAX_TERRAIN_DRAWS];
    uint8_t planes[ROOST_CHUNK_LAYERS - 1][RST_BLEND_TEXELS]; /* one chunk's decoded alpha maps */
} rst_terrain_builder;

/* The steps, in order. The first three fill the builder's own arrays; the others need the terrain. */
roost_code rst_read_ground_textures(rst_terrain_builder *builder);
roost_code rst_read_chunks(rst_terrain_builder *builder, const rst_tile_files *files);
roost_code rst_plan_draws(rst_terrain_builder *builder);
roost_code rst_build_terrain_mesh(rst_terrain_builder *builder);
roost_code rst_build_blend(rst_terrain_builder *builder);

/* Bytes in the block of a blend image. */
size_t rst_blend_size(const roost_texture *blend);

#endif
