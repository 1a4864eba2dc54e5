#include "whole_tile.h"

#include <stdio.h>

float flat_ground(const void *user, double x, double y)
{
    (void)user;
    (void)x;
    (void)y;
    return 10;
}

static void paint(const void *user, gen_chunk *chunk)
{
    (void)user;
    chunk->layer_count = 1;
    chunk->liquid_count = chunk->index == 0;
    chunk->liquids[0] = (gen_liquid){.id = 1, .level = 12};
}

gen_tile whole_tile(uint32_t col, uint32_t row)
{
    static const char *textures[] = {GRASS, "unused.blp"};
    static const gen_placement doodads[] = {{.path = TREE, .id = 1}, {.path = CHAIR, .id = 2}};
    static const gen_placement buildings[] = {{.path = INN, .id = INN_ID, .position = {100, 0, 0}}};
    return (gen_tile){col,
                      row,
                      .doodads = GEN_ARRAY(doodads),
                      .buildings = GEN_ARRAY(buildings),
                      .ground = flat_ground,
                      .paint = paint,
                      .textures = GEN_ARRAY(textures)};
}

void put_inn(void)
{
    static const char *const textures[] = {GRASS, WATER_FRAME, "floor.blp", "wall.blp"};
    static gen_rooms rooms;
    gen_rooms_init(&rooms, 2);
    put_file(INN, gen_wmo_root(&rooms.building));
    for (uint32_t i = 0; i < 3; i++) {
        char path[32];
        (void)snprintf(path, sizeof path, "inn_%03u.wmo", i);
        put_file(path, gen_wmo_group(&rooms.building, i));
    }
    for (unsigned i = 0; i < GEN_COUNT(textures); i++)
        put_raw_texture(textures[i], 4);
    put_model(CHAIR, gen_static_model(264, BARK, 2));
}
