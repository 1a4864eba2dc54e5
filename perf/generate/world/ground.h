/* The lie of the land, in world space. */
#ifndef GENERATE_GROUND_H
#define GENERATE_GROUND_H

#include <generate/map.h>
#include <generate/world.h>

/* The X of a row's north edge, or the Y of a column's west edge. A tile runs from there downwards. */
static inline double tile_edge(uint32_t index)
{
    return (WORLD_CENTER_TILE - (double)index) * GEN_TILE_YARDS;
}

/* From 0 in open meadow to 1 deep in a wood. */
float ground_woodedness(const world_options *options, double x, double y);

/* From 0 where broad leaves grow to 1 among pines. */
float ground_coolness(const world_options *options, double x, double y);

#endif
