#include "subject.h"

#include "support/model_check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool resolve_textures(void *user, uint32_t file_id, char path[ROOST_MAX_PATH])
{
    (void)user;
    return (file_id == 1001 || file_id == 1002) &&
           snprintf(path, ROOST_MAX_PATH, "Textures\\%s.BLP", file_id == 1001 ? "Base" : "Shine") > 0;
}

static roost_code fetch(void *user, const char *path, rst_bytes *file)
{
    subject *self = user;
    const gen_model_files *files = &self->files;
    char names[GEN_MAX_ANIMS][32];
    test_file served[1 + GEN_MAX_ANIMS] = {
        {self->skin_path ? self->skin_path : "pets/owl00.skin", files->skin.data, files->skin.size}};
    for (uint32_t i = 0; i < files->anim_count; i++) {
        const gen_anim_file *anim = &files->anims[i];
        (void)snprintf(names[i], sizeof names[i], "pets/owl%04d-%02d.anim", anim->id, anim->variation);
        served[1 + i] = (test_file){i == 0 && self->anim_path ? self->anim_path : names[i], anim->bytes.data,
                                    anim->bytes.size};
    }
    self->fetches++;
    test_fetcher fetcher = {
        .test = &self->test, .files = served, .file_count = 1 + files->anim_count, .failure = self->failure};
    return test_fetch(&fetcher, path, file);
}

void subject_write(subject *self, gen_model description)
{
    *self = (subject){.files = gen_m2(&description), .options.keep_mesh = true};
    test_context_init(&self->test);
    self->test.context.resolve = resolve_textures;
}

roost_code subject_build(subject *self)
{
    rst_bytes file = test_context_copy(&self->test, self->files.m2.data, self->files.m2.size);
    roost_mesh *mesh;
    return rst_model_build(&self->test.context, SUBJECT_PATH, file, &(rst_fetcher){self, fetch},
                           &self->options, &self->model, &mesh);
}

const roost_model *subject_model(subject *self)
{
    cr_assert_eq(subject_build(self), ROOST_OK, "%s", self->test.error.message);
    return self->model;
}

const roost_model *subject_open(subject *self, gen_model description)
{
    subject_write(self, description);
    rst_model_want_all_anim_files(subject_model(self));
    cr_assert_eq(subject_load_keys(self), ROOST_OK);
    cr_assert_eq(self->test.warning_count, 0, "%s", self->test.warnings[0].message);
    return self->model;
}

roost_code subject_load_keys(subject *self)
{
    return rst_model_load_anim_files(&self->test.context, self->model, &(rst_fetcher){self, fetch});
}

void subject_close(subject *self)
{
    const char *fault = self->model ? model_check(self->model, self->model->mesh) : NULL;
    cr_expect_null(fault, "%s", fault);
    cr_expect_eq(self->model ? rst_model_size(self->model) : 0, self->test.live_bytes);
    roost_model_release(self->model);
    gen_model_files_free(&self->files);
    cr_expect_eq(self->test.live_blocks, 0);
}

void subject_expect_failure(subject *self, roost_code code, const char *text)
{
    cr_assert_eq(subject_build(self), code, "expected \"%s\", got \"%s\"", text, self->test.error.message);
    cr_expect_null(self->model);
    cr_expect_not_null(strstr(self->test.error.message, text), "%s", self->test.error.message);
    subject_close(self);
}

void subject_expect_warning(subject *self, const char *text)
{
    subject_model(self);
    cr_expect(test_context_warned(&self->test, text), "no warning has \"%s\"", text);
    subject_close(self);
}

size_t replace_records(gen_bytes *file, size_t field, uint32_t count, size_t stride)
{
    size_t offset = gen_append(file, NULL, count * stride);
    gen_set_u32(file, field, count);
    gen_set_u32(file, field + 4, (uint32_t)offset);
    return offset;
}

void expect_floats(const float *actual, const float *expected, size_t count, const char *file, int line)
{
    for (size_t i = 0; i < count; i++)
        cr_assert(fabsf(actual[i] - expected[i]) < 0.001F, "%s:%d: element %zu is %g, not %g", file, line, i,
                  actual[i], expected[i]);
}
