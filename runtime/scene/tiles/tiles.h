/* Tiles as resources. */
#ifndef RST_TILES_H
#define RST_TILES_H

#include "scene/tile.h"

/* Checks a map's name and writes it in lower case. */
roost_code rst_map_name_read(char name[RST_MAX_MAP_NAME + 1], const char *given, roost_error *error);
/* The tile's file; with ROOST_NO_TILE, the map's. */
void rst_tile_path(char path[ROOST_MAX_PATH], const char *map, int32_t col, int32_t row);

/* Uses the tile, and starts it if it is new. False when memory is refused. */
bool rst_tile_acquire(rst_scene *scene, const roost_tile *wanted, rst_use *use, rst_task *waiter);
/* A new tile of the host's placements. It takes `copy`, which may be NULL, unless it fails. */
bool rst_tile_place(rst_scene *scene, const roost_tile *wanted, const roost_listing *listing, void *copy,
                    rst_use *use, rst_task *waiter);

/* The same for an overlay of `parent`. */
bool rst_tile_place_overlay(const rst_tile *parent, struct rst_overlay *overlay, const roost_listing *listing,
                            void *copy, rst_use *use, rst_task *waiter);

/* NULL for a resource that is no tile. */
const rst_tile *rst_tile_of(const rst_resource *resource);
/* The roost_content bits that are complete; 0 for a resource that is no tile. */
uint32_t rst_tile_complete_content(const rst_resource *resource);
/* NULL when memory is refused. See roost_get_world. */
const roost_world *rst_scene_world(rst_scene *scene, const char *map);
extern const struct rst_build_job_kind rst_model_colliders_job_kind, rst_building_colliders_job_kind;

/* Has a worker index what one of those two jobs stands for. False when memory is refused. */
bool rst_colliders_start(const rst_build_job *job, rst_use *use, rst_task *waiter);

/* Sets up a tile that has just been created. */
void rst_tile_init(rst_tile *tile, const roost_tile *wanted);
extern const rst_reloader rst_tile_reloader; /* see reload/successor.c */

/* The tile kind's job, and its steps of unloading. */
roost_code rst_tile_group(rst_work *work, rst_resource *resource);
bool rst_tile_unload(rst_resource *resource);

#endif
