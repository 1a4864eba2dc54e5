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

#define LAKE_BANK 1.15F /* the remoteness up to which the ground is the lake's own, and above its water */

/* Lakes lie where four tiles meet, which keeps them clear of the roost and of buildings. */
typedef struct lake {
    double x, y;
    float radius; /* on average; 0 where there is no lake */
} lake;

/* The one at the nearest corner of a tile. */
lake ground_lake_near(const world_options *options, double x, double y);
float ground_lake_level(const world_options *options, const lake *water);

/* 0 at the lake's centre, 1 at its shore, and above 2 far from it. */
float ground_lake_remoteness(const world_options *options, const lake *water, double x, double y);

/* From 0 where the grass is lush to 1 where it is worn away. */
float ground_dryness(const world_options *options, double x, double y);

/* From 0 in open meadow to 1 deep in a wood. */
float ground_woodedness(const world_options *options, double x, double y);

/* From 0 where broad leaves grow to 1 among pines. */
float ground_coolness(const world_options *options, double x, double y);

#endif
