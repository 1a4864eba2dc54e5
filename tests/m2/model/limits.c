/* Each limit at, just above and far above its value; and files built to be slow. A build gives its context
 * a turn after each fixed amount of work, so the count of turns stands for its time. */
#include "subject.h"

#include <stdio.h>
#include <string.h>

TestSuite(model_limits, .timeout = 300);

#define SLACK 65536 /* bytes beyond the files that a refusal may hold */

typedef struct limit {
    const char *name;
    size_t field, stride;
    uint32_t most;
    bool is_in_skin, costs_the_model;
} limit;

static const limit limits[] = {
    {"vertices", AT_VERTICES, 48, ROOST_MAX_VERTICES, .costs_the_model = true},
    {"bones", AT_BONES, 88, ROOST_MAX_BONES, .costs_the_model = true},
    {"sequences", AT_SEQUENCES, 64, ROOST_MAX_SEQUENCES, .costs_the_model = true},
    {"textures", AT_TEXTURES, 16, ROOST_MAX_TEXTURE_SLOTS, .costs_the_model = true},
    {"vertex map", AT_SKIN_MAP, 2, ROOST_MAX_VERTICES, true, true},
    {"indices", AT_SKIN_INDICES, 2, ROOST_MAX_INDICES, true, true},
    {"submeshes", AT_SKIN_SUBMESHES, 48, ROOST_MAX_DRAWS, true, true},
    {"batches", AT_SKIN_BATCHES, 24, ROOST_MAX_DRAWS, true, true},
    {"global sequences", AT_GLOBAL_SEQUENCES, 4, .most = ROOST_MAX_MODEL_PARTS},
    {"colours", AT_COLORS, 40, .most = ROOST_MAX_MODEL_PARTS},
    {"texture weights", AT_WEIGHTS, 20, .most = ROOST_MAX_MODEL_PARTS},
    {"texture transforms", AT_TRANSFORMS, 60, .most = ROOST_MAX_MODEL_PARTS},
    {"attachments", AT_ATTACHMENTS, 40, .most = ROOST_MAX_MODEL_PARTS},
    {"events", AT_EVENTS, 36, .most = ROOST_MAX_MODEL_PARTS},
    {"lights", AT_LIGHTS, 156, .most = ROOST_MAX_MODEL_PARTS},
    {"cameras", AT_CAMERAS, 100, .most = ROOST_MAX_MODEL_PARTS},
    {"collision indices", AT_COLLISION_INDICES, 2, .most = ROOST_MAX_INDICES},
    {"collision positions", AT_COLLISION_POSITIONS, 12, .most = ROOST_MAX_VERTICES},
};

static size_t bytes_of(const subject *owl)
{
    return owl->files.m2.size + owl->files.skin.size;
}

static void try_count(const limit *tried, uint32_t count)
{
    subject owl;
    subject_write(&owl, gen_full_model(264));
    gen_bytes *file = tried->is_in_skin ? &owl.files.skin : &owl.files.m2;
    if (count <= tried->most + 1)
        replace_records(file, tried->field, count, tried->stride);
    gen_set_u32(file, tried->field, count);
    char text[128];
    (void)snprintf(text, sizeof text, ": %s: %u is over the limit of %u", tried->name, count, tried->most);
    owl.test.byte_cap = bytes_of(&owl) * (count > tried->most ? 1 : 8) + SLACK;
    if (count <= tried->most) {
        subject_model(&owl);
        cr_expect_not(test_context_warned(&owl.test, "over the limit"), "%s", tried->name);
        subject_close(&owl);
        return;
    }
    if (tried->costs_the_model)
        subject_expect_failure(&owl, ROOST_OVER_LIMIT, text);
    else
        subject_expect_warning(&owl, text);
    cr_expect_leq(owl.test.proceeds, 1, "%s", text);
}

Test(model_limits, each_count_at_just_above_and_far_above_its_limit)
{
    for (size_t i = 0; i < GEN_COUNT(limits); i++) {
        try_count(&limits[i], limits[i].most);
        try_count(&limits[i], limits[i].most + 1);
        try_count(&limits[i], UINT32_MAX);
    }
}

typedef struct huge_file {
    test_context *test;
    size_t size;
} huge_file;

/* A small block that claims a size: a builder that looked inside would trip the sanitizer. */
static roost_code fetch_huge(void *user, const char *path, rst_bytes *file)
{
    (void)path;
    const huge_file *huge = user;
    *file = (rst_bytes){test_context_copy(huge->test, "SKIN", 4).data, huge->size};
    return ROOST_OK;
}

Test(model_limits, files_just_above_and_far_above_the_size_limit)
{
    const size_t sizes[] = {(size_t)ROOST_MAX_FILE_BYTES + 1, SIZE_MAX / 2};
    for (size_t i = 0; i < 2 * GEN_COUNT(sizes); i++) {
        subject owl;
        subject_write(&owl, gen_full_model(264));
        bool is_skin = i % 2;
        huge_file skin = {&owl.test, sizes[i / 2]};
        rst_bytes file = test_context_copy(&owl.test, owl.files.m2.data, owl.files.m2.size);
        file.size = is_skin ? file.size : skin.size;
        roost_mesh *mesh;
        cr_expect_eq(rst_model_build(&owl.test.context, "a.m2", file, &(rst_fetcher){&skin, fetch_huge},
                                     &owl.options, &owl.model, &mesh),
                     ROOST_OVER_LIMIT);
        cr_expect(strstr(owl.test.error.message, is_skin ? "a00.skin: file size: " : "a.m2: file size: "));
        subject_close(&owl);
    }
}

Test(model_limits, a_path_without_room_for_the_skins_name)
{
    for (size_t length = ROOST_MAX_PATH - 5; length <= ROOST_MAX_PATH - 4; length++) {
        char path[ROOST_MAX_PATH] = {0};
        memcpy((char *)memset(path, 'a', length) + length - 3, ".m2", sizeof ".m2");
        subject owl;
        subject_write(&owl, gen_full_model(264));
        rst_bytes file = test_context_copy(&owl.test, owl.files.m2.data, owl.files.m2.size);
        roost_mesh *mesh;
        rst_fetcher nothing = {&(test_fetcher){.test = &owl.test}, test_fetch};
        cr_expect_eq(
            rst_model_build(&owl.test.context, path, file, &nothing, &owl.options, &owl.model, &mesh),
            length + 4 < ROOST_MAX_PATH ? ROOST_INCOMPLETE : ROOST_OVER_LIMIT);
        subject_close(&owl);
    }
}

Test(model_limits, every_texture_shares_one_long_name)
{
    const uint32_t lengths[] = {ROOST_MAX_PATH - 1, ROOST_MAX_PATH, 1 << 20};
    for (size_t i = 0; i < GEN_COUNT(lengths); i++) {
        subject owl;
        subject_write(&owl, gen_static_model(264, "a.blp", 1));
        gen_bytes *file = &owl.files.m2;
        size_t name = gen_append(file, NULL, lengths[i] + 1);
        memset(file->data + name, 'a', lengths[i]);
        size_t slots = replace_records(file, AT_TEXTURES, ROOST_MAX_TEXTURE_SLOTS, 16);
        for (size_t at = slots; at < file->size; at += 16) {
            gen_set_u32(file, at + 8, lengths[i] + 1);
            gen_set_u32(file, at + 12, (uint32_t)name);
        }
        owl.test.byte_cap = bytes_of(&owl) + ROOST_MAX_TEXTURE_SLOTS * ROOST_MAX_PATH + SLACK;
        cr_expect_eq(strlen(subject_model(&owl)->textures[1000].path), i == 0 ? lengths[i] : 0);
        cr_expect_eq(owl.test.warning_count, i != 0);
        subject_close(&owl);
    }
}

Test(model_limits, a_chain_of_aliases_ends_after_64_steps)
{
    static gen_sequence sequences[ROOST_MAX_SEQUENCES];
    const uint32_t steps[] = {64, 65, ROOST_MAX_SEQUENCES - 1};
    for (uint32_t i = 1; i < GEN_COUNT(sequences); i++)
        sequences[i] = (gen_sequence){.id = (uint16_t)i, .alias_of = GEN_REF(i - 1)};
    sequences[0].duration = 700;
    for (size_t i = 0; i < GEN_COUNT(steps); i++) {
        gen_model description = gen_static_model(264, "a.blp", 1);
        SET_LIST(description.sequences, {sequences, steps[i] + 1});
        subject owl;
        subject_write(&owl, description);
        cr_expect_eq(subject_model(&owl)->sequences[steps[i]].length_ms, i == 0 ? 700 : 0);
        cr_expect_eq(test_context_warned(&owl.test, "sequence aliases"), i != 0);
        subject_close(&owl);
    }
}

Test(model_limits, playback_chooses_among_the_first_64_variations)
{
    static gen_sequence sequences[ROOST_MAX_SEQUENCES];
    for (uint32_t i = 0; i < GEN_COUNT(sequences); i++)
        sequences[i] =
            (gen_sequence){.variation = (uint16_t)i, .duration = 10, .next_variation = GEN_REF(i + 1)};
    gen_model description = gen_static_model(264, "a.blp", 1);
    SET_LIST(description.sequences, GEN_ARRAY(sequences));
    subject owl;
    const roost_model *model = subject_open(&owl, description);
    roost_playback playback = {0};
    uint32_t last = 0;
    for (int step = 0; step < 1000; step++) {
        roost_playback_advance(&playback, model, 10);
        last = playback.sequence > last ? playback.sequence : last;
    }
    cr_expect_eq(last, 63);
    subject_close(&owl);
}

static const roost_model *build_in_proportion(subject *owl)
{
    owl->test.byte_cap = 4 * bytes_of(owl) + SLACK;
    const roost_model *model = subject_model(owl);
    rst_model_motion(&owl->test.context, model);
    cr_expect_lt(owl->test.proceeds, bytes_of(owl) / 1000);
    return model;
}

static void set_array(gen_bytes *file, size_t field, uint32_t count, size_t offset)
{
    gen_set_u32(file, field, count);
    gen_set_u32(file, field + 4, (uint32_t)offset);
}

/* A chain of the most bones, children first, whose tracks all name one table whose slots all name one array:
 * five million million keys, in under two megabytes. */
static void write_shared_keys(subject *owl, uint32_t version, bool is_external)
{
    enum {
        KEYS = 100000
    };
    static gen_sequence sequences[ROOST_MAX_SEQUENCES];
    static gen_bone bones[ROOST_MAX_BONES];
    for (uint32_t i = 0; i < ROOST_MAX_BONES; i++) {
        sequences[i] = (gen_sequence){.id = 4, .duration = 1000, .external = is_external};
        bones[i] = (gen_bone){.parent = i + 1 < ROOST_MAX_BONES ? GEN_REF(i + 1) : 0, .flags = 0x200};
    }
    gen_model description = gen_static_model(version, "a.blp", 1);
    SET_LIST(description.sequences, GEN_ARRAY(sequences));
    SET_LIST(description.bones, GEN_ARRAY(bones));
    subject_write(owl, description);

    gen_bytes *file = &owl->files.m2;
    bool is_old = version < 264;
    size_t keys = gen_append(is_external ? &owl->files.anims[0].bytes : file, NULL, KEYS * 12);
    size_t table = gen_append(file, NULL, ROOST_MAX_SEQUENCES * 8);
    for (size_t at = table; at < file->size; at += 8)
        set_array(file, at, KEYS, keys);
    size_t track_size = is_old ? 28 : 20;
    size_t first_track = records_at(file, is_old ? 0x34 : AT_BONES) + 0x10;
    for (size_t i = 0; i < 3 * ROOST_MAX_BONES; i++) {
        size_t end = first_track + i / 3 * (28 + 3 * track_size) + (i % 3 + 1) * track_size;
        for (size_t field = end - 16; field < end; field += 8)
            set_array(file, field, is_old ? KEYS : ROOST_MAX_SEQUENCES, is_old ? keys : table);
    }
}

Test(model_limits, thousands_of_tracks_share_one_huge_key_array)
{
    for (uint32_t version = 260; version <= 264; version += 4) {
        subject owl;
        write_shared_keys(&owl, version, false);
        build_in_proportion(&owl);
        cr_expect_eq(owl.test.warning_count, 0);
        subject_close(&owl);
    }
}

Test(model_limits, a_cancel_stops_a_slow_file_at_once)
{
    subject owl;
    write_shared_keys(&owl, 264, false);
    subject_model(&owl);
    size_t turns = owl.test.proceeds;
    owl.test.cancel_at = turns + 1;
    rst_model_motion(&owl.test.context, owl.model);
    cr_expect_eq(owl.test.proceeds, turns + 1);
    roost_model_release(owl.model);
    for (size_t nth = 1; nth <= turns; nth += 1 + nth / 4) {
        owl.test.proceeds = 0;
        owl.test.cancel_at = nth;
        cr_assert(subject_build(&owl) == ROOST_CANCELLED && owl.test.proceeds == nth, "turn %zu", nth);
    }
    subject_close(&owl);
}

Test(model_limits, thousands_of_sequences_share_one_anim_file)
{
    subject owl;
    write_shared_keys(&owl, 264, true);
    owl.test.byte_cap = 8 << 20;
    rst_model_want_all_anim_files(subject_model(&owl));
    cr_expect_eq(subject_load_keys(&owl), ROOST_OK);
    cr_expect_eq(roost_model_sequence_state(owl.model, ROOST_MAX_SEQUENCES - 1), ROOST_OK);
    cr_expect_eq(owl.fetches, 2);
    subject_close(&owl);
}

Test(model_limits, thousands_of_missing_anim_files_give_few_warnings)
{
    subject owl;
    subject_write(&owl, gen_static_model(264, "a.blp", 1));
    replace_records(&owl.files.m2, AT_SEQUENCES, ROOST_MAX_SEQUENCES, 64);
    rst_model_want_all_anim_files(subject_model(&owl));
    cr_expect_eq(subject_load_keys(&owl), ROOST_OK);
    cr_expect(owl.test.warning_count == 8 && test_context_warned(&owl.test, "further .anim files"));
    subject_close(&owl);
}

Test(model_limits, a_million_empty_chunks_and_a_huge_table_of_anim_ids)
{
    subject owl;
    subject_write(&owl, gen_full_model(274));
    gen_append(&owl.files.m2, "AFID\0\0\x40\0", 8);
    gen_append(&owl.files.m2, NULL, (4 << 20) + 8000000);
    cr_expect_eq(build_in_proportion(&owl)->triangle_count, 6);
    cr_expect_gt(owl.test.proceeds, 50, "a long file must leave chances to cancel");
    subject_close(&owl);
}
