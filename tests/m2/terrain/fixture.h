/* What the tests of terrain and water share. Each test is a process of its own. */
#ifndef TEST_TERRAIN_FIXTURE_H
#define TEST_TERRAIN_FIXTURE_H

#include "support/expect.h"
#include "support/terrain_check.h"

#include <generate/map.h>

#include <math.h>

typedef struct land_fixture {
    test_context test;
    gen_tile tile; /* rolling hills on tile 40,29, with 24 textures */
    gen_bytes root, tex;
    rst_tile_files files; /* its bytes are set by each build */
    rst_terrain_options options;
    roost_terrain *terrain;
    roost_liquid *liquid;
} land_fixture;

extern land_fixture land;

void land_set_up(void);
void land_tear_down(void); /* frees the results, and fails the test if anything else is left */

float land_hills(const void *user, double x, double y);

/* Each replaces the files. `paint` may be NULL. */
void land_write(void (*paint)(const void *user, gen_chunk *chunk));
void land_write_split(void (*paint)(const void *user, gen_chunk *chunk));
void land_load(const char *corpus_path);

/* Each replaces its last result, which keeps its blocks, and checks what it built. */
roost_code land_build(void);
roost_code land_build_water(void);

/* The offset in the root of the payload of the nth chunk or sub-chunk with a tag, counting from 0. */
size_t land_payload(const char *tag, uint32_t nth);

const roost_terrain_vertex *land_vertex(uint32_t chunk, uint32_t point);
const uint8_t *land_texel(uint32_t chunk, uint32_t row, uint32_t column);

/* The point so many cells south and east of the tile's corner, in the game's axes. */
void land_point(float point[3], double south, double east, float height);

/* Twice the area of the triangle that starts at index number `at`, along the normal of its front. */
void triangle_normal(const roost_mesh *mesh, size_t at, double normal[3]);

#define expect_warning(words) cr_expect(test_context_warned(&land.test, words), "no warning says %s", words)

#endif
