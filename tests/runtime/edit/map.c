/* Edits to a map: shared objects, borders, buildings, and tiles that come and go. */
#include "fixture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

EDIT_SUITE(edit_map);

static roost_request tiles[3];

static void load_all(void)
{
    for (int32_t i = 0; i < 3; i++)
        tiles[i] = completed(ask_tile(FIRST_COL + i, 32))->request;
}

static void release_all(void)
{
    for (unsigned i = 0; i < 3; i++)
        release(tiles[i]);
    settle();
}

Test(edit_map, a_shared_object_is_edited_once_and_handed_over_as_edited)
{
    offer_updates();
    load_all();
    roost_transform there = standing_in(FIRST_COL, 40);
    for (uint64_t id = SHARED_TREE; id <= SHARED_ABSENT; id++)
        edit(on_map(ROOST_EDIT_MOVE, id, there));
    edit(on_map(ROOST_EDIT_REMOVE, HUT, there));
    settle();
    cr_assert(updates.members == 3 && !parts_shown(HUT));
    release(tiles[0]);
    settle_showing(SHARED_TREE, 1);
    for (uint64_t id = SHARED_TREE; id <= SHARED_ABSENT; id++)
        cr_assert(stands_at(id, there) && holder_of(id)->tile.col == FIRST_COL + 1);
    cr_assert(!parts_shown(HUT));
}

static void cross_and_come_back(uint64_t id, unsigned parts)
{
    load_all();
    roost_transform listed = transform_of(id);
    roost_transform far = standing_in(FIRST_COL + 2, 10);
    edit(on_map(ROOST_EDIT_MOVE, id, far));
    settle_showing(id, parts);
    cr_assert(stands_at(id, far) && holder_of(id)->tile.id == event_of(tiles[2])->tile->id);
    release(tiles[0]);
    release(tiles[1]);
    settle_showing(id, parts);
    tiles[0] = ask_tile(FIRST_COL, 32);
    settle_showing(id, parts);
    release(tiles[2]);
    settle();
    cr_assert(!parts_shown(id));
    tiles[2] = completed(ask_tile(FIRST_COL + 2, 32))->request;
    cr_assert(parts_shown(id) == parts && stands_at(id, far));
    edit(on_map(ROOST_EDIT_DROP, id, far));
    settle_showing(id, parts);
    cr_assert(stands_at(id, listed) && holder_of(id)->tile.col == FIRST_COL && stats()->tiles == 2);
}

Test(edit_map, a_model_that_crosses_a_border_belongs_to_the_tile_where_it_stands)
{
    cross_and_come_back(SHARED_TREE, 1);
}

Test(edit_map, so_does_a_building_with_its_doodads)
{
    offer_updates();
    set("split_batches", "on");
    cross_and_come_back(HUT, 4);
}

Test(edit_map, a_tile_that_is_released_shows_an_object_until_the_tile_that_it_moves_to_does)
{
    for (unsigned steps = 0; steps < 6; steps++) {
        load_all();
        for (int32_t to = 2; to >= 0; to -= 2) {
            edit(on_map(ROOST_EDIT_MOVE, FIRST_COL, standing_in(FIRST_COL + to, 10)));
            for (unsigned i = 0; i < steps; i++)
                roost_frame_within(streamer(), 0);
            release(tiles[2 - to]);
            for (unsigned i = 0; i < 4; i++) { /* the workers are busy */
                roost_frame(streamer());
                cr_assert_eq(parts_shown(FIRST_COL), 1);
            }
            settle_showing(FIRST_COL, 1);
            cr_assert(holder_of(FIRST_COL)->tile.col == FIRST_COL + to && stats()->tiles == 2);
            tiles[2 - to] = completed(ask_tile(FIRST_COL + 2 - to, 32))->request;
        }
        host_stop();
        host.event_count = 0;
    }
}

Test(edit_map, but_not_for_ever_nor_past_the_end_of_the_streamer)
{
    for (unsigned count = 100; count; count = count == 100 ? 2 : 0) {
        load_all();
        edit(on_map(ROOST_EDIT_MOVE, FIRST_COL, standing_in(FIRST_COL + 2, 10)));
        release(tiles[0]);
        for (unsigned i = 0; i < count; i++)
            roost_frame(streamer());
        cr_assert_eq(parts_shown(FIRST_COL), count == 2);
        cr_assert(host_stop() == 0 && !gpu.live[BATCH]);
        host.event_count = 0;
    }
}

Test(edit_map, a_transform_that_is_flat_or_vast_is_shown_with_finite_bounds_and_can_be_taken_back)
{
    host.desc.keep_queries = true;
    offer_updates();
    load_all();
    for (uint64_t id = SHARED_TREE; id <= HUT; id++) {
        static const float values[] = {0, 1e-30F, 1e9F, -1e20F};
        roost_transform listed = transform_of(id);
        for (unsigned i = 0; i < GEN_COUNT(values); i++) {
            roost_edit_desc desc = on_map(ROOST_EDIT_MOVE, id, listed);
            desc.transform.m[0] = desc.transform.m[1] = desc.transform.m[5] = desc.transform.m[11] =
                values[i];
            edit(desc);
            settle();
            const roost_box *bounds = &holder_of(id)->batch.bounds;
            cr_assert(isfinite(bounds->max[0] - bounds->min[0]) && parts_shown(id) == (id == HUT ? 4 : 1));
        }
        edit(on_map(ROOST_EDIT_DROP, id, listed));
        settle();
        cr_assert(stands_at(id, listed));
    }
}

Test(edit_map, an_object_follows_a_drag_in_every_frame_while_its_new_tile_gets_ready)
{
    offer_updates();
    load_all();
    for (unsigned i = 0; i < 12; i++) {
        roost_transform there = standing_in(FIRST_COL + (int32_t)i / 2 % 3, (float)i);
        edit(on_map(ROOST_EDIT_MOVE, SHARED_BIRD, there));
        frame();
        cr_assert(parts_shown(SHARED_BIRD) == 1 && stands_at(SHARED_BIRD, there));
    }
}

/* Of the hut's doodads, in any order. */
static uint64_t hash_doodads(void)
{
    uint64_t sum = 0;
    for (call_kind kind = BATCH; kind <= INSTANCE; kind += INSTANCE - BATCH) {
        for (unsigned skip = 0; skip < gpu.live[kind]; skip++) {
            const roost_batch_info *batch = &live_one(kind, skip)->batch;
            for (uint32_t i = 0; i < batch->count; i++) {
                uint32_t bits[12];
                memcpy(bits, &batch->transforms[i], sizeof bits);
                for (unsigned k = 0; batch->identities[i].id == HUT && k < 12; k++)
                    sum += (uint64_t)bits[k] * (2 * k + 1) * (2 * batch->identities[i].doodad_index + 1);
            }
        }
    }
    return sum;
}

Test(edit_map, doodads_of_a_moved_building_stand_to_the_bit_where_a_listed_one_has_them)
{
    set("up_axis", "y");
    load_all();
    roost_edit_desc hut = on_map(ROOST_EDIT_MOVE, HUT, standing_in(0, 0));
    hut.identity.origin = ROOST_ORIGIN_BUILDING_DOODAD;
    roost_error error;
    expect_failure(roost_edit(streamer(), &hut, NULL, &error), ROOST_INVALID, error,
                   "goes with its building");
    cr_assert_eq(roost_find_placement(streamer(), &hut, NULL), ROOST_OK);
    cr_assert(hut.is_building && !strcmp(hut.path, "hut.wmo") && stands_at(HUT, hut.transform));
    uint64_t listed = hash_doodads();
    roost_edit_desc away = hut;
    away.transform.m[11] += 2 * ROOST_TILE_YARDS;
    edit(away);
    settle_showing(HUT, 4);
    cr_assert(hash_doodads() != listed && holder_of(HUT)->tile.col == FIRST_COL + 2);
    hut.path = NULL;
    edit(hut);
    settle_showing(HUT, 4);
    cr_assert_eq(hash_doodads(), listed);
}

typedef struct saved_edits {
    roost_edit_desc edits[8];
    char paths[8][32];
    unsigned count;
} saved_edits;

static bool save(void *user, const roost_edit_desc *desc)
{
    saved_edits *saved = user;
    roost_edit_desc *copy = &saved->edits[saved->count];
    *copy = *desc;
    cr_assert_str_eq(desc->map, MAP);
    copy->map = MAP;
    (void)snprintf(saved->paths[saved->count], sizeof *saved->paths, "%s", desc->path ? desc->path : "");
    copy->path = desc->path ? saved->paths[saved->count] : NULL;
    return ++saved->count < 8;
}

static void expect_edited(uint64_t added)
{
    cr_assert(stands_at(FIRST_COL, standing_in(FIRST_COL + 1, 5)) && !parts_shown(SHARED_BIRD));
    cr_assert(stands_at(added, standing_in(FIRST_COL + 2, 6)) && parts_shown(added) == 4);
    cr_assert(holder_of(added)->batch.identities[0].origin == ROOST_ORIGIN_BUILDING);
    cr_assert_eq(stats()->placements.materialized, 10);
}

Test(edit_map, edits_outlast_their_tiles_and_can_be_listed_restored_and_dropped)
{
    load_all();
    edit(on_map(ROOST_EDIT_MOVE, FIRST_COL, standing_in(FIRST_COL + 1, 5)));
    edit(on_map(ROOST_EDIT_REMOVE, SHARED_BIRD, standing_in(0, 0)));
    edit(on_map(ROOST_EDIT_REMOVE, edit(on_map(ROOST_EDIT_ADD, 0, standing_in(FIRST_COL, 0))),
                standing_in(0, 0)));
    uint64_t added = edit((roost_edit_desc){.size = sizeof(roost_edit_desc),
                                            .action = ROOST_EDIT_ADD,
                                            .is_building = true,
                                            .tile = tiles[0],
                                            .path = "Hut.WMO",
                                            .transform = standing_in(FIRST_COL + 2, 6)});
    release_all();
    load_all();
    expect_edited(added);

    saved_edits saved = {0};
    cr_assert(roost_list_edits(streamer(), "elsewhere", save, &saved, NULL) == ROOST_OK && !saved.count);
    cr_assert(roost_list_edits(streamer(), "Vale", save, &saved, NULL) == ROOST_OK && saved.count == 3);
    cr_assert(saved.edits[0].action == ROOST_EDIT_MOVE && saved.edits[1].action == ROOST_EDIT_REMOVE &&
              saved.edits[2].action == ROOST_EDIT_ADD);
    host_stop();
    host.event_count = 0;
    for (unsigned i = 0; i < saved.count; i++)
        edit(saved.edits[i]);
    load_all();
    expect_edited(added);
    cr_assert_gt(edit(on_map(ROOST_EDIT_ADD, 0, standing_in(FIRST_COL, 0))), added);

    cr_assert_eq(roost_drop_edits(streamer(), MAP, NULL), ROOST_OK);
    saved.count = 0;
    cr_assert(roost_list_edits(streamer(), NULL, save, &saved, NULL) == ROOST_OK && !saved.count);
    settle_showing(FIRST_COL, 1);
    cr_assert(parts_shown(SHARED_BIRD) && !parts_shown(added) && stats()->placements.materialized == 8);
}

static void expect_addition(const roost_event *event)
{
    cr_assert(event->type != ROOST_EVENT_COMPLETE || parts_shown(500) == 1);
}

Test(edit_map, a_tile_completes_only_once_what_was_added_to_it_is_shown)
{
    roost_edit_desc desc = on_map(ROOST_EDIT_ADD, 500, standing_in(FIRST_COL + 2, 0));
    desc.path = BIRD;
    edit(desc);
    host.on_event = expect_addition;
    completed(ask_tile(FIRST_COL + 2, 32));
}

Test(edit_map, the_tile_of_a_map_without_terrain_takes_whatever_is_added)
{
    put_file(MAP_FILE, gen_wdt(&(gen_map){.building = &(gen_placement){.path = "hut.wmo", .id = HUT}}));
    uint64_t added = edit(on_map(ROOST_EDIT_ADD, 0, standing_in(3, 0)));
    settle();
    completed(ask_tile(ROOST_NO_TILE, ROOST_NO_TILE));
    roost_edit_desc hut = on_map(ROOST_EDIT_MOVE, HUT, standing_in(60, 0));
    hut.identity = live_one(BUILDINGS, 0)->batch.identities[0];
    settle_showing(edit(hut), 4);
    cr_assert(stands_at(added, standing_in(3, 0)) && stands_at(hut.identity.id, hut.transform));
}

Test(edit_map, a_removal_is_undone_by_what_was_found_before_it_and_a_path_changes_the_model)
{
    load_all();
    roost_edit_desc found = on_map(ROOST_EDIT_MOVE, SHARED_TREE, standing_in(0, 0));
    cr_assert_eq(roost_find_placement(streamer(), &found, NULL), ROOST_OK);
    cr_assert_str_eq(found.path, TREE);
    roost_edit_desc bare = on_map(ROOST_EDIT_MOVE, SHARED_TREE, found.transform);
    edit(on_map(ROOST_EDIT_REMOVE, SHARED_TREE, found.transform));
    settle();
    roost_error error;
    expect_failure(roost_edit(streamer(), &bare, NULL, &error), ROOST_NOT_FOUND, error, "it was removed");
    found.path = TREE;
    edit(found);
    frame();
    cr_assert(stands_at(SHARED_TREE, found.transform));
    found.path = BIRD;
    edit(found);
    settle_showing(SHARED_TREE, 1);
    cr_assert_str_eq(holder_of(SHARED_TREE)->path, BIRD);
}

Test(edit_map, an_id_that_two_tiles_give_to_different_objects_is_refused)
{
    put_edited_tile(FIRST_COL + 1, 9);
    load_all();
    roost_edit_desc desc = on_map(ROOST_EDIT_MOVE, SHARED_TREE, standing_in(FIRST_COL, 0));
    roost_error error;
    expect_failure(roost_edit(streamer(), &desc, NULL, &error), ROOST_INVALID, error, "vale_31_32.adt");
    release(tiles[1]);
    edit(desc);
    ask_tile(FIRST_COL + 1, 32);
    settle();
    cr_assert(parts_shown(SHARED_TREE) == 1 && stands_at(SHARED_TREE, desc.transform));
    cr_assert_eq(count_messages(ROOST_LOG_WARNING, "its edit stands for all"), 1);
}

static roost_code take_one_a_frame(call_kind kind)
{
    static unsigned last_frame;
    (void)kind;
    bool is_first = last_frame != host.frame_count;
    last_frame = host.frame_count;
    return is_first ? ROOST_OK : ROOST_NOT_NOW;
}

Test(edit_map, a_renderer_that_takes_one_batch_a_frame_still_gets_a_crossing)
{
    load_all();
    edit(on_map(ROOST_EDIT_MOVE, FIRST_COL, standing_in(FIRST_COL + 2, 0)));
    gpu.on_call = take_one_a_frame;
    for (unsigned i = 0; i < 40; i++) {
        frame();
        cr_assert(parts_shown(FIRST_COL) <= 1 && parts_shown(SHARED_TREE) == 1);
    }
    cr_assert(frame()->is_settled && holder_of(FIRST_COL)->tile.col == FIRST_COL + 2);
}
