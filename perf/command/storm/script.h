/* The scenarios. They depend on the frame's number alone, so every mode ends on the same scene. */
#ifndef STORM_SCRIPT_H
#define STORM_SCRIPT_H

#include "edits.h"

typedef enum scenario {
    SCENARIO_TELEPORT,
    SCENARIO_FLIGHT,
    SCENARIO_BORDER,
    SCENARIO_CHURN,
    SCENARIO_EDIT,
    SCENARIO_STAND, /* this and the next have no script, and only settle */
    SCENARIO_TILES  /* all of the site's tiles, in one frame */
} scenario;

/* Those that --scenario takes, then NULL. */
extern const char *const scenario_names[];

typedef struct script_options {
    scenario scenario;
    uint32_t frames;    /* before settling */
    uint32_t period;    /* frames from one teleport to the next; a flight crosses three tiles in as many */
    const char *label;  /* for the progress bar; NULL for none */
    float spot[3];      /* where the camera stands, in world space */
    edit_script *edits; /* of the first block, for SCENARIO_EDIT */
} script_options;

typedef struct script {
    session *session;
    script_options options;
    route route;
    roost_request held[MAP_TILES];
    size_t held_count;
    point centre, camera;
    uint64_t random;
} script;

/* A place on the map as a point in world space, at height 0. */
void script_world_point(const roost_settings *settings, point place, float out[3]);

/* Plays the scenario and settles. Give the result to script_leave. */
script *script_play(session *s, const script_options *options);

/* Releases everything, empties the cache, settles, and frees the script. */
void script_leave(script *played);

#endif
