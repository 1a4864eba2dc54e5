/* What terrain, liquids and the horizon promise, whatever bytes they were built from. A broken promise aborts
 * the process. */
#ifndef TEST_TERRAIN_CHECK_H
#define TEST_TERRAIN_CHECK_H

#include "parser_check.h"

#include <roost/m2/terrain_build.h>

void terrain_check(const roost_terrain *terrain, const roost_mesh *mesh, const roost_texture *blend);
void liquid_check(const roost_liquid *liquid, const roost_mesh *mesh);

/* The position of the vertex that index number `at` names, in a mesh of any kind. */
const float *mesh_corner(const roost_mesh *mesh, size_t at);

/* The terrain parser takes a root, and from a second MVER on its _tex0 file. */
extern const test_parser terrain_parser, water_parser, wdl_parser;

#endif
