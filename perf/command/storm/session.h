/* One streamer with the auditing renderer, driven and timed frame by frame. */
#ifndef STORM_SESSION_H
#define STORM_SESSION_H

#include "audit/scene.h"
#include "load/slow_source.h"
#include "site.h"
#include "spans.h"

/* Resident memory should come back to within this of where it started. */
#define RESIDENT_SLACK_MB 16

typedef struct session_options {
    roost_settings settings;
    uint32_t content; /* as in roost_desc */
    bool is_editable, replaces_batches;
    double hz;
    uint32_t sync_loads; /* unless 0, a frame sees this many loads through itself; FLAG_OFF for all */
    bool skips_idle;     /* no pause after a frame that left nothing to do */
    double time_limit_s; /* 0 for none */
    span_log *spans;     /* optional */
} session_options;

/* Requests of the storm's own, and tiles of the focus. */
typedef struct request_counts {
    uint64_t made, complete, failed, cancelled;
    uint64_t missing; /* tiles that the map lists and the data lacks, as in a partial extraction */
} request_counts;

/* What a session measured. */
typedef struct measures {
    numbers wall_ms, cpu_ms; /* of each frame that had work */
    numbers frame_numbers;   /* likewise */
    uint32_t frames;
    uint32_t limited_frames; /* left ready work undone */
    double budget_shares;    /* summed over those; each at most 1 */
    uint32_t frames_to_complete;
    double ms_to_complete, ms_to_full_detail;
    double resident_peak; /* bytes, as session_resident */
    uint64_t instances;   /* materialized in all */
    request_counts requests;
    names messages; /* errors and warnings */
    roost_error first_failure;
} measures;

typedef struct moment {
    uint32_t frame;
    double ms;
} moment;

typedef struct focus_tile {
    uint64_t request;
    moment wanted;
    bool is_pending;
} focus_tile;

/* A complete tile whose textures may still gain detail. */
typedef struct coarse_tile {
    uint64_t request;
    double asked_ms;
} coarse_tile;

/* A log line on its way out of a timed frame. */
typedef struct note note;

typedef struct session {
    const site *site;
    session_options options;
    roost_streamer *streamer;
    audit audit;
    slow_source source;
    measures measured;
    moment now;       /* when this frame began */
    double cpu_began; /* ms */
    double opened_ms; /* wall */
    double due_ms;    /* when the next frame begins */
    double worked_ms; /* when the last frame with work began */
    bool has_acted;   /* this frame had a request, a release, a job or a step */
    bool is_settled;  /* after the last frame */
    bool has_stopped; /* by a signal, the time limit or a fault: run no more frames */
    bool has_focus;
    float camera[3]; /* of the focus */
    note *notes;
    int64_t focus_tiles;               /* wanted and not yet released */
    focus_tile focus[MAP_TILES + 1];   /* the last is for a map without terrain */
    coarse_tile coarse[2 * MAP_TILES]; /* with streaming, since the streamer was last settled */
    size_t coarse_count;
} session;

/* Prints the cause and returns NULL if the streamer cannot be made. */
session *session_open(const site *where, const session_options *options);

/* A frame: begin waits until it is due and starts the clocks; requests follow; end runs Roost's frame. */
void session_begin_frame(session *s);
void session_end_frame(session *s);

roost_request session_request(session *s, tile_coord tile);

/* Takes none, and sets the handle to none. */
void session_release(session *s, roost_request *request);

/* NULL ends the focus. */
void session_focus(session *s, const roost_focus_desc *focus);

/* Stops the session with a failure unless `code` is ROOST_OK. */
void session_expect(session *s, roost_code code, const roost_error *error);

/* Runs frames until nothing is left to do. */
void session_settle(session *s);

/* The renderer's scene, checked against Roost's own counts. */
scene session_scene(session *s);

/* The process's resident bytes, less what the storm itself holds. */
double session_resident(const session *s);

/* The same, once idle workers have brought it under `goal` and it has stopped falling, or patience ends. */
double session_resident_at_rest(session *s, double goal, double patience_s);

/* Destroys the streamer and ends the audit. Returns the bytes that Roost still holds. */
uint64_t session_close(session *s);

/* Prints the audit's first fault, if there is one, and returns the exit status. */
int session_verdict(const session *s);

void measures_free(measures *measured);

#endif
