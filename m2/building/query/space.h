/* Between world space and the own space of something placed. */
#ifndef RST_BUILDING_SPACE_H
#define RST_BUILDING_SPACE_H

#include <roost/hit.h>

/* In doubles, because a float is good to only a thousandth of a yard at the edge of a map. */
typedef struct rst_space {
    const roost_transform *placement; /* never NULL */
    double inverse[3][3];
} rst_space;

/* NULL is the identity. What a flat or not finite placement makes of a point is not tame. */
rst_space rst_space_of(const roost_transform *placement);

/* These two are false for NULL, and when the result is not tame or not a valid ray. A ray keeps its t. */
bool rst_space_point(const rst_space *space, const float world[3], float own[3]);
bool rst_space_ray(const rst_space *space, const roost_ray *world, roost_ray *own);

/* One coordinate of a point of the own space, in the world. */
float rst_space_coordinate(const rst_space *space, const float own[3], int axis);

/* Takes a hit on the own ray to the world's. */
void rst_space_hit(const rst_space *space, const roost_ray *world, roost_hit *hit);

#endif
