/* A built liquid: its lifetime, and its level at a point. */
#include "liquid.h"

#include "../mesh/ray.h"

#include <math.h>

const roost_liquid *roost_liquid_retain(const roost_liquid *liquid)
{
    if (liquid)
        atomic_fetch_add_explicit(&((rst_liquid *)liquid)->references, 1, memory_order_relaxed);
    return liquid;
}

void roost_liquid_release(const roost_liquid *liquid)
{
    rst_liquid *whole = (rst_liquid *)liquid;
    if (!liquid || atomic_fetch_sub_explicit(&whole->references, 1, memory_order_acq_rel) != 1)
        return;
    whole->release((void *)liquid->mesh);
    whole->release(whole);
}

size_t rst_liquid_size(const roost_liquid *liquid)
{
    return liquid ? ((const rst_liquid *)liquid)->size : 0;
}

static double steps_along(const rst_liquid_grid *grid, const double step[2], const float point[3])
{
    return ((point[0] - grid->origin[0]) * step[0] + (point[1] - grid->origin[1]) * step[1]) /
           (step[0] * step[0] + step[1] * step[1]);
}

/* `column` and `row` count from the grid's origin. A cell is split as in the mesh. */
static bool height_in_patch(const rst_kept_patch *patch, double column, double row, float *height)
{
    column -= patch->first_column;
    row -= patch->first_row;
    if (!(column >= 0 && column < patch->width && row >= 0 && row < patch->height))
        return false;
    uint32_t c = (uint32_t)column;
    uint32_t r = (uint32_t)row;
    if (!rst_bit_is_set(patch->cell_bits, (size_t)r * patch->width + c))
        return false;
    *height = patch->level;
    if (patch->heights) {
        const float *near = patch->heights + (size_t)r * (patch->width + 1) + c;
        const float *far = near + patch->width + 1;
        double across = column - c;
        double down = row - r;
        double side = across > down ? near[1] : far[0];
        *height =
            (float)(near[0] + fmax(across, down) * (side - near[0]) + fmin(across, down) * (far[1] - side));
    }
    return true;
}

static bool is_better(float height, float best, float point_height)
{
    if (best < point_height)
        return height > best;
    return height >= point_height && height < best;
}

bool roost_liquid_level_at(const roost_liquid *liquid, const float point[3], roost_liquid_level *level)
{
    const rst_liquid *whole = (const rst_liquid *)liquid;
    if (!liquid || !point || !level)
        return false;
    float at[3] = {point[0], point[1], point[2]};
    rst_to_game_axes(at, whole->up_axis);
    double column = steps_along(&whole->grid, whole->grid.column_step, at);
    double row = steps_along(&whole->grid, whole->grid.row_step, at);
    bool is_found = false;
    for (uint32_t i = 0; i < whole->patch_count; i++) {
        const rst_kept_patch *patch = &whole->patches[i];
        float height;
        if (height_in_patch(patch, column, row, &height) &&
            (!is_found || is_better(height, level->height, at[2]))) {
            *level = (roost_liquid_level){height, rst_liquid_kind_of(patch->id), patch->id};
            is_found = true;
        }
    }
    return is_found;
}
