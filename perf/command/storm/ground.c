#include "ground.h"

#include "script.h"

typedef struct probe {
    float *spot;
    size_t up; /* the index of the height in `spot` */
    bool has_loaded;
} probe;

/* Over a hole, the top of its chunk serves. */
static roost_code take_height(void *user, const roost_terrain_info *info, roost_object *handle)
{
    probe *p = user;
    roost_ground ground;
    const roost_terrain_chunk *chunk = roost_terrain_chunk_at(info->terrain, p->spot);
    if (roost_terrain_ground_at(info->terrain, p->spot, &ground))
        p->spot[p->up] = ground.height;
    else if (chunk)
        p->spot[p->up] = chunk->bounds.max[p->up];
    *handle = 1;
    return ROOST_OK;
}

static void take_answer(void *user, const roost_event *event)
{
    probe *p = user;
    p->has_loaded |= event->type == ROOST_EVENT_COMPLETE;
    if (event->type == ROOST_EVENT_FAILED)
        complain(EXIT_BAD_DATA, "%s", event->message);
}

bool ground_find_middle(const site *where, const roost_settings *settings, tile_coord tile, float spot[3])
{
    script_world_point(settings, (point){tile.col + 0.5, tile.row + 0.5}, spot);
    probe p = {.spot = spot, .up = settings->up_axis == ROOST_UP_Y ? 1 : 2};
    roost_renderer renderer = {.size = sizeof renderer, .user = &p, .create_terrain = take_height};
    roost_desc desc = {.size = sizeof desc,
                       .data_paths = where->data_paths,
                       .data_path_count = where->data_path_count,
                       .settings = settings,
                       .renderer = &renderer,
                       .user = &p,
                       .on_event = take_answer,
                       .content = ROOST_CONTENT_TERRAIN,
                       .keep_queries = true};
    roost_tile_desc wanted = {.size = sizeof wanted, .map = where->map, .col = tile.col, .row = tile.row};
    roost_streamer *streamer = NULL;
    roost_error error;
    if (roost_create(&desc, &streamer, &error) == ROOST_OK &&
        roost_request_tile(streamer, &wanted, NULL, &error) == ROOST_OK)
        roost_finish(streamer, ROOST_OFF);
    else
        complain(EXIT_BAD_DATA, "%s", error.message);
    roost_destroy(streamer);
    return p.has_loaded;
}
