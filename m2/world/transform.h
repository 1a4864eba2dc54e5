/* The arithmetic of placing things. */
#ifndef RST_WORLD_TRANSFORM_H
#define RST_WORLD_TRANSFORM_H

#include <roost/m2/world.h>

bool rst_all_finite(const float *values, size_t count);

/* From a record of a tile or map, whose space has Y up and its zero `origin` yards north and west of the
 * world's. Rotations are in degrees. */
roost_transform rst_place_in_world(const float position[3], const float rotation[3], float scale,
                                   double origin);
roost_box rst_box_in_world(const roost_box *stored, double origin);

/* The quaternion is x, y, z, w. */
roost_transform rst_place_in_building(const float position[3], const float quaternion[4], float scale);

roost_transform rst_transform_within(const roost_transform *outer, const roost_transform *inner);

/* The box of no size at a transform's position. */
roost_box rst_box_at(const roost_transform *transform);

roost_transform rst_transform_to_y_up(const roost_transform *transform);
roost_box rst_box_to_y_up(const roost_box *box);

#endif
