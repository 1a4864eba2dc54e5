/* What one kind of step costs, learned from the steps taken: a fixed part and a part per unit. */
#ifndef RST_SCHEDULER_COST_H
#define RST_SCHEDULER_COST_H

#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it has seen nothing. */
typedef struct rst_cost {
    float fixed_ns;
    float unit_ns;
    double fixed_variance, unit_variance, covariance; /* how unsure the two parts are */
    float scatter;                                    /* mean error, as a share of the prediction */
    float surprise; /* measured over predicted, if the last sample was far off; otherwise 0 */
} rst_cost;

static inline bool rst_cost_is_known(const rst_cost *cost)
{
    return cost->fixed_ns > 0;
}

/* Both allow for the scatter, and need a known cost. */
float rst_cost_predict(const rst_cost *cost, uint32_t units);
uint32_t rst_cost_units_within(const rst_cost *cost, float ns);

void rst_cost_learn(rst_cost *cost, uint32_t units, uint64_t ns);

#endif
