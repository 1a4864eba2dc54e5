/* A planted leak, in a test whose assertion holds. */
#include <criterion/criterion.h>
#include <stdlib.h>

static void *volatile forgotten;

Test(canary, leaks, .timeout = 60)
{
    /* Many, since a stale register may still point to the last. */
    for (int i = 0; i < 64; i++)
        forgotten = malloc(100);
    cr_assert_not_null(forgotten);
}
