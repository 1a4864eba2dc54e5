/* Work of the host's own on Roost's pool. */
#include "runtime/host/host.h"

#include <sched.h>
#include <stdatomic.h>

HOST_SUITE(host_jobs);

static atomic_uint runs;
static atomic_bool has_returned;
static unsigned finishes;
static roost_code finish_code;

static roost_code read_bark(void *user, roost_job *job, roost_error *error)
{
    (void)user;
    void *bytes;
    size_t size;
    runs++;
    roost_job_free(job, roost_job_alloc(job, 100));
    roost_job_free(job, NULL);
    roost_code code = roost_job_read(job, "BARK.blp", &bytes, &size, error);
    REQUIRE(code ? !bytes && !size : size == file_at(BARK)->bytes.size && (uintptr_t)bytes % 16 == 0);
    roost_job_set_result(job, bytes);
    return code;
}

static roost_code finish_in_three_steps(void *user, void *result)
{
    (void)user;
    REQUIRE(is_main_thread() && memcmp(result, "BLP2", 4) == 0);
    return ++finishes < 3 ? ROOST_NOT_NOW : finish_code;
}

Test(host_jobs, run_on_a_worker_and_keep_their_memory_until_released)
{
    set("workers", "1");
    uint64_t before = stats()->memory_bytes;
    const roost_event *event = completed(ask_job((roost_job_desc){.run = read_bark, .user = &before}));
    cr_assert(event->user == &before && !opens_on_main_thread());
    cr_assert_str_eq(event->path, "job");
    cr_assert_arr_eq(event->job_result, "BLP2", 4);
    release(event->request);
    settle();
    cr_assert_eq(stats()->memory_bytes, before);
}

Test(host_jobs, each_step_of_a_finish_costs_a_build_permit)
{
    set("permits_build", "1");
    roost_request job = ask_job((roost_job_desc){.run = read_bark, .finish = finish_in_three_steps});
    frames(3);
    cr_assert(finishes == 2 && roost_get_status(streamer(), job)->stage == ROOST_STAGE_BUILDING);
    completed(job);
    cr_assert_eq(finishes, 3);
}

Test(host_jobs, a_release_stops_the_finish)
{
    set("permits_build", "1");
    roost_request job = ask_job((roost_job_desc){.run = read_bark, .finish = finish_in_three_steps});
    frames(2);
    release(job);
    settle();
    cr_assert(finishes == 1 && event_of(job)->type == ROOST_EVENT_CANCELLED);
}

Test(host_jobs, fail_with_their_name_and_the_cause)
{
    roost_job_desc desc = {.name = "terrain", .run = read_bark, .finish = finish_in_three_steps};
    finish_code = ROOST_CORRUPT;
    expect_failed(ask_job(desc), ROOST_CORRUPT, "terrain: finish");
    file_at(BARK)->failure = ROOST_IO_ERROR;
    expect_failed(ask_job(desc), ROOST_IO_ERROR, "terrain: bark.blp");
    cr_assert_eq(finishes, 3);
}

static roost_code spin_until_cancelled(void *user, roost_job *job, roost_error *error)
{
    (void)user;
    (void)error;
    runs++;
    while (roost_job_proceed(job))
        sched_yield();
    has_returned = true;
    return ROOST_CANCELLED;
}

static void require_returned(const roost_event *event)
{
    REQUIRE(event->type == ROOST_EVENT_CANCELLED && has_returned);
}

static roost_request start_spinning(void)
{
    set("workers", "1");
    host.on_event = require_returned;
    roost_request job = ask_job((roost_job_desc){.run = spin_until_cancelled});
    frame();
    while (!runs)
        sched_yield();
    return job;
}

Test(host_jobs, the_event_of_a_cancel_comes_after_run_has_returned)
{
    release(start_spinning());
    settle();
    cr_assert(host.event_count == 1 && !host.message_count);
}

Test(host_jobs, destroying_cancels_one_that_runs)
{
    start_spinning();
    cr_assert(host_stop() == 0 && host.event_count == 1);
}

Test(host_jobs, one_that_is_cancelled_in_the_queue_never_runs)
{
    roost_request job = ask_job((roost_job_desc){.run = read_bark});
    roost_frame(streamer());
    release(job);
    settle();
    cr_assert(!runs && event_of(job)->type == ROOST_EVENT_CANCELLED);
}

static roost_code take_memory(void *size, roost_job *job, roost_error *error)
{
    (void)error;
    runs++;
    for (unsigned i = 0; i < 40; i++)
        if (!roost_job_alloc(job, *(size_t *)size / 40))
            return ROOST_NO_MEMORY;
    return ROOST_OK;
}

Test(host_jobs, one_that_is_refused_memory_runs_again_when_there_is_room)
{
    set("memory_mb", "4");
    host.on_event = release_at_once;
    size_t size = 5 * MB / 2;
    ask_job((roost_job_desc){.run = take_memory, .user = &size});
    completed(ask_job((roost_job_desc){.run = take_memory, .user = &size}));
    cr_assert(runs >= 3 && count_events(ROOST_EVENT_COMPLETE) == 2 && stats()->peak_memory_bytes <= 4 * MB);
}

Test(host_jobs, one_that_can_never_fit_fails_by_the_name_of_the_setting)
{
    size_t sizes[] = {5 * MB, SIZE_MAX};
    set("memory_mb", "4");
    for (unsigned i = 0; i < 2; i++)
        expect_failed(ask_job((roost_job_desc){.run = take_memory, .user = &sizes[i]}), ROOST_NO_MEMORY,
                      "memory_mb");
}

static bool count_path(void *count, const char *path)
{
    *(unsigned *)count += strncmp(path, "rocks/", 6) == 0 ? 1 : 100;
    return true;
}

static roost_code list_rocks(void *count, roost_job *job, roost_error *error)
{
    return roost_job_list(job, "Rocks", count_path, count, error);
}

Test(host_jobs, can_list_a_folder)
{
    unsigned count = 0;
    put_model("rocks/a.m2", gen_static_model(264, BARK, 1));
    completed(ask_job((roost_job_desc){.run = list_rocks, .user = &count}));
    cr_assert_eq(count, 2);
}

static roost_code finish_when_told(void *user, void *result)
{
    (void)user;
    (void)result;
    finishes++;
    return finish_code;
}

Test(host_jobs, a_finish_that_asks_for_the_next_frame_is_called_once_a_frame_and_holds_up_nothing)
{
    finish_code = ROOST_NEXT_FRAME;
    roost_request jobs[10];
    for (unsigned i = 0; i < GEN_COUNT(jobs); i++)
        jobs[i] = ask_job((roost_job_desc){.run = read_bark, .finish = finish_when_told});
    roost_request tile = place(1, TREE);
    frame();
    for (unsigned i = 1; i < 8; i++)
        cr_assert(!frame()->is_settled && finishes == i * GEN_COUNT(jobs));
    cr_assert(event_of(tile) && !event_of(jobs[0]));
    cr_assert_eq(roost_get_status(streamer(), jobs[0])->waits_for, ROOST_WAIT_FRAME);
    cr_assert_eq(roost_finish(streamer(), ROOST_OFF), ROOST_NOT_NOW);
    release(jobs[1]);
    finish_code = ROOST_OK;
    completed(jobs[0]);
}

Test(host_jobs, the_renderer_may_ask_for_the_next_frame_too)
{
    roost_request tile = place(1, TREE, BIRD);
    for (call_kind kind = 0; kind < CALL_KINDS; kind++)
        gpu.answers[kind] = ROOST_NEXT_FRAME;
    static const call_kind order[] = {MESH, TEXTURE, MESH_SLICE, TEXTURE_SLICE, BATCH, GROUP, INSTANCE};
    for (unsigned i = 0; i < GEN_COUNT(order); i++) {
        frames(10);
        gpu.answers[order[i]] = ROOST_OK;
    }
    cr_assert(completed(tile)->report->placements.materialized == 2 && !host.message_count);
}
