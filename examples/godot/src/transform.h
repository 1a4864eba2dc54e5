/* Between Roost's transforms and boxes and Godot's. */
#ifndef ROOST_GODOT_TRANSFORM_H
#define ROOST_GODOT_TRANSFORM_H

#include "binding/types.h"

#include <roost/base.h>

#include <math.h>

#define TRANSFORM_IDENTITY ((gd_transform3d){{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {0, 0, 0}})

/* Whether it is all numbers, and has an inverse. Godot's servers must get no other. */
static inline bool transform_is_sound(const gd_transform3d *transform)
{
    const gd_vector3 *r = transform->basis.rows, o = transform->origin;
    float determinant = r[0].x * (r[1].y * r[2].z - r[1].z * r[2].y) -
                        r[0].y * (r[1].x * r[2].z - r[1].z * r[2].x) +
                        r[0].z * (r[1].x * r[2].y - r[1].y * r[2].x);
    return isnormal(determinant) && isfinite(o.x) && isfinite(o.y) && isfinite(o.z);
}

static inline gd_transform3d to_godot_transform(const roost_transform *transform)
{
    const float *m = transform->m;
    return (gd_transform3d){{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}},
                            {m[3], m[7], m[11]}};
}

static inline roost_transform to_roost_transform(gd_transform3d transform)
{
    const gd_vector3 *r = transform.basis.rows, o = transform.origin;
    return (roost_transform){
        {r[0].x, r[0].y, r[0].z, o.x, r[1].x, r[1].y, r[1].z, o.y, r[2].x, r[2].y, r[2].z, o.z}};
}

static inline gd_aabb to_godot_box(const roost_box *box)
{
    const float *min = box->min, *max = box->max;
    return (gd_aabb){{min[0], min[1], min[2]}, {max[0] - min[0], max[1] - min[1], max[2] - min[2]}};
}

static inline gd_vector3 transform_point(const gd_transform3d *transform, gd_vector3 p)
{
    const gd_vector3 *r = transform->basis.rows, o = transform->origin;
    return (gd_vector3){r[0].x * p.x + r[0].y * p.y + r[0].z * p.z + o.x,
                        r[1].x * p.x + r[1].y * p.y + r[1].z * p.z + o.y,
                        r[2].x * p.x + r[2].y * p.y + r[2].z * p.z + o.z};
}

#endif
