/* Scores how much each sequence moves a model, to choose the one that a placed model plays. */
#include "sample.h"

#include <roost/character.h>

#define STILL 0.0005F         /* a change below this is rounding */
#define UNREAD_ACTIVITY 0.01F /* for a track with several keys that cannot be looked at */
#define WORK_BETWEEN_TURNS 8192

typedef struct scorer {
    const rst_context *context; /* or NULL */
    const rst_model *model;
    rst_moment moment;
    uint32_t sequence; /* or ROOST_NONE */
    int64_t work_left; /* tracks and keys: shared keys must not make the work outgrow the file */
    int64_t next_turn;
    bool is_cancelled;
} scorer;

static void spend(scorer *score)
{
    if (--score->work_left > score->next_turn)
        return;
    score->next_turn = score->work_left - WORK_BETWEEN_TURNS;
    if (score->context && !score->is_cancelled && !score->context->proceed(score->context->user)) {
        score->is_cancelled = true;
        score->work_left = 0;
    }
}

static void enter(scorer *score, uint32_t sequence)
{
    score->sequence = sequence;
    score->moment = rst_clock_moment(score->model, 0);
    if (sequence != ROOST_NONE)
        rst_enter_sequence(score->model, sequence, 0, &score->moment);
}

/* The farthest that any component gets from the first key, up to 1. */
static float reach(scorer *score, const rst_track *track, rst_span span)
{
    uint32_t key_size = rst_key_size(track->kind);
    bool is_rotation = track->kind == RST_KEY_QUATERNION || track->kind == RST_KEY_PACKED_QUATERNION;
    rst_f4 first = rst_key_value(track->kind, span.values);
    rst_f4 farthest = RST_ZEROS;
    for (size_t i = 1; i < span.count; i++) {
        if (score->work_left <= 0)
            return UNREAD_ACTIVITY;
        spend(score);
        rst_f4 value = rst_key_value(track->kind, span.values + i * key_size);
        rst_f4 change = rst_sub4(is_rotation ? rst_flip_by(value, rst_dot4(first, value)) : value, first);
        if (rst_is_tame4(change))
            farthest = rst_max4(farthest, rst_abs4(change));
    }
    farthest = rst_max4(farthest, RST_SWIZZLE(farthest, 2, 3, 0, 1));
    float most = fmaxf(rst_lane(farthest, 0), rst_lane(farthest, 1));
    return most > STILL ? fminf(most, 1.0F) : 0.0F;
}

static float track_activity(scorer *score, const rst_track *track)
{
    const rst_model *model = score->model;
    spend(score);
    if (track->count == 0)
        return 0;
    if (track->is_global
            ? track->global_ms == 0
            : score->sequence == ROOST_NONE || model->shown.sequences[score->sequence].length_ms == 0)
        return 0;
    /* Keys in .anim files are only counted, so that the score does not depend on what has been loaded. */
    if (model->has_anim_files && !track->is_global) {
        uint32_t slot = score->moment.slot < track->count ? score->moment.slot : 0;
        if (model->sequence_keys[slot].is_external)
            return rst_track_slot(model->keys.data, track, slot).count > 1 ? UNREAD_ACTIVITY : 0.0F;
    }
    rst_span span = rst_find_span(model, track, &score->moment, rst_key_size(track->kind));
    return span.count > 1 ? reach(score, track, span) : 0.0F;
}

static float activity_of(scorer *score, const rst_track *tracks, size_t count)
{
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += track_activity(score, &tracks[i]);
    return sum;
}

/* Over the tracks of bones, colours, weights and transforms: a sequence's own, or with ROOST_NONE those
 * that follow global sequences. */
static float sequence_activity(scorer *score, uint32_t sequence)
{
    enter(score, sequence);
    float sum = 0;
    for (const rst_track *track = score->model->tracks; track < score->model->attachment_tracks; track++) {
        spend(score);
        if (track->is_global == (sequence == ROOST_NONE))
            sum += track_activity(score, track);
    }
    return sum;
}

/* The first looping variation that moves, or else the first variation. */
static rst_motion choose_stand(scorer *score, uint32_t first)
{
    const roost_model *model = &score->model->shown;
    rst_motion best = {.sequence = first, .activity = sequence_activity(score, first)};
    for (uint32_t i = 0; i < model->sequence_count && score->work_left > 0; i++) {
        const roost_sequence *candidate = &model->sequences[i];
        const roost_sequence *chosen = &model->sequences[best.sequence];
        bool is_beaten = chosen->loops && best.activity > 0 && chosen->variation <= candidate->variation;
        if (i == first || candidate->animation_id != ROOST_ANIMATION_STAND || !candidate->loops || is_beaten)
            continue;
        float activity = sequence_activity(score, i);
        if (activity > 0)
            best = (rst_motion){.sequence = i, .activity = activity};
    }
    return best;
}

/* The most active of those that loop, or of all if none does. Closed wins a tie, as it is what the game
 * shows for a missing stand. */
static rst_motion choose_without_stand(scorer *score)
{
    const roost_model *model = &score->model->shown;
    uint32_t closed = roost_model_find_sequence(model, ROOST_ANIMATION_CLOSED);
    uint32_t first = closed == ROOST_NONE ? 0 : closed;
    for (uint32_t i = 0; i < model->sequence_count && !model->sequences[first].loops; i++)
        first = model->sequences[i].loops ? i : first;
    rst_motion best = {.sequence = first, .activity = sequence_activity(score, first)};
    for (uint32_t i = 0; i < model->sequence_count && score->work_left > 0; i++) {
        if (i == first || model->sequences[i].loops != model->sequences[first].loops)
            continue;
        float activity = sequence_activity(score, i);
        if (activity > best.activity)
            best = (rst_motion){.sequence = i, .activity = activity};
    }
    return best;
}

static rst_motion choose_sequence(scorer *score)
{
    const roost_model *model = &score->model->shown;
    float global_activity = sequence_activity(score, ROOST_NONE);
    if (model->sequence_count == 0)
        return (rst_motion){.sequence = ROOST_NONE, .activity = global_activity};
    uint32_t stand = roost_model_find_sequence(model, ROOST_ANIMATION_STAND);
    rst_motion best = stand == ROOST_NONE ? choose_without_stand(score) : choose_stand(score, stand);
    best.activity += global_activity;
    best.animation_id = model->sequences[best.sequence].animation_id;
    best.length_ms = model->sequences[best.sequence].length_ms;
    return best;
}

static bool has_bit(const uint64_t *bits, uint32_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}

static bool has_moving_material(scorer *score, const rst_draw_links *links)
{
    const rst_model *model = score->model;
    float activity = 0;
    if (links->color != RST_NO_INDEX)
        activity += activity_of(score, model->color_tracks + (size_t)links->color * RST_COLOR_TRACKS,
                                RST_COLOR_TRACKS);
    if (links->weight != RST_NO_INDEX)
        activity += activity_of(score, model->weight_tracks + links->weight, 1);
    for (size_t i = 0; i < ROOST_DRAW_LAYERS; i++)
        if (links->transforms[i] != RST_NO_INDEX)
            activity += activity_of(
                score, model->transform_tracks + (size_t)links->transforms[i] * RST_TRANSFORM_TRACKS,
                RST_TRANSFORM_TRACKS);
    return activity > 0;
}

static bool follows_any(const rst_model *model, const roost_draw *draw, const uint64_t *bones)
{
    uint64_t followed = 0;
    for (size_t word = 0; word < RST_SKINNED_BONES / 64; word++)
        followed |= bones[word] & model->palettes[draw->submesh].bits[word];
    return followed != 0;
}

static uint32_t count_surfaces(scorer *score)
{
    const rst_model *model = score->model;
    uint64_t moving[ROOST_MAX_BONES / 64] = {0};
    for (uint32_t i = 0; i < model->shown.bone_count; i++) {
        uint32_t bone = model->joint_order[i];
        uint32_t parent = model->joints[bone].parent;
        if ((parent != RST_NO_INDEX && has_bit(moving, parent)) ||
            activity_of(score, model->tracks + (size_t)bone * RST_BONE_TRACKS, RST_BONE_TRACKS) > 0)
            moving[bone / 64] |= (uint64_t)1 << bone % 64;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->shown.draw_count; i++) {
        const roost_draw *draw = &model->shown.draws[i];
        count += draw->index_count &&
                 (follows_any(model, draw, moving) || has_moving_material(score, &model->draw_links[i]));
    }
    return count;
}

bool rst_model_has_billboards(const roost_model *model)
{
    const uint32_t billboards =
        ROOST_BONE_BILLBOARD | ROOST_BONE_BILLBOARD_X | ROOST_BONE_BILLBOARD_Y | ROOST_BONE_BILLBOARD_Z;
    const rst_model *whole = rst_model_of(model);
    uint64_t turning[ROOST_MAX_BONES / 64] = {0};
    for (uint32_t i = 0; i < model->bone_count; i++) {
        uint32_t bone = whole->joint_order[i];
        const rst_joint *joint = &whole->joints[bone];
        if (joint->flags & billboards || (joint->parent != RST_NO_INDEX && has_bit(turning, joint->parent)))
            turning[bone / 64] |= (uint64_t)1 << bone % 64;
    }
    for (uint32_t i = 0; i < model->draw_count; i++)
        if (model->draws[i].index_count && follows_any(whole, &model->draws[i], turning))
            return true;
    return false;
}

static scorer make_scorer(const rst_context *context, const rst_model *model)
{
    int64_t work = (int64_t)model->image_size * 2 + 262144;
    return (scorer){
        .context = context, .model = model, .work_left = work, .next_turn = work - WORK_BETWEEN_TURNS};
}

rst_motion rst_model_motion(const rst_context *context, const roost_model *model)
{
    rst_model *whole = rst_model_of(model);
    scorer score = make_scorer(context, whole);
    rst_motion motion = choose_sequence(&score);
    if (score.is_cancelled)
        return motion;
    atomic_store_explicit(&whole->default_sequence_plus_2, motion.sequence + 2, memory_order_relaxed);
    if (motion.activity > 0) {
        score = make_scorer(context, whole);
        enter(&score, motion.sequence);
        motion.surface_count = count_surfaces(&score);
    }
    return motion;
}

uint32_t roost_model_default_sequence(const roost_model *model)
{
    if (!model)
        return ROOST_NONE;
    uint32_t known =
        atomic_load_explicit(&rst_model_of(model)->default_sequence_plus_2, memory_order_relaxed);
    return known ? known - 2 : rst_model_motion(NULL, model).sequence;
}
