#include "describe.h"

#include "figures.h"
#include "flags/complain.h"
#include "json.h"

#include <math.h>
#include <roost/pose.h>
#include <stdlib.h>

#define NAME_OF(names, index) ((size_t)(index) < sizeof(names) / sizeof *(names) ? (names)[index] : "other")

static void list_textures(cJSON *list, const roost_model *model)
{
    for (uint32_t i = 0; i < model->texture_count; i++) {
        cJSON *row = add_row(list);
        cJSON_AddNumberToObject(row, "index", i);
        cJSON_AddNumberToObject(row, "type", model->textures[i].type);
        cJSON_AddNumberToObject(row, "file_id", model->textures[i].file_id);
        json_add_text(row, "path", model->textures[i].path);
    }
}

static void list_batches(cJSON *list, const roost_model *model)
{
    static const char *const blends[] = {"opaque",    "alpha_key", "alpha",       "add",
                                         "add_alpha", "modulate",  "modulate_2x", "premultiplied"};
    for (uint32_t i = 0; i < model->draw_count; i++) {
        const roost_draw *draw = &model->draws[i];
        uint32_t triangles = draw->index_count / 3;
        cJSON *row = add_row(list);
        cJSON_AddNumberToObject(row, "submesh", draw->submesh);
        cJSON_AddNumberToObject(row, "geoset", model->submeshes[draw->submesh].geoset);
        cJSON_AddNumberToObject(row, "triangles", triangles);
        json_add_text(row, "blend", NAME_OF(blends, draw->blend));
        cJSON_AddBoolToObject(row, "two_sided", (draw->flags & ROOST_DRAW_TWO_SIDED) != 0);
        cJSON_AddBoolToObject(row, "unlit", (draw->flags & ROOST_DRAW_UNLIT) != 0);
        cJSON *textures = cJSON_AddArrayToObject(row, "textures");
        for (uint32_t layer = 0; layer < draw->layer_count; layer++)
            cJSON_AddItemToArray(textures, cJSON_CreateNumber(draw->layers[layer].texture));
    }
}

static void list_sequences(cJSON *list, const roost_model *model)
{
    for (uint32_t i = 0; i < model->sequence_count; i++) {
        const roost_sequence *sequence = &model->sequences[i];
        cJSON *row = add_row(list);
        cJSON_AddNumberToObject(row, "index", i);
        cJSON_AddNumberToObject(row, "animation", sequence->animation_id);
        cJSON_AddNumberToObject(row, "variation", sequence->variation);
        cJSON_AddNumberToObject(row, "length_ms", sequence->length_ms);
        cJSON_AddBoolToObject(row, "loops", sequence->loops);
        cJSON_AddBoolToObject(row, "loaded", roost_model_sequence_state(model, i) == ROOST_OK);
    }
}

void describe_model(cJSON *out, const roost_model *model)
{
    const figure figures[] = {
        {"version", model->version},
        {"vertices", model->vertex_count},
        {"triangles", model->triangle_count},
        {"submeshes", model->submesh_count},
        {"batches", model->draw_count},
        {"bones", model->bone_count},
        {"sequences", model->sequence_count},
        {"textures", model->texture_count},
        {"attachments", model->attachment_count},
        {"events", model->event_count},
        {"lights", model->light_count},
        {"cameras", model->camera_count},
        {"ribbon_emitters", model->ribbon_count},
        {"particle_emitters", model->particle_count},
        {"collision_triangles", model->collision.triangle_count},
        {"surface_area", model->mesh ? surface_area(model->mesh, 0, model->mesh->index_count) : 0},
    };
    add_figures(out, figures, sizeof figures / sizeof *figures);
    uint32_t sequence = roost_model_default_sequence(model);
    cJSON_AddItemToObject(out, "default_sequence",
                          sequence == ROOST_NONE ? cJSON_CreateNull() : cJSON_CreateNumber(sequence));
    add_bounds(out, &model->bounds);
    list_textures(cJSON_AddArrayToObject(out, "texture_list"), model);
    list_batches(cJSON_AddArrayToObject(out, "batch_list"), model);
    list_sequences(cJSON_AddArrayToObject(out, "sequence_list"), model);
}

static double skinned(const roost_vertex *vertex, const roost_transform *bones, size_t axis)
{
    const float *at = vertex->position;
    double sum = 0;
    bool is_skinned = false;
    for (int i = 0; bones && i < 4; i++) {
        const float *row = bones[vertex->bones[i]].m + 4 * axis;
        sum += vertex->weights[i] *
               ((double)row[0] * at[0] + (double)row[1] * at[1] + (double)row[2] * at[2] + row[3]);
        is_skinned |= vertex->weights[i] != 0;
    }
    return is_skinned ? sum / 255 : at[axis];
}

void describe_pose(cJSON *out, const roost_model *model, uint32_t sequence, double time_ms)
{
    const roost_mesh *mesh = model->mesh;
    if (!mesh) {
        cJSON_AddNullToObject(out, "pose");
        return;
    }
    roost_transform *bones = model->bone_count ? or_exit(calloc(model->bone_count, sizeof *bones)) : NULL;
    const roost_playback playback = {.sequence = sequence, .time_ms = (float)time_ms, .clock_ms = time_ms};
    roost_model_pose(
        model, &(roost_pose_desc){.size = sizeof(roost_pose_desc), .playback = &playback, .bones = bones});

    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    double mean[3] = {0};
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            double value = skinned(&mesh->vertices[mesh->indices[i]], bones, axis);
            low[axis] = fmin(low[axis], value);
            high[axis] = fmax(high[axis], value);
            mean[axis] += value / mesh->index_count;
        }
    }
    free(bones);
    cJSON *pose = cJSON_AddObjectToObject(out, "pose");
    cJSON_AddNumberToObject(pose, "sequence", sequence);
    cJSON_AddNumberToObject(pose, "time_ms", time_ms);
    add_point(pose, "min", low);
    add_point(pose, "max", high);
    add_point(pose, "mean", mean);
}

void describe_texture(cJSON *out, const roost_texture *texture)
{
    static const char *const formats[] = {"rgba8", "dxt1", "dxt1a", "dxt3", "dxt5"};
    cJSON_AddNumberToObject(out, "width", texture->width);
    cJSON_AddNumberToObject(out, "height", texture->height);
    json_add_text(out, "format", NAME_OF(formats, texture->format));
    cJSON_AddBoolToObject(out, "has_alpha", texture->has_alpha);
    cJSON_AddNumberToObject(out, "levels", texture->level_count);
    cJSON_AddNumberToObject(out, "bytes", texture->size);
}
