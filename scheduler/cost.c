/* A normalised least-mean-squares fit, on the ratio of measured to predicted time. One wild sample, which
 * is usually preemption, moves the fit only a little; two in a row mean that the renderer has changed. */
#include <roost/scheduler/cost.h>

#include <math.h>

#define GAIN 0.125F
#define SCATTER_GAIN 0.0625F
#define FAR_OFF 2.0F
#define SMALLEST_SHARE 0.02F /* of a sample's cost, in each part: a part at 0 could never grow back */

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

static float larger(float a, float b)
{
    return a > b ? a : b;
}

static float smaller(float a, float b)
{
    return a < b ? a : b;
}

void rst_cost_learn(rst_cost *cost, uint32_t units, uint64_t ns)
{
    float measured = larger((float)ns, 1);
    float count = larger((float)units, 1);
    if (!rst_cost_is_known(cost)) {
        /* One sample cannot tell the parts apart. Erring towards the unit keeps big steps cautious. */
        *cost = (rst_cost){.fixed_ns = measured * 0.25F, .unit_ns = measured * 0.75F / count};
        return;
    }
    float predicted = cost->fixed_ns + cost->unit_ns * count;
    float ratio = measured / predicted;
    float fixed_share = cost->fixed_ns / predicted;
    float unit_share = 1 - fixed_share;
    float norm = 1 / (fixed_share * fixed_share + unit_share * unit_share);

    bool slower_again = ratio > FAR_OFF && cost->surprise > FAR_OFF;
    bool faster_again = ratio < 1 / FAR_OFF && cost->surprise > 0 && cost->surprise < 1 / FAR_OFF;
    if (slower_again || faster_again) {
        float change = slower_again ? smaller(ratio, cost->surprise) : larger(ratio, cost->surprise);
        cost->fixed_ns *= change;
        cost->unit_ns *= change;
        ratio /= change;
    }
    cost->surprise = ratio > FAR_OFF || ratio < 1 / FAR_OFF ? ratio : 0;

    float error = smaller(ratio, FAR_OFF) - 1;
    cost->scatter += SCATTER_GAIN * (fabsf(error) - cost->scatter);
    cost->fixed_ns *= 1 + GAIN * error * fixed_share * norm;
    cost->unit_ns *= 1 + GAIN * error * unit_share * norm;

    float least = SMALLEST_SHARE * smaller(measured, predicted);
    cost->fixed_ns = larger(cost->fixed_ns, least / count);
    cost->unit_ns = larger(cost->unit_ns, least / larger(count, 65536));
}
