/* What a game asks of the streamed world. */
#ifndef ROOST_WORLD_H
#define ROOST_WORLD_H

#include <roost/building.h>
#include <roost/placement.h>
#include <roost/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The tiles as they were at one moment: see roost_get_world. It is immutable, so any thread may ask it. */
typedef struct roost_world roost_world;

/* Drops one reference; the last one frees the world, even past its streamer. Takes NULL. Any thread. */
ROOST_API void roost_world_release(const roost_world *world);

#ifdef __cplusplus
}
#endif

#endif
