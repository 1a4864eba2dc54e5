/* Reads what hangs on the bones: attachments, events and lights; and cameras. */
#include "reader.h"

#define POINT_LIGHT 1

static void read_attachment(rst_model_reader *reader, const uint8_t *record, uint32_t index)
{
    static const rst_key_kind kind = RST_KEY_BYTE;
    roost_attachment *attachment = (roost_attachment *)&reader->model->shown.attachments[index];
    *attachment = (roost_attachment){.id = rst_u32(record), .bone = rst_read_bone_index(reader, record + 4)};
    rst_read_point(reader, record + 8, attachment->position);
    rst_read_tracks(reader, record + 0x14, &kind, 1, &reader->model->attachment_tracks[index]);
}

static void read_event(rst_model_reader *reader, const uint8_t *record, uint32_t index)
{
    static const rst_key_kind kind = RST_KEY_NONE;
    roost_model_event *event = (roost_model_event *)&reader->model->shown.events[index];
    *event =
        (roost_model_event){.data = rst_u32(record + 4), .bone = rst_read_bone_index(reader, record + 8)};
    for (size_t i = 0; i < 4 && record[i]; i++)
        event->tag[i] = (char)(record[i] >= ' ' && record[i] <= '~' ? record[i] : '?');
    rst_read_point(reader, record + 0xC, event->position);
    rst_read_tracks(reader, record + 0x18, &kind, 1, &reader->model->event_tracks[index]);
}

static void read_light(rst_model_reader *reader, const uint8_t *record, uint32_t index)
{
    static const rst_key_kind kinds[RST_LIGHT_TRACKS] = {
        RST_KEY_VEC3, RST_KEY_FLOAT, RST_KEY_VEC3, RST_KEY_FLOAT, RST_KEY_FLOAT, RST_KEY_FLOAT, RST_KEY_BYTE};
    roost_light *light = (roost_light *)&reader->model->shown.lights[index];
    *light = (roost_light){.bone = rst_read_bone_index(reader, record + 2),
                           .is_point = rst_u16(record) == POINT_LIGHT};
    rst_read_point(reader, record + 4, light->position);
    rst_read_tracks(reader, record + 0x10, kinds, RST_LIGHT_TRACKS,
                    reader->model->light_tracks + (size_t)index * RST_LIGHT_TRACKS);
}

/* A track and then its base, in the game's axes. Returns what follows them. */
static const uint8_t *read_camera_path(rst_model_reader *reader, const uint8_t *at, rst_track *track,
                                       float base[3])
{
    static const rst_key_kind kind = RST_KEY_VEC3_SPLINE;
    rst_read_tracks(reader, at, &kind, 1, track);
    at += reader->layout->track_size;
    for (size_t i = 0; i < 3; i++)
        base[i] = rst_tame_f32(at + 4 * i);
    return at + 12;
}

static void read_camera(rst_model_reader *reader, const uint8_t *record, uint32_t index)
{
    static const rst_key_kind angles[] = {RST_KEY_FLOAT_SPLINE, RST_KEY_FLOAT_SPLINE};
    bool has_zoom = reader->layout->has_zoom_track;
    const uint8_t *clips = record + (has_zoom ? 4 : 8);
    ((roost_camera *)reader->model->shown.cameras)[index] = (roost_camera){
        .type = rst_u32(record) > INT32_MAX ? ROOST_NONE : rst_u32(record),
        .far_clip = rst_tame_f32(clips),
        .near_clip = rst_tame_f32(clips + 4),
    };
    rst_camera_base *base = &reader->model->camera_bases[index];
    rst_track *tracks = reader->model->camera_tracks + (size_t)index * RST_CAMERA_TRACKS;
    base->field_of_view = has_zoom ? 0.0F : rst_tame_f32(record + 4);
    const uint8_t *at = read_camera_path(reader, clips + 8, &tracks[0], base->position);
    at = read_camera_path(reader, at, &tracks[1], base->target);
    tracks[3] = (rst_track){0};
    rst_read_tracks(reader, at, angles, has_zoom ? 2 : 1, &tracks[2]);
}

roost_code rst_read_fittings(rst_model_reader *reader)
{
    static const struct {
        rst_part part;
        void (*read)(rst_model_reader *reader, const uint8_t *record, uint32_t index);
    } kinds[] = {{RST_ATTACHMENTS, read_attachment},
                 {RST_EVENTS, read_event},
                 {RST_LIGHTS, read_light},
                 {RST_CAMERAS, read_camera}};
    roost_code code = ROOST_OK;
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        rst_records records = reader->parts[kinds[kind].part];
        for (uint32_t i = 0; i < records.count && code == ROOST_OK; i++) {
            kinds[kind].read(reader, rst_record(records, i), i);
            code = rst_spend(reader, 40);
        }
    }
    return code;
}
