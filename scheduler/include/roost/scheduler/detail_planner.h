/* Which mip level a streamed texture should start at. Level 0 is full detail. */
#ifndef RST_DETAIL_PLANNER_H
#define RST_DETAIL_PLANNER_H

#include <stdint.h>

#define RST_DETAIL_LEVELS 16U
/* A bias counts every distance as so many doublings farther. With the last, nothing is near. */
#define RST_DETAIL_BIASES 32U

typedef struct rst_detail {
    uint32_t bytes[RST_DETAIL_LEVELS]; /* of the chain from each level on, up to the coarsest */
    uint8_t held, coarsest;            /* levels */
} rst_detail;

/* How near a texture's nearest user is, in doublings of the distance that has full detail. */
typedef struct rst_nearness {
    int refine, keep; /* the second is more lenient, so that going to and fro changes nothing */
} rst_nearness;

/* A negative distance is full detail whatever the bias, and an infinite one is no user. */
rst_nearness rst_nearness_of(float distance, float full_detail_distance);
uint8_t rst_plan_detail(const rst_detail *detail, rst_nearness nearness, unsigned bias);

/* Adds the texture's bytes under each bias. */
void rst_detail_add_bytes(uint64_t totals[RST_DETAIL_BIASES], const rst_detail *detail,
                          rst_nearness nearness);
/* The least bias that fits, or else the last. */
unsigned rst_plan_bias(const uint64_t totals[RST_DETAIL_BIASES], uint64_t budget);

#endif
