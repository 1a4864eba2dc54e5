#include "triangle_soup.h"

#include "require.h"
#include "terrain_check.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RUN_TRIANGLES 256
#define ROUNDING 0.004 /* yards: two steps of a float at the edge of a map */

typedef struct triangle {
    float corners[3][3];
} triangle;

/* Neighbours in the list, so that a search can pass over those far from it. */
typedef struct run {
    roost_box bounds;
    size_t first, count;
    uint32_t kind;
} run;

static const run *runs_of(const triangle_soup *soup)
{
    return (const run *)soup->runs.data;
}

static size_t run_count(const triangle_soup *soup)
{
    return soup->runs.size / sizeof(run);
}

static const triangle *triangles_of(const triangle_soup *soup, const run *part)
{
    return (const triangle *)soup->corners.data + part->first;
}

void soup_free(triangle_soup *soup)
{
    gen_bytes_free(&soup->corners);
    gen_bytes_free(&soup->runs);
}

static void enclose(roost_box *box, const triangle *face)
{
    for (size_t i = 0; i < 9; i++) {
        float value = face->corners[i / 3][i % 3];
        box->min[i % 3] = value < box->min[i % 3] ? value : box->min[i % 3];
        box->max[i % 3] = value > box->max[i % 3] ? value : box->max[i % 3];
    }
}

static const roost_box no_box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

/* `number` counts within one mesh. */
static void add(triangle_soup *soup, uint32_t kind, size_t number, const triangle *face)
{
    size_t index = gen_append(&soup->corners, face, sizeof *face) / sizeof *face;
    if (number % RUN_TRIANGLES == 0)
        gen_append(&soup->runs, &(run){no_box, index, 0, kind}, sizeof(run));
    run *last = (run *)soup->runs.data + run_count(soup) - 1;
    enclose(&last->bounds, face);
    last->count++;
}

void soup_add_mesh(triangle_soup *soup, uint32_t kind, const roost_mesh *mesh)
{
    for (size_t i = 0; i < mesh->index_count / 3; i++) {
        triangle face;
        for (size_t corner = 0; corner < 3; corner++)
            memcpy(face.corners[corner], mesh_corner(mesh, 3 * i + corner), sizeof face.corners[corner]);
        add(soup, kind, i, &face);
    }
}

typedef struct vector {
    double x, y, z;
} vector;

static vector of(const float point[3])
{
    return (vector){point[0], point[1], point[2]};
}

static vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static void add_placed(triangle_soup *soup, uint32_t kind, const roost_collision *mesh, const float m[12])
{
    bool is_mirrored = dot(of(m), cross(of(m + 4), of(m + 8))) < 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        triangle face;
        for (size_t corner = 0; corner < 3; corner++) {
            size_t vertex = mesh->indices[3 * i + (is_mirrored ? (3 - corner) % 3 : corner)];
            for (size_t axis = 0; axis < 3; axis++)
                face.corners[corner][axis] =
                    (float)(dot(of(m + 4 * axis), of(mesh->positions + 3 * vertex)) + m[4 * axis + 3]);
        }
        add(soup, kind, i, &face);
    }
}

void soup_add_model(triangle_soup *soup, const roost_model *model, const roost_transform *transform)
{
    add_placed(soup, ROOST_COLLIDER_MODEL, &model->collision, transform->m);
}

void soup_add_building(triangle_soup *soup, const roost_building *building, const roost_transform *transform)
{
    for (uint32_t i = 0; i < building->group_count; i++)
        add_placed(soup, ROOST_COLLIDER_BUILDING, &building->groups[i]->collision, transform->m);
}

static bool overlap(const roost_box *a, const roost_box *b)
{
    for (size_t i = 0; i < 3; i++)
        if (a->min[i] > b->max[i] || b->min[i] > a->max[i])
            return false;
    return true;
}

static int compare_triangles(const void *a, const void *b)
{
    const float *first = a;
    const float *second = b;
    for (size_t i = 0; i < 9; i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return 0;
}

size_t soup_expect_box(const triangle_soup *soup, const roost_world *world, const roost_box *box,
                       uint32_t kinds)
{
    gen_bytes wanted = {0};
    for (const run *part = runs_of(soup); part < runs_of(soup) + run_count(soup); part++) {
        size_t count = part->kind & kinds && overlap(&part->bounds, box) ? part->count : 0;
        for (size_t i = 0; i < count; i++) {
            roost_box bounds = no_box;
            enclose(&bounds, &triangles_of(soup, part)[i]);
            if (overlap(&bounds, box))
                gen_append(&wanted, &triangles_of(soup, part)[i], sizeof(triangle));
        }
    }
    size_t count = roost_world_triangles(world, box, kinds, NULL, 0);
    cr_assert_eq(count, wanted.size / sizeof(triangle), "%zu triangles of kinds %u should be %zu", count,
                 kinds, wanted.size / sizeof(triangle));
    if (!count)
        return 0;
    triangle *found = calloc(count, sizeof *found);
    cr_assert_eq(roost_world_triangles(world, box, kinds, (float *)found, count), count);
    qsort(found, count, sizeof *found, compare_triangles);
    qsort(wanted.data, count, sizeof *found, compare_triangles);
    for (size_t i = 0; i < count; i++)
        if (compare_triangles(&found[i], (const triangle *)wanted.data + i))
            cr_assert_fail("triangle %zu of %zu differs, among kinds %u", i, count, kinds);
    free(found);
    gen_bytes_free(&wanted);
    return count;
}

/* Rounding leaves it open whether a ray that grazes an edge hits, so the answer lies between these. */
typedef struct verdict {
    double earliest, latest;
} verdict;

/* The ray's direction has unit length. */
static void judge(const roost_ray *ray, const triangle *face, verdict *nearest)
{
    vector origin = of(ray->origin);
    vector direction = of(ray->direction);
    const vector to[3] = {minus(of(face->corners[0]), origin), minus(of(face->corners[1]), origin),
                          minus(of(face->corners[2]), origin)};
    vector normal = cross(minus(to[1], to[0]), minus(to[2], to[0]));
    double approach = dot(normal, direction);
    if (approach == 0)
        return;
    double inside = INFINITY; /* yards from the nearest edge, as seen along the ray */
    for (size_t i = 0; i < 3 && inside > -ROUNDING; i++) {
        vector side = cross(minus(to[(i + 1) % 3], to[i]), direction);
        inside = fmin(inside, copysign(1, approach) * dot(side, to[i]) / sqrt(dot(side, side)));
    }
    if (inside <= -ROUNDING)
        return;
    double t = dot(normal, to[0]) / approach;
    double slack = ROUNDING * sqrt(dot(normal, normal)) / fabs(approach);
    if (t > -slack && t < ray->reach + slack)
        nearest->earliest = fmin(nearest->earliest, t - slack);
    if (inside > ROUNDING && t > slack && t < ray->reach - slack)
        nearest->latest = fmin(nearest->latest, t + slack);
}

/* Whether the ray's line passes the sphere round a box. */
static bool passes(const roost_ray *ray, const roost_box *box)
{
    vector size = minus(of(box->max), of(box->min));
    vector gap = minus(minus(of(box->max), (vector){size.x / 2, size.y / 2, size.z / 2}), of(ray->origin));
    vector aside = cross(gap, of(ray->direction));
    return dot(aside, aside) <= dot(size, size) * 0.26 + 0.01;
}

static verdict search(const triangle_soup *soup, const roost_ray *ray, uint32_t kinds)
{
    verdict nearest = {INFINITY, INFINITY};
    for (const run *part = runs_of(soup); part < runs_of(soup) + run_count(soup); part++) {
        size_t count = part->kind & kinds && passes(ray, &part->bounds) ? part->count : 0;
        for (size_t i = 0; i < count; i++)
            judge(ray, &triangles_of(soup, part)[i], &nearest);
    }
    return nearest;
}

/* Returns whether the verdict left little room. */
static bool expect_within(verdict wanted, double distance, const roost_ray *ray)
{
    if (!(distance >= wanted.earliest && distance <= wanted.latest))
        cr_assert_fail("the ray from %f %f %f along %f %f %f ends at %f, and not from %f to %f",
                       ray->origin[0], ray->origin[1], ray->origin[2], ray->direction[0], ray->direction[1],
                       ray->direction[2], distance, wanted.earliest, wanted.latest);
    return wanted.earliest == wanted.latest || wanted.latest - wanted.earliest < 0.1;
}

static bool expect_height(const triangle_soup *soup, const roost_world *world, const float point[3])
{
    const float sky = 4000;
    roost_ray down = {.origin = {point[0], point[1], point[2]}, .reach = INFINITY};
    down.origin[soup->up] = sky;
    down.direction[soup->up] = -1;
    roost_ground ground = {.height = -INFINITY};
    roost_world_ground_at(world, point, &ground);
    return expect_within(search(soup, &down, ROOST_COLLIDER_TERRAIN), (double)sky - ground.height, &down);
}

/* What was named, asked alone, gives the same hit. */
static void expect_collider(const roost_collider *found, roost_ray ray, const roost_hit *hit)
{
    roost_hit again = {.distance = -1};
    if (found->kind == ROOST_COLLIDER_TERRAIN)
        roost_terrain_raycast(found->terrain, &ray, &again);
    else if (found->kind == ROOST_COLLIDER_BUILDING)
        roost_building_raycast(found->building, &found->transform, &ray, &again);
    else
        roost_model_raycast(found->model, &found->transform, &ray, &again);
    if (again.distance != hit->distance || !!found->terrain + !!found->building + !!found->model != 1)
        cr_assert_fail("a collider of kind %u is not what was hit", found->kind);
}

static float between(unsigned short seed[3], float low, float high)
{
    return (float)(low + (high - low) * erand48(seed));
}

static roost_ray draw_ray(const triangle_soup *soup, const roost_box *region, uint32_t number,
                          unsigned short seed[3])
{
    roost_ray ray = {.reach = number % 3 ? INFINITY : between(seed, 0, 100)};
    for (int i = 0; i < 3; i++)
        ray.direction[i] = between(seed, -1, i == soup->up ? 0.3F : 1);
    float length = (float)sqrt(dot(of(ray.direction), of(ray.direction)));
    float back = between(seed, 1, 30);
    const run *part = &runs_of(soup)[(size_t)nrand48(seed) % run_count(soup)];
    const triangle *target = &triangles_of(soup, part)[(size_t)nrand48(seed) % part->count];
    for (int i = 0; i < 3; i++) {
        ray.direction[i] /= length;
        float center = (target->corners[0][i] + target->corners[1][i] + target->corners[2][i]) / 3;
        ray.origin[i] = number % 2 ? center - back * ray.direction[i]
                                   : between(seed, region->min[i] - 20, region->max[i] + 20);
    }
    return ray;
}

void soup_expect_world(const triangle_soup *soup, const roost_world *world, const roost_box *region,
                       uint32_t point_count)
{
    REQUIRE(run_count(soup));
    unsigned short seed[3] = {1, 2, 3};
    uint32_t unhit_kinds = 0;
    for (size_t i = 0; i < run_count(soup); i++)
        unhit_kinds |= runs_of(soup)[i].kind;
    uint32_t sure_count = 0;
    size_t triangle_count = 0;
    for (uint32_t n = 0; n < point_count; n++) {
        const roost_ray ray = draw_ray(soup, region, n, seed);
        uint32_t kinds = n % 5 < 3 ? ROOST_COLLIDER_SOLIDS : (uint32_t)nrand48(seed) % 7;
        roost_hit hit = {.distance = INFINITY};
        roost_collider found = {0};
        if (roost_world_raycast(world, &ray, kinds, &hit, &found))
            expect_collider(&found, ray, &hit);
        unhit_kinds &= ~found.kind;
        sure_count += expect_within(search(soup, &ray, kinds), hit.distance, &ray);
        sure_count += expect_height(soup, world, ray.origin);
        if (n % 50 != 1)
            continue;
        roost_box box;
        for (int i = 0; i < 3; i++) {
            box.min[i] = ray.origin[i] - between(seed, 0, 40);
            box.max[i] = ray.origin[i] + between(seed, 0, 40);
        }
        triangle_count += soup_expect_box(soup, world, &box, n % 100 == 1 ? kinds : 1 + n / 100 % 6);
    }
    cr_assert(!unhit_kinds && triangle_count);
    cr_assert_gt(sure_count, 2 * point_count * 0.95, "only %u answers were clear", sure_count);
}
