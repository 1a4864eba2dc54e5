/* Emitters as data: every version, what converters leave behind, and damage. */
#include "fixture.h"

TestSuite(emitters, .timeout = 240);

static const float *sampled(const roost_curve *curve, float time)
{
    static float value[3];
    roost_curve_sample(curve, time, value);
    return value;
}

static void expect_first_emitter(const roost_particle_emitter *emitter, bool is_old)
{
    cr_assert(emitter->bone == 1 && emitter->shape == ROOST_EMITTER_SPHERE && emitter->is_drawn);
    cr_assert_eq(emitter->flags, is_old ? 0x64622U : 0x2E4622U);
    const roost_effect_material *material = &emitter->material;
    cr_assert(material->blend == ROOST_BLEND_ALPHA && material->priority == -3 && material->textures[0] == 1);
    cr_assert_eq(material->flags, ROOST_DRAW_TWO_SIDED | ROOST_DRAW_NO_DEPTH_WRITE);
    cr_assert(emitter->rows == 2 && emitter->columns == 4);
    EXPECT_FLOATS(emitter->position, 1, 2, 3);
    EXPECT_FLOATS(sampled(&emitter->color, 0.5F), 0, 2 / 3.0F, 1 / 3.0F);
    EXPECT_FLOATS(sampled(&emitter->alpha, 2), 0.4F);
    EXPECT_FLOATS(sampled(&emitter->size, 0.5F), 3, 3);
    EXPECT_FLOATS(sampled(&emitter->head_cell, 0.125F), 1.5F);
    EXPECT_FLOATS(sampled(&emitter->head_cell, 0.5F), 6);
    EXPECT_FLOATS(sampled(&emitter->tail_cell, 0.3F), 6);
    EXPECT_FLOATS(&emitter->drag, 1.5F, 1, 2, 0, 0.125F, 0, 0.5F, 7, 0.7F, 0.9F, 10, 0.75F, 0.5F, 2);
    if (is_old)
        EXPECT_FLOATS(&emitter->color_scale, 1, 1, 0, 0, 0, 0, 0, 0, 3, 0);
    else
        EXPECT_FLOATS(&emitter->color_scale, 1, 1, 0.05F, 5, 0.1F, 0.2F, 0.5F, 0.1F, 3, 1);
}

static void expect_late_parts(const roost_particle_emitter *emitter, bool is_long, bool is_chunked)
{
    cr_assert(emitter->spline_count == 4 && emitter->spline[9] == 3);
    cr_assert_eq(emitter->material.flags & 0x3, ROOST_DRAW_UNLIT | ROOST_DRAW_NO_FOG);
    cr_assert(emitter->material.texture_count == (is_long ? 3 : 1) &&
              emitter->material.third_has_color == is_long);
    if (is_long)
        EXPECT_FLOATS(emitter->uv_scale, 2, 0.5F, 1, -0.5F, 0, 0.25F);
    EXPECT_FLOATS(&emitter->color_scale, is_chunked ? 0.5F : 1, is_chunked ? 2 : 1);
    EXPECT_FLOATS(sampled(&emitter->alpha_cutoff, 0.5F), is_chunked ? 0.25F : 0);
}

static void expect_poses(const roost_model *model)
{
    const roost_playback playback = {.time_ms = 500};
    roost_transform bones[2];
    roost_model_pose(model, &(roost_pose_desc){sizeof(roost_pose_desc), &playback, .bones = bones});
    roost_particle_pose particles[2];
    roost_ribbon_pose ribbon;
    cr_assert_eq(roost_model_pose_emitters(model, &playback, bones, particles, &ribbon), ROOST_OK);
    EXPECT_FLOATS(particles[0].transform.m, 0, -1, 0, 3, 1, 0, 0, 2, 0, 0, 1, 3);
    EXPECT_FLOATS(&particles[0].speed, 2, 0.25F, 1, 3, 0.25F, 50, 0.5F, 1.5F, 0, 0, 0, -4);
    EXPECT_FLOATS(&particles[1].z_source, model->version >= 272 ? 2 : 0, 0.19074F, 0, 0.33037F);
    cr_assert(particles[0].is_enabled && particles[1].is_enabled && ribbon.is_visible && ribbon.cell == 1);
    EXPECT_FLOATS(ribbon.transform.m, 1, 0, 0, 2, 0, 1, 0, 0, 0, 0, 1, 1);
    EXPECT_FLOATS(ribbon.color, 1, 0.5F, 0, 0.5F, 2, 1);
    roost_model_pose_emitters(model, &(roost_playback){.time_ms = 950}, NULL, particles, NULL);
    cr_assert_not(particles[0].is_enabled);
}

Test(emitters, every_version_gives_the_one_form)
{
    FOR_EACH_VERSION(version)
    {
        subject owl;
        gen_model description = gen_effects_model(version);
        description.flags = version % 2 ? 0 : 0x200; /* the long record, but only from 265 to 271 */
        write_with_emitters(&owl, description);
        const roost_emitters *emitters = roost_model_emitters(subject_model(&owl));
        cr_assert(emitters && emitters->particle_count == 2 && emitters->ribbon_count == 1);
        cr_assert_eq(owl.test.warning_count, 0, "%s", owl.test.warnings[0].message);
        expect_first_emitter(&emitters->particles[0], version < 264);
        expect_late_parts(&emitters->particles[1], version >= 272 || (version > 264 && version % 2 == 0),
                          version >= 272);
        const roost_ribbon_emitter *ribbon = emitters->ribbons;
        cr_assert(ribbon->pass_count == 1 && ribbon->passes->textures[0] == 1 && ribbon->columns == 2);
        cr_assert(ribbon->passes->blend == ROOST_BLEND_ADD_ALPHA && ribbon->passes->flags & ROOST_DRAW_UNLIT);
        EXPECT_FLOATS(&ribbon->edges_per_second, 19.5F, 0.125F, -1);
        expect_poses(owl.model);
        subject_close(&owl);
    }
}

static size_t size_of(gen_model description, bool read_emitters)
{
    subject owl;
    subject_write(&owl, description);
    owl.options.read_emitters = read_emitters;
    size_t size = rst_model_size(subject_model(&owl));
    cr_expect_eq(roost_model_emitters(owl.model) != NULL, read_emitters && owl.model->particle_count);
    subject_close(&owl);
    return size;
}

Test(emitters, cost_no_memory_unless_they_are_there_and_asked_for)
{
    gen_model with = gen_effects_model(264);
    SET_LIST(with.bones, GEN_ITEMS(gen_bone, {.flags = 0}, {.flags = 0}));
    gen_model without = with;
    without.particles.count = without.ribbons.count = 0;
    cr_expect_eq(size_of(without, true), size_of(without, false));
    cr_expect_eq(size_of(with, false), size_of(without, false));
    cr_expect_gt(size_of(with, true), size_of(with, false));
}

Test(emitters, keys_come_from_anim_files_and_a_bad_one_spares_the_sequence)
{
    for (int is_cut = 0; is_cut < 2; is_cut++) {
        subject owl;
        write_with_emitters(&owl, gen_effects_model(264));
        owl.files.anims[0].bytes.size -= (size_t)is_cut;
        const roost_playback walk = {.sequence = 1};
        roost_particle_pose poses[2];
        cr_expect_eq(roost_model_pose_emitters(subject_model(&owl), &walk, NULL, poses, NULL), ROOST_NOT_NOW);
        subject_load_keys(&owl);
        cr_expect_eq(roost_model_pose_emitters(owl.model, &walk, NULL, poses, NULL), ROOST_OK);
        cr_expect_eq(poses[0].rate, is_cut ? 0 : 20);
        subject_close(&owl);
    }
}

static roost_particle_pose first_pose(subject *owl)
{
    roost_particle_pose pose;
    roost_model_pose_emitters(subject_model(owl), NULL, NULL, &pose, NULL);
    return pose;
}

Test(emitters, what_converters_leave_behind_is_understood)
{
    /* A float with the flag of packed gravity; and packed values without it, which are NaN or denormal. */
    const struct {
        gen_particles emitter;
        float down;
    } cases[] = {{{.gravity = GEN_CONSTANT(2.5F)}, 2.5F},
                 {{.flags = 0x800000, .gravity = GEN_CONSTANT(0, 0, -3)}, 0},
                 {{.flags = 0x800000, .gravity = GEN_CONSTANT(0, 0, 9)}, 0}};
    subject owl;
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        write_with_emitters(&owl, model_of_particles(&cases[i].emitter));
        owl.files.m2.data[records_at(&owl.files.m2, AT_PARTICLES) + AT_EMITTER_FLAGS + 2] ^= 0x80;
        cr_expect_eq(first_pose(&owl).gravity[2], -cases[i].down);
        subject_close(&owl);
    }

    gen_model old = model_of_particles(&(gen_particles){0});
    old.version = 256;
    write_with_emitters(&owl, old);
    gen_set_u32(&owl.files.m2, records_at(&owl.files.m2, 0x13C) + AT_EMITTER_BLEND, 0x000B0204);
    const roost_particle_emitter *emitter = roost_model_emitters(subject_model(&owl))->particles;
    cr_expect(emitter->material.blend == ROOST_BLEND_ADD_ALPHA && emitter->shape == ROOST_EMITTER_SPHERE);
    subject_close(&owl);
}

Test(emitters, refraction_and_model_particles_run_but_are_not_drawn)
{
    const gen_particles hidden[] = {{.flags = BURSTS | ROOST_PARTICLES_REFRACTION, ONE_AT_THE_START},
                                    {.flags = BURSTS, ONE_AT_THE_START, .model_name = "leaf.m2"}};
    for (size_t i = 0; i < GEN_COUNT(hidden); i++) {
        stage *on = stage_of_one(&hidden[i]);
        cr_expect(on->output.vertex_count == 0 && on->status->draw_count == 0);
        stage_close(on);
    }
}

Test(emitters, a_bad_one_costs_only_itself)
{
    const struct {
        uint32_t field, value;
        const char *warning;
    } faults[] = {
        {AT_EMITTER_BLEND, 0x0004, "particle emitters: number 0 has an unknown shape"},
        {AT_EMITTER_BLEND, 0x0109, "number 0 has an unknown blend mode"},
        {AT_EMITTER_CELLS, 0x01010101, "number 0 has more than 65536 cells"},
        {AT_EMITTER_TEXTURE, 2, "emitter 0 names number 2 of 2, so it is not drawn"},
        {AT_EMITTER_COLOR + 4, 0x7FFFFFFF, "those of emitter 0 run past the end"},
    };
    subject owl;
    for (size_t i = 0; i < GEN_COUNT(faults); i++) {
        write_with_emitters(&owl, gen_effects_model(264));
        gen_set_u32(&owl.files.m2, records_at(&owl.files.m2, AT_PARTICLES) + faults[i].field,
                    faults[i].value);
        const roost_emitters *emitters = roost_model_emitters(subject_model(&owl));
        cr_expect(test_context_warned(&owl.test, faults[i].warning), "%s", owl.test.warnings[0].message);
        cr_expect(!emitters->particles[0].is_drawn && emitters->particles[1].is_drawn &&
                  emitters->ribbons->pass_count);
        subject_close(&owl);
    }
    write_with_emitters(&owl, model_of_ribbon(&(gen_ribbon){.material = 1}));
    cr_expect_eq(roost_model_emitters(subject_model(&owl))->ribbons->pass_count, 0);
    cr_expect(test_context_warned(&owl.test, "ribbon emitters: number 0 has no usable texture and material"));
    subject_close(&owl);
}

Test(emitters, past_the_limit_they_are_only_counted)
{
    for (uint32_t extra = 0; extra < 2; extra++) {
        subject owl;
        write_with_emitters(&owl,
                            (gen_model){.particle_count = ROOST_MAX_MODEL_PARTS + extra, .ribbon_count = 1});
        const roost_emitters *emitters = roost_model_emitters(subject_model(&owl));
        cr_expect_eq(owl.model->particle_count, ROOST_MAX_MODEL_PARTS + extra);
        cr_expect(emitters->particle_count == (extra ? 0 : ROOST_MAX_MODEL_PARTS) &&
                  emitters->ribbon_count == 1);
        cr_expect_eq(test_context_warned(&owl.test, "particle emitters: 4097 is over the limit of 4096"),
                     extra);
        subject_close(&owl);
    }
}

/* All emitters share one curve, so a small file asks for a great many keys. */
Test(emitters, curves_are_limited_singly_and_together)
{
    const uint32_t fitting = ROOST_MAX_MODEL_CURVE_KEYS / ROOST_MAX_CURVE_KEYS;
    subject owl;
    write_with_emitters(&owl, (gen_model){.particle_count = 4 * fitting});
    gen_bytes *file = &owl.files.m2;
    size_t keys = gen_append(file, NULL, (size_t)(ROOST_MAX_CURVE_KEYS + 1) * 12);
    for (size_t i = 0; i < (size_t)8 * fitting; i++) {
        size_t array = records_at(file, AT_PARTICLES) + i / 2 * EMITTER_SIZE + AT_EMITTER_COLOR + i % 2 * 8;
        gen_set_u32(file, array, ROOST_MAX_CURVE_KEYS + (i < 2));
        gen_set_u32(file, array + 4, (uint32_t)keys);
    }
    const roost_particle_emitter *all = roost_model_emitters(subject_model(&owl))->particles;
    cr_expect(test_context_warned(&owl.test, "emitter 0 is over the limit of 1024 keys"));
    cr_expect(!all[0].is_drawn && all[1].is_drawn && all[fitting].is_drawn && !all[fitting + 1].is_drawn);
    cr_expect_lt(owl.test.peak_bytes, 2 << 20);
    subject_close(&owl);
}
