#include "model_check.h"

#include "effects_check.h"

#include <math.h>
#include <roost/character.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            return #condition;                                                                               \
    } while (0)

#define POSED_BONES_AT_MOST 400000 /* over all sequences, so that a huge model stays quick to check */

static bool are_finite(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static bool holds(const roost_box *box, const float point[3])
{
    for (size_t i = 0; i < 3; i++)
        if (!(box->min[i] <= point[i] && point[i] <= box->max[i]))
            return false;
    return true;
}

static bool is_box(const roost_box *box)
{
    return are_finite(box->min, 3) && are_finite(box->max, 3) && holds(box, box->min);
}

static bool is_bone_or_none(const roost_model *model, uint32_t bone)
{
    return bone == ROOST_NONE || bone < model->bone_count;
}

static const char *check_mesh(const roost_model *model, const roost_mesh *mesh)
{
    REQUIRE(mesh->index_count == model->triangle_count * 3 && mesh->index_count > 0);
    REQUIRE(mesh->vertex_count == model->vertex_count);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        REQUIRE(mesh->indices[i] < mesh->vertex_count);
    for (const roost_vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count;
         vertex++) {
        REQUIRE(holds(&model->bounds, vertex->position));
        REQUIRE(are_finite(vertex->normal, 3) && are_finite(vertex->uv[0], 2) &&
                are_finite(vertex->uv[1], 2));
        for (size_t i = 0; i < 4; i++)
            REQUIRE(vertex->bones[i] < model->bone_count ||
                    (vertex->bones[i] == 0 && vertex->weights[i] == 0));
    }
    return NULL;
}

static const char *check_draws(const roost_model *model)
{
    for (uint32_t i = 0; i < model->submesh_count; i++) {
        const roost_submesh *submesh = &model->submeshes[i];
        REQUIRE(submesh->first_index % 3 == 0 && submesh->index_count % 3 == 0);
        REQUIRE((uint64_t)submesh->first_index + submesh->index_count <= (uint64_t)model->triangle_count * 3);
        REQUIRE(is_bone_or_none(model, submesh->center_bone));
        REQUIRE(are_finite(submesh->center, 3) && isfinite(submesh->radius));
    }
    for (uint32_t i = 0; i < model->draw_count; i++) {
        const roost_draw *draw = &model->draws[i];
        REQUIRE(draw->submesh < model->submesh_count);
        REQUIRE(draw->first_index == model->submeshes[draw->submesh].first_index);
        REQUIRE(draw->index_count == model->submeshes[draw->submesh].index_count);
        REQUIRE(draw->blend <= ROOST_BLEND_PREMULTIPLIED && draw->layer_count <= ROOST_DRAW_LAYERS);
        REQUIRE(are_finite(draw->color, 4) && isfinite(draw->alpha_cutoff));
        for (const roost_layer *layer = draw->layers; layer < draw->layers + draw->layer_count; layer++) {
            REQUIRE(layer->texture < model->texture_count);
            REQUIRE(layer->combiner <= ROOST_COMBINE_ADD_RGB && layer->uv_source <= ROOST_UV_SPHERE);
        }
        REQUIRE(draw->late_layer_count == 0 || (draw->late_layer_count == 2 && draw->layer_count > 0));
        for (uint32_t j = 0; j < draw->late_layer_count; j++) {
            const roost_layer *layer = &draw->late_layers[j];
            REQUIRE(layer->texture < model->texture_count && layer->uv_source <= ROOST_UV_SPHERE);
            REQUIRE(layer->combiner <= ROOST_COMBINE_MOD_2X_MASKED);
        }
    }
    return NULL;
}

static const char *check_textures(const roost_model *model)
{
    for (uint32_t i = 0; i < model->texture_count; i++) {
        const char *path = model->textures[i].path;
        REQUIRE(strlen(path) < ROOST_MAX_PATH && path[0] != '/' && strncmp(path, "../", 3) != 0);
        REQUIRE(!strpbrk(path, "\\ABCDEFGHIJKLMNOPQRSTUVWXYZ") && !strstr(path, "/../"));
    }
    return NULL;
}

static const char *check_skeleton(const roost_model *model)
{
    for (uint32_t i = 0; i < model->bone_count; i++) {
        REQUIRE(are_finite(model->bones[i].pivot, 3));
        uint32_t depth = 0;
        for (uint32_t at = i; at != ROOST_NONE; at = model->bones[at].parent)
            REQUIRE(at < model->bone_count && depth++ < model->bone_count);
    }
    for (uint32_t i = 0; i < model->sequence_count; i++) {
        const roost_sequence *sequence = &model->sequences[i];
        REQUIRE(sequence->next_variation == ROOST_NONE || sequence->next_variation < model->sequence_count);
        REQUIRE(1 <= sequence->min_repeats && sequence->min_repeats <= sequence->max_repeats);
        REQUIRE(is_box(&sequence->bounds) && isfinite(sequence->speed));
    }
    return NULL;
}

static const char *check_fittings(const roost_model *model)
{
    for (uint32_t i = 0; i < model->attachment_count; i++)
        REQUIRE(is_bone_or_none(model, model->attachments[i].bone) &&
                are_finite(model->attachments[i].position, 3));
    for (uint32_t i = 0; i < model->event_count; i++) {
        REQUIRE(is_bone_or_none(model, model->events[i].bone) && are_finite(model->events[i].position, 3));
        REQUIRE(strlen(model->events[i].tag) <= 4);
    }
    for (uint32_t i = 0; i < model->light_count; i++)
        REQUIRE(is_bone_or_none(model, model->lights[i].bone) && are_finite(model->lights[i].position, 3));
    for (uint32_t i = 0; i < model->camera_count; i++)
        REQUIRE(isfinite(model->cameras[i].near_clip) && isfinite(model->cameras[i].far_clip));
    return NULL;
}

static const char *check_bounds_and_collision(const roost_model *model)
{
    const roost_collision *collision = &model->collision;
    REQUIRE(is_box(&model->bounds) && is_box(&collision->bounds));
    for (size_t i = 0; i < collision->vertex_count; i++)
        REQUIRE(holds(&collision->bounds, collision->positions + 3 * i));
    for (uint32_t i = 0; i < collision->triangle_count * 3; i++)
        REQUIRE(collision->indices[i] < collision->vertex_count);
    REQUIRE(!collision->normals || are_finite(collision->normals, (size_t)collision->triangle_count * 3));
    return NULL;
}

static const char *check_pose(const roost_model *model, const roost_pose_desc *desc)
{
    roost_code code = roost_model_pose(model, desc);
    REQUIRE(code == ROOST_OK || code == ROOST_NOT_NOW || code == ROOST_INCOMPLETE);
    for (uint32_t i = 0; i < model->bone_count; i++)
        REQUIRE(are_finite(desc->bones[i].m, 12));
    for (uint32_t i = 0; i < model->draw_count; i++) {
        for (size_t part = 0; part < 4; part++)
            REQUIRE(desc->draws[i].color[part] >= 0 && desc->draws[i].color[part] <= 1);
        for (size_t layer = 0; layer < ROOST_DRAW_LAYERS; layer++)
            REQUIRE(are_finite(desc->draws[i].uv[layer], 6));
    }
    for (uint32_t i = 0; i < model->attachment_count; i++)
        REQUIRE(are_finite(desc->attachments[i].transform.m, 12));
    for (const roost_light_pose *light = desc->lights; light < desc->lights + model->light_count; light++) {
        REQUIRE(are_finite(light->position, 3) && are_finite(light->direction, 3));
        REQUIRE(are_finite(light->ambient, 3) && are_finite(light->diffuse, 3));
        REQUIRE(isfinite(light->attenuation_start) && isfinite(light->attenuation_end));
    }
    for (const roost_camera_pose *camera = desc->cameras; camera < desc->cameras + model->camera_count;
         camera++) {
        REQUIRE(are_finite(camera->position, 3) && are_finite(camera->target, 3));
        REQUIRE(isfinite(camera->roll) && isfinite(camera->field_of_view));
    }
    return NULL;
}

/* Fades into the sequence from the one before, then runs on past its end. */
static const char *check_sequence(const roost_model *model, uint32_t sequence, roost_pose_desc desc)
{
    static const roost_transform view = {{0, 1, 0, 0, -0.6F, 0, 0.8F, 0, 0.8F, 0, 0.6F, -5}};
    roost_playback playback;
    roost_playback_start(&playback, model, sequence ? sequence - 1 : 0, 0.5F, sequence);
    roost_playback_switch(&playback, model, sequence);
    desc.playback = &playback;
    float length = (float)model->sequences[sequence].length_ms;
    const float steps[] = {7, length * 0.6F, length * 0.9F};
    const char *fault = NULL;
    for (size_t step = 0; step < sizeof steps / sizeof *steps && !fault; step++) {
        roost_playback before = playback;
        roost_playback_advance(&playback, model, steps[step]);
        REQUIRE(playback.sequence < model->sequence_count);
        REQUIRE(playback.time_ms >= 0 &&
                playback.time_ms <= (float)model->sequences[playback.sequence].length_ms);
        uint32_t events[8];
        for (uint32_t left = roost_playback_events(&before, &playback, model, events, 8); left > 0; left--)
            REQUIRE(events[left - 1] < model->event_count);
        desc.model_to_view = step % 2 ? &view : NULL;
        fault = check_pose(model, &desc);
    }
    return fault;
}

/* Plays by id beneath two layers, one of them in a cross-fade, and turns bones. */
static const char *check_character(const roost_model *model, roost_pose_desc desc)
{
    uint32_t last_id = model->sequence_count ? model->sequences[model->sequence_count - 1].animation_id : 0;
    roost_playback playback = {.random = 1};
    uint32_t sequence = roost_playback_play(&playback, model, ROOST_ANIMATION_WALK_BACKWARDS);
    REQUIRE(model->sequence_count ? sequence < model->sequence_count : sequence == ROOST_NONE);
    roost_animation_layer layers[2];
    roost_bone_turn turns[3] = {[2] = {.rotation = {1, 2, 3, 4}}};
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t key_bone = i && model->bone_count ? model->bones[model->bone_count / 2].key_id : ROOST_NONE;
        roost_animation_layer_init(&layers[i], key_bone, i);
        roost_animation_layer_play(&layers[i], model, i ? ROOST_ANIMATION_STAND : last_id, i);
        roost_animation_layer_advance(&layers[i], model, i ? 200 : 40);
    }
    roost_animation_layer_play(&layers[1], model, ROOST_ANIMATION_DEAD, false);
    roost_model_look(model, 1, -1, turns);
    desc.playback = &playback;
    desc.layers = layers;
    desc.turns = turns;
    desc.layer_count = 2;
    desc.turn_count = 3;
    return check_pose(model, &desc);
}

static const char *check_geosets(const roost_model *model)
{
    roost_geosets geosets;
    roost_model_default_geosets(model, &geosets);
    REQUIRE(roost_geosets_show(&geosets, 0));
    uint32_t geoset = model->submesh_count ? model->submeshes[0].geoset : 0;
    uint8_t variants[100];
    uint32_t count = roost_model_geoset_variants(model, geoset / 100, variants, sizeof variants);
    REQUIRE(geoset == 0 || model->submeshes[0].index_count == 0 ||
            memchr(variants, (int)(geoset % 100), count));
    return NULL;
}

/* Of the exact size, so that a sanitizer sees a write past the end. */
static void *make_array(uint32_t count, size_t element_size)
{
    void *array = malloc(count ? count * element_size : 1);
    if (!array)
        abort();
    return array;
}

static const char *check_animation(const roost_model *model)
{
    uint32_t chosen = roost_model_default_sequence(model);
    REQUIRE(model->sequence_count ? chosen < model->sequence_count : chosen == ROOST_NONE);
    roost_pose_desc desc = {
        .size = sizeof desc,
        .bones = make_array(model->bone_count, sizeof *desc.bones),
        .draws = make_array(model->draw_count, sizeof *desc.draws),
        .attachments = make_array(model->attachment_count, sizeof *desc.attachments),
        .lights = make_array(model->light_count, sizeof *desc.lights),
        .cameras = make_array(model->camera_count, sizeof *desc.cameras),
    };
    const char *fault = check_pose(model, &desc);
    fault = fault ? fault : check_character(model, desc);
    uint32_t posed = model->bone_count + model->draw_count + model->light_count + model->camera_count;
    uint32_t stride = 1 + posed * model->sequence_count / POSED_BONES_AT_MOST;
    for (uint32_t i = 0; i < model->sequence_count && !fault; i += stride)
        fault = check_sequence(model, i, desc);
    free(desc.bones);
    free(desc.draws);
    free(desc.attachments);
    free(desc.lights);
    free(desc.cameras);
    return fault;
}

const char *model_check(const roost_model *model, const roost_mesh *mesh)
{
    static const char *(*const checks[])(const roost_model *) = {
        check_draws,     check_textures, check_skeleton, check_fittings, check_bounds_and_collision,
        check_animation, check_geosets,  effects_check,
    };
    const char *fault = mesh ? check_mesh(model, mesh) : NULL;
    for (size_t i = 0; i < sizeof checks / sizeof *checks && !fault; i++)
        fault = checks[i](model);
    return fault;
}

void model_skin_vertex(const roost_vertex *vertex, const roost_transform *bones, double position[3])
{
    bool is_skinned = vertex->weights[0] || vertex->weights[1] || vertex->weights[2] || vertex->weights[3];
    const float *rest = vertex->position;
    for (size_t axis = 0; axis < 3; axis++) {
        position[axis] = is_skinned ? 0 : rest[axis];
        for (size_t i = 0; i < 4; i++) {
            if (vertex->weights[i] == 0)
                continue;
            const float *row = bones[vertex->bones[i]].m + 4 * axis;
            position[axis] += vertex->weights[i] / 255.0 *
                              (row[0] * rest[0] + row[1] * rest[1] + row[2] * rest[2] + row[3]);
        }
    }
}
