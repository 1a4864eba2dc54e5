/* What one build step does about what it observed: a pure function of a count and the snapshot's flags. */
#ifndef RST_DISPATCH_PLANNER_H
#define RST_DISPATCH_PLANNER_H

#include <roost/scheduler/resource_snapshot.h>

#include <stdint.h>

typedef enum rst_action {
    RST_WAIT_FOR_ANIMATION,
    RST_WAIT_FOR_MESH,
    RST_MATERIALIZE_ANIMATED,
    RST_MATERIALIZE_STATIC,
    RST_ADVANCE
} rst_action;

typedef struct rst_dispatch {
    rst_action action;
    bool rotate_queue;
    bool increment_serial;
} rst_dispatch;

/* A NULL snapshot observed nothing. */
rst_dispatch rst_plan_dispatch(int32_t batch_count, const rst_snapshot *snapshot);

#endif
