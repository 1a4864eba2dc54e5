#include "bones.h"

#define INHERITANCE (ROOST_BONE_OWN_TRANSLATION | ROOST_BONE_OWN_SCALE | ROOST_BONE_OWN_ROTATION)
#define BILLBOARDS                                                                                           \
    (ROOST_BONE_BILLBOARD | ROOST_BONE_BILLBOARD_X | ROOST_BONE_BILLBOARD_Y | ROOST_BONE_BILLBOARD_Z)

/* A bone's own motion. It may not be tame, and the rotation may have any length. */
typedef struct motion {
    rst_f4 translation, rotation, scale;
} motion;

typedef struct rows {
    rst_f4 x, y, z;
} rows;

RST_INLINE rows load_rows(const roost_transform *transform)
{
    return (rows){rst_load4(transform->m), rst_load4(transform->m + 4), rst_load4(transform->m + 8)};
}

RST_INLINE void store_rows(roost_transform *transform, rows matrix)
{
    rst_store4(transform->m, matrix.x);
    rst_store4(transform->m + 4, matrix.y);
    rst_store4(transform->m + 8, matrix.z);
}

RST_INLINE bool is_tame(rows matrix)
{
    return rst_is_tame4(rst_abs4(matrix.x) + rst_abs4(matrix.y) + rst_abs4(matrix.z));
}

RST_INLINE rst_f4 sample_vector(const rst_model *model, const rst_track *track, const rst_moment *at,
                                rst_f4 fallback)
{
    rst_key_pair pair;
    if (!rst_find_pair(model, track, at, 12, &pair))
        return fallback;
    return rst_lerp(rst_load3(pair.from), rst_load3(pair.to), pair.share);
}

RST_INLINE rst_f4 sample_rotation(const rst_model *model, const rst_track *track, const rst_moment *at)
{
    rst_key_pair pair;
    if (model->has_packed_rotations) {
        if (rst_find_pair(model, track, at, 8, &pair))
            return rst_lerp_quaternion(rst_unpack_quaternion(pair.from), rst_unpack_quaternion(pair.to),
                                       pair.share);
    } else if (rst_find_pair(model, track, at, 16, &pair)) {
        return rst_lerp_quaternion(rst_load4(pair.from), rst_load4(pair.to), pair.share);
    }
    return RST_NO_ROTATION;
}

RST_INLINE motion sample_motion(const rst_model *model, const rst_track *tracks, const rst_moment *at)
{
    return (motion){sample_vector(model, &tracks[0], at, RST_ZEROS), sample_rotation(model, &tracks[1], at),
                    sample_vector(model, &tracks[2], at, RST_ONES)};
}

static motion fade_motion(const rst_blend *blend, const rst_track *tracks)
{
    motion from = sample_motion(blend->model, tracks, &blend->current);
    motion to = sample_motion(blend->model, tracks, &blend->fading);
    return (motion){
        rst_lerp(from.translation, to.translation, blend->fade_weight),
        rst_lerp_quaternion(from.rotation / rst_length(from.rotation), to.rotation / rst_length(to.rotation),
                            blend->fade_weight),
        rst_lerp(from.scale, to.scale, blend->fade_weight),
    };
}

RST_INLINE motion blend_motion(const rst_blend *blend, size_t bone)
{
    const rst_track *tracks = blend->model->tracks + bone * RST_BONE_TRACKS;
    return blend->fade_weight > 0 ? fade_motion(blend, tracks)
                                  : sample_motion(blend->model, tracks, &blend->current);
}

/* Translate(pivot + translation) * rotation * scale * Translate(-pivot) */
RST_INLINE rows local_matrix(motion own, rst_f4 pivot)
{
    rst_f4 columns[3];
    rst_rotation_columns(own.rotation, columns);
    rst_f4 x = columns[0] * RST_LANE(own.scale, 0);
    rst_f4 y = columns[1] * RST_LANE(own.scale, 1);
    rst_f4 z = columns[2] * RST_LANE(own.scale, 2);
    rst_f4 w = own.translation +
               (pivot - (x * RST_LANE(pivot, 0) + y * RST_LANE(pivot, 1) + z * RST_LANE(pivot, 2)));
    rst_f4 low_xy = RST_MIX(x, y, 0, 1, 0, 1);
    rst_f4 low_zw = RST_MIX(z, w, 0, 1, 0, 1);
    rst_f4 high_xy = RST_MIX(x, y, 2, 2, 2, 2);
    rst_f4 high_zw = RST_MIX(z, w, 2, 2, 2, 2);
    return (rows){RST_MIX(low_xy, low_zw, 0, 2, 0, 2), RST_MIX(low_xy, low_zw, 1, 3, 1, 3),
                  RST_MIX(high_xy, high_zw, 0, 2, 0, 2)};
}

RST_INLINE rst_f4 row_times(rst_f4 row, rows matrix)
{
    return (RST_LANE(row, 0) * matrix.x + RST_LANE(row, 1) * matrix.y) +
           (RST_LANE(row, 2) * matrix.z + row * (rst_f4){0, 0, 0, 1});
}

RST_INLINE rows multiply(rows left, rows right)
{
    return (rows){row_times(left.x, right), row_times(left.y, right), row_times(left.z, right)};
}

static rows pose_flagged_bone(const rst_blend *blend, size_t index, const rst_viewer *viewer,
                              roost_transform parent)
{
    const rst_joint *joint = &blend->model->joints[index];
    if (joint->flags & INHERITANCE)
        rst_limit_inheritance(joint, &parent);
    motion own = blend_motion(blend, index);
    roost_transform bone;
    store_rows(&bone, multiply(load_rows(&parent), local_matrix(own, rst_load4(joint->pivot))));
    if (viewer && (joint->flags & BILLBOARDS))
        rst_face_viewer(joint, viewer, own.rotation, &bone);
    return load_rows(&bone);
}

/* The same motion, seen with Y up. */
static void turn_y_up(roost_transform *bones, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        rows matrix = load_rows(&bones[i]);
        store_rows(&bones[i], (rows){rst_to_y_up(matrix.x), rst_to_y_up(matrix.z), -rst_to_y_up(matrix.y)});
    }
}

void rst_pose_bones(const rst_blend *blend, const roost_transform *model_to_view, roost_transform *bones)
{
    const rst_model *model = blend->model;
    const roost_transform root = RST_IDENTITY;
    rst_viewer viewer;
    if (model_to_view)
        viewer = rst_find_viewer(model, model_to_view);
    unsigned special = model_to_view ? INHERITANCE | BILLBOARDS : INHERITANCE;

    for (uint32_t i = 0; i < model->shown.bone_count; i++) {
        size_t index = model->joint_order[i];
        const rst_joint *joint = &model->joints[index];
        const roost_transform *parent = joint->parent == RST_NO_INDEX ? &root : &bones[joint->parent];
        if (!joint->has_keys && !(joint->flags & special)) {
            store_rows(&bones[index], load_rows(parent));
            continue;
        }
        rows bone;
        if (joint->flags & special) {
            bone = pose_flagged_bone(blend, index, model_to_view ? &viewer : NULL, *parent);
        } else {
            rows local = local_matrix(blend_motion(blend, index), rst_load4(joint->pivot));
            bone = multiply(load_rows(parent), local);
        }
        /* One check here stands for checking every key: a bone with a wild one just follows its parent. */
        store_rows(&bones[index], is_tame(bone) ? bone : load_rows(parent));
    }
    if (model->is_y_up)
        turn_y_up(bones, model->shown.bone_count);
}
