/* The ground: one host job for each tile that the focus wants. */
#ifndef VIEWER_GROUND_H
#define VIEWER_GROUND_H

#include "draw/camera.h"
#include "heights.h"

#include <epoxy/gl.h>

typedef struct ground_tile {
    /* Set once, before any job: a cancelled job may still be reading them when the tile is wanted again. */
    const char *map;
    int col, row;
    /* The main thread's. */
    roost_request request;
    const heights *heights; /* the job's result, which lives until the request is released */
    GLuint texture;         /* the heights again */
} ground_tile;

typedef struct ground {
    ground_tile tiles[ROOST_MAP_SIDE][ROOST_MAP_SIDE]; /* by row and column */
    GLuint program, vertex_array;
} ground;

/* `map` must outlive the ground. */
bool ground_init(ground *land, const char *map);

/* Give it every event: it loads and drops tiles along with the focus. */
void ground_on_event(ground *land, roost_streamer *streamer, const roost_event *event);

/* Drops every tile, before their streamer goes. */
void ground_clear(ground *land, roost_streamer *streamer);

/* The height under a position in the game's axes, or NAN where none is loaded. */
float ground_height(const ground *land, const vec3 position);

void ground_draw(const ground *land, view *from);

/* Tiles from the map's north or west edge to a position's X or Y, and back. */
float yards_to_tiles(float yards);
float tiles_to_yards(float tiles);

#endif
