/* What a build step asks before it plans. An observer never waits: it starts what is needed, and has the
 * job woken when that has settled. Each returns false when memory is refused. */
#ifndef RST_OBSERVERS_H
#define RST_OBSERVERS_H

#include "scene/tile.h"

#include <roost/scheduler/dispatch.h>

/* Native animation first; then, if that gives neither a prototype nor a pending load, the provider's. The
 * prototype is the job's model or its import. */
bool rst_observe_animation(roost_streamer *s, rst_build *build, rst_snapshot *snapshot);

/* The mesh is the job's model. One that failed or has no triangles is missing. */
bool rst_observe_static(roost_streamer *s, rst_build *build, rst_snapshot *snapshot);

#endif
