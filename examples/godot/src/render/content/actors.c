/* Placed models that animate. They take turns in render_update: the near ones first, and none that is out of
 * range or behind the camera. */
#include "render/affine.h"
#include "render/instance.h"
#include "render/model.h"

#include <stdlib.h>

#define NEAR_YARDS 40.0F
#define EFFECTS_YARDS 200.0F
#define EFFECTS_KEPT_YARDS 240.0F

typedef struct actor {
    render_task task;
    float centre[3], radius; /* in the scene's space */
    float range;             /* 0 is no limit */
    double posed_ms;         /* by the scene's clock */
    bool is_posed, has_triangles;
    const roost_model *model;
    render_model *shown; /* NULL for an imported scene without effects */
    roost_playback playback;
    bool is_imported;
    roost_object imported;
} actor;

static void locate(actor *self, const roost_transform *transform)
{
    const roost_emitters *emitters = roost_model_emitters(self->model);
    const roost_box *box = emitters ? &emitters->bounds : &self->model->bounds;
    float middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (box->min[axis] + box->max[axis]) / 2;
    affine_apply(transform, middle, self->centre);
    self->radius = box_diagonal(box) / 2 * affine_scale(transform);
}

static void pose(render_scene *scene, actor *self, bool moves_effects)
{
    float elapsed_ms = (float)(scene->clock_ms - self->posed_ms);
    self->posed_ms = scene->clock_ms;
    self->is_posed = true;
    roost_playback_advance(&self->playback, self->model, elapsed_ms);
    roost_transform to_view;
    render_model_to_view(self->shown, &to_view);
    roost_model_pose(self->model, &(roost_pose_desc){.size = sizeof(roost_pose_desc),
                                                     .playback = &self->playback,
                                                     .model_to_view = &to_view,
                                                     .bones = scene->bones,
                                                     .draws = scene->draws});
    render_model_pose(self->shown,
                      &(render_pose){&self->playback, scene->bones, scene->draws, elapsed_ms, moves_effects});
}

static bool take_turn(render_scene *scene, render_task *task)
{
    actor *self = RING_ITEM(task, actor, task);
    float seen[3];
    affine_apply(&scene->to_view, self->centre, seen);
    float yards = sqrtf(seen[0] * seen[0] + seen[1] * seen[1] + seen[2] * seen[2]) - self->radius;
    bool is_near = yards < NEAR_YARDS, is_in_range = self->range <= 0 || yards < self->range;
    ring *turns = is_near ? &scene->near_actors : &scene->far_actors;
    if (task->link.ring != turns)
        ring_push_back(turns, &task->link);
    if (yards > EFFECTS_KEPT_YARDS || !is_in_range)
        render_model_end_effects(self->shown);
    bool is_behind = !is_near && seen[2] > self->radius;
    bool has_mesh = self->has_triangles && !self->is_imported;
    if (!is_in_range || (is_behind && self->is_posed) || (!has_mesh && yards > EFFECTS_KEPT_YARDS))
        return false;
    pose(scene, self, !is_behind && (yards < EFFECTS_YARDS || render_model_has_effects(self->shown)));
    return true;
}

static bool show(render_scene *scene, actor *self, const roost_instance_info *info)
{
    roost_asset asset = *info->asset;
    if (self->is_imported)
        asset.mesh = 0;
    self->model = asset.model;
    locate(self, info->transform);
    self->range = info->appearance.visibility_end;
    roost_appearance appearance = info->appearance;
    appearance.visibility_end += self->range > 0 ? self->radius : 0;
    if (!(self->shown = render_model_create(scene, &asset, info->transform, appearance)))
        return false;
    render_model_set_light(self->shown, indoor_light(info->building, info->identity));
    self->playback = *info->playback;
    self->posed_ms = scene->clock_ms;
    self->task.run = take_turn;
    ring_push_front(&scene->far_actors, &self->task.link);
    return true;
}

/* `sign` is 1, or -1 as an unsigned number. */
static void count(render_scene *scene, const actor *self, uint64_t sign)
{
    roost_placement_counts *placements = &scene->counts.placements;
    *(self->has_triangles ? &placements->materialized : &placements->empty) += sign;
    scene->counts.animated += self->has_triangles ? sign : 0;
}

static void discard(actor *self)
{
    ring_leave(&self->task.link);
    render_model_destroy(self->shown);
    free(self);
}

static roost_code create_instance(void *user, roost_object group, const roost_instance_info *info,
                                  roost_object *object)
{
    render_scene *scene = user;
    if (info->prototype && !scene->imports.create)
        return ROOST_UNSUPPORTED;
    actor *self = calloc(1, sizeof *self);
    if (!self)
        return ROOST_NO_MEMORY;
    self->is_imported = info->prototype != 0;
    self->has_triangles = self->is_imported || (info->asset && info->asset->mesh);
    roost_code code = !info->asset || show(scene, self, info) ? ROOST_OK : ROOST_NO_MEMORY;
    if (!code && self->is_imported)
        code = scene->imports.create(scene->imports.user, info, &self->imported);
    if (code) {
        discard(self);
        return code;
    }
    count(scene, self, 1);
    *object = (uintptr_t)self;
    return ROOST_OK;
}

static roost_code update_group(void *user, roost_object group, const roost_update_info *update)
{
    const render_scene *scene = user;
    for (uint32_t i = 0; i < update->count; i++) {
        actor *self = OBJECT_AS(actor, update->instances[i]);
        if (self->is_imported && !scene->imports.move)
            return ROOST_UNSUPPORTED;
        if (self->is_imported)
            scene->imports.move(scene->imports.user, self->imported, &update->transforms[i]);
        if (self->shown) {
            render_model_move(self->shown, &update->transforms[i]);
            locate(self, &update->transforms[i]);
        }
    }
    return ROOST_OK;
}

static void destroy_instance(void *user, roost_object object)
{
    render_scene *scene = user;
    actor *self = OBJECT_AS(actor, object);
    if (self->is_imported)
        scene->imports.destroy(scene->imports.user, self->imported);
    count(scene, self, UINT64_MAX);
    discard(self);
}

void actor_add_callbacks(roost_renderer *renderer)
{
    renderer->create_instance = create_instance;
    renderer->update_group = update_group;
    renderer->destroy_instance = destroy_instance;
}
