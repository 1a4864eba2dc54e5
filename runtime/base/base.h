/* What every layer may use: the host's callbacks, the settings, the clock and the main thread's memory. */
#ifndef RST_BASE_H
#define RST_BASE_H

#include <roost/jobs/pool.h>
#include <roost/streamer.h>

typedef struct rst_base {
    /* Fixed at creation, so workers may read these. */
    roost_desc host; /* for its callbacks; its other pointers are cleared */
    roost_renderer renderer;
    roost_settings fixed_settings; /* only those that cannot change are up to date */
    rst_memory *memory;
    uint64_t seed; /* of every table's keys, so that no file can be made to collide in one */

    /* The main thread's. */
    roost_settings settings;
    size_t refused_bytes; /* of the last allocation that failed; 0 if the allocator refused it */
    bool is_closing;
} rst_base;

static inline uint64_t rst_now_ns(const rst_base *base)
{
    return base->host.clock_ns ? base->host.clock_ns(base->host.user) : rst_monotonic_ns();
}

/* Whether the host asks for any of these roost_content bits. */
static inline bool rst_wants(const rst_base *base, uint32_t content)
{
    return (base->host.content ? base->host.content : ROOST_CONTENT_MODELS) & content;
}

/* A renderer or a provider is asked again in a later frame after either of the two codes. */
static inline roost_code rst_host_answer(roost_code code)
{
    return code == ROOST_NEXT_FRAME ? ROOST_NOT_NOW : code;
}

/* Main thread. NULL when refused. */
void *rst_main_alloc(rst_base *base, size_t size);
void *rst_main_alloc_zeroed(rst_base *base, size_t size);

/* These fill `error`, which may be NULL, and return ROOST_NO_MEMORY. The second is for the last refusal on
 * the main thread. */
roost_code rst_describe_need(const rst_base *base, const char *path, size_t need, roost_error *error);
roost_code rst_describe_refusal(const rst_base *base, const char *path, roost_error *error);

#endif
