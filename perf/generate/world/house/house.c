/* Group 0 is the outside, and the rooms follow from the front door back. */
#include "house.h"

#include "walls.h"

#include <string.h>

#define MOST_ROOMS 3
#define MOST_DOODADS 32
#define HEIGHT 5.5F /* of the walls */
#define GABLE 5.5F  /* the ridge, above that */
#define EAVES 1.0F  /* how far the roof overhangs */
#define WALL 0.4F   /* thick */
#define BEAM 0.22F  /* half as wide */
#define DOOR 1.3F   /* half as wide */
#define LINTEL 3.8F /* a door's height */
#define BAY 4.0F    /* from post to post */
#define OUTER HOUSE_HALF_WIDTH
#define INNER (HOUSE_HALF_WIDTH - WALL)

/* From the centre of its room. */
typedef struct furniture {
    uint32_t role;
    float x, y, heading, scale;
} furniture;

typedef struct room_plan {
    const char *name;
    float length; /* a multiple of BAY */
    float door;   /* the y of the way in */
    uint8_t lamp[4];
    bool has_hearth, has_pool;
    furniture furniture[12]; /* up to the first of scale 0 */
} room_plan;

/* clang-format off */
static const room_plan
    taproom = {"taproom", 12, 0, {255, 196, 124, 255}, .has_hearth = true, .furniture = {
        {CAST_CAMPFIRE, 0, -4.3F, 0, 0.45F}, {CAST_TABLE, 2.6F, 3.4F, 0, 1}, {CAST_STOOL, 1.8F, 1.9F, 1, 1},
        {CAST_STOOL, 3.4F, 1.8F, 2, 1}, {CAST_STOOL, 2.6F, 4.8F, 3, 1}, {CAST_TABLE, -2.8F, -1.6F, 1.4F, 1},
        {CAST_STOOL, -1.3F, -1.8F, 4, 1}, {CAST_STOOL, -4.3F, -1.2F, 5, 1}, {CAST_BARREL, 4.8F, -4.6F, 0, 1},
        {CAST_BARREL, 3.3F, -4.8F, 1, 0.85F}, {CAST_BARREL, -4.9F, -4.6F, 2, 1}}},
    bedroom = {"bedroom", 8, 3, {255, 214, 160, 255}, .furniture = {
        {CAST_BED, 1.8F, -3.6F, TAU / 4, 1}, {CAST_BED, -1.8F, -3.6F, TAU / 4, 1}, {CAST_STOOL, 0, -4.7F, 0, 1},
        {CAST_BARREL, -3, 4.7F, 0, 0.8F}}},
    bath = {"bath", 8, 0, {170, 220, 255, 255}, .has_pool = true, .furniture = {
        {CAST_FERN, 2.6F, 4.2F, 0, 0.6F}, {CAST_FERN, 2.6F, -4.2F, 2, 0.6F}, {CAST_STOOL, 2.2F, 2.4F, 0, 1}}};
/* clang-format on */

typedef struct house_plan {
    const room_plan *rooms[MOST_ROOMS];
    uint32_t room_count;
} house_plan;

static const house_plan plans[HOUSE_KINDS] = {
    [HOUSE_INN] = {{&taproom, &bedroom, &bath}, 3},
    [HOUSE_COTTAGE] = {{&taproom, &bedroom}, 2},
};

typedef struct house {
    const cast *tile;
    uint32_t detail; /* for its walls */
    gen_bytes quads[1 + MOST_ROOMS];
    gen_group groups[1 + MOST_ROOMS];
    gen_portal portals[MOST_ROOMS];
    gen_lamp lamps[MOST_ROOMS];
    gen_doodad doodads[MOST_DOODADS];
    uint16_t numbers[MOST_DOODADS]; /* 0, 1, 2 and so on */
    uint32_t doodad_count;
} house;

float house_half_length(house_kind kind)
{
    float length = 0;
    for (uint32_t i = 0; i < plans[kind].room_count; i++)
        length += plans[kind].rooms[i]->length;
    return length / 2;
}

/* A wall as seen from its front, where lengths run to the right from its middle. */
typedef struct facade {
    walls *group;
    vec3s middle, right, out;
} facade;

static facade facade_at(walls *group, float x, float y, vec3s out)
{
    return (facade){group, XYZ(x, y, 0), glms_vec3_cross(UP, out), out};
}

static vec3s on_facade(const facade *wall, float along, float z, float proud)
{
    return moved(moved(moved(wall->middle, wall->right, along), UP, z), wall->out, proud);
}

static void add_face(const facade *wall, surface material, float left, float right, float low, float high,
                     float proud)
{
    walls_panel(wall->group, material, on_facade(wall, left, low, proud),
                glms_vec3_scale(wall->right, right - left), XYZ(0, 0, high - low));
}

static void add_timber(const facade *wall, float left, float right, float low, float high, float proud)
{
    walls_block(wall->group, BEAMS, on_facade(wall, left, low, -0.02F), on_facade(wall, right, high, proud));
}

static void add_window(const facade *wall, float along, float sill)
{
    const float half = 0.9F;
    add_face(wall, wall->group->is_indoors ? DAYLIT_GLASS : LAMPLIT_GLASS, along - half, along + half, sill,
             sill + 2 * half, 0.04F);
    for (int i = -1; i <= 1; i++) {
        float at = half * (float)i;
        float bar = i ? 0.11F : 0.05F;
        add_timber(wall, along + at - bar, along + at + bar, sill, sill + 2 * half, bar + 0.04F);
        add_timber(wall, along - half - 2 * bar, along + half + 2 * bar, sill + half + at - bar,
                   sill + half + at + bar, bar + 0.06F);
    }
}

/* Plaster between a sill and a plate, round a door unless that is NULL. */
static void add_wall(const facade *wall, float half, const float *door)
{
    float opening = door ? *door - DOOR : half;
    add_face(wall, PLASTER, -half, opening, 0, HEIGHT, 0);
    add_timber(wall, -half, opening - (door ? BEAM : 0), 0, 2 * BEAM, 0.1F);
    add_timber(wall, -half, half, HEIGHT - 2 * BEAM, HEIGHT, 0.1F);
    for (int side = -1; side <= 1; side += 2)
        add_timber(wall, (float)side * (half - 2 * BEAM), (float)side * half, 0, HEIGHT - 0.01F, 0.14F);
    if (!door)
        return;
    float beyond = *door + DOOR;
    add_face(wall, PLASTER, beyond, half, 0, HEIGHT, 0);
    add_face(wall, PLASTER, opening, beyond, LINTEL, HEIGHT, 0);
    add_timber(wall, beyond + BEAM, half, 0, 2 * BEAM, 0.1F);
    add_timber(wall, opening - 2 * BEAM, opening, 0, LINTEL, 0.14F);
    add_timber(wall, beyond, beyond + 2 * BEAM, 0, LINTEL, 0.14F);
    add_timber(wall, opening - 3 * BEAM, beyond + 3 * BEAM, LINTEL, LINTEL + 2 * BEAM, 0.18F);
}

/* Posts, and between them windows, but for the bay that a chimney takes. */
static void add_bays(const facade *wall, float half, const float *chimney)
{
    for (int i = 0; (float)i * BAY < 2 * half - 1; i++) {
        float start = BAY * (float)i - half;
        if (i)
            add_timber(wall, start - BEAM, start + BEAM, 0, HEIGHT - 0.01F, 0.14F);
        if (!chimney || fabsf(start + BAY / 2 - *chimney) > 1)
            add_window(wall, start + BAY / 2, 2);
    }
}

static void add_gable_end(walls *group, float x, float facing)
{
    const facade end = facade_at(group, x, 0, XYZ(facing, 0, 0));
    const float door = 0;
    add_wall(&end, OUTER, facing > 0 ? &door : NULL);
    walls_gable(group, PLASTER, on_facade(&end, -OUTER, HEIGHT, 0), glms_vec3_scale(end.right, 2 * OUTER),
                GABLE);
    add_window(&end, 0, HEIGHT + 0.9F);
    add_timber(&end, -BEAM, BEAM, HEIGHT + 3.2F, HEIGHT + GABLE - 0.3F, 0.12F);
    add_timber(&end, -2.3F, 2.3F, HEIGHT + 3, HEIGHT + 3 + 2 * BEAM, 0.14F);
    for (int side = -1; side <= 1; side += 2) {
        add_window(&end, 3.7F * (float)side, 2);
        add_timber(&end, 2 * (float)side - BEAM, 2 * (float)side + BEAM, HEIGHT, HEIGHT + 3, 0.12F);
    }
}

static void add_roof(walls *group, float half)
{
    const float reach = OUTER + EAVES;
    const float rise = GABLE * reach / OUTER;
    for (int i = -1; i <= 1; i += 2) {
        const float side = (float)i;
        const vec3s eave = XYZ(side * (half + EAVES), side * reach, HEIGHT + GABLE + 0.1F - rise);
        const vec3s along = XYZ(-2 * side * (half + EAVES), 0, 0);
        const vec3s slope = XYZ(0, -side * reach, rise);
        const vec3s board = XYZ(-side * 0.3F, 0, 0);
        walls_panel(group, SHINGLES, eave, along, slope);
        for (int end = 0; end < 2; end++)
            walls_prism(group, BEAMS, moved(moved(moved(eave, along, (float)end), board, -0.5F), UP, -0.5F),
                        board, slope, XYZ(0, 0, 0.65F));
    }
    walls_block(group, BEAMS, XYZ(-half - EAVES - 0.4F, -0.3F, HEIGHT + GABLE - 0.2F),
                XYZ(half + EAVES + 0.4F, 0.3F, HEIGHT + GABLE + 0.3F));
}

static void add_base(walls *group, float half)
{
    const float lip = 0.25F;
    walls_block(group, MASONRY, XYZ(-half - lip, -OUTER - lip, -HOUSE_BASE_YARDS),
                XYZ(half + lip, OUTER + lip, -0.05F));
    for (int step = 0; step < 14; step++) {
        float x = half + 2 + 0.6F * (float)step;
        walls_block(group, MASONRY, XYZ(step ? x - 0.6F : half, -2.4F, -HOUSE_BASE_YARDS),
                    XYZ(x, 2.4F, -0.4F * (float)step));
    }
}

static void finish_group(house *home, uint32_t index, walls *group, const lighting *light)
{
    home->quads[index] = walls_finish(group, light);
    home->groups[index].quads.items = (const gen_quad *)home->quads[index].data;
    home->groups[index].quads.count = (uint32_t)(home->quads[index].size / sizeof(gen_quad));
}

static void furnish(house *home, uint32_t index, const furniture *items, float center, const lighting *light)
{
    gen_group *group = &home->groups[index];
    group->doodads.items = home->numbers + home->doodad_count;
    for (const furniture *item = items; item->scale > 0; item++, group->doodads.count++) {
        gen_doodad *doodad = &home->doodads[home->doodad_count++];
        *doodad = (gen_doodad){.path = home->tile->roles[item->role].path,
                               .position = {center + item->x, item->y, 0},
                               .rotation = {0, 0, sinf(item->heading / 2), cosf(item->heading / 2)},
                               .scale = item->scale,
                               .color = {255, 255, 255, 255}};
        if (light)
            walls_light(light, XYZ(center + item->x, item->y, 2), UP, doodad->color);
        for (int i = 0; light && i < 4; i++) /* with the ambient light */
            doodad->color[i] = i < 3 ? (uint8_t)(doodad->color[i] + 70) : 255;
    }
}

static void build_outside(house *home, const house_plan *plan, float half)
{
    walls group = {.detail = home->detail};
    const float chimney = half - plan->rooms[0]->length / 2;
    for (int side = -1; side <= 1; side += 2) {
        const facade flank = facade_at(&group, 0, OUTER * (float)side, XYZ(0, (float)side, 0));
        add_wall(&flank, half, NULL);
        add_bays(&flank, half, side < 0 ? &chimney : NULL);
        add_gable_end(&group, half * (float)side, (float)side);
    }
    add_roof(&group, half);
    add_base(&group, half);
    walls_block(&group, MASONRY, XYZ(chimney - 1.6F, -OUTER - 1.4F, -HOUSE_BASE_YARDS),
                XYZ(chimney + 1.6F, 0.1F - OUTER, 4));
    walls_block(&group, MASONRY, XYZ(chimney - 0.9F, -OUTER - 1.2F, 4),
                XYZ(chimney + 0.9F, 0.3F - OUTER, HEIGHT + GABLE));
    home->groups[0] = (gen_group){.name = "outside", .flags = GEN_EXTERIOR};
    furnish(home, 0, (const furniture[]){{CAST_BARREL, half + 1, 1.95F, 0, 0.6F}, {0}}, 0, NULL);
    finish_group(home, 0, &group, NULL);
}

/* The way through the wall at the front of a room belongs to that room, and its portal is at the far face. */
static void add_doorway(house *home, uint32_t index, walls *group, float front, float door)
{
    walls_panel(group, BOARDS, XYZ(front - WALL, door - DOOR, 0), XYZ(WALL, 0, 0), XYZ(0, 2 * DOOR, 0));
    walls_panel(group, BEAMS, XYZ(front - WALL, door + DOOR, LINTEL), XYZ(WALL, 0, 0), XYZ(0, -2 * DOOR, 0));
    walls_panel(group, BEAMS, XYZ(front - WALL, door + DOOR, 0), XYZ(WALL, 0, 0), XYZ(0, 0, LINTEL));
    walls_panel(group, BEAMS, XYZ(front, door - DOOR, 0), XYZ(-WALL, 0, 0), XYZ(0, 0, LINTEL));
    gen_portal *portal = &home->portals[index - 1];
    *portal = (gen_portal){.front = (uint16_t)(index - 1), .back = (uint16_t)index};
    gen_quad opening =
        gen_quad_at(XYZ(front, door - DOOR, 0).raw, XYZ(0, 2 * DOOR, 0).raw, XYZ(0, 0, LINTEL).raw);
    memcpy(portal->corners, opening.corners, sizeof portal->corners);
}

static void add_hearth(walls *group, float x)
{
    for (int side = -1; side <= 1; side += 2)
        walls_block(group, MASONRY, XYZ(x + 1.2F * (float)side, -INNER, 0),
                    XYZ(x + 1.75F * (float)side, 1.5F - INNER, 2.4F));
    walls_block(group, MASONRY, XYZ(x - 1.2F, -INNER, 0), XYZ(x + 1.2F, 0.2F - INNER, 2.4F));
    walls_block(group, BEAMS, XYZ(x - 2, -INNER, 2.4F), XYZ(x + 2, 1.75F - INNER, 2.8F));
    walls_block(group, MASONRY, XYZ(x - 1.4F, -INNER, 2.8F), XYZ(x + 1.4F, 1.2F - INNER, HEIGHT));
}

/* A raised basin of one cell by two, against the back wall. */
static void add_pool(gen_group *room, walls *group, float back)
{
    const float rim = 0.45F;
    const float edge = back + GEN_CELL_YARDS;
    walls_block(group, MASONRY, XYZ(edge - 0.05F, -INNER, 0), XYZ(edge + rim, INNER, 1.2F));
    for (int side = -1; side <= 1; side += 2)
        walls_block(group, MASONRY, XYZ(back, (GEN_CELL_YARDS - 0.05F) * (float)side, 0),
                    XYZ(edge - 0.05F, INNER * (float)side, 1.2F));
    room->liquid = 1;
    room->pool = (gen_pool){{back, -GEN_CELL_YARDS, 0.95F}, 1, 2, NULL};
}

static void build_room(house *home, const house_plan *plan, uint32_t index, float front)
{
    const room_plan *room = plan->rooms[index - 1];
    const room_plan *next = index < plan->room_count ? plan->rooms[index] : NULL;
    const float center = front - room->length / 2;
    const float back = front - room->length + (next ? 0 : WALL);
    const float length = front - WALL - back;
    const float chimney = 0;
    walls group = {.is_indoors = true, .detail = home->detail};
    walls_panel(&group, room->has_pool ? MASONRY : BOARDS, XYZ(back, -INNER, 0), XYZ(length, 0, 0),
                XYZ(0, 2 * INNER, 0));
    walls_panel(&group, BOARDS, XYZ(back, INNER, HEIGHT), XYZ(length, 0, 0), XYZ(0, -2 * INNER, 0));
    for (int i = 1; (float)i * BAY / 2 < room->length; i++) {
        float x = front - (float)i * BAY / 2;
        walls_block(&group, BEAMS, XYZ(x - BEAM, -INNER, HEIGHT - 0.5F), XYZ(x + BEAM, INNER, HEIGHT));
    }
    for (int side = -1; side <= 1; side += 2) {
        facade flank = facade_at(&group, back + length / 2, INNER * (float)side, XYZ(0, (float)-side, 0));
        add_wall(&flank, length / 2, NULL);
        flank.middle.x = center;
        add_bays(&flank, room->length / 2, side < 0 && room->has_hearth ? &chimney : NULL);
    }
    const facade front_wall = facade_at(&group, front - WALL, 0, XYZ(-1, 0, 0));
    const facade back_wall = facade_at(&group, back, 0, XYZ(1, 0, 0));
    add_wall(&front_wall, INNER, &(float){-room->door});
    add_wall(&back_wall, INNER, next ? &next->door : NULL);
    for (int side = -1; side <= 1; side += 2) {
        if (index == 1)
            add_window(&front_wall, 3.7F * (float)side, 2);
        if (!next)
            add_window(&back_wall, 3.7F * (float)side, 2);
    }
    add_doorway(home, index, &group, front, room->door);

    gen_group *written = &home->groups[index];
    *written = (gen_group){.name = room->name,
                           .flags = GEN_INTERIOR,
                           .lights = {home->numbers + index - 1, 1},
                           .has_light = true};
    if (room->has_hearth)
        add_hearth(&group, center);
    if (room->has_pool)
        add_pool(written, &group, back);
    gen_lamp *lamp = &home->lamps[index - 1];
    *lamp = (gen_lamp){.position = {center, room->has_hearth ? -3.5F : 0, room->has_hearth ? 1.5F : 3.5F},
                       .reach = 14};
    memcpy(lamp->color, room->lamp, sizeof lamp->color);
    const lighting light = {lamp, index == 1 ? &XYZ(front, room->door, LINTEL / 2) : NULL};
    furnish(home, index, room->furniture, center, &light);
    finish_group(home, index, &group, &light);
}

static bool save_house(const char *folder, const cast *tile, house_kind kind, const surfaces *finish,
                       uint32_t detail)
{
    const house_plan *plan = &plans[kind];
    house home = {.tile = tile, .detail = detail};
    for (uint16_t i = 0; i < MOST_DOODADS; i++)
        home.numbers[i] = i;
    float front = house_half_length(kind);
    build_outside(&home, plan, front);
    for (uint32_t i = 0; i < plan->room_count; front -= plan->rooms[i++]->length)
        build_room(&home, plan, i + 1, front);
    bool saved =
        gen_save_building(folder, tile->house_paths[kind],
                          &(gen_whole_building){.furnishing.doodads = {home.doodads, home.doodad_count},
                                                .flags = 0xF,
                                                .ambient = {84, 74, 70, 255},
                                                .materials = GEN_ARRAY(finish->materials),
                                                .groups = {home.groups, 1 + plan->room_count},
                                                .portals = {home.portals, plan->room_count},
                                                .lamps = {home.lamps, plan->room_count}});
    for (size_t i = 0; i < GEN_COUNT(home.quads); i++)
        gen_bytes_free(&home.quads[i]);
    return saved;
}

bool houses_save(const char *folder, const world_options *options, const cast *tile, texture_cache *textures)
{
    const bool is_real = options->weight == WORLD_REAL;
    dice own = {seed_for(seed_for(options->seed, tile->col), tile->row)};
    bool saved = true;
    for (int kind = 0; saved && kind < HOUSE_KINDS; kind++) {
        surfaces finish;
        saved = surfaces_save(&finish, folder, tile->house_paths[kind], textures, is_real ? &own : NULL) &&
                save_house(folder, tile, (house_kind)kind, &finish,
                           is_real ? 1 + roll_below(&own, UINT16_MAX) : 0);
    }
    return saved;
}
