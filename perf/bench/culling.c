/* What a renderer that culls whole batches by their boxes has to draw, seen from the middle of each of four
 * tiles. It measures generated tiles, and shadowmoon's when ROOST_CORPUS is set. */
#include <generate/world.h>
#include <roost/roost.h>

#include <err.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TILES 4
#define RANGE_YARDS 300
#define RECOMMENDED_SCALE 100

/* Two tiles by two. */
typedef struct site {
    const char *title, *folder, *map;
    int32_t col, row; /* the first */
    float eyes[TILES][3];
} site;

/* The last three are sums over the eyes. */
typedef struct tally {
    const site *place;
    uint32_t batches;
    uint32_t kept_batches, kept_instances;
    uint32_t near_instances; /* whose origin is within RANGE_YARDS */
} tally;

static float distance_to(const roost_box *box, const float eye[3])
{
    float squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        float gap = fmaxf(0, fmaxf(box->min[axis] - eye[axis], eye[axis] - box->max[axis]));
        squared += gap * gap;
    }
    return sqrtf(squared);
}

static roost_code cull_batch(void *user, const roost_batch_info *info, roost_object *batch)
{
    tally *sum = user;
    *batch = ++sum->batches;
    for (int tile = 0; tile < TILES; tile++) {
        const float *eye = sum->place->eyes[tile];
        if (distance_to(&info->bounds, eye) <= info->appearance.visibility_end) {
            sum->kept_batches++;
            sum->kept_instances += info->count;
        }
        for (uint32_t i = 0; i < info->count; i++) {
            const float *m = info->transforms[i].m;
            sum->near_instances +=
                distance_to(&(roost_box){{m[3], m[7], m[11]}, {m[3], m[7], m[11]}}, eye) <= RANGE_YARDS;
        }
    }
    return ROOST_OK;
}

static roost_code stand_on_terrain(void *user, const roost_terrain_info *info, roost_object *terrain)
{
    site *place = user;
    float *eye = place->eyes[(info->tile->row - place->row) * 2 + info->tile->col - place->col];
    eye[0] = (31.5F - (float)info->tile->row) * ROOST_TILE_YARDS;
    eye[1] = (31.5F - (float)info->tile->col) * ROOST_TILE_YARDS;
    roost_ground ground = {0};
    if (!roost_terrain_ground_at(info->terrain, eye, &ground))
        errx(1, "%s: there is no ground in its middle", info->path);
    eye[2] = ground.height + 2;
    *terrain = 1;
    return ROOST_OK;
}

static void expect_no_failure(void *user, const roost_event *event)
{
    (void)user;
    if (event->type == ROOST_EVENT_FAILED)
        errx(1, "%s", event->message);
}

/* One tile after the other, so that the same one always draws what several list. */
static void load(const site *place, roost_desc desc)
{
    desc.size = sizeof desc;
    desc.data_paths = &place->folder;
    desc.data_path_count = 1;
    desc.on_event = expect_no_failure;
    roost_streamer *streamer;
    roost_error error;
    if (roost_create(&desc, &streamer, &error))
        errx(1, "%s", error.message);
    for (int32_t i = 0; i < TILES; i++) {
        roost_tile_desc tile = {
            .size = sizeof tile, .map = place->map, .col = place->col + i % 2, .row = place->row + i / 2};
        if (roost_request_tile(streamer, &tile, NULL, &error) || roost_finish(streamer, ROOST_OFF))
            errx(1, "%s: a tile did not load", place->title);
    }
    roost_destroy(streamer);
}

static tally cull(const site *place, bool split_batches, double visibility_scale)
{
    tally sum = {.place = place};
    roost_settings settings;
    roost_settings_init(&settings, sizeof settings);
    settings.worker_priority = ROOST_WORKERS_NORMAL;
    settings.visibility_end = RANGE_YARDS;
    settings.split_batches = split_batches;
    settings.visibility_scale = visibility_scale;
    roost_renderer renderer = {.size = sizeof renderer, .user = &sum, .create_batch = cull_batch};
    load(place, (roost_desc){.settings = &settings, .renderer = &renderer});
    return sum;
}

static void print_row(const char *settings, tally sum, tally plain)
{
    if (!sum.near_instances || sum.near_instances != plain.near_instances)
        errx(1, "%s: the scene is empty, or differs with %s", sum.place->title, settings);
    printf("| %s | %s | %u | %.2f | %u | %u | %u | %.2f |\n", sum.place->title, settings, sum.batches,
           (double)sum.batches / plain.batches, sum.kept_batches / TILES, sum.kept_instances / TILES,
           sum.near_instances / TILES, (double)sum.kept_instances / sum.near_instances);
}

static void measure(site place)
{
    roost_renderer surveyor = {.size = sizeof surveyor, .user = &place, .create_terrain = stand_on_terrain};
    load(&place, (roost_desc){.renderer = &surveyor, .content = ROOST_CONTENT_TERRAIN, .keep_queries = true});
    tally plain = cull(&place, false, 0);
    print_row("defaults", plain, plain);
    print_row("`split_batches`", cull(&place, true, 0), plain);
    print_row("and `visibility_scale` 100", cull(&place, true, RECOMMENDED_SCALE), plain);
}

static void measure_generated(const char *title, uint32_t scale)
{
    char folder[PATH_MAX];
    char cause[256];
    if (!world_make_temporary_folder(folder, sizeof folder))
        err(1, "a temporary folder");
    world_options options = {.seed = 1, .scale = scale, .cols = 2, .rows = 2};
    if (!world_generate(folder, &options, cause, sizeof cause))
        errx(1, "%s", cause);
    measure((site){title, folder, WORLD_MAP, .col = WORLD_FIRST_TILE(2), .row = WORLD_FIRST_TILE(2)});
    world_remove_folder(folder);
}

int main(void)
{
    puts("| Tiles | Settings | Batches | Ratio | Batches kept | Instances kept | Within 300 yards | Ratio |\n"
         "|---|---|---|---|---|---|---|---|");
    const char *corpus = getenv("ROOST_CORPUS");
    if (corpus && *corpus) {
        char folder[PATH_MAX];
        (void)snprintf(folder, sizeof folder, "%s/shadowmoon", corpus);
        measure((site){"shadowmoon", folder, "shadowmoonvalley2", .col = 31, .row = 28});
    }
    measure_generated("generated", 1);
    measure_generated("generated, scale 20", 20);
    return 0;
}
