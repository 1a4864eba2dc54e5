#include "report.h"

#include "../json.h"

#include <inttypes.h>
#include <math.h>

/* To a tenth of a microsecond, where it is milliseconds. */
static cJSON *rounded(double value)
{
    return !isfinite(value) ? cJSON_CreateNull() : cJSON_CreateNumber(round(value * 1e4) / 1e4);
}

static void add_number(cJSON *parent, const char *key, double value)
{
    cJSON_AddItemToObject(parent, key, rounded(value));
}

static void add_count(cJSON *parent, const char *key, uint64_t value)
{
    cJSON_AddNumberToObject(parent, key, (double)value);
}

static void add_numbers(cJSON *parent, const char *key, const numbers *list)
{
    cJSON *array = cJSON_AddArrayToObject(parent, key);
    for (size_t i = 0; i < list->count; i++)
        cJSON_AddItemToArray(array, rounded(list->items[i]));
}

static void add_spread(cJSON *parent, const char *key, const spread *figures)
{
    cJSON *out = cJSON_AddObjectToObject(parent, key);
    add_number(out, "p50", figures->p50);
    add_number(out, "p90", figures->p90);
    add_number(out, "p99", figures->p99);
    add_number(out, "max", figures->max);
    add_number(out, "mean", figures->mean);
}

static void add_frames(cJSON *parent, const run_result *run)
{
    const measures *m = &run->measured;
    add_count(parent, "frames", m->frames);
    add_count(parent, "frames_with_work", m->wall_ms.count);
    add_count(parent, "frames_to_complete", m->frames_to_complete);
    add_number(parent, "ms_to_complete", m->ms_to_complete);
    add_number(parent, "ms_to_full_detail", m->ms_to_full_detail);
    add_spread(parent, "wall_ms", &run->wall);
    add_spread(parent, "cpu_ms", &run->cpu);
    add_number(parent, "late_frames", run->budget_ms > 0 ? (double)run->late_frames : NAN);
    add_number(parent, "late_share", run_late_share(run));
    add_number(parent, "budget_use", run_budget_use(run));
    cJSON *samples = cJSON_AddObjectToObject(parent, "samples");
    add_numbers(samples, "wall_ms", &m->wall_ms);
    add_numbers(samples, "cpu_ms", &m->cpu_ms);
    add_numbers(samples, "frame", &m->frame_numbers);
}

static void add_hash(cJSON *parent, const char *key, uint64_t hash)
{
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    json_add_text(parent, key, text);
}

static void add_world(cJSON *parent, const scene *seen)
{
    cJSON *terrain = cJSON_AddObjectToObject(parent, "terrain");
    add_count(terrain, "tiles", seen->terrain_tiles);
    add_count(terrain, "triangles", seen->terrain_triangles);
    add_count(cJSON_AddObjectToObject(parent, "horizon"), "tiles", seen->horizon_tiles);
    add_count(cJSON_AddObjectToObject(parent, "water"), "cells", seen->water_cells);
    cJSON *buildings = cJSON_AddObjectToObject(parent, "buildings");
    add_count(buildings, "total", placements_total(&seen->buildings));
    add_count(buildings, "materialized", seen->buildings.materialized);
    add_count(buildings, "missing", seen->buildings.missing);
    add_count(buildings, "failed", seen->buildings.failed);
    add_count(buildings, "triangles", seen->building_triangles);
    cJSON *effects = cJSON_AddObjectToObject(parent, "effects");
    add_count(effects, "instances", seen->effect_instances);
    add_count(effects, "emitters", seen->emitters);
    add_hash(parent, "world_hash", seen->world_hash);
    cJSON *bytes = cJSON_AddObjectToObject(parent, "renderer_bytes");
    add_count(bytes, "textures", seen->bytes.textures);
    add_count(bytes, "meshes", seen->bytes.meshes);
    add_count(bytes, "terrain", seen->bytes.terrain);
}

static void add_scene(cJSON *parent, const run_result *run)
{
    const roost_placement_counts *counts = &run->scene.placements;
    cJSON *placements = cJSON_AddObjectToObject(parent, "placements");
    add_count(placements, "total", placements_total(counts));
    add_count(placements, "materialized", counts->materialized);
    add_count(placements, "missing", counts->missing);
    add_count(placements, "empty", counts->empty);
    add_count(placements, "failed", counts->failed);
    add_count(parent, "animated", run->scene.animated);
    add_count(parent, "instances_created", run->measured.instances);
    add_hash(parent, "scene_hash", run->scene.hash);
    json_add_names(parent, "missing_models", &run->missing_models);
    json_add_names(parent, "failed_models", &run->failed_models);
    json_add_names(parent, "messages", &run->measured.messages);
}

static void add_requests(cJSON *parent, const request_counts *requests)
{
    cJSON *out = cJSON_AddObjectToObject(parent, "requests");
    add_count(out, "made", requests->made);
    add_count(out, "complete", requests->complete);
    add_count(out, "failed", requests->failed);
    add_count(out, "missing", requests->missing);
    add_count(out, "cancelled", requests->cancelled);
}

static void add_memory(cJSON *parent, const run_result *run)
{
    cJSON *out = cJSON_AddObjectToObject(parent, "memory");
    add_count(out, "peak_bytes", run->peak_bytes);
    add_count(out, "settled_bytes", run->settled_bytes);
    add_count(out, "final_bytes", run->final_bytes);
    add_number(out, "resident_start_bytes", run->resident_start);
    add_number(out, "resident_end_bytes", run->resident_end);
    add_number(out, "resident_growth_bytes", run_resident_growth(run));
    add_count(out, "renderer_pool_bytes", run->pool_bytes);
}

static void add_reads(cJSON *parent, const run_result *run)
{
    const names *reads = &run->reads;
    cJSON *by_file = cJSON_CreateObject();
    size_t files = 0;
    size_t most = 0;
    for (size_t i = 0; i < reads->count; files++) {
        size_t times = names_run(reads, i);
        char path[4 * ROOST_MAX_PATH + 1];
        add_count(by_file, roost_printable(path, sizeof path, reads->items[i]), times);
        most = times > most ? times : most;
        i += times;
    }
    cJSON *out = cJSON_AddObjectToObject(parent, "reads");
    add_count(out, "total", reads->count);
    add_count(out, "refinements", run->refinements);
    add_count(out, "files", files);
    add_count(out, "most_of_one_file", most);
    cJSON_AddItemToObject(out, "by_file", by_file);
}

static void add_hung_read(cJSON *parent, const hung_read *hung)
{
    cJSON *out = cJSON_AddObjectToObject(parent, "hung_read");
    json_add_text(out, "path", hung->path);
    add_number(out, "ms", hung->ms);
    cJSON_AddBoolToObject(out, "stalled", hung->has_stalled);
}

void report_json(const report *r)
{
    cJSON *root = cJSON_CreateObject();
    json_add_text(root, "map", r->map);
    json_add_text(root, "scenario", r->scenario);
    if (r->camera)
        cJSON_AddItemToObject(root, "camera", cJSON_CreateFloatArray(r->camera, 3));
    add_number(root, "hz", r->hz);
    add_number(root, "read_ms", r->host.read_ms);
    add_count(root, "busy_threads", r->host.busy_threads);
    cJSON *runs = cJSON_AddArrayToObject(root, "runs");
    for (const run_result *run = r->runs; run < r->runs + r->run_count; run++) {
        cJSON *out = cJSON_CreateObject();
        cJSON_AddItemToArray(runs, out);
        json_add_text(out, "mode", mode_names[run->mode]);
        json_add_settings(out, &run->settings);
        if (run->sync_loads == FLAG_OFF)
            json_add_text(out, "sync_loads", "off");
        else if (run->sync_loads)
            add_count(out, "sync_loads", run->sync_loads);
        add_frames(out, run);
        add_scene(out, run);
        add_world(out, &run->scene);
        add_requests(out, &run->measured.requests);
        add_memory(out, run);
        add_reads(out, run);
        if (!isnan(run->nearest_coarse_yards))
            add_number(out, "nearest_coarse_yards", run->nearest_coarse_yards);
        if (run->hung.path[0])
            add_hung_read(out, &run->hung);
    }
    json_print(root);
}
