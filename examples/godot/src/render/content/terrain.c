/* A tile's terrain, with an instance for each patch, and the horizon that stands in for it. */
#include "render/affine.h"
#include "render/instance.h"
#include "render/upload/upload.h"

#include <godot/RenderingServer.h>

#include <stdlib.h>

/* One of the shader's `data`. */
typedef struct terrain_layer {
    float slot;  /* -1 for none */
    float scale; /* negative for one that glows */
    float velocity[2];
} terrain_layer;

typedef struct terrain {
    render_instance patches[PATCHES];
    const render_mesh *mesh;
    gd_rid materials[]; /* by surface */
} terrain;

static uint32_t chunk_at(uint32_t patch, uint32_t place)
{
    uint32_t row = patch / PATCH_SIDE * PATCH_SIDE + place / PATCH_SIDE;
    return row * 16 + patch % PATCH_SIDE * PATCH_SIDE + place % PATCH_SIDE;
}

/* Returns a bit for each slot that some chunk of the patch uses. */
static unsigned describe_layers(const roost_terrain_info *info, uint32_t patch,
                                terrain_layer layers[PATCHES][ROOST_CHUNK_LAYERS])
{
    unsigned slots = 0;
    for (uint32_t place = 0; place < PATCHES; place++) {
        const roost_terrain_chunk *chunk = &info->terrain->chunks[chunk_at(patch, place)];
        for (uint32_t i = 0; i < ROOST_CHUNK_LAYERS; i++) {
            const roost_terrain_layer *layer = &chunk->layers[i];
            layers[place][i] = (terrain_layer){.slot = -1, .scale = 1};
            if (i >= chunk->layer_count || !info->textures[layer->texture])
                continue;
            layers[place][i] =
                (terrain_layer){layer->slot,
                                layer->flags & ROOST_LAYER_GLOWS ? -layer->scale : layer->scale,
                                {layer->velocity[0], layer->velocity[1]}};
            slots |= 1U << layer->slot;
        }
    }
    return slots;
}

static gd_rid make_material(render_scene *scene, const roost_terrain_info *info, const mesh_surface *surface)
{
    gd_rid material = scene_own(scene, gd_RenderingServer_material_create());
    gd_RenderingServer_material_set_shader(material, shader_rid(SHADER_TERRAIN));
    terrain_layer layers[PATCHES][ROOST_CHUNK_LAYERS];
    unsigned slots = describe_layers(info, surface->patch, layers);
    material_set_data(material, layers, sizeof layers);
    const roost_terrain_draw *draw = &info->terrain->draws[surface->draw];
    for (uint32_t slot = 0; slot < draw->texture_count; slot++)
        if (slots >> slot & 1)
            material_set_layer(material, slot, texture_rid(info->textures[draw->textures[slot]]));
    const render_upload *blend = OBJECT_AS(render_upload, info->blend);
    if (blend && blend->patches[surface->patch].id)
        gd_RenderingServer_material_set_param(material, "blend", gd_from_rid(blend->patches[surface->patch]));
    return material;
}

static roost_appearance appearance_of_patch(const roost_terrain_info *info, uint32_t patch)
{
    roost_box bounds = BOX_EMPTY;
    for (uint32_t place = 0; place < PATCHES; place++) {
        const roost_terrain_chunk *chunk = &info->terrain->chunks[chunk_at(patch, place)];
        if (chunk->index_count) {
            box_include(&bounds, chunk->bounds.min);
            box_include(&bounds, chunk->bounds.max);
        }
    }
    return appearance_within(info->appearance, &bounds);
}

static roost_code create_terrain(void *user, const roost_terrain_info *info, roost_object *object)
{
    render_scene *scene = user;
    const render_mesh *mesh = OBJECT_AS(render_mesh, info->mesh);
    terrain *self = calloc(1, sizeof *self + mesh->surface_count * sizeof *self->materials);
    if (!self)
        return ROOST_NO_MEMORY;
    self->mesh = mesh;
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        const mesh_surface *surface = &mesh->surfaces[i];
        render_instance *patch = &self->patches[surface->patch];
        if (!surface->index)
            instance_show(scene, patch, mesh->upload.patches[surface->patch], &AFFINE_IDENTITY,
                          appearance_of_patch(info, surface->patch));
        self->materials[i] = make_material(scene, info, surface);
        gd_RenderingServer_instance_set_surface_override_material(patch->rid, surface->index,
                                                                  self->materials[i]);
    }
    scene->counts.terrain_tiles++;
    scene->counts.terrain_triangles += mesh->triangle_count;
    *object = (uintptr_t)self;
    return ROOST_OK;
}

static void destroy_terrain(void *user, roost_object object)
{
    render_scene *scene = user;
    terrain *self = OBJECT_AS(terrain, object);
    for (uint32_t i = 0; i < PATCHES; i++)
        instance_release(scene, &self->patches[i]);
    for (uint32_t i = 0; i < self->mesh->surface_count; i++)
        scene_free(scene, &self->materials[i]);
    scene->counts.terrain_tiles--;
    scene->counts.terrain_triangles -= self->mesh->triangle_count;
    free(self);
}

static roost_code create_horizon(void *user, const roost_horizon_info *info, roost_object *object)
{
    render_scene *scene = user;
    render_instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return ROOST_NO_MEMORY;
    material_desc desc;
    material_describe(&desc, ROOST_BLEND_OPAQUE, 0, 0);
    float *tint = desc.data.model.tint;
    tint[0] = 0.26F;
    tint[1] = 0.32F;
    tint[2] = 0.22F;
    material_apply(scene, &scene->horizon, &desc);
    render_mesh *mesh = OBJECT_AS(render_mesh, info->mesh);
    mesh_assign(mesh, &scene->horizon);
    instance_show(scene, instance, mesh->upload.patches[0], &AFFINE_IDENTITY, (roost_appearance){0});
    scene->horizon_count++;
    *object = (uintptr_t)instance;
    return ROOST_OK;
}

static void destroy_horizon(void *user, roost_object object)
{
    render_scene *scene = user;
    render_instance *instance = OBJECT_AS(render_instance, object);
    instance_release(scene, instance);
    free(instance);
    if (!--scene->horizon_count)
        scene_free(scene, &scene->horizon.rid);
}

void terrain_add_callbacks(roost_renderer *renderer)
{
    renderer->create_terrain = create_terrain;
    renderer->destroy_terrain = destroy_terrain;
    renderer->create_horizon = create_horizon;
    renderer->destroy_horizon = destroy_horizon;
}
