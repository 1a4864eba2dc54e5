/* The emitters and lights of the world's models. Each call adds parts, so it comes after all triangles. */
#ifndef GENERATE_EFFECTS_H
#define GENERATE_EFFECTS_H

#include "shape.h"

#define WATERFALL_HEIGHT 9.0F /* of its lip, above the origin */
#define WATERFALL_REACH 3.0F  /* along +X, to where the water lands */
#define WATERFALL_POOL 0.7F   /* the height at which it does */

/* These two need a model of three parts, and of two. */
void effects_add_fire(shape *model);
void effects_add_waterfall(shape *model);

/* Needs a model of one part and no bones. */
void effects_add_wisps(shape *model);

#endif
