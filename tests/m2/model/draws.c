/* Draws, materials and texture slots, and what hangs on the bones. */
#include "subject.h"

TestSuite(model_draws, .timeout = 120);

static void expect_layer(const roost_draw *draw, uint32_t index, roost_layer expected)
{
    const roost_layer *layer = &draw->layers[index];
    cr_assert_lt(index, draw->layer_count);
    cr_assert_arr_eq(layer, &expected, sizeof expected, "layer %u is {%d, %d, %d}", index, layer->texture,
                     layer->combiner, layer->uv_source);
}

Test(model_draws, every_version_gives_the_same_draws)
{
    FOR_EACH_VERSION(version)
    {
        subject owl;
        const roost_model *model = subject_open(&owl, gen_full_model(version));
        cr_assert_eq(model->draw_count, 3);
        const roost_draw *opaque = &model->draws[0];
        cr_assert(opaque->submesh == 0 && opaque->blend == ROOST_BLEND_OPAQUE && opaque->flags == 0);
        cr_assert_eq(opaque->alpha_cutoff, 0);
        expect_layer(opaque, 0, (roost_layer){0, ROOST_COMBINE_OPAQUE, ROOST_UV_FIRST});
        expect_layer(opaque, 1, (roost_layer){1, ROOST_COMBINE_MOD_2X, ROOST_UV_SPHERE});

        const roost_draw *keyed = &model->draws[1];
        cr_assert(keyed->submesh == 2 && keyed->blend == ROOST_BLEND_ALPHA_KEY && keyed->layer_count == 1);
        cr_assert_eq(keyed->flags, ROOST_DRAW_TWO_SIDED);
        EXPECT_FLOATS(&keyed->alpha_cutoff, (version <= 264 ? 224.0F : 128.0F) / 255);

        const roost_draw *blended = &model->draws[2];
        cr_assert(blended->submesh == 1 && blended->blend == ROOST_BLEND_ALPHA && blended->priority == 1);
        cr_assert_eq(blended->flags, ROOST_DRAW_UNLIT | ROOST_DRAW_NO_FOG | ROOST_DRAW_NO_DEPTH_WRITE);
        expect_layer(blended, 0, (roost_layer){1, ROOST_COMBINE_MOD, ROOST_UV_FIRST});
        expect_layer(blended, 1, (roost_layer){0, ROOST_COMBINE_ADD, ROOST_UV_SECOND});
        EXPECT_FLOATS(blended->color, 1, 0, 0, 0.5F);

        const roost_texture_slot *slots = model->textures;
        cr_assert_eq(model->texture_count, 3);
        cr_assert_str_eq(slots[0].path, "textures/base.blp");
        cr_assert_eq(slots[0].file_id, version >= 272 ? 1001 : 0);
        cr_assert(slots[0].repeat_u && slots[0].repeat_v && slots[1].repeat_u && !slots[1].repeat_v);
        cr_assert(slots[2].type == ROOST_TEXTURE_CREATURE_1 && slots[2].path[0] == '\0');
        subject_close(&owl);
    }
}

Test(model_draws, every_version_gives_the_same_bones_and_fittings)
{
    FOR_EACH_VERSION(version)
    {
        subject owl;
        const roost_model *model = subject_open(&owl, gen_full_model(version));
        const roost_bone *bones = model->bones;
        cr_assert(model->bone_count == 4 && bones[0].parent == ROOST_NONE && bones[2].parent == 1);
        cr_assert(bones[0].key_id == 26 && bones[1].key_id == 6 && bones[2].key_id == ROOST_NONE);
        cr_assert(bones[2].flags == ROOST_BONE_OWN_ROTATION && bones[3].flags == ROOST_BONE_BILLBOARD);
        EXPECT_FLOATS(bones[2].pivot, 2, 0, 0);
        cr_assert(model->attachment_count == 1 && model->attachments->id == 11 &&
                  model->attachments->bone == 1);
        EXPECT_FLOATS(model->attachments->position, 0, 0, 1);
        cr_assert(model->event_count == 1 && model->events->data == 7 && model->events->bone == 1);
        cr_assert_str_eq(model->events->tag, "$FSD");
        cr_assert(model->light_count == 1 && model->lights->is_point && model->lights->bone == 1);
        cr_assert(model->camera_count == 1 && model->cameras->type == 0);
        cr_assert(model->cameras->near_clip == 0.25F && model->cameras->far_clip == 100);
        cr_assert(model->ribbon_count == 1 && model->particle_count == 2);
        subject_close(&owl);
    }
}

Test(model_draws, each_blend_mode_keeps_its_meaning)
{
    for (uint32_t mode = 0; mode <= ROOST_BLEND_PREMULTIPLIED; mode++) {
        gen_model description = gen_static_model(264, "a.blp", 1);
        SET_LIST(description.materials, GEN_ITEMS(gen_material, {0x8, (uint16_t)mode}));
        SET_LIST(description.batches, GEN_ITEMS(gen_batch, {.flags = 0x4}));
        subject owl;
        const roost_draw *draw = subject_open(&owl, description)->draws;
        bool modulates = mode == ROOST_BLEND_MODULATE || mode == ROOST_BLEND_MODULATE_2X;
        cr_expect_eq(draw->blend, mode);
        cr_expect_eq(draw->flags,
                     ROOST_DRAW_NO_DEPTH_TEST | ROOST_DRAW_PROJECTED | (modulates ? ROOST_DRAW_UNLIT : 0U));
        cr_expect_eq(draw->layers[0].combiner, mode ? ROOST_COMBINE_MOD : ROOST_COMBINE_OPAQUE);
        cr_expect(mode < 2 || draw->alpha_cutoff == 1 / 255.0F);
        subject_close(&owl);
    }
}

Test(model_draws, solid_draws_come_first_and_layers_stay_in_order)
{
    gen_model description = gen_full_model(264);
    SET_LIST(description.batches,
             GEN_ITEMS(gen_batch, {.submesh = 0, .material = 2, .priority = 5},
                       {.submesh = 0, .material = 0, .priority = 5, .layer = 1},
                       {.submesh = 1, .material = 2, .priority = -3}, {.submesh = 2, .priority = 9}));
    subject owl;
    const roost_draw *draws = subject_open(&owl, description)->draws;
    cr_expect(draws[0].priority == 9 && draws[1].priority == -3);
    cr_expect(draws[2].blend == ROOST_BLEND_ALPHA && draws[3].blend == ROOST_BLEND_OPAQUE);
    subject_close(&owl);
}

Test(model_draws, the_shader_word_is_read_by_version_and_flag)
{
    for (uint32_t version = 264; version <= 265; version++) {
        gen_model description = gen_full_model(version);
        description.combiners = false;
        SET_LIST(description.batches,
                 GEN_ITEMS(gen_batch, {.material = 2, .texture_count = 2, .shader = 0x00B6},
                           {.material = 2, .texture_count = 2, .shader = 0x8003}));
        subject owl;
        const roost_draw *draws = subject_open(&owl, description)->draws;
        const roost_layer plain = {0, ROOST_COMBINE_MOD, ROOST_UV_FIRST};
        bool is_late = version > 264;
        expect_layer(&draws[0], 0, is_late ? (roost_layer){0, ROOST_COMBINE_ADD, ROOST_UV_SPHERE} : plain);
        expect_layer(&draws[0], 1, is_late ? (roost_layer){0, ROOST_COMBINE_MOD_2X_RGB, 0} : plain);
        expect_layer(&draws[1], 0, plain);
        cr_expect_eq(draws[1].layer_count, is_late ? 1 : 2);
        subject_close(&owl);
    }
}

Test(model_draws, late_shaders_stand_beside_the_plain_layers)
{
    static const struct {
        uint16_t shader, texture_count;
        uint32_t plain_count;
        uint8_t combiner, uv_source; /* of the second late layer; opaque for none */
    } cases[] = {{0x8000, 2, 1, ROOST_COMBINE_MOD_2X_MASKED, ROOST_UV_SPHERE},
                 {0x8001, 2, 1, ROOST_COMBINE_ADD_BY_ALPHA, ROOST_UV_SPHERE},
                 {0x8002, 2, 1, ROOST_COMBINE_ADD_MASKED, ROOST_UV_SPHERE},
                 {0x000B, 2, 2, ROOST_COMBINE_ADD_BY_ALPHA, ROOST_UV_SPHERE},
                 {0x4007, 2, 2, ROOST_COMBINE_ADD_BY_ALPHA, ROOST_UV_SECOND},
                 {0x8003, 2, 1, ROOST_COMBINE_OPAQUE, 0},
                 {0x8000, 1, 1, ROOST_COMBINE_OPAQUE, 0},
                 {0x0013, 2, 2, ROOST_COMBINE_OPAQUE, 0},
                 {0x0004, 2, 2, ROOST_COMBINE_OPAQUE, 0}};
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        bool is_late = i % 2;
        gen_model description = gen_full_model(is_late ? 272 : 264);
        description.combiners = false;
        SET_LIST(description.batches, GEN_ITEMS(gen_batch, {.material = 2,
                                                            .texture_count = cases[i / 2].texture_count,
                                                            .shader = cases[i / 2].shader}));
        subject owl;
        const roost_draw *draw = subject_open(&owl, description)->draws;
        roost_layer layers[ROOST_DRAW_LAYERS];
        uint32_t count = roost_draw_layers(draw, layers);
        cr_expect(!is_late || draw->layer_count == cases[i / 2].plain_count, "case %zu", i);
        if (is_late && cases[i / 2].combiner != ROOST_COMBINE_OPAQUE) {
            cr_assert(count == 2 && draw->late_layer_count == 2, "case %zu", i);
            cr_expect(layers[0].combiner == ROOST_COMBINE_OPAQUE && layers[0].uv_source == ROOST_UV_FIRST);
            cr_expect(layers[1].combiner == cases[i / 2].combiner, "case %zu", i);
            cr_expect(layers[1].uv_source == cases[i / 2].uv_source, "case %zu", i);
            cr_expect_leq(draw->layers[1].combiner, ROOST_COMBINE_ADD_RGB);
        } else {
            cr_expect(count == draw->layer_count && !draw->late_layer_count, "case %zu", i);
            cr_expect_arr_eq(layers, draw->layers, sizeof layers);
        }
        subject_close(&owl);
    }
}

Test(model_draws, a_part_that_the_stand_hides_is_hidden_without_a_pose)
{
    FOR_EACH_VERSION(version)
    {
        gen_model description = gen_static_model(version, "a.blp", 1);
        SET_LIST(description.sequences,
                 GEN_ITEMS(gen_sequence, {.id = ROOST_ANIMATION_DEATH, .duration = 9}, {.duration = 9}));
        SET_LIST(description.weights, GEN_ITEMS(gen_track, GEN_LINEAR({.value = {1}}, {.sequence = 1})));
        subject owl;
        EXPECT_FLOATS(subject_open(&owl, description)->draws->color, 1, 1, 1, 0);
        subject_close(&owl);
    }
}
