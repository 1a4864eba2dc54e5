/* An assertion for where Criterion's will not do: in code that fuzzers share, and in a test's teardown, whose
 * failed cr_assert still lets the run pass. */
#ifndef TEST_REQUIRE_H
#define TEST_REQUIRE_H

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : test_give_up(__FILE__, __LINE__, #condition))

static inline _Noreturn void test_give_up(const char *file, int line, const char *condition)
{
    (void)fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

#endif
