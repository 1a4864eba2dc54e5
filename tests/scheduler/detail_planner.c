#include <roost/scheduler/detail_planner.h>

#include <criterion/criterion.h>
#include <math.h>

static uint8_t plan(uint8_t held, float distance, unsigned bias)
{
    return rst_plan_detail(&(rst_detail){.held = held, .coarsest = 4}, rst_nearness_of(distance, 100), bias);
}

Test(detail_planner, a_level_goes_at_each_doubling_down_to_the_coarsest)
{
    static const float distances[] = {0, 100, 101, 200, 201, 400, 800, 801, 1e30F, INFINITY};
    static const uint8_t levels[] = {0, 0, 1, 1, 2, 2, 3, 4, 4, 4};
    for (unsigned i = 0; i < sizeof levels; i++)
        cr_assert_eq(plan(4, distances[i], 0), levels[i], "%g", (double)distances[i]);
}

Test(detail_planner, a_level_is_kept_a_good_way_past_where_it_came)
{
    cr_assert(plan(0, 139, 0) == 0 && plan(0, 141, 0) == 1 && plan(1, 139, 0) == 1 &&
              plan(0, INFINITY, 0) == 4);
}

Test(detail_planner, a_bias_takes_from_the_far_first_and_never_from_what_must_be_full)
{
    cr_assert(plan(4, 100, 1) == 1 && plan(4, 50, 1) == 0 && plan(0, 0, RST_DETAIL_BIASES - 1) == 4);
    cr_assert_eq(plan(4, -1, RST_DETAIL_BIASES - 1), 0);
    uint64_t totals[RST_DETAIL_BIASES] = {0};
    rst_detail detail = {{1600, 400, 100}, 2, 2};
    rst_detail_add_bytes(totals, &detail, rst_nearness_of(100, 100));
    rst_detail_add_bytes(totals, &detail, rst_nearness_of(50, 100));
    cr_assert(rst_plan_bias(totals, 3200) == 0 && rst_plan_bias(totals, 3199) == 1 &&
              rst_plan_bias(totals, 1999) == 2);
    cr_assert_eq(rst_plan_bias(totals, 0), RST_DETAIL_BIASES - 1);
}
