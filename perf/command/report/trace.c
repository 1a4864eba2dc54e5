/* Each mode is a process, and each thread a track. Events are written one by one: there may be millions. */
#include "report.h"

#include "../json.h"

#include <math.h>

typedef struct writer {
    FILE *out;
    const run_result *run;
    int64_t named_thread; /* the last track that was given its name */
    bool has_events;
} writer;

static cJSON *begin_event(const writer *w, const char *phase, const char *name, uint32_t thread)
{
    cJSON *event = cJSON_CreateObject();
    json_add_text(event, "ph", phase);
    json_add_text(event, "name", name);
    cJSON_AddNumberToObject(event, "pid", w->run->mode + 1);
    /* Perfetto wants thread ids to differ between processes. */
    cJSON_AddNumberToObject(event, "tid", (w->run->mode + 1) * 1000 + thread);
    return event;
}

static void write_event(writer *w, cJSON *event)
{
    char *text = cJSON_PrintUnformatted(event);
    fprintf(w->out, "%s\n%s", w->has_events ? "," : "", text);
    w->has_events = true;
    cJSON_free(text);
    cJSON_Delete(event);
}

static void write_name(writer *w, const char *what, uint32_t thread, const char *name)
{
    cJSON *event = begin_event(w, "M", what, thread);
    json_add_text(cJSON_AddObjectToObject(event, "args"), "name", name);
    write_event(w, event);
}

static void write_span(void *user, uint32_t thread, const span_record *record)
{
    writer *w = user;
    if (thread != w->named_thread) {
        char worker[32];
        snprintf(worker, sizeof worker, "worker %u", thread);
        write_name(w, "thread_name", thread, thread ? worker : "main");
        w->named_thread = thread;
    }
    /* Both ends are rounded to nanoseconds first, so that nested spans stay nested. */
    double begin_ns = round((record->begin_ms - w->run->began_ms) * 1e6);
    double end_ns = round((record->end_ms - w->run->began_ms) * 1e6);
    cJSON *event = begin_event(w, "X", record->name, thread);
    span_kind kind = span_kind_of(record->name);
    if (kind != SPAN_OTHER)
        json_add_text(event, "cat", kind == SPAN_READ ? "read" : "refinement");
    cJSON_AddNumberToObject(event, "ts", begin_ns / 1e3);
    cJSON_AddNumberToObject(event, "dur", (end_ns - begin_ns) / 1e3);
    if (record->path[0])
        json_add_text(cJSON_AddObjectToObject(event, "args"), "path", record->path);
    write_event(w, event);
}

void report_trace(const report *r, FILE *out)
{
    writer w = {.out = out};
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", out);
    for (w.run = r->runs; w.run < r->runs + r->run_count; w.run++) {
        w.named_thread = -1;
        write_name(&w, "process_name", 0, mode_names[w.run->mode]);
        spans_visit(w.run->spans, write_span, &w);
    }
    fputs("\n]}\n", out);
}
