/* The flags that say where a sequence's keys are. */
#include "../pose/posed.h"

TestSuite(model_sequences, .timeout = 120);

/* Sequence 0 holds the bone at x = 1, and the longer sequence 1 holds it at x = 2. Sequence 1 gets these
 * flags, and sequence 0 as its alias target. */
static const roost_model *build_with_flags(subject *owl, uint32_t version, uint32_t flags)
{
    gen_model description = gen_static_model(version, "a.blp", 1);
    SET_LIST(description.sequences, GEN_ITEMS(gen_sequence, {.duration = 100}, {.id = 4, .duration = 300},
                                              {.id = 5, .alias_of = GEN_REF(1)}));
    SET_LIST(description.bones,
             GEN_ITEMS(gen_bone, {.translation = GEN_LINEAR({.value = {1}}, {.sequence = 1, .value = {2}})}));
    subject_write(owl, description);
    size_t end = records_at(&owl->files.m2, AT_SEQUENCES) + (version < 264 ? 2 * 68 : 2 * 64);
    gen_set_u32(&owl->files.m2, end - 52, flags);
    gen_set_u16(&owl->files.m2, end - 2, 0);
    return subject_model(owl);
}

/* Sequence 2 is an alias of sequence 1, so it must play the same. */
static void expect_keys_of(const roost_model *model, uint32_t owner)
{
    for (uint32_t i = 1; i <= 2; i++) {
        cr_expect_eq(model->sequences[i].length_ms, owner ? 300 : 100, "version %u", model->version);
        EXPECT_FLOATS(&pose_at(model, i, 0, 0).bones[0].m[3], owner ? 2 : 1);
    }
}

Test(model_sequences, an_old_alias_with_keys_of_its_own_is_not_followed)
{
    FOR_EACH_VERSION(version)
    {
        subject owl;
        expect_keys_of(build_with_flags(&owl, version, 0x60), version < 264);
        subject_close(&owl);
        expect_keys_of(build_with_flags(&owl, version, 0x40), 0);
        subject_close(&owl);
    }
}

Test(model_sequences, each_of_three_flags_keeps_the_keys_inside)
{
    for (uint32_t flag = 0x2; flag <= 0x800; flag <<= 1) {
        subject owl;
        const roost_model *model = build_with_flags(&owl, 264, flag);
        bool is_inside = flag == 0x10 || flag == 0x20 || flag == 0x100;
        cr_assert_eq(rst_model_has_anim_files(model), !is_inside && flag != 0x40, "flag 0x%x", flag);
        if (is_inside)
            expect_keys_of(model, 1);
        subject_close(&owl);
    }
}
