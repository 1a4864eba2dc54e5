/* The public requests for a map, and for the list of maps. */
#include "api/streamer.h"
#include "assets/map_info.h"
#include "base/options.h"
#include "files/map_files.h"

#include <roost/map_request.h>

static roost_code start(roost_streamer *streamer, const rst_resource_kind *kind, const char *path,
                        int32_t priority, void *user, roost_request *handle, roost_error *error)
{
    rst_request *made;
    roost_code code = rst_request_create(&streamer->requests, path, priority, user, &made, error);
    if (code)
        return code;
    if (!rst_asset_acquire(&streamer->assets, kind, path, &made->use, &made->task))
        return rst_request_abandon(made, path, error);
    rst_request_launch(made, handle);
    return ROOST_OK;
}

roost_code roost_request_map(roost_streamer *streamer, const roost_map_desc *desc, roost_request *request,
                             roost_error *error)
{
    roost_map_desc d = {0};
    char name[RST_MAX_MAP_NAME + 1];
    char path[ROOST_MAX_PATH];
    if (request)
        request->id = 0;
    roost_code code = rst_options_read(&d, sizeof d, desc, "roost_map_desc", error);
    if (code || (code = rst_map_name_read(name, d.map, error)))
        return code;
    rst_tile_path(path, name, ROOST_NO_TILE, ROOST_NO_TILE);
    return start(streamer, &rst_map_info_kind, path, d.priority, d.user, request, error);
}

roost_code roost_request_map_list(roost_streamer *streamer, const roost_map_list_desc *desc,
                                  roost_request *request, roost_error *error)
{
    roost_map_list_desc d = {0};
    if (request)
        request->id = 0;
    roost_code code = rst_options_read(&d, sizeof d, desc, "roost_map_list_desc", error);
    return code ? code
                : start(streamer, &rst_map_list_kind, RST_MAPS_FOLDER, d.priority, d.user, request, error);
}
