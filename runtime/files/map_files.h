/* Finds and reads the files of a map. When one is absent, the error lists the maps or tiles there are. */
#ifndef RST_MAP_FILES_H
#define RST_MAP_FILES_H

#include "files/files.h"

#include <roost/map.h>

#define RST_MAPS_FOLDER "world/maps"

/* Reads the end of a tile's normal path: "_COL_ROW.adt". */
bool rst_tile_place_read(const char *suffix, uint32_t *col, uint32_t *row);

/* The result is one block. */
roost_code rst_map_list_load(rst_files *files, const rst_context *context, roost_map_list **list);

/* `path` is "world/maps/NAME/NAME.wdt". Without that file, the tiles are those that the sources list, or
 * all of them when a source cannot list. */
roost_code rst_map_load(rst_files *files, const rst_context *context, const char *path, rst_map **map);

/* `path` is "world/maps/NAME/NAME_COL_ROW.adt"; a split tile's _obj0 file is followed. */
roost_code rst_tile_load(rst_files *files, const rst_context *context, const char *path,
                         roost_listing **listing);

/* Fails with ROOST_NOT_FOUND and the tiles there are, unless listing them fails. */
roost_code rst_tile_explain_absence(rst_files *files, const rst_context *context, const char *path);

/* Replaces the empty listing of the split tile `path` with that of its _obj0 file, if there is one.
 * A failure frees it. */
roost_code rst_tile_follow_split(rst_files *files, const rst_context *context, const char *path,
                                 roost_listing **listing);

roost_code rst_building_load(rst_files *files, const rst_context *context, const char *path,
                             rst_building **building);

#endif
