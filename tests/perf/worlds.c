#include "worlds.h"

#include "generate/world.h"

#include <criterion/criterion.h>
#include <string.h>

temp_dir scratch;

void scratch_create(void)
{
    scratch = temp_dir_create();
}

void scratch_remove(void)
{
    temp_dir_remove(&scratch);
}

void scratch_generate(uint32_t cols, uint32_t rows)
{
    char error[256] = "";
    world_options options = {.seed = 1, .cols = cols, .rows = rows};
    cr_assert(world_generate(scratch.path, &options, error, sizeof error), "%s", error);
}

command_result succeeded(command_result result)
{
    cr_assert_eq(result.status, 0, "status %d: %s", result.status, result.err);
    return result;
}

void expect_refusal(command_result result, int status, const char *words)
{
    cr_expect_eq(result.status, status, "status %d for \"%s\": %s", result.status, words, result.err);
    cr_expect_str_empty(result.out);
    cr_expect_not_null(strstr(result.err, words), "no \"%s\" in: %s", words, result.err);
    command_free(&result);
}
