#include "files/map_files.h"

#include <roost/m2/checked.h>
#include <roost/m2/path.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_MAP_NAME_BYTES 131072U

typedef struct parse_job {
    const rst_context *context;
    void *result;
    bool is_split;
} parse_job;

/* What the sources hold of one map. */
typedef struct map_contents {
    char folder[ROOST_MAX_PATH]; /* "world/maps/NAME" */
    const char *name;
    uint64_t tiles[ROOST_MAP_SIDE];
    size_t file_count, tile_count;
    bool is_complete;
} map_contents;

/* The names of the maps there are, as they are gathered. */
typedef struct map_names {
    uint32_t count, text_size;
    bool is_full;
    uint32_t offsets[ROOST_MAX_MAPS]; /* into `text`, in order of name */
    char text[MOST_MAP_NAME_BYTES];
} map_names;

/* The end of an error's message: as many items as fit, and a count of the rest. */
typedef struct item_list {
    char text[600];
    size_t length, left_out;
} item_list;

static void add_item(item_list *list, const char *item)
{
    char printable[256];
    size_t length = strlen(roost_printable(printable, sizeof printable, item));
    if (list->left_out || list->length + length + sizeof " and 4096 more" + 1 > sizeof list->text)
        list->left_out++;
    else
        list->length += (size_t)sprintf(list->text + list->length, " %s", printable);
}

static const char *finish_list(item_list *list)
{
    if (list->left_out)
        (void)snprintf(list->text + list->length, sizeof list->text - list->length, " and %zu more",
                       list->left_out);
    return list->text;
}

/* Reads "_N" as tile names have it: decimal, without padding. Returns what follows, or NULL. */
static const char *parse_coordinate(const char *text, uint32_t *value)
{
    size_t digits = text && text[0] == '_' ? strspn(text + 1, "0123456789") : 0;
    if (digits == 0 || digits > 2 || (digits == 2 && text[1] == '0'))
        return NULL;
    *value = (uint32_t)strtoul(text + 1, NULL, 10);
    return *value < ROOST_MAP_SIDE ? text + 1 + digits : NULL;
}

bool rst_tile_place_read(const char *suffix, uint32_t *col, uint32_t *row)
{
    const char *rest = parse_coordinate(parse_coordinate(suffix, col), row);
    return rest && strcmp(rest, ".adt") == 0;
}

static bool add_tile(void *user, const char *path)
{
    map_contents *map = user;
    const char *file = path + strlen(map->folder) + 1;
    size_t length = strlen(map->name);
    uint32_t col;
    uint32_t row;
    map->file_count++;
    if (strncmp(file, map->name, length) == 0 && rst_tile_place_read(file + length, &col, &row)) {
        map->tiles[row] |= (uint64_t)1 << col;
        map->tile_count++;
    }
    return true;
}

/* `path` is that of a file in the map's folder. */
static roost_code list_map(rst_files *files, const rst_context *context, const char *path, map_contents *map)
{
    *map = (map_contents){.name = ""};
    roost_code code = rst_path_normalize(map->folder, path, context->error);
    char *end = strrchr(map->folder, '/');
    if (code || !end)
        return code;
    *end = '\0';
    const char *slash = strrchr(map->folder, '/');
    map->name = slash ? slash + 1 : map->folder;
    return rst_files_list_quietly(files, context, map->folder, add_tile, map, &map->is_complete);
}

/* Writes NAME if the path is "world/maps/NAME/NAME.wdt", or that of one of the map's tiles. */
static bool name_map(char name[ROOST_MAX_PATH], const char *path)
{
    const char *folder = path + sizeof RST_MAPS_FOLDER;
    size_t length = strcspn(folder, "/");
    if (!folder[length] || strncmp(folder + length + 1, folder, length) != 0)
        return false;
    (void)snprintf(name, ROOST_MAX_PATH, "%.*s", (int)length, folder);
    const char *suffix = folder + 2 * length + 1;
    return strcmp(suffix, ".wdt") == 0 || rst_tile_place_read(suffix, &(uint32_t){0}, &(uint32_t){0});
}

static bool add_map(void *user, const char *path)
{
    map_names *maps = user;
    char name[ROOST_MAX_PATH];
    if (!name_map(name, path))
        return true;
    uint32_t at = 0;
    for (uint32_t end = maps->count; at < end;) {
        uint32_t middle = (at + end) / 2;
        int order = strcmp(maps->text + maps->offsets[middle], name);
        if (order == 0)
            return true;
        if (order < 0)
            at = middle + 1;
        else
            end = middle;
    }
    uint32_t size = (uint32_t)strlen(name) + 1;
    maps->is_full = maps->count == ROOST_MAX_MAPS || size > sizeof maps->text - maps->text_size;
    if (maps->is_full)
        return false;
    memmove(maps->offsets + at + 1, maps->offsets + at, (maps->count++ - at) * sizeof *maps->offsets);
    maps->offsets[at] = maps->text_size;
    memcpy(maps->text + maps->text_size, name, size);
    maps->text_size += size;
    return true;
}

/* Whatever the result, the caller frees `maps`. */
static roost_code gather_maps(rst_files *files, const rst_context *context, const char *path,
                              map_names **maps, bool *is_complete)
{
    *maps = rst_checked_alloc(context, path, sizeof **maps);
    if (!*maps)
        return ROOST_NO_MEMORY;
    memset(*maps, 0, offsetof(map_names, offsets));
    return rst_files_list_quietly(files, context, RST_MAPS_FOLDER, add_map, *maps, is_complete);
}

static roost_code make_list(const rst_context *context, const map_names *maps, bool is_complete,
                            roost_map_list **list)
{
    if (maps->is_full)
        return rst_fail(context->error, ROOST_OVER_LIMIT,
                        RST_MAPS_FOLDER ": maps: over the limit of %u, or of %u bytes for their names",
                        ROOST_MAX_MAPS, MOST_MAP_NAME_BYTES);
    *list = rst_checked_alloc(context, RST_MAPS_FOLDER,
                              sizeof **list + maps->count * sizeof(char *) + maps->text_size);
    if (!*list)
        return ROOST_NO_MEMORY;
    const char **names = (const char **)(*list + 1);
    const char *text = memcpy(names + maps->count, maps->text, maps->text_size);
    for (uint32_t i = 0; i < maps->count; i++)
        names[i] = text + maps->offsets[i];
    **list = (roost_map_list){names, maps->count, is_complete};
    return ROOST_OK;
}

roost_code rst_map_list_load(rst_files *files, const rst_context *context, roost_map_list **list)
{
    *list = NULL;
    map_names *maps;
    bool is_complete;
    roost_code code = gather_maps(files, context, RST_MAPS_FOLDER, &maps, &is_complete);
    if (!code)
        code = make_list(context, maps, is_complete, list);
    context->free(context->user, maps);
    return code;
}

static roost_code explain_absent_map(rst_files *files, const rst_context *context, const char *path,
                                     const map_contents *map)
{
    map_names *maps;
    bool is_complete;
    roost_code code = gather_maps(files, context, path, &maps, &is_complete);
    item_list list = {0};
    for (size_t i = 0; !code && i < maps->count; i++)
        add_item(&list, maps->text + maps->offsets[i]);
    context->free(context->user, maps);
    if (code)
        return code;
    if (list.length)
        return rst_fail(context->error, ROOST_NOT_FOUND,
                        "%.200s: map: there is no \"%.100s\"; the maps are:%s", path, map->name,
                        finish_list(&list));
    if (!is_complete)
        return rst_fail(context->error, ROOST_NOT_FOUND, "%s: no such file", path);
    return rst_fail(
        context->error, ROOST_NOT_FOUND,
        "%.200s: map: there are no maps in %.500s; a data path is an archive, a game's Data folder or "
        "the folder that holds World/Maps",
        path, rst_files_name(files));
}

roost_code rst_tile_explain_absence(rst_files *files, const rst_context *context, const char *path)
{
    map_contents map;
    roost_code code = list_map(files, context, path, &map);
    if (code)
        return code;
    if (map.file_count == 0 && map.is_complete)
        return explain_absent_map(files, context, path, &map);
    item_list list = {0};
    for (int col = 0; col < ROOST_MAP_SIDE; col++) {
        for (int row = 0; row < ROOST_MAP_SIDE; row++) {
            char tile[24];
            if (map.tiles[row] >> col & 1 && snprintf(tile, sizeof tile, "%d,%d", col, row) > 0)
                add_item(&list, tile);
        }
    }
    if (list.length)
        return rst_fail(context->error, ROOST_NOT_FOUND, "%.300s: tile: no such file; the map's tiles are:%s",
                        path, finish_list(&list));
    return rst_fail(context->error, ROOST_NOT_FOUND, "%s: tile: no such file%s", path,
                    map.is_complete ? "; the map has no tiles" : "");
}

static roost_code parse_map(void *user, const rst_reader *file)
{
    const parse_job *job = user;
    return rst_wdt_read(job->context, file, job->result);
}

static roost_code parse_tile(void *user, const rst_reader *file)
{
    parse_job *job = user;
    return rst_adt_read(job->context, file, job->result, &job->is_split);
}

static roost_code parse_building(void *user, const rst_reader *file)
{
    const parse_job *job = user;
    return rst_wmo_read(job->context, file, job->result);
}

roost_code rst_map_load(rst_files *files, const rst_context *context, const char *path, rst_map **map)
{
    *map = NULL;
    roost_code code = rst_files_with(files, context, path, parse_map, &(parse_job){context, map, false});
    if (*map)
        (*map)->has_flags = true;
    if (code != ROOST_NOT_FOUND)
        return code;
    map_contents found;
    code = list_map(files, context, path, &found);
    if (code)
        return code;
    if (found.is_complete && found.file_count == 0)
        return explain_absent_map(files, context, path, &found);
    if (found.is_complete && found.tile_count == 0)
        return rst_fail(context->error, ROOST_NOT_FOUND, "%s: map: no such file, and no tiles beside it",
                        path);
    *map = rst_checked_alloc(context, path, sizeof **map);
    if (!*map)
        return ROOST_NO_MEMORY;
    **map = (rst_map){0};
    for (int row = 0; row < ROOST_MAP_SIDE; row++)
        (*map)->tiles[row] = found.is_complete ? found.tiles[row] : UINT64_MAX;
    return ROOST_OK;
}

roost_code rst_tile_follow_split(rst_files *files, const rst_context *context, const char *path,
                                 roost_listing **listing)
{
    const char *extension = strrchr(path, '.');
    char objects_path[ROOST_MAX_PATH + sizeof "_obj0.adt"];
    (void)snprintf(objects_path, sizeof objects_path, "%.*s_obj0.adt",
                   extension ? (int)(extension - path) : ROOST_MAX_PATH, path);
    roost_listing *objects = NULL;
    roost_code code =
        rst_files_with(files, context, objects_path, parse_tile, &(parse_job){context, &objects, false});
    if (code == ROOST_NOT_FOUND) {
        rst_note_cut(context, 2); /* both lists */
        return ROOST_OK;
    }
    context->free(context->user, *listing);
    *listing = objects;
    return code;
}

roost_code rst_tile_load(rst_files *files, const rst_context *context, const char *path,
                         roost_listing **listing)
{
    *listing = NULL;
    parse_job job = {context, listing, false};
    roost_code code = rst_files_with(files, context, path, parse_tile, &job);
    if (code == ROOST_NOT_FOUND)
        return rst_tile_explain_absence(files, context, path);
    return !code && job.is_split ? rst_tile_follow_split(files, context, path, listing) : code;
}

roost_code rst_building_load(rst_files *files, const rst_context *context, const char *path,
                             rst_building **building)
{
    *building = NULL;
    return rst_files_with(files, context, path, parse_building, &(parse_job){context, building, false});
}
