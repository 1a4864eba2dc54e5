#include "slow_source.h"

#include "process.h"

#include <roost/compiler.h>

#include <stdio.h>
#include <string.h>

enum {
    POLL_MS = 5,
    PATIENCE_MS = 2000 /* without a frame that had work: the rest is stuck behind this read */
};

static bool contains(const char *path, const char *part)
{
    for (size_t length = strlen(part); *path; path++)
        if (strncasecmp(path, part, length) == 0)
            return true;
    return false;
}

static void hang(slow_source *slow, const char *path)
{
    double began = wall_ms();
    double moved = began;
    for (unsigned seen = 0; !slow->is_rest_done && !slow->hung.has_stalled && !is_interrupted();) {
        sleep_until(wall_ms() + POLL_MS);
        unsigned frames = slow->busy_frames;
        moved = frames == seen ? moved : wall_ms();
        seen = frames;
        slow->hung.has_stalled = wall_ms() - moved > PATIENCE_MS + slow->read_ms;
    }
    snprintf(slow->hung.path, sizeof slow->hung.path, "%s", path);
    slow->hung.ms = wall_ms() - began;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is roost_source's
static roost_code wait_and_pass(void *user, const char *path, void **file, uint64_t *size, roost_error *error)
{
    (void)file, (void)size, (void)error;
    slow_source *slow = user;
    if (slow->hanging_part && contains(path, slow->hanging_part) && !atomic_exchange(&slow->has_hung, true))
        hang(slow, path);
    if (slow->read_ms > 0 && !is_interrupted())
        sleep_until(wall_ms() + slow->read_ms);
    return ROOST_NOT_FOUND;
}

/* A source must have one, although this opens no file. */
static roost_code read_nothing(void *user, void *file, uint64_t offset, void *buffer, size_t size,
                               roost_error *error)
{
    (void)user, (void)file, (void)offset, (void)buffer, (void)size, (void)error;
    return ROOST_INVALID;
}

/* Without one, listings would count as incomplete. */
static void list_nothing(void *user, const char *folder, roost_path_visitor visit, void *visitor_user)
{
    (void)user, (void)folder, (void)visit, (void)visitor_user;
}

roost_source slow_source_connect(slow_source *slow)
{
    return (roost_source){.size = sizeof(roost_source),
                          .user = slow,
                          .open = wait_and_pass,
                          .read = read_nothing,
                          .list = list_nothing};
}

void slow_source_note_frame(slow_source *slow, bool had_work, uint32_t pending_jobs)
{
    slow->busy_frames += had_work;
    if (slow->has_hung && !had_work && pending_jobs <= 1)
        slow->is_rest_done = true;
}

void slow_source_let_go(slow_source *slow)
{
    slow->is_rest_done = true;
}
