/* `memory_mb`, the cache, and the host's allocator. */
#include "resources/cache.h"
#include "runtime/host/host.h"

HOST_SUITE(streamer_memory);

static const char *const names[] = {"a.blp", "b.blp", "c.blp", "d.blp", "e.blp", "f.blp", "g.blp", "h.blp"};

/* A megabyte each. */
static void put_textures(void)
{
    for (unsigned i = 0; i < GEN_COUNT(names); i++)
        put_raw_texture(names[i], 512);
}

static void use_once(roost_request request)
{
    release(completed(request)->request);
    settle();
}

Test(streamer_memory, twice_the_cap_streams_through_it_with_one_worker_or_several)
{
    put_textures();
    put_large_model("large.m2", 20000);
    set("memory_mb", "4");
    for (unsigned round = 0; round < 2; round++) {
        set("workers", round ? "4" : "1");
        for (unsigned i = 0; i < GEN_COUNT(names); i++)
            ask_texture(names[i]);
        completed(place(100, "large.m2", TREE));
        cr_assert(gpu.live[TEXTURE] == 9 && placed(BATCH, NULL) == 200 && !host.message_count);
        cr_assert(stats()->peak_memory_bytes <= 4 * MB && stats()->memory_bytes < MB / 2);
        host_stop();
    }
}

Test(streamer_memory, urgent_work_gets_the_room_first)
{
    put_textures();
    set("memory_mb", "3");
    for (unsigned i = 0; i < 6; i++)
        ask_texture(names[i]);
    frames(2);
    roost_set_priority(streamer(), ask_texture(names[7]), 50);
    settle();
    cr_assert(gpu.live[TEXTURE] == 7 && strcmp(live_one(TEXTURE, 6)->path, names[7]) != 0 &&
              strcmp(live_one(TEXTURE, 5)->path, names[7]) != 0);
}

Test(streamer_memory, a_new_job_does_not_overtake_one_that_waits_for_room)
{
    put_textures();
    set("memory_mb", "2");
    gpu.answers[TEXTURE] = ROOST_NOT_NOW;
    ask_texture("a.blp");
    ask_texture("b.blp");
    frames(5);
    roost_request small = ask_pixels(BARK);
    frames(5);
    cr_assert_eq(roost_get_status(streamer(), small)->waits_for, ROOST_WAIT_MEMORY);
    gpu.answers[TEXTURE] = ROOST_OK;
    completed(small);
}

Test(streamer_memory, what_can_never_fit_fails_alone_and_loads_under_a_higher_cap)
{
    put_large_model(BIRD, 60000);
    set("memory_mb", "2");
    roost_request model = ask_model(BIRD);
    roost_request tile = place(1, BIRD, TREE);
    expect_failed(model, ROOST_NO_MEMORY, "memory_mb is 2");
    cr_assert(completed(tile)->report->placements.failed == 1 && placed(BATCH, TREE) == 1);
    set("memory_mb", "16");
    completed(ask_model(BIRD));
}

Test(streamer_memory, the_cache_makes_room_and_what_is_in_use_does_not)
{
    put_textures();
    set("memory_mb", "4");
    for (unsigned i = 0; i < 6; i++)
        use_once(ask_pixels(names[i]));
    cr_assert(stats()->textures > 0 && stats()->textures < 4);
    for (unsigned i = 0; i < 3; i++)
        ask_pixels(names[i]);
    expect_failed(ask_pixels(names[7]), ROOST_NO_MEMORY, "memory_mb");
    cr_assert_leq(stats()->peak_memory_bytes, 4 * MB);
}

Test(streamer_memory, lowering_the_cap_empties_the_cache_to_fit)
{
    put_textures();
    for (unsigned i = 0; i < 6; i++)
        use_once(ask_pixels(names[i]));
    set("memory_mb", "3");
    settle();
    cr_assert(stats()->memory_bytes <= 3 * MB && stats()->textures == 2);
}

Test(streamer_memory, a_tile_whose_records_do_not_fit_still_ends)
{
    static roost_placement placements[30000];
    const char *path = TREE;
    for (uint32_t i = 0; i < GEN_COUNT(placements); i++)
        placements[i].identity = (roost_identity){.id = i, .origin = ROOST_ORIGIN_DOODAD};
    set("memory_mb", "4");
    const roost_event *event = completed(ask_placements(
        (roost_placements_desc){0, &path, placements, 1, GEN_COUNT(placements), MAP, .borrow = true}));
    const roost_placement_counts *counts = &event->report->placements;
    cr_assert(counts->failed && counts->materialized + counts->failed == GEN_COUNT(placements));
    cr_assert(count_messages(ROOST_LOG_ERROR, "memory_mb") == 1 && stats()->peak_memory_bytes <= 4 * MB);
    release(event->request);
    settle();
    cr_assert_eq(stats()->placements.failed, 0);
}

Test(streamer_memory, the_cache_evicts_the_least_recently_used_and_counts_what_the_renderer_holds)
{
    put_textures();
    set("cache_mb", "3");
    use_once(ask_texture("a.blp"));
    use_once(ask_texture("b.blp"));
    use_once(ask_texture("a.blp"));
    cr_assert(stats()->cache_bytes >= 2 * MB && stats()->memory_bytes < MB);
    use_once(ask_texture("c.blp"));
    cr_assert(gpu.live[TEXTURE] == 2 && stats()->cache_bytes <= 3 * MB);
    use_once(ask_texture("a.blp"));
    use_once(ask_texture("b.blp"));
    cr_assert(opens_of("a.blp") == 1 && opens_of("b.blp") == 2);
}

Test(streamer_memory, an_unused_model_counts_with_the_textures_that_only_it_holds)
{
    put_raw_texture(BARK, 512);
    roost_request bird = ask_model(BIRD);
    use_once(ask_model(TREE));
    cr_assert_lt(stats()->cache_bytes, MB);
    release(bird);
    cr_assert_gt(stats()->cache_bytes, MB);
    set("cache_mb", "1");
    settle();
    cr_assert(!stats()->cache_bytes && !gpu.live[MESH] && !gpu.live[TEXTURE]);
}

Test(streamer_memory, remembered_failures_are_bounded_and_trimming_drops_them)
{
    char path[32];
    uint64_t empty = stats()->memory_bytes;
    host.on_event = release_at_once;
    for (unsigned i = 0; i < RST_MOST_REMEMBERED_FAILURES + 500; i++) {
        (void)snprintf(path, sizeof path, "absent_%u.blp", i);
        ask_texture(path);
    }
    settle();
    cr_assert_eq(stats()->textures, RST_MOST_REMEMBERED_FAILURES);
    roost_trim(streamer());
    settle();
    cr_assert(!stats()->textures && stats()->memory_bytes == empty);
}

Test(streamer_memory, trimming_keeps_what_is_in_use_and_then_ends)
{
    completed(place(1, TREE));
    use_once(ask_model(BIRD));
    roost_trim(streamer());
    settle();
    cr_assert(stats()->models == 1 && !stats()->cache_bytes && placed(BATCH, TREE) == 1);
    use_once(ask_model(BIRD));
    cr_assert_eq(stats()->models, 2);
}

Test(streamer_memory, forgetting_rereads_and_leaves_what_is_in_use)
{
    roost_error error;
    const roost_asset *old = completed(ask_model(TREE))->asset;
    use_once(ask_model(BIRD));
    cr_assert_eq(roost_forget(streamer(), BARK, NULL), ROOST_OK);
    cr_assert_neq(completed(ask_model(BIRD))->asset->textures[0], old->textures[0]);
    cr_assert_eq(roost_forget(streamer(), NULL, NULL), ROOST_OK);
    cr_assert_neq(completed(ask_model(TREE))->asset, old);
    cr_assert(made_of(old->mesh)->is_live && opens_of(TREE) == 2 && opens_of(BARK) == 3);
    expect_failure(roost_forget(streamer(), "../a.m2", &error), ROOST_INVALID, error, "..");
}

static size_t allocated_bytes;
static unsigned allocations_to_go;
static bool frees_large_blocks_in_frames, is_in_frame;

static void *counted_alloc(void *user, size_t size)
{
    (void)user;
    if (allocations_to_go && !--allocations_to_go)
        return NULL;
    allocated_bytes += size;
    return malloc(size);
}

static void counted_free(void *user, void *block, size_t size)
{
    (void)user;
    frees_large_blocks_in_frames |= is_in_frame && size >= 2 * MB;
    allocated_bytes -= size;
    free(block);
}

static const roost_allocator allocator = {sizeof allocator, NULL, counted_alloc, counted_free};

Test(streamer_memory, the_hosts_allocator_sees_what_is_counted_and_frames_free_no_large_block)
{
    host.desc.allocator = &allocator;
    put_large_model("large.m2", 60000);
    put_raw_texture(BARK, 1024);
    roost_request tile = place(50000, "large.m2");
    for (unsigned i = 0; i < 40; i++) {
        is_in_frame = true;
        roost_frame(streamer());
        is_in_frame = false;
        roost_run_jobs(streamer(), UINT32_MAX);
        cr_assert_eq(allocated_bytes, stats()->memory_bytes);
        if (i == 20)
            release(completed(tile)->request);
    }
    cr_assert(allocated_bytes < MB && !frees_large_blocks_in_frames);
}

static roost_code do_nothing(void *user, roost_job *job, roost_error *error)
{
    (void)user;
    (void)job;
    (void)error;
    return ROOST_OK;
}

static void count_if_made(roost_code code)
{
    REQUIRE(code == ROOST_OK || code == ROOST_NO_MEMORY);
    host.unanswered += code == ROOST_OK;
}

/* Returns the placements that showed. */
static uint64_t load_a_little_of_everything(void)
{
    const char *path = TREE;
    roost_request first;
    count_if_made(roost_request_tile(host.streamer, &(roost_tile_desc){sizeof(roost_tile_desc), .map = MAP},
                                     &first, NULL));
    roost_model_desc model = {sizeof model, "walker.m2", .all_sequences = true};
    roost_job_desc job = {sizeof job, .run = do_nothing};
    roost_placements_desc own = {sizeof own, &path, &(roost_placement){.path_index = 0}, 1,
                                 .placement_count = 1};
    count_if_made(roost_request_model(host.streamer, &model, NULL, NULL));
    count_if_made(roost_request_job(host.streamer, &job, NULL, NULL));
    count_if_made(roost_request_placements(host.streamer, &own, NULL, NULL));
    settle();
    roost_focus(host.streamer, &(roost_focus_desc){sizeof(roost_focus_desc), .map = MAP}, NULL);
    settle();
    roost_release(host.streamer, first);
    settle();
    REQUIRE(!host.unanswered);
    return stats()->placements.materialized;
}

Test(streamer_memory, any_one_allocation_may_be_refused)
{
    gen_tile tile = {.doodads = GEN_ITEMS(gen_placement, {.path = TREE, .id = 1}, {.path = BIRD, .id = 2}),
                     .buildings = GEN_ITEMS(gen_placement, {.path = "hut.wmo", .id = 3})};
    put_tile(tile);
    tile.col = tile.row = 32;
    put_tile(tile);
    put_file(MAP_FILE, gen_wdt(&(gen_map){.tiles[32] = UINT64_C(1) << 32}));
    put_file("hut.wmo", gen_wmo(&(gen_building){.doodads = GEN_ITEMS(gen_doodad, {.path = TREE})}));
    put_model("walker.m2", gen_full_model(264));
    host.desc.allocator = &allocator;
    uint64_t shown = 0;
    for (unsigned refused = 1; !allocations_to_go; refused++) {
        allocations_to_go = refused;
        roost_code code = roost_create(&host.desc, &host.streamer, NULL);
        cr_assert(code == ROOST_OK || code == ROOST_NO_MEMORY);
        shown = code ? 0 : load_a_little_of_everything();
        cr_assert(host_stop() == 0 && !allocated_bytes, "allocation %u", refused);
    }
    cr_assert_eq(shown, 4);
}
