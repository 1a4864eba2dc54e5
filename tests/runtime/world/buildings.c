/* Buildings with their geometry. */
#include "runtime/host/whole_tile.h"

static void set_up(void)
{
    host_set_up();
    put_inn();
    for (uint32_t col = 0; col < 2; col++) {
        gen_tile tile = whole_tile(col, 0);
        tile.ground = NULL;
        put_tile(tile);
    }
    host.desc.content = ROOST_CONTENT_MODELS | ROOST_CONTENT_BUILDINGS | ROOST_CONTENT_WATER;
}

TestSuite(streamed_buildings, .init = set_up, .fini = host_tear_down, .timeout = 120);

static roost_request ask_building(const char *path)
{
    roost_request request;
    roost_building_desc desc = {.size = sizeof desc, .path = path};
    cr_assert_eq(roost_request_building(streamer(), &desc, &request, NULL), ROOST_OK);
    host.unanswered++;
    return request;
}

static const roost_batch_info *doodad_batch(void)
{
    for (unsigned i = 0;; i++)
        if (live_one(BATCH, i)->batch.identities[0].id == INN_ID)
            return &live_one(BATCH, i)->batch;
}

Test(streamed_buildings, one_is_loaded_once_drawn_once_and_handed_over_with_its_doodads)
{
    roost_request first = completed(ask_tile(0, 0))->request;
    cr_assert_eq(completed(ask_tile(1, 0))->report->buildings.materialized, 1);
    const roost_batch_info *batch = &live_one(BUILDINGS, 0)->batch;
    const roost_building_asset *inn = batch->building;
    cr_assert(inn->building->group_count == 3 && inn->meshes[2] && inn->textures[0] && !inn->liquids[1]);
    cr_assert(inn->liquids[2]->mesh && inn->liquids[2]->liquid->cell_count == 4);
    cr_assert(batch->bounds.max[0] - batch->bounds.min[0] >= 30 && batch->bounds.min[0] > 50);
    release(first);
    while (!roost_frame_within(streamer(), 0)->is_settled)
        cr_assert(placed(BUILDINGS, NULL) == 1 && times_shown(INN_ID) == 3);
    cr_assert(live_one(BUILDINGS, 0)->batch.building == inn && doodad_batch()->building == inn);
    cr_assert(opens_of("inn_001.wmo") == 1 && stats()->buildings.materialized == 1 && !host.message_count);
}

Test(streamed_buildings, doodads_wait_for_its_groups_and_know_their_rooms_and_others_do_not_wait)
{
    file_at("inn_002.wmo")->passing_failures = 1;
    roost_request tile = ask_tile(0, 0);
    frames(30);
    cr_assert(placed(BATCH, CHAIR) == 1 && !times_shown(INN_ID) && !gpu.live[BUILDINGS]);
    cr_assert_null(live_one(BATCH, 0)->batch.building);
    completed(tile);
    const roost_batch_info *batch = doodad_batch();
    cr_assert(batch->count == 3 && batch->serial == 1);
    for (uint32_t i = 0; i < batch->count; i++) {
        const roost_building_doodad *doodad =
            &batch->building->building->doodads[batch->identities[i].doodad_index];
        cr_assert(doodad->group_count == 1 && doodad->groups[0] == i && doodad->is_indoors == (i > 0));
    }
}

Test(streamed_buildings, an_animated_doodad_knows_its_building_too)
{
    put_model(CHAIR, gen_animated_model(264, BARK, 1));
    set("animate", "*");
    completed(ask_tile(0, 0));
    cr_assert(gpu.live[INSTANCE] == 4 && !live_one(INSTANCE, 0)->instance.building);
    cr_assert_eq(live_one(INSTANCE, 3)->instance.building, live_one(BUILDINGS, 0)->batch.building);
}

Test(streamed_buildings, its_groups_load_side_by_side)
{
    ask_building(INN);
    frame();
    roost_frame(streamer());
    cr_assert_eq(stats()->pending_jobs, 3 + 2); /* and its textures */
}

Test(streamed_buildings, a_damaged_group_costs_only_itself_until_it_is_forgotten)
{
    file_at("inn_001.wmo")->bytes.size = 30;
    const roost_building_asset *inn = completed(ask_building("INN.wmo"))->building;
    cr_assert(inn->building->groups[1]->is_missing && !inn->meshes[1] && inn->meshes[0] && inn->meshes[2]);
    cr_assert(host.message_count == 1 && count_messages(ROOST_LOG_ERROR, "inn_001.wmo"));
    put_inn();
    cr_assert_eq(completed(ask_building(INN))->building, inn);
    roost_forget(streamer(), "inn_001.wmo", NULL);
    cr_assert(completed(ask_building(INN))->building->meshes[1]);
}

Test(streamed_buildings, a_missing_or_damaged_root_is_reported_with_its_cause_once)
{
    put_tile((gen_tile){
        .buildings = GEN_ITEMS(gen_placement, {.path = "absent.wmo", .id = 1}, {.path = INN, .id = 2})});
    file_at(INN)->bytes.size = 30;
    const roost_tile_report *report = completed(ask_tile(0, 0))->report;
    cr_assert(report->buildings.missing == 1 && report->buildings.failed == 1 && !report->absent_model_count);
    cr_assert(live_one(BUILDINGS, 0)->batch.cause == ROOST_NOT_FOUND &&
              !live_one(BUILDINGS, 1)->batch.building);
    cr_assert(count_messages(ROOST_LOG_ERROR, "absent.wmo") == 1 &&
              count_messages(ROOST_LOG_ERROR, INN) == 1);
}

Test(streamed_buildings, a_retained_one_outlives_the_streamer)
{
    const roost_building *inn = roost_building_retain(completed(ask_building(INN))->building->building);
    cr_assert_gt(host_stop(), 0);
    cr_assert(inn->groups[2]->liquid && inn->triangle_count);
    roost_building_release(inn);
}

Test(streamed_buildings, the_hosts_own_placements_may_be_buildings_whose_tags_repeat)
{
    const char *paths[] = {"Inn.WMO", "../outside.wmo", NULL};
    roost_placement ships[4] = {{.transform = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}}, .identity.id = INN_ID}};
    ships[1] = ships[2] = ships[3] = ships[0];
    ships[1].path_index = 1;
    ships[2].path_index = 2;
    for (unsigned borrow = 0; borrow < 2; borrow++) {
        const roost_tile_report *report =
            completed(ask_placements((roost_placements_desc){.map = MAP,
                                                             .borrow = borrow,
                                                             .building_paths = paths,
                                                             .buildings = ships,
                                                             .building_path_count = 3,
                                                             .building_count = 4}))
                ->report;
        cr_assert(report->buildings.materialized == 2 && report->buildings.failed == 1);
        cr_assert(placed(BUILDINGS, INN) == 2 * (borrow + 1) && times_shown(INN_ID) == 6 * (borrow + 1));
    }
    cr_assert(doodad_batch()->count == 6 && doodad_batch()->building);
}

Test(streamed_buildings, a_map_that_is_one_building_comes_with_the_focus)
{
    host.desc.content = ALL_CONTENT | ROOST_CONTENT_HORIZON;
    put_file(MAP_FILE, gen_wdt(&(gen_map){.building = &(gen_placement){.path = INN, .id = INN_ID}}));
    roost_focus(streamer(), &(roost_focus_desc){sizeof(roost_focus_desc), .map = MAP}, NULL);
    settle();
    cr_assert(live_one(BUILDINGS, 0)->batch.building && placed(BATCH, CHAIR) == 3 && !host.message_count);
    cr_assert(count_events(ROOST_EVENT_CONTENT_COMPLETE) == 4 && count_events(ROOST_EVENT_TILE_COMPLETE));
}
