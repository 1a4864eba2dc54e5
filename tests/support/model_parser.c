#include "model_parser.h"

#include "model_check.h"

#include <roost/m2/model_build.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEM "sample"
#define SKIN_MARK "=skin="
#define ANIM_MARK "=anim="
#define MARK_SIZE 6
#define MOST_WARNINGS 16

static void refute(const char *fault)
{
    if (!fault)
        return;
    (void)fprintf(stderr, "model check failed: %s\n", fault);
    abort();
}

typedef struct companions {
    test_context *test;
    const gen_model_files *files;
} companions;

static roost_code fetch(void *user, const char *path, rst_bytes *file)
{
    const companions *from = user;
    const gen_bytes *bytes = strstr(path, ".anim") ? &from->files->anims[0].bytes : &from->files->skin;
    test_fetcher fetcher = {.test = from->test,
                            .files = &(test_file){path, bytes->data, bytes->size},
                            .file_count = bytes->data != NULL};
    return test_fetch(&fetcher, path, file);
}

static roost_code use(test_context *test, const roost_model *model, const roost_mesh *mesh,
                      const rst_fetcher *fetcher)
{
    refute(rst_model_size(model) <= test->live_bytes ? NULL : "it claims more memory than it holds");
    refute(model_check(model, mesh));
    if (!rst_model_has_anim_files(model))
        return ROOST_OK;
    rst_model_want_all_anim_files(model);
    roost_code code = rst_model_load_anim_files(&test->context, model, fetcher);
    refute(model_check(model, NULL));
    return code;
}

roost_code model_try(test_context *test, const gen_model_files *files)
{
    /* The settings come from the input, so that a failure replays. */
    unsigned choice = 0;
    for (size_t i = 0; i < files->m2.size && i < 1024; i++)
        choice += files->m2.data[i];
    rst_model_options options = {.up_axis = choice & 1 ? ROOST_UP_Y : ROOST_UP_Z,
                                 .winding = choice & 2 ? ROOST_WINDING_CW : ROOST_WINDING_CCW,
                                 .keep_mesh = choice & 4,
                                 .read_emitters = true};
    rst_fetcher fetcher = {&(companions){test, files}, fetch};
    roost_model *model;
    roost_mesh *mesh;
    roost_code code =
        rst_model_build(&test->context, STEM ".m2", test_context_copy(test, files->m2.data, files->m2.size),
                        &fetcher, &options, &model, &mesh);
    if (code == ROOST_OK)
        code = use(test, model, mesh, &fetcher);
    test->context.release(options.keep_mesh ? NULL : mesh);
    roost_model_release(model);

    refute(test->live_blocks ? "blocks are left" : NULL);
    refute(test->warning_count > MOST_WARNINGS ? "a flood of warnings" : NULL);
    refute(code && test->error.code != code ? "the error has another code" : NULL);
    refute(code && !strcasestr(test->error.message, STEM) && !strcasestr(test->error.message, "resolved")
               ? "the error names no file"
               : NULL);
    return code;
}

/* Takes what follows the mark off the end of `from`. */
static gen_bytes split_at(gen_bytes *from, const char *mark)
{
    uint8_t *at = from->size ? memmem(from->data, from->size, mark, MARK_SIZE) : NULL;
    if (!at)
        return (gen_bytes){0};
    gen_bytes rest = {.data = at + MARK_SIZE, .size = from->size - (size_t)(at - from->data) - MARK_SIZE};
    from->size = (size_t)(at - from->data);
    return rest;
}

static roost_code check_bundle(test_context *test, const uint8_t *data, size_t size)
{
    gen_model_files files = {.m2 = {.data = (uint8_t *)data, .size = size}};
    files.anims[0].bytes = split_at(&files.m2, ANIM_MARK);
    files.skin = split_at(&files.m2, SKIN_MARK);
    roost_code code = model_try(test, &files);
    return code == ROOST_INCOMPLETE ? ROOST_CORRUPT : code; /* a bundle without its skin is a cut-off one */
}

static gen_bytes sample_bundle(uint32_t number)
{
    static const uint32_t versions[] = {256, 260, 264, 265, 274};
    if (number >= 3 * GEN_COUNT(versions))
        return (gen_bytes){0};
    uint32_t version = versions[number / 3];
    gen_model model = number % 3 == 2 ? gen_effects_model(version)
                      : number % 3    ? gen_full_model(version)
                                      : gen_animated_model(version, "a.blp", 1);
    gen_model_files files = gen_m2(&model);
    gen_bytes bundle = {0};
    gen_append(&bundle, files.m2.data, files.m2.size);
    gen_append(&bundle, SKIN_MARK, MARK_SIZE);
    gen_append(&bundle, files.skin.data, files.skin.size);
    gen_append(&bundle, ANIM_MARK, MARK_SIZE);
    gen_append(&bundle, files.anims[0].bytes.data, files.anims[0].bytes.size);
    gen_model_files_free(&files);
    return bundle;
}

const test_parser model_parser = {"model", check_bundle, sample_bundle};
