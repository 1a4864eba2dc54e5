/* Heights and rays, against a search of the built triangles that shares no code with them. */
#include "fixture.h"

#include <stdio.h>

TestSuite(terrain_query, .init = land_set_up, .fini = land_tear_down, .timeout = 240);

static float between(unsigned short seed[3], float low, float high)
{
    return (float)(low + (high - low) * erand48(seed));
}

/* Where the ray meets the plane of the triangle that starts at index number `at`, if that is inside it. */
static double distance_to(const roost_ray *ray, size_t at)
{
    const roost_mesh *mesh = land.terrain->mesh;
    const float *corners[3] = {mesh_corner(mesh, at), mesh_corner(mesh, at + 1), mesh_corner(mesh, at + 2)};
    double normal[3];
    double gap = 0;
    double approach = 0;
    triangle_normal(mesh, at, normal);
    for (int i = 0; i < 3; i++) {
        gap += normal[i] * ((double)corners[0][i] - ray->origin[i]);
        approach += normal[i] * ray->direction[i];
    }
    double t = gap / approach;
    int across = land.options.up_axis == ROOST_UP_Y ? 2 : 1;
    double x = ray->origin[0] + t * ray->direction[0];
    double y = ray->origin[across] + t * ray->direction[across];
    int left = 0;
    int right = 0;
    for (int i = 0; i < 3; i++) {
        const float *from = corners[i];
        const float *to = corners[(i + 1) % 3];
        double side = (from[0] - x) * (to[across] - y) - (from[across] - y) * (to[0] - x);
        left += side > 1e-9;
        right += side < -1e-9;
    }
    return t >= 0 && t <= ray->reach && !(left && right) ? t : INFINITY;
}

/* Whether the ray's line passes within `radius` of a point. */
static bool passes_near(const roost_ray *ray, const float point[3], double radius)
{
    double along = 0;
    double squared = 0;
    double speed = 0;
    for (int i = 0; i < 3; i++) {
        double gap = (double)point[i] - ray->origin[i];
        along += gap * ray->direction[i];
        squared += gap * gap;
        speed += (double)ray->direction[i] * ray->direction[i];
    }
    return squared - along * along / speed <= radius * radius;
}

/* Tries every triangle, but for those of chunks whose bounding sphere is far from the ray's line. */
static double search(const roost_ray *ray)
{
    double nearest = INFINITY;
    for (const roost_terrain_chunk *chunk = land.terrain->chunks; chunk < land.terrain->chunks + 256;
         chunk++) {
        float center[3];
        double squared = 0;
        for (int i = 0; i < 3; i++) {
            center[i] = (chunk->bounds.min[i] + chunk->bounds.max[i]) / 2;
            squared += pow(chunk->bounds.max[i] - center[i], 2);
        }
        size_t count = passes_near(ray, center, sqrt(squared) + 0.1) ? chunk->index_count : 0;
        for (size_t i = 0; i < count; i += 3)
            nearest = fmin(nearest, distance_to(ray, chunk->first_index + i));
    }
    return nearest;
}

static bool compare_ray(const roost_ray *ray)
{
    roost_hit hit;
    double wanted = search(ray);
    bool has_hit = roost_terrain_raycast(land.terrain, ray, &hit);
    if (has_hit != isfinite(wanted) || (has_hit && fabs(hit.distance - wanted) > 1e-5 * (1 + wanted)))
        cr_assert_fail("the ray from %a %a %a should end at %f", ray->origin[0], ray->origin[1],
                       ray->origin[2], wanted);
    float facing = 0;
    for (int i = 0; has_hit && i < 3; i++) {
        facing += hit.normal[i] * ray->direction[i];
        if (fabs(hit.position[i] - (ray->origin[i] + wanted * ray->direction[i])) > 0.01)
            cr_assert_fail("the hit is not on the ray");
    }
    if (facing > 0)
        cr_assert_fail("the normal does not face the ray");
    return has_hit;
}

static void compare_height(const float point[3], int up)
{
    roost_ray down = {.origin = {point[0], point[1], point[2]}, .reach = INFINITY};
    down.origin[up] = 2000;
    down.direction[up] = -1;
    double wanted = 2000 - search(&down);
    roost_ground ground;
    bool has_ground = roost_terrain_ground_at(land.terrain, point, &ground);
    if (has_ground != isfinite(wanted) ||
        (has_ground && (fabs(ground.height - wanted) > 1e-3 || ground.normal[up] <= 0)))
        cr_assert_fail("the ground at %a %a %a should be at %f", point[0], point[1], point[2], wanted);
}

/* Some points lie outside the tile, and one in four on a vertex, with its ray along the lines of the grid. */
static void compare_at_points(uint32_t count)
{
    unsigned short seed[3] = {1, 2, 3};
    const roost_box *box = &land.terrain->bounds;
    int up = land.options.up_axis == ROOST_UP_Y ? 1 : 2;
    uint32_t hits = 0;
    for (uint32_t n = 0; n < count; n++) {
        roost_ray ray = {.reach = n % 3 ? INFINITY : between(seed, 0, 400)};
        for (int i = 0; i < 3; i++) {
            ray.origin[i] = between(seed, box->min[i] - 20, box->max[i] + 20);
            ray.direction[i] = between(seed, -1, i == up ? 0.2F : 1);
        }
        if (n % 4 == 0) {
            const float *vertex = land_vertex(0, (uint32_t)between(seed, 0, 256 * 145 - 1))->position;
            ray.origin[0] = vertex[0];
            ray.origin[3 - up] = vertex[3 - up];
            ray.direction[n % 8 ? 0 : 3 - up] = 0;
        }
        compare_height(ray.origin, up);
        hits += compare_ray(&ray);
    }
    cr_expect(hits > count / 10 && hits < count, "%u hits", hits);
}

static void paint_holes(const void *user, gen_chunk *chunk)
{
    (void)user;
    chunk->holes = (uint16_t)(chunk->index % 3 ? 0 : chunk->index * 0x1235);
}

Test(terrain_query, generated_tiles_agree_with_a_search)
{
    for (int i = 0; i < 2; i++) {
        land.options.up_axis = i ? ROOST_UP_Y : ROOST_UP_Z;
        land.tile.col = land.tile.row = i ? 63 : 31; /* where floats are coarsest, and finest */
        land_write(paint_holes);
        cr_assert_eq(land_build(), ROOST_OK);
        compare_at_points(400);
    }
}

Test(terrain_query, a_real_map_agrees_with_a_search)
{
    for (int i = 0; i < 4; i++) {
        char path[128];
        (void)snprintf(path, sizeof path,
                       "shadowmoon/WORLD/maps/shadowmoonvalley2/shadowmoonvalley2_%d_%d.adt", 31 + i % 2,
                       28 + i / 2);
        land_load(path);
        land.options.up_axis = i % 2 ? ROOST_UP_Y : ROOST_UP_Z;
        cr_assert_eq(land_build(), ROOST_OK);
        compare_at_points(2500);
    }
}

Test(terrain_query, nonsense_finds_nothing)
{
    land_write(NULL);
    cr_assert_eq(land_build(), ROOST_OK);
    roost_ray good = {.direction = {1e-30F, 0, -1}, .reach = INFINITY};
    roost_hit hit;
    land_point(good.origin, 5, 5, 500);
    cr_assert(roost_terrain_raycast(land.terrain, &good, &hit) && hit.part == 0);
    roost_ray bad[] = {good, good, good, good, good};
    bad[0].reach = NAN;
    bad[1].reach = -1;
    bad[2].origin[1] = NAN;
    bad[3].direction[0] = INFINITY;
    bad[4].direction[0] = bad[4].direction[2] = 0;
    for (size_t i = 0; i < GEN_COUNT(bad); i++)
        cr_expect_not(roost_terrain_raycast(land.terrain, &bad[i], &hit));
    cr_expect_not(roost_terrain_raycast(NULL, &good, &hit) ||
                  roost_terrain_raycast(land.terrain, NULL, &hit));
    cr_expect_not(roost_terrain_ground_at(land.terrain, bad[2].origin, &(roost_ground){0}));
    cr_expect_null(roost_terrain_chunk_at(land.terrain, bad[2].origin));
    cr_expect_null(roost_terrain_chunk_at(land.terrain, (float[3]){0}));
}
