/* Low meshes where no terrain is. */
#include "runtime/host/whole_tile.h"

#define HORIZON_FILE "world/maps/vale/vale.wdl"

static gen_map map;

/* One row of tiles, from 10,10 to 19,10. */
static void set_up(void)
{
    host_set_up();
    put_inn();
    map.tiles[10] = UINT64_C(0x3FF) << 10;
    for (uint32_t col = 10; col < 13; col++)
        put_tile(whole_tile(col, 10));
    put_file(MAP_FILE, gen_wdt(&map));
    put_file(HORIZON_FILE, gen_wdl(&map, flat_ground, NULL, NULL));
    host.desc.content = ROOST_CONTENT_TERRAIN | ROOST_CONTENT_HORIZON;
    set("load_radius", "0");
    set("unload_radius", "0");
    set("horizon_radius", "3");
}

TestSuite(streamed_horizon, .init = set_up, .fini = host_tear_down, .timeout = 120);

static void move_to(unsigned col)
{
    roost_focus_desc desc = {
        sizeof desc, MAP, {21.5F * ROOST_TILE_YARDS, (31.5F - (float)col) * ROOST_TILE_YARDS}, {0}};
    cr_assert_eq(roost_focus(streamer(), &desc, NULL), ROOST_OK);
}

static uint64_t columns_of(call_kind kind)
{
    uint64_t cols = 0;
    for (unsigned i = 0; i < gpu.live[kind]; i++)
        cols |= UINT64_C(1) << live_one(kind, i)->tile.col;
    return cols >> 10;
}

Test(streamed_horizon, it_and_the_terrain_take_turns_without_a_gap_or_an_overlap)
{
    move_to(10);
    settle();
    cr_assert(columns_of(TERRAIN) == 0x1 && columns_of(HORIZON) == 0xE);
    move_to(12);
    while (!roost_frame_within(streamer(), 0)->is_settled) {
        roost_run_jobs(streamer(), 1);
        cr_assert(!(columns_of(TERRAIN) & columns_of(HORIZON)) &&
                  ((columns_of(TERRAIN) | columns_of(HORIZON)) & 0xF) == 0xF);
    }
    cr_assert(columns_of(TERRAIN) == 0x4 && columns_of(HORIZON) == 0x3B && opens_of(HORIZON_FILE) == 1);
    roost_focus(streamer(), NULL, NULL);
    roost_trim(streamer());
    settle();
    cr_assert(!gpu.live[HORIZON] && !gpu.live[MESH] && !host.message_count);
}

Test(streamed_horizon, it_follows_its_radius_and_leaves_out_a_tile_that_the_host_holds)
{
    completed(ask_tile(12, 10));
    move_to(10);
    set("horizon_radius", "32");
    settle();
    cr_assert_eq(columns_of(HORIZON), 0x3FA);
    set("horizon_radius", "0");
    settle();
    cr_assert_eq(columns_of(HORIZON), 0x2);
}

Test(streamed_horizon, a_refused_one_is_created_later)
{
    move_to(10);
    settle();
    gpu.answers[HORIZON] = ROOST_NOT_NOW;
    move_to(11);
    frames(20);
    gpu.answers[HORIZON] = ROOST_OK;
    settle();
    cr_assert_eq(columns_of(HORIZON), 0x1D);
}

Test(streamed_horizon, a_damaged_file_costs_only_the_horizon_until_it_is_forgotten)
{
    file_at(HORIZON_FILE)->bytes.size = 30;
    move_to(10);
    settle();
    cr_assert(gpu.live[TERRAIN] && !gpu.live[HORIZON] && count_messages(ROOST_LOG_ERROR, ".wdl") == 1);
    put_file(HORIZON_FILE, gen_wdl(&map, flat_ground, NULL, NULL));
    roost_forget(streamer(), HORIZON_FILE, NULL);
    settle();
    cr_assert_eq(columns_of(HORIZON), 0xE);
}

Test(streamed_horizon, a_tile_that_the_renderer_failed_is_made_again_when_there_is_more_room)
{
    gpu.answers[MESH] = ROOST_NO_MEMORY;
    move_to(10);
    settle();
    gpu.answers[MESH] = ROOST_OK;
    set("memory_mb", "1024");
    settle();
    cr_assert_eq(columns_of(HORIZON) | 0x1, 0xF);
}
