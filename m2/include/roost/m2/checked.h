/* A context's two refusals, each turned into an error that names the file. */
#ifndef RST_M2_CHECKED_H
#define RST_M2_CHECKED_H

#include <roost/m2/context.h>

/* After NULL, the caller returns ROOST_NO_MEMORY. */
static inline void *rst_checked_alloc(const rst_context *context, const char *path, size_t size)
{
    void *block = context->alloc(context->user, size ? size : 1);
    if (!block)
        rst_fail(context->error, ROOST_NO_MEMORY, "%s: memory: no room for %zu bytes", path, size);
    return block;
}

static inline roost_code rst_checked_proceed(const rst_context *context, const char *path)
{
    if (context->proceed(context->user))
        return ROOST_OK;
    rst_fail(context->error, ROOST_CANCELLED, "%s: cancelled", path);
    return ROOST_CANCELLED;
}

/* For a loop over small items, numbered from 0. */
static inline roost_code rst_checked_pace(const rst_context *context, const char *path, size_t item)
{
    return item % 512 == 511 ? rst_checked_proceed(context, path) : ROOST_OK;
}

#endif
