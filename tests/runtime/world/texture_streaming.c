/* Textures that gain and lose detail. Each test runs with both kinds of renderer. */
#include "runtime/host/whole_tile.h"

#define SIDE 1024U
#define COARSEST 4U /* 64 pixels */
#define FULL_BYTES (SIDE * SIDE * 4 / 3)

static void put_large(const char *path)
{
    put_file(path, gen_blp(&(gen_image){.encoding = GEN_DXT5, .width = SIDE}));
}

/* One tile, with a tree at its north-west corner and a chair 400 yards south of that. */
static void set_up(void)
{
    host_set_up();
    put_inn();
    put_model(CHAIR, gen_static_model(264, "cloth.blp", 2));
    put_large(BARK);
    put_large("cloth.blp");
    put_file(MAP_FILE, gen_wdt(&(gen_map){.tiles[32] = UINT64_C(1) << 32}));
    put_tile((gen_tile){
        32, 32, .doodads = GEN_ITEMS(gen_placement, {TREE, .id = 1}, {CHAIR, .id = 2, .position = {-400}})});
    set("texture_streaming", "on");
}

TestSuite(texture_streaming, .init = set_up, .fini = host_tear_down, .timeout = 120);

/* False after the second. */
static bool next_renderer(void)
{
    host_stop();
    host.event_count = host.message_count = 0;
    if (host.renderer.set_base_level)
        return false;
    host.renderer.set_base_level = host.renderer.swap_textures ? set_base_level : NULL;
    host.renderer.swap_textures = host.renderer.swap_textures ? NULL : swap_textures;
    return true;
}

static void move_to(float x)
{
    roost_focus(streamer(), &(roost_focus_desc){sizeof(roost_focus_desc), MAP, {x, -1, 0}, {0}}, NULL);
}

static uint32_t level_of(const char *path)
{
    for (unsigned i = 0;; i++)
        if (strcmp(live_one(TEXTURE, i)->path, path) == 0)
            return live_one(TEXTURE, i)->base_level;
}

static void expect_at(float x, uint32_t bark, uint32_t cloth)
{
    move_to(x);
    settle();
    cr_assert(level_of(BARK) == bark && level_of("cloth.blp") == cloth, "at %g: %u and %u", (double)x,
              level_of(BARK), level_of("cloth.blp"));
    cr_assert(gpu.live[TEXTURE] == 2 && !stats()->pending_textures);
}

Test(texture_streaming, a_tile_completes_with_small_levels_and_then_detail_follows_the_focus)
{
    while (next_renderer()) {
        unsigned batches = gpu.calls[BATCH];
        move_to(0);
        while (!count_events(ROOST_EVENT_TILE_COMPLETE))
            frame();
        cr_assert(level_of(BARK) == COARSEST && stats()->uploaded_bytes < 20000 &&
                  stats()->peak_memory_bytes < MB / 2);
        expect_at(0, 0, 2);
        cr_assert_float_eq((double)stats()->texture_bytes, (uint32_t)FULL_BYTES * (1 + 1 / 16.0), 1000);
        expect_at(-400, 2, 0);
        expect_at(-270, 2, 0);
        expect_at(-250, 2, 1);
        cr_assert(gpu.calls[BATCH] == batches + 2 && !host.message_count);
    }
}

Test(texture_streaming, a_base_level_is_raised_without_a_read_and_lowered_with_only_the_new_levels)
{
    host.renderer.set_base_level = set_base_level;
    expect_at(0, 0, 2);
    unsigned opens = opens_of(BARK);
    uint64_t uploaded = stats()->uploaded_bytes;
    expect_at(-400, 2, 0);
    cr_assert(opens_of(BARK) == opens && gpu.calls[TEXTURE] == 2);
    cr_assert_eq(stats()->uploaded_bytes - uploaded, SIDE * SIDE * 5 / 4);
}

Test(texture_streaming, the_budget_takes_from_the_farther_texture_first)
{
    while (next_renderer()) {
        set("detail_yards", "1000");
        set("texture_mb", "off");
        expect_at(0, 0, 0);
        set("texture_mb", "2");
        expect_at(0, 0, 1);
        set("texture_mb", "1");
        settle();
        cr_assert(stats()->texture_bytes <= MB && level_of(BARK) == 1 && level_of("cloth.blp") == COARSEST);
    }
}

Test(texture_streaming, what_is_asked_for_by_name_ends_at_full_detail_while_it_is_held)
{
    while (next_renderer()) {
        expect_at(1000, COARSEST, COARSEST);
        roost_request tile = completed(ask_tile(32, 32))->request;
        expect_at(1000, 0, 0);
        release(tile);
        completed(ask_model(TREE));
        expect_at(1000, 0, COARSEST);
        ask_texture("cloth.blp");
        cr_assert(roost_finish(streamer(), ROOST_OFF) == ROOST_OK && level_of("cloth.blp") == 0);
    }
}

Test(texture_streaming, ground_water_and_walls_are_streamed_too)
{
    static const char *const paths[] = {GRASS, WATER_FRAME, "wall.blp"};
    host.desc.content = ALL_CONTENT;
    put_tile(whole_tile(32, 32));
    for (unsigned i = 0; i < GEN_COUNT(paths); i++)
        put_large(paths[i]);
    while (next_renderer()) {
        move_to(20);
        settle();
        cr_assert(level_of(GRASS) == 0 && level_of(WATER_FRAME) == 0 && level_of("wall.blp") == 0);
        move_to(900);
        settle();
        cr_assert(level_of(GRASS) == 3 && level_of(WATER_FRAME) == 3 && level_of("wall.blp") == 3);
    }
}

Test(texture_streaming, a_renderer_that_cannot_take_it_gets_whole_textures)
{
    expect_at(1000, 0, 0);
    cr_assert(opens_of(BARK) == 1 && !stats()->texture_bytes);
}

Test(texture_streaming, a_changed_file_or_a_failed_upload_leaves_the_levels_that_are_there)
{
    while (next_renderer()) {
        put_large(BARK);
        expect_at(1000, COARSEST, COARSEST);
        put_file(BARK, gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = SIDE}));
        gpu.answers[TEXTURE_SLICE] = ROOST_NO_MEMORY;
        expect_at(0, COARSEST, COARSEST);
        cr_assert(count_messages(ROOST_LOG_ERROR, "has changed") == 1 && host.message_count == 2);
        gpu.answers[TEXTURE_SLICE] = ROOST_OK;
        expect_at(-400, COARSEST, 0);
    }
}

Test(texture_streaming, refinement_does_not_slow_a_tile_that_is_building)
{
    host.renderer.set_base_level = set_base_level;
    set("budget_ms", "1");
    set("static_batch_limit", "1");
    put_raw_texture("small.blp", 4);
    put_model("rock.m2", gen_static_model(264, "small.blp", 1));
    completed(ask_model("rock.m2"));
    gpu.unit_ns[TEXTURE_SLICE] = 20;
    gpu.fixed_ns[BATCH] = 10 * US;
    ask_texture(BARK);
    while (stats()->uploaded_bytes < 100000)
        frame();
    roost_request tile = place(200, "rock.m2");
    frames(6);
    cr_assert(event_of(tile) && stats()->pending_textures);
}

Test(texture_streaming, levels_that_did_not_fit_come_when_the_cap_is_raised)
{
    while (next_renderer()) {
        set("memory_mb", "1");
        completed(ask_texture(BARK));
        cr_assert_eq(level_of(BARK), COARSEST);
        set("memory_mb", "64");
        settle();
        cr_assert_eq(level_of(BARK), 0);
    }
}

Test(texture_streaming, evictions_in_the_middle_of_a_pass_cost_no_other_texture_its_detail)
{
    host.renderer.set_base_level = set_base_level;
    put_file("floor.blp", gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = 128}));
    roost_request others[600];
    ask_texture(BARK);
    for (unsigned i = 0; i < GEN_COUNT(others); i++) {
        roost_forget(streamer(), "floor.blp", NULL); /* so that each is a texture of its own */
        others[i] = ask_texture("floor.blp");
    }
    settle();
    set("permits_mailbox", "1");
    set("permits_release", "5");
    for (unsigned i = 0; i < GEN_COUNT(others) / 2; i++)
        release(others[i * 74 % GEN_COUNT(others)]); /* every other one, all over the list */
    settle();
    for (unsigned i = 0; i <= GEN_COUNT(others) / 2; i++)
        cr_assert_eq(live_one(TEXTURE, i)->base_level, 0);
}
