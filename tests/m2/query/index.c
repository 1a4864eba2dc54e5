/* What the index of a tile keeps, how it fails, and how long it lives. */
#include "fixture.h"

#include <roost/m2/model_build.h>

TestSuite(world_index, .init = scene_set_up, .fini = scene_tear_down, .timeout = 120);

static size_t count_triangles(void)
{
    return roost_world_triangles(scene_world(), EVERYWHERE, ROOST_COLLIDER_SOLIDS, NULL, 0);
}

static void place_rock(uint32_t tile, roost_transform transform, roost_identity identity)
{
    scene_place(tile, &(rst_collider_set){scene.rock, NULL, &transform, &identity, 1}, 1);
}

Test(world_index, a_placement_that_several_tiles_list_counts_once)
{
    const roost_identity doodad = {.id = 9, .origin = ROOST_ORIGIN_DOODAD};
    place_rock(0, scene_at(5, 5, 5), doodad);
    place_rock(2, scene_at(5.001F, 5, 5), doodad);
    const roost_transform twice[] = {scene_at(5, 5, 5), scene_at(5, 5, 5)};
    scene_place(3, &(rst_collider_set){scene.rock, NULL, twice, (roost_identity[]){doodad, doodad}, 2}, 1);
    cr_assert_eq(count_triangles(), 4);
    scene_place(0, NULL, 0);
    scene_place(2, NULL, 0);
    cr_assert_eq(count_triangles(), 4);
}

Test(world_index, other_placements_all_count)
{
    const roost_transform here = scene_at(5, 5, 5);
    place_rock(0, here, (roost_identity){.id = 9, .origin = ROOST_ORIGIN_DOODAD});
    place_rock(1, here, (roost_identity){.id = 9 + (1ULL << 32), .origin = ROOST_ORIGIN_DOODAD});
    place_rock(2, here, (roost_identity){.id = 9, .origin = ROOST_ORIGIN_BUILDING_DOODAD});
    place_rock(3, here, (roost_identity){.id = 9, .origin = ROOST_ORIGIN_BUILDING_DOODAD, .doodad_index = 1});
    place_rock(4, here, (roost_identity){.id = 9});
    place_rock(5, here, (roost_identity){.id = 9});
    place_rock(6, scene_at(50, 5, 5), (roost_identity){.id = 9, .origin = ROOST_ORIGIN_DOODAD});
    cr_assert_eq(count_triangles(), 7 * 4);
    const roost_transform either_side[] = {here, scene_at(99, 5, 5)};
    const roost_identity doodads[] = {{.id = 9, .origin = ROOST_ORIGIN_DOODAD},
                                      {.id = 10, .origin = ROOST_ORIGIN_DOODAD}};
    scene_place(0, &(rst_collider_set){scene.rock, NULL, either_side, doodads, 2}, 1);
    cr_assert_eq(count_triangles(), 8 * 4);
}

Test(world_index, triangles_stop_at_the_capacity_and_face_outwards_in_a_mirror)
{
    place_rock(0, (roost_transform){{-1, 0, 0, 0.5F, 0, 1, 0, -0.5F, 0, 0, 1, -0.5F}}, (roost_identity){0});
    float corners[4][9] = {[3] = {77}};
    cr_assert_eq(roost_world_triangles(scene_world(), EVERYWHERE, ROOST_COLLIDER_MODEL, corners[0], 3), 4);
    cr_assert_eq(corners[3][0], 77);
    for (size_t i = 0; i < 3; i++) {
        const float *c = corners[i]; /* the origin is inside the rock */
        cr_assert_gt(c[0] * (c[4] * c[8] - c[5] * c[7]) - c[1] * (c[3] * c[8] - c[5] * c[6]) +
                         c[2] * (c[3] * c[7] - c[4] * c[6]),
                     0);
    }
}

Test(world_index, what_cannot_be_hit_is_not_kept)
{
    roost_transform transforms[7];
    const roost_identity identities[7] = {0};
    for (size_t i = 0; i < 7; i++)
        transforms[i] = scene_at(1, 2, 3);
    transforms[1].m[5] = 0;
    transforms[2].m[0] = NAN;
    transforms[3].m[7] = INFINITY;
    transforms[4].m[10] = 3e38F;
    transforms[5].m[0] = 1e9F;
    transforms[6] = (roost_transform){{1, 2, 3, 0, 2, 4, 6, 0, 0, 0, 1, 0}};
    const rst_collider_set sets[] = {{scene.grass, NULL, transforms, identities, 7},
                                     {NULL, NULL, transforms, identities, 7},
                                     {scene.rock, NULL, transforms + 1, identities, 6},
                                     {NULL, scene.inn, transforms + 1, identities, 6},
                                     {scene.rock, NULL, transforms, identities, 7}};
    scene_place(0, sets, 4);
    cr_assert(!scene.tiles[0].colliders && !rst_colliders_size(NULL));
    scene_place(0, sets, 5);
    cr_assert_eq(count_triangles(), 4);
}

static float slope(const void *user, double x, double y)
{
    (void)user;
    return (float)((x + y) / 8);
}

static void paint_lake(const void *user, gen_chunk *chunk)
{
    (void)user;
    chunk->liquid_count = 1;
    chunk->liquids[0] = (gen_liquid){.id = 1, .level = 3};
}

Test(world_index, a_world_outlives_its_parts)
{
    scene_lay_ground(0, gen_adt(&(gen_tile){.col = 32, .row = 32, .ground = slope, .paint = paint_lake}));
    const roost_transform at[] = {scene_at(-50, -50, 10), scene_at(-90, -50, 10)};
    const roost_identity identity = {0};
    const rst_collider_set sets[] = {{scene.rock, NULL, at, &identity, 1},
                                     {NULL, scene.inn, at + 1, &identity, 1}};
    scene_place(0, sets, 2);
    size_t count = count_triangles();
    const roost_world *world = roost_world_retain(scene.world);
    const size_t held = scene.test.live_bytes - rst_model_size(scene.grass);
    scene_release_parts();
    cr_assert_eq(scene.test.live_bytes, held);
    cr_assert_eq(count_triangles(), 0);
    cr_assert_eq(roost_world_triangles(world, EVERYWHERE, ROOST_COLLIDER_SOLIDS, NULL, 0), count);
    cr_assert(roost_world_liquid_at(world, POINT(-9, -9, 0), &(roost_liquid_level){0}));
    roost_collider found;
    cr_assert_eq(roost_world_group_at(world, POINT(-85, -50, 11), &found), 1);
    cr_assert_str_eq(found.building->path, "inn.wmo");
    roost_world_release(world);
    cr_assert_eq(scene.test.live_blocks, 1); /* the empty world */
    cr_assert_null(roost_world_retain(NULL));
}

/* Rocks three yards apart, a thousand to a row, in a shuffled order. The caller frees both arrays. */
static rst_collider_set field_of_rocks(uint32_t count)
{
    roost_transform *transforms = calloc(count, sizeof *transforms);
    roost_identity *identities = calloc(count, sizeof *identities);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = (uint32_t)(i * 7919ULL % count);
        uint32_t row = id / 1000;
        transforms[i] = scene_at(3 * (float)(id % 1000) - 1500, 3 * (float)row, 0);
        identities[i] = (roost_identity){.id = id, .origin = ROOST_ORIGIN_DOODAD};
    }
    return (rst_collider_set){scene.rock, NULL, transforms, identities, count};
}

static void free_field(const rst_collider_set *set)
{
    free((void *)set->transforms);
    free((void *)set->identities);
}

Test(world_index, every_refusal_and_cancellation_leaves_nothing)
{
    const rst_collider_set set = field_of_rocks(9000);
    const size_t blocks = scene.test.live_blocks;
    for (int is_cancelled = 0; is_cancelled < 2; is_cancelled++) {
        size_t failures = 0;
        for (;; failures++) {
            scene.test.allocations = scene.test.proceeds = 0;
            scene.test.fail_allocation = is_cancelled ? 0 : failures + 1;
            scene.test.cancel_at = is_cancelled ? failures + 1 : 0;
            const rst_colliders *colliders = (const rst_colliders *)&set;
            roost_code code = rst_colliders_build(&scene.test.context, "a.adt", &set, 1, &colliders);
            if (!code) {
                rst_colliders_release(colliders);
                break;
            }
            expect_failure(code, is_cancelled ? ROOST_CANCELLED : ROOST_NO_MEMORY, scene.test.error, "a.adt");
            cr_assert(!colliders && scene.test.live_blocks == blocks);
        }
        cr_assert_eq(failures, is_cancelled ? scene.test.proceeds : scene.test.allocations);
        cr_assert_geq(failures, is_cancelled ? 70 : 2);
    }
    free_field(&set);
}

Test(world_index, a_tile_of_a_million_is_compact_and_finds_each)
{
    const rst_collider_set set = field_of_rocks(ROOST_MAX_PLACEMENTS);
    size_t before = scene.test.live_bytes;
    scene_place(0, &set, 1);
    size_t size = rst_colliders_size(scene.tiles[0].colliders);
    cr_assert(size == scene.test.live_bytes - before && size < (size_t)113 * set.count);
    const roost_world *world = scene_world();
    for (uint32_t i = 0; i < set.count; i += 997) {
        const float *m = set.transforms[i].m;
        const roost_ray ray = scene_ray_down(POINT(m[3] + 0.5F, m[7] + 0.5F, 9));
        roost_collider found;
        cr_assert(roost_world_raycast(world, &ray, ROOST_COLLIDER_MODEL, &(roost_hit){0}, &found) &&
                  found.identity.id == set.identities[i].id);
    }
    const rst_colliders *colliders;
    expect_failure(
        rst_colliders_build(&scene.test.context, "a.adt", (rst_collider_set[]){set, set, set}, 3, &colliders),
        ROOST_OVER_LIMIT, scene.test.error, "a.adt: colliders: 3000000 is over the limit");
    free_field(&set);
}
