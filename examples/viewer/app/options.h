/* The viewer's command line. */
#ifndef VIEWER_OPTIONS_H
#define VIEWER_OPTIONS_H

#include "flags/flags.h"

#include <roost/character.h>

enum {
    MODE_ROOST,
    MODE_SYNC
};
enum {
    MEASURE_NOTHING = -1,
    MEASURE_FLIGHT,
    MEASURE_TELEPORT
};

extern const char *const mode_names[];
extern const char *const measure_names[];

typedef struct options {
    flags shared;
    const char *model; /* the lone model or building; NULL shows a map */
    bool is_building;
    const char *skin, *screenshot, *script;
    uint32_t sequence;              /* ROOST_NONE: the model's default */
    uint32_t animation, upper_body; /* the game's ids, or ROOST_NONE */
    double look[2];                 /* yaw and pitch, in degrees */
    double geosets[ROOST_GEOSET_GROUPS];
    size_t geoset_count;
    double time_ms;
    int mode, measure;
    uint32_t frames, hz;
    int width, height;
    bool has_camera, has_pick, overlay, counts, no_portals;
    double camera[5]; /* X, Y, Z, heading, pitch */
    double pick[2];   /* pixels from the top left */
} options;

/* Answers as flags_parse does; then give `shared` to flags_free. */
int options_parse(options *parsed, int argc, const char **argv);

/* Reads exactly `count` numbers with commas between them. */
bool options_read_numbers(const char *text, double *numbers, size_t count);

#endif
