/* Failures that may pass. */
#include "runtime/host/host.h"

#include <poll.h>

#define WALKER "walker.m2"
#define WALK_FILE "walker0004-00.anim"
#define TILE_FILE "world/maps/vale/vale_1_1.adt"
#define MS (1000 * US)

static void set_up(void)
{
    host_set_up();
    put_model(WALKER, gen_full_model(264));
    put_file("hut.wmo", gen_wmo(&(gen_building){.doodads = GEN_ITEMS(gen_doodad, {.path = TREE})}));
    put_tile((gen_tile){1, 1, .buildings = GEN_ITEMS(gen_placement, {.path = "hut.wmo", .id = 3})});
}

TestSuite(retries, .init = set_up, .fini = host_tear_down, .timeout = 120);

static void fail_reads(const char *path, unsigned count)
{
    file_at(path)->passing_failures = count;
}

Test(retries, nothing_is_shown_without_a_file_whose_read_failed_a_few_times)
{
    static const char *const files[] = {TILE_FILE, "hut.wmo", TREE, "tree00.skin", BARK};
    for (unsigned i = 0; i < GEN_COUNT(files); i++) {
        fail_reads(files[i], 3);
        cr_assert_eq(completed(ask_tile(1, 1))->report->placements.materialized, 1, "%s", files[i]);
        cr_assert(live_one(BATCH, 0)->batch.asset->textures[0] && !host.message_count, "%s", files[i]);
        cr_assert_eq(file_at(files[i])->passing_failures, 0);
        host_stop();
        host.event_count = 0;
    }
}

Test(retries, an_anim_file_is_read_again_too)
{
    fail_reads(WALK_FILE, 3);
    const roost_model *model = completed(ask_with_all_sequences(WALKER))->asset->model;
    for (uint32_t i = 0; i < model->sequence_count; i++)
        cr_assert_eq(roost_model_sequence_state(model, i), ROOST_OK);
    cr_assert_eq(opens_of(WALK_FILE), 4);
}

Test(retries, they_back_off_by_the_streamers_clock_and_the_last_failure_stands)
{
    static const uint64_t delays[] = {20 * MS, 100 * MS, 500 * MS};
    file_at(BARK)->failure = ROOST_IO_ERROR;
    roost_request tile = place(1, TREE);
    frames(20);
    for (unsigned i = 0; i < GEN_COUNT(delays); i++) {
        host.now_ns += delays[i] - 1;
        frames(5);
        cr_assert(opens_of(BARK) == i + 1 && !frame()->is_settled && !gpu.live[BATCH] && !host.message_count);
        const roost_status *status = roost_get_status(streamer(), tile);
        cr_assert(status->waits_for == ROOST_WAIT_FILE && strcmp(status->path, BARK) == 0);
        host.now_ns++;
        frames(5);
    }
    cr_assert(frame()->is_settled && opens_of(BARK) == 4 && gpu.live[BATCH]);
    cr_assert_eq(count_messages(ROOST_LOG_ERROR, BARK), 1);
}

Test(retries, a_release_ends_the_wait)
{
    fail_reads(BARK, 1);
    roost_request texture = ask_texture(BARK);
    frames(5);
    release(texture);
    frames(2);
    cr_assert(frame()->is_settled && event_of(texture)->type == ROOST_EVENT_CANCELLED && opens_of(BARK) == 1);
}

Test(retries, so_does_destroying_the_streamer)
{
    fail_reads(WALK_FILE, 1);
    ask_with_all_sequences(WALKER);
    frames(20);
    cr_assert(opens_of(WALK_FILE) == 1 && host_stop() == 0);
}

static bool refuses_large_block;

static void *refusing_alloc(void *user, size_t size)
{
    (void)user;
    bool is_refused = refuses_large_block && size > MB;
    refuses_large_block &= !is_refused;
    return is_refused ? NULL : malloc(size);
}

static void plain_free(void *user, void *block, size_t size)
{
    (void)user;
    (void)size;
    free(block);
}

Test(retries, so_is_a_file_that_the_allocator_had_no_room_for)
{
    host.desc.allocator = &(roost_allocator){sizeof(roost_allocator), NULL, refusing_alloc, plain_free};
    put_raw_texture(BARK, 512);
    refuses_large_block = true;
    completed(ask_texture(BARK));
    cr_assert_not(refuses_large_block);
}

Test(retries, finish_waits_for_them_on_the_real_clock_and_does_not_on_the_hosts)
{
    for (unsigned i = 0; i < 4; i++) {
        set("workers", i % 2 ? "1" : "0");
        host.desc.clock_ns = i < 2 ? host.desc.clock_ns : NULL;
        fail_reads(BARK, 1);
        roost_request texture = ask_texture(BARK);
        cr_assert_eq(roost_finish(streamer(), ROOST_OFF), ROOST_OK);
        cr_assert_eq(event_of(texture)->type, ROOST_EVENT_COMPLETE);
        host_stop();
    }
}

/* A lost wake-up hangs it, and a host that is never let sleep makes thousands of frames. */
Test(retries, a_sleeping_host_is_woken_when_one_is_due_and_not_before)
{
    host.desc.clock_ns = NULL;
    for (unsigned i = 0; i < 2; i++) {
        set("workers", i ? "2" : "0");
        fail_reads(BARK, 2);
        host.event_count = host.frame_count = 0;
        roost_request texture = ask_texture(BARK);
        while (!event_of(texture)) {
            poll(&(struct pollfd){.fd = roost_wake_fd(streamer()), .events = POLLIN}, 1, -1);
            frame();
        }
        cr_assert_eq(event_of(texture)->type, ROOST_EVENT_COMPLETE);
        cr_assert(i || host.frame_count < 50); /* a preempted worker may wake the host any number of times */
        host_stop();
    }
}
