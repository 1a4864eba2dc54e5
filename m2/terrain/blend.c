/* Turns each chunk's alpha maps and shadow into its square of the blend image. */
#include "terrain.h"

#include "../simd/simd.h"

#include <roost/m2/checked.h>

#define MAPS (ROOST_CHUNK_LAYERS - 1)
#define IMAGE_SIDE (RST_TILE_SIDE * RST_BLEND_SIDE)
#define ROW_BYTES ((size_t)IMAGE_SIDE * 4)
#define CACHE_LINE 64U
#define LAST (RST_BLEND_SIDE - 1)

/* The cost of a chunk, in about microseconds. */
enum {
    COPY_COST = 2,
    DECODE_COST = 8,
    COST_BETWEEN_TURNS = 50
};

static const uint8_t zeros[RST_BLEND_TEXELS];

/* What one square is made of. */
typedef struct square {
    const uint8_t *weights[MAPS];
    uint64_t shadow[RST_BLEND_SIDE]; /* a word a row */
} square;

static void decompress(uint8_t *plane, rst_view stored)
{
    uint32_t done = 0;
    /* An empty run is legal, so the bytes that are looked at need a limit of their own. */
    uint32_t end = rst_min(stored.size, 2 * RST_BLEND_TEXELS);
    for (uint32_t at = 0; done < RST_BLEND_TEXELS && at + 1 < end;) {
        uint8_t control = stored.data[at++];
        uint32_t count = rst_min(control & 0x7FU, RST_BLEND_TEXELS - done);
        if (control & 0x80) {
            memset(plane + done, stored.data[at++], count);
        } else {
            count = rst_min(count, end - at);
            memcpy(plane + done, stored.data + at, count);
            at += count;
        }
        done += count;
    }
    memset(plane + done, 0, RST_BLEND_TEXELS - done);
}

static void widen(uint8_t *restrict plane, const uint8_t *restrict nibbles)
{
    for (size_t i = 0; i < RST_BLEND_TEXELS / 2; i++) {
        plane[2 * i] = (uint8_t)((nibbles[i] & 15) * 17);
        plane[2 * i + 1] = (uint8_t)((nibbles[i] >> 4) * 17);
    }
}

static void repeat_edges(uint8_t *plane)
{
    for (size_t row = 0; row < LAST; row++)
        plane[row * RST_BLEND_SIDE + LAST] = plane[row * RST_BLEND_SIDE + LAST - 1];
    memcpy(plane + (size_t)LAST * RST_BLEND_SIDE, plane + (size_t)(LAST - 1) * RST_BLEND_SIDE,
           RST_BLEND_SIDE);
}

/* a * b / 255, rounded. */
RST_INLINE uint8_t share_of(uint8_t a, uint8_t b)
{
    uint16_t product = (uint16_t)(a * b + 128);
    return (uint8_t)((uint16_t)(product + (product >> 8)) >> 8);
}

/* Each 4-bit map is a coat of paint over those below it. */
static void coats_to_weights(uint8_t *restrict first, uint8_t *restrict second, const uint8_t *restrict third)
{
    for (size_t i = 0; i < RST_BLEND_TEXELS; i++) {
        uint8_t uncovered = (uint8_t)(255 - third[i]);
        second[i] = share_of(second[i], uncovered);
        first[i] = share_of(first[i], (uint8_t)(uncovered - second[i]));
    }
}

/* Returns the cost. */
static uint32_t decode(rst_terrain_builder *builder, const rst_chunk_source *source, square *decoded)
{
    bool needs_edges = !builder->has_wide_alpha && !source->has_all_texels;
    uint32_t cost = COPY_COST;
    for (size_t i = 0; i < MAPS; i++) {
        rst_alpha_map map = source->maps[i];
        uint8_t *plane = builder->planes[i];
        decoded->weights[i] = map.bytes.data ? plane : zeros;
        if (!map.bytes.data)
            continue;
        if (map.is_compressed)
            decompress(plane, map.bytes);
        else if (builder->has_wide_alpha)
            decoded->weights[i] = map.bytes.data;
        else
            widen(plane, map.bytes.data);
        if (needs_edges)
            repeat_edges(plane);
        cost += map.is_compressed ? DECODE_COST : !builder->has_wide_alpha;
    }
    /* A plane without a map is written too, but never read. */
    if (!builder->has_wide_alpha && (source->maps[1].bytes.data || source->maps[2].bytes.data)) {
        for (size_t i = 0; i < 2; i++)
            if (!source->maps[i].bytes.data)
                memset(builder->planes[i], 0, RST_BLEND_TEXELS);
        coats_to_weights(builder->planes[0], builder->planes[1], decoded->weights[2]);
    }

    memcpy(decoded->shadow, source->shadow ? source->shadow : zeros, sizeof decoded->shadow);
    if (source->shadow && needs_edges) {
        for (size_t row = 0; row < LAST; row++)
            decoded->shadow[row] =
                (decoded->shadow[row] & UINT64_MAX >> 1) | (decoded->shadow[row] >> (LAST - 1) << LAST);
        decoded->shadow[LAST] = decoded->shadow[LAST - 1];
    }
    return cost;
}

/* A byte of 255 for each of the low 16 bits that is set. */
RST_INLINE rst_bits spread_bits(uint64_t bits)
{
    const rst_bits masks = rst_load_bits((uint64_t[]){0x8040201008040201, 0x8040201008040201});
    rst_bits copies = rst_splat32((uint32_t)bits);
    copies = rst_zip_low8(copies, copies);
    copies = rst_zip_low16(copies, copies);
    copies = rst_zip_low32(copies, copies);
    return rst_equal8(rst_and(copies, masks), masks);
}

/* Returns whether some texel's weights sum past 255. */
static bool interleave(uint8_t *out, const square *from)
{
    const uint8_t *reds = from->weights[0];
    const uint8_t *greens = from->weights[1];
    const uint8_t *blues = from->weights[2];
    rst_bits excess = rst_splat32(0);
    for (size_t row = 0; row < RST_BLEND_SIDE; row++, out += ROW_BYTES) {
        uint64_t shadow = from->shadow[row];
        RST_UNROLL(4)
        for (size_t column = 0; column < RST_BLEND_SIDE; column += 16) {
            rst_bits red = rst_load_bits(reds + row * RST_BLEND_SIDE + column);
            rst_bits green = rst_load_bits(greens + row * RST_BLEND_SIDE + column);
            rst_bits blue = rst_load_bits(blues + row * RST_BLEND_SIDE + column);
            rst_bits alpha = shadow ? spread_bits(shadow >> column) : rst_splat32(0);
            rst_bits room = rst_xor(red, rst_splat32(UINT32_MAX));
            excess = rst_or(excess, rst_excess_u8(green, room));
            excess = rst_or(excess, rst_excess_u8(blue, rst_excess_u8(room, green)));
            rst_bits low[2] = {rst_zip_low8(red, green), rst_zip_low8(blue, alpha)};
            rst_bits high[2] = {rst_zip_high8(red, green), rst_zip_high8(blue, alpha)};
            uint8_t *texels = out + 4 * column;
            rst_store_bits(texels, rst_zip_low16(low[0], low[1]));
            rst_store_bits(texels + 16, rst_zip_high16(low[0], low[1]));
            rst_store_bits(texels + 32, rst_zip_low16(high[0], high[1]));
            rst_store_bits(texels + 48, rst_zip_high16(high[0], high[1]));
        }
    }
    return !rst_is_zero(excess);
}

static void scale_down_excess(uint8_t *out)
{
    for (size_t i = 0; i < RST_BLEND_TEXELS; i++) {
        uint8_t *texel = out + i / RST_BLEND_SIDE * ROW_BYTES + i % RST_BLEND_SIDE * 4;
        uint32_t sum = (uint32_t)(texel[0] + texel[1] + texel[2]);
        if (sum <= 255)
            continue;
        uint32_t two = (uint32_t)(texel[0] + texel[1]) * 255 / sum;
        texel[0] = (uint8_t)(texel[0] * 255U / sum);
        texel[1] = (uint8_t)(two - texel[0]);
        texel[2] = (uint8_t)(255 - two);
    }
}

static bool is_blank(const rst_terrain_builder *builder)
{
    for (const rst_chunk_source *source = builder->sources; source < builder->sources + ROOST_TILE_CHUNKS;
         source++) {
        if (source->maps[0].bytes.data || source->maps[1].bytes.data || source->maps[2].bytes.data)
            return false;
        if (source->shadow && memcmp(source->shadow, zeros, RST_BLEND_TEXELS / 8) != 0)
            return false;
    }
    return true;
}

size_t rst_blend_size(const roost_texture *blend)
{
    return sizeof *blend + CACHE_LINE + blend->size;
}

roost_code rst_build_blend(rst_terrain_builder *builder)
{
    uint32_t side = is_blank(builder) ? 1 : IMAGE_SIDE;
    roost_texture image = {
        .format = ROOST_PIXELS_RGBA8,
        .width = side,
        .height = side,
        .level_count = 1,
        .levels = {{.width = side, .height = side, .size = side * side * 4, .row_size = side * 4}},
        .size = side * side * 4,
        .has_alpha = true,
        .full_width = side,
        .full_height = side,
    };
    builder->blend = rst_checked_alloc(builder->context, builder->root.path, rst_blend_size(&image));
    if (!builder->blend)
        return ROOST_NO_MEMORY;
    /* Aligned, so that no two squares share a cache line. */
    uint8_t *pixels = (uint8_t *)(builder->blend + 1);
    image.bytes = pixels += -(uintptr_t)pixels % CACHE_LINE;
    *builder->blend = image;
    memset(pixels, 0, 4);

    uint32_t cost = 0;
    for (size_t i = 0; side == IMAGE_SIDE && i < ROOST_TILE_CHUNKS; i++) {
        uint8_t *corner = pixels + RST_BLEND_SIDE * (i / RST_TILE_SIDE * ROW_BYTES + i % RST_TILE_SIDE * 4);
        square decoded;
        cost += decode(builder, &builder->sources[i], &decoded);
        if (interleave(corner, &decoded)) {
            scale_down_excess(corner);
            cost += DECODE_COST;
        }
        if (cost >= COST_BETWEEN_TURNS) {
            cost = 0;
            if (rst_checked_proceed(builder->context, builder->root.path))
                return ROOST_CANCELLED;
        }
    }
    return ROOST_OK;
}
