#include "assets/world_files.h"

#include "files/map_files.h"
#include "resources/resources.h"

#include <roost/m2/terrain_build.h>

static roost_code load_listing(rst_work *work, rst_resource *resource)
{
    roost_listing *listing = NULL;
    roost_code code = rst_tile_load(work->files, &work->context, resource->path, &listing);
    resource->payload = listing;
    return code;
}

static roost_code load_map(rst_work *work, rst_resource *resource)
{
    rst_map *map = NULL;
    roost_code code = rst_map_load(work->files, &work->context, resource->path, &map);
    resource->payload = map;
    return code;
}

static roost_code load_doodads(rst_work *work, rst_resource *resource)
{
    rst_building *building = NULL;
    roost_code code = rst_building_load(work->files, &work->context, resource->path, &building);
    resource->payload = building;
    return code;
}

static roost_code load_horizon(rst_work *work, rst_resource *resource)
{
    rst_bytes file;
    rst_horizon *horizon = NULL;
    roost_code code = rst_files_read(work->files, &work->context, resource->path, &file);
    if (!code)
        code = rst_horizon_read(&work->context, resource->path, file, &horizon);
    work->context.free(work->context.user, file.data);
    resource->payload = horizon;
    return code;
}

#define WORLD_FILE                                                                                           \
    .size = sizeof(rst_resource), .is_file = true, .is_cached = true, .reloader = &rst_plain_reloader

const rst_resource_kind rst_listing_kind = {.name = "tile", .load = load_listing, WORLD_FILE};
const rst_resource_kind rst_map_kind = {.name = "map", .load = load_map, WORLD_FILE};
const rst_resource_kind rst_doodads_kind = {.name = "building", .load = load_doodads, WORLD_FILE};
const rst_resource_kind rst_silent_doodads_kind = {
    .name = "building", .load = load_doodads, .is_silent = true, WORLD_FILE};
const rst_resource_kind rst_horizon_kind = {.name = "horizon", .load = load_horizon, WORLD_FILE};
