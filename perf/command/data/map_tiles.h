/* Which tiles a map has, by the files in its folder. */
#ifndef DATA_MAP_TILES_H
#define DATA_MAP_TILES_H

#include "flags/flags.h"
#include "game_data.h"

enum {
    MAP_TILES = ROOST_MAP_SIDE * ROOST_MAP_SIDE
};

/* Zero is empty. */
typedef struct map_tiles {
    bool has_tile[MAP_TILES]; /* at row * ROOST_MAP_SIDE + col */
} map_tiles;

/* Adds one of a roost_map's sets of tiles. */
void map_tiles_add_set(map_tiles *map, const uint64_t set[ROOST_MAP_SIDE]);

/* Adds the tiles whose files the data lists. Some archives list none. */
void map_tiles_add_files(map_tiles *map, game_data *data, const char *name);

/* Writes them row by row, and returns how many there are. */
size_t map_tiles_list(const map_tiles *map, tile_coord tiles[MAP_TILES]);

#endif
