/* Real game files, which the project cannot ship. */
#ifndef TEST_CORPUS_H
#define TEST_CORPUS_H

#include <criterion/criterion.h>
#include <stdlib.h>

/* The folder that ROOST_CORPUS names. Without one, the calling test is skipped. */
static inline const char *corpus_or_skip(void)
{
    const char *folder = getenv("ROOST_CORPUS");
    if (!folder || !*folder)
        cr_skip_test("ROOST_CORPUS is not set");
    return folder;
}

#endif
