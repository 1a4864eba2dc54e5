/* Roost's figures, for scripts and for the debugger's monitors. */
#include "world/node.h"

#include <godot/Performance.h>

/* The key, the monitor's type, and its value. */
#define FIGURES(X)                                                                                           \
    X(frame_time, TIME, world->frame_ms / 1000)                                                              \
    X(pending_requests, QUANTITY, stats->pending_requests)                                                   \
    X(pending_jobs, QUANTITY, stats->pending_jobs)                                                           \
    X(pending_textures, QUANTITY, stats->pending_textures)                                                   \
    X(tiles, QUANTITY, world->loaded_count)                                                                  \
    X(models, QUANTITY, stats->models)                                                                       \
    X(textures, QUANTITY, stats->textures)                                                                   \
    X(batches, QUANTITY, stats->batches)                                                                     \
    X(placements, QUANTITY, stats->placements.materialized)                                                  \
    X(animated, QUANTITY, counts->animated)                                                                  \
    X(particles, QUANTITY, counts->particles)                                                                \
    X(rendering_rids, QUANTITY, counts->resources)                                                           \
    X(collision_triangles, QUANTITY, collision_triangles(world->collision))                                  \
    X(memory, MEMORY, stats->memory_bytes)                                                                   \
    X(cache_memory, MEMORY, stats->cache_bytes)                                                              \
    X(texture_memory, MEMORY, stats->texture_bytes)

static const struct figure {
    const char *key, *monitor;
    int64_t type;
} figures[] = {
#define DESCRIBE(key, type, value) {#key, "Roost/" #key, GD_Performance_MONITOR_TYPE_##type},
    FIGURES(DESCRIBE)};

#define FIGURE_COUNT (sizeof figures / sizeof *figures)

static double read_figure(const world_node *world, size_t index)
{
    if (!world->streamer)
        return 0;
    const roost_stats *stats = roost_get_stats(world->streamer);
    const render_counts *counts = render_get_counts(world->scene);
#define READ(key, type, value) (double)(value),
    const double values[] = {FIGURES(READ)};
    return values[index];
}

static gd_variant wrap_figure(size_t index, double value)
{
    return figures[index].type == GD_Performance_MONITOR_TYPE_TIME ? gd_from_float(value)
                                                                   : gd_from_int((int64_t)value);
}

static gd_variant sum_figure(void *user)
{
    size_t index = (size_t)((const struct figure *)user - figures);
    double sum = 0;
    for (const world_node *world = running_worlds; world; world = world->next_running)
        sum += read_figure(world, index);
    return wrap_figure(index, sum);
}

void world_add_monitors(void)
{
    static gd_closure closures[FIGURE_COUNT];
    gd_array no_arguments = gd_array_new();
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        closures[i] = (gd_closure){sum_figure, (void *)&figures[i]};
        gd_callable callable = gd_callable_new(&closures[i]);
        gd_Performance_add_custom_monitor(figures[i].monitor, callable, no_arguments, figures[i].type);
        gd_free(&callable);
    }
    gd_free(&no_arguments);
}

void world_remove_monitors(void)
{
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        if (gd_Performance_has_custom_monitor(figures[i].monitor))
            gd_Performance_remove_custom_monitor(figures[i].monitor);
}

static gd_variant get_stats(void *self, const gd_variant *arguments)
{
    gd_dictionary stats = gd_dictionary_new();
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        gd_put(&stats, figures[i].key, wrap_figure(i, read_figure(self, i)));
    return gd_move(GD_DICTIONARY, &stats);
}

typedef struct named_count {
    const char *key;
    uint64_t value;
} named_count;

/* The counts end with an empty one. */
static void put_counts(gd_dictionary *all, const char *key, const named_count *counts)
{
    gd_dictionary group = gd_dictionary_new();
    for (; counts->key; counts++)
        gd_put(&group, counts->key, gd_from_int((int64_t)counts->value));
    gd_put(all, key, gd_move(GD_DICTIONARY, &group));
}

static uint64_t total(const roost_placement_counts *counts)
{
    return counts->materialized + counts->missing + counts->empty + counts->failed;
}

static gd_variant get_counts(void *self, const gd_variant *arguments)
{
    const world_node *world = self;
    render_counts counts = world->scene ? *render_get_counts(world->scene) : (render_counts){0};
    const roost_placement_counts *models = &counts.placements, *buildings = &counts.buildings;
    gd_dictionary all = gd_dictionary_new();
    put_counts(&all, "placements",
               (named_count[]){{"total", total(models)},
                               {"materialized", models->materialized},
                               {"missing", models->missing},
                               {"empty", models->empty},
                               {"failed", models->failed},
                               {0}});
    put_counts(
        &all, "terrain",
        (named_count[]){{"tiles", counts.terrain_tiles}, {"triangles", counts.terrain_triangles}, {0}});
    put_counts(&all, "water", (named_count[]){{"cells", counts.water_cells}, {0}});
    put_counts(&all, "buildings",
               (named_count[]){{"total", total(buildings)},
                               {"materialized", buildings->materialized},
                               {"missing", buildings->missing},
                               {"failed", buildings->failed},
                               {"triangles", counts.building_triangles},
                               {0}});
    return gd_move(GD_DICTIONARY, &all);
}

void world_add_figure_methods(void)
{
    static const gd_method methods[] = {
        {.name = "get_stats",
         .call = get_stats,
         .result = GD_DICTIONARY,
         .help = "This node's share of the monitors under Roost, by their names. Times are seconds, and "
                 "sizes are bytes."},
        {.name = "get_counts",
         .call = get_counts,
         .result = GD_DICTIONARY,
         .help = "What Godot has been given: [code]placements[/code], [code]terrain[/code], "
                 "[code]water[/code] and [code]buildings[/code]."},
    };
    GD_ADD_ALL(gd_add_method, &world_class, methods);
}
