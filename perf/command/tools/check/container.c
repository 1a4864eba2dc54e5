#include "container.h"

#include "data/game_data.h"
#include "files.h"
#include "models.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* What to check, by game path. */
typedef struct contents {
    names models, tiles, buildings, horizons;
} contents;

/* In `pattern`, "#" stands for any digit. */
static bool matches(const char *text, const char *pattern)
{
    for (; *pattern; text++, pattern++)
        if (*pattern == '#' ? !isdigit((unsigned char)*text) : *text != *pattern)
            return false;
    return true;
}

/* Adds `path`, or the file that it is a part of. `parts` are patterns for how the name of a part ends. */
static void add_whole(names *wholes, const char *path, const char *const *parts, size_t part_count)
{
    size_t length = strlen(path);
    for (size_t i = 0; i < part_count; i++) {
        size_t end_length = strlen(parts[i]);
        if (length > end_length && matches(path + length - end_length, parts[i])) {
            char whole[ROOST_MAX_PATH];
            (void)snprintf(whole, sizeof whole, "%.*s%s", (int)(length - end_length), path,
                           strrchr(path, '.'));
            names_add(wholes, whole);
            return;
        }
    }
    names_add(wholes, path);
}

/* A root may be named like a group, but then has groups of its own. */
static bool has_groups(const names *all, const char *path)
{
    char first[ROOST_MAX_PATH + sizeof "_000"];
    (void)snprintf(first, sizeof first, "%.*s_000.wmo", (int)(strrchr(path, '.') - path), path);
    return names_contain(all, first);
}

/* A part stands for its whole, since a patch may replace only one group or one half of a tile. */
static void sort_file(contents *wanted, const flags *parsed, const names *all, const char *path)
{
    static const char *const tile_parts[] = {"_obj0.adt", "_obj1.adt", "_tex0.adt", "_tex1.adt", "_lod.adt"};
    static const char *const groups[] = {"_###.wmo", "_1###.wmo", "_2###.wmo", "_###_lod#.wmo"};
    if (has_extension(path, ".m2") && wants_content(parsed, ROOST_CONTENT_MODELS))
        names_add(&wanted->models, path);
    else if (has_extension(path, ".adt") &&
             wants_content(parsed, ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER))
        add_whole(&wanted->tiles, path, tile_parts, GEN_COUNT(tile_parts));
    else if (has_extension(path, ".wmo") && wants_content(parsed, ROOST_CONTENT_BUILDINGS))
        add_whole(&wanted->buildings, path, groups, has_groups(all, path) ? 0 : GEN_COUNT(groups));
    else if (has_extension(path, ".wdl") && wants_content(parsed, ROOST_CONTENT_HORIZON))
        names_add(&wanted->horizons, path);
}

static void check_listed(findings *found, const flags *parsed, const char *container, const names *all)
{
    contents wanted = {0};
    for (size_t i = 0; i < all->count; i++)
        sort_file(&wanted, parsed, all, all->items[i]);
    names_unique(&wanted.tiles);
    names_unique(&wanted.buildings);
    found->tiles += wanted.tiles.count;
    found->buildings += wanted.buildings.count;
    if (wanted.models.count + wanted.tiles.count + wanted.buildings.count + wanted.horizons.count == 0)
        findings_add(found, FOUND_WARNING, container, "",
                     parsed->content ? "it lists nothing that --content names" : "it lists no models");
    check_models(found, parsed, container, &wanted.models);
    names_free(&wanted.models);
    names *const others[] = {&wanted.tiles, &wanted.buildings, &wanted.horizons};
    for (size_t i = 0; i < GEN_COUNT(others); i++) {
        check_world_files(found, parsed, container, others[i], NULL);
        names_free(others[i]);
    }
}

typedef struct listing_notes {
    findings *found;
    const char *container;
} listing_notes;

static void note_warning(void *user, const roost_error *warning)
{
    const listing_notes *notes = user;
    findings_add_warning(notes->found, notes->container, "", warning->message);
}

void check_container(findings *found, const flags *parsed, const char *container)
{
    /* It is listed alone, so that the data paths' files stay out of it. */
    listing_notes notes = {found, container};
    const roost_load_desc options = {sizeof options, &parsed->settings, &notes, .on_warning = note_warning};
    names all = {0};
    roost_error error;
    game_data *data = game_data_open(&container, 1, &options, &error);
    bool is_listed =
        data && game_data_list(data, "", parsed->content ? NULL : ".m2", &all, &error) == ROOST_OK;
    game_data_close(data);
    names_unique(&all);
    if (is_listed)
        check_listed(found, parsed, container, &all);
    else
        findings_add(found, FOUND_FAILURE, "", container, error.message);
    names_free(&all);
}
