/* What fails names file, field and cause; a bad optional part costs only that part. */
#include "subject.h"

#include <math.h>
#include <string.h>

TestSuite(model_bad_input, .timeout = 120);

Test(model_bad_input, other_files_are_called_what_they_are)
{
    static const struct {
        const char *start;
        size_t size;
        roost_code code;
        const char *text;
    } cases[] = {
        {"", 0, ROOST_CORRUPT, "pets/owl.m2: header: the file is empty"},
        {"MD2", 3, ROOST_CORRUPT, "header: the file is cut off at 3 bytes"},
        {"PTCH", 400, ROOST_UNSUPPORTED, "magic: it is an archive's patch delta (PTCH)"},
        {"MDLX", 400, ROOST_UNSUPPORTED, "a Warcraft III model"},
        {"BLP1", 400, ROOST_UNSUPPORTED, "a BLP1 texture"},
        {"SKIN", 400, ROOST_UNSUPPORTED, "a .skin file"},
        {"<!DOCTYPE html>", 400, ROOST_UNSUPPORTED, "not an M2 model: it starts 3C 21 44 4F"},
        {"MD20", 400, ROOST_UNSUPPORTED, "version: 0 is not one of 256 to 274"},
        {"MD20\xFF", 400, ROOST_UNSUPPORTED, "version: 255 "},
        {"MD20\x13\x01", 400, ROOST_UNSUPPORTED, "version: 275 "},
        {"MD20\x08\x01", 303, ROOST_CORRUPT, "header: the file is cut off at 303 of its 304 bytes"},
        {"MD21\x40", 400, ROOST_CORRUPT, "MD21 chunk: it does not hold an MD20 model"},
        {"MD21\x40", 40, ROOST_CORRUPT, "MD21 chunk: 64 bytes run past the end"},
    };
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        subject owl;
        subject_write(&owl, gen_full_model(264));
        memset(owl.files.m2.data, 0, owl.files.m2.size);
        memcpy(owl.files.m2.data, cases[i].start, strlen(cases[i].start));
        owl.files.m2.size = cases[i].size;
        subject_expect_failure(&owl, cases[i].code, cases[i].text);
    }
}

Test(model_bad_input, chunks_come_in_any_order_and_a_cut_one_is_skipped)
{
    subject owl;
    subject_write(&owl, gen_full_model(274));
    gen_bytes file = {0};
    gen_append(&file, "LDV1\x01\0\0\0x", 9); /* which also leaves every record unaligned */
    gen_append(&file, owl.files.m2.data, owl.files.m2.size);
    gen_append(&file, "EXP2\x09\0\0\0x", 9);
    gen_bytes_free(&owl.files.m2);
    owl.files.m2 = file;
    subject_expect_warning(&owl, "chunks: the one at offset");
}

Test(model_bad_input, a_needed_array_outside_the_file_fails_by_name)
{
    static const struct {
        bool is_in_skin;
        size_t field;
        const char *text;
    } cases[] = {
        {false, AT_SEQUENCES, "owl.m2: sequences: 5 at offset 4294967280 run past the end"},
        {false, AT_BONES, "owl.m2: bones: "},
        {false, AT_VERTICES, "owl.m2: vertices: "},
        {false, AT_TEXTURES, "owl.m2: textures: "},
        {false, AT_MATERIALS, "owl.m2: materials: "},
        {false, AT_TEXTURE_LOOKUP, "owl.m2: texture lookup: "},
        {true, AT_SKIN_MAP, "owl00.skin: vertex map: "},
        {true, AT_SKIN_INDICES, "owl00.skin: indices: "},
        {true, AT_SKIN_SUBMESHES, "owl00.skin: submeshes: "},
        {true, AT_SKIN_BATCHES, "owl00.skin: batches: "},
    };
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        subject owl;
        subject_write(&owl, gen_full_model(264));
        gen_set_u32(cases[i].is_in_skin ? &owl.files.skin : &owl.files.m2, cases[i].field + 4, 0xFFFFFFF0);
        subject_expect_failure(&owl, ROOST_CORRUPT, cases[i].text);
    }
}

Test(model_bad_input, a_bad_skin_fails_by_name)
{
    subject owl;
    gen_bytes *skin = &owl.files.skin;
    subject_write(&owl, gen_full_model(264));
    gen_set_u16(skin, records_at(skin, AT_SKIN_INDICES) + 4, 10);
    subject_expect_failure(&owl, ROOST_CORRUPT, "owl00.skin: indices: 10 is not among the skin's 10");
    subject_write(&owl, gen_full_model(264));
    gen_set_u16(skin, records_at(skin, AT_SKIN_MAP), 10);
    subject_expect_failure(&owl, ROOST_CORRUPT, "owl00.skin: vertex map: 10 is not among the model's 10");
    subject_write(&owl, gen_full_model(264));
    skin->data[0] = 'X';
    subject_expect_failure(&owl, ROOST_CORRUPT, "owl00.skin: magic: ");
    subject_write(&owl, gen_full_model(264));
    skin->size = 47;
    subject_expect_failure(&owl, ROOST_CORRUPT, "owl00.skin: header: ");
    subject_write(&owl, gen_full_model(256));
    gen_set_u32(&owl.files.m2, 0x4C, 0);
    subject_expect_failure(&owl, ROOST_CORRUPT, "owl.m2: skin profiles: ");
}

static uint32_t count_fittings(const roost_model *model)
{
    return model->attachment_count + model->event_count + model->light_count + model->camera_count +
           model->ribbon_count + model->particle_count + model->collision.triangle_count;
}

Test(model_bad_input, an_optional_array_outside_the_file_costs_only_itself)
{
    static const struct {
        size_t field;
        const char *text;
        uint32_t lost;
    } cases[] = {
        {AT_GLOBAL_SEQUENCES, "owl.m2: global sequences: ", 0},
        {AT_COLORS, "colours: ", 0},
        {AT_WEIGHTS, "texture weights: ", 0},
        {AT_TRANSFORMS, "texture transforms: ", 0},
        {AT_BONE_LOOKUP, "bone lookup: ", 0},
        {AT_COLLISION_INDICES, "collision indices: ", 4},
        {AT_COLLISION_POSITIONS, "collision positions: ", 4},
        {AT_COLLISION_NORMALS, "collision normals: ", 0},
        {AT_ATTACHMENTS, "attachments: ", 1},
        {AT_EVENTS, "events: ", 1},
        {AT_LIGHTS, "lights: ", 1},
        {AT_CAMERAS, "cameras: ", 1},
        {AT_RIBBONS, "ribbon emitters: ", 1},
        {AT_PARTICLES, "particle emitters: ", 2},
    };
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        subject owl;
        subject_write(&owl, gen_full_model(264));
        gen_set_u32(&owl.files.m2, cases[i].field + 4, (uint32_t)owl.files.m2.size - 1);
        const roost_model *model = subject_model(&owl);
        cr_expect(test_context_warned(&owl.test, cases[i].text), "%s", cases[i].text);
        cr_expect_eq(count_fittings(model), 11 - cases[i].lost, "%s", cases[i].text);
        cr_expect(model->triangle_count == 6 && model->draw_count == 3 && model->bone_count == 4);
        subject_close(&owl);
    }
}

Test(model_bad_input, a_bad_field_of_a_record_is_a_warning)
{
    static const struct {
        bool is_in_skin;
        size_t field, offset;
        const char *text;
    } cases[] = {
        {false, AT_BONES, 0x08, "bone parents: that of bone 0 does not exist"},
        {false, AT_BONES, 0x12, "global sequences: a track names number 65520 of 2"},
        {false, AT_BONES, 0x1A, "tracks: one runs past the end"},
        {false, AT_SEQUENCES, 4 * 64 + 0x3E, "sequence aliases: those of number 4 lead nowhere"},
        {false, AT_TEXTURES, 0x0E, "texture names: that of slot 0 runs past the end"},
        {false, AT_MATERIALS, 0x02, "materials: number 0 is missing or has an unknown blend mode"},
        {false, AT_TEXTURE_LOOKUP, 0x02, "texture lookup: a batch names a texture that does not exist"},
        {false, AT_COLLISION_INDICES, 0, "collision mesh: "},
        {false, AT_COLLISION_POSITIONS, 0x02, "collision mesh: "},
        {true, AT_SKIN_SUBMESHES, 0x08, "submeshes: number 0 is left empty"},
        {true, AT_SKIN_BATCHES, 0x04, "batches: number 0 names a submesh that does not exist"},
        {true, AT_SKIN_BATCHES, 0x0A, "materials: number 65520 is missing"},
        {true, AT_SKIN_BATCHES, 0x10, "texture lookup: "},
    };
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        subject owl;
        subject_write(&owl, gen_full_model(264));
        gen_bytes *file = cases[i].is_in_skin ? &owl.files.skin : &owl.files.m2;
        gen_set_u16(file, records_at(file, cases[i].field) + cases[i].offset, 0xFFF0);
        subject_expect_warning(&owl, cases[i].text);
    }
}

Test(model_bad_input, keys_outside_the_file_are_left_out)
{
    subject owl;
    subject_write(&owl, gen_full_model(264));
    gen_bytes *file = &owl.files.m2;
    gen_set_u32(file, records_at(file, records_at(file, AT_BONES) + 0x14) + 4, (uint32_t)file->size - 4);
    subject_expect_warning(&owl, "keys: some run past the end");
}

Test(model_bad_input, rings_of_parents_and_aliases_are_cut)
{
    FOR_EACH_VERSION(version)
    {
        gen_model description = gen_static_model(version, "a.blp", 1);
        SET_LIST(description.bones,
                 GEN_ITEMS(gen_bone, {.parent = GEN_REF(1)}, {.parent = GEN_REF(0)}, {.parent = GEN_REF(2)}));
        SET_LIST(description.sequences,
                 GEN_ITEMS(gen_sequence, {.alias_of = GEN_REF(1)}, {.id = 1, .alias_of = GEN_REF(0)}));
        subject owl;
        subject_write(&owl, description);
        const roost_bone *bones = subject_model(&owl)->bones;
        cr_assert(bones[0].parent == 1 && bones[1].parent == ROOST_NONE && bones[2].parent == ROOST_NONE);
        cr_assert(test_context_warned(&owl.test, "bone parents: they form a ring"));
        cr_assert(test_context_warned(&owl.test, "sequence aliases: "));
        subject_close(&owl);
    }
}

Test(model_bad_input, text_from_the_file_stays_harmless)
{
    gen_model description = gen_static_model(264, "..\\..\\secret.blp", 1);
    SET_LIST(description.events,
             GEN_ITEMS(gen_event, {.tag = "\x1B[\xFFm", .bone = 9, .position = {NAN, 2}}));
    subject owl;
    subject_write(&owl, description);
    const roost_model *model = subject_model(&owl);
    cr_expect_str_eq(model->textures->path, "");
    cr_expect(test_context_warned(&owl.test, "texture names: that of slot 0 is unusable"));
    cr_expect_str_eq(model->events->tag, "?[?m");
    cr_expect_eq(model->events->bone, ROOST_NONE);
    EXPECT_FLOATS(model->events->position, 0, 2, 0);
    subject_close(&owl);
}

Test(model_bad_input, a_texture_name_that_outgrew_its_count_is_read_whole)
{
    subject owl;
    subject_write(&owl, gen_static_model(264, "feathers_dark.blp", 1));
    gen_set_u32(&owl.files.m2, gen_get_u32(&owl.files.m2, AT_TEXTURES + 4) + 8, 8);
    cr_expect_str_eq(subject_model(&owl)->textures->path, "feathers_dark.blp");
    subject_close(&owl);
}
