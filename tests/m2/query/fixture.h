/* What the tests of a world's queries share. Each test is a process of its own. */
#ifndef TEST_QUERY_FIXTURE_H
#define TEST_QUERY_FIXTURE_H

#include "support/building_check.h"
#include "support/expect.h"
#include "support/triangle_soup.h"

#include <generate/building.h>
#include <roost/m2/query_build.h>

#include <math.h>

#define SCENE_TILES 8

typedef struct scene_fixture {
    test_context test;
    roost_up_axis up_axis;
    roost_winding winding;
    const roost_model *rock;   /* a tetrahedron with corners at the origin and 2 along each axis */
    const roost_model *grass;  /* without collision */
    const roost_building *inn; /* gen_rooms, with three */
    rst_world_tile tiles[SCENE_TILES];
    const roost_world *world;
    triangle_soup soup;
} scene_fixture;

extern scene_fixture scene;

/* Makes the three shapes, after freeing all that was there. */
void scene_reset(roost_up_axis up_axis, roost_winding winding);
void scene_set_up(void);    /* with the defaults */
void scene_tear_down(void); /* frees the results, and fails the test if anything else is left */
void scene_release_parts(void);

/* Gives a tile the terrain and water of a file, without kept meshes, and adds the ground to the soup. */
void scene_lay_ground(uint32_t tile, gen_bytes file); /* frees `file` */
void scene_place(uint32_t tile, const rst_collider_set *sets, uint32_t set_count);

/* Makes a world of the tiles, in place of the last. */
const roost_world *scene_world(void);

/* These two take the game's axes, and give the scene's. */
roost_transform scene_at(float x, float y, float z);
#define POINT(x, y, z) scene_point((float[]){x, y, z})
const float *scene_point(float point[3]);

roost_ray scene_ray_down(const float from[3]);

#define EVERYWHERE (&(const roost_box){{-3e38F, -3e38F, -3e38F}, {3e38F, 3e38F, 3e38F}})

#endif
