#include "render/instance.h"

#include "render/affine.h"
#include "transform.h"

#include <godot/PackedFloat32Array.h>
#include <godot/RenderingServer.h>

#include <stdlib.h>
#include <string.h>

#define NO_RID ((gd_rid){0})

static void send_transform(const render_scene *scene, const render_instance *instance)
{
    roost_transform global = affine_multiply(&scene->transform, &instance->transform);
    gd_RenderingServer_instance_set_transform(instance->rid, to_godot_transform(&global));
}

static void send_range(const render_scene *scene, const render_instance *instance)
{
    float scale = affine_scale(&scene->transform);
    gd_RenderingServer_instance_geometry_set_visibility_range(
        instance->rid, 0, instance->appearance.visibility_end * scale, 0,
        instance->appearance.visibility_margin * scale, GD_RenderingServer_VISIBILITY_RANGE_FADE_DISABLED);
}

static void send_visibility(const render_scene *scene, const render_instance *instance)
{
    gd_RenderingServer_instance_set_visible(instance->rid, scene->is_visible && !instance->is_hidden);
}

static void send_scenario(const render_scene *scene, const render_instance *instance)
{
    gd_RenderingServer_instance_set_scenario(instance->rid, scene->scenario);
}

void instance_show(render_scene *scene, render_instance *instance, gd_rid base,
                   const roost_transform *transform, roost_appearance appearance)
{
    instance->rid = scene_own(scene, scene->spare_count ? scene->spare_instances[--scene->spare_count]
                                                        : gd_RenderingServer_instance_create());
    ring_push_back(&scene->instances, &instance->link);
    gd_RenderingServer_instance_set_base(instance->rid, base);
    instance->transform = *transform;
    instance->appearance = appearance;
    gd_RenderingServer_instance_geometry_set_cast_shadows_setting(
        instance->rid, appearance.cast_shadows ? GD_RenderingServer_SHADOW_CASTING_SETTING_ON
                                               : GD_RenderingServer_SHADOW_CASTING_SETTING_OFF);
    send_transform(scene, instance);
    send_range(scene, instance);
    send_visibility(scene, instance);
    send_scenario(scene, instance);
}

void instance_move(const render_scene *scene, render_instance *instance, const roost_transform *transform)
{
    instance->transform = *transform;
    if (instance->rid.id)
        send_transform(scene, instance);
}

void instance_hide(const render_scene *scene, render_instance *instance, bool is_hidden)
{
    instance->is_hidden = is_hidden;
    if (instance->rid.id)
        send_visibility(scene, instance);
}

static bool has_room_for_spare(render_scene *scene)
{
    if (scene->spare_count < scene->spare_capacity)
        return true;
    size_t capacity = 2 * scene->spare_capacity + 64;
    gd_rid *spares = realloc(scene->spare_instances, capacity * sizeof *spares);
    if (spares) {
        scene->spare_instances = spares;
        scene->spare_capacity = capacity;
    }
    return spares != NULL;
}

/* Freeing an instance makes Godot bring every changed instance and material up to date there and then, which
 * no budget could foresee. So it is emptied and kept. */
void instance_release(render_scene *scene, render_instance *instance)
{
    if (instance->rid.id && has_room_for_spare(scene)) {
        gd_RenderingServer_instance_set_scenario(instance->rid, NO_RID);
        gd_RenderingServer_instance_set_base(instance->rid, NO_RID);
        gd_RenderingServer_instance_attach_skeleton(instance->rid, NO_RID);
        gd_RenderingServer_instance_set_custom_aabb(instance->rid, (gd_aabb){0});
        scene->spare_instances[scene->spare_count++] = instance->rid;
        scene->counts.resources--;
    } else {
        scene_free(scene, &instance->rid);
    }
    ring_leave(&instance->link);
    instance->rid = NO_RID;
}

void instances_free_spares(render_scene *scene)
{
    while (scene->spare_count)
        gd_RenderingServer_free_rid(scene->spare_instances[--scene->spare_count]);
    free(scene->spare_instances);
}

static void send_to_all(render_scene *scene, void (*send)(const render_scene *, const render_instance *))
{
    for (ring_link *link = scene->instances.ends.next; link != &scene->instances.ends; link = link->next)
        send(scene, RING_ITEM(link, render_instance, link));
}

void render_set_scenario(render_scene *scene, uint64_t scenario)
{
    if (scene->scenario.id == scenario)
        return;
    scene->scenario.id = scenario;
    send_to_all(scene, send_scenario);
}

void render_set_transform(render_scene *scene, const roost_transform *global)
{
    if (affine_equals(&scene->transform, global))
        return;
    bool is_rescaled = fabsf(affine_scale(global) / affine_scale(&scene->transform) - 1) > 1e-5F;
    scene->transform = *global;
    send_to_all(scene, send_transform);
    if (is_rescaled)
        send_to_all(scene, send_range);
}

void render_set_visible(render_scene *scene, bool is_visible)
{
    if (scene->is_visible == is_visible)
        return;
    scene->is_visible = is_visible;
    send_to_all(scene, send_visibility);
}

roost_appearance appearance_within(roost_appearance appearance, const roost_box *bounds)
{
    if (appearance.visibility_end > 0)
        appearance.visibility_end += box_diagonal(bounds) / 2;
    return appearance;
}

gd_color indoor_light(const roost_building_asset *building, const roost_identity *identity)
{
    if (!building || identity->origin != ROOST_ORIGIN_BUILDING_DOODAD ||
        !building->building->doodads[identity->doodad_index].is_indoors)
        return (gd_color){0};
    const uint8_t *color = identity->color;
    return (gd_color){(float)color[0] / 255, (float)color[1] / 255, (float)color[2] / 255, 1};
}

static bool has_any_indoors(const roost_batch_info *batch)
{
    for (uint32_t i = 0; batch->building && i < batch->count; i++)
        if (indoor_light(batch->building, &batch->identities[i]).a > 0)
            return true;
    return false;
}

bool copies_show(render_scene *scene, render_copies *copies, gd_rid mesh, const roost_batch_info *batch)
{
    copies->appearance = batch->appearance;
    roost_appearance appearance = appearance_within(batch->appearance, &batch->bounds);
    bool has_lights = has_any_indoors(batch);
    if (batch->count == 1 && !has_lights) {
        instance_show(scene, &copies->instance, mesh, batch->transforms, appearance);
        return true;
    }
    copies->stride = has_lights ? 16 : 12;
    if (gd_PackedFloat32Array_resize(&copies->buffer, (int64_t)copies->stride * batch->count))
        return false;
    float *out = gd_floats(&copies->buffer);
    for (uint32_t i = 0; i < batch->count; i++, out += copies->stride) {
        memcpy(out, &batch->transforms[i], sizeof(roost_transform));
        if (has_lights) {
            gd_color light = indoor_light(batch->building, &batch->identities[i]);
            memcpy(out + 12, &light, sizeof light);
        }
    }
    gd_rid multimesh = copies->multimesh = scene_own(scene, gd_RenderingServer_multimesh_create());
    gd_RenderingServer_multimesh_allocate_data(
        multimesh, batch->count, GD_RenderingServer_MULTIMESH_TRANSFORM_3D, false, has_lights, false);
    /* The mesh goes first, or Godot would read the buffer back to find the bounds. */
    gd_RenderingServer_multimesh_set_mesh(multimesh, mesh);
    gd_RenderingServer_multimesh_set_buffer(multimesh, copies->buffer);
    instance_show(scene, &copies->instance, multimesh, &AFFINE_IDENTITY, appearance);
    return true;
}

bool copies_update(render_scene *scene, render_copies *copies, const roost_update_info *update)
{
    if (copies->multimesh.id) {
        float *buffer = gd_floats(&copies->buffer);
        if (!buffer)
            return false;
        for (uint32_t i = 0; i < update->count; i++)
            memcpy(buffer + (size_t)update->indices[i] * copies->stride, &update->transforms[i],
                   sizeof(roost_transform));
        gd_RenderingServer_multimesh_set_buffer(copies->multimesh, copies->buffer);
    } else if (update->count) {
        instance_move(scene, &copies->instance, update->transforms);
    }
    copies->instance.appearance = appearance_within(copies->appearance, &update->bounds);
    send_range(scene, &copies->instance);
    return true;
}

void copies_release(render_scene *scene, render_copies *copies)
{
    instance_release(scene, &copies->instance);
    scene_free(scene, &copies->multimesh);
    gd_free(&copies->buffer);
}
