#include "visible.h"

#include <stb_ds.h>
#include <stdlib.h>

#define SMALLEST_PIXELS 1.5F /* a radius on screen below which an instance is left out */

const roost_box placeholder_box = {{-2, -2, -2}, {2, 2, 2}};

/* The centre and radius of a sphere round the node's model. */
static void model_sphere(const scene_node *node, vec4 sphere)
{
    roost_box box = node->asset ? node->asset->model->bounds : placeholder_box;
    glm_vec3_center(box.min, box.max, sphere);
    sphere[3] = glm_vec3_distance(box.min, box.max) / 2;
}

static void place_sphere(const roost_transform *transform, const vec4 sphere, vec4 placed)
{
    const float *m = transform->m;
    for (size_t i = 0; i < 3; i++)
        placed[i] = m[4 * i] * sphere[0] + m[4 * i + 1] * sphere[1] + m[4 * i + 2] * sphere[2] + m[4 * i + 3];
    placed[3] = sphere[3] * glm_vec3_norm((vec3){m[0], m[1], m[2]});
}

static bool in_frustum(vec4 sphere, vec4 planes[6])
{
    for (size_t i = 0; i < 6; i++)
        if (glm_vec3_dot(planes[i], sphere) + planes[i][3] < -sphere[3])
            return false;
    return true;
}

static void gather_node(visible_set *set, const scene_node *node, view *from, vec4 planes[6])
{
    visible_run run = {.node = node, .first = (uint32_t)arrlenu(set->transforms), .distance = INFINITY};
    float end = node->visibility_end > 0 ? node->visibility_end : INFINITY;
    vec4 sphere, placed;
    model_sphere(node, sphere);
    for (uint32_t i = 0; i < node->count; i++) {
        place_sphere(&node->transforms[i], sphere, placed);
        float distance = glm_vec3_distance(placed, from->eye);
        if (distance - placed[3] > end || placed[3] * (float)from->height < distance * SMALLEST_PIXELS ||
            !in_frustum(placed, planes))
            continue;
        arrput(set->transforms, node->transforms[i]);
        arrput(set->identities, &node->identities[i]);
        run.distance = fminf(run.distance, distance);
        run.count++;
    }
    if (run.count)
        arrput(set->runs, run);
}

static int by_distance(const void *left, const void *right)
{
    float a = ((const visible_run *)left)->distance, b = ((const visible_run *)right)->distance;
    return (a > b) - (a < b);
}

void visible_gather(visible_set *set, const scene *nodes, view *from)
{
    vec4 planes[6];
    glm_frustum_planes(from->world_to_clip, planes);
    visible_free(set);
    for (const scene_node *node = LIST_FIRST(nodes); node; node = LIST_NEXT(node, link))
        if (!node->asset || node->asset->mesh)
            gather_node(set, node, from, planes);
    if (!set->runs)
        return;
    qsort(set->runs, arrlenu(set->runs), sizeof *set->runs, by_distance);
    if (!set->buffer)
        glGenBuffers(1, &set->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, set->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(arrlenu(set->transforms) * sizeof(roost_transform)),
                 set->transforms, GL_STREAM_DRAW);
}

void visible_bind(const visible_set *set, const visible_run *run)
{
    glBindBuffer(GL_ARRAY_BUFFER, set->buffer);
    for (GLuint row = 0; row < 3; row++) {
        uintptr_t offset = run->first * sizeof(roost_transform) + row * sizeof(vec4);
        glEnableVertexAttribArray(AT_TRANSFORM + row);
        glVertexAttribPointer(AT_TRANSFORM + row, 4, GL_FLOAT, GL_FALSE, sizeof(roost_transform),
                              (void *)offset);
        glVertexAttribDivisor(AT_TRANSFORM + row, 1);
    }
}

void visible_free(visible_set *set)
{
    arrfree(set->runs);
    arrfree(set->transforms);
    arrfree(set->identities);
}
