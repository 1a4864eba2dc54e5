/* Files for the tests of inspect and check, written into `scratch`. */
#ifndef TEST_TOOLS_FIXTURES_H
#define TEST_TOOLS_FIXTURES_H

#include "perf/worlds.h"

#include <criterion/criterion.h>
#include <generate/blp.h>
#include <generate/m2.h>
#include <string.h>

#define IN_SCRATCH(name) temp_dir_path(&scratch, name).text

/* A terminal escape, a quote, a line break and a byte that is no UTF-8; and how they must be shown. */
#define HOSTILE "\033[2j\"\n\xFF"
#define HOSTILE_SHOWN "\\x1B[2j\"\\x0A\\xFF"

#define expect_words(text, words) cr_expect_not_null(strstr(text, words), "no \"%s\" in: %s", words, text)

static inline void save_model(const char *name, gen_model model)
{
    cr_assert(gen_m2_save(&model, scratch.path, name));
}

static inline void save_file(const char *name, gen_bytes bytes)
{
    cr_assert(gen_save_and_free(scratch.path, name, bytes));
}

static inline void save_texture(const char *name)
{
    save_file(name, gen_blp(&(gen_image){.encoding = GEN_DXT5, .width = 16, .height = 8}));
}

static inline int count_at(const cJSON *root, const char *path)
{
    return cJSON_GetArraySize(json_at(root, path));
}

#define check_json(...) command_run("check", "--json", __VA_ARGS__)

/* Hands the result on. */
static inline command_result with_totals(command_result result, int models, int failed, int warnings)
{
    cr_assert_eq(result.status, failed > 0, "status %d: %s%s", result.status, result.out, result.err);
    cr_expect_eq(json_number(result.json, "models"), models, "%s", result.out);
    cr_assert_eq(count_at(result.json, "failed"), failed, "%s", result.out);
    cr_assert_eq(count_at(result.json, "warnings"), warnings, "%s", result.out);
    return result;
}

static inline void expect_totals(command_result result, int models, int failed, int warnings)
{
    with_totals(result, models, failed, warnings);
    command_free(&result);
}

static inline void expect_point(const cJSON *root, const char *path, double x, double y, double z,
                                double within)
{
    const double expected[] = {x, y, z};
    for (int axis = 0; axis < 3; axis++) {
        double found = cJSON_GetNumberValue(cJSON_GetArrayItem(json_at(root, path), axis));
        cr_expect_float_eq(found, expected[axis], within, "%s[%d] is %g, not %g", path, axis, found,
                           expected[axis]);
    }
}

#endif
