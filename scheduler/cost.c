/* A Kalman filter over the fixed part and the part per unit. One wild sample, which is usually preemption,
 * is set aside; two in a row mean that the renderer has changed, and the fit starts again from there. */
#include <roost/scheduler/cost.h>

#include <math.h>

/* As shares of a step's cost. */
#define NOISE 0.2F
#define DRIFT 0.02F /* from one step to the next */
#define SMALLEST_PART 0.001F

#define SCATTER_GAIN 0.0625F
#define FAR_OFF 2.0F
#define FAR_OFF_DEVIATIONS 2.0F

static float margin(const rst_cost *cost)
{
    return 1 + 2 * cost->scatter;
}

float rst_cost_predict(const rst_cost *cost, uint32_t units)
{
    return (cost->fixed_ns + cost->unit_ns * (float)units) * margin(cost);
}

uint32_t rst_cost_units_within(const rst_cost *cost, float ns)
{
    float units = (ns / margin(cost) - cost->fixed_ns) / cost->unit_ns;
    if (units >= 4e9F)
        return UINT32_MAX;
    return units > 0 ? (uint32_t)units : 0;
}

static double square(double value)
{
    return value * value;
}

static float larger(float a, float b)
{
    return a > b ? a : b;
}

static float smaller(float a, float b)
{
    return a < b ? a : b;
}

/* One sample cannot tell the parts apart: it fixes their sum, and leaves the split open. */
static void restart(rst_cost *cost, float count, float measured, float fixed_share)
{
    cost->fixed_ns = measured * fixed_share;
    cost->unit_ns = measured * (1 - fixed_share) / count;
    cost->fixed_variance = square(measured) * (1 + square(NOISE));
    cost->unit_variance = square(measured / count);
    cost->covariance = -square(measured) / count;
    cost->surprise = 0;
}

void rst_cost_learn(rst_cost *cost, uint32_t units, uint64_t ns)
{
    float measured = larger((float)ns, 1);
    float count = larger((float)units, 1);
    if (!rst_cost_is_known(cost)) {
        /* Erring towards the unit keeps big steps cautious. */
        restart(cost, count, measured, 0.25F);
        return;
    }
    float predicted = cost->fixed_ns + cost->unit_ns * count;
    float ratio = measured / predicted;
    double error = measured - predicted;
    double fixed_pull = cost->fixed_variance + cost->covariance * count;
    double unit_pull = cost->covariance + cost->unit_variance * count;
    double variance = fixed_pull + unit_pull * count + square(NOISE * predicted);

    if ((ratio > FAR_OFF || ratio < 1 / FAR_OFF) && square(error) > square(FAR_OFF_DEVIATIONS) * variance) {
        bool is_again = cost->surprise > 0 && (ratio > 1) == (cost->surprise > 1);
        float change = ratio > 1 ? smaller(ratio, cost->surprise) : larger(ratio, cost->surprise);
        if (is_again) {
            restart(cost, count, predicted * change, smaller(cost->fixed_ns / predicted, 1 - SMALLEST_PART));
            return;
        }
        cost->surprise = ratio;
        error = (ratio > 1 ? NOISE : -NOISE) * predicted;
    } else {
        cost->surprise = 0;
    }
    cost->scatter += SCATTER_GAIN * (smaller((float)fabs(error) / predicted, 1) - cost->scatter);

    float least = SMALLEST_PART * smaller(measured, predicted);
    cost->fixed_ns = larger((float)(cost->fixed_ns + fixed_pull / variance * error), least);
    cost->unit_ns =
        larger((float)(cost->unit_ns + unit_pull / variance * error), least / larger(count, 65536));
    cost->fixed_variance += square(DRIFT * cost->fixed_ns) - square(fixed_pull) / variance;
    cost->unit_variance += square(DRIFT * cost->unit_ns) - square(unit_pull) / variance;
    cost->covariance -= fixed_pull * unit_pull / variance;
}
