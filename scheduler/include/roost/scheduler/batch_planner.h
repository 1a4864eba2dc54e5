/* Which placements go into a build job's next batch. */
#ifndef RST_BATCH_PLANNER_H
#define RST_BATCH_PLANNER_H

#include <stdint.h>

typedef struct rst_slice {
    uint32_t start, count;
} rst_slice;

/* The next slice of `total` placements: always within them, and empty only at their end. */
rst_slice rst_plan_batch(uint32_t total, uint32_t cursor, int32_t limit);

#endif
