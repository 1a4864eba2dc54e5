/* An M2's header, geometry and textures, and the chunks round them. */
#include "m2_writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

_Static_assert(sizeof(gen_vertex) == 48 && sizeof(gen_material) == 4, "both are copied as they are");

enum {
    FLAG_COMBINER_TABLE = 0x8
};

size_t m2_header_at(const m2_writer *writer, m2_field field)
{
    /* Old headers add a fallback table, an array of skins in place of their count, and flipbooks. */
    if (!writer->is_old || field < M2_BONES)
        return field;
    if (field <= M2_SKINS)
        return field + 8;
    return field + (field <= M2_WEIGHTS ? 12U : 20U);
}

size_t m2_array(gen_bytes *out, size_t at, const void *items, uint32_t count, size_t stride)
{
    if (count == 0)
        return 0;
    gen_append(out, NULL, -out->size % 4);
    size_t offset = gen_append(out, items, count * stride);
    gen_set_u32(out, at, count);
    gen_set_u32(out, at + 4, (uint32_t)offset);
    return offset;
}

size_t m2_header_array(m2_writer *writer, m2_field field, const void *items, uint32_t count, size_t stride)
{
    return m2_array(writer->out, m2_header_at(writer, field), items, count, stride);
}

void m2_lookup_set(gen_bytes *table, uint32_t key, uint32_t index)
{
    while (table->size / 2 <= key)
        gen_append_u16(table, UINT16_MAX);
    gen_set_u16(table, (size_t)key * 2, index);
}

void m2_lookup_write(m2_writer *writer, m2_field field, gen_bytes *table)
{
    m2_header_array(writer, field, table->data, (uint32_t)(table->size / 2), 2);
    gen_bytes_free(table);
}

static void write_string(gen_bytes *out, size_t at, const char *text)
{
    if (text)
        m2_array(out, at, text, (uint32_t)strlen(text) + 1, 1);
}

/* `points` holds `count` positions, `stride` bytes apart. */
static void measure(float bounds[7], const void *points, uint32_t count, size_t stride, float margin)
{
    memset(bounds, 0, 7 * sizeof *bounds);
    for (size_t i = 0; i < count; i++) {
        float point[3];
        memcpy(point, (const uint8_t *)points + i * stride, sizeof point);
        for (int axis = 0; axis < 3; axis++) {
            if (i == 0 || point[axis] - margin < bounds[axis])
                bounds[axis] = point[axis] - margin;
            if (i == 0 || point[axis] + margin > bounds[3 + axis])
                bounds[3 + axis] = point[axis] + margin;
        }
    }
    bounds[6] = hypotf(hypotf(bounds[3] - bounds[0], bounds[4] - bounds[1]), bounds[5] - bounds[2]) / 2;
}

static void write_vertices(m2_writer *writer)
{
    const gen_model *model = &writer->model;
    uint32_t count = model->vertices.count;
    size_t at = m2_header_array(writer, M2_VERTICES, model->vertices.items, count, sizeof(gen_vertex));
    for (size_t i = 0; model->scale != 0 && i < count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            gen_set_f32(writer->out, at + i * sizeof(gen_vertex) + axis * 4,
                        model->vertices.items[i].position[axis] * model->scale);
    measure(writer->bounds, writer->out->data + at, count, sizeof(gen_vertex), model->bounds_margin);
    gen_set_floats(writer->out, m2_header_at(writer, M2_BOUNDS), writer->bounds, 7);
}

static void face_normal(float normal[3], const float *positions, const uint16_t corners[3])
{
    float u[3];
    float v[3];
    for (int axis = 0; axis < 3; axis++) {
        u[axis] = positions[corners[1] * 3 + axis] - positions[corners[0] * 3 + axis];
        v[axis] = positions[corners[2] * 3 + axis] - positions[corners[0] * 3 + axis];
    }
    float cross[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
    float length = hypotf(hypotf(cross[0], cross[1]), cross[2]);
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = length > 0 ? cross[axis] / length : 0;
}

static void write_collision(m2_writer *writer)
{
    const float *positions = writer->model.collision_positions.items;
    const uint16_t *indices = writer->model.collision_indices.items;
    uint32_t position_count = writer->model.collision_positions.count / 3;
    uint32_t index_count = writer->model.collision_indices.count;
    m2_header_array(writer, M2_COLLISION_INDICES, indices, index_count, 2);
    m2_header_array(writer, M2_COLLISION_POSITIONS, positions, position_count, 12);

    size_t normals = m2_header_array(writer, M2_COLLISION_NORMALS, NULL, index_count / 3, 12);
    for (size_t i = 0; i < index_count / 3; i++) {
        const uint16_t *corners = indices + i * 3;
        float normal[3] = {0};
        if (corners[0] < position_count && corners[1] < position_count && corners[2] < position_count)
            face_normal(normal, positions, corners);
        gen_set_floats(writer->out, normals + i * 12, normal, 3);
    }
    float bounds[7];
    measure(bounds, positions, position_count, 12, 0);
    gen_set_floats(writer->out, m2_header_at(writer, M2_COLLISION_BOUNDS), bounds, 7);
}

static void write_textures(m2_writer *writer)
{
    const gen_model *model = &writer->model;
    gen_bytes replaceable = {0};
    size_t at = m2_header_array(writer, M2_TEXTURES, NULL, model->textures.count, 16);
    for (uint32_t i = 0; i < model->textures.count; i++, at += 16) {
        const gen_texture *texture = &model->textures.items[i];
        gen_set_u32(writer->out, at, texture->type);
        gen_set_u32(writer->out, at + 4, texture->flags);
        if (!model->chunked || !texture->file_id)
            write_string(writer->out, at + 8, texture->path);
        m2_lookup_set(&replaceable, texture->type, i);
    }
    m2_lookup_write(writer, M2_REPLACEABLE_LOOKUP, &replaceable);
    m2_header_array(writer, M2_MATERIALS, model->materials.items, model->materials.count, 4);
}

static void write_header(m2_writer *writer)
{
    const gen_model *model = &writer->model;
    uint32_t flags = model->flags | (model->combiners && model->version <= 264 ? FLAG_COMBINER_TABLE : 0U);
    gen_append(writer->out, NULL, m2_header_at(writer, M2_COMBINERS) + (flags & FLAG_COMBINER_TABLE ? 8 : 0));
    memcpy(writer->out->data, "MD20", 4);
    gen_set_u32(writer->out, 4, model->version);
    gen_set_u32(writer->out, M2_FLAGS, flags);
    write_string(writer->out, M2_NAME, model->name);
}

static void append_chunk(gen_bytes *out, const char *tag, const void *payload, size_t size)
{
    gen_append(out, tag, 4);
    gen_append_u32(out, (uint32_t)size);
    gen_append(out, payload, size);
}

static void append_file_ids(gen_bytes *out, const gen_model *model)
{
    gen_bytes textures = {0};
    gen_bytes anims = {0};
    bool has_texture_id = false;
    for (uint32_t i = 0; i < model->textures.count; i++) {
        gen_append_u32(&textures, model->textures.items[i].file_id);
        has_texture_id |= model->textures.items[i].file_id != 0;
    }
    for (uint32_t i = 0; i < model->sequences.count; i++) {
        const gen_sequence *sequence = &model->sequences.items[i];
        if (!sequence->file_id)
            continue;
        gen_append_u16(&anims, sequence->id);
        gen_append_u16(&anims, sequence->variation);
        gen_append_u32(&anims, sequence->file_id);
    }
    if (model->skin_file_id)
        append_chunk(out, "SFID", &model->skin_file_id, 4);
    if (anims.size)
        append_chunk(out, "AFID", anims.data, anims.size);
    if (model->skeleton_file_id)
        append_chunk(out, "SKID", &model->skeleton_file_id, 4);
    if (has_texture_id)
        append_chunk(out, "TXID", textures.data, textures.size);
    gen_bytes_free(&textures);
    gen_bytes_free(&anims);
}

static void wrap_in_chunks(m2_writer *writer)
{
    gen_bytes file = {0};
    append_chunk(&file, "MD21", writer->out->data, writer->out->size);
    append_chunk(&file, "TXAC", NULL, 4); /* one that readers must skip */
    gen_bytes extensions = m2_emitter_extensions(&writer->model);
    if (extensions.size)
        append_chunk(&file, "EXP2", extensions.data, extensions.size);
    gen_bytes_free(&extensions);
    append_file_ids(&file, &writer->model);
    gen_bytes_free(writer->out);
    *writer->out = file;
}

gen_model_files gen_m2(const gen_model *model)
{
    const gen_material default_material = {0};
    const gen_texture default_texture = {.path = model->texture, .flags = 3};
    gen_model_files files = {0};
    m2_writer writer = {.model = *model, .files = &files, .out = &files.m2};
    if (!model->version)
        writer.model.version = 264;
    if (!model->materials.count) {
        writer.model.materials.items = &default_material;
        writer.model.materials.count = 1;
    }
    if (!model->textures.count) {
        writer.model.textures.items = &default_texture;
        writer.model.textures.count = 1;
    }
    writer.is_old = writer.model.version < 264;
    writer.track_size = writer.is_old ? 28 : 20;

    write_header(&writer);
    write_vertices(&writer);
    m2_write_sequences(&writer);
    m2_write_animated_records(&writer);
    write_textures(&writer);
    m2_write_skin(&writer);
    write_collision(&writer);
    m2_write_emitters(&writer);
    if (model->chunked)
        wrap_in_chunks(&writer);
    return files;
}

void gen_model_files_free(gen_model_files *files)
{
    gen_bytes_free(&files->m2);
    gen_bytes_free(&files->skin);
    for (uint32_t i = 0; i < files->anim_count; i++)
        gen_bytes_free(&files->anims[i].bytes);
    files->anim_count = 0;
}

bool gen_m2_visit(const gen_model *model, const char *path, gen_file_visitor visit, void *user)
{
    gen_model_files files = gen_m2(model);
    const char *dot = strrchr(path, '.');
    int stem = (int)(dot ? (size_t)(dot - path) : strlen(path));
    char name[1024];

    (void)snprintf(name, sizeof name, "%.*s00.skin", stem, path);
    bool goes_on = visit(user, path, &files.m2) && (!files.skin.size || visit(user, name, &files.skin));
    for (uint32_t i = 0; goes_on && i < files.anim_count; i++) {
        const gen_anim_file *anim = &files.anims[i];
        (void)snprintf(name, sizeof name, "%.*s%04d-%02d.anim", stem, path, anim->id, anim->variation);
        goes_on = visit(user, name, &anim->bytes);
    }
    gen_model_files_free(&files);
    return goes_on;
}

static bool save_in(void *folder, const char *path, const gen_bytes *bytes)
{
    return gen_save(*(const char **)folder, path, bytes);
}

bool gen_m2_save(const gen_model *model, const char *folder, const char *path)
{
    return gen_m2_visit(model, path, save_in, &folder);
}
