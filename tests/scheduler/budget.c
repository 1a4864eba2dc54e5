#include <roost/scheduler/budget.h>

#include <criterion/criterion.h>

#define MS UINT64_C(1000000)

/* A lane with endless work. */
typedef struct load {
    rst_cost cost;
    uint64_t fixed_ns, unit_ns;
    uint32_t least, most; /* 0 for a lane without work */
    bool is_bytes;
    unsigned steps;
} load;

static rst_budget budget;
static rst_limits limits = {MS, RST_UNLIMITED, {RST_UNLIMITED, RST_UNLIMITED, RST_UNLIMITED, RST_UNLIMITED}};
static load loads[RST_LANES];
static uint64_t now_ns;

/* Returns the time that the frame took. */
static uint64_t frame(void)
{
    unsigned ready = 0;
    for (unsigned lane = 0; lane < RST_LANES; lane++)
        ready |= (unsigned)(loads[lane].most > 0) << lane;
    rst_budget_begin(&budget, &limits, now_ns += 16 * MS);
    for (unsigned lane; (lane = rst_budget_next_lane(&budget, ready)) != RST_NO_LANE;) {
        load *own = &loads[lane];
        uint32_t units =
            rst_budget_admit(&budget, &(rst_quote){&own->cost, own->least, own->most, own->is_bytes});
        cr_assert(!units || (units >= own->least && units <= own->most));
        now_ns += units ? own->fixed_ns + units * own->unit_ns : 0;
        own->steps += rst_budget_spend(&budget, now_ns);
    }
    return now_ns - budget.began_ns;
}

static void frames(unsigned count)
{
    while (count--)
        frame();
}

static load whole_steps(uint64_t ns)
{
    return (load){.fixed_ns = ns, .least = 1, .most = 1};
}

Test(budget, each_lane_stops_at_its_own_permits)
{
    for (unsigned lane = 0; lane < RST_LANES; lane++) {
        loads[lane] = whole_steps(10);
        limits.permits[lane] = 2 * lane + 1;
    }
    frame();
    for (unsigned lane = 0; lane < RST_LANES; lane++)
        cr_assert(budget.steps[lane] == 2 * lane + 1 && budget.stops[lane] == RST_STOP_PERMITS);
}

Test(budget, a_step_that_would_overshoot_does_not_start)
{
    loads[2] = whole_steps(300000);
    for (unsigned i = 0; i < 10; i++)
        cr_assert_eq(frame(), 900000);
    cr_assert_eq(budget.stops[2], RST_STOP_TIME);
}

Test(budget, a_step_of_unknown_cost_starts_only_in_the_first_half)
{
    loads[0] = whole_steps(600000);
    loads[1] = whole_steps(600000);
    cr_assert_eq(frame(), 600000);
    frame();
    cr_assert(loads[0].steps == 1 && loads[1].steps == 1);
}

Test(budget, steps_that_can_shrink_fill_the_frame_without_passing_it)
{
    loads[1] = (load){.fixed_ns = 5000, .unit_ns = 2, .least = 1024, .most = 1U << 30};
    frames(5);
    for (unsigned i = 0; i < 50; i++) {
        uint64_t ns = frame();
        cr_assert(ns >= MS * 85 / 100 && ns <= MS * 101 / 100, "frame %u: %lu ns", i, (unsigned long)ns);
    }
}

Test(budget, bytes_end_their_lane_only)
{
    limits.bytes = 10000;
    loads[1] = (load){.fixed_ns = 10, .least = 100, .most = 3000, .is_bytes = true};
    loads[2] = whole_steps(100000);
    frames(2);
    cr_assert(budget.bytes > 9900 && budget.bytes <= 10000 && budget.stops[1] == RST_STOP_BYTES);
    cr_assert_eq(budget.steps[2], 9);
}

Test(budget, an_upload_larger_than_the_byte_limit_goes_alone)
{
    limits.bytes = 10000;
    loads[1] = (load){.fixed_ns = 10, .least = 50000, .most = 50000, .is_bytes = true};
    frames(3);
    cr_assert(loads[1].steps == 3 && budget.bytes == 50000);
}

Test(budget, without_time_each_frame_does_one_step_and_the_lanes_take_turns)
{
    limits.time_ns = 0;
    for (unsigned lane = 0; lane < RST_LANES; lane++)
        loads[lane] = whole_steps(10);
    frames(40);
    for (unsigned lane = 0; lane < RST_LANES; lane++)
        cr_assert_eq(loads[lane].steps, 10);
}

Test(budget, no_mix_of_cheap_and_oversized_lanes_starves_one)
{
    for (unsigned mix = 0; mix < 81; mix++) {
        budget = (rst_budget){0};
        for (unsigned lane = 0, rest = mix; lane < RST_LANES; lane++, rest /= 3)
            loads[lane] = rest % 3 ? whole_steps(rest % 3 == 1 ? 50000 : 5 * MS) : (load){0};
        frames(20);
        for (unsigned lane = 0; lane < RST_LANES; lane++)
            cr_assert(!loads[lane].most || loads[lane].steps >= 4, "mix %u, lane %u", mix, lane);
    }
}

Test(budget, a_step_that_did_not_fit_opens_the_next_frame)
{
    loads[0] = whole_steps(10000);
    loads[3] = whole_steps(995000);
    frames(2);
    for (unsigned i = 0; i < 8; i++) {
        bool was_refused = !budget.steps[3];
        frame();
        cr_assert(!was_refused || budget.opening_lane == 3);
    }
    cr_assert_geq(loads[3].steps, 4);
}

Test(budget, without_a_time_limit_steps_take_their_full_size)
{
    limits.time_ns = RST_UNLIMITED;
    limits.permits[0] = 2;
    loads[0] = (load){.unit_ns = MS, .least = 1, .most = 500};
    cr_assert_eq(frame(), 1000 * MS);
}

Test(budget, a_step_revised_to_nothing_costs_a_permit_and_teaches_nothing)
{
    rst_cost cost = {0};
    rst_budget_begin(&budget, &limits, 1000);
    cr_assert_eq(rst_budget_next_lane(&budget, 2), 1);
    cr_assert_eq(rst_budget_admit(&budget, &(rst_quote){&cost, 64, 64, true}), 64);
    rst_budget_revise(&budget, 0);
    rst_budget_close_lane(&budget, RST_STOP_RENDERER);
    cr_assert(rst_budget_spend(&budget, 500));
    cr_assert(budget.steps[1] == 1 && !budget.bytes && !rst_cost_is_known(&cost) && budget.now_ns == 1000);
    cr_assert_eq(rst_budget_next_lane(&budget, 2), RST_NO_LANE);
}

Test(budget, time_that_is_held_back_is_not_spent)
{
    rst_cost cost = {0};
    rst_cost_learn(&cost, 1, MS / 4);
    rst_quote quote = {&cost, 1, 1, false};
    rst_budget_begin(&budget, &limits, 0);
    rst_budget_next_lane(&budget, 1);
    rst_budget_admit(&budget, &quote);
    rst_budget_spend(&budget, MS / 4);
    cr_assert_eq(rst_budget_next_lane(&budget, 1), 0);
    cr_assert_eq(rst_budget_admit(&budget, &quote), 1);

    /* Asked again, the last answer counts. */
    budget.held_back_ns = MS * 6 / 10;
    cr_assert_eq(rst_budget_admit(&budget, &quote), 0);
    cr_assert_not(rst_budget_spend(&budget, MS / 4));
    cr_assert_eq(budget.step_count, 1);
}

Test(budget, the_opening_goes_round_when_only_permits_end_the_frames)
{
    for (unsigned lane = 0; lane < RST_LANES; lane++) {
        loads[lane] = whole_steps(10);
        limits.permits[lane] = lane ? 9 : 1;
    }
    for (unsigned i = 0; i < 2 * RST_LANES; i++) {
        frame();
        cr_assert(budget.opening_lane == i % RST_LANES && !budget.has_deferred, "frame %u", i);
    }
}

Test(budget, a_lane_that_ran_out_of_time_opens_the_next_frame_out_of_turn)
{
    loads[0] = loads[1] = whole_steps(10);
    limits.permits[0] = limits.permits[1] = 1;
    loads[3] = whole_steps(300000);
    frame();
    cr_assert(budget.opening_lane == 0 && budget.stops[3] == RST_STOP_TIME);
    frame();
    cr_assert_eq(budget.opening_lane, 3);
}

Test(budget, a_lane_without_work_does_not_count_as_having_opened)
{
    loads[2] = whole_steps(10000);
    frame();
    cr_assert_eq(budget.opening_lane, 2);
}

Test(budget, a_step_that_can_shrink_takes_an_eighth_of_a_frame_beyond_its_fixed_cost)
{
    rst_cost cost = {.fixed_ns = 100000, .unit_ns = 1000};
    rst_budget_begin(&budget, &limits, 0);
    rst_budget_next_lane(&budget, 1);
    cr_assert_eq(rst_budget_admit(&budget, &(rst_quote){&cost, 1, 10000, false}), 125 + 100);
}
