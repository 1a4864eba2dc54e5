#include <roost/scheduler/budget.h>

#include <stddef.h>

/* A step that can shrink takes at most this share of a frame, so a wrong guess costs little. */
#define STEPS_TO_A_FRAME 8

void rst_budget_begin(rst_budget *budget, const rst_limits *limits, uint64_t now_ns)
{
    unsigned opening = budget->next_opening_lane;
    *budget = (rst_budget){
        .limits = *limits,
        .began_ns = now_ns,
        .now_ns = now_ns,
        .lane = (opening + RST_LANES - 1) % RST_LANES,
        .opening_lane = opening,
        .next_opening_lane = (opening + 1) % RST_LANES,
    };
}

static uint64_t time_left(const rst_budget *budget)
{
    uint64_t used = budget->now_ns - budget->began_ns + budget->held_back_ns;
    return used < budget->limits.time_ns ? budget->limits.time_ns - used : 0;
}

/* Lanes take the opening in turn, starting after this frame's, so that two that never fit both get it. */
static unsigned wait_for_opening(const rst_budget *budget, unsigned lane)
{
    return (lane + RST_LANES - 1 - budget->opening_lane) % RST_LANES;
}

void rst_budget_close_lane(rst_budget *budget, rst_stop stop)
{
    budget->stops[budget->lane] = stop;
    if (stop != RST_STOP_TIME)
        return;
    if (!budget->has_deferred ||
        wait_for_opening(budget, budget->lane) < wait_for_opening(budget, budget->next_opening_lane))
        budget->next_opening_lane = budget->lane;
    budget->has_deferred = true;
}

unsigned rst_budget_next_lane(rst_budget *budget, unsigned ready)
{
    for (unsigned tried = 0; tried < RST_LANES; tried++) {
        unsigned lane = budget->lane = (budget->lane + 1) % RST_LANES;
        if (!(ready >> lane & 1) || budget->stops[lane] != RST_OPEN)
            continue;
        if (budget->steps[lane] >= budget->limits.permits[lane]) {
            rst_budget_close_lane(budget, RST_STOP_PERMITS);
        } else if (budget->step_count && !time_left(budget)) {
            rst_budget_close_lane(budget, RST_STOP_TIME);
        } else {
            if (!budget->step_count)
                budget->opening_lane = lane;
            return lane;
        }
    }
    return RST_NO_LANE;
}

static uint32_t units_in_time(const rst_budget *budget, const rst_quote *quote)
{
    if (budget->limits.time_ns == RST_UNLIMITED)
        return quote->most;
    float left = (float)time_left(budget);
    float whole = (float)budget->limits.time_ns;
    if (!rst_cost_is_known(quote->cost))
        return left >= whole / 2 ? quote->least : 0;
    if (rst_cost_predict(quote->cost, quote->least) > left)
        return 0;
    if (quote->least == quote->most)
        return quote->least;
    /* The share is on top of the fixed cost: where that is large, small steps would only waste it. */
    float share = whole / STEPS_TO_A_FRAME + 2 * rst_cost_predict(quote->cost, 0);
    uint32_t units = rst_cost_units_within(quote->cost, left < share ? left : share);
    if (units > quote->most)
        return quote->most;
    return units > quote->least ? units : quote->least;
}

static uint32_t refuse(rst_budget *budget, rst_stop stop)
{
    rst_budget_close_lane(budget, stop);
    budget->admitted.cost = NULL;
    return 0;
}

uint32_t rst_budget_admit(rst_budget *budget, const rst_quote *quote)
{
    uint32_t units = units_in_time(budget, quote);
    if (!units && budget->step_count)
        return refuse(budget, RST_STOP_TIME);
    if (quote->units_are_bytes) {
        uint64_t left = budget->bytes < budget->limits.bytes ? budget->limits.bytes - budget->bytes : 0;
        if (left < quote->least && budget->bytes)
            return refuse(budget, RST_STOP_BYTES);
        units = units < left ? units : (uint32_t)left;
    }
    budget->admitted = *quote;
    budget->units = units > quote->least ? units : quote->least;
    return budget->units;
}

void rst_budget_revise(rst_budget *budget, uint32_t units)
{
    budget->units = units;
}

bool rst_budget_spend(rst_budget *budget, uint64_t now_ns)
{
    uint64_t elapsed = now_ns > budget->now_ns ? now_ns - budget->now_ns : 0;
    budget->now_ns += elapsed;
    rst_cost *cost = budget->admitted.cost;
    if (!cost)
        return false;
    if (budget->units)
        rst_cost_learn(cost, budget->units, elapsed);
    if (budget->admitted.units_are_bytes)
        budget->bytes += budget->units;
    budget->steps[budget->lane]++;
    budget->step_count++;
    budget->admitted.cost = NULL;
    return true;
}
