#include "fixture.h"

#include "support/require.h"

#include <stdio.h>

files_fixture stack;

void stack_set_up(void)
{
    test_context_init(&stack.test);
    stack.dir = temp_dir_create();
}

void stack_tear_down(void)
{
    rst_files_destroy(stack.files);
    temp_dir_remove(&stack.dir);
    REQUIRE(stack.test.live_blocks == 0);
}

void stack_open_list(const char *const *names)
{
    char texts[4][1024];
    const char *paths[4];
    size_t count = 0;
    for (; names[count]; count++) {
        (void)snprintf(texts[count], sizeof *texts, "%s/%s", stack.dir.path, names[count]);
        paths[count] = texts[count];
    }
    rst_files_destroy(stack.files);
    cr_assert_eq(rst_files_create(&stack.test.context, paths, count, stack.source, &stack.files), ROOST_OK);
}

void stack_put(const char *name, const char *text)
{
    temp_dir_write_text(&stack.dir, name, text);
}

static char last_text[sizeof stack.test.error.message];

roost_code stack_try(const char *path)
{
    rst_bytes bytes;
    roost_code code = rst_files_read(stack.files, &stack.test.context, path, &bytes);
    size_t size = bytes.size < sizeof last_text ? bytes.size : sizeof last_text - 1;
    if (size)
        memcpy(last_text, bytes.data, size);
    last_text[size] = '\0';
    stack.test.context.release(bytes.data);
    return code;
}

const char *stack_text(const char *path)
{
    return stack_try(path) ? stack.test.error.message : last_text;
}

static bool append_path(void *user, const char *path)
{
    char **end = user;
    *end = stpcpy(stpcpy(*end, path), " ");
    return *end < last_text + sizeof last_text - ROOST_MAX_PATH - 1;
}

const char *stack_listing(const char *folder)
{
    char *end = last_text;
    *end = '\0';
    roost_code code = rst_files_list(stack.files, &stack.test.context, folder, append_path, &end);
    return code ? stack.test.error.message : last_text;
}

static roost_code load_afresh(const char *data_path, roost_code (*load)(void), size_t refused,
                              size_t cancelled)
{
    test_context *test = &stack.test;
    stack_open(data_path);
    test->allocations = test->proceeds = 0;
    test->fail_allocation = refused;
    test->cancel_at = cancelled;
    roost_code code = load();
    test->fail_allocation = test->cancel_at = 0;
    return code;
}

void stack_sweep(const char *data_path, roost_code (*load)(void))
{
    roost_code usual = load_afresh(data_path, load, 0, 0);
    size_t allocations = stack.test.allocations;
    size_t proceeds = stack.test.proceeds;
    cr_assert(allocations > 0 && proceeds > 0);
    for (size_t nth = 1; nth <= allocations; nth++) {
        expect_failure(load_afresh(data_path, load, nth, 0), ROOST_NO_MEMORY, stack.test.error, "memory");
        cr_assert_eq(load(), usual, "a refusal was remembered: %s", stack.test.error.message);
    }
    for (size_t nth = 1; nth <= proceeds; nth++) {
        expect_failure(load_afresh(data_path, load, 0, nth), ROOST_CANCELLED, stack.test.error, "cancelled");
        cr_assert_eq(load(), usual, "a cancellation was remembered: %s", stack.test.error.message);
    }
}
