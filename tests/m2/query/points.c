/* Areas, liquids and groups, and what a query says that it found. */
#include "fixture.h"

TestSuite(world_points, .init = scene_set_up, .fini = scene_tear_down, .timeout = 60);

#define FOR_EACH_AXIS                                                                                        \
    for (int axis = 0; axis < 2 && (scene_reset((roost_up_axis)axis, ROOST_WINDING_CCW), true); axis++)

static float sea_floor(const void *user, double x, double y)
{
    (void)user, (void)x, (void)y;
    return -20;
}

/* The first chunk of a tile is a hole. The first half is under a sea, whose level is 3. */
static void paint_coast(const void *first_area, gen_chunk *chunk)
{
    chunk->area_id = *(const uint32_t *)first_area + chunk->index;
    chunk->holes = chunk->index ? 0 : 0xFFFF;
    chunk->liquid_count = chunk->index < 128;
    chunk->liquids[0] = (gen_liquid){.id = 2, .level = 3};
}

/* Tile 0 runs from x = 0 to -533, and tile 1 on from there. Both run from y = 0 to -533. */
static void lay_coast(void)
{
    for (uint32_t i = 0; i < 2; i++)
        scene_lay_ground(i, gen_adt(&(gen_tile){.col = 32,
                                                .row = 32 + i,
                                                .ground = sea_floor,
                                                .paint = paint_coast,
                                                .paint_user = &(uint32_t){1000 * (i + 1)}}));
}

static void place_inns(uint32_t tile, const roost_transform *transforms, uint32_t count)
{
    const roost_identity identities[] = {{.id = 70, .origin = ROOST_ORIGIN_BUILDING, .doodad_set = 2},
                                         {.id = 71, .origin = ROOST_ORIGIN_BUILDING}};
    scene_place(tile, &(rst_collider_set){NULL, scene.inn, transforms, identities, count}, 1);
}

Test(world_points, a_hole_has_an_area_and_no_ground)
{
    FOR_EACH_AXIS
    {
        lay_coast();
        const roost_world *world = scene_world();
        roost_ground ground;
        cr_assert(roost_world_ground_at(world, POINT(-540, -40, -999), &ground));
        cr_assert(ground.height == -20 && ground.normal[scene.soup.up] == 1 && ground.area_id == 2001);
        cr_assert_not(roost_world_ground_at(world, POINT(-540, -10, 0), &ground));
        cr_assert_eq(roost_world_area_at(world, POINT(-540, -10, 0)), 2000);
        cr_assert_eq(roost_world_area_at(world, POINT(-530, -530, 999)), 1255);
        cr_assert_eq(roost_world_area_at(world, POINT(-10, 10, 0)), 0);
        cr_assert_not(roost_world_ground_at(world, POINT(-10, 10, 0), &ground));
    }
}

/* The height of the liquid, or NAN. */
static float level_at(const float point[3], roost_liquid_kind kind)
{
    roost_liquid_level level = {.height = NAN, .kind = kind};
    cr_assert_eq(roost_world_liquid_at(scene.world, point, &level), !isnan(level.height));
    cr_assert_eq(level.kind, kind);
    return level.height;
}

Test(world_points, indoors_only_pools_count)
{
    FOR_EACH_AXIS
    {
        lay_coast();
        place_inns(5, (roost_transform[]){scene_at(-100, -100, -10), scene_at(-400, -100, 50)}, 2);
        scene_world();
        cr_assert_eq(level_at(POINT(-600, -50, 99), ROOST_LIQUID_OCEAN), 3);
        cr_assert(isnan(level_at(POINT(-500, -50, 0), ROOST_LIQUID_WATER)));
        cr_assert_eq(level_at(POINT(-105, -100, -8), ROOST_LIQUID_OCEAN), 3); /* the sunken inn's yard */
        cr_assert(isnan(level_at(POINT(-95, -100, -8), ROOST_LIQUID_WATER))); /* its first room */
        cr_assert_eq(level_at(POINT(-78, -103, -8), ROOST_LIQUID_WATER), -9); /* over its pool */
        cr_assert_eq(level_at(POINT(-78, -103, 0), ROOST_LIQUID_OCEAN), 3);   /* over its roof */
        cr_assert_eq(level_at(POINT(-378, -103, 50.5F), ROOST_LIQUID_WATER), 51);
    }
}

Test(world_points, of_several_liquids_the_nearest_above_wins)
{
    lay_coast();
    roost_building_group *last = (roost_building_group *)scene.inn->groups[3];
    last->flags = (last->flags & ~(uint32_t)ROOST_GROUP_INTERIOR) | ROOST_GROUP_EXTERIOR;
    place_inns(2, (roost_transform[]){scene_at(-100, -100, 0), scene_at(-100, -200, 2.5F)}, 2);
    scene_world();
    cr_assert_eq(level_at(POINT(-78, -103, 0.5F), ROOST_LIQUID_WATER), 1);
    cr_assert_eq(level_at(POINT(-78, -103, 2), ROOST_LIQUID_OCEAN), 3);
    cr_assert_eq(level_at(POINT(-78, -103, 4), ROOST_LIQUID_OCEAN), 3);
    cr_assert_eq(level_at(POINT(-78, -203, 2.75F), ROOST_LIQUID_OCEAN), 3);
    cr_assert_eq(level_at(POINT(-78, -203, 4), ROOST_LIQUID_WATER), 3.5F);
}

Test(world_points, a_point_is_in_the_building_with_the_nearest_floor)
{
    FOR_EACH_AXIS
    {
        const roost_transform inns[] = {scene_at(900, 40, 0), scene_at(910, 40, 2)};
        place_inns(3, inns, 2);
        const roost_world *world = scene_world();
        roost_collider found;
        cr_assert_eq(roost_world_group_at(world, POINT(915, 40, 1), &found), 2);
        cr_assert(found.identity.id == 70 && found.identity.doodad_set == 2);
        cr_assert_eq(roost_world_group_at(world, POINT(915, 40, 3), &found), 1);
        cr_assert(found.identity.id == 71 && found.building == scene.inn && !found.model && !found.terrain);
        cr_assert_eq(found.kind, ROOST_COLLIDER_BUILDING);
        cr_assert_arr_eq(&found.transform, &inns[1], sizeof inns[1]);
        cr_assert_eq(roost_world_group_at(world, POINT(895, 40, 0), NULL), 0);
        cr_assert_eq(roost_world_group_at(world, POINT(915, 50, 1), &found), ROOST_NONE);

        place_inns(3, (roost_transform[]){scene_at(900, 40, 2), scene_at(910, 40, 0)}, 2);
        cr_assert_eq(roost_world_group_at(scene_world(), POINT(915, 40, 3), NULL), 2);
    }
}

Test(world_points, a_ray_names_the_nearest_of_the_kinds_asked_for)
{
    FOR_EACH_AXIS
    {
        lay_coast();
        place_inns(0, (roost_transform[]){scene_at(-100, -100, 0)}, 1);
        const roost_transform rocks[] = {scene_at(-95, -100, 10), scene_at(-95, -100, 20)};
        const roost_identity tags[] = {{.id = 5}, {.id = 6}};
        scene_place(1, &(rst_collider_set){scene.rock, NULL, rocks, tags, 2}, 1);
        const roost_world *world = scene_world();
        const roost_ray ray = scene_ray_down(POINT(-94.5F, -99.5F, 30));
        roost_hit hit;
        roost_collider found;
        cr_assert(roost_world_raycast(world, &ray, UINT32_MAX, &hit, &found));
        cr_assert(hit.distance == 9 && found.model == scene.rock && found.identity.id == 6);
        cr_assert(
            roost_world_raycast(world, &ray, ROOST_COLLIDER_TERRAIN | ROOST_COLLIDER_BUILDING, &hit, &found));
        cr_assert(hit.distance == 25 && hit.part == 1 && found.identity.id == 70 && !found.model);
        cr_assert(roost_world_raycast(world, &ray, ROOST_COLLIDER_TERRAIN, &hit, &found));
        cr_assert(hit.distance == 50 && found.terrain == scene.tiles[0].terrain && !found.identity.id);
        cr_assert_arr_eq(found.transform.m, ((float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}), 48);
        cr_assert(roost_world_raycast(world, &ray, ROOST_COLLIDER_MODEL, &hit, NULL));
        cr_assert_not(roost_world_raycast(world, &ray, 0, &hit, &found));
    }
}

static bool finds_anything(const roost_world *world, const float point[3])
{
    const roost_ray ray = scene_ray_down(point);
    const roost_box box = {{-1000, -1000, -1000}, {point[0], point[1], point[2]}};
    return roost_world_ground_at(world, point, &(roost_ground){0}) || roost_world_area_at(world, point) ||
           roost_world_liquid_at(world, point, &(roost_liquid_level){0}) ||
           roost_world_group_at(world, point, NULL) != ROOST_NONE ||
           roost_world_raycast(world, &ray, ROOST_COLLIDER_SOLIDS, &(roost_hit){0}, NULL) ||
           roost_world_triangles(world, &box, ROOST_COLLIDER_SOLIDS, NULL, 9);
}

Test(world_points, nonsense_finds_nothing)
{
    const float good[3] = {-105, -100, 1};
    cr_assert_not(finds_anything(NULL, good) || finds_anything(scene_world(), good));
    lay_coast();
    place_inns(0, (roost_transform[]){scene_at(-100, -100, 0)}, 1);
    const roost_world *world = scene_world();
    cr_assert(finds_anything(world, good));
    for (size_t i = 0; i < 9; i++) {
        float bad[3] = {good[0], good[1], good[2]};
        bad[i % 3] = (float[]){NAN, INFINITY, -INFINITY}[i / 3];
        cr_assert_not(finds_anything(world, bad), "case %zu", i);
    }
    const roost_ray ray = scene_ray_down(good);
    const roost_box inside_out = {{-90, -110, -30}, {-91, -90, 30}};
    cr_assert_not(roost_world_ground_at(world, NULL, &(roost_ground){0}) ||
                  roost_world_ground_at(world, good, NULL) || roost_world_area_at(world, NULL) ||
                  roost_world_liquid_at(world, good, NULL) ||
                  roost_world_group_at(world, NULL, NULL) != ROOST_NONE ||
                  roost_world_raycast(world, NULL, ROOST_COLLIDER_SOLIDS, &(roost_hit){0}, NULL) ||
                  roost_world_raycast(world, &ray, ROOST_COLLIDER_SOLIDS, NULL, NULL) ||
                  roost_world_triangles(world, NULL, ROOST_COLLIDER_SOLIDS, NULL, 0) ||
                  roost_world_triangles(world, &inside_out, ROOST_COLLIDER_SOLIDS, NULL, 0));
}
