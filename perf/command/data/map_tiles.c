#include "map_tiles.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    CHUNK_HEAD = 8, /* a reversed tag, and the payload's size */
    MAIN_ENTRY = 8,
    MODF_RECORD = 64,
    TILE_EXISTS = 0x1
};

typedef struct chunk {
    size_t offset, size; /* of the payload; 0 when there is none */
    bool is_cut;
} chunk;

static chunk find_chunk(const gen_bytes *file, const char *reversed_tag)
{
    for (size_t at = 0; at + CHUNK_HEAD <= file->size;) {
        chunk found = {at + CHUNK_HEAD, gen_get_u32(file, at + 4), false};
        found.is_cut = found.size > file->size - found.offset;
        if (memcmp(file->data + at, reversed_tag, 4) == 0)
            return found;
        at = found.is_cut ? file->size : found.offset + found.size;
    }
    return (chunk){0};
}

/* In the form of Roost's own paths. */
static void name_building(map_tiles *map, const gen_bytes *wdt, chunk record, listfile *list)
{
    chunk name = find_chunk(wdt, "OMWM");
    uint32_t file_id = gen_get_u32(wdt, record.offset);
    if (name.size && !name.is_cut)
        (void)snprintf(map->building, sizeof map->building, "%.*s", (int)name.size,
                       (const char *)wdt->data + name.offset);
    else if (!listfile_resolve(list, file_id, map->building, sizeof map->building))
        (void)snprintf(map->building, sizeof map->building, "file-id/%u.wmo", file_id);
    for (char *at = map->building; *at; at++)
        *at = (char)(*at == '\\' ? '/' : tolower((unsigned char)*at));
}

roost_code map_tiles_add_wdt(map_tiles *map, const char *path, const gen_bytes *wdt, listfile *list,
                             roost_error *error)
{
    if (wdt->size < 4 || memcmp(wdt->data, "REVM", 4) != 0)
        return fail_with(error, ROOST_UNSUPPORTED, "%s: magic: it is %snot a map (WDT)", path,
                         wdt->size ? "" : "empty, ");
    chunk tiles = find_chunk(wdt, "NIAM");
    chunk building = find_chunk(wdt, "FDOM");
    if (tiles.size < (size_t)MAP_TILES * MAIN_ENTRY)
        return fail_with(error, ROOST_CORRUPT,
                         "%s: MAIN: it has %zu bytes, too few for 64 x 64 tiles: it is cut off, or not a map",
                         path, tiles.size);
    if (tiles.is_cut || building.is_cut)
        return fail_with(error, ROOST_CORRUPT, "%s: %s: cut off: the file ends after %zu bytes", path,
                         tiles.is_cut ? "MAIN" : "MODF", wdt->size);
    for (size_t i = 0; i < MAP_TILES; i++)
        map->has_tile[i] |= gen_get_u32(wdt, tiles.offset + i * MAIN_ENTRY) & TILE_EXISTS;
    if (building.size >= MODF_RECORD)
        name_building(map, wdt, building, list);
    return ROOST_OK;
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
