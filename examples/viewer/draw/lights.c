#include "lights.h"

#include "poses.h"

#include <stb_ds.h>

#define FARTHEST_YARDS 120.0F /* lights fade out over the last quarter of this */

/* From the camera to where it starts to shine; negative inside. */
static float gap_to(const point_light *light)
{
    return glm_vec3_norm((float *)light->position) - light->end;
}

/* Keeps the list in order, nearest first, and drops what falls off its end. */
static void offer(view *from, const point_light *light)
{
    int place = from->light_count < VIEW_LIGHTS ? from->light_count++ : VIEW_LIGHTS;
    for (; place > 0 && gap_to(&from->lights[place - 1]) > gap_to(light); place--)
        if (place < VIEW_LIGHTS)
            from->lights[place] = from->lights[place - 1];
    if (place < VIEW_LIGHTS)
        from->lights[place] = *light;
}

static void add_light(view *from, mat4 to_world, roost_light_pose *pose, float strength)
{
    float scale = glm_vec3_norm(to_world[0]);
    point_light light = {.start = scale * fmaxf(pose->attenuation_start, 0),
                         .end = scale * pose->attenuation_end};
    vec3 center;
    glm_mat4_mulv3(to_world, pose->position, 1, center);
    if (!(light.end > 0) || !view_has_sphere(from, center, light.end))
        return;
    light.start = fminf(light.start, 0.9F * light.end);
    glm_mat4_mulv3(from->world_to_view, center, 1, light.position);
    glm_vec3_scale(pose->diffuse, strength, light.diffuse);
    glm_vec3_scale(pose->ambient, strength, light.ambient);
    offer(from, &light);
}

static void add_placement(view *from, scene_node *node, const roost_transform *placement)
{
    const roost_model *model = node->asset->model;
    mat4 to_world;
    transform_to_matrix(placement, to_world);
    float strength = fminf(4 * (1 - glm_vec3_distance(to_world[3], from->eye) / FARTHEST_YARDS), 1);
    if (!(strength > 0))
        return;
    roost_pose_desc pose = {0};
    arrsetlen(pose.bones, model->bone_count + 1); /* lights need an array, even without bones */
    arrsetlen(pose.lights, model->light_count);
    poses_pose(node, placement, from, pose);
    for (uint32_t i = 0; i < model->light_count; i++)
        if (model->lights[i].is_point && pose.lights[i].is_on)
            add_light(from, to_world, &pose.lights[i], strength);
    arrfree(pose.bones);
    arrfree(pose.lights);
}

void lights_gather(view *from, const scene *nodes)
{
    from->light_count = 0;
    for (scene_node *node = nodes->models.first; node; node = node->link.next)
        for (uint32_t i = 0; node->asset && node->asset->model->light_count && i < node->count; i++)
            add_placement(from, node, &node->transforms[i]);
}
