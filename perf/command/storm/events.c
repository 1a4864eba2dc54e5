#include "events.h"

#include "process.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_MESSAGES = 20000
};

struct note {
    note *next;
    char text[];
};

object *events_expect(session *s)
{
    object *entry = audit_create(&s->audit, OBJECT_REQUEST, sizeof s->now, 0);
    if (!entry)
        return NULL;
    memcpy(entry->bytes, &s->now, sizeof s->now);
    s->measured.requests.made++;
    return entry;
}

static void count_complete(session *s, roost_request request, moment asked)
{
    measures *m = &s->measured;
    uint32_t frames = s->now.frame - asked.frame + 1;
    m->requests.complete++;
    m->frames_to_complete = frames > m->frames_to_complete ? frames : m->frames_to_complete;
    m->ms_to_complete = fmax(m->ms_to_complete, wall_ms() - asked.ms);
    m->ms_to_full_detail = fmax(m->ms_to_full_detail, m->ms_to_complete);
    if (s->options.settings.texture_streaming && s->coarse_count < sizeof s->coarse / sizeof *s->coarse)
        s->coarse[s->coarse_count++] = (coarse_tile){request.id, asked.ms};
}

void events_forget(session *s, roost_request request)
{
    for (size_t i = 0; i < s->coarse_count; i++)
        if (s->coarse[i].request == request.id)
            s->coarse[i] = s->coarse[--s->coarse_count];
}

void events_count_refined(session *s)
{
    measures *m = &s->measured;
    while (s->coarse_count)
        m->ms_to_full_detail = fmax(m->ms_to_full_detail, wall_ms() - s->coarse[--s->coarse_count].asked_ms);
}

static void count_failure(measures *m, const roost_event *event)
{
    if (m->requests.failed++)
        return;
    m->first_failure.code = event->code;
    snprintf(m->first_failure.message, sizeof m->first_failure.message, "%s", event->message);
}

static void take_answer(session *s, const roost_event *event)
{
    const object *entry = event->user;
    /* Slots are reused, so the entry must also be that of this very request. */
    if (!entry || entry->kind != OBJECT_REQUEST || entry->key != event->request.id) {
        audit_fault(&s->audit, OBJECT_REQUEST, "was answered twice");
        return;
    }
    moment asked;
    memcpy(&asked, entry->bytes, sizeof asked);
    audit_destroy(&s->audit, entry->handle, OBJECT_REQUEST);
    if (event->type == ROOST_EVENT_COMPLETE)
        count_complete(s, event->request, asked);
    else if (event->type == ROOST_EVENT_FAILED)
        count_failure(&s->measured, event);
    else
        s->measured.requests.cancelled++;
}

static void take_focus_event(session *s, const roost_event *event)
{
    const roost_tile *tile = event->tile;
    focus_tile *entry = &s->focus[tile->col < 0 ? MAP_TILES : tile->row * ROOST_MAP_SIDE + tile->col];
    if (event->type == ROOST_EVENT_TILE_WANTED) {
        /* The release of its last visit may still be to come. */
        s->measured.requests.cancelled += entry->is_pending;
        *entry = (focus_tile){event->request.id, s->now, true};
        s->measured.requests.made++;
        s->focus_tiles++;
        return;
    }
    bool is_answer = entry->is_pending && entry->request == event->request.id;
    if (event->type == ROOST_EVENT_TILE_RELEASED) {
        s->measured.requests.cancelled += is_answer;
        s->focus_tiles--;
        events_forget(s, event->request);
    } else if (!is_answer) {
        audit_fault(&s->audit, OBJECT_REQUEST, "of the focus was answered twice");
    } else if (event->type == ROOST_EVENT_TILE_COMPLETE) {
        count_complete(s, event->request, entry->wanted);
    } else if (event->code == ROOST_NOT_FOUND && site_has_terrain(s->site)) {
        s->measured.requests.missing++;
    } else {
        count_failure(&s->measured, event);
    }
    entry->is_pending &= !is_answer;
}

static void on_event(void *user, const roost_event *event)
{
    session *s = user;
    if (event->type <= ROOST_EVENT_CANCELLED)
        take_answer(s, event);
    else if (event->type <= ROOST_EVENT_TILE_RELEASED)
        take_focus_event(s, event);
    else if (event->type == ROOST_EVENT_FOCUS_FAILED)
        count_failure(&s->measured, event);
}

static void on_log(void *user, const roost_message *message)
{
    session *s = user;
    if (message->level == ROOST_LOG_DEBUG) {
        fprintf(stderr, "%s\n", message->text);
        return;
    }
    size_t size = strlen(message->text) + 1;
    note *added = heap_alloc(&s->audit.heap, sizeof(note) + size);
    if (!added)
        return;
    memcpy(added->text, message->text, size);
    added->next = s->notes;
    s->notes = added;
}

void events_collect(session *s)
{
    names *messages = &s->measured.messages;
    for (note *each = NULL; (each = s->notes);) {
        s->notes = each->next;
        if (messages->count < MAX_MESSAGES)
            names_add(messages, each->text);
        heap_free(&s->audit.heap, each, sizeof(note) + strlen(each->text) + 1);
    }
}

static bool resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    return listfile_resolve(((session *)user)->site->listfile, file_id, path, capacity);
}

static void span_begin(void *user, const roost_span *span)
{
    spans_begin(((session *)user)->options.spans, span);
}

static void span_end(void *user, const roost_span *span)
{
    spans_end(((session *)user)->options.spans, span);
}

void events_connect(session *s, roost_desc *desc)
{
    desc->user = s;
    desc->on_event = on_event;
    desc->on_log = on_log;
    desc->resolve_file_id = s->site->listfile ? resolve : NULL;
    desc->span_begin = s->options.spans ? span_begin : NULL;
    desc->span_end = s->options.spans ? span_end : NULL;
}
