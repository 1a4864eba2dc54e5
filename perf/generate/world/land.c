#include "land.h"

#include "ground.h"
#include "random.h"

#include <math.h>
#include <string.h>

#define CELL_YARDS (GEN_TILE_YARDS / 128)
#define TEXEL_STEPS 63 /* across a chunk: its last texel is its neighbour's first */
#define TEXEL_YARDS (8 * CELL_YARDS / TEXEL_STEPS)
#define FULL_DEPTH 28.6F    /* yards, stored as 255 */
#define MOST_ROUGHNESS 120  /* either way, where full paint is 255 */
#define PATCH_STRENGTH 0.8F /* at most */

enum {
    COATS = LAND_TEXTURES - 1,
    WATER_ID = 1,
    FIRST_AREA_ID = 1
};

/* Trees stand upright, where undergrowth leans with the ground. */
static bool is_tree(const object *thing)
{
    return thing->placement.pitch == 0 && thing->placement.roll == 0 && thing->radius > 4 &&
           thing->radius < 20;
}

void land_start(land *tile, const world_options *options, uint32_t col, uint32_t row)
{
    tile->options = options;
    tile->col = col;
    tile->row = row;
    memset(tile->shadows, 0, sizeof tile->shadows);
    for (int y = 0; y <= TEXEL_STEPS; y++) {
        for (int x = 0; x <= TEXEL_STEPS; x++) {
            float u = (float)x / TEXEL_STEPS;
            float v = (float)y / TEXEL_STEPS;
            float rough = 0.55F * noise(1, 8 * u, 8 * v, 8, 8) + 0.45F * noise(2, 32 * u, 32 * v, 32, 32);
            tile->roughness[y][x] = (int16_t)((2 * rough - 1) * MOST_ROUGHNESS);
        }
    }
}

/* Shades a texel of the tile, in every chunk that has it. */
static void shade(land *tile, int south, int east)
{
    for (int row = (south - 1) / TEXEL_STEPS; row <= south / TEXEL_STEPS && row < 16; row++)
        for (int column = (east - 1) / TEXEL_STEPS; column <= east / TEXEL_STEPS && column < 16; column++)
            tile->shadows[row * 16 + column][south - row * TEXEL_STEPS] |= UINT64_C(1)
                                                                           << (east - column * TEXEL_STEPS);
}

void land_cast_shadow(land *tile, const object *thing)
{
    if (!is_tree(thing))
        return;
    const double last = 16 * TEXEL_STEPS;
    double radius = 0.6 * thing->radius / TEXEL_YARDS;
    double south = (tile_edge(tile->row) - thing->placement.position[0]) / TEXEL_YARDS + 0.4 * radius;
    double east = (tile_edge(tile->col) - thing->placement.position[1]) / TEXEL_YARDS + 0.4 * radius;
    int end_row = (int)fmin(south + radius + 1, last + 1);
    int end_column = (int)fmin(east + radius + 1, last + 1);
    for (int y = (int)fmax(south - radius, 0); y < end_row; y++) {
        for (int x = (int)fmax(east - radius, 0); x < end_column; x++) {
            double outward = ((y - south) * (y - south) + (x - east) * (x - east)) / (radius * radius);
            if (outward < 0.65 + 0.35 / MOST_ROUGHNESS * tile->roughness[y % TEXEL_STEPS][x % TEXEL_STEPS])
                shade(tile, y, x);
        }
    }
}

/* Spreads a coat's strength at the 9 x 9 corners, each from 0 to 1, over the texels. */
static void spread_coat(uint8_t *restrict map, const float corners[81], const land *tile)
{
    int16_t lines[10][64] = {0}; /* the last is only ever given no weight */
    for (int line = 0; line < 9; line++) {
        for (int x = 0; x <= TEXEL_STEPS; x++) {
            int cell = x < TEXEL_STEPS ? x * 8 / TEXEL_STEPS : 7;
            const float *pair = &corners[line * 9 + cell];
            float strength =
                blend(pair[0], pair[1], (float)(x * 8 - cell * TEXEL_STEPS) * (1.0F / TEXEL_STEPS));
            lines[line][x] = (int16_t)(strength * (255 + 2 * MOST_ROUGHNESS) - MOST_ROUGHNESS);
        }
    }
    for (int y = 0; y <= TEXEL_STEPS; y++, map += 64) {
        const int16_t *north = lines[y * 8 / TEXEL_STEPS];
        const int16_t *south = lines[y * 8 / TEXEL_STEPS + 1];
        int16_t share = (int16_t)(y * 8 % TEXEL_STEPS); /* of 64, near enough */
        for (int x = 0; x < 64; x++) {
            int16_t value =
                (int16_t)(north[x] + ((int16_t)((south[x] - north[x]) * share) >> 6) + tile->roughness[y][x]);
            value = (int16_t)(value < 0 ? 0 : value);
            map[x] = (uint8_t)(value > 255 ? 255 : value);
        }
    }
}

static void add_layer(const land *tile, gen_chunk *chunk, uint32_t texture, const float corners[81])
{
    spread_coat(chunk->alphas[chunk->layer_count - 1], corners, tile);
    chunk->layers[chunk->layer_count++].texture = texture;
}

/* One of the tile's own textures, which ends before the chunk does so that it leaves no seam. */
static void add_patch(const land *tile, gen_chunk *chunk)
{
    dice own = {seed_for(tile->options->seed, chunk->area_id << 10 | chunk->index << 2 | chunk->layer_count)};
    float corners[81] = {0};
    for (int row = 1; row < 8; row++)
        for (int column = 1; column < 8; column++)
            corners[row * 9 + column] = roll(&own, 0, PATCH_STRENGTH);
    uint32_t quarter = chunk->index / 128 * 2 + chunk->index % 16 / 8;
    add_layer(tile, chunk, LAND_TEXTURES + (quarter + chunk->layer_count) % LAND_OWN_TEXTURES, corners);
}

static void add_layers(const land *tile, gen_chunk *chunk, float coats[COATS][81])
{
    bool shows[COATS] = {0};
    uint32_t maps = 0;
    for (uint32_t coat = 0; coat < COATS; coat++) {
        for (int corner = 0; corner < 81; corner++)
            shows[coat] |= coats[coat][corner] > 0.05F;
        maps += shows[coat];
    }
    chunk->layers[chunk->layer_count++].texture = LAND_GRASS;
    /* Real chunks have 2.4 alpha maps on average. */
    for (; tile->options->weight == WORLD_REAL && maps < (chunk->index % 5 ? 2 : 3); maps++)
        add_patch(tile, chunk);
    for (uint32_t coat = 0; coat < COATS; coat++)
        if (shows[coat])
            add_layer(tile, chunk, 1 + coat, coats[coat]);
}

/* A cell is wet if the water comes near any of its corners. */
static void add_water(gen_chunk *chunk, float level, const float remoteness[81])
{
    gen_liquid *water = &chunk->liquids[0];
    *water = (gen_liquid){.id = WATER_ID, .level = level, .dry_cells = UINT64_MAX};
    for (int corner = 0; corner < 81; corner++) {
        float depth = level - chunk->heights[corner / 9 * 17 + corner % 9];
        water->depths[corner] = (uint8_t)(255 * fminf(fmaxf(depth / FULL_DEPTH, 0), 1));
    }
    for (int cell = 0; cell < 64; cell++) {
        const float *near = &remoteness[cell + cell / 8];
        if (fminf(fminf(near[0], near[1]), fminf(near[9], near[10])) < 1.01F)
            water->dry_cells &= ~(UINT64_C(1) << cell);
    }
    chunk->liquid_count = water->dry_cells != UINT64_MAX;
}

/* Lush grass is darker and bluer than dry, and the bed of a lake darkens with depth. */
static void tint(uint8_t color[3], float dryness, float remoteness)
{
    float dry = ramp(dryness, 0.25F, 0.75F);
    float light = blend(0.6F, 1, ramp(remoteness, 0.6F, 1.05F));
    color[0] = (uint8_t)(light * blend(112, 142, dry));
    color[1] = (uint8_t)(light * blend(119, 134, dry));
    color[2] = (uint8_t)(light * blend(122, 122, dry));
}

void land_paint(const void *tile, gen_chunk *chunk)
{
    const land *painted = tile;
    const world_options *options = painted->options;
    const lake water = ground_lake_near(options, chunk->x - 4 * CELL_YARDS, chunk->y - 4 * CELL_YARDS);
    float coats[COATS][81];
    float remoteness[81];
    for (int corner = 0; corner < 81; corner++) {
        int row = corner / 9;
        int point = row * 17 + corner % 9;
        double x = chunk->x - row * CELL_YARDS;
        double y = chunk->y - corner % 9 * CELL_YARDS;
        float dryness = ground_dryness(options, x, y);
        float wooded = ground_woodedness(options, x, y);
        remoteness[corner] = ground_lake_remoteness(options, &water, x, y);
        coats[LAND_FOREST_FLOOR - 1][corner] = 0.65F * wooded;
        coats[LAND_ROCK - 1][corner] = ramp(chunk->normals[point][2], 123, 113);
        coats[LAND_SAND - 1][corner] =
            fmaxf(ramp(remoteness[corner], 1.22F, 1), 0.6F * (1 - wooded) * ramp(dryness, 0.7F, 0.9F));
        tint(chunk->colors[point], dryness, remoteness[corner]);
    }
    for (int cell = 0; cell < 64; cell++) {
        int first = cell / 8 * 17 + cell % 8;
        for (int i = 0; i < 3; i++)
            chunk->colors[first + 9][i] =
                (uint8_t)((chunk->colors[first][i] + chunk->colors[first + 1][i] +
                           chunk->colors[first + 17][i] + chunk->colors[first + 18][i]) /
                          4);
    }
    chunk->has_colors = true;
    chunk->area_id = FIRST_AREA_ID + painted->row * WORLD_MAX_SIDE + painted->col;
    add_layers(painted, chunk, coats);
    memcpy(chunk->shadow, painted->shadows[chunk->index], sizeof chunk->shadow);
    for (int row = 0; row < 64; row++)
        chunk->has_shadow |= chunk->shadow[row] != 0;
    if (remoteness[40] < 2) /* at the middle of the chunk */
        add_water(chunk, ground_lake_level(options, &water), remoteness);
}
