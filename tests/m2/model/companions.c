/* Files beside a model: those named by file id, and .anim files, which arrive late. */
#include "subject.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

TestSuite(model_companions, .timeout = 120);

enum {
    WALK = 3, /* in gen_full_model, the external sequence and its alias */
    RUN = 4
};

static bool resolve_all(void *user, uint32_t file_id, char path[ROOST_MAX_PATH])
{
    (void)user;
    return snprintf(path, ROOST_MAX_PATH, "Ids\\%u", file_id) > 0;
}

/* How far the root has walked, half-way through a sequence. */
static roost_code pose_root(const roost_model *model, uint32_t sequence, float *x)
{
    roost_transform bones[4];
    roost_playback playback = {.sequence = sequence, .time_ms = 300};
    roost_code code = roost_model_pose(
        model, &(roost_pose_desc){.size = sizeof(roost_pose_desc), .playback = &playback, .bones = bones});
    *x = bones[0].m[3];
    return code;
}

Test(model_companions, file_ids_lead_to_the_skin_textures_and_keys)
{
    subject owl;
    subject_write(&owl, gen_full_model(274));
    owl.test.context.resolve = resolve_all;
    owl.skin_path = "ids/1003";
    owl.anim_path = "ids/1004";
    const roost_model *model = subject_model(&owl);
    cr_expect_str_eq(model->textures[1].path, "ids/1002");
    cr_expect_eq(roost_model_prefetch(model, WALK), ROOST_NOT_NOW);
    cr_expect_eq(subject_load_keys(&owl), ROOST_OK);
    cr_expect_eq(roost_model_sequence_state(model, WALK), ROOST_OK);
    cr_expect(owl.fetches == 2 && owl.test.warning_count == 0);
    subject_close(&owl);
}

Test(model_companions, the_usual_names_serve_when_ids_lead_nowhere)
{
    for (int has_table = 0; has_table < 2; has_table++) {
        subject owl;
        subject_write(&owl, gen_full_model(272));
        owl.test.context.resolve = has_table ? resolve_all : NULL;
        const roost_model *model = subject_model(&owl);
        rst_model_want_all_anim_files(model);
        cr_expect_eq(subject_load_keys(&owl), ROOST_OK);
        cr_expect(model->triangle_count == 6 && roost_model_sequence_state(model, WALK) == ROOST_OK);
        cr_expect_eq(model->textures[0].file_id, 1001);
        cr_expect_eq(test_context_warned(&owl.test, "file id 1001, in slot 0, has no path"), !has_table);
        subject_close(&owl);
    }
}

Test(model_companions, a_missing_skin_is_named)
{
    subject owl;
    subject_write(&owl, gen_full_model(264));
    owl.skin_path = "elsewhere.skin";
    subject_expect_failure(&owl, ROOST_INCOMPLETE, "pets/owl.m2: skin: pets/owl00.skin is missing");
    subject_write(&owl, gen_full_model(274));
    owl.skin_path = "elsewhere.skin";
    subject_expect_failure(&owl, ROOST_INCOMPLETE, "file id 1003");
    subject_write(&owl, gen_full_model(264));
    owl.failure = ROOST_IO_ERROR;
    subject_expect_failure(&owl, ROOST_IO_ERROR, "pets/owl00.skin");
}

Test(model_companions, a_model_with_a_skel_file_loads_unposed)
{
    gen_model description = gen_full_model(274);
    description.skeleton_file_id = 77;
    subject owl;
    subject_write(&owl, description);
    const roost_model *model = subject_model(&owl);
    cr_expect(model->bone_count == 0 && model->sequence_count == 0 && model->draw_count == 3);
    cr_expect_eq(model->mesh->vertices[1].weights[0], 0);
    cr_expect(owl.test.warning_count == 1 && test_context_warned(&owl.test, ".skel file"));
    subject_close(&owl);
}

Test(model_companions, the_first_pose_asks_for_external_keys_once)
{
    atomic_uint request_counter = 0;
    subject owl;
    subject_write(&owl, gen_full_model(264));
    owl.options.request_counter = &request_counter;
    const roost_model *model = subject_model(&owl);
    size_t size = rst_model_size(model);
    cr_expect_eq(roost_model_sequence_state(model, RUN), ROOST_NOT_NOW);
    cr_expect(rst_model_has_anim_files(model) && !rst_model_wants_anim_files(model) && request_counter == 0);

    float x;
    cr_expect(pose_root(model, RUN, &x) == ROOST_NOT_NOW && x == 0);
    cr_expect_eq(roost_model_prefetch(model, WALK), ROOST_NOT_NOW);
    cr_expect(rst_model_wants_anim_files(model) && request_counter == 1);

    cr_assert_eq(subject_load_keys(&owl), ROOST_OK);
    cr_expect(pose_root(model, WALK, &x) == ROOST_OK && x == 1.5F);
    cr_expect(pose_root(model, RUN, &x) == ROOST_OK && x == 1.5F);
    cr_expect(!rst_model_wants_anim_files(model) && owl.fetches == 2);
    cr_expect_eq(rst_model_size(model), size + owl.files.anims[0].bytes.size);
    subject_close(&owl);
}

Test(model_companions, a_withdrawn_wish_loads_nothing)
{
    subject owl;
    subject_write(&owl, gen_full_model(264));
    const roost_model *model = subject_model(&owl);
    roost_model_prefetch(model, WALK);
    rst_model_unwant_anim_files(model);
    cr_expect(!rst_model_wants_anim_files(model) && subject_load_keys(&owl) == ROOST_OK);
    cr_expect_eq(roost_model_prefetch(model, WALK), ROOST_NOT_NOW);
    cr_expect(rst_model_wants_anim_files(model));
    subject_close(&owl);
}

Test(model_companions, a_bad_anim_costs_only_its_sequence)
{
    const char *const causes[] = {"could not be read (not found)", "is cut off", "is a chunked .anim"};
    for (size_t i = 0; i < GEN_COUNT(causes); i++) {
        subject owl;
        subject_write(&owl, gen_full_model(264));
        gen_bytes *anim = &owl.files.anims[0].bytes;
        owl.anim_path = i == 0 ? "elsewhere.anim" : NULL;
        anim->size -= i == 1;
        if (i == 2)
            memcpy(anim->data, "AFM2", 4);
        const roost_model *model = subject_model(&owl);
        rst_model_want_all_anim_files(model);
        cr_expect_eq(subject_load_keys(&owl), ROOST_OK);
        float x;
        cr_expect(pose_root(model, RUN, &x) == ROOST_INCOMPLETE && x == 0);
        cr_expect(pose_root(model, 0, &x) == ROOST_OK && !rst_model_wants_anim_files(model));
        cr_expect(test_context_warned(&owl.test, "pets/owl0004-00.anim"));
        cr_expect(test_context_warned(&owl.test, causes[i]), "%s", owl.test.warnings[0].message);
        subject_close(&owl);
    }
}

Test(model_companions, a_passing_failure_is_no_verdict)
{
    const roost_code failures[] = {ROOST_IO_ERROR, ROOST_NO_MEMORY, ROOST_CANCELLED};
    for (size_t i = 0; i < GEN_COUNT(failures); i++) {
        subject owl;
        subject_write(&owl, gen_full_model(264));
        const roost_model *model = subject_model(&owl);
        roost_model_prefetch(model, WALK);
        owl.failure = failures[i];
        cr_expect_eq(subject_load_keys(&owl), i == 0 ? ROOST_OK : failures[i]);
        cr_expect_eq(rst_model_wants_anim_files(model), i != 0);
        owl.failure = ROOST_OK;
        cr_expect_eq(roost_model_prefetch(model, WALK), ROOST_NOT_NOW);
        cr_expect(subject_load_keys(&owl) == ROOST_OK && roost_model_prefetch(model, WALK) == ROOST_OK);
        subject_close(&owl);
    }
}

Test(model_companions, a_one_slot_track_waits_for_the_first_sequences_file)
{
    gen_model description = gen_static_model(264, "a.blp", 1);
    SET_LIST(description.sequences,
             GEN_ITEMS(gen_sequence, {.id = 4, .duration = 600, .external = true}, {.duration = 600}));
    SET_LIST(description.bones, GEN_ITEMS(gen_bone, {.translation = GEN_CONSTANT(7, 0, 0)}));
    subject owl;
    subject_write(&owl, description);
    const roost_model *model = subject_model(&owl);
    float x;
    cr_expect_eq(pose_root(model, 1, &x), ROOST_NOT_NOW);
    cr_expect_eq(subject_load_keys(&owl), ROOST_OK);
    cr_expect(pose_root(model, 1, &x) == ROOST_OK && x == 7);
    subject_close(&owl);
}

/* Returns NULL unless it saw a pose that was neither at rest nor whole. */
static void *pose_until_loaded(void *model)
{
    float x;
    while (pose_root(model, RUN, &x) == ROOST_NOT_NOW)
        if (x != 0)
            return model;
    return x == 1.5F ? NULL : model;
}

Test(model_companions, threads_pose_while_keys_arrive)
{
    for (int round = 0; round < 10; round++) {
        subject owl;
        subject_write(&owl, gen_full_model(264));
        subject_model(&owl);
        pthread_t threads[2];
        for (size_t i = 0; i < GEN_COUNT(threads); i++)
            cr_assert_eq(pthread_create(&threads[i], NULL, pose_until_loaded, owl.model), 0);
        while (!rst_model_wants_anim_files(owl.model))
            sched_yield();
        cr_assert_eq(subject_load_keys(&owl), ROOST_OK);
        for (size_t i = 0; i < GEN_COUNT(threads); i++) {
            void *torn;
            cr_assert_eq(pthread_join(threads[i], &torn), 0);
            cr_expect_null(torn);
        }
        subject_close(&owl);
    }
}
