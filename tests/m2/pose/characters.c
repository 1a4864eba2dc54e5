/* Animations by id, layers, turned bones and geosets, on the figure of gen_character_model. */
#include "posed.h"

#include <generate/character.h>
#include <roost/character.h>

#include <math.h>

TestSuite(characters, .timeout = 120);

typedef struct skeleton {
    roost_transform bones[FIGURE_BONES];
} skeleton;

static skeleton pose_of(const roost_model *model, roost_pose_desc desc)
{
    skeleton pose;
    desc.size = sizeof desc;
    desc.bones = pose.bones;
    cr_assert_eq(roost_model_pose(model, &desc), ROOST_OK);
    return pose;
}

static skeleton plain(const roost_model *model, uint32_t sequence, float time_ms)
{
    return pose_of(
        model, (roost_pose_desc){.playback = &(roost_playback){.sequence = sequence, .time_ms = time_ms}});
}

static float gap(skeleton a, skeleton b, size_t first_bone, size_t last_bone)
{
    float most = 0;
    for (size_t bone = first_bone; bone <= last_bone; bone++)
        for (size_t i = 0; i < 12; i++)
            most = fmaxf(most, fabsf(a.bones[bone].m[i] - b.bones[bone].m[i]));
    return most;
}

static void expect_playing(const roost_model *model, const roost_playback *playback, uint32_t sequence,
                           float time_ms)
{
    cr_expect_lt(gap(pose_of(model, (roost_pose_desc){.playback = playback}), plain(model, sequence, time_ms),
                     ROOT, RIGHT_LEG),
                 1e-3F, "sequence %u at %g", sequence, (double)time_ms);
}

static roost_animation_layer layer_at(uint32_t key_bone, uint32_t sequence, float time_ms, float weight)
{
    return (roost_animation_layer){.playback = {.sequence = sequence, .time_ms = time_ms},
                                   .key_bone = key_bone,
                                   .weight = weight,
                                   .presence = 1};
}

Test(characters, variations_are_chosen_by_their_chances_and_the_seed)
{
    subject figure;
    const roost_model *model = subject_open(&figure, gen_character_model(264));
    roost_playback playback = {.random = 7};
    roost_playback twin = playback;
    uint32_t others = 0;
    for (int i = 0; i < 2000; i++) {
        uint32_t sequence = roost_playback_play(&playback, model, ROOST_ANIMATION_ATTACK_UNARMED);
        cr_assert(sequence == ATTACK || sequence == OTHER_ATTACK);
        cr_assert_eq(roost_playback_play(&twin, model, ROOST_ANIMATION_ATTACK_UNARMED), sequence);
        others += sequence == OTHER_ATTACK;
    }
    cr_expect(others > 430 && others < 570, "%u of 2000", others);
    subject_close(&figure);
}

Test(characters, a_related_animation_stands_in_and_else_the_stand)
{
    subject figure;
    const roost_model *model = subject_open(&figure, gen_character_model(264));
    const uint32_t stand_ins[][2] = {{5, 5},   {19, 16}, {53, 16}, {143, 5},
                                     {223, 4}, {10, 0},  {37, 0},  {ROOST_NONE, 0}};
    for (size_t i = 0; i < GEN_COUNT(stand_ins); i++) {
        uint32_t sequence = roost_playback_play(&(roost_playback){0}, model, stand_ins[i][0]);
        cr_expect_eq(model->sequences[sequence].animation_id, stand_ins[i][1], "id %u", stand_ins[i][0]);
    }
    subject_close(&figure);
}

Test(characters, without_a_stand_closed_plays_and_else_the_first_sequence)
{
    const gen_sequence sequences[] = {{.id = 900, .duration = 10},
                                      {.id = ROOST_ANIMATION_CLOSED, .duration = 10}};
    for (uint32_t count = 0; count <= 2; count++) {
        gen_model description = gen_static_model(264, "a.blp", 1);
        SET_LIST(description.sequences, {sequences, count});
        SET_LIST(description.weights, {0});
        subject chest;
        const roost_model *model = subject_open(&chest, description);
        for (uint32_t id = 0; id < 300; id++)
            cr_assert_eq(roost_playback_play(&(roost_playback){0}, model, id),
                         count ? count - 1 : ROOST_NONE);
        subject_close(&chest);
    }
}

Test(characters, walking_backwards_reverses_the_walk_with_its_events_and_fades)
{
    subject figure;
    const roost_model *model = subject_open(&figure, gen_character_model(264));
    roost_playback playback = {0};
    cr_assert_eq(roost_playback_play(&playback, model, ROOST_ANIMATION_WALK_BACKWARDS), WALK);
    for (int time_ms = 0; time_ms < 2200; time_ms += 50) {
        expect_playing(model, &playback, WALK, (float)(1000 - time_ms % 1000));
        roost_playback before = playback;
        roost_playback_advance(&playback, model, 50);
        uint32_t event;
        cr_expect_eq(roost_playback_events(&before, &playback, model, &event, 1), time_ms % 1000 == 750);
    }
    roost_playback_switch(&playback, model, WALK);
    expect_playing(model, &playback, WALK, 800);
    roost_playback_advance(&playback, model, 30);
    skeleton fading = pose_of(model, (roost_pose_desc){.playback = &playback});
    roost_playback_play(&playback, model, ROOST_ANIMATION_RUN);
    cr_expect_lt(gap(fading, pose_of(model, (roost_pose_desc){.playback = &playback}), ROOT, RIGHT_LEG),
                 1e-3F);
    roost_playback_advance(&playback, model, 200);
    expect_playing(model, &playback, RUN, 200);
    subject_close(&figure);
}

Test(characters, dead_is_the_last_frame_of_death)
{
    subject figure;
    const roost_model *model = subject_open(&figure, gen_character_model(264));
    roost_playback playback = {0};
    roost_playback_play(&playback, model, ROOST_ANIMATION_DEAD);
    expect_playing(model, &playback, DEATH, 800);
    roost_playback_advance(&playback, model, 300);
    expect_playing(model, &playback, DEATH, 800);
    subject_close(&figure);
}

Test(characters, a_layer_attacks_above_the_waist_while_the_legs_run)
{
    FOR_EACH_VERSION(version)
    {
        subject figure;
        const roost_model *model = subject_open(&figure, gen_character_model(version));
        const roost_playback run = {.sequence = RUN, .time_ms = 150};
        roost_animation_layer arms = layer_at(ROOST_KEY_BONE_SPINE, ATTACK, 500, 1);
        roost_pose_desc desc = {.playback = &run, .layers = &arms, .layer_count = 1};
        skeleton pose = pose_of(model, desc);
        cr_expect_eq(gap(pose, plain(model, RUN, 150), LEFT_LEG, RIGHT_LEG), 0);
        cr_expect_eq(gap(pose, plain(model, ATTACK, 500), SPINE, RIGHT_ARM), 0);
        EXPECT_FLOATS(MOVED(pose.bones[RIGHT_ARM], 0, -0.35F, 0.5F), 1, -0.35F, 1.5F);

        /* The right arm is halfway from 60 degrees back to 90 forward, and the left from 60 forward to rest.
         */
        arms.weight = 0.5F;
        pose = pose_of(model, desc);
        EXPECT_FLOATS(MOVED(pose.bones[RIGHT_ARM], 0, -0.35F, 0.5F), 0.2588F, -0.35F, 1.5F - 0.9659F);
        EXPECT_FLOATS(MOVED(pose.bones[LEFT_ARM], 0, 0.35F, 0.5F), 0.5F, 0.35F, 1.5F - 0.866F);
        subject_close(&figure);
    }
}

Test(characters, later_layers_lie_over_earlier_ones)
{
    subject figure;
    const roost_model *model = subject_open(&figure, gen_character_model(264));
    const roost_animation_layer layers[] = {layer_at(ROOST_NONE, WALK, 250, 1),
                                            layer_at(ROOST_KEY_BONE_SPINE, OTHER_ATTACK, 500, 1),
                                            layer_at(ROOST_KEY_BONE_LEFT_ARM, RUN, 450, 1),
                                            layer_at(ROOST_KEY_BONE_JAW, DEATH, 800, 1),
                                            layer_at(ROOST_NONE, 99, 0, 1),
                                            layer_at(ROOST_NONE, DEATH, 800, NAN)};
    skeleton pose = pose_of(model, (roost_pose_desc){.layers = layers, .layer_count = GEN_COUNT(layers)});
    cr_expect_eq(gap(pose, plain(model, WALK, 250), LEFT_LEG, RIGHT_LEG), 0);
    cr_expect_eq(gap(pose, plain(model, OTHER_ATTACK, 500), RIGHT_ARM, RIGHT_ARM), 0);
    cr_expect_eq(gap(pose, plain(model, RUN, 450), LEFT_ARM, LEFT_ARM), 0);
    subject_close(&figure);
}

Test(characters, a_layer_reaches_descendants_in_any_order_and_number)
{
    enum {
        CHAIN = 150,
        KEY = 100
    };
    gen_bone bones[CHAIN];
    const gen_track step = GEN_LINEAR({.value = {1, 0, 0}}, {.sequence = 1, .value = {0, 1, 0}});
    for (int i = 0; i < CHAIN; i++)
        bones[i] = (gen_bone){.parent = i + 1 < CHAIN ? GEN_REF(i + 1) : 0,
                              .key_bone = i == KEY ? GEN_REF(4) : 0,
                              .translation = step};
    const gen_sequence sequences[] = {{.duration = 10}, {.id = 16, .duration = 10, .external = true}};
    gen_model description = gen_static_model(264, "a.blp", 1);
    SET_LIST(description.bones, GEN_ARRAY(bones));
    SET_LIST(description.sequences, GEN_ARRAY(sequences));
    subject snake;
    subject_write(&snake, description);
    const roost_model *model = subject_model(&snake);
    roost_transform posed_bones[CHAIN];
    const roost_animation_layer layer = layer_at(4, 1, 0, 1);
    const roost_pose_desc desc = {.size = sizeof desc,
                                  .playback = &(roost_playback){0},
                                  .bones = posed_bones,
                                  .layers = &layer,
                                  .layer_count = 1};
    cr_assert_eq(roost_model_pose(model, &desc), ROOST_OK);
    EXPECT_FLOATS(MOVED(posed_bones[0], 0, 0, 0), CHAIN, 0, 0);
    cr_assert_eq(subject_load_keys(&snake), ROOST_OK); /* which that pose asked for */
    cr_assert_eq(roost_model_pose(model, &desc), ROOST_OK);
    EXPECT_FLOATS(MOVED(posed_bones[0], 0, 0, 0), CHAIN - KEY - 1, KEY + 1, 0);
    subject_close(&snake);
}

Test(characters, a_layer_fades_in_plays_once_and_fades_out)
{
    subject figure;
    const roost_model *model = subject_open(&figure, gen_character_model(264));
    const uint32_t ids[] = {ROOST_ANIMATION_ATTACK_TWO_HANDED,
                            ROOST_ANIMATION_WALK}; /* one holds and one loops */
    for (size_t i = 0; i < GEN_COUNT(ids); i++) {
        roost_animation_layer layer;
        roost_animation_layer_init(&layer, ROOST_KEY_BONE_SPINE, 1);
        cr_assert_neq(roost_animation_layer_play(&layer, model, ids[i], false), ROOST_NONE);
        const float steps[][2] = {{0, 0}, {75, 0.5F}, {NAN, 0.5F}, {900, 1}, {55, 0.8F}, {500, 0}};
        for (size_t k = 0; k < GEN_COUNT(steps); k++) {
            roost_animation_layer_advance(&layer, model, steps[k][0]);
            cr_expect_float_eq(layer.presence, steps[k][1], 1e-4, "step %zu", k);
            cr_expect_eq(layer.is_playing, k < 4);
        }
        cr_expect_eq(layer.playback.time_ms, 1000);
    }
    subject_close(&figure);
}

Test(characters, a_layer_that_stays_plays_until_it_is_stopped)
{
    subject figure;
    const roost_model *model = subject_open(&figure, gen_character_model(264));
    roost_animation_layer layer;
    roost_animation_layer_init(&layer, ROOST_KEY_BONE_SPINE, 1);
    roost_animation_layer_play(&layer, model, ROOST_ANIMATION_WALK, true);
    roost_animation_layer_advance(&layer, model, 2250);
    cr_expect(layer.is_playing && layer.presence == 1 && layer.playback.time_ms == 250);
    cr_expect_eq(roost_animation_layer_play(&layer, model, 60, false), ROOST_NONE);
    cr_expect(layer.stays && layer.playback.sequence == WALK);
    roost_animation_layer_stop(&layer);
    roost_animation_layer_advance(&layer, model, 75);
    cr_expect_float_eq(layer.presence, 0.5F, 1e-4);

    /* Playing again while it fades out makes no jump. */
    const roost_pose_desc desc = {.layers = &layer, .layer_count = 1};
    skeleton before = pose_of(model, desc);
    roost_animation_layer_play(&layer, model, ROOST_ANIMATION_ATTACK_UNARMED, false);
    cr_expect_lt(gap(before, pose_of(model, desc), ROOT, RIGHT_LEG), 1e-4F);

    roost_animation_layer_init(&layer, ROOST_KEY_BONE_JAW, 1);
    cr_expect_eq(roost_animation_layer_play(&layer, model, ROOST_ANIMATION_WALK, true), ROOST_NONE);
    subject_close(&figure);
}

Test(characters, a_turn_is_about_the_posed_pivot_in_the_axes_of_the_model)
{
    subject figure;
    const roost_model *model = subject_open(&figure, gen_character_model(264));
    const roost_bone_turn turns[] = {{.bone = SPINE, .rotation = {0, 0, 3, 3}},
                                     {.bone = HEAD, .rotation = {0}},
                                     {.bone = HEAD, .rotation = {NAN, 0, 0, 1}},
                                     {.bone = ROOST_NONE, .rotation = {1, 0, 0, 0}}};
    /* It lies on its back, with its head towards -X. */
    const roost_playback dead = {.sequence = DEATH, .time_ms = 800};
    skeleton pose =
        pose_of(model, (roost_pose_desc){.playback = &dead, .turns = turns, .turn_count = GEN_COUNT(turns)});
    EXPECT_FLOATS(MOVED(pose.bones[HEAD], 0, 0, 2), -1, -1, 0);
    cr_expect_eq(gap(pose, plain(model, DEATH, 800), LEFT_LEG, RIGHT_LEG), 0);
    subject_close(&figure);
}

Test(characters, a_look_shares_its_yaw_between_spine_and_head)
{
    for (int is_y_up = 0; is_y_up < 2; is_y_up++) {
        subject figure;
        subject_write(&figure, gen_character_model(264));
        figure.options.up_axis = is_y_up ? ROOST_UP_Y : ROOST_UP_Z;
        const roost_model *model = subject_model(&figure);
        const float looks[][4] = {{1, 0.5F, 1, 0.5F}, {-3, -2, -1.5708F, -0.7854F}}; /* asked, then given */
        for (size_t i = 0; i < GEN_COUNT(looks); i++) {
            roost_bone_turn turns[2];
            roost_model_look(model, looks[i][0], looks[i][1], turns);
            skeleton pose = pose_of(model, (roost_pose_desc){.turns = turns, .turn_count = 2});
            const float *head = pose.bones[HEAD].m;
            const float forward[] = {head[0], is_y_up ? -head[8] : head[4], is_y_up ? head[4] : head[8]};
            float yaw = looks[i][2];
            float pitch = looks[i][3];
            EXPECT_FLOATS(forward, cosf(yaw) * cosf(pitch), sinf(yaw) * cosf(pitch), sinf(pitch));
            EXPECT_FLOATS(pose.bones[LEFT_ARM].m, cosf(yaw / 2));
        }
        subject_close(&figure);
    }
}

Test(characters, an_old_description_has_no_layers_and_a_wrong_one_is_refused)
{
    subject figure;
    const roost_model *model = subject_open(&figure, gen_character_model(264));
    const roost_animation_layer layers[ROOST_MAX_ANIMATION_LAYERS + 1] = {0};
    const roost_bone_turn turns[ROOST_MAX_BONE_TURNS + 1] = {0};
    const roost_pose_desc wrong[] = {{.layer_count = 1},
                                     {.turn_count = 1},
                                     {.layers = layers, .layer_count = GEN_COUNT(layers)},
                                     {.turns = turns, .turn_count = GEN_COUNT(turns)}};
    for (size_t i = 0; i < GEN_COUNT(wrong); i++) {
        skeleton pose;
        roost_pose_desc desc = wrong[i];
        desc.bones = pose.bones;
        desc.size = sizeof desc;
        cr_expect_eq(roost_model_pose(model, &desc), ROOST_INVALID);
        desc.size = offsetof(roost_pose_desc, layers);
        cr_expect_eq(roost_model_pose(model, &desc), ROOST_OK);
    }
    subject_close(&figure);
}

/* A bit for each submesh that shows: body, two hair styles, hands, gauntlet and cape. */
static unsigned shown(const roost_model *model, const roost_geosets *geosets)
{
    unsigned bits = 0;
    for (uint32_t i = 0; i < model->submesh_count; i++)
        bits |= (unsigned)roost_geosets_show(geosets, model->submeshes[i].geoset) << i;
    return bits;
}

Test(characters, a_player_shows_one_variant_of_each_group)
{
    subject figure;
    const roost_model *model = subject_open(&figure, gen_character_model(264));
    roost_geosets geosets;
    roost_model_default_geosets(model, &geosets);
    cr_expect_eq(shown(model, &geosets), 0x0B);
    cr_expect(roost_geosets_show(&geosets, 702) && !roost_geosets_show(&geosets, 701));
    cr_expect(!roost_geosets_show(&geosets, 1901) && roost_geosets_show(&geosets, 2002) &&
              roost_geosets_show(&geosets, 65535));
    geosets.variants[ROOST_GEOSET_HAIR] = ROOST_NO_VARIANT;
    geosets.variants[ROOST_GEOSET_GLOVES] = 2;
    geosets.variants[ROOST_GEOSET_CAPE] = 2;
    cr_expect_eq(shown(model, &geosets), 0x31);

    uint8_t variants[3] = {0};
    cr_expect_eq(roost_model_geoset_variants(model, ROOST_GEOSET_HAIR, variants, 3), 2);
    cr_expect_arr_eq(variants, ((uint8_t[]){2, 3, 0}), 3);
    cr_expect_eq(roost_model_geoset_variants(model, ROOST_GEOSET_GLOVES, variants, 1), 1);
    cr_expect_eq(roost_model_geoset_variants(model, ROOST_GEOSET_BOOTS, variants, 3), 0);
    subject_close(&figure);
}

Test(characters, a_creature_shows_every_geoset)
{
    gen_model description = gen_character_model(264);
    const gen_texture skins[] = {{.type = ROOST_TEXTURE_CREATURE_1}, {.type = ROOST_TEXTURE_CREATURE_2}};
    SET_LIST(description.textures, GEN_ARRAY(skins));
    subject creature;
    const roost_model *model = subject_open(&creature, description);
    roost_geosets geosets;
    roost_model_default_geosets(model, &geosets);
    cr_expect_eq(shown(model, &geosets), 0x3F);
    subject_close(&creature);
}
