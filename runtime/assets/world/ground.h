/* A tile's file, for a host that asks for terrain or water. One job reads it and builds all that it holds, so
 * that no tile's bytes wait in memory for another job. */
#ifndef RST_GROUND_H
#define RST_GROUND_H

#include "assets/drawable.h"
#include "files/tile_contents.h"

typedef struct rst_terrain_resource {
    rst_drawable drawable; /* uploads its mesh, and then its blend image */
    const roost_terrain *terrain;
} rst_terrain_resource;

typedef struct rst_water_resource {
    rst_drawable drawable;
    roost_liquid_asset asset;
} rst_water_resource;

/* It settles when it is read, with its listing or NULL as its payload. Its two parts then go on by
 * themselves. */
typedef struct rst_tile_file {
    rst_resource resource;
    rst_use uses[3]; /* its dependencies: the map and the parts */
    uint32_t col, row;
    rst_resource *terrain, *water; /* NULL for none */
    uint32_t failed_content;       /* roost_content bits */
} rst_tile_file;

struct rst_assets;

/* Uses the file, and starts it if it is new. False when memory is refused. */
bool rst_tile_file_acquire(struct rst_assets *assets, const char *path, const roost_tile *tile, rst_use *use,
                           rst_task *waiter);

/* These run on the tile file's worker, and give NULL when memory is refused. The part takes over the
 * contents' terrain or water once it is prepared, which cannot fail. Until then rst_part_free undoes it. */
rst_resource *rst_terrain_alloc(rst_work *work, const rst_tile_contents *contents);
rst_resource *rst_water_alloc(rst_work *work, const rst_tile_contents *contents);
void rst_terrain_prepare(rst_resource *part, const rst_tile_contents *contents);
void rst_water_prepare(rst_resource *part, const rst_tile_contents *contents);

#endif
