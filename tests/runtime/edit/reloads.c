/* Edits under reloads, and what queries see of edits. */
#include "fixture.h"

EDIT_SUITE(edit_reloads);

static void reload(const char *path)
{
    cr_assert_eq(roost_reload(streamer(), path, NULL), ROOST_OK);
}

static void load_all(void)
{
    for (int32_t i = 0; i < 3; i++)
        completed(ask_tile(FIRST_COL + i, 32));
}

Test(edit_reloads, an_edit_outlasts_a_file_that_moves_its_object_or_drops_it)
{
    load_all();
    roost_transform there = standing_in(FIRST_COL, 40);
    edit(on_map(ROOST_EDIT_MOVE, SHARED_TREE, there));
    edit(on_map(ROOST_EDIT_REMOVE, SHARED_BIRD, there));
    uint64_t added = edit(on_map(ROOST_EDIT_ADD, 0, there));
    settle();
    put_edited_tile(FIRST_COL, 7);
    put_edited_tile(FIRST_COL + 1, 7);
    reload(NULL);
    settle_showing(SHARED_TREE, 1);
    cr_assert(stands_at(SHARED_TREE, there) && stands_at(added, there) && !parts_shown(SHARED_BIRD));
    edit(on_map(ROOST_EDIT_DROP, SHARED_TREE, there));
    settle_showing(SHARED_TREE, 1);
    cr_assert_eq(transform_of(SHARED_TREE).m[11], 7);

    edit(on_map(ROOST_EDIT_MOVE, FIRST_COL, there));
    put_tile((gen_tile){.col = FIRST_COL, .row = 32});
    reload("world/maps/vale/vale_30_32.adt");
    settle_showing(FIRST_COL, 1);
    cr_assert(stands_at(FIRST_COL, there) && stands_at(added, there));
}

Test(edit_reloads, an_addition_that_is_saved_into_the_file_is_shown_once)
{
    load_all();
    roost_transform there = standing_in(FIRST_COL + 2, 40);
    edit(on_map(ROOST_EDIT_ADD, 500, there));
    settle();
    put_tile(
        (gen_tile){.col = FIRST_COL + 2,
                   .row = 32,
                   .doodads = GEN_ITEMS(gen_placement,
                                        {.path = TREE, .id = 500, .position = {there.m[3], there.m[7], 1}})});
    reload(NULL);
    settle_showing(500, 1);
    cr_assert_eq(roost_drop_edits(streamer(), NULL, NULL), ROOST_OK);
    settle_showing(500, 1);
    cr_assert_eq(transform_of(500).m[11], 1);
}

Test(edit_reloads, added_objects_follow_their_files)
{
    load_all();
    roost_edit_desc desc = on_map(ROOST_EDIT_ADD, 500, standing_in(FIRST_COL + 2, 0));
    desc.path = "late.m2";
    edit(desc);
    edit(on_map(ROOST_EDIT_MOVE, HUT, desc.transform));
    settle();
    cr_assert_eq(holder_of(500)->kind, PLACEHOLDERS);
    put_model("late.m2", gen_static_model(264, BARK, 1));
    put_file("hut.wmo", gen_wmo(&(gen_building){.doodads = GEN_ITEMS(gen_doodad, {.path = TREE})}));
    reload(NULL);
    settle_showing(500, 1);
    cr_assert(holder_of(500)->kind == BATCH && parts_shown(HUT) == 2 && stands_at(HUT, desc.transform));
}

/* The id of the model straight below a point, or 0. */
static uint64_t hit_at(roost_transform place)
{
    const roost_world *world;
    cr_assert_eq(roost_get_world(streamer(), MAP, &world, NULL), ROOST_OK);
    roost_ray ray = {{place.m[3] + 0.01F, place.m[7] + 0.02F, 100}, {0, 0, -1}, 200};
    roost_hit hit;
    roost_collider collider = {0};
    roost_world_raycast(world, &ray, ROOST_COLLIDER_MODEL, &hit, &collider);
    roost_world_release(world);
    return collider.identity.id;
}

Test(edit_reloads, queries_follow_edits_and_an_event_says_so)
{
    host.desc.keep_queries = true;
    put_model(TREE, gen_full_model(264));
    load_all();
    roost_transform listed = transform_of(FIRST_COL + 1);
    roost_transform near = standing_in(FIRST_COL + 1, 50);
    roost_transform far = standing_in(FIRST_COL + 2, 50);
    cr_assert_eq(hit_at(listed), FIRST_COL + 1);
    edit(on_map(ROOST_EDIT_MOVE, FIRST_COL + 1, near));
    settle();
    cr_assert(!hit_at(listed) && hit_at(near) == FIRST_COL + 1 &&
              count_events(ROOST_EVENT_QUERIES_CHANGED) == 1);
    edit(on_map(ROOST_EDIT_MOVE, FIRST_COL + 1, far));
    reload(TREE);
    settle();
    cr_assert(!hit_at(near) && hit_at(far) == FIRST_COL + 1);
    edit(on_map(ROOST_EDIT_REMOVE, FIRST_COL + 1, far));
    settle();
    cr_assert(!hit_at(far) && !hit_at(near) && !hit_at(listed));
}
