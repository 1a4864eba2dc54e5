#include "render/scene.h"

#include "render/affine.h"
#include "render/instance.h"

#include <godot/RenderingServer.h>
#include <godot/Time.h>

#include <stdlib.h>
#include <string.h>

/* The shares of render_update's time by which each kind of its work ends. */
#define DISCARDS_SHARE 0.25
#define MATERIALS_SHARE 0.35
#define NEAR_SHARE 0.75
/* Far instances get a turn in every fourth frame, unless they are few. */
#define FRAMES_FOR_FAR_ACTORS 4U
#define FEW_ACTORS 128U
#define IDLE_TURNS_A_CLOCK_READ 32U

void render_fix_settings(roost_settings *settings)
{
    settings->up_axis = ROOST_UP_Y;
    settings->winding = ROOST_WINDING_CW;
    settings->complete_mips = true;
}

bool render_fixes_setting(const char *name)
{
    return strcmp(name, "up_axis") == 0 || strcmp(name, "winding") == 0 || strcmp(name, "complete_mips") == 0;
}

render_scene *render_create(const render_imports *imports)
{
    render_scene *scene = calloc(1, sizeof *scene);
    if (!scene)
        return NULL;
    if (imports)
        scene->imports = *imports;
    scene->has_device = gd_RenderingServer_get_rendering_device() != NULL;
    if (scene->has_device)
        shaders_prepare_for_quit();
    scene->transform = AFFINE_IDENTITY;
    scene->is_visible = true;
    ring_init(&scene->instances);
    ring_init(&scene->materials);
    ring_init(&scene->near_actors);
    ring_init(&scene->far_actors);
    return scene;
}

void render_destroy(render_scene *scene)
{
    if (!scene)
        return;
    instances_free_spares(scene);
    while (discard_free_one(&scene->discards))
        continue;
    free(scene->effect_vertices);
    free(scene->effect_extras);
    free(scene->effect_draws);
    free(scene);
}

roost_renderer render_callbacks(render_scene *scene)
{
    roost_renderer renderer = {.size = sizeof renderer, .user = scene};
    upload_add_callbacks(&renderer);
    batch_add_callbacks(&renderer);
    actor_add_callbacks(&renderer);
    building_add_callbacks(&renderer);
    terrain_add_callbacks(&renderer);
    liquid_add_callbacks(&renderer);
    return renderer;
}

const render_counts *render_get_counts(const render_scene *scene)
{
    return &scene->counts;
}

gd_rid scene_own(render_scene *scene, gd_rid rid)
{
    scene->counts.resources += rid.id != 0;
    return rid;
}

void scene_free(render_scene *scene, gd_rid *rid)
{
    if (!rid->id)
        return;
    gd_RenderingServer_free_rid(*rid);
    scene->counts.resources--;
    rid->id = 0;
}

uint64_t *count_of_absent(roost_placement_counts *counts, roost_code cause)
{
    return cause == ROOST_NOT_FOUND ? &counts->missing : cause == ROOST_OK ? &counts->empty : &counts->failed;
}

static void follow_camera(render_scene *scene, const roost_transform *camera)
{
    scene->has_camera = camera != NULL;
    if (!camera)
        return;
    roost_transform from_global = affine_invert(&scene->transform);
    roost_transform local = affine_multiply(&from_global, camera);
    float scale = affine_scale(&local);
    scene->to_view = affine_invert(&local);
    for (int i = 0; i < 12; i++)
        scene->to_view.m[i] *= scale;
}

static double now_ms(void)
{
    return (double)gd_Time_get_ticks_usec() / 1000;
}

/* At least one task has its turn, and those that are left go first in the next frame. */
static void take_turns(render_scene *scene, ring *tasks, uint32_t turns, double deadline_ms)
{
    for (uint32_t turn = 1; turn <= turns && tasks->count; turn++) {
        render_task *task = RING_ITEM(tasks->ends.next, render_task, link);
        ring_push_back(tasks, &task->link);
        if ((task->run(scene, task) || turn % IDLE_TURNS_A_CLOCK_READ == 0) && now_ms() >= deadline_ms)
            return;
    }
}

double render_update(render_scene *scene, const render_frame *frame)
{
    double began = now_ms();
    scene->has_budget = isfinite(frame->budget_ms);
    while (discard_free_one(&scene->discards) && now_ms() < began + frame->budget_ms * DISCARDS_SHARE)
        continue;
    if (frame->elapsed_ms > 0 && isfinite(frame->elapsed_ms))
        scene->clock_ms += frame->elapsed_ms;
    follow_camera(scene, frame->camera);
    if (!scene->is_visible || !scene->scenario.id || !scene->has_camera)
        return now_ms() - began;
    uint32_t far_count = scene->far_actors.count;
    if (scene->has_budget && far_count > FEW_ACTORS)
        far_count = FEW_ACTORS + (far_count - FEW_ACTORS) / FRAMES_FOR_FAR_ACTORS;
    take_turns(scene, &scene->materials, scene->materials.count, began + frame->budget_ms * MATERIALS_SHARE);
    take_turns(scene, &scene->near_actors, scene->near_actors.count, began + frame->budget_ms * NEAR_SHARE);
    take_turns(scene, &scene->far_actors, far_count, began + frame->budget_ms);
    return now_ms() - began;
}
