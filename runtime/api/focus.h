/* The camera focus: requests and releases the tiles round a position, one a step. */
#ifndef RST_FOCUS_H
#define RST_FOCUS_H

#include "api/request.h"
#include "scene/horizon/horizon.h"

#include <roost/scheduler/viewpoint.h>

/* Why tiles within `load_radius` are not wanted. */
typedef enum rst_crowding {
    RST_UNCROWDED,
    RST_DISPLACED, /* they gave way to more urgent work, and may fit once that is done */
    RST_FULL       /* they did not fit, and wait for more room */
} rst_crowding;

typedef struct rst_focus {
    rst_task task;
    rst_scene *scene;
    rst_requests *requests;
    char wanted_map[RST_MAX_MAP_NAME + 1]; /* "" for no focus */
    char map[RST_MAX_MAP_NAME + 1];        /* the one that `file` and the tiles are of */
    rst_use file;
    rst_use new_file; /* the map once more, after it was forgotten */
    rst_crowding crowding;
    size_t room_when_full; /* bytes; SIZE_MAX until the streamer has come to rest */
    bool has_reported_failure;
    bool may_retry;                 /* a failed map, if it is no longer remembered as failed */
    bool may_reload;                /* a good map, if it was forgotten */
    bool retries_all;               /* failed tiles are tried again, however far */
    float position[2], velocity[2]; /* in tiles */
    rst_viewpoint view;
    rst_tile_set held;
    rst_tile_set unranked; /* their priority is from an earlier viewpoint */
    rst_tile_set refused;  /* for want of memory, until the viewpoint changes */
    rst_request *building; /* of a map without terrain */
    rst_request *tiles[ROOST_MAP_SIDE][ROOST_MAP_SIDE];
} rst_focus;

void rst_focus_init(rst_focus *focus, rst_scene *scene, rst_requests *requests);
/* After the settings have changed. */
void rst_focus_review(rst_focus *focus);
/* After files were forgotten. */
void rst_focus_retry(rst_focus *focus);
/* After the cap was raised: wants the tiles that gave way, and tries again those that lack something. */
void rst_focus_use_room(rst_focus *focus);
/* While it is crowded, whenever the streamer is at rest. */
void rst_focus_look_for_room(rst_focus *focus);
/* Releases its tiles at once. */
void rst_focus_close(rst_focus *focus);

#endif
