/* Every triangle of a world in one list, and a search of it that shares no code with roost/world.h. */
#ifndef TEST_TRIANGLE_SOUP_H
#define TEST_TRIANGLE_SOUP_H

#include <generate/bytes.h>
#include <roost/world.h>

/* It starts as zeros, but for `up`. */
typedef struct triangle_soup {
    int up; /* the index of the up axis */
    gen_bytes corners, runs;
} triangle_soup;

void soup_free(triangle_soup *soup);

/* `kind` is a ROOST_COLLIDER_ bit. A mesh is in world space. */
void soup_add_mesh(triangle_soup *soup, uint32_t kind, const roost_mesh *mesh);
void soup_add_model(triangle_soup *soup, const roost_model *model, const roost_transform *transform);
void soup_add_building(triangle_soup *soup, const roost_building *building, const roost_transform *transform);

/* Fails the test unless heights and rays agree at `point_count` seeded points in and round `region`, and the
 * triangles in a box at every 50th. Half of the rays are aimed at a triangle, and each kind that the soup has
 * must be hit. */
void soup_expect_world(const triangle_soup *soup, const roost_world *world, const roost_box *region,
                       uint32_t point_count);

/* Fails the test unless the world has the very same triangles in the box, wound the same way. Returns how
 * many. */
size_t soup_expect_box(const triangle_soup *soup, const roost_world *world, const roost_box *box,
                       uint32_t kinds);

#endif
