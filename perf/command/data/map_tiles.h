/* Which tiles a map has, by its WDT and by the files in its folder. */
#ifndef DATA_MAP_TILES_H
#define DATA_MAP_TILES_H

#include "flags/flags.h"
#include "game_data.h"

enum {
    MAP_TILES = ROOST_MAP_SIDE * ROOST_MAP_SIDE
};

/* Zero is empty. */
typedef struct map_tiles {
    bool has_tile[MAP_TILES];      /* at row * ROOST_MAP_SIDE + col */
    char building[ROOST_MAX_PATH]; /* of a map that is one building; otherwise "" */
} map_tiles;

/* Adds what a WDT lists. `list` names a building's file id, and may be NULL. */
roost_code map_tiles_add_wdt(map_tiles *map, const char *path, const gen_bytes *wdt, listfile *list,
                             roost_error *error);

/* Adds the tiles whose files the data lists. Some archives list none. */
void map_tiles_add_files(map_tiles *map, game_data *data, const char *name);

/* Writes them row by row, and returns how many there are. */
size_t map_tiles_list(const map_tiles *map, tile_coord tiles[MAP_TILES]);

#endif
