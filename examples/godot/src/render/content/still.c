#include "render/content/still.h"

#include <roost/character.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOMENTS_TO_COMPARE 12
#define MS_BETWEEN_MOMENTS 317.0 /* in step with no usual length of a loop */

static void pose_stand(const roost_model *model, double clock_ms, roost_draw_pose *draws)
{
    roost_playback playback = {.sequence = roost_model_find_sequence(model, ROOST_ANIMATION_STAND),
                               .clock_ms = clock_ms};
    /* That is not worth the load of a file. */
    if (roost_model_sequence_state(model, playback.sequence) != ROOST_OK)
        playback.sequence = ROOST_NONE;
    else if (model->sequences[playback.sequence].length_ms)
        playback.time_ms = (float)fmod(clock_ms, model->sequences[playback.sequence].length_ms);
    roost_model_pose(
        model, &(roost_pose_desc){.size = sizeof(roost_pose_desc), .playback = &playback, .draws = draws});
}

bool still_has_moving_materials(const roost_model *model)
{
    size_t size = model->draw_count * sizeof(roost_draw_pose);
    void *first = calloc(1, size + 1), *later = calloc(1, size + 1);
    bool moves = !first || !later;
    for (int moment = 0; moment < MOMENTS_TO_COMPARE && !moves; moment++) {
        pose_stand(model, moment * MS_BETWEEN_MOMENTS, moment ? later : first);
        moves = moment && memcmp(first, later, size) != 0;
    }
    free(first);
    free(later);
    return moves;
}

static bool animate(render_scene *scene, render_task *task)
{
    render_mesh *mesh = RING_ITEM(task, render_mesh, animation);
    const roost_model *model = mesh->model;
    roost_geosets geosets;
    roost_model_default_geosets(model, &geosets);
    pose_stand(model, scene->clock_ms, scene->draws);
    for (uint32_t i = 0; i < model->draw_count; i++) {
        material_desc desc;
        bool is_shown = roost_geosets_show(&geosets, model->submeshes[model->draws[i].submesh].geoset);
        material_describe_draw(&desc, model, i, mesh->textures, &scene->draws[i], is_shown);
        material_apply(scene, &mesh->materials[i], &desc);
    }
    return true;
}

bool still_prepare(render_scene *scene, const roost_asset *asset)
{
    render_mesh *mesh = OBJECT_AS(render_mesh, asset->mesh);
    const roost_model *model = asset->model;
    bool is_current = mesh->animation.run != NULL;
    for (uint32_t i = 0; is_current && i < model->texture_count; i++)
        is_current = mesh->textures[i].id == texture_rid(asset->textures[i]).id;
    if (is_current)
        return true;
    if (!mesh_reserve(mesh, model->draw_count, asset->textures, model->texture_count))
        return false;
    mesh->animation.run = animate;
    animate(scene, &mesh->animation);
    mesh_assign(mesh, mesh->materials);
    return true;
}
