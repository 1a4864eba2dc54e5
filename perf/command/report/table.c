#include "report.h"

#include "process.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MAX_LISTED = 50,
    ROW_COUNT = 21
};

typedef struct row {
    const char *label;
    int decimals;
    double value; /* NAN shows as a dash */
    bool is_hidden;
} row;

static row row_at(const run_result *run, size_t index)
{
    const measures *m = &run->measured;
    bool is_whole = !run->settings.texture_streaming;
    const row rows[ROW_COUNT] = {
        {"Workers", 0, run->settings.workers, false},
        {"Frames with work", 0, (double)m->wall_ms.count, false},
        {"CPU ms a frame, median", 2, run->cpu.p50, false},
        {"CPU ms a frame, p99", 2, run->cpu.p99, false},
        {"Wall ms a frame, p99", 2, run->wall.p99, false},
        {"Wall ms, worst frame", 2, run->wall.max, false},
        {"Over 1.5 x budget, %", 1, run_late_share(run) * 100, false},
        {"Budget used when busy, %", 0, run_budget_use(run) * 100, false},
        {"Frames to complete", 0, m->frames_to_complete, false},
        {"Time to complete, ms", 0, m->ms_to_complete, false},
        {"Time to full detail, ms", 0, m->ms_to_full_detail, is_whole},
        {"Full detail within, yards", 0, run->nearest_coarse_yards,
         is_whole || !isfinite(run->nearest_coarse_yards)},
        {"Tiles completed", 0, (double)m->requests.complete, false},
        {"Tiles cancelled", 0, (double)m->requests.cancelled, false},
        {"Tiles missing", 0, (double)m->requests.missing, false},
        {"File reads", 0, (double)run->reads.count, false},
        {"Of those, refinement", 0, (double)run->refinements, is_whole},
        {"Peak memory, MB", 1, (double)run->peak_bytes / MEGABYTE, false},
        {"Resident over start, MB", 1, run_resident_growth(run) / MEGABYTE, false},
        {"Renderer's pools, MB", 0, (double)run->pool_bytes / MEGABYTE, false},
        {"Placements materialized", 0, (double)run->scene.placements.materialized, false},
    };
    return rows[index];
}

static void print_rows(const report *r)
{
    printf("%-26s", "");
    for (size_t i = 0; i < r->run_count; i++)
        printf("%18s", mode_names[r->runs[i].mode]);
    for (size_t index = 0; index < ROW_COUNT; index++) {
        if (row_at(r->runs, index).is_hidden)
            continue;
        printf("\n%-26s", row_at(r->runs, index).label);
        for (size_t i = 0; i < r->run_count; i++) {
            row cell = row_at(&r->runs[i], index);
            if (isnan(cell.value))
                printf("%18s", "-");
            else
                printf("%18.*f", cell.decimals, cell.value);
        }
    }
    printf("\n%-26s", r->content ? "World hash" : "Scene hash");
    for (size_t i = 0; i < r->run_count; i++)
        printf("  %016" PRIx64, r->runs[i].scene.world_hash);
    putchar('\n');
}

/* A line for each kind that was asked for, beside models. */
static void print_world(uint32_t content, const scene *seen)
{
    const roost_placement_counts *buildings = &seen->buildings;
    if (content & ROOST_CONTENT_BUILDINGS)
        printf("Buildings: %" PRIu64 " in all; %" PRIu64 " materialized (%" PRIu64 " triangles), %" PRIu64
               " missing, %" PRIu64 " failed\n",
               placements_total(buildings), buildings->materialized, seen->building_triangles,
               buildings->missing, buildings->failed);
    if (content & ROOST_CONTENT_TERRAIN)
        printf("Terrain: %" PRIu64 " tiles (%" PRIu64 " triangles), and %" PRIu64 " on the horizon\n",
               seen->terrain_tiles, seen->terrain_triangles, seen->horizon_tiles);
    if (content & ROOST_CONTENT_WATER)
        printf("Water: %" PRIu64 " cells\n", seen->water_cells);
    if (content & ROOST_CONTENT_EFFECTS)
        printf("Effects: %" PRIu64 " emitters on %" PRIu64 " placements\n", seen->emitters,
               seen->effect_instances);
    printf("In the renderer: %.1f MB of textures, %.1f MB of meshes, %.1f MB of terrain and water\n",
           (double)seen->bytes.textures / MEGABYTE, (double)seen->bytes.meshes / MEGABYTE,
           (double)seen->bytes.terrain / MEGABYTE);
}

static void print_names(const char *title, const names *list)
{
    if (list->count)
        printf("%s (%zu):\n", title, list->count);
    for (size_t i = 0; i < list->count && i < MAX_LISTED; i++) {
        char text[4 * ROOST_MAX_PATH];
        printf("  %s\n", roost_printable(text, sizeof text, list->items[i]));
    }
    if (list->count > MAX_LISTED)
        printf("  and %zu more, which --json lists\n", list->count - MAX_LISTED);
}

/* The messages, but for those about models that are already listed as missing. */
static void print_messages(const run_result *run)
{
    names others = {0};
    for (size_t i = 0; i < run->measured.messages.count; i++) {
        const char *message = run->measured.messages.items[i];
        char path[ROOST_MAX_PATH];
        snprintf(path, sizeof path, "%.*s", (int)strcspn(message, ":"), message);
        if (!names_contain(&run->missing_models, path))
            names_add(&others, message);
    }
    print_names("Errors and warnings", &others);
    names_free(&others);
}

static void print_hung_read(const run_result *run)
{
    char path[4 * ROOST_MAX_PATH];
    if (run->hung.path[0])
        printf("%s: %s hung for %.0f ms, %s\n", mode_names[run->mode],
               roost_printable(path, sizeof path, run->hung.path), run->hung.ms,
               run->hung.has_stalled ? "and held up the rest" : "while the rest was done");
    else
        printf("%s: no read matched --hang-read\n", mode_names[run->mode]);
}

void report_table(const report *r)
{
    const run_result *first = r->runs;
    char map[ROOST_MAX_PATH];
    printf("Map %s, %s, %g Hz, ", roost_printable(map, sizeof map, r->map), r->scenario, r->hz);
    if (r->host.read_ms > 0)
        printf("%g ms a file, ", r->host.read_ms);
    if (r->host.busy_threads)
        printf("%u busy threads, ", r->host.busy_threads);
    if (first->budget_ms > 0)
        printf("budget %g ms\n\n", first->budget_ms);
    else
        printf("no budget\n\n");
    print_rows(r);
    const roost_placement_counts *counts = &first->scene.placements;
    printf("\nPlacements: %" PRIu64 " in all; %" PRIu64 " materialized (%" PRIu64 " animated), %" PRIu64
           " missing, %" PRIu64 " empty, %" PRIu64 " failed\n",
           placements_total(counts), counts->materialized, first->scene.animated, counts->missing,
           counts->empty, counts->failed);
    if (r->content)
        print_world(r->content, &first->scene);
    for (size_t i = 0; r->host.hanging_part && i < r->run_count; i++)
        print_hung_read(&r->runs[i]);
    if (r->is_generated && first->measured.messages.count)
        puts("The generated world lacks a few files on purpose.");
    print_names("Missing models", &first->missing_models);
    print_names("Failed models", &first->failed_models);
    print_messages(first);
}
