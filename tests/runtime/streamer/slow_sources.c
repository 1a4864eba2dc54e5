/* Reads that hang. What is held up runs into the timeout. */
#include "runtime/host/host.h"

#include <stdatomic.h>

#include <sched.h>

#define SLOW "slow.blp"

HOST_SUITE(slow_sources);

static void expect_a_hung_read_to_hold_up_nothing_else(void)
{
    put_raw_texture(SLOW, 4);
    file_at(SLOW)->is_blocked = true;
    roost_request slow = ask_texture(SLOW);
    for (; !is_reader_blocked(); sched_yield())
        frame();
    roost_request tree = ask_model(TREE);
    for (; !event_of(tree); sched_yield())
        frame();
    cr_assert(event_of(tree)->type == ROOST_EVENT_COMPLETE && !event_of(slow));
    unblock_files();
    completed(slow);
}

Test(slow_sources, a_hung_read_holds_up_nothing_else_by_default)
{
    set("workers", "auto");
    set("worker_priority", "auto");
    expect_a_hung_read_to_hold_up_nothing_else();
    cr_assert(stats()->spare_workers == 16 && stats()->workers <= 8);
}

Test(slow_sources, a_hung_read_holds_up_nothing_else_with_one_worker_and_a_spare)
{
    set("workers", "1");
    set("spare_workers", "1");
    expect_a_hung_read_to_hold_up_nothing_else();
    cr_assert(stats()->spare_workers == 1 && stats()->workers == 1);
}

static atomic_uint highest_thread;

static void note_thread(void *user, const roost_span *span)
{
    (void)user;
    for (unsigned seen = highest_thread;
         span->thread > seen && !atomic_compare_exchange_weak(&highest_thread, &seen, span->thread);) {
    }
}

Test(slow_sources, no_span_has_a_thread_above_the_workers_that_its_host_is_told_of)
{
    host.desc.span_begin = host.desc.span_end = note_thread;
    set("workers", "1");
    set("spare_workers", "1");
    expect_a_hung_read_to_hold_up_nothing_else();
    cr_assert(highest_thread == 2 && stats()->workers == 2);
}

Test(slow_sources, a_host_that_names_its_workers_gets_no_spares_unasked)
{
    set("workers", "1");
    cr_assert(stats()->workers == 1 && stats()->spare_workers == 0);
}

Test(slow_sources, without_workers_there_are_no_spares)
{
    set("spare_workers", "8");
    cr_assert_eq(stats()->workers, 0);
}
