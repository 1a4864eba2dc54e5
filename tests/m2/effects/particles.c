/* Where particles are born, how they move, and how many there are. */
#include "fixture.h"

#include "../../../perf/bench/peer/scalar_particles.h"

#include <roost/character.h>
#include <stdlib.h>

TestSuite(particles, .timeout = 120);

#define STEADY(per_second, seconds) .rate = GEN_CONSTANT(per_second), .lifespan = GEN_CONSTANT(seconds)
#define WARM ((roost_effects_desc){.starts_warm = true})

static double mean_live(stage *on, uint32_t hz)
{
    double sum = 0;
    on->step.elapsed_ms = 1000.0F / (float)hz;
    for (uint32_t i = 0; i < hz; i++) {
        roost_effects_advance(on->effects, &on->step);
        sum += roost_effects_particle_count(on->effects, 0);
    }
    return sum / hz;
}

Test(particles, a_steady_emitter_settles_at_rate_times_lifespan)
{
    const gen_particles emitters[] = {
        {STEADY(5, 2)},
        {STEADY(1000, 0.01F)}, /* lives less than a step */
        {STEADY(400, 2.5F), .drag = -1, .speed = GEN_CONSTANT(-3)},
        {STEADY(10, 1), .rate_variation = 30, .lifespan_variation = 0.3F},
        {STEADY(40, 0.3F), .rate_variation = 20, .lifespan_variation = 0.9F},
    };
    for (uint32_t i = 0; i < 8 * GEN_COUNT(emitters); i++) {
        const gen_particles *emitter = &emitters[i / 8];
        uint32_t hz = i % 2 ? 240 : 30;
        stage *on = stage_open(model_of_particles(emitter), (roost_effects_desc){.seed = i}, ROOST_UP_Z);
        stage_run(on, 3, 3 * hz);
        double product = emitter->rate.keys.items->value[0] * emitter->lifespan.keys.items->value[0];
        double live = mean_live(on, hz);
        cr_expect_float_eq(live, product, 0.15 * product, "emitter %u at %u: %g", i / 8, hz, live);
        stage_close(on);
    }
}

Test(particles, fall_alike_at_any_step_in_either_axes_and_far_from_the_origin)
{
    const gen_particles thrown = {.flags = BURSTS,
                                  ONE_AT_THE_START,
                                  .position = {1, 2, 3},
                                  .speed = GEN_CONSTANT(0.1F),
                                  .gravity = GEN_CONSTANT(0.4F)};
    for (uint32_t i = 0; i < 4; i++) {
        stage *on =
            stage_open(model_of_particles(&thrown), (roost_effects_desc){0}, i % 2 ? ROOST_UP_Y : ROOST_UP_Z);
        on->place.m[11] = 16000;
        stage_run(on, 1e-5F, 1);
        cr_assert_eq(stage_run(on, 0.75F, i < 2 ? 1 : 180), 4);
        float height = 3 + 0.075F - 0.1125F;
        EXPECT_FLOATS(stage_center(on, 0), 1, i % 2 ? height : 2, 16000 + (i % 2 ? -2 : height));
        stage_close(on);
    }
}

Test(particles, drag_and_wind_change_the_velocity)
{
    stage *on = stage_of_one(
        &(gen_particles){.flags = BURSTS, ONE_AT_THE_START, .speed = GEN_CONSTANT(1), .drag = 4});
    stage_run(on, 0.5F, 1000);
    EXPECT_FLOATS(stage_center(on, 0), 0, 0, (1 - expf(-2)) / 4);
    stage_close(on);
    on = stage_of_one(&(gen_particles){.flags = BURSTS, ONE_AT_THE_START, .wind = {2, 0, 0}});
    stage_run(on, 0.5F, 1000);
    EXPECT_FLOATS(stage_center(on, 0), 0.25F, 0, 0);
    stage_close(on);
}

Test(particles, stay_behind_follow_or_move_with_their_emitter)
{
    const uint32_t flags[] = {0, ROOST_PARTICLES_FOLLOW, ROOST_PARTICLES_LOCAL};
    for (uint32_t i = 0; i < 3; i++) {
        stage *on = stage_of_one(
            &(gen_particles){.flags = BURSTS | flags[i], ONE_AT_THE_START, .follow = {10, 0.25F, 30, 0.75F}});
        stage_run(on, 0.2F, 4);
        on->place.m[3] = 1;
        stage_run(on, 0.05F, 1);
        EXPECT_FLOATS(stage_center(on, 0), 0.5F * (float)i, 0, 0);
        stage_close(on);
    }
}

/* The box of the centres, as its least and then its greatest corner, and their least and greatest distance.
 */
static void expect_spread(gen_particles emitter, const float expected[8])
{
    emitter.rate = (gen_track)GEN_CONSTANT(2000);
    emitter.lifespan = (gen_track)GEN_CONSTANT(1);
    stage *on = stage_open(model_of_particles(&emitter), WARM, ROOST_UP_Z);
    float found[8] = {99, 99, 99, -99, -99, -99, 99, 0};
    const roost_box *bounds = &roost_model_emitters(on->model.model)->bounds;
    for (uint32_t quad = stage_run(on, 0, 1) / 4; quad-- > 0;) {
        const float *at = stage_center(on, quad);
        for (size_t axis = 0; axis < 3; axis++) {
            found[axis] = fminf(found[axis], at[axis]);
            found[3 + axis] = fmaxf(found[3 + axis], at[axis]);
        }
        found[6] = fminf(found[6], hypotf(hypotf(at[0], at[1]), at[2]));
        found[7] = fmaxf(found[7], hypotf(hypotf(at[0], at[1]), at[2]));
    }
    for (size_t i = 0; i < 8; i++)
        cr_expect_float_eq(found[i], expected[i], 0.12, "shape %u: number %zu is %g", emitter.shape, i,
                           found[i]);
    for (size_t axis = 0; axis < 3; axis++)
        cr_expect(bounds->min[axis] <= found[axis] - 1 && found[3 + axis] + 1 <= bounds->max[axis]);
    stage_close(on);
}

Test(particles, are_born_on_their_shape_which_is_given_a_quarter_turn)
{
    expect_spread((gen_particles){.area_a = GEN_CONSTANT(4), .area_b = GEN_CONSTANT(1)},
                  (const float[]){-0.5F, -2, 0, 0.5F, 2, 0, 0, 2.06F});
    expect_spread((gen_particles){.speed = GEN_CONSTANT(1), .vertical_range = GEN_CONSTANT(0.5236F)},
                  (const float[]){0, -0.5F, 0, 0, 0.5F, 1, 0, 1});
    expect_spread((gen_particles){.speed = GEN_CONSTANT(1), .z_source = GEN_CONSTANT(3)},
                  (const float[]){0, 0, -1, 0, 0, 0, 0, 1});
    gen_particles ring = {.shape = 2,
                          .area_a = GEN_CONSTANT(2),
                          .area_b = GEN_CONSTANT(1),
                          .horizontal_range = GEN_CONSTANT(3.1416F)};
    expect_spread(ring, (const float[]){-2, -2, 0, 2, 2, 0, 1, 2});
    ring.flags = ROOST_PARTICLES_UPWARD;
    ring.speed = (gen_track)GEN_CONSTANT(0.25F);
    expect_spread(ring, (const float[]){-2, -2, 0, 2, 2, 0.25F, 1, 2});
    /* The first curve is a quarter of the length. */
    expect_spread((gen_particles){.shape = 3,
                                  .area_a = GEN_CONSTANT(0.5F),
                                  .area_b = GEN_CONSTANT(7),
                                  .spline = GEN_ITEMS(float, 0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 6, 0, 0, 9,
                                                      0, 0, 12, 0, 0)},
                  (const float[]){0, 6, 0, 0, 12, 0, 6, 12});
}

Test(particles, that_fall_inward_die_at_the_centre)
{
    stage *on = stage_of_one(&(gen_particles){.flags = BURSTS | ROOST_PARTICLES_INWARD,
                                              ONE_AT_THE_START,
                                              .shape = 2,
                                              .area_a = GEN_CONSTANT(1),
                                              .area_b = GEN_CONSTANT(1),
                                              .speed = GEN_CONSTANT(-2)});
    cr_expect_eq(stage_run(on, 0.48F, 24), 4);
    cr_expect_eq(stage_run(on, 0.04F, 2), 0);
    stage_close(on);
}

Test(particles, a_burst_comes_once_for_each_key_whatever_the_step)
{
    const gen_particles bursts = {.flags = BURSTS,
                                  .lifespan = GEN_CONSTANT(5),
                                  .rate = {.keys = GEN_KEYS({.value = {-4}}, {.time = 300, .value = {7}},
                                                            {.time = 310, .value = {2}}, {.time = 320})}};
    const uint32_t step_counts[] = {1, 9, 75, 600};
    for (size_t i = 0; i < GEN_COUNT(step_counts); i++) {
        stage *on = stage_of(&bursts);
        cr_expect_eq(stage_run(on, 2.5F, step_counts[i]), 4 * 27, "in %u steps", step_counts[i]);
        stage_close(on);
    }
}

Test(particles, a_change_of_animation_passes_only_the_bursts_that_were_played)
{
    const gen_particles bursts = {
        .flags = BURSTS,
        .lifespan = GEN_CONSTANT(5),
        .rate = {.keys = GEN_KEYS({.time = 500, .value = {100}}, {.sequence = 1, .value = {3}},
                                  {.sequence = 2, .time = 200, .value = {20}})}};
    gen_model described = model_of_particles(&bursts);
    SET_LIST(described.sequences, GEN_ITEMS(gen_sequence, {.duration = 1000}, {.id = 4, .duration = 1000},
                                            {.id = 1, .duration = 1000, .play_once = true}));
    const uint32_t born[] = {3, 3, 0};
    for (size_t change = 0; change < GEN_COUNT(born); change++) {
        stage *on = stage_open(described, (roost_effects_desc){0}, ROOST_UP_Z);
        const roost_model *model = on->model.model;
        roost_playback playback;
        on->step.playback = &playback;
        roost_playback_start(&playback, model, 0, 0, 0);
        for (int frame = 0; frame < 8; frame++) {
            if (frame == 4 && change == 0)
                roost_playback_start(&playback, model, 1, 0, 0);
            else if (frame == 4)
                roost_playback_play(&playback, model,
                                    change == 1 ? ROOST_ANIMATION_WALK : ROOST_ANIMATION_DEAD);
            roost_playback_advance(&playback, model, 30); /* faster than the particles */
            stage_run(on, change ? 0.02F : 0.03F, 1);
        }
        cr_expect_eq(on->status->particle_count, born[change], "change %zu: %u", change,
                     on->status->particle_count);
        stage_close(on);
    }
}

Test(particles, a_gap_in_which_a_sequence_ends_still_plays_it)
{
    const gen_particles puff = {STEADY(100, 5), .enabled = {.keys = GEN_KEYS({.value = {1}}, {.time = 650})}};
    gen_model described = model_of_particles(&puff);
    SET_LIST(described.sequences, GEN_ITEMS(gen_sequence, {.duration = 1000, .play_once = true}));
    for (uint32_t early_steps = 0; early_steps < 2; early_steps++) {
        stage *on = stage_open(described, (roost_effects_desc){0}, ROOST_UP_Z);
        if (early_steps)
            stage_run(on, 0.1F, early_steps);
        for (int gap = 0; gap < 2; gap++) {
            stage_run(on, 1.5F, 1);
            cr_expect_float_eq((double)on->status->particle_count, 60, 6, "%u", on->status->particle_count);
        }
        stage_close(on);
    }
}

Test(particles, follow_the_tracks_of_the_hosts_playback_and_can_be_stopped)
{
    const gen_particles emitter = {
        .lifespan = GEN_CONSTANT(0.5F),
        .rate = {.keys = GEN_KEYS({.value = {100}}, {.sequence = 1, .value = {20}})},
        .enabled = {.keys = GEN_KEYS({.value = {1}}, {.time = 600})}};
    gen_model model = model_of_particles(&emitter);
    SET_LIST(model.sequences, GEN_ITEMS(gen_sequence, {.duration = 1000}, {.id = 4, .duration = 1000}));
    stage *on = stage_open(model, (roost_effects_desc){0}, ROOST_UP_Z);
    const struct {
        roost_playback playback;
        bool stops;
        double live;
    } phases[] = {{{.sequence = 0}, false, 50},
                  {{.sequence = 1}, false, 10},
                  {{.time_ms = 700}, false, 0},
                  {{.sequence = 0}, false, 50},
                  {{.sequence = 0}, true, 0}};
    for (size_t i = 0; i < GEN_COUNT(phases); i++) {
        on->step.playback = &phases[i].playback;
        on->step.stops_emitting = phases[i].stops;
        stage_run(on, 0.6F, 20);
        cr_expect_float_eq((double)on->status->particle_count, phases[i].live, 2, "phase %zu", i);
    }
    stage_close(on);
}

Test(particles, hang_on_a_bone_that_the_host_or_the_simulator_poses)
{
    const gen_particles emitter = {.flags = ROOST_PARTICLES_LOCAL, STEADY(10, 1)};
    gen_model model = model_of_particles(&emitter);
    SET_LIST(
        model.bones,
        GEN_ITEMS(gen_bone, {.translation = GEN_LINEAR({.time = 0}, {.time = 1000, .value = {4, 0, 0}})}));
    stage *on = stage_open(model, (roost_effects_desc){0}, ROOST_UP_Z);
    stage_run(on, 0.5F, 10);
    EXPECT_FLOATS(stage_center(on, 0), 2, 0, 0);
    on->step.bones = &(roost_transform){{1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1, 0}};
    stage_run(on, 0.01F, 1);
    EXPECT_FLOATS(stage_center(on, 0), 0, 7, 0);
    cr_expect(on->draws[0].origin[1] == 7 && on->draws[0].depth == 17);
    stage_close(on);
}

Test(particles, a_warm_start_and_a_long_gap_end_as_steady_running_does)
{
    const gen_particles smoke = {STEADY(10, 30), .speed = GEN_CONSTANT(1)};
    stage *on = stage_open(model_of_particles(&smoke), WARM, ROOST_UP_Z);
    const float gaps[] = {0, 20, 1e6F, INFINITY};
    for (size_t i = 0; i < GEN_COUNT(gaps); i++) {
        on->place.m[3] = i < 2 ? 0 : 5 * (float)i;
        stage_run(on, gaps[i], 1);
        cr_expect_float_eq((double)on->status->particle_count, 300, 2);
        cr_expect_float_eq(stage_center(on, 150)[2], 15, 0.6);
        cr_expect_float_eq(stage_center(on, 150)[0], on->place.m[3], 0.01);
    }
    stage_close(on);
}

static size_t blocks_moved;

static uint32_t count_moves(const rst_particle_move *move, rst_particle_block *blocks, size_t count)
{
    blocks_moved += count;
    return rst_move_particles(move, blocks, count);
}

Test(particles, a_warm_start_bears_none_that_would_be_dead_at_its_end)
{
    /* The long life, in a sequence that does not play, makes the start run through an hour. */
    const gen_particles sparks = {
        .rate = GEN_CONSTANT(1000),
        .lifespan = {.keys = GEN_KEYS({.value = {0.25F}}, {.sequence = 1, .value = {3600}})}};
    gen_model model = model_of_particles(&sparks);
    SET_LIST(model.sequences, GEN_ITEMS(gen_sequence, {.duration = 1000}, {.id = 4, .duration = 1000}));
    stage *on = stage_open(model, WARM, ROOST_UP_Z);
    on->effects->loops = &(rst_particle_loops){count_moves, rst_write_quads};
    cr_expect_float_eq((double)stage_run(on, 0, 1), 4 * 250, 4 * 10);
    cr_expect_leq(blocks_moved, 250, "%zu", blocks_moved);
    stage_close(on);
}

Test(particles, thin_out_with_distance_down_to_a_floor)
{
    const struct {
        float rate, thinning_distance, distance, live;
    } cases[] = {{400, 0, 90, 400},  {400, 0, 402, 100},         {400, 20, 42, 200},
                 {400, 0, 9000, 50}, {400, INFINITY, 9000, 400}, {6, 0, 9000, 4}};
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        stage *on =
            stage_open(model_of_particles(&(gen_particles){STEADY(cases[i].rate, 1)}),
                       (roost_effects_desc){.thinning_distance = cases[i].thinning_distance}, ROOST_UP_Z);
        on->view.m[11] = -cases[i].distance;
        stage_run(on, 1.5F, 15);
        cr_expect_float_eq(mean_live(on, 30), cases[i].live, 0.03 * cases[i].live + 0.5, "case %zu", i);
        stage_close(on);
    }
}

Test(particles, share_the_cap_and_keep_an_even_stream_under_it)
{
    const gen_particles emitters[] = {{STEADY(3000, 1)}, {STEADY(1000, 1)}, {STEADY(2, 1)}};
    gen_model model = model_of_particles(emitters);
    model.particles.count = GEN_COUNT(emitters);
    stage *on =
        stage_open(model, (roost_effects_desc){.max_particles = 400, .starts_warm = true}, ROOST_UP_Z);
    for (int frame = 0; frame < 40; frame++) {
        stage_run(on, 0.05F, 1);
        cr_assert(on->status->particle_count <= 400 && on->status->particle_count >= 380);
        cr_assert_float_eq((double)roost_effects_particle_count(on->effects, 1), 96, 6);
    }
    cr_expect_geq(roost_effects_particle_count(on->effects, 2), 1);
    stage_close(on);

    on = stage_open(model_of_particles(&(gen_particles){STEADY(1e9F, 1)}), WARM, ROOST_UP_Z);
    roost_effects_advance(on->effects, &on->step);
    cr_expect(on->status->particle_count <= ROOST_MAX_PARTICLES && on->status->particle_count > 32000);
    stage_close(on);
}

static bool are_alike(const stage *a, const stage *b, float within)
{
    bool is_alike = a->output.vertex_count == b->output.vertex_count;
    for (uint32_t i = 0; is_alike && i < a->output.vertex_count; i++) {
        for (size_t k = 0; k < 4; k++) {
            is_alike &= fabsf(a->vertices[i].position[k % 3] - b->vertices[i].position[k % 3]) <= within;
            is_alike &= fabsf(a->vertices[i].uv[k % 2] - b->vertices[i].uv[k % 2]) <= within;
            is_alike &= abs(a->vertices[i].color[k] - b->vertices[i].color[k]) <= (within > 0);
        }
    }
    return is_alike;
}

Test(particles, one_seed_gives_one_run_and_the_scalar_loops_agree)
{
    stage *runs[4];
    for (size_t i = 0; i < 4; i++)
        runs[i] = stage_open(gen_effects_model(274), (roost_effects_desc){.seed = i / 3, .starts_warm = true},
                             ROOST_UP_Z);
    use_scalar_loops(runs[2]->effects);
    for (int frame = 0; frame < 60; frame++) {
        for (size_t i = 0; i < 4; i++) {
            runs[i]->place.m[7] = (float)frame / 10;
            cr_assert_gt(stage_run(runs[i], 0.02F, 1), 0);
        }
        cr_assert(are_alike(runs[0], runs[1], 0) && !are_alike(runs[0], runs[3], 0.001F));
        cr_assert(are_alike(runs[0], runs[2], 0.001F), "frame %d", frame);
    }
    for (size_t i = 0; i < 4; i++)
        stage_close(runs[i]);
}

Test(particles, wrong_arguments_change_nothing)
{
    stage *on = stage_of_one(&(gen_particles){.flags = BURSTS, ONE_AT_THE_START});
    const roost_model *model = on->model.model;
    size_t size = roost_effects_size(model, NULL);
    cr_expect(!roost_effects_start(on->effects, size - 1, model, NULL) &&
              !roost_effects_start(NULL, size, model, NULL));
    cr_expect(!roost_effects_size(NULL, NULL) && !roost_effects_size(model, &(roost_effects_desc){0}));
    cr_expect_eq(roost_effects_advance(on->effects, &(roost_effects_step){.elapsed_ms = 5000}),
                 ROOST_INVALID);
    on->place.m[5] = NAN;
    on->step.elapsed_ms = 5000;
    cr_expect_eq(roost_effects_advance(on->effects, &on->step), ROOST_INVALID);
    on->place.m[5] = 1;
    cr_expect(stage_run(on, NAN, 1) == 4 && stage_run(on, -5, 1) == 4);

    on->output.vertex_capacity = 7;
    cr_expect_eq(roost_effects_write(on->effects, &on->output), ROOST_OVER_LIMIT);
    on->output.vertex_capacity = 8;
    cr_expect_eq(roost_effects_write(on->effects, &on->output), ROOST_OK);
    cr_expect(on->output.draw_count == 2 && on->draws[1].first_vertex == 4);
    on->output.world_to_view = NULL;
    cr_expect_eq(roost_effects_write(on->effects, &on->output), ROOST_INVALID);
    cr_expect_eq(roost_effects_particle_count(on->effects, 1), 0);
    stage_close(on);
}
