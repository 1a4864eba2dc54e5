/* Turns a good model of each era into every nearby bad one. model_try checks whatever still loads. */
#include "subject.h"

#include "support/model_parser.h"

#include <math.h>

TestSuite(model_sweeps, .timeout = 500);

static roost_code try_with(test_context *test, const gen_model_files *files, size_t fail_allocation,
                           size_t cancel_at)
{
    test_context_init(test);
    test->byte_cap = 8 << 20;
    test->fail_allocation = fail_allocation;
    test->cancel_at = cancel_at;
    return model_try(test, files);
}

static bool loads(const gen_model_files *files)
{
    test_context test;
    roost_code code = try_with(&test, files, 0, 0);
    if (code != ROOST_OK)
        cr_assert(code == ROOST_CORRUPT || code == ROOST_UNSUPPORTED || code == ROOST_OVER_LIMIT, "%s",
                  test.error.message);
    return code == ROOST_OK;
}

/* Returns how many of the changed files loaded. */
static size_t sweep_file(const gen_model_files *files, gen_bytes *file)
{
    size_t size = file->size;
    size_t loaded = 0;
    for (file->size = 0; file->size < size; file->size++)
        loaded += loads(files);
    for (size_t at = 0; at < size; at++) {
        uint8_t kept = file->data[at];
        const uint8_t nudged[] = {(uint8_t)(kept + 1), (uint8_t)(kept - 1), 0, 255};
        for (size_t i = 0; i < (kept ? 4U : 2U); i++) { /* for a zero, the last two add nothing */
            file->data[at] = nudged[i];
            loaded += loads(files);
        }
        file->data[at] = kept;
    }
    return loaded;
}

static void sweep_bytes(gen_model model)
{
    gen_model_files files = gen_m2(&model);
    size_t loaded = sweep_file(&files, &files.m2) + sweep_file(&files, &files.skin) +
                    sweep_file(&files, &files.anims[0].bytes);
    cr_expect_gt(loaded, files.m2.size, "too few survivors reach the checker");
    gen_model_files_free(&files);
}

Test(model_sweeps, cut_and_nudge_classic)
{
    sweep_bytes(gen_full_model(256));
}

Test(model_sweeps, cut_and_nudge_tbc)
{
    sweep_bytes(gen_full_model(260));
}

Test(model_sweeps, cut_and_nudge_wotlk)
{
    sweep_bytes(gen_full_model(264));
}

Test(model_sweeps, cut_and_nudge_cata)
{
    sweep_bytes(gen_full_model(265));
}

Test(model_sweeps, cut_and_nudge_chunked)
{
    sweep_bytes(gen_full_model(274));
}

Test(model_sweeps, cut_and_nudge_old_emitters)
{
    sweep_bytes(gen_effects_model(256));
}

Test(model_sweeps, cut_and_nudge_late_emitters)
{
    sweep_bytes(gen_effects_model(274));
}

/* One changed byte rarely makes a float extreme, and never several at once. */
Test(model_sweeps, emitters_stay_finite_with_extreme_numbers)
{
    static const float extremes[] = {1e9F, -1e9F, 1e6F, -1e6F, 999, -999, 1e-30F, 1e-42F, 3e38F, NAN};
    const gen_model model = gen_effects_model(264);
    gen_model_files files = gen_m2(&model);
    gen_bytes original = {0};
    gen_append(&original, files.m2.data, files.m2.size);
    size_t loaded = 0;
    uint64_t random = 1;
    for (size_t round = 0; round < 1000; round++) {
        for (size_t at = records_at(&original, AT_BONES); at + 4 <= original.size; at += 4) {
            /* Counts and offsets are small, and stay as they are. */
            uint32_t word = gen_get_u32(&original, at);
            bool is_float = word > 0x30000000 && word < 0xD0000000;
            random = random * 6364136223846793005U + 1;
            gen_set_u32(&files.m2, at, word);
            if (is_float && random >> 61 == 0)
                gen_set_f32(&files.m2, at, extremes[(random >> 32) % GEN_COUNT(extremes)]);
        }
        loaded += loads(&files);
    }
    cr_expect_eq(loaded, 1000);
    gen_bytes_free(&original);
    gen_model_files_free(&files);
}

static void sweep_faults(gen_model model, size_t fewest_turns)
{
    gen_model_files files = gen_m2(&model);
    test_context clean;
    test_context test;
    cr_assert_eq(try_with(&clean, &files, 0, 0), ROOST_OK, "%s", clean.error.message);
    cr_assert(clean.allocations >= 2 && clean.proceeds >= fewest_turns);
    for (size_t nth = 1; nth <= clean.allocations; nth++)
        cr_assert_eq(try_with(&test, &files, nth, 0), ROOST_NO_MEMORY, "allocation %zu", nth);
    for (size_t nth = 1; nth <= clean.proceeds; nth++)
        cr_assert_eq(try_with(&test, &files, 0, nth), ROOST_CANCELLED, "turn %zu", nth);
    gen_model_files_free(&files);
}

Test(model_sweeps, fail_each_allocation_and_cancel_at_each_turn)
{
    static const gen_vertex vertices[9000];
    static const uint16_t indices[22500];
    static const gen_bone bones[1100];
    for (uint32_t version = 256; version <= 274; version++) {
        gen_model model = gen_full_model(version);
        sweep_faults(model, 1);
        sweep_faults(gen_effects_model(version), 1);
        /* Large enough to be cancelled in the middle of its loops, and to have its keys copied. */
        model.vertices.items = vertices;
        model.vertices.count = GEN_COUNT(vertices);
        model.indices.items = model.collision_indices.items = indices;
        model.indices.count = model.collision_indices.count = GEN_COUNT(indices);
        model.particle_count = 80;
        model.bones.items = bones;
        model.bones.count = GEN_COUNT(bones);
        if (version % 4 == 0)
            sweep_faults(model, 5);
    }
}

Test(model_sweeps, the_fuzzers_seeds_load)
{
    uint32_t count = 0;
    for (gen_bytes seed; (seed = model_parser.sample(count)).size; count++) {
        test_context test;
        test_context_init(&test);
        cr_expect_eq(model_parser.check(&test, seed.data, seed.size), ROOST_OK, "%s", test.error.message);
        cr_expect_not(test_context_warned(&test, ".anim"));
        gen_bytes_free(&seed);
    }
    cr_expect_eq(count, 15);
}
