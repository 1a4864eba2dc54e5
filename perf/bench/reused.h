/* For benchmarks that set building into reused memory against reading the same files from the page cache. */
#ifndef BENCH_REUSED_H
#define BENCH_REUSED_H

#include <roost/m2/context.h>

#include <err.h>
#include <fcntl.h>
#include <unistd.h>
#include <uv.h>

#define BUFFER_BYTES ((size_t)16 << 20)
#define PAGE 4096

/* Hands out the same BUFFER_BYTES for each build. */
typedef struct arena {
    char *bytes;
    size_t used;
} arena;

static inline void *take(void *user, size_t size)
{
    arena *from = user;
    size_t start = from->used;
    from->used += (size + 63) / 64 * 64;
    return from->used <= BUFFER_BYTES ? from->bytes + start : NULL;
}

static inline void keep(void *user, void *block)
{
    (void)user, (void)block;
}

static inline bool go_on(void *user)
{
    (void)user;
    return true;
}

static inline void stop_on_warning(void *user, const roost_error *warning)
{
    (void)user;
    errx(1, "%s", warning->message);
}

/* Ends the life of what was last built in `memory`. */
static inline rst_context reusing_context(arena *memory, roost_error *error)
{
    memory->used = 0;
    return (rst_context){.user = memory,
                         .alloc = take,
                         .free = keep,
                         .proceed = go_on,
                         .warn = stop_on_warning,
                         .error = error};
}

/* `buffer` has BUFFER_BYTES. */
static inline size_t read_whole(const char *path, void *buffer)
{
    int file = open(path, O_RDONLY);
    ssize_t size = file < 0 ? -1 : read(file, buffer, BUFFER_BYTES);
    if (size < 0)
        err(1, "%s", path);
    close(file);
    return (size_t)size;
}

static inline double ms_since(uint64_t start)
{
    return (double)(uv_hrtime() - start) / 1e6;
}

#endif
