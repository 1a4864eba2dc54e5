/* A layered pose beside a plain one. It measures a generated skeleton, and wotlk/GoblinMale.M2 when
 * ROOST_CORPUS names a folder that has it. */
#include <generate/m2.h>
#include <generate/world.h>
#include <roost/character.h>
#include <roost/load.h>

#include <err.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#define ROUNDS 400 /* the cases take turns, and the best round of each counts */
#define POSES_IN_A_ROUND 64
#define TARGET 2.2
#define BONES 96
#define LEG_BONES 24
#define KEYS 16 /* in each sequence */

typedef struct layering {
    const char *name;
    uint32_t key_bone;
    float weight;
    uint32_t turn_count;
} layering;

static const layering cases[] = {
    {"plain Run", ROOST_NONE, 0, 0},
    {"an attack above the waist", ROOST_KEY_BONE_SPINE, 1, 0},
    {"the same while it fades, with a look aside", ROOST_KEY_BONE_SPINE, 0.5F, 2},
    {"half an attack on every bone", ROOST_NONE, 0.5F, 0},
};

/* Bones alone, which is all that a layer adds to, at times scattered as a crowd's would be. */
static double time_poses(const roost_model *model, const layering *chosen, float *phase)
{
    static roost_transform bones[ROOST_MAX_BONES];
    roost_playback run = {0};
    roost_playback_play(&run, model, ROOST_ANIMATION_RUN);
    roost_animation_layer attack;
    roost_animation_layer_init(&attack, chosen->key_bone, 1);
    if (roost_animation_layer_play(&attack, model, ROOST_ANIMATION_ATTACK_ONE_HANDED, true) == ROOST_NONE)
        errx(1, "%s: it cannot attack", model->path);
    attack.presence = 1;
    attack.weight = chosen->weight;
    roost_bone_turn turns[2];
    roost_model_look(model, 0.5F, 0.2F, turns);
    const roost_pose_desc desc = {.size = sizeof desc,
                                  .playback = &run,
                                  .bones = bones,
                                  .layers = &attack,
                                  .layer_count = chosen->weight > 0,
                                  .turns = turns,
                                  .turn_count = chosen->turn_count};
    uint64_t start = uv_hrtime();
    for (int i = 0; i < POSES_IN_A_ROUND; i++) {
        *phase += *phase < 0.381966F ? 0.618034F : -0.381966F;
        run.time_ms = *phase * (float)model->sequences[run.sequence].length_ms;
        attack.playback.time_ms = *phase * (float)model->sequences[attack.playback.sequence].length_ms;
        roost_model_pose(model, &desc);
    }
    return (double)(uv_hrtime() - start) / POSES_IN_A_ROUND;
}

static void print_rows(const roost_model *model, const char *name)
{
    double best_ns[GEN_COUNT(cases)];
    float phase = 0;
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < GEN_COUNT(cases); i++)
            best_ns[i] = fmin(round ? best_ns[i] : INFINITY, time_poses(model, &cases[i], &phase));
    printf("| %s, %u bones: %s | %.0f | | |\n", name, model->bone_count, cases[0].name, best_ns[0]);
    for (size_t i = 1; i < GEN_COUNT(cases); i++)
        printf("| with %s | %.0f | %.2f x | at most %.1f x |\n", cases[i].name, best_ns[i],
               best_ns[i] / best_ns[0], TARGET);
}

/* Every bone turns in both sequences, and three quarters of them are above the waist. */
static bool save_skeleton(const char *folder, const char *path)
{
    static gen_key keys[BONES][2 * KEYS];
    static gen_bone bones[BONES];
    for (uint32_t i = 0; i < BONES; i++) {
        for (uint32_t k = 0; k < 2 * KEYS; k++) {
            float angle = sinf((float)(i + k)) / 2;
            keys[i][k] = (gen_key){.sequence = (uint16_t)(k / KEYS),
                                   .time = k % KEYS * 1000 / (KEYS - 1),
                                   .value = {0, sinf(angle), 0, cosf(angle)}};
        }
        bones[i] = (gen_bone){.parent = i == 0 ? 0 : GEN_REF(i == LEG_BONES ? 0 : i - 1),
                              .rotation = {GEN_ARRAY(keys[i]), .interpolation = 1}};
    }
    bones[LEG_BONES].key_bone = GEN_REF(ROOST_KEY_BONE_SPINE);
    bones[BONES - 8].key_bone = GEN_REF(ROOST_KEY_BONE_HEAD);
    const gen_sequence sequences[] = {{.id = ROOST_ANIMATION_RUN, .duration = 1000},
                                      {.id = ROOST_ANIMATION_ATTACK_ONE_HANDED, .duration = 1000}};
    gen_model model = gen_static_model(264, "a.blp", 1);
    model.bones.items = bones;
    model.bones.count = BONES;
    model.sequences.items = sequences;
    model.sequences.count = GEN_COUNT(sequences);
    return gen_m2_save(&model, folder, path);
}

static const roost_model *load(const char *folder, const char *name)
{
    char path[2 * PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    const roost_model *model = NULL;
    roost_error error;
    if (roost_load_model(path, NULL, &model, &error) != ROOST_OK)
        warnx("%s", error.message);
    return model;
}

int main(void)
{
    char folder[PATH_MAX];
    if (!world_make_temporary_folder(folder, sizeof folder))
        err(1, "temporary folder");
    const roost_model *model = save_skeleton(folder, "skeleton.m2") ? load(folder, "skeleton.m2") : NULL;
    world_remove_folder(folder);
    if (!model)
        errx(1, "%s: the skeleton was not written", folder);
    printf("| Pose | ns | Layered / plain | Target |\n|---|---|---|---|\n");
    print_rows(model, "A generated skeleton");
    roost_model_release(model);

    const char *corpus = getenv("ROOST_CORPUS");
    model = corpus && *corpus ? load(corpus, "wotlk/GoblinMale.M2") : NULL;
    if (model)
        print_rows(model, "GoblinMale.M2");
    roost_model_release(model);
    return 0;
}
