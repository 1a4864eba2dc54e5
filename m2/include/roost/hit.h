/* What rays and physics engines ask of geometry. */
#ifndef ROOST_HIT_H
#define ROOST_HIT_H

#include <roost/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The points origin + t * direction, for t from 0 to `reach`. With a unit direction, t counts yards. */
typedef struct roost_ray {
    float origin[3];
    float direction[3];
    float reach; /* may be INFINITY */
} roost_ray;

/* Where a ray first meets a triangle, from either side. */
typedef struct roost_hit {
    float distance; /* t */
    float position[3];
    float normal[3]; /* of unit length, facing the ray */
    uint32_t part;   /* terrain: the chunk; a building: the group; a model: 0 */
} roost_hit;

#ifdef __cplusplus
}
#endif

#endif
