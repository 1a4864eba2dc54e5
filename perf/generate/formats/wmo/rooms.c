/* A small building for tests. */
#include <generate/building.h>

#include <string.h>

#define XYZ(x, y, z) ((const float[]){x, y, z})

enum {
    FLOOR,
    WALL
};

static void add(gen_rooms *rooms, uint32_t index, uint16_t material, gen_quad quad)
{
    quad.material = material;
    for (int i = 0; i < 4; i++)
        memcpy(quad.light[i], (uint8_t[]){60, 50, 40, 255}, 4);
    rooms->quads[index][rooms->groups[index].quads.count++] = quad;
}

/* A part of a wall across the row, at `x`, whose front is towards +X if `facing` is 1 and -X if it is -1. */
static gen_quad panel(float x, float facing, float y_low, float y_high, float z_low, float z_high)
{
    return gen_quad_at(XYZ(x, facing > 0 ? y_low : y_high, z_low), XYZ(0, facing * (y_high - y_low), 0),
                       XYZ(0, 0, z_high - z_low));
}

static float door_into(uint32_t index)
{
    return index % 2 ? -4 : 2;
}

static void add_wall_with_door(gen_rooms *rooms, uint32_t index, float x, float facing, float door)
{
    add(rooms, index, WALL, panel(x, facing, -5, door, 0, 5));
    add(rooms, index, WALL, panel(x, facing, door, door + 2, 3, 5));
    add(rooms, index, WALL, panel(x, facing, door + 2, 5, 0, 5));
}

static void add_group(gen_rooms *rooms, uint32_t index, bool is_last)
{
    float x = 10 * (float)index - 10;
    rooms->numbers[index] = (uint16_t)index;
    rooms->doodads[index] = (gen_doodad){.path = "chair.m2", .position = {x + 5}, .color = {90, 80, 70, 255}};
    rooms->groups[index] = (gen_group){.name = index ? "room" : "yard",
                                       .flags = index ? GEN_INTERIOR : GEN_EXTERIOR,
                                       .quads = {rooms->quads[index], 0},
                                       .doodads = {&rooms->numbers[index], 1},
                                       .has_light = index > 0};
    add(rooms, index, FLOOR, gen_quad_at(XYZ(x, -5, 0), XYZ(10, 0, 0), XYZ(0, 10, 0)));
    if (is_last)
        add(rooms, index, WALL, panel(x + 10, -1, -5, 5, 0, 5));
    else
        add_wall_with_door(rooms, index, x + 10, -1, door_into(index + 1));
    if (!index)
        return;
    add_wall_with_door(rooms, index, x, 1, door_into(index));
    add(rooms, index, WALL, gen_quad_at(XYZ(x, 5, 0), XYZ(10, 0, 0), XYZ(0, 0, 5)));
    add(rooms, index, WALL, gen_quad_at(XYZ(x + 10, -5, 0), XYZ(-10, 0, 0), XYZ(0, 0, 5)));
    add(rooms, index, WALL, gen_quad_at(XYZ(x, 5, 5), XYZ(10, 0, 0), XYZ(0, -10, 0)));
    gen_portal *portal = &rooms->portals[index - 1];
    gen_quad opening = panel(x, 1, door_into(index), door_into(index) + 2, 0, 3);
    *portal = (gen_portal){.front = (uint16_t)index, .back = (uint16_t)(index - 1)};
    memcpy(portal->corners, opening.corners, sizeof portal->corners);
    if (is_last) {
        rooms->groups[index].liquid = 1;
        rooms->groups[index].pool = (gen_pool){{x, -5, 1}, 2, 2, NULL};
    }
}

void gen_rooms_init(gen_rooms *rooms, uint32_t room_count)
{
    *rooms = (gen_rooms){
        .building = {.furnishing.doodads = {rooms->doodads, room_count + 1},
                     .flags = 0xF,
                     .ambient = {30, 20, 10, 255},
                     .materials = GEN_ARRAY(rooms->materials),
                     .groups = {rooms->groups, room_count + 1},
                     .portals = {rooms->portals, room_count}},
        .materials = {[FLOOR] = {.textures = {"floor.blp"}}, [WALL] = {.textures = {"wall.blp"}}}};
    for (uint32_t i = 0; i <= room_count; i++)
        add_group(rooms, i, i == room_count);
}
