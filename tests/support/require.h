/* An assertion for code that fuzzers share with tests, and so cannot use Criterion. */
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
