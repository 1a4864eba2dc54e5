/* The houses of the generated world. */
#include "fixture.h"

#include <generate/world.h>

#include <limits.h>
#include <stdio.h>

static char folder[PATH_MAX / 2];

static void tear_down(void)
{
    world_remove_folder(folder);
    site_tear_down();
}

Test(building_generated, the_inn_has_closed_lit_rooms_with_furniture_and_a_pool, .init = site_set_up,
     .fini = tear_down)
{
    char error[256];
    cr_assert(world_make_temporary_folder(folder, sizeof folder));
    cr_assert(world_generate(folder, &(world_options){.cols = 1, .rows = 1}, error, sizeof error), "%s",
              error);
    cr_assert_eq(site_load_from(folder, "World/wmo/Storm/Cottage.wmo")->group_count, 3);
    const roost_building *inn = site_load_from(folder, "World/wmo/Storm/Inn.wmo");
    cr_assert(inn->group_count == 4 && inn->portal_count == 3);
    const float eyes[][3] = {{20, 0, 2}, {8, 1, 2}, {-2, 0, 2}, {-8, 0, 2}};
    for (uint32_t i = 0; i < 4; i++) {
        const roost_building_group *group = inn->groups[i];
        cr_assert_eq(roost_building_group_at(inn, NULL, eyes[i]), i);
        cr_assert_eq(inn->doodads[group->doodads[0]].is_indoors, i > 0);
        cr_assert(i == 0 || vertex_at(group->mesh, 0)->color[0] > 0);
        float matrix[16];
        bool visible[4];
        test_view_projection(eyes[i], 3.14F, matrix);
        cr_assert_eq(roost_building_visible_groups(inn, NULL, eyes[i], matrix, visible), i == 0);
        cr_assert_eq(visible[3], i >= 2); /* the doors are not in line */
    }
    /* No ray from within a room meets the back of the outer walls. */
    for (int i = 0; i < 3000; i++) {
        const float *eye = eyes[2 + i % 2];
        roost_ray ray = {
            {eye[0], eye[1], eye[2]}, {-fabsf(sinf((float)i)), cosf((float)i), sinf(0.37F * (float)i)}, 99};
        roost_hit hit;
        cr_assert(roost_building_raycast(inn, NULL, &ray, &hit) && hit.part > 0, "ray %d", i);
    }
    roost_liquid_level level;
    cr_assert(roost_building_liquid_at(inn, NULL, XYZ(-12, 0, 0.5F), &level) && level.height > 0.5F);
}
