/* Edits in a host's own tile, and how they reach renderers with and without updates in place. */
#include "fixture.h"

#include <math.h>

EDIT_SUITE(edit_own_tile);

static roost_request row_of(uint32_t count, const char *path)
{
    return completed(place(count, path))->request;
}

Test(edit_own_tile, many_moves_in_a_frame_are_one_update_in_the_next)
{
    offer_updates();
    roost_request tile = row_of(2000, TREE);
    unsigned creates = gpu.calls[BATCH];
    for (unsigned i = 0; i < 50; i++)
        edit(in_tile(tile, ROOST_EDIT_MOVE, 700, 3000 + (float)i));
    cr_assert(!updates.calls && transform_of(700).m[3] == 700);
    frame();
    cr_assert(updates.calls == 1 && updates.members == 1 && gpu.calls[BATCH] == creates);
    cr_assert_eq(transform_of(700).m[3], 3049);
}

Test(edit_own_tile, bounds_grow_and_shrink_with_a_move)
{
    offer_updates();
    roost_request tile = row_of(10, TREE);
    roost_box before = holder_of(4)->batch.bounds;
    edit(in_tile(tile, ROOST_EDIT_MOVE, 4, 109));
    frame();
    cr_assert_float_eq(holder_of(4)->batch.bounds.max[0], before.max[0] + 100, 1e-4);
    edit(in_tile(tile, ROOST_EDIT_MOVE, 4, 5));
    edit(in_tile(tile, ROOST_EDIT_MOVE, 0, 5));
    frame();
    cr_assert_eq(holder_of(4)->batch.bounds.max[0], before.max[0]);
    cr_assert_float_eq(holder_of(4)->batch.bounds.min[0], before.min[0] + 1, 1e-4);
}

Test(edit_own_tile, an_old_renderer_sees_each_batch_replaced_once)
{
    host.renderer.size = offsetof(roost_renderer, stage);
    set("static_batch_limit", "50");
    roost_request tile = row_of(400, TREE);
    unsigned creates = gpu.calls[BATCH];
    for (uint32_t i = 0; i < 400; i++)
        edit(in_tile(tile, ROOST_EDIT_MOVE, i % 8 * 50 + i / 8, -1));
    while (!roost_frame_within(streamer(), 0)->is_settled)
        cr_assert_eq(placed(BATCH, TREE), 400);
    cr_assert_eq(gpu.calls[BATCH] - creates, 8);
    for (uint32_t i = 0; i < 400; i++)
        cr_assert(transform_of(i).m[3] == -1 && holder_of(i)->batch.bounds.max[0] < 10);
}

Test(edit_own_tile, an_update_that_is_put_off_comes_later_and_one_that_fails_becomes_a_replacement)
{
    offer_updates();
    roost_request tile = row_of(3, TREE);
    updates.answer = ROOST_NOT_NOW;
    edit(in_tile(tile, ROOST_EDIT_MOVE, 1, 20));
    frames(3);
    cr_assert(updates.calls == 3 && transform_of(1).m[3] == 1);
    updates.answer = ROOST_OK;
    frame();
    cr_assert(transform_of(1).m[3] == 20 && gpu.calls[BATCH] == 1);
    updates.answer = ROOST_RENDERER_FAILED;
    edit(in_tile(tile, ROOST_EDIT_MOVE, 1, 30));
    settle_showing(1, 1);
    cr_assert(transform_of(1).m[3] == 30 && gpu.calls[BATCH] == 2 && !host.message_count);
}

Test(edit_own_tile, a_replacement_that_is_put_off_leaves_the_old_batch)
{
    roost_request tile = row_of(3, TREE);
    gpu.answers[BATCH] = ROOST_NOT_NOW;
    edit(in_tile(tile, ROOST_EDIT_REMOVE, 1, 0));
    frames(3);
    cr_assert(placed(BATCH, TREE) == 3 && stats()->placements.materialized == 3);
    gpu.answers[BATCH] = ROOST_OK;
    frame();
    cr_assert(placed(BATCH, TREE) == 2 && !parts_shown(1) && stats()->placements.materialized == 2);
}

Test(edit_own_tile, instances_are_moved_and_removed_without_restarting_the_others)
{
    offer_updates();
    set("budget_ms", "off");
    roost_request tile = row_of(4, BIRD);
    float reach = live_one(GROUP, 0)->batch.bounds.max[0] - 3;
    edit(in_tile(tile, ROOST_EDIT_REMOVE, 0, 0));
    frame();
    edit(in_tile(tile, ROOST_EDIT_MOVE, 3, 1.5F));
    frame();
    cr_assert(gpu.calls[INSTANCE] == 4 && gpu.live[INSTANCE] == 3 && transform_of(3).m[3] == 1.5F);
    cr_assert_float_eq(live_one(GROUP, 0)->batch.bounds.max[0], 2 + reach, 1e-4);
    for (uint32_t i = 1; i < 4; i++)
        edit(in_tile(tile, ROOST_EDIT_REMOVE, i, 0));
    settle();
    cr_assert(!gpu.live[GROUP] && !stats()->batches && !stats()->placements.materialized);
    edit(in_tile(tile, ROOST_EDIT_DROP, 2, 0));
    settle();
    cr_assert(gpu.live[INSTANCE] == 1 && transform_of(2).m[3] == 2);
}

Test(edit_own_tile, scaling_changes_the_range_of_visibility_and_turning_does_not)
{
    offer_updates();
    set("visibility_scale", "100");
    roost_request tile = row_of(2, TREE);
    float range = holder_of(0)->batch.appearance.visibility_end;
    roost_edit_desc desc = in_tile(tile, ROOST_EDIT_MOVE, 0, 0);
    desc.transform = (roost_transform){{0.6F, -0.8F, 0, 0, 0.8F, 0.6F, 0, 0, 0, 0, 1, 0}};
    edit(desc);
    frame();
    cr_assert(updates.calls == 1 && gpu.calls[BATCH] == 1);
    desc.transform = (roost_transform){{3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0}};
    edit(desc);
    frame();
    cr_assert_float_eq(holder_of(0)->batch.appearance.visibility_end, 3 * range, range / 1000);
}

Test(edit_own_tile, objects_added_one_by_one_share_few_batches_and_end_with_the_tile)
{
    roost_request tile = ask_placements((roost_placements_desc){0});
    uint64_t first = edit(in_tile(tile, ROOST_EDIT_ADD, 0, 0));
    settle();
    for (uint32_t i = 1; i < 63; i++) {
        cr_assert_eq(edit(in_tile(tile, ROOST_EDIT_ADD, 0, (float)i)), first + i);
        settle_showing(first, 1);
    }
    cr_assert(first >= ROOST_FIRST_ADDED_ID && placed(BATCH, TREE) == 63 && gpu.live[BATCH] == 6);
    cr_assert(stats()->tiles == 1 && holder_of(first)->tile.id == event_of(tile)->tile->id);
    release(tile);
    settle();
    cr_assert(!gpu.live[BATCH] && !stats()->tiles && host.event_count == 1);
}

Test(edit_own_tile, objects_added_together_share_a_batch_however_short_the_frames)
{
    roost_request tile = row_of(1, TREE);
    for (uint32_t i = 0; i < 40; i++)
        edit(in_tile(tile, ROOST_EDIT_ADD, 0, (float)i));
    settle_showing(0, 1);
    cr_assert(placed(BATCH, TREE) == 41 && gpu.live[BATCH] == 2);
}

Test(edit_own_tile, added_objects_have_names_and_phases_of_their_own)
{
    roost_request tile = completed(place(1, TREE, BIRD))->request;
    uint64_t birds[2];
    for (unsigned i = 0; i < 2; i++) {
        roost_edit_desc desc = in_tile(tile, ROOST_EDIT_ADD, 0, 0);
        desc.path = BIRD;
        birds[i] = edit(desc);
        settle();
    }
    cr_assert_neq(holder_of(birds[0])->instance.phase, holder_of(birds[1])->instance.phase);
    cr_assert_str_neq(holder_of(birds[0])->name, holder_of(birds[1])->name);
    cr_assert_str_neq(holder_of(birds[0])->name, live_one(INSTANCE, 0)->name);
    uint64_t tree = edit(in_tile(tile, ROOST_EDIT_ADD, 0, 0));
    settle();
    cr_assert_str_neq(holder_of(tree)->name, live_one(BATCH, 0)->name);
}

Test(edit_own_tile, a_replacement_that_is_slower_than_a_frame_is_not_starved_by_other_edits)
{
    offer_updates();
    gpu.fixed_ns[BATCH] = 5000 * US;
    roost_request tile = completed(place(300, TREE))->request;
    for (uint32_t i = 0; i < 12; i++) {
        for (uint32_t moved = 100; moved < 300; moved++)
            edit(in_tile(tile, ROOST_EDIT_MOVE, moved, (float)i));
        if (i % 4 == 0)
            edit(in_tile(tile, ROOST_EDIT_REMOVE, i, 0));
        frame();
    }
    cr_assert_eq(placed(BATCH, TREE), 297);
}

Test(edit_own_tile, what_cannot_be_done_is_refused_with_the_cause)
{
    roost_placement placements[12] = {{.identity.id = 7}, {.identity.id = 7, .path_index = 1}};
    roost_request tile =
        ask_placements((roost_placements_desc){.model_paths = (const char *const[]){TREE, BIRD},
                                               .model_path_count = 2,
                                               .placements = placements,
                                               .placement_count = 12});
    roost_error error;
    roost_edit_desc desc = in_tile(tile, ROOST_EDIT_MOVE, 7, 0);
    expect_failure(roost_edit(streamer(), &desc, NULL, &error), ROOST_NOT_NOW, error, "still being read");
    settle();
    expect_failure(roost_edit(streamer(), &desc, NULL, &error), ROOST_INVALID, error,
                   "id 7: it names several");
    cr_assert(strstr(error.message, TREE) && strstr(error.message, BIRD));
    desc = in_tile(tile, ROOST_EDIT_REMOVE, 0, 0);
    expect_failure(roost_edit(streamer(), &desc, NULL, &error), ROOST_INVALID, error, "names several");
    desc = in_tile(tile, ROOST_EDIT_REMOVE, 8, 0);
    expect_failure(roost_edit(streamer(), &desc, NULL, &error), ROOST_NOT_FOUND, error, "id 8");
    desc = in_tile(tile, ROOST_EDIT_ADD, 7, 0);
    expect_failure(roost_edit(streamer(), &desc, NULL, &error), ROOST_INVALID, error,
                   "another object has it");
    desc = in_tile(tile, ROOST_EDIT_ADD, 9, NAN);
    expect_failure(roost_edit(streamer(), &desc, NULL, &error), ROOST_INVALID, error, "not finite");
    desc = in_tile(tile, ROOST_EDIT_ADD, 9, 0);
    desc.path = "../tree.m2";
    cr_assert_eq(roost_edit(streamer(), &desc, NULL, NULL), ROOST_INVALID);
    desc.path = NULL;
    expect_failure(roost_edit(streamer(), &desc, NULL, &error), ROOST_INVALID, error, "needs one");
    desc.map = MAP;
    expect_failure(roost_edit(streamer(), &desc, NULL, &error), ROOST_INVALID, error, "one of the two");
    desc = in_tile(completed(ask_model(TREE))->request, ROOST_EDIT_MOVE, 7, 0);
    expect_failure(roost_edit(streamer(), &desc, NULL, &error), ROOST_INVALID, error, "not for a tile");
    cr_assert(frame()->is_settled && placed(BATCH, TREE) == 11);

    host_stop();
    host.desc.editable = false;
    expect_failure(roost_edit(streamer(), &desc, NULL, &error), ROOST_INVALID, error, "editable");
}
