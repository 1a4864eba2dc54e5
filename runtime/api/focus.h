/* The camera focus: requests and releases the tiles round a position, one a step. */
#ifndef RST_FOCUS_H
#define RST_FOCUS_H

#include "api/request.h"
#include "scene/tiles/tiles.h"

#include <roost/scheduler/viewpoint.h>

typedef struct rst_focus {
    rst_task task;
    rst_scene *scene;
    rst_requests *requests;
    char wanted_map[RST_MAX_MAP_NAME + 1]; /* "" for no focus */
    char map[RST_MAX_MAP_NAME + 1];        /* the one that `file` and the tiles are of */
    rst_use file;
    bool has_reported_failure;
    bool may_retry;                 /* a failed map, if it is no longer remembered as failed */
    bool has_forgotten;             /* failed tiles are tried again, however far */
    float position[2], velocity[2]; /* in tiles */
    rst_viewpoint view;
    rst_tile_set held;
    rst_tile_set unranked; /* their priority is from an earlier viewpoint */
    rst_tile_set refused;  /* for want of memory, until the viewpoint changes */
    rst_request *building; /* of a map without terrain */
    rst_request *tiles[ROOST_MAP_SIDE][ROOST_MAP_SIDE];
} rst_focus;

/* After the settings have changed. */
void rst_focus_review(rst_focus *focus);
/* After files were forgotten. */
void rst_focus_retry(rst_focus *focus);
/* Releases its tiles at once. */
void rst_focus_close(rst_focus *focus);

#endif
