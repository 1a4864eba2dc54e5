/* A record of Roost's spans. Each thread writes to a track of its own, so none takes a lock. */
#ifndef STORM_SPANS_H
#define STORM_SPANS_H

#include "list.h"

#include <roost/streamer.h>

typedef struct span_log span_log;

typedef struct span_record {
    const char *name; /* static */
    double begin_ms, end_ms;
    uint32_t begin_frame, end_frame;
    size_t size; /* bytes from here to the next record */
    char path[];
} span_record;

typedef enum span_kind {
    SPAN_READ,       /* a job that reads a file */
    SPAN_REFINEMENT, /* one that reads other levels of a streamed texture */
    SPAN_OTHER
} span_kind;

span_kind span_kind_of(const char *name);

typedef void (*span_visitor)(void *user, uint32_t thread, const span_record *record);

/* Jobs that read a file are always kept, and all other spans `with_steps`. */
span_log *spans_create(bool with_steps);
void spans_free(span_log *log);

/* The number of the frame that begins. Main thread. */
void spans_set_frame(span_log *log, uint32_t frame);

void spans_begin(span_log *log, const roost_span *span);
void spans_end(span_log *log, const roost_span *span);

/* The memory that the records take. Any thread. */
size_t spans_bytes(const span_log *log);

/* The calls below need the streamer to be gone. */

/* Whether a track ran into its limit, so that later spans are not in it. */
bool spans_overflowed(const span_log *log);

/* Track by track, in the order in which they began. */
void spans_visit(const span_log *log, span_visitor visit, void *user);

/* Adds a file's path once for each job that read it, and sorts the list. Returns how many of those jobs were
 * refinement. */
size_t spans_list_reads(const span_log *log, names *paths);

#endif
