#include "space.h"

#include "../../mesh/ray.h"
#include "../../model/bytes.h"

rst_space rst_space_of(const roost_transform *placement)
{
    static const roost_transform identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};
    rst_space space = {.placement = placement ? placement : &identity};
    const float *m = space.placement->m;
    double determinant = 0;
    for (size_t row = 0; row < 3; row++) {
        const float *next = m + 4 * ((row + 1) % 3);
        const float *last = m + 4 * ((row + 2) % 3);
        for (size_t col = 0; col < 3; col++)
            space.inverse[col][row] = (double)next[(col + 1) % 3] * last[(col + 2) % 3] -
                                      (double)next[(col + 2) % 3] * last[(col + 1) % 3];
        determinant += m[4 * row] * space.inverse[0][row];
    }
    double scale = determinant != 0 ? 1 / determinant : NAN;
    for (size_t i = 0; i < 9; i++)
        space.inverse[i / 3][i % 3] *= scale;
    return space;
}

/* `share` of the translation is undone: 1 for a point, 0 for a direction. */
static bool undo(const rst_space *space, const float world[3], double share, float own[3])
{
    for (size_t row = 0; row < 3; row++) {
        double sum = 0;
        for (size_t col = 0; col < 3; col++)
            sum += space->inverse[row][col] * (world[col] - share * space->placement->m[4 * col + 3]);
        if (!(fabs(sum) < RST_TAME_LIMIT))
            return false;
        own[row] = (float)sum;
    }
    return true;
}

bool rst_space_point(const rst_space *space, const float world[3], float own[3])
{
    return world && undo(space, world, 1, own);
}

bool rst_space_ray(const rst_space *space, const roost_ray *world, roost_ray *own)
{
    if (!world)
        return false;
    own->reach = world->reach;
    return undo(space, world->origin, 1, own->origin) && undo(space, world->direction, 0, own->direction) &&
           rst_ray_is_valid(own);
}

float rst_space_coordinate(const rst_space *space, const float own[3], int axis)
{
    const float *row = space->placement->m + (size_t)4 * (size_t)axis;
    return (float)((double)row[0] * own[0] + (double)row[1] * own[1] + (double)row[2] * own[2] + row[3]);
}

void rst_space_hit(const rst_space *space, const roost_ray *world, roost_hit *hit)
{
    double normal[3];
    double squared = 0;
    for (size_t i = 0; i < 3; i++) {
        normal[i] = space->inverse[0][i] * hit->normal[0] + space->inverse[1][i] * hit->normal[1] +
                    space->inverse[2][i] * hit->normal[2];
        squared += normal[i] * normal[i];
    }
    for (size_t i = 0; i < 3; i++) {
        hit->normal[i] = (float)(normal[i] / sqrt(squared));
        hit->position[i] = (float)(world->origin[i] + (double)hit->distance * world->direction[i]);
    }
}
