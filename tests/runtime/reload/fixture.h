/* What the tests of reloading have in common. */
#ifndef TEST_RELOAD_FIXTURE_H
#define TEST_RELOAD_FIXTURE_H

#include "runtime/host/whole_tile.h"

#define TILE_FILE "world/maps/vale/vale_0_0.adt"

static inline void reload(const char *path)
{
    cr_assert_eq(roost_reload(streamer(), path, NULL), ROOST_OK);
}

/* A frame of one step, so that a test sees every state in between. False once all has settled. */
static inline bool step(void)
{
    bool is_settled = roost_frame_within(streamer(), 0)->is_settled;
    roost_run_jobs(streamer(), UINT32_MAX);
    return !is_settled;
}

/* Those that have succeeded. */
static inline unsigned reloads_of(const char *path)
{
    unsigned count = 0;
    for (const heard_event *each = host.events; each < host.events + host.event_count; each++)
        count += each->event.type == ROOST_EVENT_RELOADED && each->event.code == ROOST_OK &&
                 strcmp(each->path, path) == 0;
    return count;
}

static inline const roost_event *last_reload(void)
{
    for (unsigned i = host.event_count; i--;)
        if (host.events[i].event.type == ROOST_EVENT_RELOADED)
            return &host.events[i].event;
    abort();
}

#endif
