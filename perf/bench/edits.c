/* What an edit costs the main thread, with a renderer that keeps a copy of every transform. The jobs run
 * between frames, and are not counted. */
#include <generate/m2.h>
#include <generate/world.h>
#include <roost/roost.h>

#include <err.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ROUNDS 9
#define SIDE 5 /* tiles */
#define MODELS 16U
#define MOVES 1000U
#define DRAGGED 1000U
#define DRAG_FRAMES 1000U
#define DRAG_YARDS 40.0F
#define BUDGET_MS 2.0

static char folder[PATH_MAX];
static const char *model_paths[MODELS];

/* An edit's height is the number of its frame, so the renderer can tell how far behind each object is. */
typedef struct subject {
    roost_identity identity;
    roost_transform listed;
    float shown_height;
} subject;

typedef struct member {
    roost_transform transform;
    roost_identity identity;
    subject *subject; /* or NULL */
} member;

typedef struct batch {
    struct batch *next, **link;
    uint32_t count;
    member members[];
} batch;

static batch *batches;
static subject subjects[DRAGGED]; /* by id */
static uint32_t subject_count;

static int by_id(const void *a, const void *b)
{
    uint64_t one = ((const subject *)a)->identity.id;
    uint64_t other = ((const subject *)b)->identity.id;
    return (one > other) - (one < other);
}

static void show(member *shown, const roost_transform *transform)
{
    shown->transform = *transform;
    if (shown->subject)
        shown->subject->shown_height = transform->m[11];
}

static bool is_editable(const roost_identity *identity)
{
    return identity->origin == ROOST_ORIGIN_HOST || identity->origin == ROOST_ORIGIN_DOODAD;
}

static subject *subject_of(const roost_identity *identity)
{
    return is_editable(identity)
               ? bsearch(&(subject){.identity = *identity}, subjects, subject_count, sizeof *subjects, by_id)
               : NULL;
}

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *object)
{
    (void)user;
    batch *made = malloc(sizeof *made + info->count * sizeof *made->members);
    if (!made)
        err(1, "a batch");
    *made = (batch){batches, &batches, info->count};
    if (batches)
        batches->link = &made->next;
    batches = made;
    for (uint32_t i = 0; i < info->count; i++) {
        made->members[i] =
            (member){.identity = info->identities[i], .subject = subject_of(&info->identities[i])};
        show(&made->members[i], &info->transforms[i]);
    }
    *object = (uintptr_t)made;
    return ROOST_OK;
}

static roost_code update_batch(void *user, roost_object object, const roost_update_info *update)
{
    (void)user;
    for (uint32_t i = 0; i < update->count; i++)
        show(&((batch *)(uintptr_t)object)->members[update->indices[i]], &update->transforms[i]);
    return ROOST_OK;
}

static void destroy_batch(void *user, roost_object object)
{
    (void)user;
    batch *gone = (batch *)(uintptr_t)object;
    *gone->link = gone->next;
    if (gone->next)
        gone->next->link = gone->link;
    free(gone);
}

static roost_streamer *open_streamer(bool updates_in_place)
{
    roost_renderer renderer = {.size = sizeof renderer,
                               .create_batch = create_batch,
                               .destroy_batch = destroy_batch,
                               .update_batch = updates_in_place ? update_batch : NULL};
    roost_settings settings;
    roost_settings_init(&settings, sizeof settings);
    settings.workers = 0;
    settings.budget_ms = BUDGET_MS;
    const char *path = folder;
    roost_desc desc = {.size = sizeof desc,
                       .data_paths = &path,
                       .data_path_count = 1,
                       .settings = &settings,
                       .renderer = &renderer,
                       .editable = true};
    roost_streamer *streamer;
    roost_error error;
    if (roost_create(&desc, &streamer, &error) != ROOST_OK)
        errx(1, "%s", error.message);
    subject_count = 0;
    return streamer;
}

static float random_below(float limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (float)(state >> 40) / (float)(1U << 24) * limit;
}

static roost_transform somewhere(float height)
{
    return (roost_transform){
        {1, 0, 0, random_below(ROOST_TILE_YARDS), 0, 1, 0, random_below(ROOST_TILE_YARDS), 0, 0, 1, height}};
}

/* Says where the edits go. Without a count, that is the world's map. */
static roost_edit_desc load(roost_streamer *streamer, uint32_t count)
{
    roost_edit_desc edit = {.size = sizeof edit, .map = count ? NULL : WORLD_MAP};
    roost_placement *placements = calloc(count + 1, sizeof *placements);
    if (!placements)
        err(1, "placements");
    for (uint32_t i = 0; i < count; i++)
        placements[i] = (roost_placement){somewhere(random_below(MOVES)), {.id = i}, i % MODELS};
    if (count)
        roost_request_placements(streamer,
                                 &(roost_placements_desc){.size = sizeof(roost_placements_desc),
                                                          .model_paths = model_paths,
                                                          .placements = placements,
                                                          .model_path_count = MODELS,
                                                          .placement_count = count},
                                 &edit.tile, NULL);
    free(placements);
    for (int32_t i = 0; !count && i < SIDE * SIDE; i++)
        roost_request_tile(streamer,
                           &(roost_tile_desc){.size = sizeof(roost_tile_desc),
                                              .map = WORLD_MAP,
                                              .col = WORLD_FIRST_TILE(SIDE) + i % SIDE,
                                              .row = WORLD_FIRST_TILE(SIDE) + i / SIDE},
                           NULL, NULL);
    roost_finish(streamer, ROOST_OFF);
    return edit;
}

/* On the map, what would be dragged off the loaded tiles is passed over. */
static bool can_drag(const member *each, bool is_on_map)
{
    const float middle = -ROOST_TILE_YARDS / 2; /* of the world's centre tile */
    const float reach = SIDE / 2.0F * ROOST_TILE_YARDS - 2 * DRAG_YARDS - 1;
    return is_editable(&each->identity) && (!is_on_map || (fabsf(each->transform.m[3] - middle) < reach &&
                                                           fabsf(each->transform.m[7] - middle) < reach));
}

/* Spread evenly over all that the renderer holds. */
static void choose_subjects(bool is_on_map)
{
    uint64_t total = 0;
    for (const batch *each = batches; each; each = each->next)
        for (uint32_t i = 0; i < each->count; i++)
            total += can_drag(&each->members[i], is_on_map);
    if (total < DRAGGED)
        errx(1, "too few placements were materialized");
    uint64_t seen = 0;
    for (const batch *each = batches; each; each = each->next)
        for (const member *at = each->members; at < each->members + each->count; at++)
            if (can_drag(at, is_on_map) && seen++ * DRAGGED / total == subject_count)
                subjects[subject_count++] = (subject){at->identity, at->transform, 0};
    qsort(subjects, subject_count, sizeof *subjects, by_id);
    for (batch *each = batches; each; each = each->next)
        for (uint32_t i = 0; i < each->count; i++)
            each->members[i].subject = subject_of(&each->members[i].identity);
}

static void move(roost_streamer *streamer, roost_edit_desc *edit, const subject *moved)
{
    roost_error error;
    edit->identity = moved->identity;
    if (roost_edit(streamer, edit, NULL, &error) != ROOST_OK)
        errx(1, "%s", error.message);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double rank(double *values, size_t count, size_t percent)
{
    qsort(values, count, sizeof *values, by_value);
    return values[(count * percent - 1) / 100];
}

static double thread_cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Mean CPU nanoseconds of a call and its frame: for placements that were never edited, and then for one again
 * and again. Counts the moves that their frame did not show. */
static void time_moves(uint32_t count, bool updates_in_place, double *fresh, double *again, uint32_t *late)
{
    roost_streamer *streamer = open_streamer(updates_in_place);
    roost_edit_desc edit = load(streamer, count);
    choose_subjects(false);
    for (unsigned repeats = 0; repeats < 2; repeats++) {
        double began = thread_cpu_ms();
        for (uint32_t i = 0; i < MOVES; i++) {
            const subject *moved = &subjects[repeats ? DRAGGED / 2 : i * 389 % DRAGGED];
            edit.transform = somewhere(random_below(MOVES));
            move(streamer, &edit, moved);
            roost_frame(streamer);
            *late += moved->shown_height != edit.transform.m[11];
        }
        *(repeats ? again : fresh) = (thread_cpu_ms() - began) * 1e6 / MOVES;
    }
    roost_destroy(streamer);
}

static void measure_moves(bool updates_in_place)
{
    double fresh[2][ROUNDS];
    double again[2][ROUNDS];
    uint32_t late = 0;
    for (int round = 0; round < ROUNDS; round++)
        for (unsigned is_large = 0; is_large < 2; is_large++)
            time_moves(is_large ? 100000 : 1000, updates_in_place, &fresh[is_large][round],
                       &again[is_large][round], &late);
    for (unsigned repeats = 0; repeats < 2; repeats++) {
        double small = rank((repeats ? again : fresh)[0], ROUNDS, 50);
        double large = rank((repeats ? again : fresh)[1], ROUNDS, 50);
        printf("| %s, %s | %.2f us | %.2f us | %.2f x | %s | %u |\n",
               repeats ? "The same placement each frame" : "Another placement each frame",
               updates_in_place ? "in place" : "replaced", small / 1e3, large / 1e3, large / small,
               updates_in_place ? "at most 2 x" : "none", late);
    }
}

static void measure_drag(const char *what, uint32_t count, bool updates_in_place)
{
    static double cpu_ms[DRAG_FRAMES];
    roost_streamer *streamer = open_streamer(updates_in_place);
    roost_edit_desc edit = load(streamer, count);
    choose_subjects(!count);
    for (uint32_t i = 0; i < DRAGGED; i++)
        subjects[i].shown_height = 0;
    float most_behind = 0;
    for (uint32_t frame = 1; frame <= DRAG_FRAMES; frame++) {
        float north = DRAG_YARDS * (1 - cosf((float)frame / 20));
        float west = DRAG_YARDS * sinf((float)frame / 20);
        double began = thread_cpu_ms();
        for (const subject *each = subjects; each < subjects + DRAGGED; each++) {
            edit.transform = each->listed;
            edit.transform.m[3] += north;
            edit.transform.m[7] += west;
            edit.transform.m[11] = (float)frame;
            move(streamer, &edit, each);
        }
        roost_frame(streamer);
        cpu_ms[frame - 1] = thread_cpu_ms() - began;
        roost_run_jobs(streamer, UINT32_MAX);
        /* A batch that is replaced before an object's first move shows its listed height again. */
        for (const subject *each = subjects; each < subjects + DRAGGED; each++)
            most_behind =
                fmaxf(most_behind,
                      (float)frame - (each->shown_height == each->listed.m[11] ? 0 : each->shown_height));
    }
    double p99 = rank(cpu_ms, DRAG_FRAMES, 99);
    printf("| %s | %.2f ms | %.2f ms | %.2f x | %.0f | %s |\n", what, rank(cpu_ms, DRAG_FRAMES, 50), p99,
           p99 / BUDGET_MS, (double)most_behind, updates_in_place ? "at most 1.1 x, and 2 frames" : "none");
    roost_destroy(streamer);
}

static void remove_world(void)
{
    world_remove_folder(folder);
}

static void write_models(void)
{
    static char paths[MODELS][16];
    for (uint32_t i = 0; i < MODELS; i++) {
        (void)snprintf(paths[i], sizeof *paths, "edited%u.m2", i);
        model_paths[i] = paths[i];
        gen_model model = gen_static_model(264, "edited.blp", 1 + (float)i);
        if (!gen_m2_save(&model, folder, paths[i]))
            err(1, "%s", paths[i]);
    }
}

int main(void)
{
    char error[512];
    if (!world_make_temporary_folder(folder, sizeof folder) || atexit(remove_world) != 0)
        err(1, "a temporary folder");
    if (!world_generate(folder, &(world_options){.seed = 1, .cols = SIDE, .rows = SIDE}, error, sizeof error))
        errx(1, "%s", error);
    write_models();
    puts("| One move and its frame | Tile of 1,000 | Tile of 100,000 | Ratio | Target | Not shown by that "
         "frame |\n"
         "|---|---|---|---|---|---|");
    measure_moves(true);
    measure_moves(false);
    printf("\n| Dragging 1,000 objects, with a budget of %g ms | CPU p50 | CPU p99 | p99 / budget | Most "
           "frames behind | "
           "Target |\n|---|---|---|---|---|---|\n",
           BUDGET_MS);
    measure_drag("In a tile of 100,000, in place", 100000, true);
    measure_drag("Across the borders of 5 x 5 map tiles, in place", 0, true);
    measure_drag("In a tile of 100,000, replaced", 100000, false);
    return 0;
}
