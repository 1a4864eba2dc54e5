/* The part of model_check that covers emitters. */
#ifndef TEST_EFFECTS_CHECK_H
#define TEST_EFFECTS_CHECK_H

#include <roost/effects.h>

/* Follows every index of a model's emitters, then runs them and looks at all that they write. Returns NULL,
 * or the first promise that is broken. */
const char *effects_check(const roost_model *model);

#endif
