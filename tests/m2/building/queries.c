/* Points, rays and portal culling. */
#include "fixture.h"

#include "support/corpus.h"

#include <stdio.h>

#define EAST 0.0F /* a heading along +X */
#define BACK 3.14159265F

TestSuite(building_queries, .init = site_set_up, .fini = site_tear_down);

/* Twice the size, a quarter turn anticlockwise, and far from the centre of the map. */
static const roost_transform placed = {{0, -2, 0, 9000, 2, 0, 0, -7000, 0, 0, 2, 100}};
#define PLACED(x, y, z) XYZ(9000 - 2 * (y), -7000 + 2 * (x), 100 + 2 * (z))

Test(building_queries, a_point_is_in_the_group_whose_floor_is_below_it)
{
    site.rooms.quads[0][1].corners[0][0] = 30; /* the yard's bounds now hold the rooms too */
    const roost_building *inn = site_make();
    cr_assert_eq(roost_building_group_at(inn, NULL, XYZ(-5, 0, 2)), 0);
    cr_assert_eq(roost_building_group_at(inn, NULL, XYZ(15, 0, 0)), 2);
    cr_assert_eq(roost_building_group_at(inn, &placed, PLACED(25, 4, 2)), 3);
    cr_assert_eq(roost_building_group_at(inn, NULL, XYZ(15, 0, 6)), ROOST_NONE);
    cr_assert_eq(roost_building_group_at(inn, NULL, XYZ(15, 0, -1)), ROOST_NONE);
    site.options.up_axis = ROOST_UP_Y;
    cr_assert_eq(roost_building_group_at(site_build(), NULL, XYZ(15, 1, -4)), 2);
}

Test(building_queries, over_a_stairwell_a_point_is_in_the_upper_room)
{
    gen_rooms_init(&site.rooms, 2);
    site.rooms.groups[1].quads.count--; /* its ceiling */
    site.rooms.quads[2][0] = gen_quad_at(XYZ(0, -5, 5), XYZ(10, 0, 0), XYZ(0, 0, 5));
    memcpy(site.rooms.portals[1].corners, gen_quad_at(XYZ(0, -5, 5), XYZ(10, 0, 0), XYZ(0, 10, 0)).corners,
           48);
    cr_assert_eq(roost_building_group_at(site_make(), NULL, XYZ(5, 0, 7)), 2);
    cr_assert_eq(roost_building_group_at(site.building, NULL, XYZ(5, 0, 4)), 1);
}

Test(building_queries, a_ray_passes_doors_and_stops_at_walls)
{
    const roost_building *inn = site_make();
    const float *from = PLACED(-5, -3, 1);
    roost_ray ray = {{from[0], from[1], from[2]}, {0, 1, 0}, INFINITY};
    roost_hit hit;
    cr_assert(roost_building_raycast(inn, &placed, &ray, &hit));
    cr_assert(hit.part == 1 || hit.part == 2);
    expect_close(hit.distance, 30);
    expect_close(hit.position[1], -6980);
    expect_close(hit.normal[1], -1);
    ray.reach = 29;
    cr_assert_not(roost_building_raycast(inn, &placed, &ray, &hit));
}

Test(building_queries, a_ray_hits_a_model)
{
    const roost_model model = {.collision = {.positions = (const float[]){0, 0, 1, 4, 0, 1, 0, 4, 1, 0, 0, 3},
                                             .indices = (const uint16_t[]){0, 1, 2, 3, 1, 2},
                                             .vertex_count = 4,
                                             .triangle_count = 2,
                                             .bounds = {{0, 0, 1}, {4, 4, 3}}}};
    const float *from = PLACED(1, 1, 10);
    roost_hit hit;
    cr_assert(roost_model_raycast(&model, &placed, &(roost_ray){{from[0], from[1], from[2]}, {0, 0, -1}, 50},
                                  &hit));
    expect_close(hit.position[2], 104);
    cr_assert(hit.part == 0 && hit.normal[0] < 0 && hit.normal[1] > 0 && hit.normal[2] > 0);
    cr_assert_not(roost_model_raycast(&model, NULL, &(roost_ray){{3, 3, 10}, {0, 0, -1}, 50}, &hit));
}

Test(building_queries, liquid_is_found_in_pools_and_floods)
{
    site.rooms.groups[1].liquid = 3;
    const roost_building *inn = site_make();
    roost_liquid_level level;
    cr_assert(roost_building_liquid_at(inn, &placed, PLACED(22, -3, 0.5F), &level));
    cr_assert(level.height == 102 && level.kind == ROOST_LIQUID_WATER);
    cr_assert(roost_building_liquid_at(inn, NULL, XYZ(5, 0, 1), &level));
    cr_assert(level.height == 5 && level.kind == ROOST_LIQUID_MAGMA);
    cr_assert_not(roost_building_liquid_at(inn, NULL, XYZ(29, 4, 0.5F), &level));
    cr_assert_not(roost_building_liquid_at(inn, NULL, XYZ(22, -3, -2), &level));
    site.options.up_axis = ROOST_UP_Y;
    cr_assert(roost_building_liquid_at(site_build(), NULL, XYZ(22, 2, 3), &level) && level.height == 1);
}

/* The numbers of the visible groups, after an "o" if the outside is. */
static const char *seen_from(const roost_transform *placement, const float eye[3], float heading)
{
    static char text[16];
    float matrix[16];
    bool visible[ROOST_MAX_BUILDING_GROUPS];
    test_view_projection(eye, heading, matrix);
    size_t length = roost_building_visible_groups(site.building, placement, eye, matrix, visible);
    text[0] = 'o';
    for (uint32_t i = 0; i < site.building->group_count; i++)
        if (visible[i])
            text[length++] = (char)('0' + i);
    text[length] = '\0';
    return text;
}

#define expect_seen(x, y, heading, groups) cr_assert_str_eq(seen_from(NULL, XYZ(x, y, 1.5F), heading), groups)

Test(building_queries, portals_narrow_the_view)
{
    site_make();
    expect_seen(-5, -3, EAST, "o01");     /* the second door is not in line with the first */
    expect_seen(-2, -4.5F, EAST, "o012"); /* from here it is */
    expect_seen(-15, 0, BACK, "o");
    expect_seen(5, 3, EAST, "12");
    expect_seen(5, 3, BACK, "o01");
    expect_seen(25, 4, EAST, "3");
    expect_seen(15, 3, BACK, "12");
    expect_seen(15, 4.9F, BACK - 0.1F, "o012");
    cr_assert_str_eq(seen_from(&placed, PLACED(5, 3, 1.5F), BACK / 2), "12");
}

Test(building_queries, in_a_doorway_both_rooms_show_whichever_has_the_floor)
{
    site.rooms.quads[1][0].corners[1][0] = site.rooms.quads[1][0].corners[2][0] = 10.5F;
    site.rooms.quads[2][0].corners[0][0] = site.rooms.quads[2][0].corners[3][0] = 10.5F;
    site_make();
    expect_seen(10.3F, 3, EAST, "123");
    expect_seen(10, 3, BACK, "o012");
}

Test(building_queries, portals_lead_through_a_missing_group)
{
    site_write();
    gen_bytes_free(&site.groups[1]);
    site_build();
    expect_seen(-5, -3, EAST, "o01");
    expect_seen(-2, -4.5F, EAST, "o012");
    expect_seen(5, 3, EAST, "o12");
}

Test(building_queries, without_collision_the_camera_may_be_inside_or_out)
{
    site.options.keep_collision = false;
    site_make();
    expect_seen(5, 3, EAST, "o12");
    expect_seen(-5, -3, EAST, "o01");
    cr_assert_eq(roost_building_group_at(site.building, NULL, XYZ(5, 3, 1)), ROOST_NONE);
}

Test(building_queries, some_groups_show_without_a_portal)
{
    site.rooms.building.portals.count = 2;
    site.rooms.groups[2].flags |= ROOST_GROUP_ALWAYS_DRAWN;
    site_make();
    expect_seen(-5, -3, EAST, "o0123");
    expect_seen(-5, -3, BACK, "o0");
}

Test(building_queries, input_that_makes_no_sense_hides_nothing_and_finds_nothing)
{
    const roost_building *inn = site_make();
    const roost_transform flat = {{0}};
    roost_hit hit;
    roost_liquid_level level;
    expect_seen(NAN, 0, EAST, "o0123");
    cr_assert_str_eq(seen_from(&flat, XYZ(5, 3, 1), EAST), "o0123");
    cr_assert_eq(roost_building_group_at(inn, NULL, XYZ(5, INFINITY, 1)), ROOST_NONE);
    cr_assert_eq(roost_building_group_at(NULL, NULL, XYZ(5, 0, 1)), ROOST_NONE);
    cr_assert_not(roost_building_raycast(inn, NULL, &(roost_ray){{5, 0, 1}, {0, 0, 0}, 9}, &hit));
    cr_assert_not(roost_building_raycast(inn, &flat, &(roost_ray){{5, 0, 1}, {0, 0, 1}, 9}, &hit));
    cr_assert_not(roost_building_raycast(inn, NULL, NULL, &hit));
    cr_assert_not(roost_building_liquid_at(inn, NULL, NULL, &level));
}

/* Every portal joins two of 600 missing rooms, so the paths through them are past counting. */
Test(building_queries, a_maze_of_portals_ends_and_hides_no_room_that_it_reaches)
{
    enum {
        ROOMS = 600,
        PORTALS = 8000
    };
    static gen_group groups[ROOMS];
    static gen_portal portals[PORTALS];
    for (size_t i = 0; i < ROOMS; i++)
        groups[i] = site.rooms.groups[i ? 1 : 0];
    for (uint32_t i = 0; i < PORTALS; i++) {
        float half = 1 + (float)i / 2000;
        portals[i] =
            (gen_portal){.front = (uint16_t)((i + 1 + i / ROOMS * 7) % ROOMS), .back = (uint16_t)(i % ROOMS)};
        memcpy(portals[i].corners,
               gen_quad_at(XYZ(0, -half, 0), XYZ(0, 2 * half, 0), XYZ(0, 0, half)).corners, 48);
    }
    site.root =
        gen_wmo_root(&(gen_whole_building){.groups = GEN_ARRAY(groups), .portals = GEN_ARRAY(portals)});
    float matrix[16];
    bool visible[ROOMS];
    test_view_projection(XYZ(-5, 0, 1), EAST, matrix);
    cr_assert(roost_building_visible_groups(site_build(), NULL, XYZ(-5, 0, 1), matrix, visible));
    cr_assert_null(memchr(visible, false, sizeof visible));
}

static float between(unsigned *seed, float low, float high)
{
    *seed = *seed * 1664525 + 1013904223;
    return low + (high - low) * (float)(*seed >> 8) / (1 << 24);
}

static roost_ray any_ray(unsigned *seed, const roost_box *within)
{
    roost_ray ray = {.reach = INFINITY};
    for (int i = 0; i < 3; i++) {
        ray.origin[i] = between(seed, within->min[i], within->max[i]);
        ray.direction[i] = between(seed, -1, 1);
    }
    return ray;
}

static double triple(const double a[3], const double b[3], const double c[3])
{
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* By Cramer's rule, which shares no code with the library. */
static double nearest_by_brute_force(const roost_collision *mesh, const roost_ray *ray, double nearest)
{
    for (const uint16_t *corners = mesh->indices;
         corners && corners < mesh->indices + 3 * (size_t)mesh->triangle_count; corners += 3) {
        double edges[2][3];
        double from[3];
        double back[3];
        for (size_t i = 0; i < 3; i++) {
            double first = mesh->positions[(size_t)3 * corners[0] + i];
            edges[0][i] = mesh->positions[(size_t)3 * corners[1] + i] - first;
            edges[1][i] = mesh->positions[(size_t)3 * corners[2] + i] - first;
            from[i] = ray->origin[i] - first;
            back[i] = -ray->direction[i];
        }
        double volume = triple(back, edges[0], edges[1]);
        if (volume == 0)
            continue;
        double t = triple(from, edges[0], edges[1]) / volume;
        double u = triple(back, from, edges[1]) / volume;
        double v = triple(back, edges[0], from) / volume;
        nearest = u >= 0 && v >= 0 && u + v <= 1 && t >= 0 && t < nearest ? t : nearest;
    }
    return nearest;
}

static void expect_rays_agree(const roost_building *building, unsigned count)
{
    unsigned hits = 0;
    for (unsigned i = 0, seed = 1; i < count; i++) {
        roost_ray ray = any_ray(&seed, &building->groups[i % building->group_count]->bounds);
        double nearest = INFINITY;
        for (uint32_t group = 0; group < building->group_count; group++)
            nearest = nearest_by_brute_force(&building->groups[group]->collision, &ray, nearest);
        roost_hit hit;
        bool is_hit = roost_building_raycast(building, NULL, &ray, &hit);
        if (is_hit ? fabs(hit.distance - nearest) > 0.002 : isfinite(nearest))
            cr_assert_fail("%s: ray %u should hit at %g", building->path, i, nearest);
        hits += is_hit;
    }
    cr_assert(hits > count / 5 && hits < count, "%u hits", hits);
}

Test(building_queries, rays_agree_with_brute_force)
{
    static gen_quad clutter[333];
    unsigned seed = 7;
    for (size_t i = 0; i < GEN_COUNT(clutter); i++) {
        roost_ray edge = any_ray(&seed, &(roost_box){{-10, -5, 0}, {0, 5, 5}});
        clutter[i] = gen_quad_at(edge.origin, edge.direction, XYZ(0.2F, 0.3F, 0.9F));
    }
    site.rooms.groups[0].quads.items = clutter;
    site.rooms.groups[0].quads.count = GEN_COUNT(clutter);
    expect_rays_agree(site_make(), 2000);
}

Test(building_queries, rays_agree_with_brute_force_in_real_buildings)
{
    expect_rays_agree(site_load("buildings/6DR_Draenei_Inn.wmo"), 600);
    site.options.up_axis = ROOST_UP_Y;
    expect_rays_agree(site_load("buildings/6SM_CaveMicro01.wmo"), 600);
}

Test(building_queries, the_real_inn_hides_a_room_behind_its_portals)
{
    const roost_building *inn = site_load("buildings/6DR_Draenei_Inn.wmo");
    cr_assert_eq(roost_building_group_at(inn, NULL, XYZ(25, 0, 9)), 2);
    cr_assert_str_eq(seen_from(NULL, XYZ(25, 0, 9), BACK), "o012");
    cr_assert_str_eq(seen_from(NULL, XYZ(25, 6, 9), BACK / 2), "2");
    /* From the side both rooms are in the frustum, but only the nearer has a door this way. */
    cr_assert_str_eq(seen_from(NULL, XYZ(-30, -150, 20), BACK / 2), "o12");
}

/* Whatever a ray from the camera meets first must not have been culled. */
Test(building_queries, in_a_real_cave_no_wall_in_sight_is_hidden)
{
    const roost_building *cave = site_load("buildings/6SM_CaveMicro01.wmo");
    unsigned seed = 3;
    size_t tried = 0;
    size_t shown = 0;
    for (uint32_t i = 0; i < 3000; i++) {
        roost_ray ray = any_ray(&seed, &cave->groups[i % cave->group_count]->bounds);
        uint32_t group = roost_building_group_at(cave, NULL, ray.origin);
        roost_hit hit;
        roost_ray up = {{ray.origin[0], ray.origin[1], ray.origin[2]}, {0, 0, 1}, INFINITY};
        /* Only what has a ceiling of its own group is within the cave, and not on top of it. */
        if (group == ROOST_NONE || !roost_building_raycast(cave, NULL, &up, &hit) || hit.part != group)
            continue;
        ray.direction[2] *= hypotf(ray.direction[0], ray.direction[1]) / 2;
        const char *seen = seen_from(NULL, ray.origin, atan2f(ray.direction[1], ray.direction[0]) + 0.5F);
        if (roost_building_raycast(cave, NULL, &ray, &hit))
            cr_assert_not_null(strchr(seen, (int)('0' + hit.part)), "camera %u in %u sees %s but hits %u", i,
                               group, seen, hit.part);
        tried++;
        shown += strlen(seen);
    }
    cr_assert(tried > 500 && shown < 3 * tried, "%zu groups from %zu cameras", shown, tried);
}
