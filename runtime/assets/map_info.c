#include "assets/map_info.h"

#include "files/map_files.h"
#include "files/map_survey.h"
#include "resources/resources.h"

static roost_code load_map(rst_work *work, rst_resource *resource)
{
    rst_map *wdt;
    roost_map *map = NULL;
    roost_code code = rst_map_load(work->files, &work->context, resource->path, &wdt);
    if (!code)
        code = rst_map_survey(work->files, &work->context, resource->path, wdt,
                              work->base->fixed_settings.up_axis, &map);
    work->context.free(work->context.user, wdt);
    resource->payload = map;
    return code;
}

static roost_code load_list(rst_work *work, rst_resource *resource)
{
    roost_map_list *list;
    roost_code code = rst_map_list_load(work->files, &work->context, &list);
    resource->payload = list;
    return code;
}

static void fill_map_event(const rst_resource *resource, bool is_complete, roost_event *event)
{
    event->map = is_complete ? resource->payload : NULL;
}

static void fill_list_event(const rst_resource *resource, bool is_complete, roost_event *event)
{
    event->map_list = is_complete ? resource->payload : NULL;
}

/* Any file that comes or goes may change these, and roost_forget could not tell, so they are not cached. */
#define MAP_INFO .size = sizeof(rst_resource), .is_file = true

const rst_resource_kind rst_map_info_kind = {.name = "map",
                                             .load = load_map,
                                             .fill_event = fill_map_event,
                                             .reloader = &rst_announced_reloader,
                                             MAP_INFO};
const rst_resource_kind rst_map_list_kind = {
    .name = "maps", .load = load_list, .fill_event = fill_list_event, MAP_INFO};
