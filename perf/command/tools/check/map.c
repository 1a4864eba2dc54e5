#include "map.h"

#include "checker.h"
#include "data/map_tiles.h"
#include "files.h"
#include "models.h"

#include <ctype.h>
#include <stdio.h>

/* While tiles load, their models are refused. Each is then absent, so the tile's report names it. */
static roost_code refuse_models(void *user, const char *path, void **file, uint64_t *size, roost_error *error)
{
    (void)user, (void)error;
    *file = NULL;
    *size = 0;
    return has_extension(path, ".m2") ? ROOST_UNSUPPORTED : ROOST_NOT_FOUND;
}

static roost_code read_nothing(void *user, void *file, uint64_t offset, void *buffer, size_t size,
                               roost_error *error)
{
    (void)user, (void)file, (void)offset, (void)buffer, (void)size, (void)error;
    return ROOST_INVALID;
}

/* Without it, Roost could not tell that a map is absent, nor say which there are. */
static void list_nothing(void *user, const char *folder, roost_path_visitor visit, void *visitor_user)
{
    (void)user, (void)folder, (void)visit, (void)visitor_user;
}

static const roost_source without_models = {sizeof without_models, .open = refuse_models,
                                            .read = read_nothing, .list = list_nothing};

/* What the tiles' requests find, by game path. */
typedef struct map_files {
    names models;
    names tiles; /* that are there; or the WDT of a map that is one building */
} map_files;

static tile_coord tile_of(const check_task *task)
{
    return ((const tile_coord *)task->owner->files)[task->index];
}

static roost_code request_tile(check_task *task, roost_error *error)
{
    tile_coord tile = tile_of(task);
    const roost_tile_desc desc = {sizeof desc, task->owner->parsed->map, tile.col, tile.row, .user = task};
    return roost_request_tile(task->owner->streamer, &desc, NULL, error);
}

static void end_tile(check_task *task, const roost_event *event)
{
    checker *self = task->owner;
    map_files *files = self->user;
    const char *path = event->path ? event->path : self->parsed->map;
    /* Partial extractions lack tiles, so this is no failure. */
    if (event->code == ROOST_NOT_FOUND && !self->parsed->tile_count && tile_of(task).col != ROOST_NO_TILE) {
        char text[ROOST_MAX_PATH + 64];
        (void)snprintf(text, sizeof text, "%s: the map lists it, but there is no such file", path);
        checker_note(self, FOUND_WARNING, path, text);
    } else if (event->code != ROOST_OK) {
        checker_note(self, FOUND_FAILURE, path, event->message);
    }
    if (event->code == ROOST_OK || (event->code != ROOST_NOT_FOUND && has_extension(path, ".adt")))
        names_add(&files->tiles, path);
    for (uint32_t i = 0; event->report && i < event->report->absent_model_count; i++) {
        names_add(&files->models, event->report->absent_models[i]);
        checker_note(self, FOUND_USE, event->report->absent_models[i], path);
    }
}

/* A tile's own failure comes in its event, and models have their turn later. That leaves its buildings. */
static void note_error(checker *self, const roost_message *message)
{
    const char *path = message->path;
    if (!has_extension(path, ".m2") && !has_extension(path, ".adt") && !has_extension(path, ".wdt"))
        checker_note(self, FOUND_FAILURE, path, message->text);
}

static const check_kind tile_kind = {sizeof(check_task), request_tile, end_tile, note_error};

static void name_map_file(char path[2 * ROOST_MAX_PATH], const flags *parsed, const char *extension)
{
    (void)snprintf(path, (size_t)2 * ROOST_MAX_PATH, "world/maps/%s/%s%s", parsed->map, parsed->map,
                   extension);
    for (char *at = path; *at; at++)
        *at = (char)tolower((unsigned char)*at);
}

/* Those of the WDT and those in its folder. Where there are none, the one of a map without terrain, whose
 * request says what is wrong if that is not it. */
static size_t find_tiles(findings *found, const flags *parsed, tile_coord tiles[MAP_TILES])
{
    const roost_load_desc options = {sizeof options, &parsed->settings, .data_paths = parsed->data_paths,
                                     .data_path_count = parsed->data_path_count};
    char path[2 * ROOST_MAX_PATH];
    name_map_file(path, parsed, ".wdt");
    map_tiles map = {0};
    const roost_map *wdt;
    roost_error error;
    roost_code code = roost_load_map(path, &options, &wdt, &error);
    bool is_building = wdt && wdt->is_building;
    if (wdt)
        map_tiles_add_set(&map, wdt->listed_tiles);
    roost_free_map(wdt);
    game_data *data =
        game_data_open(parsed->data_paths, parsed->data_path_count, &options, &(roost_error){0});
    if (data)
        map_tiles_add_files(&map, data, parsed->map);
    game_data_close(data);

    size_t count = map_tiles_list(&map, tiles);
    if (count && code != ROOST_OK && code != ROOST_NOT_FOUND)
        findings_add(found, FOUND_FAILURE, "", path, error.message);
    if (count == 0 || (is_building && count < MAP_TILES))
        tiles[count++] = (tile_coord){ROOST_NO_TILE, ROOST_NO_TILE};
    return count;
}

static void check_contents(findings *found, const flags *parsed, names *tiles)
{
    if (tiles->count && wants_content(parsed, ROOST_CONTENT_HORIZON)) {
        char path[2 * ROOST_MAX_PATH];
        name_map_file(path, parsed, ".wdl");
        names_add(tiles, path);
    }
    names buildings = {0};
    check_world_files(found, parsed, NULL, tiles,
                      wants_content(parsed, ROOST_CONTENT_BUILDINGS) ? &buildings : NULL);
    names_unique(&buildings);
    found->buildings += buildings.count;
    check_world_files(found, parsed, NULL, &buildings, NULL);
    names_free(&buildings);
}

void check_map(findings *found, const flags *parsed)
{
    tile_coord all[MAP_TILES];
    const tile_coord *tiles = parsed->tile_count ? parsed->tiles : all;
    size_t count = parsed->tile_count ? parsed->tile_count : find_tiles(found, parsed, all);
    map_files files = {0};
    found->tiles += count;
    checker_run(&(checker){found, parsed, &tile_kind, tiles, count, .source = "",
                           .host_source = &without_models, .user = &files});
    if (parsed->content)
        check_contents(found, parsed, &files.tiles);
    names_unique(&files.models);
    if (wants_content(parsed, ROOST_CONTENT_MODELS))
        check_models(found, parsed, NULL, &files.models);
    names_free(&files.models);
    names_free(&files.tiles);
}
