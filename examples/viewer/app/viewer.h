/* The viewer's state, and the steps that its ways of running share. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "draw/overlay.h"
#include "draw/painter.h"
#include "edit/editor.h"
#include "window.h"
#include "world/atlas.h"
#include "world/data.h"
#include "world/showcase.h"

typedef struct controls {
    int x, y;   /* of the pointer, in pixels from the top left */
    int travel; /* pixels that it has moved since the left button went down */
    bool wants_quit, hides_overlay;
} controls;

typedef struct viewer {
    options wishes;
    window screen;
    data files;

    roost_streamer *streamer;
    int mode;
    bool has_failed; /* the map or the lone file cannot be shown, and the cause has been printed */

    scene nodes;
    roost_map map;            /* a copy without its name */
    const roost_world *world; /* for heights and rays; may be NULL */
    bool is_world_stale;
    uint32_t reloads; /* events so far */
    showcase show;
    editor edit;
    controls input;

    camera eye;
    bool is_landing; /* the camera's height waits for the ground under it */
    uint32_t jumps;

    view from;           /* of the last frame drawn */
    visible_set visible; /* likewise */
    pose_set poses;      /* likewise */
    scene_painter painter;
    overlay panel;
} viewer;

/* stream.c: the calls into Roost. */

/* Replaces the streamer with one in this mode, since `workers` cannot change. Prints a failure. */
bool stream_open(viewer *app, int mode);
void stream_close(viewer *app);

/* Blocks until `map` is filled. Prints a failure. */
bool stream_read_map(viewer *app);

/* One frame's streaming. Returns whether there was any to do. */
bool stream_frame(viewer *app);

/* Streams until the scene is complete. */
void stream_finish(viewer *app);

/* The same, and again once the camera has found the ground, since detail follows it. */
void stream_settle(viewer *app);

/* controls.c: keys and the mouse. Both need the last frame's `visible`, so call them before streaming on. */

void controls_handle(viewer *app, const SDL_Event *event);

/* What is under the pointer. */
pick_result controls_pick(viewer *app);

/* travel.c: where the camera goes. */

/* Puts it where the flags say. Prints a failure. */
bool travel_start(viewer *app);
void travel_teleport(viewer *app);

/* Keeps it above the ground, or on the lone model or building. */
void travel_settle(viewer *app);

/* frame.c: time and drawing. */

void frame_advance(viewer *app, double elapsed_ms);

/* Finds what is in sight. The next does that too, and draws it. */
void frame_look(viewer *app, int width, int height);
void frame_draw(viewer *app, int width, int height);

/* What the last frame drew, in one line. */
void frame_describe_counts(const viewer *app, char *text, size_t capacity);

/* Adds the overlay, with `remark` as its last line. */
void frame_draw_overlay(viewer *app, const char *remark);

/* Milliseconds by a POSIX clock. */
double frame_wall_ms(void);
double frame_cpu_ms(void); /* of this thread */

/* The ways to run. Each returns the exit status. */

int run_interactive(viewer *app);
int run_script(viewer *app);
int run_measurement(viewer *app);

#endif
