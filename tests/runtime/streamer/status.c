/* "Why is this not visible yet?" */
#include "runtime/host/host.h"

#include <sched.h>

HOST_SUITE(status);

#define expect_status(request, stage, wait, path) check_status(request, stage, wait, path, __LINE__)

static const roost_status *check_status(roost_request request, roost_stage stage, roost_wait wait,
                                        const char *path, int line)
{
    const roost_status *status = roost_get_status(streamer(), request);
    cr_assert(status->stage == stage && status->waits_for == wait && strcmp(status->path, path) == 0,
              "line %d: stage %d, waiting for %s, at \"%s\"", line, status->stage,
              roost_wait_name(status->waits_for), status->path);
    return status;
}

Test(status, follows_a_model_from_the_queue_to_its_event)
{
    host.now_ns = 1000 * US;
    roost_request model = ask_model(TREE);
    host.now_ns += 3000 * US;
    cr_assert_eq(expect_status(model, ROOST_STAGE_QUEUED, ROOST_WAIT_WORKER, TREE)->waited_ms, 3);
    cr_assert(stats()->pending_requests == 1 && stats()->pending_jobs == 1 && stats()->progress == 0);
    frame();
    roost_frame(streamer());
    expect_status(model, ROOST_STAGE_UPLOADING, ROOST_WAIT_WORKER, BARK);
    completed(model);
    host.now_ns += 9000 * US;
    const roost_status *status = expect_status(model, ROOST_STAGE_COMPLETE, ROOST_WAIT_NOTHING, "");
    cr_assert(status->progress == 1 && status->waited_ms == 3);
}

Test(status, a_cached_model_waits_for_the_frame_and_a_failure_for_nothing)
{
    roost_request absent = ask_model("absent.m2");
    completed(ask_model(TREE));
    expect_status(absent, ROOST_STAGE_FAILED, ROOST_WAIT_NOTHING, "");
    cr_assert_eq(roost_get_status(streamer(), ask_model(TREE))->waits_for, ROOST_WAIT_FRAME);
}

Test(status, names_the_file_that_a_tile_waits_for)
{
    set("workers", "1");
    file_at(BARK)->is_blocked = true;
    roost_request tile = place(1, TREE);
    while (!is_reader_blocked()) {
        frame();
        sched_yield();
    }
    frame();
    expect_status(tile, ROOST_STAGE_BUILDING, ROOST_WAIT_FILE, BARK);
}

Test(status, names_the_limit_and_the_lane_that_hold_a_step_up)
{
    completed(ask_model(TREE));
    set("static_batch_limit", "1");
    set("permits_build", "1");
    roost_request tile = place(100, TREE);
    frames(3);
    const roost_status *status = expect_status(tile, ROOST_STAGE_BUILDING, ROOST_WAIT_PERMITS, TREE);
    cr_assert_eq(status->lane, ROOST_LANE_BUILD);
    cr_assert_float_eq(status->progress, 0.02, 0.001);
    cr_assert_float_eq(stats()->progress, 0.02, 0.001);

    set("permits_build", "off");
    gpu.fixed_ns[BATCH] = 1500 * US;
    frame();
    expect_status(tile, ROOST_STAGE_BUILDING, ROOST_WAIT_TIME, TREE);
    gpu.answers[BATCH] = ROOST_NOT_NOW;
    frame();
    expect_status(tile, ROOST_STAGE_BUILDING, ROOST_WAIT_RENDERER, TREE);
}

Test(status, a_texture_waits_for_upload_bytes_with_its_progress)
{
    set("upload_mb", "0.25");
    put_raw_texture("large.blp", 512);
    roost_request texture = ask_texture("large.blp");
    frames(3);
    const roost_status *status =
        expect_status(texture, ROOST_STAGE_UPLOADING, ROOST_WAIT_UPLOAD_BYTES, "large.blp");
    cr_assert_float_eq(status->progress, 0.5, 0.01);
    cr_assert_eq(status->lane, ROOST_LANE_UPLOAD);
}

Test(status, a_texture_waits_for_the_memory_that_another_holds)
{
    set("memory_mb", "12");
    put_raw_texture("a.blp", 1024);
    put_raw_texture("b.blp", 1024);
    put_raw_texture("c.blp", 1024);
    gpu.answers[TEXTURE] = ROOST_NOT_NOW;
    ask_texture("a.blp");
    ask_texture("b.blp");
    roost_request last = ask_texture("c.blp");
    frames(4);
    expect_status(last, ROOST_STAGE_QUEUED, ROOST_WAIT_MEMORY, "c.blp");
    gpu.answers[TEXTURE] = ROOST_OK;
    completed(last);
}

Test(status, overall_progress_only_rises_and_starts_again_with_the_next_load)
{
    set("static_batch_limit", "5");
    for (unsigned round = 0; round < 2; round++) {
        place(40, TREE, BIRD);
        ask_texture("absent.blp");
        place(7, TREE);
        float last = stats()->progress;
        cr_assert_eq(last, 0);
        while (!roost_frame_within(streamer(), 0)->is_settled) {
            roost_run_jobs(streamer(), 1);
            cr_assert(stats()->progress >= last && stats()->progress <= 1);
            last = stats()->progress;
        }
        cr_assert_eq(stats()->progress, 1);
    }
}

Test(status, every_wait_has_its_own_name)
{
    for (int wait = ROOST_WAIT_NOTHING; wait <= ROOST_WAIT_PROVIDER; wait++)
        for (int later = wait + 1; later <= ROOST_WAIT_PROVIDER + 1; later++)
            cr_assert_str_neq(roost_wait_name((roost_wait)wait), roost_wait_name((roost_wait)later));
}
