#include "map_tiles.h"

#include <roost/compiler.h>

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void map_tiles_add_set(map_tiles *map, const uint64_t set[ROOST_MAP_SIDE])
{
    for (size_t i = 0; i < MAP_TILES; i++)
        map->has_tile[i] |= set[i / ROOST_MAP_SIDE] >> i % ROOST_MAP_SIDE & 1;
}

/* `prefix` is a tile's path up to its column. */
static void add_file(map_tiles *map, const char *prefix, const char *path)
{
    size_t length = strlen(prefix);
    if (strncasecmp(path, prefix, length) != 0 || !isdigit((unsigned char)path[length]))
        return;
    char *end = NULL;
    unsigned long col = strtoul(path + length, &end, 10);
    unsigned long row = *end == '_' ? strtoul(end + 1, &end, 10) : ULONG_MAX;
    bool is_tile = strcasecmp(end, ".adt") == 0 || strcasecmp(end, "_obj0.adt") == 0;
    if (is_tile && col < ROOST_MAP_SIDE && row < ROOST_MAP_SIDE)
        map->has_tile[row * ROOST_MAP_SIDE + col] = true;
}

void map_tiles_add_files(map_tiles *map, game_data *data, const char *name)
{
    char folder[ROOST_MAX_PATH];
    char prefix[2 * ROOST_MAX_PATH];
    (void)snprintf(folder, sizeof folder, "world/maps/%s", name);
    (void)snprintf(prefix, sizeof prefix, "%s/%s_", folder, name);
    names paths = {0};
    roost_error error;
    game_data_list(data, folder, ".adt", &paths, &error);
    for (size_t i = 0; i < paths.count; i++)
        add_file(map, prefix, paths.items[i]);
    names_free(&paths);
}

size_t map_tiles_list(const map_tiles *map, tile_coord tiles[MAP_TILES])
{
    size_t count = 0;
    for (int32_t i = 0; i < MAP_TILES; i++)
        if (map->has_tile[i])
            tiles[count++] = (tile_coord){i % ROOST_MAP_SIDE, i / ROOST_MAP_SIDE};
    return count;
}
