/* What the tests of buildings share. Each test is a process of its own. */
#ifndef TEST_BUILDING_FIXTURE_H
#define TEST_BUILDING_FIXTURE_H

#include "support/building_check.h"
#include "support/expect.h"

#include <generate/building.h>

#include <math.h>

#define XYZ(x, y, z) ((const float[]){x, y, z})
#define ROOT_HEADER 20  /* MOHD's payload */
#define GROUP_HEADER 20 /* MOGP's */

typedef struct building_fixture {
    test_context test;
    rst_building_options options; /* at first, everything is kept */
    gen_rooms rooms;              /* at first, three */
    gen_bytes root, groups[GEN_MOST_ROOMS + 1];
    const roost_building *building;
} building_fixture;

extern building_fixture site;

void site_set_up(void);
void site_tear_down(void); /* frees the results, and fails the test if anything else is left */

/* Writes `rooms` to the files, in place of the last. */
void site_write(void);

/* Builds the files as "inn.wmo", in place of the last building, and checks it. An empty group is missing. */
roost_code site_try(void);
const roost_building *site_build(void); /* it must succeed */

/* Both of those. */
const roost_building *site_make(void);

/* The same for a root on disk, with its groups beside it. They must load without a warning. */
const roost_building *site_load_from(const char *data, const char *file);
const roost_building *site_load(const char *file); /* from the corpus */

/* The offset of the payload of a file's first chunk with some tag. */
size_t payload_of(const gen_bytes *file, const char *tag);

/* Appends a chunk of zeros, hides any earlier one with its tag, and returns the offset of its payload. */
size_t replace_chunk(gen_bytes *file, const char *tag, size_t size);

const roost_building_vertex *vertex_at(const roost_mesh *mesh, size_t index);

#define expect_close(got, wanted)                                                                            \
    cr_assert_float_eq(got, wanted, 0.002, "%g is not %g", (double)(got), (double)(wanted))

#define expect_rgba(got, ...)                                                                                \
    cr_assert_arr_eq(got, ((uint8_t[]){__VA_ARGS__}), 4, "it is %u, %u, %u, %u", (got)[0], (got)[1],         \
                     (got)[2], (got)[3])

#define expect_warning(words)                                                                                \
    cr_assert(test_context_warned(&site.test, words), "no warning has \"%s\"", words)

#endif
