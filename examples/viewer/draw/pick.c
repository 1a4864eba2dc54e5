#include "pick.h"

#include <stb_ds.h>
#include <stdio.h>
#include <string.h>

static float box_distance(const pick_ray *line, const roost_box *box)
{
    float enters = 0, leaves = INFINITY;
    for (size_t i = 0; i < 3; i++) {
        float a = (box->min[i] - line->origin[i]) / line->direction[i];
        float b = (box->max[i] - line->origin[i]) / line->direction[i];
        enters = fmaxf(enters, fminf(a, b));
        leaves = fminf(leaves, fmaxf(a, b));
    }
    return enters <= leaves ? enters : INFINITY;
}

static float mesh_distance(pick_ray *line, const roost_mesh *mesh)
{
    float nearest = INFINITY;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        vec3 corners[3];
        float distance;
        for (uint32_t j = 0; j < 3; j++)
            memcpy(corners[j], mesh->vertices[mesh->indices[i + j]].position, sizeof(vec3));
        if (glm_ray_triangle(line->origin, line->direction, corners[0], corners[1], corners[2], &distance))
            nearest = fminf(nearest, distance);
    }
    return nearest;
}

static float instance_distance(pick_ray *world, const scene_node *node, const roost_transform *transform,
                               float nearest)
{
    mat4 to_model;
    pick_ray line;
    transform_to_matrix(transform, to_model);
    glm_mat4_inv(to_model, to_model);
    glm_mat4_mulv3(to_model, world->origin, 1, line.origin);
    glm_mat4_mulv3(to_model, world->direction, 0, line.direction);
    if (!node->asset || !node->asset->mesh) {
        float distance = box_distance(&line, &placeholder_box);
        return distance > 0 ? distance : INFINITY; /* from inside, it would hide everything */
    }
    const roost_model *model = node->asset->model;
    float distance = box_distance(&line, &model->bounds);
    return distance < nearest && model->mesh ? mesh_distance(&line, model->mesh) : distance;
}

pick_ray pick_pixel_ray(view *from, int x, int y)
{
    vec3 in_view = {(2 * ((float)x + 0.5F) / (float)from->width - 1) / from->view_to_clip[0][0],
                    (1 - 2 * ((float)y + 0.5F) / (float)from->height) / from->view_to_clip[1][1], -1};
    mat4 to_world;
    pick_ray line;
    glm_mat4_inv(from->world_to_view, to_world);
    glm_mat4_mulv3(to_world, in_view, 0, line.direction);
    glm_vec3_copy(from->eye, line.origin);
    return line;
}

static void describe(const scene_node *node, const roost_identity *identity, pick_result *picked)
{
    char path[ROOST_MAX_PATH];
    roost_printable(path, sizeof path, node->path);
    const char *state = node->asset ? "" : " (not loaded)";
    if (identity->origin == ROOST_ORIGIN_BUILDING_DOODAD)
        snprintf(picked->text, sizeof picked->text, "%s%s, doodad %u of building %llu", path, state,
                 identity->doodad_index, (unsigned long long)identity->id);
    else
        snprintf(picked->text, sizeof picked->text, "%s%s, id %llu", path, state,
                 (unsigned long long)identity->id);
    picked->is_placement = true;
    picked->identity = *identity;
    picked->box = node->building                     ? node->building->building->bounds
                  : node->asset && node->asset->mesh ? node->asset->model->bounds
                                                     : placeholder_box;
}

/* Returns the distance to the ground or building on the ray, or INFINITY. */
static float pick_solid(const roost_world *world, const pick_ray *line, pick_result *picked)
{
    roost_ray asked = {.reach = INFINITY};
    memcpy(asked.origin, line->origin, sizeof asked.origin);
    memcpy(asked.direction, line->direction, sizeof asked.direction);
    roost_hit hit;
    roost_collider found;
    char path[ROOST_MAX_PATH];
    if (!roost_world_raycast(world, &asked, ROOST_COLLIDER_TERRAIN | ROOST_COLLIDER_BUILDING, &hit, &found))
        return INFINITY;
    if (!found.building) {
        snprintf(picked->text, sizeof picked->text, "the ground of tile %u,%u, chunk %u, area %u",
                 found.terrain->col, found.terrain->row, hit.part, found.terrain->chunks[hit.part].area_id);
        return hit.distance;
    }
    *picked = (pick_result){.is_placement = true, .identity = found.identity, .box = found.building->bounds};
    snprintf(picked->text, sizeof picked->text, "%s, id %llu, group %u",
             roost_printable(path, sizeof path, found.building->path), (unsigned long long)found.identity.id,
             hit.part);
    return hit.distance;
}

pick_result pick_at(const visible_set *set, const roost_world *world, view *from, int x, int y)
{
    pick_ray line = pick_pixel_ray(from, x, y);
    pick_result picked = {0};
    float nearest = pick_solid(world, &line, &picked);
    for (size_t r = 0; r < arrlenu(set->runs); r++) {
        const visible_run *run = &set->runs[r];
        for (uint32_t i = run->first; i < run->first + run->count; i++) {
            float distance = instance_distance(&line, run->node, &set->instances[i].transform, nearest);
            if (distance < nearest) {
                nearest = distance;
                describe(run->node, set->identities[i], &picked);
            }
        }
    }
    glm_vec3_copy(line.origin, picked.point);
    glm_vec3_muladds(line.direction, nearest, picked.point);
    return picked;
}
