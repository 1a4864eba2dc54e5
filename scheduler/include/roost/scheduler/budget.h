/* The budget scheduler: which lane goes next, and whether its step may start. Time is an argument.
 *
 * A frame is begin, then rounds of next_lane, admit and spend, until next_lane finds none. */
#ifndef RST_SCHEDULER_BUDGET_H
#define RST_SCHEDULER_BUDGET_H

#include <roost/scheduler/cost.h>

#define RST_LANES 4
#define RST_NO_LANE RST_LANES
#define RST_UNLIMITED UINT64_MAX

typedef struct rst_limits {
    uint64_t time_ns;
    uint64_t bytes;
    uint64_t permits[RST_LANES];
} rst_limits;

/* Why a lane is closed for the rest of the frame. */
typedef enum rst_stop {
    RST_OPEN,
    RST_STOP_TIME,
    RST_STOP_BYTES,
    RST_STOP_PERMITS,
    RST_STOP_RENDERER
} rst_stop;

/* A step that can be sized from `least` to `most` units. */
typedef struct rst_quote {
    rst_cost *cost;
    uint32_t least, most;
    bool units_are_bytes;
} rst_quote;

/* Zeroed, it is ready for its first frame. */
typedef struct rst_budget {
    rst_limits limits;
    uint64_t began_ns, now_ns;
    uint64_t held_back_ns; /* for what must still be done after the last step */
    uint64_t bytes;
    uint32_t steps[RST_LANES];
    uint32_t step_count;
    rst_stop stops[RST_LANES];
    unsigned lane;
    unsigned opening_lane;
    unsigned next_opening_lane;
    bool has_deferred; /* some lane's step did not fit, and opens the next frame */
    rst_quote admitted;
    uint32_t units;
} rst_budget;

void rst_budget_begin(rst_budget *budget, const rst_limits *limits, uint64_t now_ns);

/* The next lane in turn that has work (a bit in `ready`), a permit and time; or RST_NO_LANE. */
unsigned rst_budget_next_lane(rst_budget *budget, unsigned ready);

/* The units that the lane's step may do, or 0, which closes the lane. A frame's first step always may.
 * A step that turns out bigger than it looked asks again, and the last answer counts. */
uint32_t rst_budget_admit(rst_budget *budget, const rst_quote *quote);

/* Corrects the admitted step's size to what it really did. With 0 units, nothing is learned from it. */
void rst_budget_revise(rst_budget *budget, uint32_t units);

void rst_budget_close_lane(rst_budget *budget, rst_stop stop);

/* Ends the round. An admitted step is charged a permit, and its cost is learned. Returns whether it was. */
bool rst_budget_spend(rst_budget *budget, uint64_t now_ns);

#endif
