/* Messages for the host's log, and their way there from a worker. */
#ifndef RST_LOG_H
#define RST_LOG_H

#include <roost/jobs/memory.h>
#include <roost/m2/context.h>
#include <roost/streamer.h>

/* A kept message, in one block. */
typedef struct rst_note {
    struct rst_note *next;
    roost_code code;
    char text[];
} rst_note;

/* Any thread. NULL when memory is refused. */
rst_note *rst_note_make(rst_memory *memory, const roost_error *error);

/* These run the host's callback, so they belong inside a step. */
void rst_log(roost_streamer *s, roost_log_level level, const char *path, const roost_error *error);
/* Frees the notes, too. */
void rst_log_warnings(roost_streamer *s, const char *path, rst_note *first);

#endif
