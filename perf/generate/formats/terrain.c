/* The heights and normals of a tile's ground. */
#include "chunks.h"

#include <math.h>

enum {
    POINTS = 145,
    AT_HEIGHTS = 8 + 128,
    AT_NORMALS = AT_HEIGHTS + 8 + POINTS * 4,
    NORMAL_PADDING = 13 /* follows MCNR, outside its stated size */
};

#define CELL_YARDS (GEN_TILE_YARDS / 128)

static void sample(const gen_tile *tile, double x, double y, float *height, int8_t normal[3])
{
    *height = tile->ground(tile->ground_user, x, y);
    float north = tile->ground(tile->ground_user, x + 1, y) - *height;
    float west = tile->ground(tile->ground_user, x, y + 1) - *height;
    float up = 127 / sqrtf(north * north + west * west + 1);
    normal[0] = (int8_t)(-north * up);
    normal[1] = (int8_t)(-west * up);
    normal[2] = (int8_t)up;
}

static size_t append_chunk(gen_bytes *out, const gen_tile *tile, uint32_t col, uint32_t row)
{
    double x = (32 - (double)tile->row) * GEN_TILE_YARDS - row * 8 * CELL_YARDS;
    double y = (32 - (double)tile->col) * GEN_TILE_YARDS - col * 8 * CELL_YARDS;
    float base = tile->ground(tile->ground_user, x, y);
    float heights[POINTS];
    int8_t normals[POINTS][3];
    for (int point = 0; point < POINTS; point++) {
        int line = point / 17;
        int place = point % 17;
        double south = place < 9 ? line : line + 0.5;
        double east = place < 9 ? place : place - 8.5;
        sample(tile, x - south * CELL_YARDS, y - east * CELL_YARDS, &heights[point], normals[point]);
        heights[point] -= base;
    }

    size_t at = chunk_append(out, "MCNK", NULL, 128);
    chunk_append(out, "MCVT", heights, sizeof heights);
    chunk_append(out, "MCNR", normals, sizeof normals);
    gen_append(out, NULL, NORMAL_PADDING);
    size_t header = at + 8;
    gen_set_u32(out, at + 4, (uint32_t)(out->size - header));
    gen_set_u32(out, header + 0x04, col);
    gen_set_u32(out, header + 0x08, row);
    gen_set_u32(out, header + 0x14, AT_HEIGHTS);
    gen_set_u32(out, header + 0x18, AT_NORMALS);
    gen_set_floats(out, header + 0x68, (float[]){(float)x, (float)y, base}, 3);
    return at;
}

void terrain_append(gen_bytes *out, const gen_tile *tile, size_t index_at)
{
    for (uint32_t i = 0; i < 256; i++) {
        size_t at = append_chunk(out, tile, i % 16, i / 16);
        if (index_at) {
            gen_set_u32(out, index_at + (size_t)i * 16, (uint32_t)at);
            gen_set_u32(out, index_at + (size_t)i * 16 + 4, (uint32_t)(out->size - at));
        }
    }
}
