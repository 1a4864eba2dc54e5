/* Reads the bones, and orders them so that each comes after its parent. */
#include "reader.h"

#define IS_ANIMATED 0x280U /* the game skips the tracks of a bone with neither bit */
#define POSE_FLAGS 0x7FU

enum {
    UNSEEN,
    ON_PATH,
    PLACED
};

static void read_bone(rst_model_reader *reader, uint32_t index)
{
    const rst_layout *layout = reader->layout;
    const uint8_t *record = rst_record(reader->parts[RST_BONES], index);
    const uint8_t *pivot = record + layout->bone_tracks + (size_t)RST_BONE_TRACKS * layout->track_size;
    uint32_t flags = rst_u32(record + 4);
    uint32_t parent = rst_read_bone_index(reader, record + 8);
    if (parent == ROOST_NONE && rst_u16(record + 8) != RST_NO_INDEX)
        rst_complain(reader, ROOST_CORRUPT, "bone parents",
                     "that of bone %u does not exist, so it became a root", index);

    roost_bone *bone = (roost_bone *)&reader->model->shown.bones[index];
    uint32_t key_id = rst_u32(record);
    *bone = (roost_bone){
        .parent = parent, .key_id = key_id > INT32_MAX ? ROOST_NONE : key_id, .flags = flags & POSE_FLAGS};
    rst_read_point(reader, pivot, bone->pivot);

    rst_track *tracks = reader->model->tracks + (size_t)index * RST_BONE_TRACKS;
    const rst_key_kind kinds[] = {
        RST_KEY_VEC3, layout->has_packed_rotations ? RST_KEY_PACKED_QUATERNION : RST_KEY_QUATERNION,
        RST_KEY_VEC3};
    if (flags & IS_ANIMATED)
        rst_read_tracks(reader, record + layout->bone_tracks, kinds, RST_BONE_TRACKS, tracks);
    else
        memset(tracks, 0, RST_BONE_TRACKS * sizeof *tracks);

    reader->model->joints[index] = (rst_joint){
        .pivot = {rst_tame_f32(pivot), rst_tame_f32(pivot + 4), rst_tame_f32(pivot + 8)},
        .parent = (uint16_t)parent,
        .flags = (uint8_t)bone->flags,
        .has_keys = tracks[0].count || tracks[1].count || tracks[2].count,
    };
}

/* Marks the unplaced bones from `first` upwards and counts them, cutting a ring where it closes. */
static uint32_t climb(rst_model_reader *reader, uint16_t first)
{
    rst_joint *joints = reader->model->joints;
    uint32_t length = 0;
    for (uint16_t at = first; at != RST_NO_INDEX && joints[at].visit == UNSEEN; at = joints[at].parent) {
        joints[at].visit = ON_PATH;
        length++;
        if (joints[at].parent != RST_NO_INDEX && joints[joints[at].parent].visit == ON_PATH) {
            rst_complain(reader, ROOST_CORRUPT, "bone parents", "they form a ring, so bone %u became a root",
                         at);
            joints[at].parent = RST_NO_INDEX;
            ((roost_bone *)reader->model->shown.bones)[at].parent = ROOST_NONE;
        }
    }
    return length;
}

static void order_joints(rst_model_reader *reader)
{
    rst_model *model = reader->model;
    uint32_t placed = 0;
    for (uint32_t first = 0; first < model->shown.bone_count; first++) {
        uint16_t at = (uint16_t)first;
        uint32_t length = climb(reader, at);
        for (uint32_t left = length; left > 0; left--, at = model->joints[at].parent) {
            model->joint_order[placed + left - 1] = at;
            model->joints[at].visit = PLACED;
        }
        placed += length;
    }
}

roost_code rst_read_bones(rst_model_reader *reader)
{
    for (uint32_t i = 0; i < reader->parts[RST_BONES].count; i++) {
        read_bone(reader, i);
        roost_code code = rst_spend(reader, 40);
        if (code != ROOST_OK)
            return code;
    }
    order_joints(reader);
    return ROOST_OK;
}
