#include "fixture.h"

#include <sys/eventfd.h>

TestSuite(host_wake, .fini = close_pool, .timeout = 120);

static void produce_result(unsigned index)
{
    submit(index, 0);
    rst_pool_flush(pool);
    rst_pool_run(pool, 1);
}

Test(host_wake, is_silent_until_armed_and_then_signals_for_a_result_that_waits)
{
    open_pool(0, false);
    produce_result(0);
    rst_pool_wake_host(pool);
    cr_assert(!is_ringing() && wakes == 0);
    rst_pool_arm_host_wake(pool);
    cr_assert(is_ringing() && wakes == 1);
}

Test(host_wake, signals_once_for_each_arming)
{
    open_pool(0, false);
    rst_pool_arm_host_wake(pool);
    rst_pool_arm_host_wake(pool);
    cr_assert_not(is_ringing());
    produce_result(0);
    produce_result(1);
    cr_assert(is_ringing() && wakes == 1);
    collect_until(0);
    rst_pool_arm_host_wake(pool);
    cr_assert_not(is_ringing());
    rst_pool_wake_host(pool);
    cr_assert(is_ringing() && wakes == 2);
}

Test(host_wake, waiting_can_time_out)
{
    open_pool(0, false);
    submit(0, 0);
    rst_pool_await(pool, 1);
    cr_assert_not(rst_pool_has_result(pool));
}

Test(host_wake, waiting_lasts_until_there_is_a_result)
{
    open_pool(1, true);
    await_sleeping_workers(1);
    submit(0, 0);
    rst_pool_flush(pool);
    rst_pool_await(pool, -1);
    cr_assert(rst_pool_has_result(pool));
}

/* A signal that is not the pool's shows whether the descriptor was read. */
Test(host_wake, arming_again_makes_no_system_call)
{
    open_pool(1, false);
    rst_pool_arm_host_wake(pool);
    cr_assert_eq(eventfd_write(rst_pool_wake_fd(pool), 1), 0);
    rst_pool_arm_host_wake(pool);
    cr_assert(is_ringing());
}

Test(host_wake, is_silent_once_the_pool_stops)
{
    open_pool(0, false);
    rst_pool_arm_host_wake(pool);
    rst_pool_stop(pool);
    rst_pool_wake_host(pool);
    cr_assert(!is_ringing() && wakes == 0);
}

/* Each round sleeps without a timeout, so a lost signal hangs the test. */
Test(host_wake, no_signal_is_lost_between_racing_workers)
{
    open_pool(3, false);
    for (unsigned round = 0; round < 500; round++) {
        for (unsigned i = 0; i < 3; i++)
            submit(i, 0);
        collect_until(0);
    }
    cr_assert(probes[0].returns == 500 && probes[2].runs == 500);
}

static void on_readable(uv_poll_t *handle, int status, int events)
{
    unsigned *submitted = handle->data;
    cr_assert(status == 0 && events == UV_READABLE);
    for (probe *result; (result = (probe *)rst_pool_take_result(pool)); result->returns++)
        if (*submitted < 300)
            submit((*submitted)++, 0);
    rst_pool_flush(pool);
    rst_pool_arm_host_wake(pool);
    if (!rst_pool_pending(pool))
        uv_close((uv_handle_t *)handle, NULL);
}

Test(host_wake, drives_a_libuv_loop)
{
    uv_loop_t loop;
    unsigned submitted = 0;
    uv_poll_t handle = {.data = &submitted};
    open_pool(2, false);
    cr_assert_eq(uv_loop_init(&loop), 0);
    cr_assert_eq(uv_poll_init(&loop, &handle, rst_pool_wake_fd(pool)), 0);
    uv_poll_start(&handle, UV_READABLE, on_readable);
    rst_pool_arm_host_wake(pool);
    while (submitted < 4)
        submit(submitted++, 0);
    rst_pool_flush(pool);
    uv_run(&loop, UV_RUN_DEFAULT);
    cr_assert_eq(uv_loop_close(&loop), 0);
    for (unsigned i = 0; i < 300; i++)
        cr_assert_eq(probes[i].returns, 1);
}
