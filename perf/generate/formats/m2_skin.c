/* The skin profile, and the lookup tables that its batches point into. */
#include "m2_writer.h"

#include <string.h>

enum {
    MOST_SUBMESH_INDICES = 65535,
    COMBINER_OPAQUE = 0,
    COMBINER_MOD = 1
};

typedef struct skin_writer {
    const gen_model *model;
    gen_bytes *out; /* the .skin, or the .m2 that embeds it */
    size_t arrays;  /* the offset of the profile's five arrays */
    gen_bytes textures, uv_sources, weights, transforms, combiners;
} skin_writer;

/* Turns a model vertex into a skin vertex, and back. */
static uint32_t mapped(const gen_model *model, uint32_t vertex)
{
    return model->reverse_vertex_map ? model->vertices.count - 1 - vertex : vertex;
}

static void write_triangles(skin_writer *skin)
{
    const gen_model *model = skin->model;
    size_t map = m2_array(skin->out, skin->arrays, NULL, model->vertices.count, 2);
    size_t indices = m2_array(skin->out, skin->arrays + 8, NULL, model->indices.count, 2);
    size_t bones = m2_array(skin->out, skin->arrays + 16, NULL, model->vertices.count, 4);
    for (uint32_t i = 0; i < model->vertices.count; i++) {
        gen_set_u16(skin->out, map + (size_t)i * 2, mapped(model, i));
        memcpy(skin->out->data + bones + (size_t)i * 4, model->vertices.items[mapped(model, i)].bones, 4);
    }
    for (size_t i = 0; i < model->indices.count; i++)
        gen_set_u16(skin->out, indices + i * 2, mapped(model, model->indices.items[i]));
}

static uint32_t submesh_count(const gen_model *model)
{
    return model->submeshes.count ? model->submeshes.count
                                  : (model->indices.count + MOST_SUBMESH_INDICES - 1) / MOST_SUBMESH_INDICES;
}

static gen_submesh submesh_at(const gen_model *model, uint32_t index)
{
    if (model->submeshes.count)
        return model->submeshes.items[index];
    uint32_t first = index * MOST_SUBMESH_INDICES;
    uint32_t left = model->indices.count - first;
    return (gen_submesh){0, first, (uint16_t)(left < MOST_SUBMESH_INDICES ? left : MOST_SUBMESH_INDICES)};
}

static void write_submesh(skin_writer *skin, size_t at, gen_submesh submesh)
{
    const gen_model *model = skin->model;
    uint32_t low = UINT32_MAX;
    uint32_t high = 0;
    float center[3] = {0};
    uint32_t end = submesh.first_index + submesh.index_count;
    for (uint32_t i = submesh.first_index; i < end && i < model->indices.count; i++) {
        uint32_t vertex = model->indices.items[i];
        if (vertex >= model->vertices.count)
            continue;
        low = mapped(model, vertex) < low ? mapped(model, vertex) : low;
        high = mapped(model, vertex) > high ? mapped(model, vertex) : high;
        for (int axis = 0; axis < 3; axis++)
            center[axis] += model->vertices.items[vertex].position[axis];
    }
    for (int axis = 0; axis < 3 && submesh.index_count; axis++)
        center[axis] *= (model->scale != 0 ? model->scale : 1) / (float)submesh.index_count;

    gen_set_u16(skin->out, at, submesh.geoset);
    gen_set_u16(skin->out, at + 2, submesh.first_index >> 16);
    gen_set_u16(skin->out, at + 4, low <= high ? low : 0);
    gen_set_u16(skin->out, at + 6, low <= high ? high - low + 1 : 0);
    gen_set_u16(skin->out, at + 8, submesh.first_index);
    gen_set_u16(skin->out, at + 10, submesh.index_count);
    gen_set_u16(skin->out, at + 12, model->bones.count);
    gen_set_u16(skin->out, at + 16, 4);
    gen_set_floats(skin->out, at + 20, center, 3);
    if (model->version >= 260)
        gen_set_floats(skin->out, at + 32, center, 3);
}

static uint32_t texture_count(const gen_batch *batch)
{
    return batch->texture_count ? batch->texture_count : 1;
}

/* After version 264 the word itself holds the operations and the UV sources. */
static uint32_t late_shader_word(const gen_model *model, const gen_batch *batch)
{
    uint32_t count = texture_count(batch);
    bool blends = batch->material < model->materials.count && model->materials.items[batch->material].blend;
    uint32_t usual = blends ? COMBINER_MOD : COMBINER_OPAQUE;
    uint32_t word = (model->combiners ? batch->textures[0].combiner & 7U : usual) << 4;
    if (batch->textures[0].uv_source == GEN_UV_SPHERE)
        word |= 0x80;
    if (count > 1)
        word |= model->combiners ? batch->textures[1].combiner & 7U : COMBINER_MOD;
    if (count > 1 && batch->textures[1].uv_source == GEN_UV_SPHERE)
        word |= 0x8;
    if (batch->textures[count - 1].uv_source == GEN_UV_SECOND)
        word |= 0x4000;
    return word;
}

static uint32_t next_entry(const gen_bytes *table)
{
    return (uint32_t)(table->size / 2);
}

static void write_batch(skin_writer *skin, size_t at, const gen_batch *batch)
{
    const gen_model *model = skin->model;
    uint32_t table_word = model->combiners ? next_entry(&skin->combiners) : 0;
    uint32_t word = model->version > 264 ? late_shader_word(model, batch) : table_word;
    skin->out->data[at] = batch->flags;
    skin->out->data[at + 1] = (uint8_t)batch->priority;
    gen_set_u16(skin->out, at + 0x02, batch->shader ? batch->shader : word);
    gen_set_u16(skin->out, at + 0x04, batch->submesh);
    gen_set_u16(skin->out, at + 0x06, batch->submesh);
    gen_set_u16(skin->out, at + 0x08, m2_index(batch->color));
    gen_set_u16(skin->out, at + 0x0A, batch->material);
    gen_set_u16(skin->out, at + 0x0C, batch->layer);
    gen_set_u16(skin->out, at + 0x0E, texture_count(batch));
    gen_set_u16(skin->out, at + 0x10, next_entry(&skin->textures));
    gen_set_u16(skin->out, at + 0x12, next_entry(&skin->uv_sources));
    gen_set_u16(skin->out, at + 0x14, next_entry(&skin->weights));
    gen_set_u16(skin->out, at + 0x16, next_entry(&skin->transforms));

    gen_append_u16(&skin->weights, m2_index(batch->weight));
    for (uint32_t i = 0; i < texture_count(batch); i++) {
        const gen_batch_texture *texture = &batch->textures[i];
        gen_append_u16(&skin->textures, texture->texture);
        gen_append_u16(&skin->transforms, m2_index(texture->transform));
        if (model->version <= 264)
            gen_append_u16(&skin->uv_sources, (uint32_t)texture->uv_source);
        if (model->version <= 264 && model->combiners)
            gen_append_u16(&skin->combiners, texture->combiner);
    }
}

static void write_draws(skin_writer *skin)
{
    const gen_model *model = skin->model;
    size_t stride = model->version < 260 ? 32 : 48;
    size_t at = m2_array(skin->out, skin->arrays + 24, NULL, submesh_count(model), stride);
    for (uint32_t i = 0; i < submesh_count(model); i++)
        write_submesh(skin, at + i * stride, submesh_at(model, i));

    /* Unused first entries catch a reader that skips a lookup, or takes one's index for another's. */
    gen_append(&skin->textures, NULL, 2);
    gen_append(&skin->weights, "\xFF\xFF\xFF\xFF", 4);
    gen_append(&skin->transforms, "\xFF\xFF\xFF\xFF\xFF\xFF", 6);

    uint32_t count = model->batches.count ? model->batches.count : submesh_count(model);
    at = m2_array(skin->out, skin->arrays + 32, NULL, count, 24);
    for (size_t i = 0; i < count; i++) {
        gen_batch usual = {.submesh = (uint16_t)i, .weight = model->weights.count ? GEN_REF(0) : 0};
        write_batch(skin, at + i * 24, model->batches.count ? &model->batches.items[i] : &usual);
    }
}

void m2_write_skin(m2_writer *writer)
{
    const gen_model *model = &writer->model;
    skin_writer skin = {.model = model, .out = writer->is_old ? writer->out : &writer->files->skin};
    if (writer->is_old) {
        skin.arrays = m2_header_array(writer, M2_SKINS, NULL, 1, 44);
    } else {
        gen_set_u32(writer->out, M2_SKINS, 1);
        gen_append(skin.out, "SKIN", 4);
        skin.arrays = gen_append(skin.out, NULL, model->version > 264 ? 52 : 44);
    }
    gen_set_u32(skin.out, skin.arrays + 40, model->version > 264 ? 0 : 256);
    write_triangles(&skin);
    write_draws(&skin);

    gen_bytes palette = {0};
    for (uint32_t i = 0; i < model->bones.count; i++)
        gen_append_u16(&palette, i);
    m2_lookup_write(writer, M2_BONE_LOOKUP, &palette);
    m2_lookup_write(writer, M2_TEXTURE_LOOKUP, &skin.textures);
    m2_lookup_write(writer, M2_UV_LOOKUP, &skin.uv_sources);
    m2_lookup_write(writer, M2_WEIGHT_LOOKUP, &skin.weights);
    m2_lookup_write(writer, M2_TRANSFORM_LOOKUP, &skin.transforms);
    m2_lookup_write(writer, M2_COMBINERS, &skin.combiners);
}
