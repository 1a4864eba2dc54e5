/* A tile's MCNK chunks: the shape of the ground, and its paint. */
#include "terrain.h"

#include <math.h>
#include <string.h>

enum {
    GRID_SIDE = 131,     /* the tile's corners, and one more all round for the normals */
    NORMAL_PADDING = 13, /* follows MCNR; before split tiles, outside its stated size */
    LONGEST_RUN = 127,
    CHUNK_HAS_SHADOW = 0x1,
    CHUNK_HAS_COLORS = 0x40,
    CHUNK_HAS_ALL_TEXELS = 0x8000,
    CHUNK_HAS_FINE_HOLES = 0x10000,
    LAYER_HAS_MAP = 0x100,
    LAYER_IS_COMPRESSED = 0x200
};

#define CELL_YARDS (GEN_TILE_YARDS / 128)

/* `south` and `east` count cells from the tile's corner. */
static float height_at(const gen_tile *tile, double south, double east)
{
    return tile->ground(tile->ground_user, ((32.0 - tile->row) * 128 - south) * CELL_YARDS,
                        ((32.0 - tile->col) * 128 - east) * CELL_YARDS);
}

/* From the rises over two cells to the north and to the west. */
static void set_normal(int8_t normal[3], float north, float west)
{
    const float run = (float)(2 * CELL_YARDS);
    float scale = 127 / sqrtf(north * north + west * west + run * run);
    normal[0] = (int8_t)(-north * scale);
    normal[1] = (int8_t)(-west * scale);
    normal[2] = (int8_t)(run * scale);
}

static void shape_chunk(gen_chunk *chunk, const gen_tile *tile, const float *grid)
{
    uint32_t south = chunk->index / 16 * 8;
    uint32_t east = chunk->index % 16 * 8;
    chunk->x = ((32.0 - tile->row) * 128 - south) * CELL_YARDS;
    chunk->y = ((32.0 - tile->col) * 128 - east) * CELL_YARDS;
    for (uint32_t point = 0; point < GEN_CHUNK_POINTS; point++) {
        uint32_t row = south + point / 17;
        uint32_t column = east + point % 17 % 9;
        const float *at = grid + (size_t)(row + 1) * GRID_SIDE + column + 1;
        if (point % 17 < 9) {
            chunk->heights[point] = *at;
            set_normal(chunk->normals[point], at[-GRID_SIDE] - at[GRID_SIDE], at[-1] - at[1]);
        } else {
            float falling = at[0] - at[GRID_SIDE + 1];
            float crossing = at[1] - at[GRID_SIDE];
            chunk->heights[point] = height_at(tile, row + 0.5, column + 0.5);
            set_normal(chunk->normals[point], falling + crossing, falling - crossing);
        }
    }
}

static void append_compressed(gen_bytes *out, const uint8_t *map)
{
    for (size_t at = 0, length; at < GEN_CHUNK_TEXELS; at += length) {
        size_t most = GEN_CHUNK_TEXELS - at < LONGEST_RUN ? GEN_CHUNK_TEXELS - at : LONGEST_RUN;
        bool repeats = most > 1 && map[at] == map[at + 1];
        for (length = 1; length < most && (map[at + length] == map[at + length - 1]) == repeats;)
            length++;
        gen_append(out, &(uint8_t){(uint8_t)(length | (repeats ? 0x80U : 0))}, 1);
        gen_append(out, map + at, repeats ? 1 : length);
    }
}

static void append_map(gen_bytes *out, const uint8_t *map, gen_alpha encoding)
{
    if (encoding == GEN_ALPHA_COMPRESSED) {
        append_compressed(out, map);
    } else if (encoding == GEN_ALPHA_8_BIT) {
        gen_append(out, map, GEN_CHUNK_TEXELS);
    } else {
        uint8_t nibbles[GEN_CHUNK_TEXELS / 2];
        for (size_t i = 0; i < sizeof nibbles; i++)
            nibbles[i] = (uint8_t)(map[2 * i] >> 4 | (map[2 * i + 1] & 0xF0));
        gen_append(out, nibbles, sizeof nibbles);
    }
}

/* `header` is the MCNK's, by word; `start` is where its tag lies in `out`. */
static void append_paint(gen_bytes *out, size_t start, uint32_t header[32], const gen_chunk *chunk,
                         gen_alpha encoding)
{
    uint32_t records[4][4];
    gen_bytes maps = {0};
    for (uint32_t i = 0; i < chunk->layer_count; i++) {
        const gen_layer *layer = &chunk->layers[i];
        uint32_t flags =
            !i ? 0 : LAYER_HAS_MAP | (encoding == GEN_ALPHA_COMPRESSED ? LAYER_IS_COMPRESSED : 0);
        memcpy(records[i],
               (uint32_t[]){layer->texture, layer->flags | flags, (uint32_t)maps.size, layer->effect_id}, 16);
        if (i)
            append_map(&maps, chunk->alphas[i - 1], encoding);
    }
    header[0x0C / 4] = chunk->layer_count;
    if (chunk->layer_count)
        header[0x1C / 4] =
            (uint32_t)(chunk_append(out, "MCLY", records, (size_t)chunk->layer_count * 16) - start);
    if (chunk->has_shadow) {
        header[0x2C / 4] = (uint32_t)(chunk_append(out, "MCSH", chunk->shadow, sizeof chunk->shadow) - start);
        header[0x30 / 4] = sizeof chunk->shadow;
    }
    if (maps.size) {
        header[0x28 / 4] = (uint32_t)maps.size + 8;
        header[0x24 / 4] = (uint32_t)(chunk_take(out, "MCAL", &maps) - start);
    }
}

static void append_shape(gen_bytes *out, size_t start, uint32_t header[32], const gen_chunk *chunk,
                         bool is_split)
{
    float heights[GEN_CHUNK_POINTS];
    uint8_t colors[GEN_CHUNK_POINTS][4];
    for (int i = 0; i < GEN_CHUNK_POINTS; i++) {
        heights[i] = chunk->heights[i] - chunk->heights[0];
        memcpy(colors[i], (uint8_t[]){chunk->colors[i][2], chunk->colors[i][1], chunk->colors[i][0], 0}, 4);
    }
    header[0] = (chunk->has_shadow ? CHUNK_HAS_SHADOW : 0) | (chunk->has_colors ? CHUNK_HAS_COLORS : 0) |
                (chunk->lacks_last_texels ? 0 : CHUNK_HAS_ALL_TEXELS) |
                (chunk->fine_holes ? CHUNK_HAS_FINE_HOLES : 0);
    header[0x04 / 4] = chunk->index % 16;
    header[0x08 / 4] = chunk->index / 16;
    header[0x34 / 4] = chunk->area_id;
    header[0x3C / 4] = chunk->holes;
    memcpy(&header[0x68 / 4], (float[]){(float)chunk->x, (float)chunk->y, chunk->heights[0]}, 12);
    header[0x14 / 4] = (uint32_t)(chunk_append(out, "MCVT", heights, sizeof heights) - start);
    if (chunk->has_colors)
        header[0x74 / 4] = (uint32_t)(chunk_append(out, "MCCV", colors, sizeof colors) - start);
    size_t normals = chunk_append(out, "MCNR", chunk->normals, sizeof chunk->normals);
    header[0x18 / 4] = (uint32_t)(normals - start);
    gen_append(out, NULL, NORMAL_PADDING);
    if (is_split)
        gen_set_u32(out, normals + 4, sizeof chunk->normals + NORMAL_PADDING);
    if (chunk->fine_holes)
        memcpy(&header[0x14 / 4], &chunk->fine_holes, 8);

    gen_bytes records = {0};
    header[0] |= liquid_append_old(&records, chunk);
    if (records.size) {
        header[0x64 / 4] = (uint32_t)records.size + 8;
        header[0x60 / 4] = (uint32_t)(chunk_take(out, "MCLQ", &records) - start);
    }
}

static void append_chunk(gen_bytes *out, const gen_chunk *chunk, gen_alpha encoding, terrain_parts parts)
{
    uint32_t header[32] = {0};
    size_t start = chunk_append(out, "MCNK", NULL, parts & TERRAIN_SHAPE ? sizeof header : 0);
    if (parts & TERRAIN_SHAPE)
        append_shape(out, start, header, chunk, parts != TERRAIN_WHOLE);
    if (parts & TERRAIN_PAINT)
        append_paint(out, start, header, chunk, encoding);
    if (parts & TERRAIN_SHAPE)
        memcpy(out->data + start + 8, header, sizeof header);
    gen_set_u32(out, start + 4, (uint32_t)(out->size - start - 8));
}

void terrain_write(gen_bytes *chunks, gen_bytes *water, const gen_tile *tile, terrain_parts parts)
{
    float grid[GRID_SIDE * GRID_SIDE];
    for (int row = 0; row < GRID_SIDE; row++)
        for (int column = 0; column < GRID_SIDE; column++)
            grid[row * GRID_SIDE + column] = height_at(tile, row - 1, column - 1);
    for (uint32_t i = 0; i < (tile->chunk_count ? tile->chunk_count : 256); i++) {
        gen_chunk chunk = {.index = i};
        shape_chunk(&chunk, tile, grid);
        if (tile->paint)
            tile->paint(tile->paint_user, &chunk);
        append_chunk(chunks, &chunk, tile->alpha, parts);
        if (parts & TERRAIN_SHAPE)
            liquid_append(water, &chunk);
    }
}
