/* Game paths, and the text of messages. */
#include "support/expect.h"

#include <generate/bytes.h>
#include <roost/m2/context.h>
#include <roost/m2/path.h>

TestSuite(text, .timeout = 60);

Test(text, every_spelling_of_a_path_has_one_normal_form)
{
    static const char *const cases[][2] = {{"World\\Azeroth\\Tree.M2", "world/azeroth/tree.m2"},
                                           {"./a//b\\\\./c.blp", "a/b/c.blp"},
                                           {"A B\\Chair.MDX", "a b/chair.m2"},
                                           {"lamp.mdl", "lamp.m2"},
                                           {"old.mdx/..a/b../", "old.mdx/..a/b.."},
                                           {"Forêt/É.m2", "forêt/É.m2"}};
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        char normal[ROOST_MAX_PATH];
        cr_assert_eq(rst_path_normalize(normal, cases[i][0], NULL), ROOST_OK);
        cr_assert_str_eq(normal, cases[i][1]);
    }
}

Test(text, a_path_that_could_leave_the_root_is_refused)
{
    static const char *const cases[][2] = {
        {"..", "\"..\""},    {"a\\..\\..\\b", "\"..\""}, {"a/..", "\"..\""},
        {"/a", "relative"},  {"\\\\a\\b", "relative"},   {"C:\\a", "relative"},
        {"", "it is empty"}, {"./.", "it is empty"},     {NULL, "NULL"}};
    char normal[ROOST_MAX_PATH];
    roost_error error;
    for (size_t i = 0; i < GEN_COUNT(cases); i++)
        expect_failure(rst_path_normalize(normal, cases[i][0], &error), ROOST_INVALID, error, cases[i][1]);
}

Test(text, path_length_is_limited)
{
    static char path[100000];
    char normal[ROOST_MAX_PATH];
    roost_error error;
    memset(path, 'a', ROOST_MAX_PATH - 1);
    cr_assert_eq(rst_path_normalize(normal, path, NULL), ROOST_OK);
    path[ROOST_MAX_PATH - 1] = 'a';
    expect_failure(rst_path_normalize(normal, path, &error), ROOST_OVER_LIMIT, error, "limit of 511 bytes");
    memset(path, 'a', sizeof path - 1);
    expect_failure(rst_path_normalize(normal, path, &error), ROOST_OVER_LIMIT, error, "limit of 511 bytes");
}

Test(text, bytes_that_are_not_text_are_escaped)
{
    static const char *const cases[][2] = {{"é世😀", "é世😀"},
                                           {"a\n\x1B[2J\x7F", "a\\x0A\\x1B[2J\\x7F"},
                                           {"\xE9t\xC3", "\\xE9t\\xC3"},
                                           {"\xC2\x9B\xC0\x80", "\\xC2\\x9B\\xC0\\x80"},
                                           {"\xED\xA0\x80", "\\xED\\xA0\\x80"},
                                           {"\xE2\x80\xA8", "\\xE2\\x80\\xA8"},
                                           {"\xF4\x90\x80\x80", "\\xF4\\x90\\x80\\x80"},
                                           {NULL, ""}};
    char out[64];
    for (size_t i = 0; i < GEN_COUNT(cases); i++)
        cr_assert_str_eq(roost_printable(out, sizeof out, cases[i][0]), cases[i][1]);
}

Test(text, a_cut_falls_between_characters)
{
    char out[5];
    cr_assert_str_eq(roost_printable(out, 5, "ab世"), "ab");
    cr_assert_str_eq(roost_printable(out, 5, "a\n"), "a");
    cr_assert_str_eq(roost_printable(out, 1, "a"), "");
}

Test(text, a_message_is_printable_and_may_quote_the_one_before)
{
    roost_error error;
    rst_fail(&error, ROOST_CORRUPT, "%s: bad", "a\nb");
    rst_fail(&error, ROOST_INVALID, "tile: %s", error.message);
    cr_assert_str_eq(error.message, "tile: a\\x0Ab: bad");
    cr_assert_eq(rst_fail(NULL, ROOST_CORRUPT, "unseen"), ROOST_CORRUPT);
}

Test(text, codes_and_the_release_have_names)
{
    for (int code = ROOST_OK; code <= ROOST_NEXT_FRAME; code++)
        cr_assert_str_neq(roost_code_name((roost_code)code), "unknown");
    cr_assert_str_eq(roost_code_name((roost_code)(ROOST_NEXT_FRAME + 1)), "unknown");
    cr_assert_eq(strtol(roost_version(), NULL, 10), ROOST_VERSION_MAJOR);
}
