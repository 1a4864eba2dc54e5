#include "render/content/effects.h"

#include "render/affine.h"
#include "render/instance.h"
#include "render/upload/upload.h"
#include "transform.h"

#include <godot/RenderingServer.h>

#include <stdlib.h>
#include <string.h>

/* These bound one instance's turn. */
#define MAX_PARTICLES 1024U
#define MAX_TRACKS 32U
#define MAX_QUADS 2048U /* in a track */
#define LEAST_QUADS 16U

#define POSITION_BYTES sizeof(float[3])
/* Of a vertex's attributes: its colour and UV. An extra follows, as it is. */
#define PLAIN_BYTES ((size_t)12)
#define PLAIN_FORMAT                                                                                         \
    (GD_RenderingServer_ARRAY_FORMAT_COLOR | GD_RenderingServer_ARRAY_FORMAT_TEX_UV |                        \
     GD_RenderingServer_ARRAY_FLAG_USE_DYNAMIC_UPDATE)
#define EXTRA_FORMAT                                                                                         \
    (GD_RenderingServer_ARRAY_FORMAT_TEX_UV2 | GD_RenderingServer_ARRAY_FORMAT_CUSTOM0 |                     \
     GD_RenderingServer_ARRAY_CUSTOM_RGB_FLOAT << GD_RenderingServer_ARRAY_FORMAT_CUSTOM0_SHIFT)

/* One emitter, or one pass of a ribbon, with a surface of its own. Godot draws a surface whole, so the quads
 * that are not in use shrink to a point. */
typedef struct track {
    uint32_t emitter;
    bool is_strip, has_extras;
    const roost_effect_draw *draw; /* during an advance; NULL if it has nothing to show */
    uint32_t capacity, used;       /* quads */
    render_material material;
} track;

struct render_effects {
    const roost_model *model;
    roost_effects *simulator;
    render_instance instance;
    gd_rid mesh;
    roost_box bounds; /* as Godot has them */
    track *tracks;
    uint32_t track_count, particle_count;
};

render_effects *effects_create(const roost_model *model, uint64_t seed)
{
    roost_effects_desc desc = {
        .size = sizeof desc, .seed = seed, .max_particles = MAX_PARTICLES, .starts_warm = true};
    size_t size = roost_effects_size(model, &desc);
    render_effects *self = calloc(1, sizeof *self);
    void *memory = self && size ? malloc(size) : NULL;
    if (!memory) {
        free(self);
        return NULL;
    }
    self->model = model;
    self->simulator = roost_effects_start(memory, size, model, &desc);
    return self;
}

void effects_destroy(render_scene *scene, render_effects *self)
{
    if (!self)
        return;
    instance_release(scene, &self->instance);
    scene_free(scene, &self->mesh);
    for (uint32_t i = 0; i < self->track_count; i++)
        scene_free(scene, &self->tracks[i].material.rid);
    scene->counts.particles -= self->particle_count;
    free(self->tracks);
    free(self->simulator);
    free(self);
}

static bool reserve_output(render_scene *scene, const roost_effects_status *status)
{
    if (status->vertex_count > scene->effect_vertex_capacity) {
        free(scene->effect_vertices);
        free(scene->effect_extras);
        scene->effect_vertices = calloc(status->vertex_count, 2 * sizeof *scene->effect_vertices);
        scene->effect_extras = calloc(status->vertex_count, 2 * sizeof *scene->effect_extras);
        scene->effect_vertex_capacity =
            scene->effect_vertices && scene->effect_extras ? 2 * status->vertex_count : 0;
    }
    if (status->draw_count > scene->effect_draw_capacity) {
        free(scene->effect_draws);
        scene->effect_draws = calloc(status->draw_count, 2 * sizeof *scene->effect_draws);
        scene->effect_draw_capacity = scene->effect_draws ? 2 * status->draw_count : 0;
    }
    return scene->effect_vertex_capacity && scene->effect_draw_capacity;
}

static uint32_t count_quads(const roost_effect_draw *draw)
{
    if (!draw || draw->vertex_count < 4)
        return 0;
    uint32_t count = draw->is_strip ? draw->vertex_count / 2 - 1 : draw->vertex_count / 4;
    return count < MAX_QUADS ? count : MAX_QUADS;
}

/* NULL if there is no room for another. */
static track *find_track(render_effects *self, const roost_effect_draw *draw)
{
    for (track *each = self->tracks; each && each < self->tracks + self->track_count; each++)
        if (each->emitter == draw->emitter && each->is_strip == draw->is_strip &&
            each->has_extras == draw->has_extras && !each->draw)
            return each;
    track *tracks = self->track_count < MAX_TRACKS
                        ? realloc(self->tracks, (self->track_count + 1) * sizeof *tracks)
                        : NULL;
    if (!tracks)
        return NULL;
    self->tracks = tracks;
    tracks[self->track_count] =
        (track){.emitter = draw->emitter, .is_strip = draw->is_strip, .has_extras = draw->has_extras};
    return &tracks[self->track_count++];
}

static void apply_material(render_scene *scene, const roost_model *model, track *self, const gd_rid *textures)
{
    const roost_effect_material *from = &self->draw->material;
    const roost_texture_slot *slot = &model->textures[from->textures[0]];
    gd_rid texture = textures[from->textures[0]];
    material_desc desc;
    material_describe(&desc, texture.id ? from->blend : ROOST_BLEND_ADD, from->flags | ROOST_DRAW_TWO_SIDED,
                      from->alpha_cutoff);
    desc.data.model.particles = self->has_extras ? 2 : 1;
    desc.data.model.is_keyed = 0;
    desc.data.model.tint[3] = as_switch(texture.id); /* white squares would be worse than nothing */
    material_add_layer(&desc, texture, (roost_layer){.combiner = ROOST_COMBINE_MOD}, slot->repeat_u,
                       slot->repeat_v);
    if (self->has_extras && from->texture_count == ROOST_EFFECT_TEXTURES) {
        roost_layer second = {.combiner = ROOST_COMBINE_MOD, .uv_source = ROOST_UV_SECOND};
        roost_layer third = {.combiner = from->third_has_color ? ROOST_COMBINE_MOD : COMBINE_ALPHA};
        material_add_layer(&desc, textures[from->textures[1]], second, true, true);
        material_add_layer(&desc, textures[from->textures[2]], third, true, true);
    }
    material_apply(scene, &self->material, &desc);
}

static size_t attribute_bytes(const track *self)
{
    return PLAIN_BYTES + (self->has_extras ? sizeof(roost_effect_extra) : 0);
}

static bool add_surface(gd_rid mesh, track *self)
{
    uint32_t needed = count_quads(self->draw);
    if (!self->capacity || self->capacity < needed)
        self->capacity = 2 * needed < LEAST_QUADS ? LEAST_QUADS : 2 * needed;
    self->used = 0;
    size_t count = (size_t)self->capacity * 4;
    gd_packed_byte_array arrays[4] = {0};
    uint8_t *positions = bytes_resize(&arrays[ARRAY_VERTICES], count * POSITION_BYTES);
    uint8_t *attributes = bytes_resize(&arrays[ARRAY_ATTRIBUTES], count * attribute_bytes(self));
    uint8_t *indices = bytes_resize(&arrays[ARRAY_INDICES], self->capacity * sizeof(uint16_t[6]));
    bool has_memory = positions && attributes && indices;
    if (has_memory) {
        memset(positions, 0, count * POSITION_BYTES);
        memset(attributes, 0, count * attribute_bytes(self));
        static const uint8_t corners[6] = {0, 1, 2, 2, 1, 3};
        for (size_t i = 0; i < (size_t)self->capacity * 6; i++)
            memcpy(indices + 2 * i, &(uint16_t){(uint16_t)(i / 6 * 4 + corners[i % 6])}, sizeof(uint16_t));
    }
    gd_dictionary surface = surface_describe(self->has_extras ? PLAIN_FORMAT | EXTRA_FORMAT : PLAIN_FORMAT,
                                             arrays, (uint32_t)count, &(roost_box){0});
    gd_put(&surface, "material", gd_from_rid(self->material.rid));
    if (has_memory)
        gd_RenderingServer_mesh_add_surface(mesh, surface);
    gd_free(&surface);
    return has_memory;
}

/* Gives each track a surface with room for its draw. A surface cannot grow, so then all are made anew. */
static bool fit_surfaces(render_scene *scene, render_effects *self)
{
    bool is_outgrown = false;
    for (const track *each = self->tracks; each < self->tracks + self->track_count; each++)
        is_outgrown |= each->capacity && each->capacity < count_quads(each->draw);
    if (!self->mesh.id)
        self->mesh = scene_own(scene, gd_RenderingServer_mesh_create());
    else if (is_outgrown)
        gd_RenderingServer_mesh_clear(self->mesh);
    bool has_memory = true;
    for (track *each = self->tracks; each < self->tracks + self->track_count; each++) {
        if (!is_outgrown && each->capacity)
            continue;
        has_memory = has_memory && add_surface(self->mesh, each);
        each->capacity = has_memory ? each->capacity : 0;
    }
    return has_memory;
}

static void send_quads(gd_rid mesh, uint32_t surface, track *self, const roost_effects_output *output,
                       roost_box *bounds)
{
    size_t count = (size_t)count_quads(self->draw) * 4, used = (size_t)self->used * 4;
    size_t written = count > used ? count : used, stride = attribute_bytes(self);
    gd_packed_byte_array arrays[2] = {0};
    uint8_t *positions = bytes_resize(&arrays[ARRAY_VERTICES], written * POSITION_BYTES);
    uint8_t *attributes = bytes_resize(&arrays[ARRAY_ATTRIBUTES], count * stride);
    if (positions && (attributes || !count)) {
        for (size_t i = 0; output->vertices && i < count; i++) {
            size_t vertex = self->draw->first_vertex + (self->is_strip ? i / 4 * 2 + i % 4 : i);
            const roost_effect_vertex *from = &output->vertices[vertex];
            memcpy(positions + i * POSITION_BYTES, from->position, POSITION_BYTES);
            memcpy(attributes + i * stride, from->color, sizeof from->color);
            memcpy(attributes + i * stride + sizeof from->color, from->uv, sizeof from->uv);
            if (self->has_extras)
                memcpy(attributes + i * stride + PLAIN_BYTES, &output->extras[vertex],
                       sizeof *output->extras);
            box_include(bounds, from->position);
        }
        memset(positions + count * POSITION_BYTES, 0, (written - count) * POSITION_BYTES);
        gd_RenderingServer_mesh_surface_update_vertex_region(mesh, surface, 0, arrays[ARRAY_VERTICES]);
        if (count)
            gd_RenderingServer_mesh_surface_update_attribute_region(mesh, surface, 0,
                                                                    arrays[ARRAY_ATTRIBUTES]);
        self->used = (uint32_t)(count / 4);
    }
    gd_free(&arrays[ARRAY_VERTICES]);
    gd_free(&arrays[ARRAY_ATTRIBUTES]);
}

/* With a margin, since each change has Godot place the instance anew. */
static void enclose(render_scene *scene, render_effects *self, const roost_box *bounds)
{
    bool is_inside = self->instance.rid.id != 0;
    for (int axis = 0; axis < 3; axis++)
        is_inside &=
            bounds->min[axis] >= self->bounds.min[axis] && bounds->max[axis] <= self->bounds.max[axis];
    if (is_inside || bounds->min[0] > bounds->max[0])
        return;
    float margin = 0.1F + box_diagonal(bounds) / 8;
    for (int axis = 0; axis < 3; axis++) {
        self->bounds.min[axis] = bounds->min[axis] - margin;
        self->bounds.max[axis] = bounds->max[axis] + margin;
    }
    if (!self->instance.rid.id)
        instance_show(scene, &self->instance, self->mesh, &AFFINE_IDENTITY, (roost_appearance){0});
    gd_RenderingServer_instance_set_custom_aabb(self->instance.rid, to_godot_box(&self->bounds));
}

static void show(render_scene *scene, render_effects *self, const roost_effects_output *output,
                 const gd_rid *textures)
{
    for (uint32_t i = 0; i < self->track_count; i++)
        self->tracks[i].draw = NULL;
    for (uint32_t i = 0; i < output->draw_count; i++) {
        track *found = find_track(self, &output->draws[i]);
        if (found) {
            found->draw = &output->draws[i];
            apply_material(scene, self->model, found, textures);
        }
    }
    if (!self->track_count || !fit_surfaces(scene, self))
        return;
    roost_box bounds = BOX_EMPTY;
    for (uint32_t i = 0; i < self->track_count; i++)
        send_quads(self->mesh, i, &self->tracks[i], output, &bounds);
    enclose(scene, self, &bounds);
}

void effects_advance(render_scene *scene, render_effects *self, const roost_transform *transform,
                     const render_pose *pose, const gd_rid *textures)
{
    roost_effects_advance(self->simulator, &(roost_effects_step){.size = sizeof(roost_effects_step),
                                                                 .model_to_world = transform,
                                                                 .world_to_view = &scene->to_view,
                                                                 .playback = pose->playback,
                                                                 .bones = pose->bones,
                                                                 .elapsed_ms = pose->elapsed_ms});
    const roost_effects_status *status = roost_effects_get_status(self->simulator);
    roost_effects_output output = {.size = sizeof output, .world_to_view = &scene->to_view};
    if (status->vertex_count && reserve_output(scene, status)) {
        output.vertices = scene->effect_vertices;
        output.extras = scene->effect_extras;
        output.vertex_capacity = scene->effect_vertex_capacity;
        output.draws = scene->effect_draws;
        output.draw_capacity = scene->effect_draw_capacity;
        roost_effects_write(self->simulator, &output);
    }
    show(scene, self, &output, textures);
    scene->counts.particles -= self->particle_count;
    self->particle_count = output.draw_count ? status->particle_count : 0;
    scene->counts.particles += self->particle_count;
}
