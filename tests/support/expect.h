/* Checks a failure's code together with its words. */
#ifndef TEST_EXPECT_H
#define TEST_EXPECT_H

#include <roost/base.h>

#include <criterion/criterion.h>
#include <string.h>

/* `call` fails with `wanted`, and leaves in `error`, a roost_error, a message that contains `words`. */
#define expect_failure(call, wanted, error, words) check_failure(call, wanted, &(error), words, __LINE__)

static inline void check_failure(roost_code code, roost_code wanted, const roost_error *error,
                                 const char *words, int line)
{
    cr_assert(code == wanted && error->code == wanted && strstr(error->message, words),
              "line %d: wanted %s with \"%s\", and got %s: %s", line, roost_code_name(wanted), words,
              roost_code_name(code), error->message);
}

#endif
