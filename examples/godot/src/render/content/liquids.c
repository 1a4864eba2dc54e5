#include "render/content/liquids.h"

#include "render/affine.h"
#include "render/instance.h"

#include <stdlib.h>

#define LOOP_MS 1500.0 /* of a liquid's frames */

typedef struct water {
    render_instance instance;
    render_mesh *mesh;
} water;

/* By roost_liquid_kind. The game has these colours in its tables of light. */
static const liquid_uniforms looks[] = {
    [ROOST_LIQUID_WATER] = {{0.20F, 0.45F, 0.48F, 0.35F}, {0.07F, 0.25F, 0.42F, 0.92F}, 0, 0},
    [ROOST_LIQUID_OCEAN] = {{0.16F, 0.42F, 0.50F, 0.35F}, {0.04F, 0.17F, 0.35F, 0.98F}, 0, 0},
    [ROOST_LIQUID_MAGMA] = {{0.95F, 0.35F, 0.05F, 1}, {0.95F, 0.35F, 0.05F, 1}, 0, 1},
    [ROOST_LIQUID_SLIME] = {{0.35F, 0.65F, 0.10F, 1}, {0.35F, 0.65F, 0.10F, 1}, 0, 1},
};

/* Where the data lacks a frame, the last one before it stays. */
static gd_rid current_frame(const render_mesh *mesh, const roost_liquid_draw *draw, double clock_ms)
{
    uint32_t count = draw->frame_count, now = (uint32_t)(fmod(clock_ms / LOOP_MS, 1) * count);
    gd_rid frame = {0};
    for (uint32_t back = 0; back < count && !frame.id; back++)
        frame = mesh->textures[draw->first_frame + (now + count - back) % count];
    return frame;
}

static bool animate(render_scene *scene, render_task *task)
{
    render_mesh *mesh = RING_ITEM(task, render_mesh, animation);
    bool has_changed = false;
    for (uint32_t i = 0; i < mesh->liquid->draw_count; i++) {
        const roost_liquid_draw *draw = &mesh->liquid->draws[i];
        material_desc desc = {.shader = SHADER_LIQUID, .priority = -1}; /* under spray and smoke */
        desc.textures[0] = current_frame(mesh, draw, scene->clock_ms);
        desc.data.liquid = looks[draw->kind <= ROOST_LIQUID_SLIME ? draw->kind : ROOST_LIQUID_WATER];
        desc.data.liquid.has_frame = as_switch(desc.textures[0].id);
        has_changed |= material_apply(scene, &mesh->materials[i], &desc);
    }
    return has_changed;
}

bool liquid_prepare(render_scene *scene, const roost_liquid_asset *asset)
{
    render_mesh *mesh = OBJECT_AS(render_mesh, asset->mesh);
    if (!mesh_reserve(mesh, asset->liquid->draw_count, asset->textures, asset->liquid->texture_count))
        return false;
    mesh->has_moving_materials = true;
    mesh->animation.run = animate;
    animate(scene, &mesh->animation);
    mesh_assign(mesh, mesh->materials);
    return true;
}

static roost_code create_water(void *user, const roost_water_info *info, roost_object *object)
{
    render_scene *scene = user;
    water *self = liquid_prepare(scene, info->asset) ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return ROOST_NO_MEMORY;
    self->mesh = OBJECT_AS(render_mesh, info->asset->mesh);
    roost_appearance appearance = appearance_within(info->appearance, &info->asset->liquid->bounds);
    appearance.cast_shadows = false;
    instance_show(scene, &self->instance, self->mesh->upload.patches[0], &AFFINE_IDENTITY, appearance);
    mesh_start_animation(scene, self->mesh);
    scene->counts.water_cells += self->mesh->triangle_count / 2;
    *object = (uintptr_t)self;
    return ROOST_OK;
}

static void destroy_water(void *user, roost_object object)
{
    render_scene *scene = user;
    water *self = OBJECT_AS(water, object);
    instance_release(scene, &self->instance);
    mesh_stop_animation(self->mesh);
    scene->counts.water_cells -= self->mesh->triangle_count / 2;
    free(self);
}

void liquid_add_callbacks(roost_renderer *renderer)
{
    renderer->create_water = create_water;
    renderer->destroy_water = destroy_water;
}
