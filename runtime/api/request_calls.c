/* The public request calls: each checks its description, and starts a request. */
#include "api/streamer.h"
#include "assets/host_job.h"
#include "assets/texture.h"
#include "assets/world/building.h"
#include "base/options.h"

#include <roost/m2/path.h>

#include <string.h>

/* Every call begins so: no handle yet, and the description in this release's struct. */
static roost_code begin(void *known, size_t size, const void *given, const char *type_name,
                        roost_request *handle, roost_error *error)
{
    if (handle)
        handle->id = 0;
    memset(known, 0, size);
    return rst_options_read(known, size, given, type_name, error);
}

static roost_code conclude(rst_request *request, bool has_begun, const char *path, roost_request *handle,
                           roost_error *error)
{
    if (!has_begun)
        return rst_request_abandon(request, path, error);
    rst_request_launch(request, handle);
    return ROOST_OK;
}

static bool is_on_map(int32_t coordinate)
{
    return coordinate >= 0 && coordinate < ROOST_MAP_SIDE;
}

roost_code roost_request_tile(roost_streamer *streamer, const roost_tile_desc *desc, roost_request *request,
                              roost_error *error)
{
    roost_tile_desc d;
    char map[RST_MAX_MAP_NAME + 1];
    rst_request *made;
    roost_code code = begin(&d, sizeof d, desc, "roost_tile_desc", request, error);
    if (code || (code = rst_map_name_read(map, d.map, error)))
        return code;
    if (!(is_on_map(d.col) && is_on_map(d.row)) && !(d.col == ROOST_NO_TILE && d.row == ROOST_NO_TILE))
        return rst_fail(error, ROOST_INVALID, "%s: tile %d,%d: the column and the row go from 0 to %d", map,
                        d.col, d.row, ROOST_MAP_SIDE - 1);
    if ((code = rst_request_create(&streamer->requests, map, d.priority, d.user, &made, error)))
        return code;
    roost_tile wanted = {.map = map, .col = d.col, .row = d.row, .user = d.user};
    return conclude(made, rst_tile_acquire(&streamer->scene, &wanted, &made->use, &made->task), map, request,
                    error);
}

static roost_code check_count(const char *field, uint32_t count, uint32_t limit, const void *array,
                              roost_error *error)
{
    if (count > limit)
        return rst_fail(error, ROOST_OVER_LIMIT, "placements: %s: %u is over the limit of %u", field, count,
                        limit);
    if (!count || array)
        return ROOST_OK;
    rst_fail(error, ROOST_INVALID, "placements: an array is NULL, but has a count");
    return ROOST_INVALID;
}

static roost_code check_placements(const roost_placements_desc *d, roost_error *error)
{
    roost_code code =
        check_count("placement_count", d->placement_count, ROOST_MAX_PLACEMENTS, d->placements, error);
    if (!code)
        code = check_count("model_path_count", d->model_path_count, ROOST_MAX_TILE_MODELS, d->model_paths,
                           error);
    if (!code)
        code = check_count("building_count", d->building_count, ROOST_MAX_PLACEMENTS, d->buildings, error);
    if (!code)
        code = check_count("building_path_count", d->building_path_count, ROOST_MAX_TILE_MODELS,
                           d->building_paths, error);
    return code;
}

/* A path that is too long is cut where it is still too long, so that it fails as it would have. */
static size_t kept_length(const char *path)
{
    return path ? strnlen(path, ROOST_MAX_PATH) : 0;
}

static size_t text_size(const char *const *paths, uint32_t count)
{
    size_t size = count;
    for (uint32_t i = 0; i < count; i++)
        size += kept_length(paths[i]);
    return size;
}

/* These two move their cursors past what they write. */
static const char *const *copy_paths(const char *const *paths, uint32_t count, char **arrays, char **text)
{
    const char **copy = (const char **)*arrays;
    for (uint32_t i = 0; i < count; i++) {
        size_t length = kept_length(paths[i]);
        copy[i] = paths[i] ? memcpy(*text, paths[i], length) : NULL;
        (*text)[length] = '\0';
        *text += length + 1;
    }
    *arrays += count * sizeof *copy;
    return copy;
}

static const roost_placement *copy_placements(const roost_placement *placements, uint32_t count,
                                              char **arrays)
{
    const roost_placement *copy = count ? memcpy(*arrays, placements, count * sizeof *placements) : NULL;
    *arrays += count * sizeof *placements;
    return copy;
}

/* Points the listing at a copy of itself, and returns that block. */
static void *copy_listing(rst_base *base, roost_listing *l)
{
    size_t arrays_size = ((size_t)l->placement_count + l->building_count) * sizeof(roost_placement) +
                         ((size_t)l->model_path_count + l->building_path_count) * sizeof(char *);
    char *block = rst_main_alloc(base, arrays_size + text_size(l->model_paths, l->model_path_count) +
                                           text_size(l->building_paths, l->building_path_count));
    if (!block)
        return NULL;
    char *arrays = block;
    char *text = block + arrays_size;
    l->placements = copy_placements(l->placements, l->placement_count, &arrays);
    l->buildings = copy_placements(l->buildings, l->building_count, &arrays);
    l->model_paths = copy_paths(l->model_paths, l->model_path_count, &arrays, &text);
    l->building_paths = copy_paths(l->building_paths, l->building_path_count, &arrays, &text);
    return block;
}

roost_code roost_request_placements(roost_streamer *streamer, const roost_placements_desc *desc,
                                    roost_request *request, roost_error *error)
{
    roost_placements_desc d;
    char map[RST_MAX_MAP_NAME + 1] = "";
    rst_request *made;
    roost_code code = begin(&d, sizeof d, desc, "roost_placements_desc", request, error);
    if (!code && d.map && *d.map)
        code = rst_map_name_read(map, d.map, error);
    if (code || (code = check_placements(&d, error)) ||
        (code = rst_request_create(&streamer->requests, "placements", d.priority, d.user, &made, error)))
        return code;
    roost_listing listing = {.model_paths = d.model_paths,
                             .placements = d.placements,
                             .model_path_count = d.model_path_count,
                             .placement_count = d.placement_count,
                             .building_paths = d.building_paths,
                             .buildings = d.buildings,
                             .building_path_count = d.building_path_count,
                             .building_count = d.building_count};
    roost_tile wanted = {.map = map, .col = ROOST_NO_TILE, .row = ROOST_NO_TILE, .user = d.user};
    void *copy = d.borrow ? NULL : copy_listing(&streamer->base, &listing);
    bool has_begun = (d.borrow || copy) &&
                     rst_tile_place(&streamer->scene, &wanted, &listing, copy, &made->use, &made->task);
    if (!has_begun)
        rst_free(copy);
    return conclude(made, has_begun, "placements", request, error);
}

/* What models, buildings and textures are asked for with. */
typedef struct asset_desc {
    const rst_resource_kind *kind;
    const char *path;
    int32_t priority;
    void *user;
    bool wants_all_sequences;
} asset_desc;

static roost_code request_asset(roost_streamer *streamer, const asset_desc *asset, roost_request *handle,
                                roost_error *error)
{
    char path[ROOST_MAX_PATH];
    rst_request *made;
    roost_code code = rst_path_normalize(path, asset->path, error);
    if (code ||
        (code = rst_request_create(&streamer->requests, path, asset->priority, asset->user, &made, error)))
        return code;
    made->wants_all_sequences = asset->wants_all_sequences;
    return conclude(made, rst_asset_acquire(&streamer->assets, asset->kind, path, &made->use, &made->task),
                    path, handle, error);
}

roost_code roost_request_model(roost_streamer *streamer, const roost_model_desc *desc, roost_request *request,
                               roost_error *error)
{
    roost_model_desc d;
    roost_code code = begin(&d, sizeof d, desc, "roost_model_desc", request, error);
    asset_desc asset = {&rst_model_kind, d.path, d.priority, d.user, d.all_sequences};
    return code ? code : request_asset(streamer, &asset, request, error);
}

roost_code roost_request_building(roost_streamer *streamer, const roost_building_desc *desc,
                                  roost_request *request, roost_error *error)
{
    roost_building_desc d;
    roost_code code = begin(&d, sizeof d, desc, "roost_building_desc", request, error);
    asset_desc asset = {&rst_building_kind, d.path, d.priority, d.user, false};
    return code ? code : request_asset(streamer, &asset, request, error);
}

roost_code roost_request_texture(roost_streamer *streamer, const roost_texture_desc *desc,
                                 roost_request *request, roost_error *error)
{
    roost_texture_desc d;
    roost_code code = begin(&d, sizeof d, desc, "roost_texture_desc", request, error);
    asset_desc asset = {d.pixels ? &rst_pixels_kind : &rst_texture_kind, d.path, d.priority, d.user, false};
    return code ? code : request_asset(streamer, &asset, request, error);
}

roost_code roost_request_job(roost_streamer *streamer, const roost_job_desc *desc, roost_request *request,
                             roost_error *error)
{
    roost_job_desc d;
    rst_request *made;
    roost_code code = begin(&d, sizeof d, desc, "roost_job_desc", request, error);
    if (code)
        return code;
    d.name = d.name ? d.name : "job";
    if (strnlen(d.name, ROOST_MAX_PATH) == ROOST_MAX_PATH)
        return rst_fail(error, ROOST_OVER_LIMIT, "%.60s...: name: over the limit of %d bytes", d.name,
                        ROOST_MAX_PATH - 1);
    if (!d.run)
        return rst_fail(error, ROOST_INVALID, "%s: run: it is NULL", d.name);
    if ((code = rst_request_create(&streamer->requests, d.name, d.priority, d.user, &made, error)))
        return code;
    return conclude(made, rst_host_job_start(&streamer->resources, &d, &made->use, &made->task), d.name,
                    request, error);
}

static rst_request *find_of_host(const roost_streamer *streamer, roost_request handle)
{
    rst_request *request = rst_request_find(&streamer->requests, handle);
    return request && !request->is_of_focus ? request : NULL;
}

roost_code roost_release(roost_streamer *streamer, roost_request request)
{
    rst_request *found = find_of_host(streamer, request);
    if (found)
        rst_request_release(found);
    return found ? ROOST_OK : ROOST_INVALID;
}

roost_code roost_set_priority(roost_streamer *streamer, roost_request request, int32_t priority)
{
    rst_request *found = find_of_host(streamer, request);
    if (found)
        rst_request_set_priority(found, priority);
    return found ? ROOST_OK : ROOST_INVALID;
}
