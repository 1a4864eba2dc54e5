#include "session.h"

#include "audit/renderer.h"
#include "audit/world.h"
#include "events.h"
#include "process.h"
#include "route.h"

#include <math.h>
#include <roost/jobs/program.h>
#include <stdlib.h>
#include <string.h>

enum {
    JOBS_A_FRAME = 16, /* with no workers, outside the sync mode */
    STALL_MS = 120000,
    REST_STEP_MS = 100,
    /* Mapped ahead of each frame: what one without a budget may copy of a teleport. */
    SPARE_MB = 96,
    SPARE_MB_A_TERRAIN = 6,
    /* Mapped before the first frame, so that no mode waits for the pool to grow to a view of real weight. */
    FIRST_MB_A_REAL_TILE = 26
};

static void reserve_heap(session *s, size_t mb_a_terrain)
{
    size_t block_tiles = (size_t)BLOCK_SIDE * BLOCK_SIDE;
    size_t tiles = s->site->tile_count < block_tiles ? s->site->tile_count : block_tiles;
    size_t terrains = s->options.content & ROOST_CONTENT_TERRAIN ? tiles : 0;
    heap_reserve(&s->audit.heap, (SPARE_MB + terrains * mb_a_terrain) << 20);
}

session *session_open(const site *where, const session_options *options)
{
    session *s = or_exit(calloc(1, sizeof *s));
    s->site = where;
    s->options = *options;
    s->audit.content = options->content;
    s->audit.swaps_textures = where->host.swaps_textures;
    s->audit.replaces_batches = options->replaces_batches;
    s->source.read_ms = where->host.read_ms;
    s->source.hanging_part = where->host.hanging_part;
    reserve_heap(s, where->is_light ? SPARE_MB_A_TERRAIN : FIRST_MB_A_REAL_TILE);
    roost_source source = slow_source_connect(&s->source);
    roost_renderer renderer = audit_renderer(&s->audit);
    roost_desc desc = {.size = sizeof desc,
                       .data_paths = where->data_paths,
                       .data_path_count = where->data_path_count,
                       .source = where->host.read_ms > 0 || where->host.hanging_part ? &source : NULL,
                       .settings = &options->settings,
                       .renderer = &renderer,
                       .content = options->content,
                       .editable = options->is_editable};
    events_connect(s, &desc);
    roost_error error;
    if (roost_create(&desc, &s->streamer, &error) != ROOST_OK) {
        complain(EXIT_BAD_DATA, "%s", error.message);
        audit_close(&s->audit);
        free(s);
        return NULL;
    }
    s->opened_ms = s->due_ms = s->worked_ms = wall_ms();
    return s;
}

static void sample_resident(session *s)
{
    s->measured.resident_peak = fmax(s->measured.resident_peak, session_resident(s));
}

void session_begin_frame(session *s)
{
    if (wall_ms() < s->due_ms)
        sleep_until(s->due_ms);
    if (!s->is_settled)
        sample_resident(s);
    if (s->options.spans)
        spans_set_frame(s->options.spans, s->measured.frames);
    s->has_acted = false;
    s->cpu_began = thread_cpu_ms();
    s->now = (moment){s->measured.frames++, wall_ms()};
}

static void record(session *s, const roost_frame_report *report, double wall, double cpu)
{
    measures *m = &s->measured;
    numbers_add(&m->wall_ms, wall);
    numbers_add(&m->cpu_ms, cpu);
    numbers_add(&m->frame_numbers, s->now.frame);
    double budget_ms = s->options.settings.budget_ms;
    if (report->limit != ROOST_WAIT_NOTHING && budget_ms > 0) {
        m->limited_frames++;
        m->budget_shares += fmin(wall / budget_ms, 1);
    }
    s->worked_ms = s->now.ms;
}

/* A late frame moves the later ones, instead of being made up for with a burst. */
static void schedule_next(session *s)
{
    double now = wall_ms();
    s->due_ms = s->is_settled && s->options.skips_idle ? now : fmax(s->due_ms + 1000 / s->options.hz, now);
    if (s->is_settled)
        s->worked_ms = now;
    if (now - s->worked_ms > STALL_MS)
        audit_fault(&s->audit, OBJECT_FREE, "did not settle, and no frame had work for two minutes");
    bool is_out_of_time = s->options.time_limit_s > 0 && now - s->opened_ms > s->options.time_limit_s * 1000;
    s->has_stopped |= is_out_of_time || is_interrupted() || s->audit.fault_count;
}

static const roost_frame_report *take_steps(session *s)
{
    const roost_frame_report *report = roost_frame(s->streamer);
    for (int lane = 0; lane < ROOST_LANE_COUNT; lane++)
        s->has_acted |= report->steps[lane] > 0;
    s->measured.instances += report->instances;
    world_check_frame(&s->audit);
    return report;
}

static bool run_jobs(session *s, uint64_t limit)
{
    bool has_run = roost_run_jobs(s->streamer, (uint32_t)limit) > 0;
    s->has_acted |= has_run;
    return has_run;
}

/* As a blocking loader would: a tile's models and their textures follow it in the same frame, and only
 * jobs that read a file count as loads. */
static const roost_frame_report *load_in_place(session *s)
{
    uint64_t goal = roost_get_stats(s->streamer)->loads + s->options.sync_loads;
    for (;;) {
        const roost_frame_report *report = take_steps(s);
        uint64_t loads = roost_get_stats(s->streamer)->loads;
        if (loads >= goal || !run_jobs(s, goal - loads))
            return report;
    }
}

void session_end_frame(session *s)
{
    if (s->options.settings.workers == 0 && !s->options.sync_loads)
        run_jobs(s, JOBS_A_FRAME);
    const roost_frame_report *report = s->options.sync_loads ? load_in_place(s) : take_steps(s);
    double wall = wall_ms() - s->now.ms;
    double cpu = thread_cpu_ms() - s->cpu_began;

    if (s->has_acted)
        record(s, report, wall, cpu);
    s->is_settled = report->is_settled;
    if (s->is_settled)
        events_count_refined(s);
    if (s->has_acted)
        sample_resident(s);
    slow_source_note_frame(&s->source, s->has_acted, roost_get_stats(s->streamer)->pending_jobs);
    events_collect(s);
    reserve_heap(s, SPARE_MB_A_TERRAIN);
    schedule_next(s);
}

void session_expect(session *s, roost_code code, const roost_error *error)
{
    if (code == ROOST_OK)
        return;
    if (!s->measured.requests.failed++)
        s->measured.first_failure = *error;
    s->has_stopped = true;
}

roost_request session_request(session *s, tile_coord tile)
{
    roost_request request = {0};
    object *entry = events_expect(s);
    if (!entry)
        return request;
    roost_tile_desc desc = {
        .size = sizeof desc, .map = s->site->map, .col = tile.col, .row = tile.row, .user = entry};
    roost_error error;
    roost_code code = roost_request_tile(s->streamer, &desc, &request, &error);
    entry->key = request.id;
    if (code != ROOST_OK)
        audit_destroy(&s->audit, entry->handle, OBJECT_REQUEST);
    session_expect(s, code, &error);
    s->has_acted = true;
    return request;
}

void session_release(session *s, roost_request *request)
{
    if (!request->id)
        return;
    if (roost_release(s->streamer, *request) != ROOST_OK)
        audit_fault(&s->audit, OBJECT_REQUEST, "could not be released");
    events_forget(s, *request);
    request->id = 0;
    s->has_acted = true;
}

void session_focus(session *s, const roost_focus_desc *focus)
{
    roost_error error;
    session_expect(s, roost_focus(s->streamer, focus, &error), &error);
    s->has_focus = focus != NULL;
    if (focus)
        memcpy(s->camera, focus->position, sizeof s->camera);
}

void session_settle(session *s)
{
    while (!s->is_settled && !s->has_stopped) {
        session_begin_frame(s);
        session_end_frame(s);
    }
}

scene session_scene(session *s)
{
    s->audit.has_detail_by_distance = s->has_focus && s->options.settings.texture_streaming;
    scene seen = audit_scene(&s->audit);
    const roost_stats *stats = roost_get_stats(s->streamer);
    if (memcmp(&seen.placements, &stats->placements, sizeof seen.placements) != 0)
        audit_fault(&s->audit, OBJECT_FREE, "holds other placements than Roost counts");
    if (memcmp(&seen.buildings, &stats->buildings, sizeof seen.buildings) != 0)
        audit_fault(&s->audit, OBJECT_FREE, "holds other buildings than Roost counts");
    const request_counts *requests = &s->measured.requests;
    if (requests->made > requests->complete + requests->failed + requests->missing + requests->cancelled)
        audit_fault(&s->audit, OBJECT_REQUEST, "had no answer when the scene had settled");
    s->due_ms = wall_ms();
    return seen;
}

double session_resident(const session *s)
{
    size_t own = s->audit.heap.resident_bytes + (s->options.spans ? spans_bytes(s->options.spans) : 0) +
                 3 * s->measured.wall_ms.count * sizeof(double);
    return fmax((double)rst_os_resident_bytes() - (double)own, 0);
}

double session_resident_at_rest(session *s, double goal, double patience_s)
{
    double deadline = wall_ms() + patience_s * 1000;
    double now = session_resident(s);
    for (double before = INFINITY;
         (now > goal || now < before) && wall_ms() < deadline && !is_interrupted();) {
        sleep_until(wall_ms() + REST_STEP_MS);
        before = now;
        now = session_resident(s);
    }
    s->due_ms = wall_ms();
    return now;
}

uint64_t session_close(session *s)
{
    slow_source_let_go(&s->source);
    uint64_t left = roost_destroy(s->streamer);
    s->streamer = NULL;
    events_collect(s);
    if (s->focus_tiles)
        audit_fault(&s->audit, OBJECT_REQUEST, "of the focus was not released exactly once");
    if (left)
        audit_fault(&s->audit, OBJECT_FREE, "left memory behind in Roost");
    audit_close(&s->audit);
    return left;
}

int session_verdict(const session *s)
{
    if (!s->audit.fault_count)
        return EXIT_DONE;
    return complain(EXIT_BAD_DATA, "audit failed: %s (faults in all: %llu)", s->audit.first_fault,
                    (unsigned long long)s->audit.fault_count);
}

void measures_free(measures *measured)
{
    free(measured->wall_ms.items);
    free(measured->cpu_ms.items);
    free(measured->frame_numbers.items);
    names_free(&measured->messages);
    *measured = (measures){0};
}
