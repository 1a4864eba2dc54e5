/* Whole buildings, as tests, sweeps and fuzzers build them. A broken promise aborts the process. */
#ifndef TEST_BUILDING_CHECK_H
#define TEST_BUILDING_CHECK_H

#include "parser_check.h"

#include <roost/m2/building_build.h>

/* Gives the bytes of a group, or none if it is missing. They need last only until the next call. */
typedef rst_bytes test_group_source(void *user, uint32_t index, const char *path);

/* Runs the three steps. A group that is bad is left missing, with its error in `test`. */
roost_code test_build_building(test_context *test, const char *path, rst_bytes root_file,
                               test_group_source *source, void *user, rst_building_options options,
                               const roost_building **building);

/* Follows every index, and confirms what roost/building.h promises. */
void test_check_building(const roost_building *building);

/* A camera with a square view of 90 degrees, which looks level along `heading`, in the game's axes. */
void test_view_projection(const float eye[3], float heading, float matrix[16]);

/* Its input is a root and then its groups, each starting at its MVER. */
extern const test_parser building_parser;

#endif
