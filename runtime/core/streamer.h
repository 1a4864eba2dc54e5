/* The streamer's insides. */
#ifndef RST_CORE_STREAMER_H
#define RST_CORE_STREAMER_H

#include "assets/import.h"
#include "assets/keys.h"
#include "core/cache.h"
#include "core/pressure.h"
#include "core/sweep.h"
#include "files/files.h"
#include "requests/focus.h"
#include "requests/request.h"
#include "scene/scene.h"

#include <roost/scheduler/budget.h>
#include <roost/streamer.h>

struct roost_streamer {
    /* Fixed at creation, so workers may read these. */
    roost_desc host; /* for its callbacks; its other pointers are cleared */
    roost_renderer renderer;
    roost_settings first_settings; /* for the fixed ones */
    rst_memory *memory;
    rst_pool *pool;
    rst_files *files;
    uint64_t seed; /* of every table's keys, so that no file can be made to collide in one */
    rst_motion (*build_prototype)(const rst_context *context, const roost_model *model);

    /* The main thread's. */
    roost_settings settings;
    bool is_inside;   /* a frame is running, so any call comes from a callback */
    bool has_yielded; /* the renderer answered ROOST_NOT_NOW in this frame */
    bool is_closing;
    bool uses_bell;
    rst_budget budget;
    rst_cost costs[RST_COST_KINDS];
    rst_queue lanes[ROOST_LANE_COUNT];
    rst_cache cache;
    rst_pressure pressure;
    rst_sweep sweep;
    rst_requests requests;
    rst_scene scene;
    rst_imports imports;
    rst_key_watch key_watch;
    uint32_t tallies[RST_TALLIES];
    roost_frame_report report;
    roost_status status;
    roost_stats stats;
    rst_focus focus;
};

static inline uint64_t rst_now_ns(const roost_streamer *s)
{
    return s->host.clock_ns ? s->host.clock_ns(s->host.user) : rst_monotonic_ns();
}

/* A bit for each lane that has a step to take. */
static inline unsigned rst_ready_lanes(const roost_streamer *s)
{
    unsigned ready = 0;
    for (unsigned lane = 0; lane < ROOST_LANE_COUNT; lane++)
        ready |= (unsigned)(s->lanes[lane].count > 0) << lane;
    return ready;
}

/* Whether any job or step is still to come by itself. */
static inline bool rst_is_busy(const roost_streamer *s)
{
    return rst_pool_pending(s->pool) || rst_ready_lanes(s);
}

/* Why the last frame left this lane's work undone, or ROOST_WAIT_NOTHING. */
roost_wait rst_lane_limit(const roost_streamer *s, roost_lane lane);

/* For roost_destroy: takes every step that is ready, without a budget. */
void rst_drain(roost_streamer *s);

#endif
