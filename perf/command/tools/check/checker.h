/* Loads files of one kind on a streamer's workers, a few at a time, and notes what goes wrong. */
#ifndef CHECK_CHECKER_H
#define CHECK_CHECKER_H

#include "findings.h"
#include "flags/flags.h"

#include <roost/streamer.h>

typedef struct checker checker;
typedef struct check_kind check_kind;

/* One request, as its `user`. A kind's own struct may start with this. */
typedef struct check_task {
    checker *owner;
    const check_kind *kind;
    size_t index; /* among the checker's files; a kind that a task starts gives it its own meaning */
} check_task;

/* How one kind of file is checked. */
struct check_kind {
    size_t task_size;
    roost_code (*request)(check_task *task, roost_error *error);
    /* Once for each task. For a request that was refused, the event has only its code and message. */
    void (*end)(check_task *task, const roost_event *event);
    /* Optional: for an error in the log, such as that of a file that it needs. Without it, that is a warning.
     */
    void (*note_error)(checker *self, const roost_message *message);
};

struct checker {
    findings *found;
    const flags *parsed;
    const check_kind *kind;
    const void *files; /* the kind's */
    size_t file_count;
    const char *source;              /* for the findings */
    const char *root;                /* optional: a folder or archive over the flags' data paths */
    const roost_source *host_source; /* optional */
    uint32_t content;                /* as in roost_desc; with effects, emitters are checked too */
    void *user;

    roost_streamer *streamer;
    size_t started, ended; /* of its files */
};

/* Checks every file. Fill the fields before `streamer` first. */
void checker_run(checker *self);

/* Makes a task's request. `task` comes from malloc, and is freed when it ends. */
void checker_start(check_task *task);

void checker_note(checker *self, finding_kind kind, const char *path, const char *text);

#endif
