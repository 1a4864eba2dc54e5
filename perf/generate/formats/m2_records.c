/* The M2 records that hold tracks. */
#include "m2_writer.h"

#include <string.h>

enum {
    BONE_ANIMATED = 0x200
};

static void write_bones(m2_writer *writer)
{
    const gen_model *model = &writer->model;
    bool is_classic = model->version < 260;
    size_t head = is_classic ? 12 : 16;
    gen_bytes key_bones = {0};
    size_t at =
        m2_header_array(writer, M2_BONES, NULL, model->bones.count, head + 3 * writer->track_size + 12);
    for (uint32_t i = 0; i < model->bones.count; i++) {
        const gen_bone *bone = &model->bones.items[i];
        bool has_keys = bone->translation.keys.count || bone->rotation.keys.count || bone->scale.keys.count;
        gen_set_u32(writer->out, at, (uint32_t)bone->key_bone - 1);
        gen_set_u32(writer->out, at + 4, bone->flags | (has_keys ? BONE_ANIMATED : 0U));
        gen_set_u16(writer->out, at + 8, m2_index(bone->parent));
        at = m2_write_track(writer, at + head, &bone->translation, M2_OFFSET);
        at = m2_write_track(writer, at, &bone->rotation, is_classic ? M2_QUATERNION : M2_PACKED_QUATERNION);
        at = m2_write_track(writer, at, &bone->scale, M2_FACTOR);
        gen_set_floats(writer->out, at, bone->pivot, 3);
        at += 12;
        if (bone->key_bone)
            m2_lookup_set(&key_bones, m2_index(bone->key_bone), i);
    }
    m2_lookup_write(writer, M2_KEY_BONES, &key_bones);
}

static void write_material_tracks(m2_writer *writer)
{
    const gen_model *model = &writer->model;
    size_t at = m2_header_array(writer, M2_COLORS, NULL, model->colors.count, 2 * writer->track_size);
    for (uint32_t i = 0; i < model->colors.count; i++) {
        at = m2_write_track(writer, at, &model->colors.items[i].rgb, M2_FACTOR);
        at = m2_write_track(writer, at, &model->colors.items[i].alpha, M2_FIXED16);
    }
    at = m2_header_array(writer, M2_WEIGHTS, NULL, model->weights.count, writer->track_size);
    for (uint32_t i = 0; i < model->weights.count; i++)
        at = m2_write_track(writer, at, &model->weights.items[i], M2_FIXED16);

    at = m2_header_array(writer, M2_UV_TRANSFORMS, NULL, model->uv_transforms.count, 3 * writer->track_size);
    for (uint32_t i = 0; i < model->uv_transforms.count; i++) {
        const gen_uv_transform *transform = &model->uv_transforms.items[i];
        at = m2_write_track(writer, at, &transform->translation, M2_OFFSET);
        at = m2_write_track(writer, at, &transform->rotation, M2_QUATERNION);
        at = m2_write_track(writer, at, &transform->scale, M2_FACTOR);
    }
}

static void write_attachments(m2_writer *writer)
{
    const gen_model *model = &writer->model;
    gen_bytes lookup = {0};
    size_t at =
        m2_header_array(writer, M2_ATTACHMENTS, NULL, model->attachments.count, 20 + writer->track_size);
    for (uint32_t i = 0; i < model->attachments.count; i++) {
        const gen_attachment *attachment = &model->attachments.items[i];
        gen_set_u32(writer->out, at, attachment->id);
        gen_set_u16(writer->out, at + 4, attachment->bone);
        gen_set_floats(writer->out, at + 8, attachment->position, 3);
        at = m2_write_track(writer, at + 20, &attachment->visible, M2_FLAG);
        m2_lookup_set(&lookup, attachment->id, i);
    }
    m2_lookup_write(writer, M2_ATTACHMENT_LOOKUP, &lookup);
}

static void write_events(m2_writer *writer)
{
    const gen_model *model = &writer->model;
    size_t stride = 24 + writer->track_size - 8;
    size_t at = m2_header_array(writer, M2_EVENTS, NULL, model->events.count, stride);
    for (uint32_t i = 0; i < model->events.count; i++, at += stride) {
        const gen_event *event = &model->events.items[i];
        if (event->tag)
            memcpy(writer->out->data + at, event->tag, strnlen(event->tag, 4));
        gen_set_u32(writer->out, at + 4, event->data);
        gen_set_u16(writer->out, at + 8, event->bone);
        gen_set_floats(writer->out, at + 12, event->position, 3);
        m2_write_track(writer, at + 24, &event->times, M2_TIMES_ONLY);
    }
}

static void write_lights(m2_writer *writer)
{
    const gen_model *model = &writer->model;
    size_t at = m2_header_array(writer, M2_LIGHTS, NULL, model->lights.count, 16 + 7 * writer->track_size);
    for (uint32_t i = 0; i < model->lights.count; i++) {
        const gen_light *light = &model->lights.items[i];
        gen_set_u16(writer->out, at, light->type);
        gen_set_u16(writer->out, at + 2, m2_index(light->bone));
        gen_set_floats(writer->out, at + 4, light->position, 3);
        at = m2_write_track(writer, at + 16, &light->ambient_color, M2_FACTOR);
        at = m2_write_track(writer, at, &light->ambient_intensity, M2_FLOAT);
        at = m2_write_track(writer, at, &light->diffuse_color, M2_FACTOR);
        at = m2_write_track(writer, at, &light->diffuse_intensity, M2_FLOAT);
        at = m2_write_track(writer, at, &light->attenuation_start, M2_FLOAT);
        at = m2_write_track(writer, at, &light->attenuation_end, M2_FLOAT);
        at = m2_write_track(writer, at, &light->on, M2_FLAG);
    }
}

static size_t write_camera(m2_writer *writer, size_t at, const gen_camera *camera)
{
    bool has_view_track = writer->model.version > 264;
    gen_set_u32(writer->out, at, (uint32_t)camera->type);
    if (!has_view_track) {
        at += 4;
        gen_set_f32(writer->out, at, camera->field_of_view);
    }
    gen_set_f32(writer->out, at + 4, camera->far_clip);
    gen_set_f32(writer->out, at + 8, camera->near_clip);
    at = m2_write_track(writer, at + 12, &camera->position, M2_VECTOR_SPLINE);
    gen_set_floats(writer->out, at, camera->position_base, 3);
    at = m2_write_track(writer, at + 12, &camera->target, M2_VECTOR_SPLINE);
    gen_set_floats(writer->out, at, camera->target_base, 3);
    at = m2_write_track(writer, at + 12, &camera->roll, M2_FLOAT_SPLINE);
    const gen_track field_of_view = GEN_CONSTANT(camera->field_of_view);
    return has_view_track ? m2_write_track(writer, at, &field_of_view, M2_FLOAT_SPLINE) : at;
}

static void write_cameras(m2_writer *writer)
{
    const gen_model *model = &writer->model;
    gen_bytes lookup = {0};
    size_t stride = model->version > 264 ? 116 : 40 + 3 * writer->track_size;
    size_t at = m2_header_array(writer, M2_CAMERAS, NULL, model->cameras.count, stride);
    for (uint32_t i = 0; i < model->cameras.count; i++) {
        const gen_camera *camera = &model->cameras.items[i];
        at = write_camera(writer, at, camera);
        if (camera->type >= 0)
            m2_lookup_set(&lookup, (uint32_t)camera->type, i);
    }
    m2_lookup_write(writer, M2_CAMERA_LOOKUP, &lookup);
}

void m2_write_animated_records(m2_writer *writer)
{
    write_bones(writer);
    write_material_tracks(writer);
    write_attachments(writer);
    write_events(writer);
    write_lights(writer);
    write_cameras(writer);
}
