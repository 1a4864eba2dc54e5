/* The nearest of a model's collision triangles along a ray. Models have few, so they have no tree. */
#include "query.h"

bool roost_model_raycast(const roost_model *model, const roost_transform *placement, const roost_ray *ray,
                         roost_hit *hit)
{
    rst_space space = rst_space_of(placement);
    roost_ray own;
    if (!model || !hit || !model->collision.triangle_count || !rst_space_ray(&space, ray, &own) ||
        !rst_ray_meets_box(&own, &model->collision.bounds, NULL) ||
        !rst_ray_hit_triangles(&own, &model->collision, 0, model->collision.triangle_count, hit))
        return false;
    hit->part = 0;
    rst_space_hit(&space, ray, hit);
    return true;
}
