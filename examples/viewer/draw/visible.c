#include "visible.h"

#include <stb_ds.h>
#include <stdlib.h>
#include <string.h>

#define SMALLEST_PIXELS 1.5F /* a radius on screen below which a placement is left out */

const roost_box placeholder_box = {{-2, -2, -2}, {2, 2, 2}};

/* The centre and radius of a sphere round the box. */
static void box_sphere(roost_box box, vec4 sphere)
{
    glm_vec3_center(box.min, box.max, sphere);
    sphere[3] = glm_vec3_distance(box.min, box.max) / 2;
}

/* Yards from the camera to a placed sphere's centre, or INFINITY if it is out of sight. */
static float sight_distance(view *from, const scene_node *node, const roost_transform *transform,
                            const vec4 sphere)
{
    const float *m = transform->m;
    vec3 center;
    for (size_t i = 0; i < 3; i++)
        center[i] = m[4 * i] * sphere[0] + m[4 * i + 1] * sphere[1] + m[4 * i + 2] * sphere[2] + m[4 * i + 3];
    float radius = sphere[3] * glm_vec3_norm((vec3){m[0], m[1], m[2]});
    float distance = glm_vec3_distance(center, from->eye);
    if ((node->visibility_end > 0 && distance - radius > node->visibility_end) ||
        radius * (float)from->height < distance * SMALLEST_PIXELS)
        return INFINITY;
    return view_has_sphere(from, center, radius) ? distance : INFINITY;
}

static void gather_groups(visible_set *set, visible_building *seen, const scene_node *node, view *from,
                          bool use_portals)
{
    const roost_building *building = seen->asset->building;
    seen->first_flag = arrlenu(set->shows_group);
    bool *shows = arraddnptr(set->shows_group, building->group_count);
    if (use_portals) {
        seen->hides_outside = !roost_building_visible_groups(building, seen->transform, from->eye,
                                                             from->world_to_clip[0], shows);
        return;
    }
    for (uint32_t i = 0; i < building->group_count; i++) {
        vec4 sphere;
        box_sphere(building->groups[i]->bounds, sphere);
        shows[i] = isfinite(sight_distance(from, node, seen->transform, sphere));
    }
}

static void gather_buildings(visible_set *set, const scene_node *node, view *from, bool use_portals)
{
    vec4 sphere;
    box_sphere(node->building->building->bounds, sphere);
    for (uint32_t i = 0; i < node->count; i++) {
        visible_building seen = {.asset = node->building,
                                 .transform = &node->transforms[i],
                                 .id = node->identities[i].id,
                                 .distance = sight_distance(from, node, &node->transforms[i], sphere)};
        if (isinf(seen.distance))
            continue;
        gather_groups(set, &seen, node, from, use_portals);
        set->sees_outside &= !seen.hides_outside;
        arrput(set->buildings, seen);
    }
}

static void drop_buildings_outside(visible_set *set)
{
    for (size_t i = arrlenu(set->buildings); i-- > 0;)
        if (!set->buildings[i].hides_outside)
            arrdelswap(set->buildings, i);
}

/* The first of the buildings, which are in the order of their ids, whose id is not below this one. */
static size_t find_building(const visible_set *set, uint64_t id)
{
    size_t low = 0, high = arrlenu(set->buildings);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (set->buildings[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A doodad has the id of its building. */
static bool portals_show(const visible_set *set, const scene_node *node, const roost_identity *identity)
{
    if (!node->building)
        return set->sees_outside;
    const roost_building_doodad *doodad = &node->building->building->doodads[identity->doodad_index];
    bool has_building = false;
    for (size_t b = find_building(set, identity->id);
         b < arrlenu(set->buildings) && set->buildings[b].id == identity->id; b++) {
        const visible_building *seen = &set->buildings[b];
        if (seen->asset->building != node->building->building)
            continue;
        has_building = true;
        for (uint32_t i = 0; i < doodad->group_count; i++)
            if (set->shows_group[seen->first_flag + doodad->groups[i]])
                return true;
    }
    return has_building ? doodad->group_count == 0 : set->sees_outside;
}

static gpu_instance make_instance(const scene_node *node, uint32_t index)
{
    const roost_identity *identity = &node->identities[index];
    gpu_instance instance = {.transform = node->transforms[index]};
    if (node->building && node->building->building->doodads[identity->doodad_index].is_indoors) {
        memcpy(instance.light, identity->color, 3);
        instance.light[3] = UINT8_MAX;
    }
    return instance;
}

static roost_box drawn_box(const scene_node *node)
{
    if (!node->asset)
        return placeholder_box;
    const roost_emitters *emitters = roost_model_emitters(node->asset->model);
    return emitters ? emitters->bounds : node->asset->model->bounds;
}

static void gather_models(visible_set *set, scene_node *node, view *from, bool use_portals)
{
    visible_run run = {.node = node, .first = (uint32_t)arrlenu(set->instances), .distance = INFINITY};
    vec4 sphere;
    box_sphere(drawn_box(node), sphere);
    for (uint32_t i = 0; i < node->count; i++) {
        float distance = sight_distance(from, node, &node->transforms[i], sphere);
        if (isinf(distance) || (use_portals && !portals_show(set, node, &node->identities[i])))
            continue;
        arrput(set->instances, make_instance(node, i));
        arrput(set->identities, &node->identities[i]);
        arrput(set->distances, distance);
        run.distance = fminf(run.distance, distance);
        run.count++;
    }
    if (run.count)
        arrput(set->runs, run);
}

static int by_run_distance(const void *left, const void *right)
{
    float a = ((const visible_run *)left)->distance, b = ((const visible_run *)right)->distance;
    return (a > b) - (a < b);
}

static int by_building_distance(const void *left, const void *right)
{
    float a = ((const visible_building *)left)->distance, b = ((const visible_building *)right)->distance;
    return (a > b) - (a < b);
}

static int by_building_id(const void *left, const void *right)
{
    uint64_t a = ((const visible_building *)left)->id, b = ((const visible_building *)right)->id;
    return (a > b) - (a < b);
}

static void sort_buildings(visible_set *set, int (*order)(const void *, const void *))
{
    if (set->buildings)
        qsort(set->buildings, arrlenu(set->buildings), sizeof *set->buildings, order);
}

void visible_gather(visible_set *set, const scene *nodes, view *from, bool use_portals)
{
    visible_free(set);
    set->sees_outside = true;
    for (const scene_node *node = nodes->buildings.first; node; node = node->link.next)
        if (node->building)
            gather_buildings(set, node, from, use_portals);
    if (!set->sees_outside)
        drop_buildings_outside(set);

    sort_buildings(set, by_building_id);
    for (scene_node *node = nodes->models.first; node; node = node->link.next)
        if (!node->asset || node->asset->mesh || node->is_animated)
            gather_models(set, node, from, use_portals);
    sort_buildings(set, by_building_distance);
    if (!set->runs)
        return;
    qsort(set->runs, arrlenu(set->runs), sizeof *set->runs, by_run_distance);
    if (!set->buffer)
        glGenBuffers(1, &set->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, set->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(arrlenu(set->instances) * sizeof(gpu_instance)),
                 set->instances, GL_STREAM_DRAW);
}

uint32_t visible_group_count(const visible_set *set)
{
    uint32_t count = 0;
    for (size_t b = 0; b < arrlenu(set->buildings); b++)
        for (uint32_t i = 0; i < set->buildings[b].asset->building->group_count; i++)
            count += set->shows_group[set->buildings[b].first_flag + i];
    return count;
}

static void instance_attribute(GLuint location, GLenum type, uintptr_t offset)
{
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, 4, type, type != GL_FLOAT, sizeof(gpu_instance), (void *)offset);
    glVertexAttribDivisor(location, 1);
}

void visible_bind(const visible_set *set, uint32_t first)
{
    uintptr_t start = first * sizeof(gpu_instance);
    glBindBuffer(GL_ARRAY_BUFFER, set->buffer);
    for (GLuint row = 0; row < 3; row++)
        instance_attribute(AT_TRANSFORM + row, GL_FLOAT, start + row * sizeof(vec4));
    instance_attribute(AT_LIGHT, GL_UNSIGNED_BYTE, start + offsetof(gpu_instance, light));
}

void visible_free(visible_set *set)
{
    arrfree(set->buildings);
    arrfree(set->shows_group);
    arrfree(set->runs);
    arrfree(set->instances);
    arrfree(set->identities);
    arrfree(set->distances);
}
