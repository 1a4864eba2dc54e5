#include <roost/scheduler/cost.h>

#include <criterion/criterion.h>

/* Steps of varying size, from a renderer that takes 20 us and 100 ns a unit, times `factor`. */
static void teach(rst_cost *cost, unsigned steps, double factor)
{
    for (unsigned i = 0; i < steps; i++) {
        uint32_t units = 1 + i * 379 % 1000;
        rst_cost_learn(cost, units, (uint64_t)(factor * (20000 + 100 * units)));
    }
}

static void expect_prediction(const rst_cost *cost, uint32_t units, double factor, double tolerance)
{
    double ratio = rst_cost_predict(cost, units) / (factor * (20000 + 100 * units));
    cr_assert(ratio > 0.95 && ratio < 1 + tolerance, "%u units: predicted %g times the cost", units, ratio);
}

Test(cost, learns_the_fixed_part_and_the_part_per_unit)
{
    rst_cost cost = {0};
    cr_assert_not(rst_cost_is_known(&cost));
    teach(&cost, 500, 1);
    expect_prediction(&cost, 1, 1, 0.05);
    expect_prediction(&cost, 5000, 1, 0.05);
    uint32_t units = rst_cost_units_within(&cost, 120000);
    cr_assert(units > 950 && units < 1050, "%u", units);
    cr_assert_eq(rst_cost_units_within(&cost, 10000), 0);
    cr_assert_eq(rst_cost_units_within(&cost, 1e18F), UINT32_MAX);
}

Test(cost, follows_a_tenfold_change_within_three_steps)
{
    static const double factors[] = {10, 0.1};
    for (unsigned i = 0; i < 2; i++) {
        rst_cost cost = {0};
        teach(&cost, 500, 1);
        teach(&cost, 3, factors[i]);
        expect_prediction(&cost, 500, factors[i], 0.4);
    }
}

Test(cost, one_preempted_step_moves_it_little_and_is_forgotten)
{
    rst_cost cost = {0};
    teach(&cost, 500, 1);
    teach(&cost, 1, 1000);
    expect_prediction(&cost, 500, 1, 0.3);
    teach(&cost, 100, 1);
    expect_prediction(&cost, 500, 1, 0.05);
}

Test(cost, a_preempted_first_step_is_soon_corrected)
{
    rst_cost cost = {0};
    rst_cost_learn(&cost, 500, 50000000);
    for (unsigned i = 0; i < 3; i++)
        rst_cost_learn(&cost, 500, 70000);
    expect_prediction(&cost, 500, 1, 0.4);
}

Test(cost, a_clock_that_stands_still_keeps_it_finite_and_able_to_grow)
{
    rst_cost cost = {0};
    for (uint32_t i = 0; i < 100000; i++)
        rst_cost_learn(&cost, i % 3 * 1000000, 0);
    cr_assert(rst_cost_is_known(&cost) && rst_cost_predict(&cost, 1000) < 100);
    teach(&cost, 1000, 1);
    expect_prediction(&cost, 500, 1, 0.1);
}

Test(cost, preempted_steps_that_are_not_in_a_row_move_it_little)
{
    rst_cost cost = {0};
    teach(&cost, 500, 1);
    teach(&cost, 1, 1000);
    teach(&cost, 5, 1);
    teach(&cost, 1, 1000);
    expect_prediction(&cost, 500, 1, 0.3);
}

Test(cost, a_slow_step_and_then_a_quick_one_are_no_change)
{
    rst_cost cost = {0};
    teach(&cost, 500, 1);
    teach(&cost, 1, 1000);
    teach(&cost, 1, 0.01);
    expect_prediction(&cost, 500, 1, 0.3);
}

Test(cost, follows_a_small_change_after_a_long_calm)
{
    rst_cost cost = {0};
    teach(&cost, 5000, 1);
    teach(&cost, 100, 1.5);
    expect_prediction(&cost, 500, 1.5, 0.1);
}

Test(cost, allows_for_the_slower_of_uneven_steps)
{
    rst_cost cost = {0};
    for (unsigned i = 0; i < 500; i++)
        rst_cost_learn(&cost, 500, i % 2 ? 60000 : 80000);
    cr_assert_geq(rst_cost_predict(&cost, 500), 80000);
    cr_assert_lt(rst_cost_units_within(&cost, 80000), 500);
}
