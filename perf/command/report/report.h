/* The results of a storm's modes, for people and for programs. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "storm/run.h"

#include <stdio.h>

typedef struct report {
    const char *map;
    bool is_generated;
    const char *scenario; /* its name, or "tiles" */
    uint32_t content;     /* as in roost_desc */
    const float *camera;  /* where it stands, in world space; or NULL */
    host_options host;
    double hz;
    const run_result *runs;
    size_t run_count; /* at least 1 */
} report;

/* To standard output. */
void report_table(const report *r);
void report_json(const report *r);

/* Frame times as SVG. */
void report_plot(const report *r, FILE *out);

/* Spans in Chrome's trace format. */
void report_trace(const report *r, FILE *out);

#endif
