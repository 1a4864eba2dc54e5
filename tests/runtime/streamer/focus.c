/* The tiles round a camera. */
#include "runtime/host/host.h"

#include <math.h>

/* Tiles 10 to 18 each way, apart from 17,17. Each has one tree, whose id is 100 * col + row. */
static void put_map(void)
{
    gen_map map = {0};
    for (uint32_t row = 10; row < 19; row++)
        for (uint32_t col = 10; col < 19; col++) {
            map.tiles[row] |= (uint64_t)(col != 17 || row != 17) << col;
            put_tile(
                (gen_tile){col, row, .doodads = GEN_ITEMS(gen_placement, {TREE, .id = 100 * col + row})});
        }
    put_file(MAP_FILE, gen_wdt(&map));
}

static void set_up(void)
{
    host_set_up();
    put_map();
    set("load_radius", "1");
}

TestSuite(focus, .init = set_up, .fini = host_tear_down, .timeout = 120);

/* In tiles, and tiles a second towards higher columns. */
static void look_at(const char *map, float col, float row, float speed)
{
    float north = (32 - row) * ROOST_TILE_YARDS;
    float west = (32 - col) * ROOST_TILE_YARDS;
    float east_speed = speed * ROOST_TILE_YARDS;
    roost_focus_desc desc = {sizeof desc, map, {north, west, 500}, {0, -east_speed, 0}};
    if (host.settings.up_axis == ROOST_UP_Y)
        desc = (roost_focus_desc){sizeof desc, map, {north, 500, -west}, {0, 0, east_speed}};
    cr_assert_eq(roost_focus(streamer(), &desc, NULL), ROOST_OK);
}

static void stand_at(float col, float row)
{
    look_at(MAP, col, row, 0);
    settle();
}

static bool is_shown(unsigned col, unsigned row)
{
    return times_shown(100 * col + row) == 1;
}

Test(focus, wants_the_tiles_in_its_radius_nearest_first_and_announces_them)
{
    stand_at(14.5F, 12.5F);
    cr_assert(gpu.live[BATCH] == 9 && is_shown(13, 11) && is_shown(15, 13));
    int last_distance = 0;
    for (unsigned i = 0; i < 9; i++) {
        const roost_tile *tile = &live_one(BATCH, i)->tile;
        int distance = abs(tile->col - 14) + abs(tile->row - 12);
        cr_assert(distance >= last_distance && host.events[i].event.type == ROOST_EVENT_TILE_WANTED);
        last_distance = distance;
    }
    cr_assert(count_events(ROOST_EVENT_TILE_COMPLETE) == 9 && host.event_count == 18);

    roost_request own = host.events[0].event.request;
    cr_assert_eq(roost_get_status(streamer(), own)->stage, ROOST_STAGE_COMPLETE);
    cr_assert_eq(roost_release(streamer(), own), ROOST_INVALID);
    roost_focus(streamer(), NULL, NULL);
    settle();
    cr_assert(count_events(ROOST_EVENT_TILE_RELEASED) == 9 && !gpu.live[BATCH] && !stats()->tiles);
}

Test(focus, asks_only_for_tiles_that_the_map_lists)
{
    stand_at(18.5F, 18.5F);
    cr_assert(gpu.live[BATCH] == 3 && !is_shown(17, 17) && !host.message_count);
    stand_at(-1e30F, 1e30F);
    cr_assert_eq(gpu.live[BATCH], 0);
}

Test(focus, looks_ahead_along_the_velocity_whichever_axis_is_up)
{
    for (unsigned i = 0; i < 2; i++) {
        set("up_axis", i ? "y" : "z");
        set("unload_radius", "3");
        look_at(MAP, 14.5F, 12.5F, 1);
        settle();
        cr_assert(is_shown(16, 12) && !is_shown(12, 12) && gpu.live[BATCH] == 12);
        cr_assert(live_one(BATCH, 0)->tile.col == 15 && live_one(BATCH, 0)->tile.row == 12);
        host_stop();
    }
}

Test(focus, crossing_a_border_to_and_fro_unloads_nothing)
{
    for (unsigned i = 0; i < 10; i++) {
        look_at(MAP, i % 2 ? 14.2F : 13.8F, 12.5F, i % 2 ? 5 : -5);
        settle();
    }
    cr_assert(count_events(ROOST_EVENT_TILE_WANTED) == 12 && !count_events(ROOST_EVENT_TILE_RELEASED));
    stand_at(15.5F, 12.5F);
    cr_assert(!is_shown(12, 12) && is_shown(13, 12) && count_events(ROOST_EVENT_TILE_RELEASED) == 3);
}

Test(focus, a_teleport_cancels_what_was_queued)
{
    look_at(MAP, 11.5F, 11.5F, 0);
    frame();
    roost_frame(streamer());
    cr_assert_eq(stats()->pending_jobs, 9);
    stand_at(15.5F, 15.5F);
    cr_assert(!opens_of("world/maps/vale/vale_11_11.adt") && gpu.calls[BATCH] == 9);
    cr_assert(count_events(ROOST_EVENT_TILE_RELEASED) == 9 && count_events(ROOST_EVENT_TILE_COMPLETE) == 9);
}

Test(focus, queued_tiles_are_reordered_as_the_camera_moves)
{
    set("load_radius", "2");
    look_at(MAP, 14.5F, 14.5F, 0);
    frame();
    roost_frame(streamer());
    look_at(MAP, 15.5F, 13.5F, 0);
    roost_frame(streamer());
    roost_run_jobs(streamer(), 1);
    cr_assert_eq(opens_of("world/maps/vale/vale_15_13.adt"), 1);
}

Test(focus, a_request_pins_its_tile)
{
    stand_at(11.5F, 11.5F);
    roost_request pin = completed(ask_tile(11, 11))->request;
    cr_assert_eq(gpu.calls[BATCH], 9);
    stand_at(15.5F, 15.5F);
    cr_assert(is_shown(11, 11) && !is_shown(10, 10));
    release(pin);
    settle();
    cr_assert_not(is_shown(11, 11));
}

Test(focus, follows_a_change_of_radius)
{
    stand_at(14.5F, 14.5F);
    set("load_radius", "2");
    settle();
    cr_assert_eq(gpu.live[BATCH], 25);
    set("load_radius", "0");
    set("unload_radius", "0");
    settle();
    cr_assert(gpu.live[BATCH] == 1 && is_shown(14, 14));
}

Test(focus, a_bad_tile_fails_alone_and_is_not_asked_for_again)
{
    file_at("world/maps/vale/vale_14_14.adt")->bytes.size = 10;
    stand_at(14.5F, 14.5F);
    stand_at(14.7F, 14.3F);
    cr_assert(count_events(ROOST_EVENT_TILE_FAILED) == 1 && gpu.live[BATCH] == 8);
}

Test(focus, a_tile_that_met_a_read_error_is_tried_again_when_approached_or_forgotten)
{
    host_file *ahead = file_at("world/maps/vale/vale_15_14.adt");
    host_file *behind = file_at("world/maps/vale/vale_13_14.adt");
    ahead->failure = behind->failure = ROOST_IO_ERROR;
    stand_at(14.5F, 14.5F);
    cr_assert_eq(count_events(ROOST_EVENT_TILE_FAILED), 2);
    ahead->failure = ROOST_OK;
    stand_at(15.5F, 14.5F);
    cr_assert(is_shown(15, 14));
    stand_at(14.5F, 14.5F);
    behind->failure = ROOST_OK;
    roost_forget(streamer(), NULL, NULL);
    settle();
    cr_assert(is_shown(13, 14));
}

Test(focus, a_wrong_map_fails_once_and_lists_the_maps)
{
    stand_at(14.5F, 14.5F);
    host.event_count = 0;
    for (unsigned i = 0; i < 3; i++) {
        look_at("Veil", 14.5F + (float)i, 14.5F, 0);
        settle();
    }
    cr_assert(count_events(ROOST_EVENT_FOCUS_FAILED) == 1 && !gpu.live[BATCH]);
    const roost_event *failure = &host.events[host.event_count - 1].event;
    cr_assert(failure->code == ROOST_NOT_FOUND && strstr(failure->message, "the maps are: vale"));
    stand_at(14.5F, 14.5F);
    cr_assert_eq(gpu.live[BATCH], 9);
}

Test(focus, a_repaired_map_loads_once_it_is_forgotten)
{
    file_at(MAP_FILE)->bytes.size = 10;
    stand_at(14.5F, 14.5F);
    cr_assert_eq(count_events(ROOST_EVENT_FOCUS_FAILED), 1);
    put_map();
    roost_forget(streamer(), MAP_FILE, NULL);
    settle();
    cr_assert_eq(gpu.live[BATCH], 9);
}

Test(focus, refuses_a_camera_that_is_not_finite_and_keeps_the_last)
{
    roost_error error;
    stand_at(14.5F, 14.5F);
    roost_focus_desc desc = {sizeof desc, MAP, {0, NAN, 0}, {0}};
    expect_failure(roost_focus(streamer(), &desc, &error), ROOST_INVALID, error, "position");
    desc = (roost_focus_desc){sizeof desc, MAP, {0}, {0, 0, INFINITY}};
    expect_failure(roost_focus(streamer(), &desc, &error), ROOST_INVALID, error, "velocity");
    cr_assert(frame()->is_settled && gpu.live[BATCH] == 9);
}

static void flee_once(const roost_event *event)
{
    (void)event;
    host.on_event = NULL;
    look_at(MAP, 15.5F, 15.5F, 0);
}

Test(focus, an_event_may_move_it_and_destroying_releases_its_tiles)
{
    host.on_event = flee_once;
    stand_at(11.5F, 11.5F);
    cr_assert(gpu.live[BATCH] == 9 && is_shown(15, 15));
    host_stop();
    cr_assert(count_events(ROOST_EVENT_TILE_WANTED) == 10 && count_events(ROOST_EVENT_TILE_RELEASED) == 10);
}

Test(focus, follows_a_changed_map_once_that_is_forgotten_and_keeps_its_tiles)
{
    stand_at(14.5F, 14.5F);
    put_file(MAP_FILE, gen_wdt(&(gen_map){.tiles[14] = UINT64_C(3) << 14}));
    roost_forget(streamer(), MAP_FILE, NULL);
    settle();
    cr_assert(gpu.live[BATCH] == 2 && gpu.calls[BATCH] == 9 && count_events(ROOST_EVENT_TILE_RELEASED) == 7);
    file_at(MAP_FILE)->bytes.size = 10;
    roost_forget(streamer(), MAP_FILE, NULL);
    settle();
    cr_assert(gpu.live[BATCH] == 2 && count_messages(ROOST_LOG_ERROR, ".wdt") == 1);
    put_map();
    roost_forget(streamer(), NULL, NULL);
    settle();
    cr_assert(gpu.live[BATCH] == 9 && is_shown(13, 13));
}

#define HEAVY_TREES 4000U /* about 0.6 MB a tile */

/* Rows 13 to 15. */
static void put_heavy_tiles(void)
{
    static gen_placement trees[HEAVY_TREES];
    for (uint32_t tile = 0; tile < 3 * 9; tile++) {
        uint32_t col = 10 + tile % 9;
        uint32_t row = 13 + tile / 9;
        for (uint32_t i = 0; i < HEAVY_TREES; i++)
            trees[i] = (gen_placement){TREE, .id = 100 * col + row + 10000 * i};
        put_tile((gen_tile){col, row, .doodads = GEN_ARRAY(trees)});
    }
    set("memory_mb", "4");
}

static unsigned tiles_held(void)
{
    return count_events(ROOST_EVENT_TILE_WANTED) - count_events(ROOST_EVENT_TILE_RELEASED);
}

static void expect_only_whole_tiles(void)
{
    cr_assert(!host.message_count && !count_events(ROOST_EVENT_TILE_FAILED));
    cr_assert_eq(placed(BATCH, TREE), tiles_held() * HEAVY_TREES);
}

Test(focus, under_a_tight_cap_far_tiles_give_way_and_return_when_it_is_raised)
{
    put_heavy_tiles();
    for (unsigned col = 11; col < 17; col++) {
        stand_at((float)col + 0.5F, 14.5F);
        cr_assert(is_shown(col, 14) && tiles_held() > 2 && tiles_held() < 9);
        cr_assert(!is_shown(col - 2, 14));
        expect_only_whole_tiles();
    }
    unsigned events = host.event_count;
    frames(50);
    cr_assert_eq(host.event_count, events);
    set("memory_mb", "16");
    settle();
    cr_assert_eq(tiles_held(), 9);
    expect_only_whole_tiles();
}

/* Frees it at once when it has a `user`. */
static roost_code take_5_mb(void *user, roost_job *job, roost_error *error)
{
    (void)error;
    void *block = roost_job_alloc(job, 5 * MB);
    roost_job_free(job, user ? block : NULL);
    return block ? ROOST_OK : ROOST_NO_MEMORY;
}

Test(focus, its_tiles_give_way_to_the_host_and_return_when_that_lets_go)
{
    put_heavy_tiles();
    set("memory_mb", "9");
    stand_at(14.5F, 14.5F);
    cr_assert_eq(tiles_held(), 9);
    roost_request job = completed(ask_job((roost_job_desc){.run = take_5_mb}))->request;
    cr_assert(tiles_held() < 9 && is_shown(14, 14));
    release(job);
    settle();
    cr_assert_eq(tiles_held(), 9);
    completed(ask_job((roost_job_desc){.run = take_5_mb, .user = &host}));
    cr_assert_eq(tiles_held(), 9);
    expect_only_whole_tiles();
}

Test(focus, its_tiles_do_not_give_way_to_less_urgent_work)
{
    put_heavy_tiles();
    set("memory_mb", "9");
    stand_at(14.5F, 14.5F);
    roost_request job = ask_job((roost_job_desc){.run = take_5_mb, .priority = ROOST_PRIORITY_MIN});
    expect_failed(job, ROOST_NO_MEMORY, "memory_mb");
    cr_assert_eq(count_events(ROOST_EVENT_TILE_RELEASED), 0);
}

Test(focus, comes_to_rest_when_there_is_room_only_for_a_tile_that_the_host_holds)
{
    set("memory_mb", "1");
    set("load_radius", "0");
    stand_at(14.5F, 14.5F);
    completed(ask_tile(13, 14));
    roost_request spares[] = {ask_texture(BARK), ask_texture(BARK), ask_texture(BARK)};
    roost_texture_desc filler = {.size = sizeof filler, .path = BARK};
    while (roost_request_texture(streamer(), &filler, NULL, NULL) == ROOST_OK)
        host.unanswered++;
    settle();
    for (size_t i = 0; i < GEN_COUNT(spares); i++)
        release(spares[i]);
    host.event_count = 0;
    set("load_radius", "1");
    frames(20);
    cr_assert(frame()->is_settled && count_messages(ROOST_LOG_ERROR, "memory_mb"));
    cr_assert_eq(count_events(ROOST_EVENT_TILE_WANTED), 1);
}

Test(focus, a_higher_cap_fills_in_what_its_tiles_lacked_and_revives_no_request_of_the_hosts)
{
    put_raw_texture(BARK, 1024);
    set("memory_mb", "2");
    roost_request texture = ask_texture(BARK);
    stand_at(14.5F, 14.5F);
    cr_assert(gpu.live[BATCH] == 9 && !live_one(BATCH, 0)->batch.asset->textures[0]);
    set("memory_mb", "16");
    settle();
    for (unsigned i = 0; i < 9; i++)
        cr_assert(live_one(BATCH, i)->batch.asset->textures[0]);
    cr_assert(event_of(texture)->type == ROOST_EVENT_FAILED && !count_events(ROOST_EVENT_COMPLETE));
}

Test(focus, a_teleport_while_tiles_give_way_leaves_it_wanting_all_at_the_new_place)
{
    put_heavy_tiles();
    for (unsigned steps = 0; steps < 60; steps += 3) {
        host.event_count = 0;
        look_at(MAP, 14.5F, 14.5F, 0);
        while (!count_events(ROOST_EVENT_TILE_RELEASED))
            frame();
        for (unsigned i = 0; i < steps; i++) {
            roost_frame_within(streamer(), 0);
            roost_run_jobs(streamer(), 1);
        }
        stand_at(10.5F, 10.5F);
        cr_assert(is_shown(10, 10) && is_shown(11, 11), "after %u steps", steps);
        host_stop();
    }
}
