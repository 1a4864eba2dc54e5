#include "render/affine.h"
#include "render/content/effects.h"
#include "render/content/still.h"
#include "render/instance.h"
#include "transform.h"

#include <godot/RenderingServer.h>

#include <stdlib.h>

struct render_model {
    render_scene *scene;
    const roost_model *model;
    const roost_object *asset_textures;
    render_mesh *mesh; /* NULL without triangles */
    render_instance instance;
    gd_rid skeleton; /* from the first pose that moves a vertex */
    render_material
        *materials; /* by draw; each from the first pose in which it differs from the shared one */
    render_effects *effects;
    roost_geosets geosets;
    gd_color light;
    gd_rid textures[]; /* by slot */
};

render_model *render_model_create(render_scene *scene, const roost_asset *asset,
                                  const roost_transform *transform, roost_appearance appearance)
{
    const roost_model *model = asset->model;
    if (asset->mesh && !still_prepare(scene, asset))
        return NULL;
    render_model *self = calloc(1, sizeof *self + model->texture_count * sizeof *self->textures);
    if (!self)
        return NULL;
    self->scene = scene;
    self->model = model;
    self->asset_textures = asset->textures;
    self->mesh = OBJECT_AS(render_mesh, asset->mesh);
    self->instance.transform = *transform;
    roost_model_default_geosets(model, &self->geosets);
    for (uint32_t i = 0; i < model->texture_count; i++)
        self->textures[i] = texture_rid(asset->textures[i]);
    if (self->mesh)
        instance_show(scene, &self->instance, self->mesh->upload.patches[0], transform, appearance);
    return self;
}

void render_model_destroy(render_model *self)
{
    if (!self)
        return;
    render_model_end_effects(self);
    instance_release(self->scene, &self->instance);
    scene_free(self->scene, &self->skeleton);
    for (uint32_t i = 0; self->materials && i < self->model->draw_count; i++)
        scene_free(self->scene, &self->materials[i].rid);
    free(self->materials);
    free(self);
}

void render_model_move(render_model *self, const roost_transform *transform)
{
    instance_move(self->scene, &self->instance, transform);
}

void render_model_set_visible(render_model *self, bool is_visible)
{
    instance_hide(self->scene, &self->instance, !is_visible);
    if (!is_visible)
        render_model_end_effects(self);
}

void render_model_set_texture(render_model *self, uint32_t slot, gd_rid texture)
{
    if (slot < self->model->texture_count)
        self->textures[slot] = texture.id ? texture : texture_rid(self->asset_textures[slot]);
}

void render_model_set_geosets(render_model *self, const roost_geosets *geosets)
{
    self->geosets = *geosets;
}

void render_model_set_light(render_model *self, gd_color light)
{
    self->light = light;
}

bool render_model_to_view(const render_model *self, roost_transform *to_view)
{
    *to_view = affine_multiply(&self->scene->to_view, &self->instance.transform);
    return self->scene->has_camera;
}

static bool is_at_rest(const render_mesh *mesh, const roost_transform *bones)
{
    for (uint32_t i = 0; i < mesh->bone_count; i++)
        if (!affine_equals(&bones[mesh->bones[i]], &AFFINE_IDENTITY))
            return false;
    return true;
}

/* A skeleton costs a copy of the vertices and a pass over them, which a torch can do without. */
static void pose_bones(render_model *self, const roost_transform *bones)
{
    const render_mesh *mesh = self->mesh;
    if (!self->skeleton.id) {
        if (is_at_rest(mesh, bones))
            return;
        self->skeleton = scene_own(self->scene, gd_RenderingServer_skeleton_create());
        gd_RenderingServer_skeleton_allocate_data(self->skeleton, mesh->bone_count + 1, false);
        gd_RenderingServer_skeleton_bone_set_transform(self->skeleton, 0, TRANSFORM_IDENTITY);
        gd_RenderingServer_instance_set_custom_aabb(self->instance.rid, to_godot_box(&self->model->bounds));
        gd_RenderingServer_instance_attach_skeleton(self->instance.rid, self->skeleton);
    }
    for (uint32_t i = 0; i < mesh->bone_count; i++)
        gd_RenderingServer_skeleton_bone_set_transform(self->skeleton, i + 1,
                                                       to_godot_transform(&bones[mesh->bones[i]]));
}

static void pose_draw(render_model *self, uint32_t draw, const roost_draw_pose *pose)
{
    const roost_model *model = self->model;
    const render_mesh *mesh = self->mesh;
    material_desc desc;
    bool is_shown = roost_geosets_show(&self->geosets, model->submeshes[model->draws[draw].submesh].geoset);
    material_describe_draw(&desc, model, draw, self->textures, pose, is_shown);
    if (desc.shader < SHADER_MODEL_ADD && desc.data.model.is_lit > 0)
        desc.data.model.indoors = self->light;
    bool is_shared = !self->materials || !self->materials[draw].rid.id;
    if (is_shared && material_matches(&mesh->materials[draw], &desc))
        return;
    if (!self->materials && !(self->materials = calloc(model->draw_count, sizeof *self->materials)))
        return;
    material_apply(self->scene, &self->materials[draw], &desc);
    for (uint32_t i = 0; is_shared && i < mesh->surface_count; i++)
        if (mesh->surfaces[i].draw == draw)
            gd_RenderingServer_instance_set_surface_override_material(self->instance.rid, i,
                                                                      self->materials[draw].rid);
}

void render_model_pose(render_model *self, const render_pose *pose)
{
    if (self->mesh && self->mesh->surface_count) {
        pose_bones(self, pose->bones);
        for (uint32_t i = 0; i < self->model->draw_count; i++)
            pose_draw(self, i, &pose->draws[i]);
    }
    if (!pose->moves_effects || self->instance.is_hidden || !self->scene->has_camera ||
        !roost_model_emitters(self->model))
        return;
    if (!self->effects)
        self->effects = effects_create(self->model, pose->playback ? pose->playback->random : 0);
    if (self->effects)
        effects_advance(self->scene, self->effects, &self->instance.transform, pose, self->textures);
}

void render_model_end_effects(render_model *self)
{
    effects_destroy(self->scene, self->effects);
    self->effects = NULL;
}

bool render_model_has_effects(const render_model *self)
{
    return self->effects != NULL;
}
