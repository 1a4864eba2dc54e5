#include "spans.h"

#include "flags/complain.h"
#include "process.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TRACKS = 257,
    MAX_DEPTH = 8,
    PAGE_BYTES = 64 << 10,
    MAX_TRACK_PAGES = 4096 /* 256 MB */
};

typedef struct page {
    struct page *next;
    size_t used;
    alignas(span_record) char bytes[PAGE_BYTES];
} page;

typedef struct track {
    page *first, *last;
    size_t page_count;
    span_record *open[MAX_DEPTH]; /* NULL for a span that is not kept */
    size_t depth;
} track;

struct span_log {
    bool with_steps;
    atomic_size_t bytes;
    atomic_uint frame;
    atomic_bool has_overflowed;
    track tracks[MAX_TRACKS];
};

span_log *spans_create(bool with_steps)
{
    span_log *log = or_exit(calloc(1, sizeof *log));
    log->with_steps = with_steps;
    return log;
}

void spans_free(span_log *log)
{
    for (size_t i = 0; log && i < MAX_TRACKS; i++) {
        for (page *each = log->tracks[i].first; each;) {
            page *next = each->next;
            free(each);
            each = next;
        }
    }
    free(log);
}

span_kind span_kind_of(const char *name)
{
    static const char *const readers[] = {"tile",   "map",     "building",      "model",         "texture",
                                          "pixels", "horizon", "building root", "building group"};
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++)
        if (name[0] == readers[i][0] && strcmp(name, readers[i]) == 0)
            return SPAN_READ;
    return strcmp(name, "texture detail") == 0 ? SPAN_REFINEMENT : SPAN_OTHER;
}

void spans_set_frame(span_log *log, uint32_t frame)
{
    log->frame = frame;
}

static span_record *append(span_log *log, track *t, size_t size)
{
    if (!t->last || t->last->used + size > PAGE_BYTES) {
        page *added = t->page_count < MAX_TRACK_PAGES ? malloc(sizeof *added) : NULL;
        if (!added) {
            log->has_overflowed = true;
            return NULL;
        }
        added->next = NULL;
        added->used = 0;
        *(t->last ? &t->last->next : &t->first) = added;
        t->last = added;
        t->page_count++;
    }
    span_record *record = (span_record *)(t->last->bytes + t->last->used);
    t->last->used += size;
    log->bytes += size;
    record->size = size;
    return record;
}

void spans_begin(span_log *log, const roost_span *span)
{
    if (span->thread >= MAX_TRACKS)
        return;
    track *t = &log->tracks[span->thread];
    if (t->depth++ >= MAX_DEPTH)
        return;
    span_record *record = NULL;
    if (log->with_steps || span_kind_of(span->name) != SPAN_OTHER) {
        size_t length = strnlen(span->path, ROOST_MAX_PATH);
        record = append(log, t, sizeof *record + (length / alignof(span_record) + 1) * alignof(span_record));
        if (record) {
            memcpy(record->path, span->path, length);
            record->path[length] = '\0';
            record->name = span->name;
            record->begin_ms = record->end_ms = wall_ms();
            record->begin_frame = record->end_frame = log->frame;
        }
    }
    t->open[t->depth - 1] = record;
}

void spans_end(span_log *log, const roost_span *span)
{
    if (span->thread >= MAX_TRACKS)
        return;
    track *t = &log->tracks[span->thread];
    if (--t->depth < MAX_DEPTH && t->open[t->depth]) {
        t->open[t->depth]->end_ms = wall_ms();
        t->open[t->depth]->end_frame = log->frame;
    }
}

size_t spans_bytes(const span_log *log)
{
    return log->bytes;
}

bool spans_overflowed(const span_log *log)
{
    return log->has_overflowed;
}

void spans_visit(const span_log *log, span_visitor visit, void *user)
{
    for (uint32_t thread = 0; thread < MAX_TRACKS; thread++) {
        for (const page *each = log->tracks[thread].first; each; each = each->next) {
            for (size_t at = 0; at < each->used;) {
                const span_record *record = (const span_record *)(each->bytes + at);
                visit(user, thread, record);
                at += record->size;
            }
        }
    }
}

typedef struct read_list {
    names *paths;
    size_t refinements;
} read_list;

static void add_read(void *user, uint32_t thread, const span_record *record)
{
    (void)thread;
    read_list *list = user;
    span_kind kind = span_kind_of(record->name);
    if (kind != SPAN_OTHER)
        names_add(list->paths, record->path);
    list->refinements += kind == SPAN_REFINEMENT;
}

size_t spans_list_reads(const span_log *log, names *paths)
{
    read_list list = {paths, 0};
    spans_visit(log, add_read, &list);
    names_sort(paths);
    return list.refinements;
}
