#include <roost/jobs/staffing.h>

#include <criterion/criterion.h>

#define MS UINT64_C(1000000)
#define TICK (5 * MS)

static rst_staffing staffing = {.workers = 2, .spares = 16, .may_boost = true};
static uint64_t now_ns = 77000 * MS;

static void see(rst_workers_sample sample)
{
    sample.now_ns = now_ns += TICK;
    rst_staffing_update(&staffing, &sample);
}

static void see_for(uint64_t span_ns, rst_workers_sample sample)
{
    for (uint64_t end_ns = now_ns + span_ns; now_ns < end_ns;)
        see(sample);
}

static const rst_workers_sample idle = {0};
static const rst_workers_sample busy = {.cpu_ns = 2 * TICK, .computing = 2, .wants_core = true};
static const rst_workers_sample starved = {.cpu_ns = TICK / 50, .computing = 2, .wants_core = true};

static rst_workers_sample stalled(uint32_t count)
{
    return (rst_workers_sample){.blocked = count, .stalled = count};
}

Test(staffing, fast_reads_and_free_cores_change_nothing)
{
    for (unsigned i = 0; i < 100; i++) {
        see(busy);
        see((rst_workers_sample){.cpu_ns = TICK, .computing = 1, .blocked = 1, .wants_core = true});
        cr_assert(staffing.allowed == 2 && staffing.kept == 2 && !staffing.is_boosted);
    }
}

Test(staffing, each_stalled_job_is_made_up_for_and_no_more_while_the_cores_are_used)
{
    for (uint32_t count = 0; count < 20; count++) {
        rst_workers_sample sample = stalled(count);
        sample.computing = 2;
        see(sample);
        cr_assert_eq(staffing.allowed, count < 16 ? 2 + count : 18);
    }
}

Test(staffing, jobs_that_all_stall_reach_the_limit_in_a_few_samples)
{
    see(idle);
    for (unsigned i = 0; i < 3; i++)
        see(stalled(staffing.allowed));
    cr_assert_eq(staffing.allowed, 18);
    see_for(2000 * MS, stalled(18));
    cr_assert(staffing.allowed == 18 && !staffing.is_boosted);
}

Test(staffing, spares_soon_stop_work_and_end_a_second_later)
{
    see(stalled(18));
    see((rst_workers_sample){.blocked = 10});
    cr_assert_eq(staffing.allowed, 16);
    see_for(40 * MS, busy);
    cr_assert_eq(staffing.allowed, 2);
    see_for(860 * MS, busy);
    cr_assert(staffing.allowed == 2 && staffing.kept == 18);
    see_for(200 * MS, busy);
    cr_assert_eq(staffing.kept, 2);
}

Test(staffing, a_host_that_leaves_a_core_in_each_frame_gets_no_boost)
{
    for (unsigned frame = 0; frame < 100; frame++) {
        see_for(30 * MS, starved);
        see(idle);
        cr_assert_not(staffing.is_boosted);
    }
    for (unsigned frame = 0; frame < 100; frame++) {
        see_for(15 * MS, starved);
        see(busy);
        cr_assert_not(staffing.is_boosted);
    }
}

Test(staffing, two_samples_far_apart_are_no_starvation)
{
    see(starved);
    now_ns += 5000 * MS;
    see(starved);
    cr_assert_not(staffing.is_boosted);
}

static uint64_t starve_and_measure_boost(void)
{
    uint64_t start_ns = now_ns;
    while (!staffing.is_boosted && now_ns < start_ns + 50 * MS)
        see(starved);
    for (start_ns = now_ns; staffing.is_boosted;)
        see(busy);
    return now_ns - start_ns;
}

Test(staffing, a_boost_ends_and_lasts_longer_while_the_host_stays_busy)
{
    static const uint64_t lengths_ms[] = {1000, 2000, 4000, 8000, 8000};
    for (unsigned i = 0; i < 5; i++)
        cr_assert_eq(starve_and_measure_boost(), lengths_ms[i] * MS);
    see_for(8000 * MS, busy);
    cr_assert_eq(starve_and_measure_boost(), 1000 * MS);
}

Test(staffing, a_boost_goes_on_while_boosted_workers_have_to_share_a_core)
{
    see_for(50 * MS, starved);
    for (unsigned i = 0; i < 1000; i++) {
        see((rst_workers_sample){.cpu_ns = TICK / 2, .computing = 2, .wants_core = true});
        cr_assert(staffing.is_boosted);
    }
    see_for(1050 * MS, busy);
    cr_assert_not(staffing.is_boosted);
}

Test(staffing, a_fixed_priority_is_never_boosted)
{
    staffing.may_boost = false;
    cr_assert_eq(starve_and_measure_boost(), 0);
}
