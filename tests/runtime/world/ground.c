/* Terrain and water through the streamer, and what a host that does not ask for them sees. */
#include "runtime/host/whole_tile.h"

#define TILE_FILE "world/maps/vale/vale_1_1.adt"

static void set_up(void)
{
    host_set_up();
    put_inn();
    put_tile(whole_tile(1, 1));
    host.desc.content = ALL_CONTENT;
}

TestSuite(streamed_ground, .init = set_up, .fini = host_tear_down, .timeout = 120);

static uint32_t announced(void)
{
    uint32_t content = 0;
    for (unsigned i = 0; i < host.event_count; i++) {
        const roost_event *event = &host.events[i].event;
        cr_assert(event->type != ROOST_EVENT_CONTENT_COMPLETE || !(content & event->content));
        content |= event->type == ROOST_EVENT_CONTENT_COMPLETE ? event->content : 0;
    }
    return content;
}

Test(streamed_ground, one_read_of_the_file_brings_everything_and_each_kind_says_so_first)
{
    const roost_event *event = completed(ask_tile(1, 1));
    cr_assert(opens_of(TILE_FILE) == 1 && !opens_of("unused.blp") && !host.message_count);
    cr_assert(announced() == ALL_CONTENT && event == &host.events[4].event && !event->report->failed_content);
    const roost_terrain_info *terrain = &live_one(TERRAIN, 0)->terrain;
    cr_assert(terrain->terrain->triangle_count == 65536 && terrain->terrain->col == 1);
    cr_assert(strcmp(made_of(terrain->textures[0])->path, GRASS) == 0 && !terrain->textures[1]);
    cr_assert(made_of(terrain->blend)->is_blend && !made_of(terrain->textures[0])->is_blend);
    const roost_liquid_asset *water = live_one(WATER, 0)->water.asset;
    cr_assert(water->liquid->cell_count == 64 && water->textures[0] && !water->textures[1]);
    cr_assert(live_one(TERRAIN, 0)->frame <= live_one(BUILDINGS, 0)->frame && placed(BATCH, NULL) == 5);
    cr_assert_lt(stats()->memory_bytes, MB / 2);
}

Test(streamed_ground, a_host_gets_and_reads_only_what_it_asks_for)
{
    for (uint32_t content = 0; content <= ALL_CONTENT; content++) {
        unsigned grass = opens_of(GRASS);
        unsigned groups = opens_of("inn_000.wmo");
        unsigned trees = opens_of(TREE);
        unsigned frames = opens_of(WATER_FRAME);
        host.desc.content = content;
        host.event_count = 0;
        completed(ask_tile(1, 1));
        bool has_models = !content || content & ROOST_CONTENT_MODELS;
        bool has_buildings = content & ROOST_CONTENT_BUILDINGS;
        cr_assert_eq(announced(), content);
        cr_assert(gpu.live[TERRAIN] == !!(content & ROOST_CONTENT_TERRAIN) &&
                  opens_of(GRASS) - grass == gpu.live[TERRAIN]);
        cr_assert(gpu.live[WATER] == !!(content & ROOST_CONTENT_WATER) &&
                  opens_of(WATER_FRAME) - frames == gpu.live[WATER]);
        cr_assert(placed(BATCH, NULL) == (has_models ? 5 : 0) && opens_of(TREE) - trees == has_models);
        cr_assert(gpu.live[BUILDINGS] == (has_models || has_buildings) &&
                  opens_of("inn_000.wmo") - groups == has_buildings);
        cr_assert(!gpu.live[BUILDINGS] || !!live_one(BUILDINGS, 0)->batch.building == has_buildings);
        cr_assert_eq(host_stop(), 0);
    }
}

Test(streamed_ground, content_that_this_release_does_not_know_is_refused)
{
    roost_error error;
    host.desc.content = 0x10000;
    expect_failure(roost_create(&host.desc, &host.streamer, &error), ROOST_UNSUPPORTED, error, "content");
}

Test(streamed_ground, no_kind_waits_for_another)
{
    static const struct {
        const char *slow;
        uint32_t complete;
    } cases[] = {{GRASS, ALL_CONTENT & ~ROOST_CONTENT_TERRAIN},
                 {TREE, ALL_CONTENT & ~ROOST_CONTENT_MODELS},
                 {INN, ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER},
                 {"inn_001.wmo", ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER}};
    for (unsigned i = 0; i < GEN_COUNT(cases); i++) {
        host.event_count = 0;
        file_at(cases[i].slow)->passing_failures = 1;
        roost_request tile = ask_tile(1, 1);
        frames(30);
        const roost_status *status = roost_get_status(streamer(), tile);
        cr_assert(announced() == cases[i].complete && status->complete_content == cases[i].complete, "%s",
                  cases[i].slow);
        cr_assert_str_eq(status->path, cases[i].slow);
        completed(tile);
        host_stop();
    }
}

static uint8_t *chunk_of(const char *reversed_tag)
{
    const gen_bytes *bytes = &file_at(TILE_FILE)->bytes;
    uint8_t *found = memmem(bytes->data, bytes->size, reversed_tag, 4);
    REQUIRE(found);
    return found;
}

Test(streamed_ground, bad_terrain_does_not_cost_the_models)
{
    static const char *names[ROOST_MAX_GROUND_TEXTURES + 1];
    for (unsigned i = 0; i < GEN_COUNT(names); i++)
        names[i] = GRASS;
    gen_tile tile = whole_tile(1, 1);
    tile.textures.items = names;
    tile.textures.count = GEN_COUNT(names);
    put_tile(tile);
    const roost_tile_report *report = completed(ask_tile(1, 1))->report;
    cr_assert(report->failed_content == ROOST_CONTENT_TERRAIN && report->placements.materialized == 5);
    cr_assert(!gpu.live[TERRAIN] && gpu.live[WATER] &&
              count_messages(ROOST_LOG_WARNING, "vale_1_1.adt") == 1);
}

Test(streamed_ground, a_bad_list_of_models_does_not_cost_the_ground)
{
    gen_tile tile = whole_tile(1, 1);
    put_file(TILE_FILE, gen_adt_root(&tile));
    put_file("world/maps/vale/vale_1_1_tex0.adt", gen_adt_tex0(&tile));
    put_file("world/maps/vale/vale_1_1_obj0.adt", gen_adt_obj0(&tile));
    roost_request whole = completed(ask_tile(1, 1))->request;
    cr_assert(placed(BATCH, NULL) == 5 && live_one(TERRAIN, 0)->terrain.textures[0] && gpu.live[WATER]);
    release(whole);
    file_at("world/maps/vale/vale_1_1_obj0.adt")->bytes.size = 30;
    roost_forget(streamer(), "world/maps/vale/vale_1_1_obj0.adt", NULL);
    const roost_tile_report *report = completed(ask_tile(1, 1))->report;
    cr_assert_eq(report->failed_content, ROOST_CONTENT_MODELS | ROOST_CONTENT_BUILDINGS);
    cr_assert(gpu.live[TERRAIN] == 1 && gpu.live[WATER] == 1 && !gpu.live[BATCH]);
}

Test(streamed_ground, a_file_with_nothing_good_in_it_fails_its_tile_with_one_message)
{
    memset(chunk_of("REVM"), 'x', 100);
    roost_request tile = ask_tile(1, 1);
    settle();
    cr_assert(event_of(tile)->type == ROOST_EVENT_FAILED && host.message_count == 1 && !announced());
    expect_failed(ask_tile(2, 2), ROOST_NOT_FOUND, "tiles are: 1,1");
}

Test(streamed_ground, the_renderers_failure_costs_only_that_kind)
{
    gpu.answers[WATER] = ROOST_NO_MEMORY;
    cr_assert_eq(completed(ask_tile(1, 1))->report->failed_content, ROOST_CONTENT_WATER);
    cr_assert(gpu.live[TERRAIN] && count_messages(ROOST_LOG_ERROR, "water") == 1);
}

static void use_tile_once(void)
{
    release(completed(ask_tile(1, 1))->request);
    settle();
}

Test(streamed_ground, it_is_cached_with_its_textures_until_one_of_its_files_is_forgotten)
{
    static const char *const files[] = {TILE_FILE, GRASS, WATER_FRAME, MAP_FILE};
    host.desc.content = ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER;
    put_raw_texture(GRASS, 1024);
    use_tile_once();
    use_tile_once();
    cr_assert(opens_of(TILE_FILE) == 1 && gpu.calls[TERRAIN] == 2 && gpu.calls[MESH] == 2);
    cr_assert_gt(stats()->cache_bytes, 5 * MB);
    for (unsigned i = 0; i < GEN_COUNT(files); i++) {
        roost_forget(streamer(), files[i], NULL);
        use_tile_once();
        cr_assert_eq(opens_of(TILE_FILE), i + 2, "%s", files[i]);
    }
    set("cache_mb", "0");
    settle();
    cr_assert(!gpu.live[MESH] && !gpu.live[TEXTURE] && !stats()->cache_bytes);
}

Test(streamed_ground, a_release_at_any_moment_stops_the_uploads_and_leaves_nothing)
{
    set("cache_mb", "0");
    for (unsigned steps = 0; !count_events(ROOST_EVENT_COMPLETE); steps += 3) {
        host.event_count = 0;
        roost_request tile = ask_tile(1, 1);
        for (unsigned i = 0; i < steps; i++) {
            roost_frame_within(streamer(), 0);
            roost_run_jobs(streamer(), 1);
        }
        unsigned slices = gpu.calls[MESH_SLICE];
        release(tile);
        settle();
        cr_assert(!gpu.live[MESH] && !gpu.live[TEXTURE] && !gpu.live[TERRAIN] && !stats()->batches);
        cr_assert_leq(gpu.calls[MESH_SLICE] - slices, 12);
    }
}

Test(streamed_ground, many_tiles_stream_through_a_cap_that_holds_one_at_a_time)
{
    set("memory_mb", "4");
    for (int32_t col = 0; col < 6; col++) {
        put_tile(whole_tile((uint32_t)col, 1));
        ask_tile(col, 1);
    }
    settle();
    cr_assert(gpu.live[TERRAIN] == 6 && !host.message_count && stats()->peak_memory_bytes <= 4 * MB);
}

Test(streamed_ground, a_higher_cap_fills_in_the_texture_that_it_lacked)
{
    put_raw_texture(GRASS, 1024);
    put_tile(whole_tile(32, 32));
    set("memory_mb", "4");
    set("load_radius", "0");
    roost_focus(streamer(), &(roost_focus_desc){sizeof(roost_focus_desc), MAP, {-100, -100, 0}, {0}}, NULL);
    settle();
    cr_assert_not(live_one(TERRAIN, 0)->terrain.textures[0]);
    set("memory_mb", "64");
    settle();
    cr_assert(gpu.live[TERRAIN] == 1 && live_one(TERRAIN, 0)->terrain.textures[0]);
}
