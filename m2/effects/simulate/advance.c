/* One frame of an instance: cuts it into steps, and poses the emitters for each. */
#include "instance.h"

#include "../../pose/bones.h"

#define LONGEST_STEP 0.1F
#define SHORTEST_STEP 1e-6F /* less counts as no time */
/* The end of a long gap gets this many steps of the usual length, and all before that as many longer ones. */
#define MOST_STEPS 64.0F
#define THINNEST 0.125F

/* An instance at the end of one step. */
typedef struct moment {
    const roost_transform *model_to_world;
    const roost_transform *world_to_view; /* or NULL */
    const roost_transform *bones;         /* or NULL: not posed yet */
} moment;

/* Whether everything that is made from it stays finite. */
static bool is_usable(const roost_transform *transform)
{
    const rst_f4 limit = rst_set4(RST_LARGEST_VALUE, RST_LARGEST_VALUE, RST_LARGEST_VALUE, RST_TAME_LIMIT);
    rst_f4 sizes = rst_add4(rst_abs4(rst_load4(transform->m)), rst_abs4(rst_load4(transform->m + 4)));
    return rst_mask_bits4(rst_less4(rst_add4(sizes, rst_abs4(rst_load4(transform->m + 8))), limit)) == 0xF;
}

static bool is_same(const roost_transform *a, const roost_transform *b)
{
    rst_bits differences = rst_xor(rst_load_bits(a->m), rst_load_bits(b->m));
    differences = rst_or(differences, rst_xor(rst_load_bits(a->m + 4), rst_load_bits(b->m + 4)));
    return rst_is_zero(rst_or(differences, rst_xor(rst_load_bits(a->m + 8), rst_load_bits(b->m + 8))));
}

/* The distance counts from a sphere round the effects, so a tall waterfall is whole for one at its foot. */
static float density_at(const roost_effects *effects, const moment *at)
{
    if (!at->world_to_view)
        return 1;
    rst_f4 center = rst_transform_point(at->model_to_world, rst_load3(effects->center));
    float distance = rst_length(rst_transform_point(at->world_to_view, center));
    if (distance <= effects->thinning_distance)
        return 1;
    distance -= effects->radius * rst_length(rst_transform_column(at->model_to_world, 0));
    return distance > effects->thinning_distance
               ? rst_clamp(effects->thinning_distance / distance, THINNEST, 1)
               : 1;
}

/* Most tracks hold one key for a whole sequence, so they are sampled only when the sequence changes. */
static void sample_tracks(roost_effects *effects, const roost_playback *playback)
{
    const rst_model *model = effects->model;
    const roost_emitters *emitters = &model->emitters->shown;
    bool is_fading = playback->fade_weight > 0;
    bool is_known =
        effects->has_sampled_sequence && effects->sampled_sequence == playback->sequence && !is_fading;
    if (is_known && !effects->has_changing_tracks)
        return;
    rst_blend blend;
    effects->has_sampled_sequence =
        rst_blend_playback(model, playback, &blend) != ROOST_NOT_NOW && !is_fading;
    effects->sampled_sequence = playback->sequence;
    uint32_t changing = 0;
    for (uint32_t i = 0; i < emitters->particle_count; i++) {
        rst_particle_system *system = &effects->systems[i];
        if (system->capacity == 0 || (is_known && !system->changing_tracks))
            continue;
        if (!is_known)
            system->changing_tracks =
                rst_changing_tracks(&blend, rst_particle_tracks(model, i), RST_PARTICLE_TRACKS);
        rst_sample_particle_tracks(&blend, i, is_known ? system->changing_tracks : RST_ALL_TRACKS,
                                   &system->pose);
        changing |= system->changing_tracks;
    }
    for (uint32_t i = 0; i < emitters->ribbon_count; i++) {
        rst_ribbon *ribbon = &effects->ribbons[i];
        if (ribbon->capacity == 0 || (is_known && !ribbon->changing_tracks))
            continue;
        if (!is_known)
            ribbon->changing_tracks =
                rst_changing_tracks(&blend, rst_ribbon_tracks(model, i), RST_RIBBON_TRACKS);
        rst_sample_ribbon_tracks(&blend, i, is_known ? ribbon->changing_tracks : RST_ALL_TRACKS,
                                 &ribbon->pose);
        changing |= ribbon->changing_tracks;
    }
    effects->has_changing_tracks = changing != 0;
}

static const roost_transform *pose_bones(roost_effects *effects, const moment *at,
                                         const roost_playback *playback)
{
    if (at->bones || !effects->bones)
        return at->bones;
    roost_pose_desc desc = {.size = sizeof desc, .playback = playback, .bones = effects->bones};
    roost_transform model_to_view;
    if (at->world_to_view) {
        model_to_view = rst_compose(at->world_to_view, at->model_to_world);
        desc.model_to_view = &model_to_view;
    }
    roost_model_pose(&effects->model->shown, &desc);
    return effects->bones;
}

/* Returns `to_world`, or NULL for an emitter that wild bones have thrown too far, which stays where it was.
 */
static const roost_transform *put_in_world(const moment *at, roost_transform to_model,
                                           roost_transform *to_world)
{
    *to_world = rst_compose(at->model_to_world, &to_model);
    return is_usable(to_world) ? to_world : NULL;
}

static void take_step(roost_effects *effects, const moment *at, const rst_step_context *step)
{
    const rst_model *model = effects->model;
    const rst_emitters *emitters = model->emitters;
    sample_tracks(effects, step->after);
    const roost_transform *bones = pose_bones(effects, at, step->after);
    bool has_moved = bones || effects->had_bones || !is_same(at->model_to_world, &effects->model_to_world);
    effects->model_to_world = *at->model_to_world;
    effects->had_bones = bones != NULL;

    roost_transform room;
    for (uint32_t i = 0; i < emitters->shown.particle_count; i++) {
        rst_particle_system *system = &effects->systems[i];
        /* Nothing that is born this early would live to the end of the frame. */
        if (system->capacity == 0 || step->seconds_left > emitters->tables[i].longest_life + LONGEST_STEP) {
            system->frame.is_continuous = false;
            continue;
        }
        bool is_placed = system->frame.is_continuous && !has_moved;
        rst_step_particles(
            system, i, is_placed ? NULL : put_in_world(at, rst_particle_transform(model, i, bones), &room),
            step);
    }
    for (uint32_t i = 0; i < emitters->shown.ribbon_count; i++) {
        rst_ribbon *ribbon = &effects->ribbons[i];
        bool is_placed = ribbon->frame.is_continuous && !has_moved;
        if (ribbon->capacity)
            rst_step_ribbon(ribbon, i,
                            is_placed ? NULL : put_in_world(at, rst_ribbon_transform(model, i, bones), &room),
                            step);
    }
}

static roost_transform between(const roost_transform *from, const roost_transform *to, float share)
{
    roost_transform mixed;
    for (size_t row = 0; row < 12; row += 4)
        rst_store4(mixed.m + row, rst_lerp(rst_load4(from->m + row), rst_load4(to->m + row), share));
    return mixed;
}

static void break_continuity(roost_effects *effects)
{
    const roost_emitters *emitters = &effects->model->emitters->shown;
    for (uint32_t i = 0; i < emitters->particle_count; i++)
        effects->systems[i].frame.is_continuous = false;
    for (uint32_t i = 0; i < emitters->ribbon_count; i++)
        effects->ribbons[i].frame.is_continuous = false;
}

/* Of a long frame only the last lifespan matters: what lived before it dies within it. */
static void take_steps(roost_effects *effects, const moment *end, rst_step_context step, bool is_warming)
{
    const roost_model *model = &effects->model->shown;
    const roost_playback *last = step.after;
    const roost_transform start = effects->has_started ? effects->model_to_world : *end->model_to_world;
    float elapsed = step.seconds;
    float horizon = effects->model->emitters->longest_life + LONGEST_STEP;
    if (elapsed > horizon || is_warming)
        break_continuity(effects);
    float left = elapsed > horizon || is_warming ? horizon : elapsed;
    float early_step = fmaxf((left - MOST_STEPS * LONGEST_STEP) / MOST_STEPS, LONGEST_STEP);
    const roost_playback unheld = rst_unheld(model, step.before, *last);
    roost_playback before = rst_rewound(model, unheld, left);
    /* Where the last frame ended at that moment, its own figures keep a burst from coming twice or never. */
    if (effects->has_started && step.before->plays == before.plays &&
        fabs(step.before->clock_ms - before.clock_ms) < 1)
        before = *step.before;
    step.before = &before;
    while (left > LONGEST_STEP) {
        step.seconds =
            rst_clamp(left - MOST_STEPS * LONGEST_STEP, left / ceilf(left / LONGEST_STEP), early_step);
        left -= step.seconds;
        roost_playback after = rst_rewound(model, unheld, left);
        roost_transform model_to_world =
            between(&start, end->model_to_world, left < elapsed ? 1 - left / elapsed : 0);
        step.after = &after;
        step.seconds_left = left;
        take_step(effects, &(moment){&model_to_world, end->world_to_view, NULL}, &step);
        before = after;
    }
    step.seconds = left;
    step.seconds_left = 0;
    step.after = last;
    take_step(effects, end, &step);
}

static void count_results(roost_effects *effects)
{
    const roost_emitters *emitters = &effects->model->emitters->shown;
    roost_effects_status *status = &effects->status;
    status->particle_count = status->edge_count = status->vertex_count = status->draw_count = 0;
    for (uint32_t i = 0; i < emitters->particle_count; i++) {
        uint32_t live = effects->systems[i].live;
        status->particle_count += live;
        if (live && emitters->particles[i].is_drawn) {
            status->vertex_count += 4 * live * rst_quads_per_particle(&emitters->particles[i]);
            status->draw_count++;
        }
    }
    for (uint32_t i = 0; i < emitters->ribbon_count; i++) {
        uint32_t vertex_count = rst_ribbon_vertex_count(&effects->ribbons[i]);
        status->edge_count += effects->ribbons[i].count;
        status->vertex_count += vertex_count;
        status->draw_count += vertex_count ? emitters->ribbons[i].pass_count : 0;
    }
}

roost_code roost_effects_advance(roost_effects *effects, const roost_effects_step *step)
{
    static const roost_transform identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};
    if (!effects || !step || step->size < sizeof *step)
        return ROOST_INVALID;
    const moment end = {step->model_to_world ? step->model_to_world : &identity, step->world_to_view,
                        step->bones};
    if (!is_usable(end.model_to_world) || (end.world_to_view && !is_usable(end.world_to_view)))
        return ROOST_INVALID;

    const roost_model *model = &effects->model->shown;
    float elapsed_ms = rst_clamp(step->elapsed_ms, 0, RST_TAME_LIMIT);
    roost_playback *playback = &effects->status.playback;
    roost_playback before = *playback;
    if (step->playback) {
        before = rst_played_from(model, effects->has_started ? playback : NULL, step->playback, elapsed_ms);
        *playback = *step->playback;
    } else {
        roost_playback_advance(playback, model, elapsed_ms);
    }
    const rst_step_context whole = {
        .model = effects->model,
        .loops = effects->loops,
        .before = &before,
        .after = playback,
        .seconds = elapsed_ms > 1000 * SHORTEST_STEP ? elapsed_ms / 1000 : 0,
        .density = density_at(effects, &end),
        .emits = !step->stops_emitting,
    };
    /* Warming waits for keys that are in an .anim file. */
    bool is_warming =
        effects->awaits_warming && roost_model_prefetch(model, playback->sequence) != ROOST_NOT_NOW;
    if (is_warming || !effects->has_started || whole.seconds > LONGEST_STEP)
        take_steps(effects, &end, whole, is_warming);
    else
        take_step(effects, &end, &whole);
    effects->has_started = true;
    effects->awaits_warming &= !is_warming;
    effects->opacity = 1 - rst_clamp(step->transparency, 0, 1);
    count_results(effects);
    return ROOST_OK;
}
