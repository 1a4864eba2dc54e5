/* One storm in one mode, from creating the streamer to destroying it. */
#ifndef STORM_RUN_H
#define STORM_RUN_H

#include "script.h"

typedef enum storm_mode {
    MODE_ROOST,
    MODE_SYNC,
    MODE_UNBUDGETED,
    MODE_COUNT
} storm_mode;

/* Those that --mode takes: the three, "all", then NULL. */
extern const char *const mode_names[];

#define LATE_FACTOR 1.5 /* a frame over this many budgets is late */

typedef struct run_options {
    storm_mode mode;
    session_options session; /* the settings of the roost mode, from which the others' derive; no spans */
    script_options script;
    uint32_t sync_loads; /* the limit on a frame of the sync mode, or FLAG_OFF */
    bool traces;         /* keep frames and steps in `spans` too */
    double rest_s;       /* the longest wait for idle workers before `resident_end` */
} run_options;

typedef struct spread {
    double p50, p90, p99, max, mean;
} spread;

typedef struct run_result {
    storm_mode mode;
    roost_settings settings; /* as run, with the number of workers resolved */
    double budget_ms;        /* that of the roost mode, which all modes are held against; may be ROOST_OFF */
    uint32_t sync_loads;     /* as in session_options */
    bool is_finished;        /* false after a signal or the time limit */
    measures measured;
    spread wall, cpu;
    size_t late_frames;
    scene scene;
    double nearest_coarse_yards; /* from the focus; NAN without one, and INFINITY if all has full detail */
    names missing_models, failed_models;
    names reads;        /* sorted; a path for each read */
    size_t refinements; /* among the reads */
    hung_read hung;
    uint64_t pool_bytes; /* that the renderer mapped */
    uint64_t peak_bytes, settled_bytes, final_bytes;
    double resident_start, resident_end; /* bytes */
    double began_ms;
    span_log *spans;
} run_result;

/* Returns an exit status, having printed the cause: the audit failed, or no tile loaded. Either way, give
 * the result to run_free. */
int run_once(const site *where, const run_options *options, run_result *result);

void run_free(run_result *result);

/* Bytes of resident memory over its start, at its peak, without the renderer's pools. */
double run_resident_growth(const run_result *result);

/* These give NAN where there is nothing to measure. */
double run_budget_use(const run_result *result);
double run_late_share(const run_result *result);

#endif
