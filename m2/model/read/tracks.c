/* Reads the heads of tracks: how they interpolate, and where their tables are. */
#include "reader.h"

static uint8_t interpolation_of(uint16_t stored, rst_key_kind kind)
{
    if (stored == RST_STEP || kind == RST_KEY_BYTE || kind == RST_KEY_U16)
        return RST_STEP;
    bool is_spline = kind == RST_KEY_FLOAT_SPLINE || kind == RST_KEY_VEC3_SPLINE;
    return is_spline && stored <= RST_HERMITE ? (uint8_t)stored : RST_LINEAR;
}

static uint32_t offset_of(const rst_model_reader *reader, rst_records records)
{
    return (uint32_t)(records.data - reader->image.data);
}

static bool read_tables(const rst_model_reader *reader, const uint8_t *fields, rst_track *track)
{
    bool is_shared = reader->layout->has_shared_timeline;
    uint32_t sequence_count = reader->parts[RST_SEQUENCES].count;
    uint32_t slots = track->is_global || sequence_count == 0 ? 1 : sequence_count;
    if (is_shared) {
        rst_records ranges;
        if (!track->is_global) {
            if (!rst_read_records(reader->image, fields, 8, &ranges))
                return false;
            track->ranges = offset_of(reader, ranges);
            track->range_count = (uint16_t)rst_min(ranges.count, slots);
        }
        fields += 8;
    }
    rst_records times;
    if (!rst_read_records(reader->image, fields, is_shared ? 4 : 8, &times))
        return false;
    rst_records values = times;
    if (track->kind != RST_KEY_NONE &&
        !rst_read_records(reader->image, fields + 8, is_shared ? rst_key_size(track->kind) : 8, &values))
        return false;
    track->times = offset_of(reader, times);
    track->values = offset_of(reader, values);
    track->count = rst_min(rst_min(times.count, values.count), is_shared ? UINT32_MAX : slots);
    return true;
}

static void read_track(rst_model_reader *reader, const uint8_t *at, rst_key_kind kind, rst_track *track)
{
    *track = (rst_track){.kind = (uint8_t)kind};
    if (rst_u32(at + (reader->layout->has_shared_timeline ? 0xC : 0x4)) == 0)
        return;
    track->interpolation = interpolation_of(rst_u16(at), kind);
    rst_records lengths = reader->parts[RST_GLOBAL_SEQUENCES];
    uint16_t global = rst_u16(at + 2);
    track->is_global = global != RST_NO_INDEX;
    if (global < lengths.count)
        track->global_ms = rst_u32(rst_record(lengths, global));
    else if (track->is_global && !reader->has_skeleton_file)
        rst_complain(reader, ROOST_CORRUPT, "global sequences",
                     "a track names number %u of %u, so it stands still", global, lengths.count);
    if (!read_tables(reader, at + 4, track))
        rst_complain_of_cut(reader, "tracks", "one runs past the end of the file, so it is left out");
}

void rst_read_tracks(rst_model_reader *reader, const uint8_t *at, const rst_key_kind *kinds, uint32_t count,
                     rst_track *tracks)
{
    for (size_t i = 0; i < count; i++)
        read_track(reader, at + i * reader->layout->track_size, kinds[i], &tracks[i]);
}

static roost_code read_all(rst_model_reader *reader, rst_part part, const rst_key_kind *kinds, uint32_t count,
                           rst_track *tracks)
{
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; i < reader->parts[part].count && code == ROOST_OK; i++) {
        rst_read_tracks(reader, rst_record(reader->parts[part], i), kinds, count, tracks + (size_t)i * count);
        code = rst_spend(reader, 10 * count);
    }
    return code;
}

roost_code rst_read_material_tracks(rst_model_reader *reader)
{
    static const rst_key_kind color[] = {RST_KEY_VEC3, RST_KEY_FIXED16};
    static const rst_key_kind weight[] = {RST_KEY_FIXED16};
    static const rst_key_kind transform[] = {RST_KEY_VEC3, RST_KEY_QUATERNION, RST_KEY_VEC3};
    rst_model *model = reader->model;
    roost_code code = read_all(reader, RST_COLORS, color, RST_COLOR_TRACKS, model->color_tracks);
    if (code == ROOST_OK)
        code = read_all(reader, RST_WEIGHTS, weight, 1, model->weight_tracks);
    if (code == ROOST_OK)
        code = read_all(reader, RST_TRANSFORMS, transform, RST_TRANSFORM_TRACKS, model->transform_tracks);
    return code;
}
