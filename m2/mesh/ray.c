#include "ray.h"

#include "../model/bytes.h"

#define BOX_MARGIN 1e-3 /* yards; more than rounding can move a triangle's hit */

/* Doubles, because a float is good to only a thousandth of a yard at the edge of a map. */
typedef struct vector {
    double x, y, z;
} vector;

static vector between(const float from[3], const float to[3])
{
    return (vector){(double)to[0] - from[0], (double)to[1] - from[1], (double)to[2] - from[2]};
}

static vector cross(vector a, vector b)
{
    /* Separate statements are never fused, so swapping `a` and `b` negates the result exactly. */
    vector plus = {a.y * b.z, a.z * b.x, a.x * b.y};
    vector minus = {a.z * b.y, a.x * b.z, a.y * b.x};
    return (vector){plus.x - minus.x, plus.y - minus.y, plus.z - minus.z};
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

bool rst_ray_is_valid(const roost_ray *ray)
{
    if (!ray || !(ray->reach >= 0))
        return false;
    for (int i = 0; i < 3; i++)
        if (!rst_is_tame(ray->origin[i]) || !rst_is_tame(ray->direction[i]))
            return false;
    return ray->direction[0] != 0 || ray->direction[1] != 0 || ray->direction[2] != 0;
}

bool rst_ray_meets_box(const roost_ray *ray, const roost_box *box, rst_span *span)
{
    rst_span inside = {0, ray->reach};
    for (int i = 0; i < 3; i++) {
        double low = box->min[i] - BOX_MARGIN - ray->origin[i];
        double high = box->max[i] + BOX_MARGIN - ray->origin[i];
        double speed = ray->direction[i];
        if (speed == 0) {
            if (low > 0 || high < 0)
                return false;
            continue;
        }
        double enter = (speed > 0 ? low : high) / speed;
        double leave = (speed > 0 ? high : low) / speed;
        inside.enter = enter > inside.enter ? enter : inside.enter;
        inside.leave = leave < inside.leave ? leave : inside.leave;
    }
    if (span)
        *span = inside;
    return inside.enter <= inside.leave;
}

bool rst_ray_hit_triangle(roost_ray *ray, const float a[3], const float b[3], const float c[3],
                          roost_hit *hit)
{
    vector direction = {ray->direction[0], ray->direction[1], ray->direction[2]};
    vector to_a = between(ray->origin, a);
    vector to_b = between(ray->origin, b);
    vector to_c = between(ray->origin, c);
    double u = dot(direction, cross(to_b, to_c));
    double v = dot(direction, cross(to_c, to_a));
    double w = dot(direction, cross(to_a, to_b));
    if ((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0))
        return false;

    vector normal = cross(between(a, b), between(a, c));
    double approach = dot(direction, normal);
    if (approach == 0)
        return false;
    double t = dot(to_a, normal) / approach;
    if (!(t >= 0 && t < RST_TAME_LIMIT * (double)RST_TAME_LIMIT && (float)t <= ray->reach))
        return false;

    double scale = (approach > 0 ? -1 : 1) / sqrt(dot(normal, normal));
    hit->distance = ray->reach = (float)t;
    for (int i = 0; i < 3; i++)
        hit->position[i] = (float)(ray->origin[i] + t * ray->direction[i]);
    hit->normal[0] = (float)(normal.x * scale);
    hit->normal[1] = (float)(normal.y * scale);
    hit->normal[2] = (float)(normal.z * scale);
    return true;
}
