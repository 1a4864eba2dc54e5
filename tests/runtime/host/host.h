/* A host for tests of the streamer: files in memory, a renderer that checks how it is called, a clock that
 * only that renderer and `settle` move, and no workers unless a test sets some. Each test is a process of its
 * own. */
#ifndef TEST_HOST_H
#define TEST_HOST_H

#include "renderer.h"
#include "source.h"
#include "support/expect.h"
#include "support/require.h"

#include <roost/roost.h>

#define HOST_SUITE(name) TestSuite(name, .init = host_set_up, .fini = host_tear_down, .timeout = 120)

#define HOST_KEPT 512 /* events and messages that are kept; all are counted */
#define US UINT64_C(1000)
#define MB (1U << 20)

/* An event, with copies of what is valid for the call only. */
typedef struct heard_event {
    roost_event event;
    roost_tile tile;
    char path[128], message[1024];
} heard_event;

typedef struct heard_message {
    roost_log_level level;
    char text[1024];
} heard_message;

typedef struct test_host {
    /* A test may change these until its first call of streamer(). */
    roost_desc desc;
    roost_settings settings;
    roost_renderer renderer;
    roost_source source;

    roost_streamer *streamer;
    void (*on_event)(const roost_event *event); /* optional */
    uint64_t now_ns, clock_reads;
    unsigned frame_count;
    unsigned event_count, message_count;
    unsigned unanswered; /* requests that the ask_ functions made, and that have had no event */
    heard_event events[HOST_KEPT];
    heard_message messages[HOST_KEPT];
} test_host;

extern test_host host;

void host_set_up(void);
/* Destroys the streamer, and checks that every object and byte came back and every request was answered. */
void host_tear_down(void);
/* Destroys the streamer, and returns what roost_destroy does. The next streamer() makes another. */
uint64_t host_stop(void);

/* Created on first use. */
roost_streamer *streamer(void);
const roost_stats *stats(void);
/* Changes a setting, before or after the streamer is created. */
void set(const char *name, const char *value);

/* One frame, and then every job that it queued unless there are workers. */
const roost_frame_report *frame(void);
void frames(unsigned count);
/* Frames until nothing is left to do. */
void settle(void);

roost_request ask_model(const char *path);
roost_request ask_with_all_sequences(const char *path);
roost_request ask_texture(const char *path);
roost_request ask_pixels(const char *path);
roost_request ask_tile(int32_t col, int32_t row);
roost_request ask_job(roost_job_desc desc);
roost_request ask_placements(roost_placements_desc desc);
/* A tile with `count` of each model, whose placement number i has tag i and stands at x = i. */
#define place(count, ...) place_list(count, (const char *const[]){__VA_ARGS__, NULL})
roost_request place_list(uint32_t count, const char *const *paths);
void release(roost_request request);
/* For `host.on_event`. */
void release_at_once(const roost_event *event);

/* The request's latest event, or NULL. */
const roost_event *event_of(roost_request request);
/* These settle first. */
const roost_event *completed(roost_request request);
void expect_failed(roost_request request, roost_code code, const char *words);

unsigned count_events(roost_event_type type);
unsigned count_messages(roost_log_level level, const char *words);

#endif
