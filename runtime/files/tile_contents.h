/* Reads a tile's file once, and builds all that is wanted of it. */
#ifndef RST_TILE_CONTENTS_H
#define RST_TILE_CONTENTS_H

#include "files/files.h"

#include <roost/m2/terrain_build.h>

typedef struct rst_tile_options {
    bool wants_listing, wants_terrain, wants_water;
    rst_terrain_options terrain;
    rst_liquid_options water;
    rst_tile_files facts; /* only what it says of the map and the place */
} rst_tile_options;

/* Each is NULL when it was not wanted, is not in the file, or is damaged. */
typedef struct rst_tile_contents {
    roost_listing *listing;
    roost_terrain *terrain;
    roost_mesh *terrain_mesh;
    roost_texture *blend;
    roost_liquid *water;
    roost_mesh *water_mesh;
    bool is_listing_damaged, is_terrain_damaged, is_water_damaged;
} rst_tile_contents;

/* The other files of a split tile are followed. A damaged part is a warning, unless no part is left. After a
 * failure the contents hold nothing. */
roost_code rst_tile_contents_load(rst_files *files, const rst_context *context, const char *path,
                                  const rst_tile_options *options, rst_tile_contents *contents);

/* The same, for a file that the caller has read. `name` is what `files` calls it, and `path` is for messages.
 */
roost_code rst_tile_contents_build(rst_files *files, const rst_context *context, const char *path,
                                   const char *name, rst_bytes root, const rst_tile_options *options,
                                   rst_tile_contents *contents);

/* For a caller that gives up on the thread that loaded them. */
void rst_tile_contents_free(const rst_context *context, const rst_tile_options *options,
                            rst_tile_contents *contents);

#endif
