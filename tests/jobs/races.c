/* The main thread against a thread that runs jobs, with one stopped at each of its instructions in turn.
 * A main thread that waited for the other, or took its lock, would hang here. */
#include "fixture.h"
#include "preempt.h"

TestSuite(races, .fini = close_pool, .timeout = 120, .disabled = !CAN_PREEMPT);

static unsigned instruction;

static void flush_second_job(void)
{
    submit(1, 0);
    rst_pool_flush(pool);
}

static void run_one_job(void)
{
    rst_pool_run(pool, 1);
}

static void take_results_and_arm(void)
{
    while (rst_pool_take_result(pool)) {
    }
    rst_pool_arm_host_wake(pool);
}

static void preempt_worker(rst_job *job, rst_worker *worker)
{
    (void)job;
    (void)worker;
    uv_sem_post(&started);
    uv_sem_wait(&gate);
    preempt_after(instruction, flush_second_job);
}

Test(races, a_worker_on_its_way_to_sleep_misses_no_flush)
{
    open_pool(1, false);
    probes[0].job.run = preempt_worker;
    for (instruction = 1;; instruction++) {
        rst_pool_submit(pool, &probes[0].job, 0);
        rst_pool_flush(pool);
        uv_sem_wait(&started);
        uv_sem_post(&gate);
        await_sleeping_workers(1);
        if (!was_preempted())
            break;
        cr_assert_eq(probes[1].runs, instruction, "lost at instruction %u", instruction);
        collect_until(0);
    }
    cr_assert_gt(instruction, 50);
}

/* The host is woken for a result that it has not taken, and can sleep again once it has. */
static void expect_wake_for_what_is_left(void)
{
    cr_assert(!rst_pool_pending(pool) || is_ringing(), "lost at instruction %u", instruction);
    take_results_and_arm();
    cr_assert(!rst_pool_pending(pool) && !is_ringing(), "left over at instruction %u", instruction);
}

Test(races, a_frame_in_the_middle_of_a_post_loses_no_result_and_no_wake_up)
{
    open_pool(0, false);
    rst_pool_arm_host_wake(pool);
    for (instruction = 1;; instruction++) {
        flush_second_job();
        preempt_after(instruction, take_results_and_arm);
        run_one_job();
        if (!was_preempted())
            break;
        expect_wake_for_what_is_left();
    }
    cr_assert_gt(instruction, 50);
}

Test(races, a_post_in_the_middle_of_a_frame_loses_no_result_and_no_wake_up)
{
    open_pool(0, false);
    rst_pool_arm_host_wake(pool);
    for (instruction = 1;; instruction++) {
        submit(0, 0);
        flush_second_job();
        run_one_job();
        preempt_after(instruction, run_one_job);
        take_results_and_arm();
        if (!was_preempted())
            break;
        expect_wake_for_what_is_left();
    }
    cr_assert_gt(instruction, 50);
}

/* A host's job system makes one call for each job that a flush announced, and no more. */
static void expect_no_job_stranded(void)
{
    take_results_and_arm();
    cr_assert_eq(rst_pool_pending(pool), 0, "stranded at instruction %u", instruction);
}

static void race_beside_a_queued_job(void (*preempted)(void), void (*other_thread)(void))
{
    open_pool(0, false);
    for (instruction = 1;; instruction++) {
        submit(0, 0);
        rst_pool_flush(pool);
        preempt_after(instruction, other_thread);
        preempted();
        if (!was_preempted())
            break;
        run_one_job();
        expect_no_job_stranded();
    }
    cr_assert_gt(instruction, 50);
}

Test(races, a_call_in_the_middle_of_a_flush_runs_the_job_that_it_was_made_for)
{
    race_beside_a_queued_job(flush_second_job, run_one_job);
}

Test(races, a_flush_in_the_middle_of_a_call_strands_no_job)
{
    race_beside_a_queued_job(run_one_job, flush_second_job);
}

Test(races, a_call_in_the_middle_of_a_cancel_strands_no_job)
{
    open_pool(0, false);
    for (instruction = 1;; instruction++) {
        submit(0, 0);
        submit(2, 1);
        rst_pool_flush(pool);
        preempt_after(instruction, run_one_job);
        rst_pool_cancel(pool, &probes[0].job);
        flush_second_job();
        if (!was_preempted())
            break;
        run_one_job();
        run_one_job();
        expect_no_job_stranded();
    }
    cr_assert_gt(instruction, 20);
}
