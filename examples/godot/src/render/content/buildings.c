/* Buildings, with an instance for each group's walls and one for its liquid. */
#include "render/content/liquids.h"
#include "render/instance.h"

#include <stdlib.h>

/* A city's materials would be too much for one step, so it is prepared over several frames. */
#define CHANGES_A_FRAME 512U
#define CHANGES_A_MATERIAL 12U /* one costs as much as telling so many surfaces */
#define BARE_BRIGHTNESS 0.55F  /* white walls would be too bright to show their shape */

typedef struct building_part {
    render_copies copies;
    render_mesh *mesh;
} building_part;

typedef struct buildings {
    uint64_t *tally; /* the figure that they count in */
    uint64_t triangles;
    uint32_t count, part_count;
    building_part parts[];
} buildings;

static void describe(material_desc *desc, const roost_building_material *from, const gd_rid *textures)
{
    bool repeats_u = !(from->flags & ROOST_DRAW_CLAMP_U), repeats_v = !(from->flags & ROOST_DRAW_CLAMP_V);
    if (from->blend > ROOST_BLEND_ALPHA) { /* rare, and unlit: the models' shaders draw its first texture */
        gd_rid first = from->textures[0] != ROOST_NONE ? textures[from->textures[0]] : (gd_rid){0};
        material_describe(desc, (roost_blend)from->blend, from->flags, from->alpha_cutoff);
        material_add_layer(desc, first, (roost_layer){.combiner = ROOST_COMBINE_MOD}, repeats_u, repeats_v);
        desc->data.model.tint[3] = as_switch(first.id);
        return;
    }
    bool is_two_sided = from->flags & ROOST_DRAW_TWO_SIDED;
    *desc = (material_desc){.shader = from->blend == ROOST_BLEND_ALPHA         ? SHADER_BUILDING_MIX
                                      : from->alpha_cutoff > 0 || is_two_sided ? SHADER_BUILDING_CUTOUT
                                                                               : SHADER_BUILDING_OPAQUE};
    building_uniforms *data = &desc->data.building;
    *data = (building_uniforms){.formula = (float)from->shader,
                                .repeats = {repeats_u, repeats_v},
                                .cutoff = from->alpha_cutoff,
                                .is_two_sided = is_two_sided,
                                .is_lit = as_switch(!(from->flags & ROOST_DRAW_UNLIT)),
                                .brightness = 1};
    for (uint32_t i = 0; i < ROOST_BUILDING_LAYERS; i++) {
        data->uv_sources[i] = from->uv_sources[i];
        if (from->textures[i] == ROOST_NONE)
            continue;
        desc->textures[i] = textures[from->textures[i]];
        if (!desc->textures[i].id) { /* white in its place would add a glare */
            data->formula = ROOST_SHADER_OPAQUE;
            data->brightness = i ? data->brightness : BARE_BRIGHTNESS;
        }
    }
}

/* Goes on where the last call stopped, since what is up to date costs next to nothing. */
static roost_code prepare(render_scene *scene, const roost_building_asset *asset)
{
    const roost_building *building = asset->building;
    uint32_t changes = 0, most = scene->has_budget ? CHANGES_A_FRAME : UINT32_MAX;
    render_mesh *first = NULL;
    for (uint32_t i = 0; i < building->group_count && !first; i++)
        first = OBJECT_AS(render_mesh, asset->meshes[i]);
    if (first && !mesh_reserve(first, building->material_count, asset->textures, building->texture_count))
        return ROOST_NO_MEMORY;
    for (uint32_t i = 0; first && i < building->material_count && changes < most; i++) {
        material_desc desc;
        describe(&desc, &building->materials[i], first->textures);
        changes += material_apply(scene, &first->materials[i], &desc) ? CHANGES_A_MATERIAL : 0;
    }
    for (uint32_t i = 0; i < building->group_count && changes < most; i++) {
        if (first && asset->meshes[i])
            changes += mesh_assign(OBJECT_AS(render_mesh, asset->meshes[i]), first->materials);
        if (asset->liquids[i] && !liquid_prepare(scene, asset->liquids[i]))
            return ROOST_NO_MEMORY;
    }
    return changes < most ? ROOST_OK : ROOST_NEXT_FRAME;
}

static bool add_part(render_scene *scene, buildings *self, roost_object object, const roost_batch_info *info)
{
    render_mesh *mesh = OBJECT_AS(render_mesh, object);
    if (!mesh)
        return true;
    building_part *part = &self->parts[self->part_count];
    if (!copies_show(scene, &part->copies, mesh->upload.patches[0], info))
        return false;
    part->mesh = mesh;
    self->part_count++;
    self->triangles += mesh->liquid ? 0 : (uint64_t)mesh->triangle_count * info->count;
    mesh_start_animation(scene, mesh);
    return true;
}

static void discard(render_scene *scene, buildings *self)
{
    for (building_part *part = self->parts; part < self->parts + self->part_count; part++) {
        copies_release(scene, &part->copies);
        mesh_stop_animation(part->mesh);
    }
    free(self);
}

static roost_code create_buildings(void *user, const roost_batch_info *info, roost_object *object)
{
    render_scene *scene = user;
    const roost_building_asset *asset = info->building;
    roost_code code = asset ? prepare(scene, asset) : ROOST_OK;
    if (code)
        return code;
    uint32_t group_count = asset ? asset->building->group_count : 0;
    size_t part_count = 0;
    for (uint32_t i = 0; i < group_count; i++)
        part_count += (size_t)(asset->meshes[i] != 0) + (asset->liquids[i] != NULL);
    buildings *self = calloc(1, sizeof *self + part_count * sizeof *self->parts);
    if (!self)
        return ROOST_NO_MEMORY;
    for (uint32_t i = 0; i < group_count; i++) {
        if (!add_part(scene, self, asset->meshes[i], info) ||
            !add_part(scene, self, asset->liquids[i] ? asset->liquids[i]->mesh : 0, info)) {
            discard(scene, self);
            return ROOST_NO_MEMORY;
        }
    }
    /* Without either, the host did not ask for buildings, and they are not counted. */
    self->count = asset || info->cause ? info->count : 0;
    roost_placement_counts *counts = &scene->counts.buildings;
    self->tally = asset ? &counts->materialized : count_of_absent(counts, info->cause);
    *self->tally += self->count;
    scene->counts.building_triangles += self->triangles;
    *object = (uintptr_t)self;
    return ROOST_OK;
}

static roost_code update_buildings(void *user, roost_object object, const roost_update_info *update)
{
    buildings *self = OBJECT_AS(buildings, object);
    for (uint32_t i = 0; i < self->part_count; i++)
        if (!copies_update(user, &self->parts[i].copies, update))
            return ROOST_NO_MEMORY;
    return ROOST_OK;
}

static void destroy_buildings(void *user, roost_object object)
{
    render_scene *scene = user;
    buildings *self = OBJECT_AS(buildings, object);
    *self->tally -= self->count;
    scene->counts.building_triangles -= self->triangles;
    discard(scene, self);
}

void building_add_callbacks(roost_renderer *renderer)
{
    renderer->create_buildings = create_buildings;
    renderer->update_buildings = update_buildings;
    renderer->destroy_buildings = destroy_buildings;
}
