/* The ways of driving a streamer: workers, the host's own threads, roost_finish, and waking a sleeper. */
#include "runtime/host/host.h"

#include <poll.h>
#include <sched.h>
#include <stdatomic.h>
#include <uv.h>

HOST_SUITE(driving);

static bool is_readable(void)
{
    return poll(&(struct pollfd){.fd = roost_wake_fd(streamer()), .events = POLLIN}, 1, 0) == 1;
}

static void frames_until_event(roost_request request)
{
    while (!event_of(request)) {
        poll(&(struct pollfd){.fd = roost_wake_fd(streamer()), .events = POLLIN}, 1, -1);
        frame();
    }
}

Test(driving, frames_go_on_and_other_models_arrive_while_a_read_blocks)
{
    set("workers", "2");
    put_model("slow.m2", gen_static_model(264, BARK, 1));
    file_at("slow.m2")->is_blocked = true;
    roost_request tile = place(3, "slow.m2", TREE, BIRD);
    while (!is_reader_blocked() || !gpu.live[BATCH] || gpu.live[INSTANCE] < 3) {
        frame();
        sched_yield();
    }
    frames_until_event(place(1, TREE));
    frames(100);
    cr_assert(!event_of(tile) && !placed(BATCH, "slow.m2"));
    cr_assert_eq(roost_finish(streamer(), 1), ROOST_NOT_NOW);
    unblock_files();
    cr_assert_eq(completed(tile)->report->placements.materialized, 9);
    cr_assert_eq(opens_on_main_thread(), 0);
}

Test(driving, awaiting_work_sleeps_until_a_frame_has_some)
{
    set("workers", "1");
    roost_request model = ask_model(TREE);
    while (!event_of(model)) {
        cr_assert(roost_await_work(streamer(), ROOST_OFF));
        frame();
    }
    host_stop();
    set("workers", "0");
    cr_assert_not(roost_await_work(streamer(), 0.5));
    ask_model(TREE);
    cr_assert(roost_await_work(streamer(), 0) && is_readable());
    cr_assert_null(roost_wake_handle(streamer()));
}

Test(driving, a_cancel_does_not_wait_for_a_read_that_blocks)
{
    set("workers", "1");
    file_at(TREE)->is_blocked = true;
    roost_request model = ask_model(TREE);
    frame();
    while (!is_reader_blocked())
        sched_yield();
    release(model);
    cr_assert_not(frame()->is_settled);
    cr_assert_eq(event_of(model)->type, ROOST_EVENT_CANCELLED);
    unblock_files();
    settle();
    cr_assert(!stats()->models && !gpu.calls[MESH] && !host.message_count);
}

Test(driving, finish_ignores_the_budget_and_runs_the_jobs_itself)
{
    set("permits_build", "1");
    set("upload_mb", "0.01");
    gpu.fixed_ns[BATCH] = 50000 * US;
    roost_request tile = place(5000, TREE);
    cr_assert_eq(roost_finish(streamer(), 0), ROOST_NOT_NOW);
    cr_assert_eq(roost_finish(streamer(), ROOST_OFF), ROOST_OK);
    cr_assert_eq(placed(BATCH, TREE), 5000);
    release(tile);
    cr_assert(roost_finish(streamer(), ROOST_OFF) == ROOST_OK && !gpu.live[BATCH]);
}

Test(driving, finish_returns_when_only_the_renderer_can_let_it_go_on)
{
    gpu.answers[MESH_SLICE] = ROOST_NOT_NOW;
    roost_request tile = place(1, TREE);
    cr_assert_eq(roost_finish(streamer(), ROOST_OFF), ROOST_NOT_NOW);
    gpu.answers[MESH_SLICE] = ROOST_OK;
    cr_assert(roost_finish(streamer(), ROOST_OFF) == ROOST_OK && event_of(tile));
}

static atomic_uint wakes;

static void count_wake(void *user)
{
    (void)user;
    wakes++;
}

Test(driving, the_descriptor_and_on_wake_tell_of_work_once_until_its_frame)
{
    host.desc.on_wake = count_wake;
    cr_assert(!is_readable() && !wakes);
    roost_request texture = ask_texture(BARK);
    ask_texture("absent.blp");
    cr_assert(is_readable() && wakes == 1);
    roost_frame(streamer());
    cr_assert(!is_readable() && wakes == 1);
    roost_run_jobs(streamer(), 2);
    cr_assert(is_readable() && wakes == 2);
    roost_frame_within(streamer(), 0);
    cr_assert(is_readable() && wakes == 3);
    cr_assert(roost_frame(streamer())->is_settled && !is_readable());
    release(texture);
    roost_trim(streamer());
    cr_assert(is_readable() && wakes == 4);
}

static void on_readable(uv_poll_t *handle, int status, int events)
{
    REQUIRE(status == 0 && events == UV_READABLE);
    if (frame()->is_settled)
        uv_close((uv_handle_t *)handle, NULL);
}

Test(driving, a_libuv_loop_needs_no_frames_of_its_own)
{
    uv_loop_t loop;
    uv_poll_t handle;
    set("workers", "2");
    set("permits_build", "1");
    place(2000, TREE, "absent.m2");
    cr_assert_eq(uv_loop_init(&loop), 0);
    cr_assert_eq(uv_poll_init(&loop, &handle, roost_wake_fd(streamer())), 0);
    uv_poll_start(&handle, UV_READABLE, on_readable);
    uv_run(&loop, UV_RUN_DEFAULT);
    cr_assert(uv_loop_close(&loop) == 0 && placed(BATCH, TREE) == 2000);
}

static void run_one_job(void *own)
{
    roost_run_jobs(own, 1);
}

static uv_thread_t threads[16];
static unsigned thread_count;

static void start_a_thread_for_each(void *user, uint32_t count)
{
    (void)user;
    while (count--)
        REQUIRE(thread_count < 16 && !uv_thread_create(&threads[thread_count++], run_one_job, host.streamer));
}

Test(driving, on_jobs_lets_the_hosts_job_system_run_every_job)
{
    host.desc.on_jobs = start_a_thread_for_each;
    place(2, TREE, BIRD);
    while (!roost_frame(streamer())->is_settled)
        sched_yield();
    cr_assert(thread_count == 4 && stats()->placements.materialized == 4 && !opens_on_main_thread());
    while (thread_count)
        uv_thread_join(&threads[--thread_count]);
}

static _Thread_local const char *open_spans[2];
static _Thread_local unsigned depth;
static atomic_uint model_spans, build_spans;

static void begin_span(void *user, const roost_span *span)
{
    (void)user;
    REQUIRE(depth < 2 && (span->thread == 0) == is_main_thread());
    REQUIRE(strcmp(span->name, "frame") != 0 || (is_main_thread() && !depth));
    open_spans[depth++] = span->name;
    model_spans += !strcmp(span->name, "model") && !strcmp(span->path, TREE);
    build_spans += depth == 2 && !strcmp(span->name, "build") && !strcmp(span->path, TREE);
}

static void end_span(void *user, const roost_span *span)
{
    (void)user;
    REQUIRE(depth && open_spans[--depth] == span->name);
}

Test(driving, spans_nest_on_the_thread_that_works)
{
    set("workers", "1");
    host.desc.span_begin = begin_span;
    host.desc.span_end = end_span;
    release(completed(place(1, TREE))->request);
    roost_trim(streamer());
    settle();
    cr_assert(model_spans == 1 && build_spans == 2 && !depth);
}

Test(driving, destroying_mid_storm_answers_every_request_and_leaks_nothing)
{
    static const char *const workers[] = {"0", "1", "3"};
    put_raw_texture("large.blp", 600);
    set("static_batch_limit", "7");
    for (unsigned steps = 0; steps < 90; steps++) {
        set("workers", workers[steps % 3]);
        place(20, TREE, BIRD, "absent.m2");
        ask_texture("large.blp");
        ask_tile(0, 0);
        for (unsigned i = 0; i < steps && !roost_frame_within(streamer(), 0)->is_settled; i++)
            if (steps % 3 == 0)
                roost_run_jobs(streamer(), 1);
            else
                poll(&(struct pollfd){.fd = roost_wake_fd(streamer()), .events = POLLIN}, 1, -1);
        cr_assert_eq(host_stop(), 0);
        cr_assert_eq(host.unanswered, 0);
        cr_assert_arr_eq(gpu.live, (unsigned[CALL_KINDS]){0}, sizeof gpu.live);
    }
    cr_assert_eq(roost_destroy(NULL), 0);
}

static roost_code refuse_slowly(call_kind kind)
{
    (void)kind;
    host.now_ns += 3000 * US;
    return ROOST_NOT_NOW;
}

Test(driving, finish_returns_when_refusals_use_up_each_frame)
{
    gpu.on_call = refuse_slowly;
    roost_request urgent = ask_model(TREE);
    roost_set_priority(streamer(), urgent, 10);
    roost_request other = ask_model(BIRD);
    frames(10);
    unsigned calls = gpu.calls[MESH] + gpu.calls[TEXTURE];
    cr_assert_eq(roost_finish(streamer(), 200), ROOST_NOT_NOW);
    cr_assert_lt(gpu.calls[MESH] + gpu.calls[TEXTURE] - calls, 10);
    gpu.on_call = NULL;
    cr_assert(completed(urgent) && completed(other));
}
