#include "cast.h"

#include "house/furniture.h"
#include "shapes/shapes.h"

#include <stdio.h>

enum {
    REGION_TILES = 3, /* a square this wide shares its regional models */
    MOST_PLACEMENTS = 306
};

/* clang-format off */
static const species
    oak = {"Oak", shape_oak, PAINT_LEAVES, IN_WARM_WOODS, 9, 0.3F, false},
    maple = {"Maple", shape_oak, PAINT_AUTUMN, AT_WOOD_EDGES, 9, 0.25F, false},
    cherry = {"Cherry", shape_oak, PAINT_BLOSSOM, AT_WOOD_EDGES, 9, 0.2F, false},
    birch = {"Birch", shape_birch, PAINT_LEAVES, AT_WOOD_EDGES, 6, 0.25F, false},
    aspen = {"Aspen", shape_birch, PAINT_AUTUMN, AT_WOOD_EDGES, 6, 0.25F, false},
    pine = {"Pine", shape_pine, PAINT_NEEDLES, IN_COOL_WOODS, 7, 0.35F, false},
    bush = {"Bush", shape_bush, PAINT_LEAVES, AT_WOOD_EDGES, 3, 0.4F, true},
    azalea = {"Azalea", shape_bush, PAINT_BLOSSOM, AT_WOOD_EDGES, 3, 0.3F, true},
    fern = {"Fern", shape_fern, PAINT_FERN, AT_WOOD_EDGES, 2, 0.4F, true},
    grass = {"Grass", shape_tuft, PAINT_GRASS, IN_THE_OPEN, 4, 0.3F, true},
    flowers = {"Flowers", shape_tuft, PAINT_FLOWERS, IN_THE_OPEN, 4, 0.2F, true},
    toadstools = {"Toadstools", shape_toadstools, PAINT_TOADSTOOL, IN_WARM_WOODS, 3, 0.4F, true},
    fallen = {"Log", shape_log, PAINT_BARK, AT_WOOD_EDGES, 5, 0.3F, true},
    rock = {"Rock", shape_boulders, PAINT_STONE, IN_THE_OPEN, 5, 0.6F, true},
    menhir = {"Menhir", shape_menhir, PAINT_STONE, IN_THE_OPEN, 2, 0.3F, false},
    fence = {"Fence", shape_fence, PAINT_TIMBER, IN_ROWS, FENCE_YARDS, 0, true},
    campfire = {"Campfire", shape_campfire, PAINT_STONE, IN_THE_OPEN, 2, 0.1F, true},
    banner = {"Banner", shape_banner, PAINT_BANNER, IN_THE_OPEN, 5, 0.1F, false},
    roost = {"GryphonRoost", shape_roost, PAINT_STRAW, IN_THE_OPEN, 5, 0, false},
    waterfall = {"Waterfall", shape_waterfall, PAINT_STONE, IN_THE_OPEN, 8, 0, false},
    wisp_stone = {"WispStone", shape_wisp_stone, PAINT_STONE, IN_THE_OPEN, 4, 0.1F, false},
    crag = {"Crag", shape_crag, PAINT_CLIFF, IN_THE_OPEN, 60, 0, false};

static const species furniture[CAST_SIZE - CAST_OUTDOORS] = {
    {.name = "Table", .build = shape_table}, {.name = "Stool", .build = shape_stool},
    {.name = "Barrel", .build = shape_barrel}, {.name = "Bed", .build = shape_bed},
};

/* The commonest ranks, and a cycle for the rest. */
static const species *const leaders[] = {
    &grass, &pine, &oak, &bush, &flowers, &fence, &fern, &oak, &pine, &birch, &rock, &bush, &flowers, &aspen,
    &rock, &cherry, &maple, &azalea, &pine, &fallen, &toadstools, &oak, &rock, &banner,
};
static const species *const followers[] = {
    &oak, &rock, &pine, &bush, &birch, &fern, &cherry, &rock, &flowers, &maple, &fallen, &pine, &toadstools,
};
/* clang-format on */

static const species *species_of(uint32_t rank)
{
    if (rank >= CAST_OUTDOORS)
        return &furniture[rank - CAST_OUTDOORS];
    switch (rank) {
    case CAST_MENHIR:
    case CAST_LOST:
        return &menhir;
    case CAST_CAMPFIRE:
        return &campfire;
    case CAST_ROOST:
        return &roost;
    case CAST_WATERFALL:
        return &waterfall;
    case CAST_WISP_STONE:
        return &wisp_stone;
    case CAST_CRAG:
        return &crag;
    default:
        return rank < GEN_COUNT(leaders) ? leaders[rank] : followers[rank % GEN_COUNT(followers)];
    }
}

/* The side of the square of tiles that shares this rank's model. */
static uint32_t range_of(uint32_t rank, world_weight weight)
{
    if (rank >= CAST_OUTDOORS)
        return WORLD_MAX_SIDE;
    if (rank >= CAST_RANKS || rank % 8 == 7 || (weight == WORLD_REAL && (rank % 8 == 3 || rank % 8 == 5)))
        return 1;
    return rank % 2 == 1 ? REGION_TILES : WORLD_MAX_SIDE;
}

/* Tile 32,32 has a lost model, and every square of 5 x 5 tiles has one crag. */
static uint32_t count_of(uint32_t rank, uint32_t col, uint32_t row)
{
    if (rank == CAST_CRAG)
        return col % 5 == 3 && row % 5 == 2;
    if (rank == CAST_LOST)
        return (col + 3 * row) % 16 == 0;
    return (uint32_t)fmaxf(1, roundf(MOST_PLACEMENTS * expf(-0.339F * powf((float)rank, 0.67F))));
}

static bool is_first_of_range(uint32_t index, uint32_t range, uint32_t side)
{
    return index % range == 0 || index == WORLD_FIRST_TILE(side);
}

static void name_houses(cast *tile, world_weight weight)
{
    static const char *const names[HOUSE_KINDS] = {[HOUSE_INN] = "Inn", [HOUSE_COTTAGE] = "Cottage"};
    char home[32] = "";
    if (weight == WORLD_REAL)
        (void)snprintf(home, sizeof home, "Tile_%u_%u\\", tile->col, tile->row);
    for (int kind = 0; kind < HOUSE_KINDS; kind++)
        (void)snprintf(tile->house_paths[kind], CAST_PATH_CAPACITY, "World\\wmo\\Storm\\%s%s.wmo", home,
                       names[kind]);
}

void cast_choose(cast *tile, const world_options *options, uint32_t col, uint32_t row)
{
    tile->col = col;
    tile->row = row;
    name_houses(tile, options->weight);
    for (uint32_t rank = 0; rank < CAST_SIZE; rank++) {
        role *part = &tile->roles[rank];
        uint32_t range = range_of(rank, options->weight);
        uint32_t home_col = col - col % range;
        uint32_t home_row = row - row % range;
        *part = (role){
            .species = species_of(rank),
            .count = count_of(rank, col, row),
            .seed = seed_for(options->seed, (home_row * WORLD_MAX_SIDE + home_col) * CAST_OUTDOORS + rank),
            .is_new =
                is_first_of_range(col, range, options->cols) && is_first_of_range(row, range, options->rows),
            .is_common = range == WORLD_MAX_SIDE,
            .has_own_texture = (rank % 5 < 3 && rank < CAST_OUTDOORS) || rank == CAST_CRAG,
            .lacks_texture = rank == 71 && (col + 3 * row) % 16 == 8,
        };
        part->is_new &= part->count > 0 && rank != CAST_LOST;

        if (rank >= CAST_OUTDOORS) {
            (void)snprintf(part->path, sizeof part->path, "World\\wmo\\Storm\\%s.m2", part->species->name);
            continue;
        }
        char home[24] = "Common";
        if (!part->is_common)
            (void)snprintf(home, sizeof home, "%s_%u_%u", range == 1 ? "Tile" : "Region", home_col, home_row);
        (void)snprintf(part->path, sizeof part->path, "World\\Storm\\%s\\%s%s%02u.m2", home,
                       rank == CAST_LOST ? "Lost" : "", part->species->name, rank);
    }
}
