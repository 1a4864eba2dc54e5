/* Blocking loads of what a tile holds. */
#include "api/load/loader.h"
#include "files/companion.h"
#include "files/map_files.h"
#include "files/tile_contents.h"

#include <stdio.h>
#include <string.h>

typedef struct listing_read {
    rst_loader *loader;
    roost_listing *listing;
    bool is_split;
} listing_read;

static roost_code parse_listing(void *user, const rst_reader *file)
{
    listing_read *tile = user;
    return rst_adt_read(&tile->loader->context, file, &tile->listing, &tile->is_split);
}

static roost_code read_listing(listing_read *tile)
{
    rst_loader *self = tile->loader;
    roost_code code = self->is_on_disk
                          ? parse_listing(tile, &self->file.reader)
                          : rst_files_with(self->files, &self->context, self->path, parse_listing, tile);
    if (!code && tile->is_split)
        code = rst_loader_open_files(self);
    if (!code && tile->is_split)
        code = rst_tile_follow_split(self->files, &self->context, self->name, &tile->listing);
    if (code)
        rst_free(tile->listing);
    return code;
}

roost_code roost_load_listing(const char *file, const roost_load_desc *desc, const roost_listing **listing,
                              roost_error *error)
{
    rst_loader self;
    listing_read tile = {.loader = &self};
    roost_code code = rst_loader_start(&self, file, desc, listing);
    if (!code)
        code = read_listing(&tile);
    if (listing)
        *listing = code ? NULL : tile.listing;
    return rst_loader_finish(&self, code, error);
}

void roost_free_listing(const roost_listing *listing)
{
    rst_free((void *)listing);
}

/* Returns the "_COL_ROW.adt" that ends a tile's name, or NULL. */
static const char *read_place(const char *name, rst_tile_files *facts)
{
    for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_')) {
        facts->has_place = rst_tile_place_read(at, &facts->col, &facts->row);
        if (facts->has_place)
            return at;
    }
    return NULL;
}

typedef struct flags_read {
    const rst_context *context;
    rst_tile_files *facts;
} flags_read;

static roost_code parse_flags(void *user, const rst_reader *file)
{
    const flags_read *read = user;
    rst_map *map = NULL;
    roost_code code = rst_wdt_read(read->context, file, &map);
    read->facts->has_map_flags = map != NULL;
    read->facts->map_flags = map ? map->flags : 0;
    rst_free(map);
    return code;
}

/* Terrain can do without them, so a bad WDT is only a warning. */
static roost_code read_map_flags(rst_loader *self, const char *place, rst_tile_files *facts)
{
    char wdt[ROOST_MAX_PATH];
    (void)snprintf(wdt, sizeof wdt, "%.*s.wdt", (int)(place - self->name), self->name);
    roost_code code =
        rst_files_with(self->files, &self->context, wdt, parse_flags, &(flags_read){&self->context, facts});
    if (rst_may_pass(code))
        return code;
    if (code && code != ROOST_NOT_FOUND)
        self->context.warn(self, &self->error);
    return ROOST_OK;
}

/* The other files of a split tile have chunks of the same name as the root's, but no ground in them. */
static bool is_part_of_split(const rst_loader *self)
{
    char owner[ROOST_MAX_PATH];
    return rst_companion_owner(self->normal, owner) && strcmp(strrchr(owner, '.'), ".adt") == 0;
}

/* Builds the terrain, or else the water. */
static roost_code build_ground(rst_loader *self, bool wants_terrain, rst_tile_contents *contents)
{
    const roost_settings *settings = &self->settings;
    rst_tile_options options = {
        .wants_terrain = wants_terrain,
        .wants_water = !wants_terrain,
        .terrain = {settings->up_axis, settings->winding, .keep_queries = true, .keep_mesh = true,
                    .keep_blend = true},
        .water = {settings->up_axis, settings->winding, .keep_queries = true, .keep_mesh = true}};
    const char *place = read_place(self->name, &options.facts);
    rst_bytes root;
    roost_code code = rst_loader_read(self, &root);
    if (!code && wants_terrain)
        code = rst_loader_open_files(self);
    if (!code && wants_terrain && place)
        code = read_map_flags(self, place, &options.facts);
    if (!code && !is_part_of_split(self))
        code = rst_tile_contents_build(self->files, &self->context, self->path, self->name, root, &options,
                                       contents);
    rst_free(root.data);
    return code;
}

roost_code roost_load_terrain(const char *file, const roost_load_desc *desc, const roost_terrain **terrain,
                              roost_error *error)
{
    rst_loader self;
    rst_tile_contents contents = {0};
    roost_code code = rst_loader_start(&self, file, desc, terrain);
    if (!code)
        code = build_ground(&self, true, &contents);
    if (terrain)
        *terrain = contents.terrain;
    return rst_loader_finish(&self, code, error);
}

roost_code roost_load_water(const char *file, const roost_load_desc *desc, const roost_liquid **water,
                            roost_error *error)
{
    rst_loader self;
    rst_tile_contents contents = {0};
    roost_code code = rst_loader_start(&self, file, desc, water);
    if (!code)
        code = build_ground(&self, false, &contents);
    if (water)
        *water = contents.water;
    return rst_loader_finish(&self, code, error);
}
