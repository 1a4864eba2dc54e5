/* Messages for the host's log, and their way there from a worker. */
#ifndef RST_LOG_H
#define RST_LOG_H

#include "base/base.h"

#include <roost/m2/context.h>

/* One block. */
typedef struct rst_saved_message {
    struct rst_saved_message *next;
    roost_code code;
    char text[];
} rst_saved_message;

/* Any thread. NULL when memory is refused. */
rst_saved_message *rst_message_save(const rst_base *base, const roost_error *error);

/* These run the host's callback, so they belong inside a step. */
void rst_log(const rst_base *base, roost_log_level level, const char *path, const roost_error *error);
/* Logs the main thread's last refused allocation as an error. */
void rst_log_refusal(const rst_base *base, const char *path);
/* Frees the messages, too. */
void rst_log_warnings(const rst_base *base, const char *path, rst_saved_message *first);

#endif
