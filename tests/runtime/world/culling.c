/* Batches that can be culled: `split_batches` and `visibility_scale`. */
#include "runtime/host/whole_tile.h"

#include <math.h>

HOST_SUITE(culling);

#define CROWD 40U

/* Placement i has id i, and stands in one of two clumps that are 500 yards apart. */
static roost_request place_clumps(const char *path, roost_origin origin)
{
    roost_placement placements[CROWD];
    for (uint32_t i = 0; i < CROWD; i++)
        placements[i] = (roost_placement){{{1, 0, 0, (float)(i % 2 * 500), 0, 1, 0, (float)i, 0, 0, 1, 0}},
                                          .identity = {.id = i, .origin = (uint8_t)origin}};
    return ask_placements((roost_placements_desc){.model_paths = &path,
                                                  .placements = placements,
                                                  .model_path_count = 1,
                                                  .placement_count = CROWD,
                                                  .map = MAP});
}

static void expect_one_clump_in_each(call_kind kind, unsigned count)
{
    cr_assert_eq(gpu.live[kind], count);
    for (unsigned i = 0; i < count; i++) {
        const roost_box *bounds = &live_one(kind, i)->batch.bounds;
        cr_assert_lt(bounds->max[0] - bounds->min[0], 10);
    }
    for (uint32_t id = 0; id < CROWD; id++)
        cr_assert_eq(times_shown(id), 1);
}

Test(culling, a_crowd_is_one_batch_unless_the_host_asks)
{
    completed(place_clumps(TREE, ROOST_ORIGIN_HOST));
    cr_assert_eq(gpu.live[BATCH], 1);
}

Test(culling, a_batch_ends_with_its_clump_or_at_its_limit)
{
    set("split_batches", "on");
    set("static_batch_limit", "15");
    completed(place_clumps(TREE, ROOST_ORIGIN_HOST));
    expect_one_clump_in_each(BATCH, 4);
}

Test(culling, so_does_an_animated_group_whose_instances_keep_their_indices)
{
    set("split_batches", "on");
    set("budget_ms", "off");
    completed(place_clumps(BIRD, ROOST_ORIGIN_HOST));
    expect_one_clump_in_each(GROUP, 2);
    for (unsigned i = 0; i < CROWD; i++) {
        const made *instance = live_one(INSTANCE, i);
        cr_assert_eq(instance->instance.index, instance->batch.identities[0].id);
    }
}

Test(culling, batches_stay_split_when_they_are_handed_over)
{
    set("split_batches", "on");
    roost_request first = completed(place_clumps(TREE, ROOST_ORIGIN_DOODAD))->request;
    uint64_t second = completed(place_clumps(TREE, ROOST_ORIGIN_DOODAD))->tile->id;
    release(first);
    settle();
    expect_one_clump_in_each(BATCH, 2);
    cr_assert_eq(live_one(BATCH, 0)->tile.id, second);
}

Test(culling, doodads_are_split_by_place_within_each_building)
{
    put_inn();
    put_file("hut.wmo", gen_wmo(&(gen_building){.doodads = GEN_ITEMS(gen_doodad, {.path = CHAIR}),
                                                .sets = GEN_ITEMS(gen_doodad_set, {0, 1})}));
    host.desc.content = ROOST_CONTENT_MODELS | ROOST_CONTENT_BUILDINGS;
    set("split_batches", "on");
    roost_placement buildings[CROWD];
    for (uint32_t i = 0; i < CROWD; i++)
        buildings[i] = (roost_placement){
            {{1, 0, 0, (float)(i % 2 * 500), 0, 1, 0, 0, 0, 0, 1, 0}}, {.id = i}, i / 2 % 2};
    completed(ask_placements((roost_placements_desc){.building_paths = (const char *[]){INN, "hut.wmo"},
                                                     .buildings = buildings,
                                                     .building_path_count = 2,
                                                     .building_count = CROWD}));
    cr_assert_eq(gpu.live[BATCH], 4);
    for (unsigned i = 0; i < 4; i++) {
        const roost_batch_info *batch = &live_one(BATCH, i)->batch;
        cr_assert_lt(batch->bounds.max[0] - batch->bounds.min[0], 100);
        for (uint32_t member = 0; member < batch->count; member++)
            cr_assert_eq(batch->identities[member].id / 2 % 2, i / 2);
    }
}

static float diagonal(const roost_box *box)
{
    return hypotf(hypotf(box->max[0] - box->min[0], box->max[1] - box->min[1]), box->max[2] - box->min[2]);
}

/* Three of a model, each turned a quarter about Z. The middle one has `scale`, and the others half of it. */
static void place_scaled(const char *path, float scale)
{
    roost_placement placements[3];
    for (uint32_t i = 0; i < 3; i++) {
        float s = i == 1 ? scale : scale / 2;
        placements[i] = (roost_placement){.transform = {{0, -s, 0, 900, s, 0, 0, 0, 0, 0, s, 0}}};
    }
    completed(ask_placements((roost_placements_desc){
        .model_paths = &path, .placements = placements, .model_path_count = 1, .placement_count = 3}));
}

static float range_of(call_kind kind, unsigned skip)
{
    return live_one(kind, skip)->batch.appearance.visibility_end;
}

Test(culling, the_range_follows_the_largest_placement_and_stays_within_visibility_end)
{
    set("visibility_scale", "100");
    place_scaled(TREE, 3);
    float size = diagonal(&live_one(BATCH, 0)->batch.asset->model->bounds);
    cr_assert_float_eq(range_of(BATCH, 0), 300 * size, 0.01);
    set("visibility_end", "90");
    place_scaled(TREE, 3);
    place_scaled(TREE, 0.1F);
    cr_assert_eq(range_of(BATCH, 1), 90);
    cr_assert_float_eq(range_of(BATCH, 2), 10 * size, 0.01);
}

Test(culling, an_instance_has_the_range_of_its_group)
{
    set("visibility_scale", "100");
    set("budget_ms", "off");
    place_scaled(BIRD, 2);
    cr_assert_float_eq(range_of(GROUP, 0), 200 * diagonal(&live_one(GROUP, 0)->batch.asset->model->bounds),
                       0.01);
    cr_assert_eq(live_one(INSTANCE, 1)->instance.appearance.visibility_end, range_of(GROUP, 0));
}

Test(culling, what_has_no_size_or_a_boundless_one_keeps_visibility_end)
{
    set("visibility_scale", "100");
    place_scaled(TREE, 1e38F);
    set("visibility_end", "700");
    place_scaled(TREE, 0);
    place_scaled("absent.m2", 0.01F);
    cr_assert(range_of(BATCH, 0) == 0 && range_of(BATCH, 1) == 700 && range_of(PLACEHOLDERS, 0) == 700);
}

Test(culling, a_building_has_a_range_too_and_the_ground_has_none)
{
    put_inn();
    put_tile(whole_tile(0, 0));
    host.desc.content = ROOST_CONTENT_MODELS | ROOST_CONTENT_BUILDINGS | ROOST_CONTENT_TERRAIN;
    set("visibility_scale", "10");
    completed(ask_tile(0, 0));
    const roost_building *inn = live_one(BUILDINGS, 0)->batch.building->building;
    cr_assert_float_eq(range_of(BUILDINGS, 0), 10 * diagonal(&inn->bounds), 0.01);
    cr_assert_eq(live_one(TERRAIN, 0)->terrain.appearance.visibility_end, 0);
}
