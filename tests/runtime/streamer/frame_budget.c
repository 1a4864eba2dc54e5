/* The frame's limits, on a clock that only the renderer moves. */
#include "runtime/host/host.h"

HOST_SUITE(frame_budget);

/* The next frames use most of their time, and no more. */
static void expect_full_frames(unsigned count, double budget_ms)
{
    while (count--) {
        const roost_frame_report *report = frame();
        cr_assert(report->elapsed_ms <= budget_ms && report->elapsed_ms >= 0.85 * budget_ms, "%g ms of %g",
                  report->elapsed_ms, budget_ms);
        cr_assert_eq(report->limit, ROOST_WAIT_TIME);
    }
}

/* Many more batches of 10 than a test waits for, at 20 us each. */
static void start_batches(void)
{
    set("budget_ms", "1");
    set("static_batch_limit", "10");
    gpu.fixed_ns[BATCH] = 10 * US;
    gpu.unit_ns[BATCH] = US;
    place(50000, TREE);
    while (gpu.calls[BATCH] < 100)
        frame();
}

/* Work in all four lanes, for a good many frames. */
static void start_every_lane(void)
{
    set("static_batch_limit", "1");
    roost_request old = completed(place(100, TREE))->request;
    put_raw_texture("large.blp", 1024);
    place(100, TREE);
    ask_texture("large.blp");
    roost_frame(streamer());
    roost_run_jobs(streamer(), UINT32_MAX);
    release(old);
    for (unsigned i = 0; i < 100; i++)
        roost_set_priority(streamer(), ask_model(TREE), -1);
}

Test(frame_budget, each_lane_keeps_to_its_permits)
{
    start_every_lane();
    set("permits_mailbox", "4");
    set("permits_upload", "1");
    set("permits_build", "2");
    set("permits_release", "3");
    frames(2);
    for (unsigned i = 0; i < 10; i++) {
        const roost_frame_report *report = frame();
        cr_assert_arr_eq(report->steps, ((uint32_t[]){4, 1, 2, 3}), sizeof report->steps);
        cr_assert(report->limit == ROOST_WAIT_PERMITS && report->instances == 2 && !report->is_settled);
    }
}

Test(frame_budget, without_time_a_frame_does_one_step_and_no_lane_starves)
{
    unsigned totals[ROOST_LANE_COUNT] = {0};
    start_every_lane();
    for (unsigned i = 0; i < 80; i++) {
        const uint32_t *steps = roost_frame_within(streamer(), i % 2 ? 0 : -5)->steps;
        cr_assert_eq(steps[0] + steps[1] + steps[2] + steps[3], 1);
        for (unsigned lane = 0; lane < ROOST_LANE_COUNT; lane++)
            totals[lane] += steps[lane];
    }
    for (unsigned lane = 0; lane < ROOST_LANE_COUNT; lane++)
        cr_assert_geq(totals[lane], 15, "lane %u", lane);
}

Test(frame_budget, a_renderer_slower_than_the_whole_budget_still_gets_everything)
{
    for (unsigned kind = 0; kind < CALL_KINDS; kind++)
        gpu.fixed_ns[kind] = 5000 * US;
    gpu.destroy_ns = 5000 * US;
    roost_request tile = place(5, TREE, BIRD, "absent.m2");
    while (!event_of(tile))
        cr_assert_leq(frame()->elapsed_ms, 30);
    cr_assert(placed(BATCH, TREE) == 5 && gpu.live[INSTANCE] == 5);
}

Test(frame_budget, uploads_keep_to_upload_mb_and_use_it)
{
    set("upload_mb", "0.25");
    put_raw_texture("large.blp", 1024);
    roost_request texture = ask_texture("large.blp");
    frame();
    for (unsigned i = 0; i < 15; i++) {
        const roost_frame_report *report = frame();
        cr_assert(report->uploaded_bytes == MB / 4 && report->limit == ROOST_WAIT_UPLOAD_BYTES &&
                  report->limited_lane == ROOST_LANE_UPLOAD);
    }
    completed(texture);
    cr_assert_eq(stats()->uploaded_bytes, 4 * MB);
}

Test(frame_budget, an_upload_that_cannot_be_sliced_goes_alone)
{
    host.renderer.fill_texture = NULL;
    set("upload_mb", "0.01");
    put_raw_texture("a.blp", 128);
    put_raw_texture("b.blp", 128);
    ask_texture("a.blp");
    ask_texture("b.blp");
    frame();
    cr_assert_eq(frame()->uploaded_bytes, 65536);
    cr_assert_eq(frame()->uploaded_bytes, 65536);
}

Test(frame_budget, only_what_is_predicted_to_fit_starts)
{
    start_batches();
    expect_full_frames(20, 1);
    cr_assert_eq(frame()->limited_lane, ROOST_LANE_BUILD);
}

Test(frame_budget, follows_a_renderer_that_turns_ten_times_slower_and_faster)
{
    start_batches();
    set("budget_ms", "2");
    gpu.fixed_ns[BATCH] *= 10;
    gpu.unit_ns[BATCH] *= 10;
    frames(3);
    expect_full_frames(10, 2);
    gpu.fixed_ns[BATCH] /= 10;
    gpu.unit_ns[BATCH] /= 10;
    frames(3);
    expect_full_frames(10, 2);
}

static roost_code preempt_once(call_kind kind)
{
    (void)kind;
    host.now_ns += 50000 * US;
    gpu.on_call = NULL;
    return ROOST_OK;
}

Test(frame_budget, one_preempted_step_spoils_only_its_own_frame)
{
    start_batches();
    gpu.on_call = preempt_once;
    cr_assert_gt(frame()->elapsed_ms, 50);
    expect_full_frames(10, 1);
}

Test(frame_budget, each_frame_can_have_its_own)
{
    static const double budgets[] = {0.3, 4, 1, 0.5, 8, 0.25};
    start_batches();
    for (unsigned i = 0; i < GEN_COUNT(budgets); i++) {
        double elapsed_ms = roost_frame_within(streamer(), budgets[i])->elapsed_ms;
        cr_assert(elapsed_ms <= budgets[i] && elapsed_ms >= 0.85 * budgets[i], "%g", elapsed_ms);
    }
    expect_full_frames(1, 1);
}

Test(frame_budget, off_leaves_only_the_permits)
{
    start_batches();
    set("budget_ms", "off");
    set("permits_build", "1000");
    const roost_frame_report *report = frame();
    cr_assert(report->elapsed_ms == 20 && report->limit == ROOST_WAIT_PERMITS);
}

Test(frame_budget, timing_never_changes_static_batches)
{
    static const char *const budgets[] = {"off", "1", "0.01"};
    set("static_batch_limit", "100");
    gpu.unit_ns[BATCH] = 7 * US;
    for (unsigned i = 0; i < GEN_COUNT(budgets); i++) {
        set("budget_ms", budgets[i]);
        completed(place(1030, TREE));
        cr_assert_eq(gpu.live[BATCH], 11);
        for (unsigned serial = 0; serial < 11; serial++)
            cr_assert_eq(live_one(BATCH, serial)->batch.count, serial < 10 ? 100 : 30);
        host_stop();
    }
}

Test(frame_budget, animated_slices_shrink_to_fit)
{
    set("budget_ms", "1");
    set("animated_batch_limit", "4096");
    gpu.fixed_ns[GROUP] = 5 * US;
    gpu.fixed_ns[INSTANCE] = 10 * US;
    place(3000, BIRD);
    while (gpu.live[INSTANCE] < 300)
        cr_assert_leq(frame()->elapsed_ms, 1.1);
    expect_full_frames(20, 1);
}

Test(frame_budget, a_tile_of_100000_placements_comes_and_goes_in_bounded_steps)
{
    set("budget_ms", "1");
    gpu.unit_ns[BATCH] = 200;
    gpu.destroy_ns = 100 * US;
    roost_request tile = place(100000, TREE);
    for (const roost_frame_report *report; !(report = frame())->is_settled;)
        cr_assert(report->elapsed_ms <= 1 && report->instances <= 5000);
    cr_assert(placed(BATCH, TREE) == 100000 &&
              gpu.most_units[BATCH] == (uint32_t)host.settings.static_batch_limit);
    release(tile);
    cr_assert_eq(placed(BATCH, TREE), 100000);
    while (gpu.live[BATCH])
        cr_assert_leq(frame()->elapsed_ms, 1);
}

Test(frame_budget, a_texture_of_2048_pixels_goes_in_bounded_steps)
{
    set("budget_ms", "1");
    gpu.fixed_ns[TEXTURE_SLICE] = 3 * US;
    gpu.unit_ns[TEXTURE_SLICE] = 1;
    put_raw_texture("large.blp", 2048);
    roost_request texture = ask_texture("large.blp");
    frames(3);
    expect_full_frames(10, 1);
    cr_assert_eq(made_of(completed(texture)->texture)->filled, 16 * MB);
    cr_assert_leq(gpu.most_units[TEXTURE_SLICE], MB / 4);
}

Test(frame_budget, slices_have_a_largest_size_even_without_a_budget)
{
    set("budget_ms", "off");
    set("upload_mb", "off");
    put_raw_texture(BARK, 1024);
    put_large_model("large.m2", 20000);
    completed(ask_model("large.m2"));
    cr_assert_eq(gpu.most_units[MESH_SLICE], ROOST_MAX_SLICE_BYTES);
    cr_assert_eq(gpu.most_units[TEXTURE_SLICE], ROOST_MAX_SLICE_BYTES);
}

Test(frame_budget, an_idle_frame_allocates_nothing_and_reads_no_clock)
{
    put_file(MAP_FILE, gen_wdt(&(gen_map){0}));
    roost_focus_desc focus = {.size = sizeof focus, .map = MAP};
    roost_focus(streamer(), &focus, NULL);
    completed(place(1000, TREE, BIRD));
    uint64_t allocations = stats()->allocations;
    uint64_t clock_reads = host.clock_reads;
    for (unsigned i = 0; i < 100; i++) {
        roost_focus(streamer(), &focus, NULL);
        const roost_frame_report *report = frame();
        cr_assert(report->is_settled && report->limit == ROOST_WAIT_NOTHING && report->elapsed_ms == 0);
    }
    cr_assert(stats()->allocations == allocations && host.clock_reads == clock_reads);
}
