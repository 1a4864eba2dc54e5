/* A source of the host's own. */
#include "fixture.h"

TestSuite(host_source, .init = stack_set_up, .fini = stack_tear_down, .timeout = 60);

/* Serves "own/a.m2". */
static struct {
    roost_code open_failure, read_failure;
    int open_files;
} host;

static roost_code open_file(void *user, const char *path, void **file, uint64_t *size, roost_error *error)
{
    if (host.open_failure) {
        memset(error->message, '\n', sizeof error->message); /* unprintable, and without an end */
        return host.open_failure;
    }
    if (strcmp(path, "own/a.m2") != 0)
        return ROOST_NOT_FOUND;
    host.open_files++;
    *file = user;
    *size = strlen(user);
    return ROOST_OK;
}

static roost_code read_file(void *user, void *file, uint64_t offset, void *buffer, size_t size,
                            roost_error *error)
{
    (void)user, (void)error;
    memcpy(buffer, (char *)file + offset, size);
    return host.read_failure;
}

static void close_file(void *user, void *file)
{
    host.open_files -= user == file;
}

static void list_files(void *user, const char *folder, roost_path_visitor visit, void *visitor_user)
{
    (void)user, (void)folder;
    static const char *const paths[] = {"Own\\A.m2", "../bad", NULL, "owner/b"};
    for (size_t i = 0; i < GEN_COUNT(paths); i++)
        visit(visitor_user, paths[i]);
}

static roost_source source = {sizeof source, "hosted", open_file, read_file, close_file, list_files};

static void open_over_folder(void)
{
    stack_put("d/own/a.m2", "on disk");
    stack_put("d/own/c.m2", "c");
    stack.source = &source;
    stack_open("d");
}

Test(host_source, is_asked_first_and_in_normal_form)
{
    open_over_folder();
    cr_assert_str_eq(stack_text("OWN\\A.MDX"), "hosted");
    cr_assert_str_eq(stack_text("own/c.m2"), "c");
    cr_assert_str_eq(stack_listing("own"), "own/a.m2 own/a.m2 own/c.m2 ");
    cr_assert_eq(host.open_files, 0);
}

Test(host_source, its_failures_are_relayed_as_text_and_hide_the_folder)
{
    open_over_folder();
    host.read_failure = ROOST_NO_MEMORY;
    expect_failure(stack_try("own/a.m2"), ROOST_IO_ERROR, stack.test.error, "the host's read: out of memory");
    host.open_failure = ROOST_CORRUPT;
    expect_failure(stack_try("own/a.m2"), ROOST_CORRUPT, stack.test.error, "a.m2: the host's open: \\x0A");
    cr_assert_eq(host.open_files, 0);
}

Test(host_source, one_that_cannot_list_may_hold_any_tile)
{
    source.list = NULL;
    stack.source = &source;
    stack_open(NULL);
    rst_map *map;
    cr_assert_eq(rst_map_load(stack.files, &stack.test.context, "world/maps/a/a.wdt", &map), ROOST_OK);
    cr_assert_eq(map->tiles[63], UINT64_MAX);
    stack.test.context.release(map);
    cr_assert_str_eq(stack_listing(""), "");
    cr_assert(test_context_warned(&stack.test, "the host's source: listing"));
}

Test(host_source, needs_open_and_read)
{
    source.read = NULL;
    expect_failure(rst_files_create(&stack.test.context, NULL, 0, &source, &stack.files), ROOST_INVALID,
                   stack.test.error, "roost_source: read");
}
