/* Reloading the files of tiles that are on show. */
#include "fixture.h"

#include <math.h>

#define HORIZON_FILE "world/maps/vale/vale.wdl"
#define NEXT_FILE "world/maps/vale/vale_1_0.adt"

HOST_SUITE(reload_tiles);

/* Of the first live batch that shows it. */
static float x_of(uint64_t id)
{
    for (unsigned i = 0;; i++) {
        const roost_batch_info *batch = &live_one(BATCH, i)->batch;
        for (uint32_t k = 0; k < batch->count; k++)
            if (batch->identities[k].id == id)
                return roundf(batch->transforms[k].m[3]);
    }
}

static float higher_ground(const void *user, double x, double y)
{
    return flat_ground(user, x, y) + 5;
}

Test(reload_tiles, objects_move_change_come_and_go_and_all_else_is_there_once_in_every_frame)
{
    put_inn();
    put_tile(whole_tile(0, 0));
    host.desc.content = ALL_CONTENT;
    roost_request request = ask_tile(0, 0);
    uint64_t id = completed(request)->tile->id;
    static const gen_placement doodads[] = {{CHAIR, .id = 1, .position = {40}}, {TREE, .id = 3}};
    static const gen_placement inn = {INN, .id = INN_ID, .position = {200}};
    gen_tile tile = whole_tile(0, 0);
    tile.doodads.items = doodads;
    tile.buildings.items = &inn;
    tile.ground = higher_ground;
    put_tile(tile);
    reload(TILE_FILE);
    while (step()) {
        cr_assert(times_shown(1) == 1 && times_shown(INN_ID) == 3 && placed(BUILDINGS, NULL) == 1);
        cr_assert(gpu.live[TERRAIN] == 1 && gpu.live[WATER] == 1);
    }
    cr_assert(x_of(1) == 40 && x_of(INN_ID) > 150 && !times_shown(2) && times_shown(3) == 1);
    cr_assert(live_one(TERRAIN, 0)->terrain.terrain->bounds.max[2] == 15 && opens_of(INN) == 2);
    cr_assert(last_reload()->tile->id == id && live_one(BATCH, 0)->tile.id == id);
    cr_assert(event_of(request)->type == ROOST_EVENT_COMPLETE &&
              count_events(ROOST_EVENT_CONTENT_COMPLETE) == 4);
    cr_assert(stats()->tiles == 1 && !host.message_count);
    release(request);
    settle();
    cr_assert_eq(stats()->batches, 0);
}

static void put_border_tree(uint32_t col, float x)
{
    put_tile((gen_tile){col, 0, .doodads = GEN_ITEMS(gen_placement, {TREE, .id = 1, .position = {x}})});
}

Test(reload_tiles, an_object_that_two_tiles_list_moves_once_when_both_are_saved_together)
{
    for (uint32_t x = 0; x <= 20; x += 10) {
        put_border_tree(0, (float)x);
        put_border_tree(1, (float)x);
        if (!x)
            completed((ask_tile(0, 0), ask_tile(1, 0)));
        reload(x == 10 ? TILE_FILE : NEXT_FILE);
        reload(x == 10 ? NEXT_FILE : TILE_FILE);
        while (step())
            cr_assert_eq(times_shown(1), 1);
        cr_assert_eq(x_of(1), (float)x);
    }
}

Test(reload_tiles, while_only_one_is_saved_it_is_two_objects_as_in_a_new_streamer)
{
    put_border_tree(0, 0);
    put_border_tree(1, 0);
    completed((ask_tile(0, 0), ask_tile(1, 0)));
    for (uint32_t col = 0; col < 2; col++) {
        put_border_tree(col, 10);
        reload(col ? NEXT_FILE : TILE_FILE);
        while (step())
            cr_assert_geq(times_shown(1), 1);
        cr_assert_eq(times_shown(1), 2 - col);
    }
    cr_assert_eq(x_of(1), 10);
}

static roost_code refuse_memory_once(call_kind kind)
{
    return kind == BATCH && gpu.calls[BATCH] <= 1 ? ROOST_NO_MEMORY : ROOST_OK;
}

Test(reload_tiles, a_report_forgets_another_tiles_failure_once_a_reload_has_mended_that)
{
    put_border_tree(0, 0);
    put_border_tree(1, 0);
    gpu.on_call = refuse_memory_once;
    cr_assert_eq(completed(ask_tile(0, 0))->report->placements.failed, 1);
    const roost_event *second = completed(ask_tile(1, 0));
    cr_assert_eq(second->report->placements.failed, 1);
    reload(TREE);
    settle();
    const roost_tile_report *report = second->report;
    for (const heard_event *each = host.events; each < host.events + host.event_count; each++)
        if (each->event.type == ROOST_EVENT_RELOADED && each->event.report && each->tile.col == 1)
            report = each->event.report;
    cr_assert(times_shown(1) == 1 && report->placements.materialized == 1 && !report->placements.failed);
}

Test(reload_tiles, a_root_brings_its_new_doodads_to_a_map_and_tells_a_host_with_its_own_tile)
{
    put_file(INN, gen_wmo(&(gen_building){.doodads = GEN_ITEMS(gen_doodad, {.path = TREE})}));
    put_tile((gen_tile){0, 0, .buildings = GEN_ITEMS(gen_placement, {INN, .id = INN_ID})});
    ask_tile(0, 0);
    roost_placement own = {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}}, {.id = 99}, 0};
    roost_request request = ask_placements((roost_placements_desc){.building_paths = (const char *[]){INN},
                                                                   .buildings = &own,
                                                                   .building_path_count = 1,
                                                                   .building_count = 1});
    settle();
    put_file(INN, gen_wmo(&(gen_building){
                      .doodads = GEN_ITEMS(gen_doodad, {.path = TREE}, {TREE, .position = {3}})}));
    reload(INN);
    settle();
    cr_assert(times_shown(INN_ID) == 2 && event_of(request)->type == ROOST_EVENT_OUTDATED);
}

Test(reload_tiles, a_tile_that_failed_comes_back_for_the_focus_and_a_request_is_told)
{
    put_file(MAP_FILE, gen_wdt(&(gen_map){.tiles[0] = 1}));
    roost_request request = ask_tile(0, 0);
    float corner = 31.5F * ROOST_TILE_YARDS;
    roost_focus(streamer(), &(roost_focus_desc){sizeof(roost_focus_desc), MAP, {corner, corner, 0}, {0}},
                NULL);
    settle();
    cr_assert_eq(count_events(ROOST_EVENT_TILE_FAILED), 1);
    put_border_tree(0, 0);
    reload(TILE_FILE);
    settle();
    cr_assert(times_shown(1) == 1 && count_events(ROOST_EVENT_TILE_COMPLETE) == 1);
    cr_assert_eq(event_of(request)->type, ROOST_EVENT_OUTDATED);
}

Test(reload_tiles, a_model_in_a_large_tile_is_swapped_within_the_budget)
{
    gpu.fixed_ns[BATCH] = 100 * US;
    gpu.destroy_ns = 50 * US;
    set("static_batch_limit", "16");
    completed(place(4000, TREE));
    reload(TREE);
    unsigned count = 0;
    for (const roost_frame_report *report; !(report = frame())->is_settled; count++)
        cr_assert_leq(report->elapsed_ms, host.settings.budget_ms);
    cr_assert(gpu.calls[BATCH] == 500 && count > 15);
}

Test(reload_tiles, the_horizon_is_replaced_mesh_by_mesh)
{
    const gen_map map = {.tiles = {[31] = UINT64_C(7) << 31, [32] = UINT64_C(7) << 31}};
    put_file(MAP_FILE, gen_wdt(&map));
    put_file(HORIZON_FILE, gen_wdl(&map, flat_ground, NULL, NULL));
    host.desc.content = ROOST_CONTENT_HORIZON;
    roost_focus(streamer(), &(roost_focus_desc){sizeof(roost_focus_desc), MAP, {0}, {0}}, NULL);
    settle();
    put_file(HORIZON_FILE, gen_wdl(&map, higher_ground, NULL, NULL));
    reload(HORIZON_FILE);
    while (step())
        cr_assert_eq(gpu.live[HORIZON], 6);
    cr_assert(gpu.calls[HORIZON] == 12 && gpu.live[MESH] == 6);
}
