#include "detail.h"

#include "texture.h"

#include <math.h>

enum {
    TERRAIN_USES_BEFORE_TEXTURES = 2 /* its mesh and its blend image */
};

static const roost_transform in_place = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};

/* To the upright box round `box` as it is placed. */
static double distance_to(const roost_box *box, const roost_transform *placed, const float point[3])
{
    double sum = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const float *row = placed->m + 4 * axis;
        double centre = row[3];
        double reach = 0;
        for (size_t i = 0; i < 3; i++) {
            centre += (double)row[i] * (box->max[i] + box->min[i]) / 2;
            reach += fabs((double)row[i]) * (box->max[i] - box->min[i]) / 2;
        }
        sum += pow(fmax(fabs(point[axis] - centre) - reach, 0), 2);
    }
    return sqrt(sum);
}

static bool is_coarse(const audit *a, const object *drawn)
{
    for (uint32_t i = 0; drawn && i < drawn->use_count; i++)
        if (texture_lacks_detail(audit_peek(a, drawn->uses[i])))
            return true;
    return false;
}

/* `holder` has the transforms, and `drawn` the textures and the box. */
static double nearest_placed(const audit *a, const object *holder, const object *drawn, const float camera[3])
{
    double nearest = INFINITY;
    if (!is_coarse(a, drawn))
        return nearest;
    const roost_transform *transforms = (const roost_transform *)holder->bytes;
    for (uint32_t i = 0; i < holder->count; i++)
        nearest = fmin(nearest, distance_to(drawn->bounds, &transforms[i], camera));
    return nearest;
}

static double nearest_chunk(const audit *a, const object *terrain, const float camera[3])
{
    const roost_terrain_chunk *chunks = (const roost_terrain_chunk *)terrain->bytes;
    double nearest = INFINITY;
    for (const roost_terrain_chunk *chunk = chunks; chunk < chunks + ROOST_TILE_CHUNKS; chunk++) {
        for (uint32_t i = 0; i < chunk->layer_count; i++) {
            uint64_t slot = (uint64_t)TERRAIN_USES_BEFORE_TEXTURES + chunk->layers[i].texture;
            if (slot < terrain->use_count && texture_lacks_detail(audit_peek(a, terrain->uses[slot])))
                nearest = fmin(nearest, distance_to(&chunk->bounds, &in_place, camera));
        }
    }
    return nearest;
}

static double nearest_of(const audit *a, const object *each, const float camera[3])
{
    switch (each->kind) {
    case OBJECT_BATCH:
        return nearest_placed(a, each, each, camera);
    case OBJECT_INSTANCE:
        return nearest_placed(a, each, audit_peek(a, each->uses[0]), camera);
    case OBJECT_BUILDINGS:
        return nearest_placed(a, each, each->building, camera);
    case OBJECT_TERRAIN:
        return nearest_chunk(a, each, camera);
    case OBJECT_WATER:
        return is_coarse(a, each) ? distance_to(each->bounds, &in_place, camera) : INFINITY;
    default:
        return INFINITY;
    }
}

double audit_nearest_coarse(const audit *a, const float camera[3])
{
    double nearest = INFINITY;
    for (uint32_t i = 0; i < a->object_count; i++)
        nearest = fmin(nearest, nearest_of(a, audit_slot(a, i), camera));
    return nearest;
}
