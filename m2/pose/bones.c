#include "bones.h"

#define INHERITANCE (ROOST_BONE_OWN_TRANSLATION | ROOST_BONE_OWN_SCALE | ROOST_BONE_OWN_ROTATION)
#define BILLBOARDS                                                                                           \
    (ROOST_BONE_BILLBOARD | ROOST_BONE_BILLBOARD_X | ROOST_BONE_BILLBOARD_Y | ROOST_BONE_BILLBOARD_Z)

/* Bones go through each stage in runs. Short loops let the processor overlap one bone with the next. */
#define RUN_LENGTH 64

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
    return rst_is_tame4(rst_add4(rst_add4(rst_abs4(matrix.x), rst_abs4(matrix.y)), rst_abs4(matrix.z)));
}

/* Where a bone's keys are at one moment. `from` is NULL for a track that has none then. */
typedef struct bone_keys {
    rst_key_pair translation, rotation, scale;
} bone_keys;

/* The bones of a run that have keys, and their motion. */
typedef struct movers {
    size_t count;
    uint16_t bones[RUN_LENGTH];
    motion motions[RUN_LENGTH];
} movers;

RST_INLINE bool find_pair(const rst_model *model, const rst_track *track, const rst_moment *at,
                          uint32_t key_size, rst_key_pair *pair)
{
    pair->from = NULL;
    return rst_find_pair(model, track, at, key_size, pair);
}

RST_INLINE bool find_keys(const rst_model *model, size_t bone, const rst_moment *at, uint32_t rotation_size,
                          bone_keys *keys)
{
    const rst_track *tracks = model->tracks + bone * RST_BONE_TRACKS;
    bool has_keys = find_pair(model, &tracks[0], at, 12, &keys->translation);
    has_keys |= find_pair(model, &tracks[1], at, rotation_size, &keys->rotation);
    has_keys |= find_pair(model, &tracks[2], at, 12, &keys->scale);
    return has_keys;
}

RST_INLINE rst_f4 mix_vectors(const rst_key_pair *pair, rst_f4 fallback)
{
    return pair->from ? rst_lerp(rst_load3(pair->from), rst_load3(pair->to), rst_share(pair)) : fallback;
}

RST_INLINE rst_f4 mix_rotations(const rst_key_pair *pair, bool is_packed)
{
    if (!pair->from)
        return RST_NO_ROTATION;
    if (is_packed)
        return rst_lerp_quaternion(rst_unpack_quaternion(pair->from), rst_unpack_quaternion(pair->to),
                                   rst_share(pair));
    return rst_lerp_quaternion(rst_load4(pair->from), rst_load4(pair->to), rst_share(pair));
}

/* Leaves out the bones without keys at this moment, unless it `keeps_still` ones that have any. */
RST_INLINE void sample_run_of(const rst_model *model, const rst_moment *at, const uint16_t *order,
                              size_t length, bool keeps_still, bool is_packed, movers *run)
{
    bone_keys keys[RUN_LENGTH];
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        if (model->joints[order[i]].has_keys &&
            (find_keys(model, order[i], at, is_packed ? 8 : 16, &keys[count]) || keeps_still))
            run->bones[count++] = order[i];
    run->count = count;
    for (size_t i = 0; i < count; i++)
        run->motions[i] =
            (motion){mix_vectors(&keys[i].translation, RST_ZEROS),
                     mix_rotations(&keys[i].rotation, is_packed), mix_vectors(&keys[i].scale, RST_ONES)};
}

static void sample_run(const rst_model *model, const rst_moment *at, const uint16_t *order, size_t length,
                       bool keeps_still, movers *run)
{
    /* The compiler makes a copy without version tests for the usual case. */
    if (model->has_packed_rotations && !model->has_shared_timeline)
        sample_run_of(model, at, order, length, keeps_still, true, run);
    else
        sample_run_of(model, at, order, length, keeps_still, model->has_packed_rotations, run);
}

/* The two rotations need only be equally long, which costs one root instead of two. */
RST_INLINE motion mix_motions(motion from, motion to, float share)
{
    float stretch = sqrtf(
        rst_lane(rst_div4(rst_dot4(from.rotation, from.rotation), rst_dot4(to.rotation, to.rotation)), 0));
    return (motion){
        rst_lerp(from.translation, to.translation, share),
        rst_lerp_quaternion(from.rotation, rst_scale4(to.rotation, stretch), share),
        rst_lerp(from.scale, to.scale, share),
    };
}

static void blend_run(const rst_blend *blend, const uint16_t *order, size_t length, movers *run)
{
    sample_run(blend->model, &blend->moments[blend->fade_count], order, length, blend->fade_count > 0, run);
    for (uint32_t fade = blend->fade_count; fade-- > 0;) {
        movers newer;
        sample_run(blend->model, &blend->moments[fade], order, length, true, &newer);
        for (size_t i = 0; i < run->count && i < newer.count; i++)
            run->motions[i] = mix_motions(newer.motions[i], run->motions[i], blend->fade_weights[fade]);
    }
}

/* Blends the bones whose marks have all of `needed` and none of `hidden`. */
static void blend_marked(const rst_blend *blend, const uint16_t *marks, unsigned needed, unsigned hidden,
                         const uint16_t *order, size_t length, movers *run)
{
    uint16_t bones[RUN_LENGTH] = {0};
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        bones[count] = order[i];
        count += (marks[order[i]] & (needed | hidden)) == needed;
    }
    blend_run(blend, bones, count, run);
}

/* Lays a layer's movers over those beneath. Both are in the order of `order`, and so is `out`. */
static void merge_movers(const movers *beneath, const movers *layer, const uint16_t *marks, unsigned bit,
                         float share, const uint16_t *order, size_t length, movers *out)
{
    static const motion still = {{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 1}};
    size_t count = 0;
    for (size_t i = 0, below = 0, above = 0; i < length; i++) {
        uint16_t bone = order[i];
        bool moved = below < beneath->count && beneath->bones[below] == bone;
        bool moves = above < layer->count && layer->bones[above] == bone;
        if (!moved && !moves)
            continue;
        const motion *from = moved ? &beneath->motions[below++] : &still;
        const motion *to = moves ? &layer->motions[above++] : &still;
        out->bones[count] = bone;
        if (share < 1 && marks[bone] & bit)
            out->motions[count++] = mix_motions(*from, *to, share);
        else
            out->motions[count++] = *(moves ? to : from);
    }
    out->count = count;
}

/* Keys that a later layer would hide altogether are never read. */
static void blend_layered_run(const rst_blend *base, const rst_layering *layering, const uint16_t *order,
                              size_t length, movers *run)
{
    uint16_t keyed[RUN_LENGTH] = {0};
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        keyed[count] = order[i];
        count += base->model->joints[order[i]].has_keys;
    }
    /* The two take turns as the mix so far, so that the last one lands in `run`. */
    movers spare;
    run->count = 0;
    movers *const mixes[2] = {run, &spare};
    uint32_t left = layering->layer_count;
    unsigned hiding = layering->whole_layers;
    blend_marked(base, layering->marks, 0, hiding, keyed, count, mixes[left % 2]);
    for (uint32_t i = 0; left > 0; i++, left--) {
        const rst_layer_blend *layer = &layering->layers[i];
        hiding &= ~(1U << i);
        movers own;
        blend_marked(&layer->blend, layering->marks, 1U << i, hiding, keyed, count, &own);
        merge_movers(mixes[left % 2], &own, layering->marks, 1U << i, layer->share, keyed, count,
                     mixes[(left - 1) % 2]);
    }
}

/* Four vectors, or after `transpose` one component of four bones in each. */
typedef struct quad {
    rst_f4 x, y, z, w;
} quad;

RST_INLINE quad transpose(rst_f4 a, rst_f4 b, rst_f4 c, rst_f4 d)
{
    rst_f4 all[4] = {a, b, c, d};
    rst_transpose4(all);
    return (quad){all[0], all[1], all[2], all[3]};
}

/* One row of four bones' matrices, from that row of their rotations. */
RST_INLINE quad scale_about_pivots(rst_f4 x, rst_f4 y, rst_f4 z, quad scale, quad pivot, rst_f4 own_pivot,
                                   rst_f4 translation)
{
    x = rst_mul4(x, scale.x);
    y = rst_mul4(y, scale.y);
    z = rst_mul4(z, scale.z);
    rst_f4 turned_pivot = rst_mul_add4(z, pivot.z, rst_sum_of_products(x, pivot.x, y, pivot.y));
    return transpose(x, y, z, rst_add4(translation, rst_sub4(own_pivot, turned_pivot)));
}

/* Translate(pivot + translation) * rotation * scale * Translate(-pivot), for four bones at once. */
RST_INLINE void make_local_matrices(const rst_joint *joints, const uint16_t bones[4], const motion own[4],
                                    rows out[4])
{
    quad q = transpose(own[0].rotation, own[1].rotation, own[2].rotation, own[3].rotation);
    rst_f4 norm = rst_div4(rst_splat4(2), rst_add4(rst_sum_of_products(q.x, q.x, q.y, q.y),
                                                   rst_sum_of_products(q.z, q.z, q.w, q.w)));
    quad n = {rst_mul4(q.x, norm), rst_mul4(q.y, norm), rst_mul4(q.z, norm), rst_mul4(q.w, norm)};
    quad move = transpose(own[0].translation, own[1].translation, own[2].translation, own[3].translation);
    quad scale = transpose(own[0].scale, own[1].scale, own[2].scale, own[3].scale);
    quad pivot = transpose(rst_load4(joints[bones[0]].pivot), rst_load4(joints[bones[1]].pivot),
                           rst_load4(joints[bones[2]].pivot), rst_load4(joints[bones[3]].pivot));
    quad x = scale_about_pivots(rst_sub4(RST_ONES, rst_sum_of_products(q.y, n.y, q.z, n.z)),
                                rst_difference_of_products(q.x, n.y, q.z, n.w),
                                rst_sum_of_products(q.x, n.z, q.y, n.w), scale, pivot, pivot.x, move.x);
    quad y = scale_about_pivots(
        rst_sum_of_products(q.x, n.y, q.z, n.w), rst_sub4(RST_ONES, rst_sum_of_products(q.x, n.x, q.z, n.z)),
        rst_difference_of_products(q.y, n.z, q.x, n.w), scale, pivot, pivot.y, move.y);
    quad z = scale_about_pivots(
        rst_difference_of_products(q.x, n.z, q.y, n.w), rst_sum_of_products(q.y, n.z, q.x, n.w),
        rst_sub4(RST_ONES, rst_sum_of_products(q.x, n.x, q.y, n.y)), scale, pivot, pivot.z, move.z);
    out[0] = (rows){x.x, y.x, z.x};
    out[1] = (rows){x.y, y.y, z.y};
    out[2] = (rows){x.z, y.z, z.z};
    out[3] = (rows){x.w, y.w, z.w};
}

RST_INLINE rst_f4 row_times(rst_f4 row, rows matrix)
{
    return rst_add4(rst_sum_of_products(RST_LANE(row, 0), matrix.x, RST_LANE(row, 1), matrix.y),
                    rst_sum_of_products(RST_LANE(row, 2), matrix.z, row, (rst_f4){0, 0, 0, 1}));
}

RST_INLINE rows multiply(rows left, rows right)
{
    return (rows){row_times(left.x, right), row_times(left.y, right), row_times(left.z, right)};
}

/* One check here stands for checking every key: a bone with a wild one just follows its parent. */
RST_INLINE void store_if_tame(roost_transform *bone, rows matrix, const roost_transform *parent)
{
    if (RST_RARELY(!is_tame(matrix)))
        matrix = load_rows(parent);
    store_rows(bone, matrix);
}

RST_NOINLINE static void pose_flagged_bone(const rst_joint *joint, const rows *local, rst_f4 rotation,
                                           const rst_viewer *viewer, const roost_transform *parent,
                                           roost_transform *bone)
{
    *bone = *parent;
    if (joint->flags & INHERITANCE)
        rst_limit_inheritance(joint, bone);
    if (local)
        store_rows(bone, multiply(load_rows(bone), *local));
    if (viewer && (joint->flags & BILLBOARDS))
        rst_face_viewer(joint, viewer, rotation, bone);
    store_if_tame(bone, load_rows(bone), parent);
}

static void pose_run(const rst_blend *blend, const rst_layering *layering, const uint16_t *order,
                     size_t length, const rst_viewer *viewer, roost_transform *bones)
{
    static const roost_transform root = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};
    const rst_joint *joints = blend->model->joints;
    movers run;
    if (layering && layering->layer_count)
        blend_layered_run(blend, layering, order, length, &run);
    else
        blend_run(blend, order, length, &run);
    for (size_t i = run.count; i % 4 != 0; i++) {
        run.bones[i] = 0;
        run.motions[i] = (motion){RST_ZEROS, RST_NO_ROTATION, RST_ONES};
    }
    rows locals[RUN_LENGTH];
    for (size_t i = 0; i < run.count; i += 4)
        make_local_matrices(joints, &run.bones[i], &run.motions[i], &locals[i]);

    unsigned special = viewer ? INHERITANCE | BILLBOARDS : INHERITANCE;
    for (size_t i = 0, mover = 0; i < length; i++) {
        const rst_joint *joint = &joints[order[i]];
        const roost_transform *parent = joint->parent == RST_NO_INDEX ? &root : &bones[joint->parent];
        roost_transform *bone = &bones[order[i]];
        bool moves = mover < run.count && run.bones[mover] == order[i];
        if (RST_RARELY(joint->flags & special))
            pose_flagged_bone(joint, moves ? &locals[mover] : NULL,
                              moves ? run.motions[mover].rotation : RST_NO_ROTATION, viewer, parent, bone);
        else if (moves)
            store_if_tame(bone, multiply(load_rows(parent), locals[mover]), parent);
        else
            store_rows(bone, load_rows(parent));
        if (RST_RARELY(layering && layering->marks[order[i]] & RST_IS_TURNED))
            rst_turn_bone(blend->model, layering, order[i], bone);
        mover += moves;
    }
}

/* The same motion, seen with Y up. */
static void turn_y_up(roost_transform *bones, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        rows matrix = load_rows(&bones[i]);
        store_rows(&bones[i],
                   (rows){rst_to_y_up(matrix.x), rst_to_y_up(matrix.z), rst_negate4(rst_to_y_up(matrix.y))});
    }
}

void rst_pose_bones(const rst_blend *blend, const rst_layering *layering,
                    const roost_transform *model_to_view, roost_transform *bones)
{
    const rst_model *model = blend->model;
    uint32_t count = model->shown.bone_count;
    rst_viewer viewer;
    if (model_to_view)
        viewer = rst_find_viewer(model, model_to_view);
    for (uint32_t first = 0; first < count; first += RUN_LENGTH)
        pose_run(blend, layering, model->joint_order + first, rst_min(count - first, RUN_LENGTH),
                 model_to_view ? &viewer : NULL, bones);
    if (model->is_y_up)
        turn_y_up(bones, model->shown.bone_count);
}
