/* The vertices of heads, tails and ribbons. */
#include "fixture.h"

#include <math.h>

TestSuite(effect_drawing, .timeout = 120);

#define WIDE .size = GEN_CURVE({0, {2, 1}})

/* Of the top left corner, and then the bottom left, from the centre. */
static void expect_corners(gen_particles emitter, float seconds, const float expected[6], int line)
{
    emitter.flags |= BURSTS;
    stage *on = stage_of_one(&emitter);
    cr_assert_eq(stage_run(on, seconds, 10), 4);
    float found[6];
    for (size_t i = 0; i < 6; i++)
        found[i] = on->vertices[i / 3].position[i % 3] - stage_center(on, 0)[i % 3];
    expect_floats(found, expected, 6, __FILE__, line);
    stage_close(on);
}
#define EXPECT_CORNERS(emitter, seconds, ...)                                                                \
    expect_corners(emitter, seconds, (const float[]){__VA_ARGS__}, __LINE__)

Test(effect_drawing, a_head_faces_the_camera_spins_lies_flat_or_follows_its_velocity)
{
    gen_particles head = {ONE_AT_THE_START, WIDE};
    EXPECT_CORNERS(head, 0.5F, -2, 0, 1, -2, 0, -1);
    head.spin = 3.14159F;
    EXPECT_CORNERS(head, 0.5F, -1, 0, -2, 1, 0, -2);
    head.flags = ROOST_PARTICLES_FLAT;
    EXPECT_CORNERS(head, 0, -2, 1, 0, -2, -1, 0);
    head.flags |= ROOST_PARTICLES_LOCAL;
    EXPECT_CORNERS(head, 0, -1, -2, 0, 1, -2, 0);
    head.flags = ROOST_PARTICLES_ALONG_VELOCITY;
    head.speed = (gen_track)GEN_CONSTANT(5);
    EXPECT_CORNERS(head, 0.2F, 1, 0, 2, -1, 0, 2);
}

Test(effect_drawing, a_tail_runs_back_from_its_particle)
{
    gen_particles tail = {.flags = ROOST_PARTICLES_TAILS, ONE_AT_THE_START, WIDE, .tail_seconds = 2};
    EXPECT_CORNERS(tail, 0.5F, -2, 0, 1, -2, 0, -1);
    tail.speed = (gen_track)GEN_CONSTANT(4);
    EXPECT_CORNERS(tail, 0.5F, 1, 0, 4, -1, 0, 4);
    tail.flags |= ROOST_PARTICLES_GROWING_TAIL | BURSTS;
    stage *on = stage_of_one(&tail);
    stage_run(on, 0.5F, 10);
    EXPECT_FLOATS(on->vertices[0].position, 1, 0, 2);
    EXPECT_FLOATS(on->vertices[3].position, -1, 0, 0);
    cr_expect(on->vertices[0].uv[0] == 0 && on->vertices[3].uv[0] == 1);
    stage_close(on);
}

Test(effect_drawing, curves_give_colour_size_and_cell_which_wraps)
{
    /* With many keys, each particle searches for its own. */
    gen_life_key cells[40];
    for (uint32_t i = 0; i < GEN_COUNT(cells); i++)
        cells[i] = (gen_life_key){(float)i / 39, {(float)i}};
    for (uint32_t is_long = 0; is_long < 2; is_long++) {
        gen_particles emitter = {.flags = BURSTS | ROOST_PARTICLES_INHERIT_SCALE,
                                 ONE_AT_THE_START,
                                 .rows = 2,
                                 .columns = 4,
                                 .twinkle = {0, 1, 3, 3},
                                 .color =
                                     GEN_CURVE({0, {1, 0, 0}}, {0.25F, {1, 1, 0}}, {0.75F, {0.6F, 0.2F, 4}}),
                                 .alpha = GEN_CURVE({0.7F, {0.8F}}, {1, {0}}),
                                 .size = GEN_CURVE({0, {0, 0}}, {1, {2, 4}}),
                                 .head_cell = GEN_CURVE({0, {0}}, {1, {39}})};
        if (is_long)
            SET_LIST(emitter.head_cell, GEN_ARRAY(cells));
        stage *on = stage_of_one(&emitter);
        on->place = (roost_transform){{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0}};
        on->step.transparency = 0.5F;
        stage_run(on, 0.5F, 10);
        cr_expect_arr_eq(on->vertices[2].color, ((uint8_t[]){204, 153, 255, 102}), 4);
        EXPECT_FLOATS(on->vertices[0].position, -6, 0, 12);
        EXPECT_FLOATS(on->vertices[0].uv, 0.75F, 0);
        stage_run(on, 0.07F, 1);
        EXPECT_FLOATS(on->vertices[1].uv, 0.5F, 1);
        EXPECT_FLOATS(on->vertices[2].uv, 0.75F, 0.5F);
        stage_close(on);
    }
}

Test(effect_drawing, twinkling_hides_its_share_and_random_cells_are_all_used)
{
    const gen_particles emitter = {.flags = ROOST_PARTICLES_RANDOM_CELL,
                                   .rows = 3,
                                   .columns = 3,
                                   .twinkle = {10, 0.25F, 1, 5},
                                   .rate = GEN_CONSTANT(2000),
                                   .lifespan = GEN_CONSTANT(1)};
    stage *on = stage_of(&emitter);
    uint32_t vertex_count = stage_run(on, 1, 10);
    cr_expect_float_eq((double)vertex_count, 2000, 200);
    unsigned cells = 0;
    float largest = 0;
    for (uint32_t i = 0; i < vertex_count; i += 4) {
        cells |= 1U << lroundf(on->vertices[i].uv[0] * 3 + on->vertices[i].uv[1] * 9);
        largest = fmaxf(largest, on->vertices[i].position[2]);
    }
    cr_expect_eq(cells, 0x1FF);
    cr_expect_float_eq(largest, 2, 0.02);
    stage_close(on);
}

Test(effect_drawing, sorted_particles_come_from_far_to_near)
{
    for (uint32_t i = 0; i < 4; i++) {
        const gen_particles emitter = {.flags = ROOST_PARTICLES_SORTED | (i % 2 ? ROOST_PARTICLES_LOCAL : 0U),
                                       .blend = 2,
                                       .rate = GEN_CONSTANT(i < 2 ? 21 : 333),
                                       .lifespan = GEN_CONSTANT(1),
                                       .lifespan_variation = 0.5F,
                                       .area_a = GEN_CONSTANT(8),
                                       .area_b = GEN_CONSTANT(8)};
        stage *on = stage_of(&emitter);
        uint32_t quads = stage_run(on, 2.3F, 23) / 4;
        cr_assert(quads > 15 && quads == on->status->particle_count);
        uint32_t out_of_order = 0;
        for (size_t quad = 1; quad < quads; quad++)
            out_of_order +=
                on->vertices[4 * quad].position[1] > on->vertices[4 * quad - 4].position[1] + 0.001F;
        cr_expect_eq(out_of_order, 0);
        stage_close(on);
    }
}

Test(effect_drawing, late_emitters_add_extras_for_a_host_that_takes_them)
{
    gen_model model = gen_effects_model(274);
    SET_LIST(model.particles, {model.particles.items + 1, 1});
    model.ribbons.count = 0;
    int instance;
    stage *on = stage_open(model, (roost_effects_desc){.user = &instance}, ROOST_UP_Z);
    stage_run(on, 1e-5F, 1);
    const roost_effect_extra born = on->extras[0];
    cr_assert_eq(stage_run(on, 0.125F, 5), 24);
    cr_expect(on->draws->has_extras && on->draws->material.texture_count == 3 &&
              on->draws->user == &instance);
    EXPECT_FLOATS(on->extras[3].uv[0], born.uv[0][0] + 2.125F, born.uv[0][1] + 1.9375F);
    EXPECT_FLOATS(on->extras[3].uv[1], born.uv[1][0] + 0.5F, born.uv[1][1] + 0.53125F);
    EXPECT_FLOATS(&on->extras[23].alpha_cutoff, 0.25F);
    cr_expect_arr_eq(on->vertices[0].color, ((uint8_t[]){128, 128, 128, 255}), 4);
    on->output.extras = NULL;
    stage_run(on, 0, 1);
    cr_expect(!on->draws->has_extras && on->draws->material.texture_count == 1);
    stage_close(on);
}

Test(effect_drawing, a_ribbon_is_a_strip_from_its_oldest_edge_to_its_emitter)
{
    const gen_ribbon ribbon = {.color = GEN_LINEAR({.value = {1, 1, 1}}, {.time = 1000, .value = {0, 1, 1}}),
                               .above = GEN_CONSTANT(2),
                               .below = GEN_CONSTANT(1),
                               .cell = GEN_CONSTANT(1),
                               .columns = 2,
                               .edges_per_second = 9.5F,
                               .lifespan = 0.5F,
                               .gravity = -1};
    for (uint32_t i = 0; i < 4; i++) {
        bool is_y_up = i % 2;
        uint32_t steps = i < 2 ? 19 : 228;
        stage *on =
            stage_open(model_of_ribbon(&ribbon), (roost_effects_desc){0}, is_y_up ? ROOST_UP_Y : ROOST_UP_Z);
        stage_run(on, 0, 1);
        for (uint32_t step = 1; step <= steps; step++) {
            on->place.m[3] = 9.5F * (float)step / (float)steps;
            stage_run(on, 0.95F / (float)steps, 1);
        }
        cr_assert(on->output.vertex_count == 12 && on->draws->is_strip && on->status->edge_count == 5);
        EXPECT_FLOATS(on->vertices[0].position, 5, is_y_up ? -0.2025F : -1, is_y_up ? 1 : -0.2025F);
        EXPECT_FLOATS(on->vertices[11].position, 9.5F, is_y_up ? 0 : 2, is_y_up ? -2 : 0);
        EXPECT_FLOATS(on->vertices[0].uv, 0.95F, 0);
        EXPECT_FLOATS(on->vertices[11].uv, 0.5F, 1);
        cr_expect(on->vertices[0].color[0] > 110 && on->vertices[11].color[0] == 13);
        stage_close(on);
    }
}

Test(effect_drawing, a_ribbon_starts_warm_along_its_bones_path_and_dies_away_unseen)
{
    const gen_ribbon ribbon = {.above = GEN_CONSTANT(1),
                               .edges_per_second = 1e6F,
                               .lifespan = 0.1F,
                               .visible = {.keys = GEN_KEYS({.value = {1}}, {.time = 700})}};
    gen_model model = model_of_ribbon(&ribbon);
    SET_LIST(
        model.bones,
        GEN_ITEMS(gen_bone, {.translation = GEN_LINEAR({.time = 0}, {.time = 1000, .value = {4, 0, 0}})}));
    stage *on = stage_open(model, (roost_effects_desc){.starts_warm = true}, ROOST_UP_Z);
    roost_playback playback = {.time_ms = 500};
    on->step.playback = &playback;
    roost_effects_advance(on->effects, &on->step);
    cr_expect(on->status->edge_count > 8000 && on->status->edge_count <= ROOST_MAX_RIBBON_EDGES);
    playback.time_ms = 800;
    cr_assert_gt(stage_run(on, 0.2F, 4), 0);
    cr_expect_float_eq(on->vertices[0].position[0], 1.8, 0.01);
    cr_expect_eq(stage_run(on, 0.06F, 1), 0);
    stage_close(on);
}

Test(effect_drawing, quads_and_strips_become_triangle_lists)
{
    roost_effect_draw draw = {.vertex_count = 8};
    uint32_t indices[18];
    cr_assert_eq(roost_effect_draw_indices(&draw, 10, indices), 12);
    cr_expect_arr_eq(indices + 3, ((uint32_t[]){12, 11, 13, 14, 15, 16}), 6 * sizeof *indices);
    draw.is_strip = true;
    cr_assert(roost_effect_draw_indices(&draw, 0, NULL) == 18 &&
              roost_effect_draw_indices(&draw, 0, indices) == 18);
    cr_expect_arr_eq(indices + 12, ((uint32_t[]){4, 5, 6, 6, 5, 7}), 6 * sizeof *indices);
}
