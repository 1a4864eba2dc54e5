#include <roost/scheduler/detail_planner.h>

#include <math.h>

#define NEAREST (-8) /* doublings; with RST_DETAIL_LEVELS, fewer than the biases */
#define ALWAYS (-(int)RST_DETAIL_BIASES)
#define LENIENCE 1.4F

static int doublings(float ratio)
{
    if (!(ratio < (float)(1 << RST_DETAIL_LEVELS)))
        return RST_DETAIL_LEVELS;
    int exponent;
    float fraction = frexpf(ratio, &exponent);
    exponent -= fraction == 0.5F;
    return ratio > 0 && exponent > NEAREST ? exponent : NEAREST;
}

rst_nearness rst_nearness_of(float distance, float full_detail_distance)
{
    if (distance < 0)
        return (rst_nearness){ALWAYS, ALWAYS};
    float ratio = distance / full_detail_distance;
    return (rst_nearness){doublings(ratio), doublings(ratio / LENIENCE)};
}

static uint8_t level_at(const rst_detail *detail, int level)
{
    return level < 0 ? 0 : level < detail->coarsest ? (uint8_t)level : detail->coarsest;
}

uint8_t rst_plan_detail(const rst_detail *detail, rst_nearness nearness, unsigned bias)
{
    uint8_t needed = level_at(detail, nearness.refine + (int)bias);
    uint8_t allowed = level_at(detail, nearness.keep + (int)bias);
    return detail->held > needed ? needed : detail->held < allowed ? allowed : detail->held;
}

void rst_detail_add_bytes(uint64_t totals[RST_DETAIL_BIASES], const rst_detail *detail, rst_nearness nearness)
{
    for (unsigned bias = 0; bias < RST_DETAIL_BIASES; bias++)
        totals[bias] += detail->bytes[rst_plan_detail(detail, nearness, bias)];
}

unsigned rst_plan_bias(const uint64_t totals[RST_DETAIL_BIASES], uint64_t budget)
{
    unsigned bias = 0;
    while (bias + 1 < RST_DETAIL_BIASES && totals[bias] > budget)
        bias++;
    return bias;
}
