/* The public calls of roost/edit.h: each checks its description, and hands it to the editor. */
#include "api/streamer.h"
#include "base/options.h"
#include "scene/edit/record.h"
#include "scene/tiles/tiles.h"

#include <roost/m2/path.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A description in this release's struct, with room for its names in normal form. */
typedef struct description {
    roost_edit_desc desc;
    rst_edit_scope scope;
    char map[RST_MAX_MAP_NAME + 1];
    char path[ROOST_MAX_PATH];
} description;

static roost_code check_editable(const roost_streamer *streamer, const char *call, roost_error *error)
{
    if (!streamer->scene.editor)
        return rst_fail(error, ROOST_INVALID, "%s: editable: it was not set in roost_desc", call);
    if (streamer->base.is_closing)
        return rst_fail(error, ROOST_CANCELLED, "%s: the streamer is being destroyed", call);
    return ROOST_OK;
}

static roost_code read_scope(const roost_streamer *streamer, description *d, roost_error *error)
{
    if (!d->desc.map == !d->desc.tile.id)
        return rst_fail(error, ROOST_INVALID, "roost_edit_desc: map and tile: give one of the two");
    d->scope = (rst_edit_scope){.map = d->map};
    if (d->desc.map)
        return rst_map_name_read(d->map, d->desc.map, error);
    const rst_request *request = rst_request_find(&streamer->requests, d->desc.tile);
    const rst_tile *tile = request ? rst_tile_of(request->use.resource) : NULL;
    if (!tile)
        return rst_fail(error, ROOST_INVALID,
                        "roost_edit_desc: tile: the request is released, or not for a tile");
    bool is_own = tile->resource.borrows && !rst_is_shared_by_map(tile->map, &d->desc.identity);
    if (is_own && tile->resource.code != ROOST_OK)
        return rst_fail(error, ROOST_INVALID, "roost_edit_desc: tile: it has failed to load");
    d->scope = is_own ? (rst_edit_scope){"", tile} : (rst_edit_scope){tile->map, NULL};
    return ROOST_OK;
}

static roost_code read_description(const roost_streamer *streamer, description *d,
                                   const roost_edit_desc *given, const char *call, roost_error *error)
{
    d->desc = (roost_edit_desc){0};
    roost_code code = check_editable(streamer, call, error);
    if (!code)
        code = rst_options_read(&d->desc, sizeof d->desc, given, "roost_edit_desc", error);
    return code ? code : read_scope(streamer, d, error);
}

static roost_code check_origin(const description *d, roost_error *error)
{
    const roost_identity *identity = &d->desc.identity;
    const char *cause = identity->origin == ROOST_ORIGIN_BUILDING_DOODAD
                            ? "a building's doodad goes with its building, which has ROOST_ORIGIN_BUILDING"
                        : identity->origin > ROOST_ORIGIN_BUILDING_DOODAD ? "its origin is not a roost_origin"
                        : identity->origin == ROOST_ORIGIN_HOST && !d->scope.tile
                            ? "with ROOST_ORIGIN_HOST it needs the request of a host's own tile"
                            : NULL;
    return cause ? rst_fail(error, ROOST_INVALID, "roost_edit_desc: id %" PRIu64 ": %s", identity->id, cause)
                 : ROOST_OK;
}

static roost_code read_placement(description *d, roost_error *error)
{
    roost_edit_desc *desc = &d->desc;
    for (unsigned i = 0; i < 12; i++)
        if (!isfinite(desc->transform.m[i]))
            return rst_fail(error, ROOST_INVALID, "roost_edit_desc: transform: it is not finite");
    if (desc->action == ROOST_EDIT_ADD && !desc->path)
        return rst_fail(error, ROOST_INVALID, "roost_edit_desc: path: an addition needs one");
    if (desc->action == ROOST_EDIT_ADD && !d->scope.tile && desc->identity.origin == ROOST_ORIGIN_HOST)
        desc->identity.origin = desc->is_building ? ROOST_ORIGIN_BUILDING : ROOST_ORIGIN_DOODAD;
    desc->is_building |= desc->identity.origin == ROOST_ORIGIN_BUILDING;
    roost_code code = desc->path ? rst_path_normalize(d->path, desc->path, error) : ROOST_OK;
    desc->path = desc->path ? d->path : NULL;
    return code;
}

roost_code roost_edit(roost_streamer *streamer, const roost_edit_desc *edit, roost_identity *identity,
                      roost_error *error)
{
    description d;
    roost_code code = read_description(streamer, &d, edit, "roost_edit", error);
    if (code)
        return code;
    if ((unsigned)d.desc.action > ROOST_EDIT_DROP)
        return rst_fail(error, ROOST_INVALID, "roost_edit_desc: action: it is not a roost_edit_action");
    if (d.desc.action == ROOST_EDIT_MOVE || d.desc.action == ROOST_EDIT_ADD)
        code = read_placement(&d, error);
    else
        d.desc.path = NULL;
    if (code || (code = check_origin(&d, error)) ||
        (code = rst_edit_record(streamer->scene.editor, d.scope, &d.desc, error)))
        return code;
    if (identity)
        *identity = d.desc.identity;
    return ROOST_OK;
}

roost_code roost_find_placement(roost_streamer *streamer, roost_edit_desc *placement, roost_error *error)
{
    description d;
    roost_code code = read_description(streamer, &d, placement, "roost_find_placement", error);
    if (!code && d.desc.identity.origin == ROOST_ORIGIN_BUILDING_DOODAD)
        d.desc.identity.origin = ROOST_ORIGIN_BUILDING;
    if (code || (code = check_origin(&d, error)) ||
        (code = rst_edit_look_up(streamer->scene.editor, d.scope, &d.desc, error)))
        return code;
    d.desc.size = placement->size;
    memcpy(placement, &d.desc, placement->size < sizeof d.desc ? placement->size : sizeof d.desc);
    return ROOST_OK;
}

roost_code roost_list_edits(roost_streamer *streamer, const char *map, roost_edit_visitor visit, void *user,
                            roost_error *error)
{
    char name[RST_MAX_MAP_NAME + 1];
    roost_code code = check_editable(streamer, "roost_list_edits", error);
    if (code || (map && (code = rst_map_name_read(name, map, error))))
        return code;
    if (!visit)
        return rst_fail(error, ROOST_INVALID, "roost_list_edits: visit: it is NULL");
    rst_edits_visit(streamer->scene.editor, map ? name : NULL, visit, user);
    return ROOST_OK;
}

roost_code roost_drop_edits(roost_streamer *streamer, const char *map, roost_error *error)
{
    char name[RST_MAX_MAP_NAME + 1];
    roost_code code = check_editable(streamer, "roost_drop_edits", error);
    if (code || (map && (code = rst_map_name_read(name, map, error))))
        return code;
    rst_edits_drop(streamer->scene.editor, map ? name : NULL);
    return ROOST_OK;
}
