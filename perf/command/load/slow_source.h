/* A source that only makes reads wait, and then leaves each file to the data paths. */
#ifndef LOAD_SLOW_SOURCE_H
#define LOAD_SLOW_SOURCE_H

#include <roost/source.h>
#include <stdatomic.h>

/* A read that hung. */
typedef struct hung_read {
    char path[ROOST_MAX_PATH]; /* "" if none did */
    double ms;
    bool has_stalled; /* it was let go because nothing else moved, before the rest was done */
} hung_read;

/* Set the first two fields, and zero the rest. */
typedef struct slow_source {
    double read_ms;
    const char *hanging_part; /* of a path, in any case: the first such read hangs. May be NULL */
    atomic_bool has_hung, is_rest_done;
    atomic_uint busy_frames;
    hung_read hung; /* read it once the streamer is gone */
} slow_source;

roost_source slow_source_connect(slow_source *slow);

/* Call after each frame. A read that hangs goes on once it is all that is left. */
void slow_source_note_frame(slow_source *slow, bool had_work, uint32_t pending_jobs);

/* Ends a hang, and allows no other. */
void slow_source_let_go(slow_source *slow);

#endif
