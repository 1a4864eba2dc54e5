/* A host that checks what is particular to Windows, in the working folder, through the DLL. */
#ifndef TEST_WINDOWS_HOST_H
#define TEST_WINDOWS_HOST_H

#include "support/require.h"

#include <generate/blp.h>
#include <roost/jobs/program.h>
#include <roost/roost.h>

#include <string.h>
#include <windows.h>

typedef struct host {
    roost_settings settings;
    roost_desc desc; /* its `user` is this host */
    roost_streamer *streamer;
    unsigned events[ROOST_EVENT_OUTDATED + 1]; /* by type */
    unsigned frames;
} host;

/* Change the settings or the description before host_start. */
void host_init(host *self);
void host_start(host *self, const char *data_path);
/* Sleeps on the wake handle between frames, until one more event of this type has come. */
void host_await(host *self, roost_event_type type);
void host_ask_texture(host *self, const char *path);

void save_texture(const char *folder, const char *path, uint32_t width);

void check_paths(void);
void check_threads(void);

#endif
