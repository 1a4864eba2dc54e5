/* Low meshes round the focus. Each is uploaded while it is in range, and shown while no tile's terrain is. */
#ifndef RST_HORIZON_H
#define RST_HORIZON_H

#include "assets/drawable.h"
#include "scene/tiles/tiles.h"

#include <roost/scheduler/viewpoint.h>

typedef struct rst_horizon_tile rst_horizon_tile;

typedef struct rst_horizon_view {
    rst_task task;
    rst_scene *scene;
    char wanted_map[RST_MAX_MAP_NAME + 1]; /* "" for none */
    char map[RST_MAX_MAP_NAME + 1];        /* the one that `file` and the tiles are of */
    rst_use file;
    bool is_stale;        /* it starts again */
    bool lacks_something; /* through a failure that may pass */
    rst_viewpoint view;
    rst_tile_set held;
    rst_tile_set outdated; /* those of them that are from before a reload of the file */
    rst_horizon_tile *tiles[ROOST_MAP_SIDE][ROOST_MAP_SIDE];
} rst_horizon_view;

/* Does nothing unless the host asks for the horizon. False when memory is refused. */
bool rst_horizon_init(rst_scene *scene);
/* These take a scene without a horizon, too. The position is in tiles. */
void rst_horizon_follow(rst_scene *scene, const char *map, const float position[2]);
/* After files were forgotten, or with more room: starts again if its file or a tile may turn out otherwise.
 */
void rst_horizon_retry(rst_scene *scene);
void rst_horizon_close(rst_scene *scene);

/* Starts a tile from the view's file. NULL when memory is refused. */
rst_horizon_tile *rst_horizon_tile_start(rst_horizon_view *view, rst_tile_coord at);
/* Has a tile that was just started leave `old` on show until it can take its place. Inside a step. */
void rst_horizon_tile_succeed(rst_horizon_tile *tile, rst_horizon_tile *old);
/* Shows or hides it, after terrain there was created or destroyed. Inside a step. */
void rst_horizon_tile_review(rst_horizon_tile *tile);
/* Hides it at once, and has it destroyed. Inside a step. */
void rst_horizon_tile_end(rst_horizon_tile *tile);

#endif
