/* Objects that several tiles list, and the models inside buildings. */
#include "runtime/host/host.h"

#define SHARED_TREE 100
#define SHARED_BIRD 101

static void set_up(void)
{
    host_set_up();
    for (uint32_t col = 0; col < 3; col++)
        put_tile(
            (gen_tile){.col = col,
                       .doodads = GEN_ITEMS(gen_placement, {.path = TREE, .id = 10 + col},
                                            {.path = TREE, .id = SHARED_TREE, .position = {1, 2, 3}},
                                            {.path = TREE, .id = 20 + col}, {.path = BIRD, .id = SHARED_BIRD},
                                            {.path = "absent.m2", .id = 102})});
    put_file("hut.wmo", gen_wmo(&(gen_building){
                            .doodads = GEN_ITEMS(gen_doodad,
                                                 {.path = TREE, .position = {1, 0, 0}, .color = {1, 2, 3, 4}},
                                                 {.path = BIRD}, {.path = TREE}),
                            .sets = GEN_ITEMS(gen_doodad_set, {0, 1}, {1, 1}, {2, 1})}));
}

TestSuite(shared_objects, .init = set_up, .fini = host_tear_down, .timeout = 120);

static bool shows_each_once(void)
{
    return times_shown(SHARED_TREE) == 1 && times_shown(SHARED_BIRD) == 1 && placed(PLACEHOLDERS, NULL) == 1;
}

static void release_step_by_step(roost_request tile)
{
    release(tile);
    while (!roost_frame_within(streamer(), 0)->is_settled)
        cr_assert(shows_each_once());
    cr_assert(shows_each_once());
}

Test(shared_objects, one_tile_draws_them_and_hands_them_on_without_a_gap)
{
    roost_request tiles[] = {ask_tile(0, 0), ask_tile(1, 0), ask_tile(2, 0)};
    for (unsigned i = 0; i < 3; i++)
        cr_assert(completed(tiles[i])->report->placements.materialized == 4 &&
                  event_of(tiles[i])->report->placements.missing == 1);
    cr_assert(shows_each_once() && stats()->placements.materialized == 8 && stats()->placements.missing == 1);
    float phase = live_one(INSTANCE, 0)->instance.phase;
    release_step_by_step(tiles[0]);
    release_step_by_step(tiles[1]);
    cr_assert(live_one(INSTANCE, 0)->tile.col == 2 && live_one(INSTANCE, 0)->instance.phase == phase);
    cr_assert_eq(stats()->placements.materialized, 4);
    release(tiles[2]);
    settle();
    cr_assert(!stats()->batches && !stats()->placements.materialized && !stats()->placements.missing);
}

Test(shared_objects, a_tile_that_only_stands_by_leaves_without_a_new_batch)
{
    completed(ask_tile(0, 0));
    roost_request second = completed(ask_tile(1, 0))->request;
    unsigned calls = gpu.calls[BATCH];
    release_step_by_step(second);
    cr_assert_eq(gpu.calls[BATCH], calls);
}

Test(shared_objects, a_tile_cancelled_at_any_step_leaves_them_to_the_other)
{
    set("static_batch_limit", "1");
    bool was_complete = false;
    for (unsigned steps = 0; !was_complete; steps++) {
        roost_request first = ask_tile(0, 0);
        roost_request second = ask_tile(1, 0);
        for (unsigned i = 0; i < steps; i++) {
            was_complete = roost_frame_within(streamer(), 0)->is_settled;
            roost_run_jobs(streamer(), 1);
        }
        release(first);
        cr_assert_eq(completed(second)->report->placements.materialized, 4);
        cr_assert(shows_each_once() && placed(BATCH, TREE) == 3, "after %u steps", steps);
        host_stop();
    }
}

Test(shared_objects, they_stay_for_a_tile_that_is_building_and_has_not_reached_them)
{
    set("static_batch_limit", "1");
    set("permits_build", "1");
    roost_request first = completed(ask_tile(0, 0))->request;
    roost_request second = ask_tile(1, 0);
    while (roost_get_status(streamer(), second)->stage != ROOST_STAGE_BUILDING)
        frame();
    cr_assert_eq(times_shown(21), 0);
    release(first);
    while (!frame()->is_settled)
        cr_assert(shows_each_once());
    cr_assert(shows_each_once() && stats()->tiles == 1 && times_shown(21) == 1);
}

Test(shared_objects, the_old_batch_stays_while_the_renderer_delays_the_new_one)
{
    roost_request first = completed(ask_tile(0, 0))->request;
    completed(ask_tile(1, 0));
    gpu.answers[BATCH] = gpu.answers[INSTANCE] = ROOST_NOT_NOW;
    release(first);
    for (unsigned i = 0; i < 30; i++)
        cr_assert(frame()->limit == ROOST_WAIT_RENDERER && shows_each_once());
    gpu.answers[BATCH] = gpu.answers[INSTANCE] = ROOST_OK;
    settle();
    cr_assert(shows_each_once() && stats()->tiles == 1);
}

Test(shared_objects, a_handover_is_predicted_apart_from_a_plain_destroy)
{
    static char paths[100][16];
    gen_placement all[100], some[20];
    for (uint32_t i = 0; i < 100; i++) {
        (void)snprintf(paths[i], sizeof *paths, "rock%u.m2", i);
        put_model(paths[i], gen_static_model(264, BARK, 1));
        some[i / 5] = all[i] = (gen_placement){.path = paths[i], .id = i + 1};
    }
    put_tile((gen_tile){.col = 0, .doodads = GEN_ARRAY(all)});
    put_tile((gen_tile){.col = 1, .doodads = GEN_ARRAY(some)});
    set("budget_ms", "1");
    gpu.fixed_ns[BATCH] = 400 * US;
    gpu.destroy_ns = 5 * US;
    roost_request first = completed(ask_tile(0, 0))->request;
    completed(ask_tile(1, 0));
    release(first);
    while (stats()->tiles > 1)
        cr_assert_leq(frame()->elapsed_ms, 1);
    cr_assert_eq(gpu.live[BATCH], 20);
}

static roost_code allow_one_batch_a_frame(call_kind kind)
{
    static unsigned last_frame;
    bool is_full = kind == BATCH && last_frame == host.frame_count;
    last_frame = kind == BATCH ? host.frame_count : last_frame;
    return is_full ? ROOST_NOT_NOW : ROOST_OK;
}

Test(shared_objects, a_renderer_that_takes_one_batch_a_frame_still_gets_every_heir)
{
    const gen_placement trees[] = {{.path = TREE, .id = 1}, {.path = TREE, .id = 2}, {.path = TREE, .id = 3}};
    put_tile((gen_tile){.row = 9, .doodads = GEN_ARRAY(trees)});
    roost_request first = completed(ask_tile(0, 9))->request;
    for (uint32_t i = 0; i < 3; i++) {
        put_tile((gen_tile){.row = i + 1, .doodads = {&trees[i], 1}});
        completed(ask_tile(0, (int32_t)i + 1));
    }
    gpu.on_call = allow_one_batch_a_frame;
    release(first);
    settle();
    cr_assert(times_shown(1) == 1 && times_shown(2) == 1 && times_shown(3) == 1);
    cr_assert_eq(stats()->placements.materialized, 3);
}

Test(shared_objects, one_id_with_other_values_is_two_objects_and_a_warning)
{
    for (uint32_t row = 1; row < 3; row++)
        put_tile(
            (gen_tile){.row = row, .doodads = GEN_ITEMS(gen_placement, {.path = TREE, .id = SHARED_TREE})});
    roost_request original = completed(ask_tile(0, 0))->request;
    completed(ask_tile(0, 1));
    cr_assert(times_shown(SHARED_TREE) == 2 && count_messages(ROOST_LOG_WARNING, "id 100") == 1);
    release(original);
    completed(ask_tile(0, 2));
    cr_assert_eq(times_shown(SHARED_TREE), 1);
}

Test(shared_objects, the_hosts_placements_are_shared_by_origin_and_map)
{
    static const char *const maps[] = {"a", "A", "b", NULL};
    const char *path = TREE;
    const roost_placement placements[] = {{.identity = {.id = 1, .origin = ROOST_ORIGIN_DOODAD}},
                                          {.identity = {.id = 2}}};
    for (unsigned i = 0; i < GEN_COUNT(maps); i++)
        completed(ask_placements((roost_placements_desc){0, &path, placements, 1, 2, .map = maps[i]}));
    cr_assert(times_shown(1) == 3 && times_shown(2) == 4);
}

static const gen_placement hut = {
    .path = "Hut.wmo", .id = 7, .position = {10, 0, 0}, .doodad_set = 1, .reach = {2, 2, 2}};

Test(shared_objects, a_building_brings_the_doodads_of_its_sets_once)
{
    put_tile((gen_tile){.col = 0, .buildings = {&hut, 1}});
    put_tile((gen_tile){.col = 1, .buildings = {&hut, 1}});
    roost_request first = completed(ask_tile(0, 0))->request;
    cr_assert_eq(completed(ask_tile(1, 0))->report->placements.materialized, 2);
    release(first);
    settle();
    cr_assert(times_shown(7) == 2 && placed(BUILDINGS, "hut.wmo") == 1 && opens_of("hut.wmo") == 1);
    const roost_batch_info *tree = &live_one(BATCH, 0)->batch;
    cr_assert(tree->identities->origin == ROOST_ORIGIN_BUILDING_DOODAD && tree->identities->color[2] == 3);
    cr_assert_float_eq(tree->transforms->m[3], 11, 0.01);
    cr_assert_eq(live_one(INSTANCE, 0)->batch.identities->doodad_index, 1);
    cr_assert_float_eq(live_one(BUILDINGS, 0)->batch.bounds.max[0], 12, 0.01);
}

Test(shared_objects, without_wmo_doodads_a_building_is_placed_and_not_read)
{
    set("wmo_doodads", "off");
    put_tile((gen_tile){.buildings = {&hut, 1}});
    completed(ask_tile(0, 0));
    cr_assert(gpu.live[BUILDINGS] == 1 && !opens_of("hut.wmo") && !gpu.calls[BATCH]);
}

Test(shared_objects, a_missing_building_costs_only_its_doodads)
{
    put_tile((gen_tile){.buildings = GEN_ITEMS(gen_placement, {.path = "absent.wmo", .id = 8}, hut)});
    cr_assert_eq(completed(ask_tile(0, 0))->report->placements.materialized, 2);
    cr_assert(gpu.live[BUILDINGS] == 2 && count_messages(ROOST_LOG_ERROR, "absent.wmo") == 1);
}

Test(shared_objects, a_map_of_one_building_loads_by_request_or_by_focus)
{
    put_file(MAP_FILE, gen_wdt(&(gen_map){.building = &hut}));
    roost_request tile = completed(ask_tile(ROOST_NO_TILE, ROOST_NO_TILE))->request;
    roost_focus(streamer(), &(roost_focus_desc){sizeof(roost_focus_desc), MAP, .position = {9000}}, NULL);
    settle();
    release(tile);
    settle();
    cr_assert(count_events(ROOST_EVENT_TILE_COMPLETE) == 1 && gpu.calls[BUILDINGS] == 1);
    cr_assert(stats()->placements.materialized == 2 && live_one(BATCH, 0)->tile.col == ROOST_NO_TILE);
    roost_focus(streamer(), NULL, NULL);
    settle();
    cr_assert_eq(stats()->batches, 0);
}

#define FLOCK 200U

static void put_flocks(void)
{
    static gen_placement birds[FLOCK];
    for (uint32_t i = 0; i < FLOCK; i++)
        birds[i] = (gen_placement){.path = BIRD, .id = i + 1};
    for (uint32_t col = 0; col < 2; col++)
        put_tile((gen_tile){.col = col, .doodads = GEN_ARRAY(birds)});
    set("animated_batch_limit", "200");
    set("budget_ms", "off");
}

/* In every frame, each bird is shown this often. */
static void release_within_the_budget(roost_request tile, int times)
{
    set("budget_ms", "1");
    gpu.fixed_ns[INSTANCE] = gpu.destroy_ns = 50 * US;
    release(tile);
    for (const roost_frame_report *report; !(report = frame())->is_settled || report->elapsed_ms > 0;) {
        cr_assert_leq(report->elapsed_ms, 1.1);
        for (uint32_t id = 1; times >= 0 && id <= FLOCK; id++)
            cr_assert_eq(times_shown(id), (unsigned)times);
        cr_assert_eq(stats()->placements.materialized, placed(BATCH, NULL) + gpu.live[INSTANCE]);
    }
}

Test(shared_objects, a_large_group_is_handed_over_and_destroyed_in_steps_that_fit_the_frame)
{
    put_flocks();
    roost_request first = completed(ask_tile(0, 0))->request;
    roost_request second = completed(ask_tile(1, 0))->request;
    cr_assert_eq(gpu.live[GROUP], 1);
    release_within_the_budget(first, 1);
    cr_assert_eq(live_one(INSTANCE, 0)->tile.col, 1);
    release_within_the_budget(second, -1);
    cr_assert(!gpu.live[INSTANCE] && !gpu.live[GROUP]);
}

Test(shared_objects, so_is_one_that_nobody_takes_over)
{
    put_flocks();
    release_within_the_budget(completed(ask_tile(0, 0))->request, -1);
    cr_assert(!gpu.live[INSTANCE] && !gpu.live[GROUP]);
}

Test(shared_objects, and_a_static_batch_whose_objects_become_instances)
{
    put_flocks();
    set("animate", "");
    roost_request first = completed(ask_tile(0, 0))->request;
    set("animate", "*");
    completed(ask_tile(1, 0));
    release_within_the_budget(first, 1);
    cr_assert(gpu.live[INSTANCE] == FLOCK && !gpu.live[BATCH]);
}
