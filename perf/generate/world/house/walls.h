/* Builds one group of a house out of panels and blocks, and bakes its light. */
#ifndef GENERATE_WALLS_H
#define GENERATE_WALLS_H

#include "surfaces.h"
#include "world/shapes/shape.h"

/* Start with all zero but `is_indoors` and `detail`. */
typedef struct walls {
    bool is_indoors; /* panels are then cut small enough for light to vary over them */
    uint32_t detail; /* 0, or the seed of an unevenness for which all panels are cut up */
    gen_bytes quads[SURFACE_COUNT];
} walls;

/* Its front is where across x up points. */
void walls_panel(walls *group, surface material, vec3s origin, vec3s across, vec3s up);

/* An upright triangle on the edge `across`. */
void walls_gable(walls *group, surface material, vec3s origin, vec3s across, float height);

/* The six faces of a slanted box, whose edges are right-handed. */
void walls_prism(walls *group, surface material, vec3s origin, vec3s x, vec3s y, vec3s z);

/* A box between any two opposite corners. */
void walls_block(walls *group, surface material, vec3s from, vec3s to);

typedef struct lighting {
    const gen_lamp *lamp;
    const vec3s *door; /* to the outside, or NULL */
} lighting;

/* The light on a surface, as RGBA, with the share of daylight as its alpha. */
void walls_light(const lighting *light, vec3s at, vec3s normal, uint8_t color[4]);

/* All the quads, lit unless `light` is NULL. Leaves the group empty. */
gen_bytes walls_finish(walls *group, const lighting *light);

#endif
