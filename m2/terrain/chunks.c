/* Reads what each MCNK says of itself: where its arrays are, its holes and its layers. */
#include "terrain.h"

#include <roost/m2/checked.h>

#define HEIGHT_BYTES (ROOST_CHUNK_VERTICES * 4U)
#define NORMAL_BYTES (ROOST_CHUNK_VERTICES * 3U)
#define COLOR_BYTES (ROOST_CHUNK_VERTICES * 4U)
#define SHADOW_BYTES (RST_BLEND_TEXELS / 8)
#define LAYER_BYTES 16U

enum {
    MAP_HAS_WIDE_ALPHA = 0x4 | 0x80,
    CHUNK_HAS_ALL_TEXELS = 0x8000,
    CHUNK_HAS_FINE_HOLES = 0x10000,
    LAYER_IS_ANIMATED = 0x40,
    LAYER_GLOWS = 0x80,
    LAYER_HAS_MAP = 0x100,
    LAYER_IS_COMPRESSED = 0x200,
    LAYER_REFLECTS = 0x400,
    TEXTURE_IS_CUBE_MAP = 0x1
};

typedef struct stored_layer {
    uint32_t texture, flags, map_offset, effect_id;
} stored_layer;

static const uint8_t *with_length(rst_view view, uint32_t length)
{
    return view.size >= length ? view.data : NULL;
}

static rst_view at_most(rst_view view, uint32_t length)
{
    return (rst_view){view.data, rst_min(view.size, length)};
}

static uint64_t holes_of(const uint8_t *header)
{
    uint64_t holes = 0;
    if (rst_u32(header + RST_MCNK_FLAGS) & CHUNK_HAS_FINE_HOLES) {
        memcpy(&holes, header + RST_MCNK_FINE_HOLES, sizeof holes);
        return holes;
    }
    for (uint32_t coarse = rst_u16(header + RST_MCNK_HOLES); coarse; coarse &= coarse - 1) {
        int bit = (int)rst_trailing_zeros(coarse);
        holes |= UINT64_C(0x0303) << (bit / 4 * 16 + bit % 4 * 2);
    }
    return holes;
}

/* In an unsplit tile the offsets are right and the sizes after the tags are not; in a split one, the reverse.
 */
static void find_unsplit_parts(rst_chunk_source *source, rst_view mcnk)
{
    const uint8_t *header = mcnk.data;
    source->colors = with_length(rst_mcnk_part(mcnk, RST_MCNK_MCCV, "MCCV"), COLOR_BYTES);
    source->layers = rst_mcnk_part(mcnk, RST_MCNK_MCLY, "MCLY");
    uint32_t alpha_size = rst_u32(header + RST_MCNK_MCAL_SIZE);
    if (alpha_size > RST_CHUNK_HEAD)
        source->alphas = at_most(rst_mcnk_part(mcnk, RST_MCNK_MCAL, "MCAL"), alpha_size - RST_CHUNK_HEAD);
    if (rst_u32(header + RST_MCNK_MCSH_SIZE) >= SHADOW_BYTES)
        source->shadow = with_length(rst_mcnk_part(mcnk, RST_MCNK_MCSH, "MCSH"), SHADOW_BYTES);
}

static void find_parts(rst_terrain_builder *builder, uint32_t index)
{
    rst_chunk_source *source = &builder->sources[index];
    rst_view mcnk = builder->root.mcnks[index];
    rst_view parts = rst_view_after(mcnk, RST_MCNK_HEADER);
    uint32_t flags = rst_u32(mcnk.data + RST_MCNK_FLAGS);
    bool must_walk = builder->root.is_split || flags & CHUNK_HAS_FINE_HOLES;
    source->has_all_texels = flags & CHUNK_HAS_ALL_TEXELS;
    source->heights = with_length(
        must_walk ? rst_find_chunk(parts, "MCVT") : rst_mcnk_part(mcnk, RST_MCNK_MCVT, "MCVT"), HEIGHT_BYTES);
    source->normals = with_length(
        must_walk ? rst_find_chunk(parts, "MCNR") : rst_mcnk_part(mcnk, RST_MCNK_MCNR, "MCNR"), NORMAL_BYTES);
    source->base_height = rst_f32(mcnk.data + RST_MCNK_BASE_HEIGHT);
    if (builder->root.is_split) {
        rst_view painted = builder->tex.mcnks[index];
        source->colors = with_length(rst_find_chunk(parts, "MCCV"), COLOR_BYTES);
        source->layers = rst_find_chunk(painted, "MCLY");
        source->alphas = rst_find_chunk(painted, "MCAL");
        source->shadow = with_length(rst_find_chunk(painted, "MCSH"), SHADOW_BYTES);
    } else {
        find_unsplit_parts(source, mcnk);
    }

    uint32_t layer_count = builder->root.is_split ? source->layers.size / LAYER_BYTES
                                                  : rst_u32(mcnk.data + RST_MCNK_LAYER_COUNT);
    if (layer_count > ROOST_CHUNK_LAYERS)
        rst_tile_complain(builder->painted, "MCLY", index, "it has over 4 layers, and the rest are left out");
    else if (layer_count > source->layers.size / LAYER_BYTES)
        rst_tile_complain(builder->painted, "MCLY", index,
                          "it is missing or cut off, so layers are left out");
    source->layers = at_most(source->layers, rst_min(layer_count, ROOST_CHUNK_LAYERS) * LAYER_BYTES);
}

/* Whether the chunk has ground. */
static bool read_shape(rst_terrain_builder *builder, uint32_t index)
{
    rst_chunk_source *source = &builder->sources[index];
    roost_terrain_chunk *chunk = &builder->chunks[index];
    const uint8_t *header = builder->root.mcnks[index].data;
    *source = (rst_chunk_source){0};
    *chunk = (roost_terrain_chunk){.holes = UINT64_MAX};
    if (!header) {
        rst_tile_complain(&builder->root, "MCNK", index, "it is missing or cut off, and leaves a hole");
        return false;
    }
    chunk->area_id = rst_u32(header + RST_MCNK_AREA);
    find_parts(builder, index);
    if (!source->heights || !rst_is_tame(source->base_height)) {
        rst_tile_complain(&builder->root, "MCVT", index,
                          "the heights are missing or have no base, and leave a hole");
        *source = (rst_chunk_source){0};
        return false;
    }
    if (!source->normals)
        rst_tile_complain(&builder->root, "MCNR", index, "it is missing or cut off, so the normals point up");
    chunk->holes = holes_of(header);
    chunk->index_count = RST_CELL_INDICES * rst_popcount(~chunk->holes);
    return true;
}

static stored_layer layer_of(const rst_chunk_source *source, size_t index)
{
    stored_layer layer;
    memcpy(&layer, source->layers.data + index * LAYER_BYTES, sizeof layer);
    return layer;
}

/* For a tile without its map: a compressed map, or a first one with room for 8 bits a texel. */
static bool shows_wide_alpha(const rst_chunk_source *source)
{
    uint32_t offsets[ROOST_CHUNK_LAYERS + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->layers.size / LAYER_BYTES; i++) {
        stored_layer layer = layer_of(source, i);
        if (layer.flags & LAYER_IS_COMPRESSED)
            return true;
        if (!(layer.flags & LAYER_HAS_MAP))
            continue;
        if (layer.map_offset > source->alphas.size)
            return false; /* a damaged chunk must not decide for the tile */
        offsets[count++] = layer.map_offset;
    }
    offsets[count] = source->alphas.size;
    return count && offsets[1] >= offsets[0] + RST_BLEND_TEXELS;
}

static roost_terrain_layer describe_layer(const rst_tile_file *file, stored_layer stored)
{
    static const float directions[8][2] = {{0, 1},  {-1, 1}, {-1, 0}, {-1, -1},
                                           {0, -1}, {1, -1}, {1, 0},  {1, 1}};
    static const float seconds_a_step[8] = {64, 48, 32, 16, 8, 4, 2, 1};
    uint32_t texture_flags =
        stored.texture < file->mtxf.size / 4 ? rst_u32(file->mtxf.data + (size_t)4 * stored.texture) : 0;
    bool reflects = stored.flags & LAYER_REFLECTS || texture_flags & TEXTURE_IS_CUBE_MAP;
    roost_terrain_layer layer = {
        .texture = (uint16_t)stored.texture,
        .flags = (uint8_t)((stored.flags & LAYER_GLOWS ? ROOST_LAYER_GLOWS : 0) |
                           (reflects ? ROOST_LAYER_REFLECTS : 0)),
        .scale = 1 / (float)(1U << (texture_flags >> 4 & 15)),
        .effect_id = stored.effect_id == UINT16_MAX || stored.effect_id == UINT32_MAX ? 0 : stored.effect_id,
    };
    for (int axis = 0; stored.flags & LAYER_IS_ANIMATED && axis < 2; axis++)
        layer.velocity[axis] = directions[stored.flags & 7][axis] * (float)RST_CELL_YARDS /
                               seconds_a_step[stored.flags >> 3 & 7];
    return layer;
}

/* False if the layer's map is not all there. A compressed one may stop anywhere. */
static bool find_map(const rst_terrain_builder *builder, rst_view alphas, stored_layer layer,
                     rst_alpha_map *map)
{
    if (!(layer.flags & LAYER_HAS_MAP))
        return true;
    bool is_compressed = builder->has_wide_alpha && layer.flags & LAYER_IS_COMPRESSED;
    uint32_t length = builder->has_wide_alpha ? RST_BLEND_TEXELS : RST_BLEND_TEXELS / 2;
    if (!rst_fits(alphas.size, layer.map_offset, is_compressed ? 1 : length, 1))
        return false;
    *map = (rst_alpha_map){rst_view_after(alphas, layer.map_offset), is_compressed};
    return true;
}

static void read_layers(rst_terrain_builder *builder, uint32_t index)
{
    rst_chunk_source *source = &builder->sources[index];
    roost_terrain_chunk *chunk = &builder->chunks[index];
    for (uint32_t i = 0; i < source->layers.size / LAYER_BYTES; i++) {
        stored_layer layer = layer_of(source, i);
        if (layer.texture >= builder->texture_count)
            rst_tile_complain(builder->painted, "MCLY", index,
                              "a layer's texture is not among the tile's, so it is left out");
        else if (chunk->layer_count &&
                 !find_map(builder, source->alphas, layer, &source->maps[chunk->layer_count - 1]))
            rst_tile_complain(builder->painted, "MCAL", index,
                              "a layer's map is missing or cut off, so it is left out");
        else
            chunk->layers[chunk->layer_count++] = describe_layer(builder->painted, layer);
    }
}

roost_code rst_read_chunks(rst_terrain_builder *builder, const rst_tile_files *files)
{
    bool has_ground = false;
    bool looks_wide = false;
    for (uint32_t i = 0; i < ROOST_TILE_CHUNKS; i++) {
        has_ground |= read_shape(builder, i);
        looks_wide |= !files->has_map_flags && shows_wide_alpha(&builder->sources[i]);
        if (i % 64 == 63 && rst_checked_proceed(builder->context, files->path))
            return ROOST_CANCELLED;
    }
    if (!has_ground)
        return rst_fail(builder->context->error, ROOST_CORRUPT, "%s: MCVT: no chunk has heights",
                        files->path);
    builder->has_wide_alpha = files->has_map_flags ? files->map_flags & MAP_HAS_WIDE_ALPHA : looks_wide;
    for (uint32_t i = 0; i < ROOST_TILE_CHUNKS; i++)
        read_layers(builder, i);
    return ROOST_OK;
}
