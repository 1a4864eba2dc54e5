/* What the tests of tiles, maps and buildings share. Each test is a process of its own. */
#ifndef TEST_WORLD_FIXTURE_H
#define TEST_WORLD_FIXTURE_H

#include "support/expect.h"
#include "support/parser_check.h"

#include <generate/map.h>

typedef struct world_fixture {
    test_context test;
    gen_bytes file;
    test_reader reader;
    bool is_split;
    roost_listing *listing;
    rst_map *map;
    rst_building *building;
    rst_grouping *grouping;
} world_fixture;

extern world_fixture world;

void world_set_up(void);
void world_tear_down(void); /* frees the results, and fails the test if anything else is left */

/* Takes the bytes, in place of the last. */
void world_use(gen_bytes file);

/* Each reads the file, and replaces its last result. */
roost_code world_read_tile(void);
roost_code world_read_map(void);
roost_code world_read_building(void);

/* Groups a listing whose one building path, if it has any, is the building last read. */
roost_code world_group(const roost_listing *listing, roost_up_axis up_axis);

/* The offset of a chunk's payload in the file. */
size_t world_payload(const char *tag);

/* Appends a chunk, of zeros if `payload` is NULL, and returns the offset of its payload. */
size_t world_append(const char *tag, const void *payload, size_t size);

/* Gives a chunk a tag that no reader knows. */
void world_hide(const char *tag);

void expect_near(const float *got, const float *wanted, size_t count);

#endif
