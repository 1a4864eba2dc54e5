/* What every builder in m2/ is handed: memory, a way to be stopped, and somewhere to complain. */
#ifndef RST_M2_CONTEXT_H
#define RST_M2_CONTEXT_H

#include <roost/base.h>
#include <roost/compiler.h>

/* Bytes in one block from a context's `alloc`. */
typedef struct rst_bytes {
    uint8_t *data;
    size_t size;
} rst_bytes;

/* Borrowed for one build, on one thread. Only `release` may be kept. */
typedef struct rst_context {
    void *user;
    void *(*alloc)(void *user, size_t size); /* 16-byte aligned, not zeroed; NULL when refused */
    void (*free)(void *user, void *block);   /* during the build; takes NULL */
    void (*release)(void *block);            /* after the build, from any thread; takes NULL */
    /* Long loops call this about every 50 us of work: it yields, and is false once cancelled. */
    bool (*proceed)(void *user);
    void (*warn)(void *user, const roost_error *warning);
    /* Writes the path of a numeric file id, or returns false. NULL when the host has no table. */
    bool (*resolve)(void *user, uint32_t file_id, char path[ROOST_MAX_PATH]);
    /* Optional: hears the normal path of each file that is looked for, whether it is found or not, and a
     * number that will differ once that has changed. */
    void (*note_file)(void *user, const char *path, uint64_t version);
    void (*note_cut)(void *user, uint32_t lost); /* optional: see rst_note_cut */
    roost_error *error;
} rst_context;

/* Whether a failure says nothing about the file, so that another try might succeed. */
static inline bool rst_may_pass(roost_code code)
{
    return code == ROOST_NO_MEMORY || code == ROOST_IO_ERROR || code == ROOST_CANCELLED;
}

/* Fills `error`, unless it is NULL, with printable text, and returns `code`. */
roost_code rst_fail(roost_error *error, roost_code code, const char *format, ...) RST_PRINTF(3);

/* Reports a fault that costs only a part of the file. */
void rst_warn(const rst_context *context, roost_code code, const char *format, ...) RST_PRINTF(3);

/* Says that a file which loads all the same seems to end early, and lacks `lost` parts for that. A reload
 * compares the sums, so report every loss, whether or not it gets a warning. */
static inline void rst_note_cut(const rst_context *context, uint32_t lost)
{
    if (lost && context->note_cut)
        context->note_cut(context->user, lost);
}

#endif
