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

#define VERTEX_BYTES ((size_t)12) /* a position; and in the other buffer, a colour and a UV */
#define QUAD_BYTES (4 * VERTEX_BYTES)

/* One emitter, or one pass of a ribbon, with a surface of its own. Godot draws a surface whole, so the quads
 * that are not in use shrink to a point. */
typedef struct track {
    uint32_t emitter;
    bool is_strip;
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
        scene->effect_vertices = calloc(status->vertex_count, 2 * sizeof *scene->effect_vertices);
        scene->effect_vertex_capacity = scene->effect_vertices ? 2 * status->vertex_count : 0;
    }
    if (status->draw_count > scene->effect_draw_capacity) {
        free(scene->effect_draws);
        scene->effect_draws = calloc(status->draw_count, 2 * sizeof *scene->effect_draws);
        scene->effect_draw_capacity = scene->effect_draws ? 2 * status->draw_count : 0;
    }
    return scene->effect_vertices && scene->effect_draws;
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
        if (each->emitter == draw->emitter && each->is_strip == draw->is_strip && !each->draw)
            return each;
    track *tracks = self->track_count < MAX_TRACKS
                        ? realloc(self->tracks, (self->track_count + 1) * sizeof *tracks)
                        : NULL;
    if (!tracks)
        return NULL;
    self->tracks = tracks;
    tracks[self->track_count] = (track){.emitter = draw->emitter, .is_strip = draw->is_strip};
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
    desc.data.model.is_particle = 1;
    desc.data.model.is_keyed = 0;
    desc.data.model.tint[3] = texture.id != 0; /* white squares would be worse than nothing */
    material_add_layer(&desc, texture, (roost_layer){.combiner = ROOST_COMBINE_MOD}, slot->repeat_u,
                       slot->repeat_v);
    material_apply(scene, &self->material, &desc);
}

static bool add_surface(gd_rid mesh, track *self)
{
    uint32_t needed = count_quads(self->draw);
    if (!self->capacity || self->capacity < needed)
        self->capacity = 2 * needed < LEAST_QUADS ? LEAST_QUADS : 2 * needed;
    self->used = 0;
    gd_packed_byte_array arrays[4] = {0};
    uint8_t *positions = bytes_resize(&arrays[ARRAY_VERTICES], self->capacity * QUAD_BYTES);
    uint8_t *attributes = bytes_resize(&arrays[ARRAY_ATTRIBUTES], self->capacity * QUAD_BYTES);
    uint8_t *indices = bytes_resize(&arrays[ARRAY_INDICES], self->capacity * sizeof(uint16_t[6]));
    bool has_memory = positions && attributes && indices;
    if (has_memory) {
        memset(positions, 0, self->capacity * QUAD_BYTES);
        memset(attributes, 0, self->capacity * QUAD_BYTES);
        static const uint8_t corners[6] = {0, 1, 2, 2, 1, 3};
        for (size_t i = 0; i < (size_t)self->capacity * 6; i++)
            memcpy(indices + 2 * i, &(uint16_t){(uint16_t)(i / 6 * 4 + corners[i % 6])}, sizeof(uint16_t));
    }
    gd_dictionary surface =
        surface_describe(GD_RenderingServer_ARRAY_FORMAT_COLOR | GD_RenderingServer_ARRAY_FORMAT_TEX_UV |
                             GD_RenderingServer_ARRAY_FLAG_USE_DYNAMIC_UPDATE,
                         arrays, 4 * self->capacity, &(roost_box){0});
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
    for (track *each = self->tracks; each < self->tracks + self->track_count; each++)
        if ((is_outgrown || !each->capacity) && !add_surface(self->mesh, each))
            return false;
    return true;
}

static void send_quads(gd_rid mesh, uint32_t surface, track *self, const roost_effect_vertex *vertices,
                       roost_box *bounds)
{
    size_t count = count_quads(self->draw), written = count > self->used ? count : self->used;
    gd_packed_byte_array arrays[2] = {0};
    uint8_t *positions = bytes_resize(&arrays[0], written * QUAD_BYTES);
    uint8_t *attributes = bytes_resize(&arrays[1], count * QUAD_BYTES);
    if (positions && (attributes || !count)) {
        for (size_t i = 0; i < 4 * count; i++) {
            const roost_effect_vertex *from =
                &vertices[self->draw->first_vertex + (self->is_strip ? i / 4 * 2 + i % 4 : i)];
            memcpy(positions + i * VERTEX_BYTES, from->position, VERTEX_BYTES);
            memcpy(attributes + i * VERTEX_BYTES, from->color, sizeof from->color);
            memcpy(attributes + i * VERTEX_BYTES + sizeof from->color, from->uv, sizeof from->uv);
            box_include(bounds, from->position);
        }
        memset(positions + count * QUAD_BYTES, 0, (written - count) * QUAD_BYTES);
        gd_RenderingServer_mesh_surface_update_vertex_region(mesh, surface, 0, arrays[0]);
        if (count)
            gd_RenderingServer_mesh_surface_update_attribute_region(mesh, surface, 0, arrays[1]);
        self->used = (uint32_t)count;
    }
    gd_free(&arrays[0]);
    gd_free(&arrays[1]);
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
        send_quads(self->mesh, i, &self->tracks[i], output->vertices, &bounds);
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
