#include "run.h"

#include "audit/detail.h"
#include "process.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const mode_names[] = {"roost", "sync", "unbudgeted", "all", NULL};

static void apply_mode(roost_settings *settings, storm_mode mode)
{
    if (mode == MODE_ROOST)
        return;
    settings->budget_ms = settings->upload_mb = ROOST_OFF;
    settings->permits_mailbox = settings->permits_upload = ROOST_OFF;
    settings->permits_build = settings->permits_release = ROOST_OFF;
    if (mode == MODE_SYNC)
        settings->workers = 0;
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Percentiles are by nearest rank. */
static spread spread_of(const numbers *samples)
{
    size_t count = samples->count;
    if (!count)
        return (spread){0};
    double *sorted = or_exit(malloc(count * sizeof *sorted));
    memcpy(sorted, samples->items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    spread result = {.p50 = sorted[(count * 50 - 1) / 100],
                     .p90 = sorted[(count * 90 - 1) / 100],
                     .p99 = sorted[(count * 99 - 1) / 100],
                     .max = sorted[count - 1]};
    for (size_t i = 0; i < count; i++)
        result.mean += sorted[i] / (double)count;
    free(sorted);
    return result;
}

static void take_scene(session *s, run_result *result)
{
    result->scene = session_scene(s);
    result->nearest_coarse_yards = s->has_focus ? audit_nearest_coarse(&s->audit, s->camera) : NAN;
    result->settled_bytes = roost_get_stats(s->streamer)->memory_bytes;
    for (uint32_t i = 0; i < s->audit.object_count; i++) {
        const object *each = audit_slot(&s->audit, i);
        if (each->kind == OBJECT_PLACEHOLDERS && each->cause != ROOST_OK)
            names_add(each->cause == ROOST_NOT_FOUND ? &result->missing_models : &result->failed_models,
                      each->path);
    }
    names_unique(&result->missing_models);
    names_unique(&result->failed_models);
}

static void play(session *s, const run_options *options, run_result *result)
{
    result->began_ms = wall_ms();
    result->resident_start = session_resident(s);
    script *played = script_play(s, &options->script);
    if (!s->has_stopped)
        take_scene(s, result);
    script_leave(played);
    result->is_finished = !s->has_stopped;
    result->resident_end = session_resident_at_rest(s, result->resident_start + RESIDENT_SLACK_MB * MEGABYTE,
                                                    result->is_finished ? options->rest_s : 0);
    const roost_stats *stats = roost_get_stats(s->streamer);
    result->pool_bytes = s->audit.heap.resident_bytes;
    result->peak_bytes = stats->peak_memory_bytes;
    result->settings.workers = (int32_t)(stats->workers - (s->options.spans ? stats->spare_workers : 0));
    result->settings.spare_workers = (int32_t)stats->spare_workers;
}

static void summarize(run_result *result)
{
    const numbers *wall = &result->measured.wall_ms;
    result->wall = spread_of(wall);
    result->cpu = spread_of(&result->measured.cpu_ms);
    for (size_t i = 0; i < wall->count; i++)
        result->late_frames += wall->items[i] > result->budget_ms * LATE_FACTOR;
    names_unique(&result->measured.messages);
    result->refinements = spans_list_reads(result->spans, &result->reads);
}

int run_once(const site *where, const run_options *options, run_result *result)
{
    session_options own = options->session;
    apply_mode(&own.settings, options->mode);
    own.sync_loads = options->mode == MODE_SYNC ? options->sync_loads : 0;
    own.spans = spans_create(options->traces);
    *result = (run_result){.mode = options->mode,
                           .settings = own.settings,
                           .budget_ms = options->session.settings.budget_ms,
                           .sync_loads = own.sync_loads,
                           .spans = own.spans};
    session *s = session_open(where, &own);
    if (!s)
        return EXIT_BAD_DATA;
    play(s, options, result);
    result->final_bytes = session_close(s);
    result->measured = s->measured;
    result->hung = s->source.hung;
    summarize(result);
    progress_clear();
    int status = session_verdict(s);
    free(s);
    const request_counts *requests = &result->measured.requests;
    if (requests->failed && (!requests->complete || !result->is_finished))
        return complain(EXIT_BAD_DATA, "%s", result->measured.first_failure.message);
    return status;
}

void run_free(run_result *result)
{
    measures_free(&result->measured);
    names_free(&result->missing_models);
    names_free(&result->failed_models);
    names_free(&result->reads);
    spans_free(result->spans);
    *result = (run_result){0};
}

double run_budget_use(const run_result *result)
{
    const measures *m = &result->measured;
    return m->limited_frames ? m->budget_shares / m->limited_frames : NAN;
}

double run_resident_growth(const run_result *result)
{
    return fmax(result->measured.resident_peak - result->resident_start, 0);
}

double run_late_share(const run_result *result)
{
    size_t frames = result->measured.wall_ms.count;
    return frames && result->budget_ms > 0 ? (double)result->late_frames / (double)frames : NAN;
}
