/* Building roots and groups from bytes in memory, into reused memory, against reading the same files from the
 * page cache. It measures a generated world's buildings, and shadowmoon's when ROOST_CORPUS is set. */
#include "reused.h"

#include <generate/world.h>
#include <roost/m2/building_build.h>

#include <fts.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ROUNDS 200 /* the contenders take turns, and the best round of each counts */
#define MOST_FILES 64
#define QUERIES 2000

/* A root, and then its groups. */
typedef struct subject {
    char paths[MOST_FILES][PATH_MAX];
    rst_bytes files[MOST_FILES];
    uint32_t count;
} subject;

typedef struct totals {
    double read_ms, build_ms[2]; /* without collision, and with it */
    double ray_us, cull_us;
    size_t bytes, count;
} totals;

static const roost_building *build(arena *memory, const subject *files, bool keep_collision)
{
    roost_error error;
    const rst_context context = reusing_context(memory, &error);
    const rst_building_root *root;
    const roost_building_group *groups[MOST_FILES];
    const roost_building *building;
    roost_code code =
        rst_building_root_build(&context, "building.wmo", files->files[0],
                                &(rst_building_options){.keep_collision = keep_collision}, &root);
    if (!code && rst_building_root_outline(root)->group_count != files->count - 1)
        errx(1, "%s: its groups are not all beside it", files->paths[0]);
    for (uint32_t i = 1; !code && i < files->count; i++)
        code = rst_building_group_build(&context, root, i - 1, files->files[i], &groups[i - 1],
                                        &(rst_group_meshes){0});
    if (code || rst_building_assemble(&context, root, groups, &building))
        errx(1, "%s: %s", files->paths[0], error.message);
    return building;
}

/* Microseconds for a ray, or else for culling, from points all over the building's box. */
static double time_queries(const roost_building *building, bool are_rays)
{
    const roost_box *box = &building->bounds;
    uint64_t start = uv_hrtime();
    for (int i = 0; i < QUERIES; i++) {
        roost_ray ray = {.direction = {1, (float)(i % 7 - 3) / 3, (float)(i % 5 - 2) / 4}, .reach = INFINITY};
        for (int axis = 0; axis < 3; axis++)
            ray.origin[axis] = box->min[axis] + (box->max[axis] - box->min[axis]) *
                                                    (float)(i % (11 + 6 * axis)) / (float)(11 + 6 * axis);
        const float *eye = ray.origin;
        const float along_x[16] = {0, 0, 0, 1, -1, 0, 0, 0, 0, 1, 0, 0, eye[1], -eye[2], 0, -eye[0]};
        bool visible[MOST_FILES];
        if (are_rays)
            roost_building_raycast(building, NULL, &ray, &(roost_hit){0});
        else
            roost_building_visible_groups(building, NULL, eye, along_x, visible);
    }
    return ms_since(start) * 1e3 / QUERIES;
}

static void measure(subject *files, char *buffers, totals *sum)
{
    arena memory = {buffers + BUFFER_BYTES, 0};
    uint8_t *next = (uint8_t *)buffers + 2 * BUFFER_BYTES;
    for (uint32_t i = 0; i < files->count; i++) {
        if (next > (uint8_t *)buffers + 3 * BUFFER_BYTES)
            errx(1, "%s: the building is too large", files->paths[0]);
        files->files[i] = (rst_bytes){next, read_whole(files->paths[i], next)};
        next += (files->files[i].size + 63) / 64 * 64;
        sum->bytes += files->files[i].size;
    }
    double best[3] = {INFINITY, INFINITY, INFINITY};
    for (int turn = 0; turn < 3 * ROUNDS; turn++) {
        uint64_t start = uv_hrtime();
        for (uint32_t i = 0; turn % 3 == 0 && i < files->count; i++)
            read_whole(files->paths[i], buffers);
        if (turn % 3)
            build(&memory, files, turn % 3 == 2);
        best[turn % 3] = fmin(best[turn % 3], ms_since(start));
    }
    sum->read_ms += best[0];
    sum->build_ms[0] += best[1];
    sum->build_ms[1] += best[2];
    const roost_building *building = build(&memory, files, true);
    sum->ray_us += fmin(time_queries(building, true), time_queries(building, true));
    sum->cull_us += fmin(time_queries(building, false), time_queries(building, false));
    sum->count++;
}

static void measure_if_whole(subject *files, char *buffers, totals *sum)
{
    if (files->count > 1)
        measure(files, buffers, sum);
    files->count = 0;
}

static int compare_names(const FTSENT **left, const FTSENT **right)
{
    return strcasecmp((*left)->fts_name, (*right)->fts_name);
}

/* In that order, a root's groups follow it. */
static void measure_folder(const char *title, char *folder)
{
    char *buffers = aligned_alloc(PAGE, 4 * BUFFER_BYTES);
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL, compare_names);
    if (!buffers || !walk)
        err(1, "%s", folder);
    subject files = {0};
    totals sum = {0};
    for (FTSENT *entry; (entry = fts_read(walk));) {
        size_t length = entry->fts_namelen;
        if (entry->fts_info != FTS_F || length < 4 || strcasecmp(entry->fts_name + length - 4, ".wmo") != 0)
            continue;
        bool is_group = length > 8 && entry->fts_name[length - 8] == '_' &&
                        strspn(entry->fts_name + length - 7, "0123456789") == 3;
        if (!is_group)
            measure_if_whole(&files, buffers, &sum);
        if (files.count == MOST_FILES || entry->fts_pathlen >= PATH_MAX)
            errx(1, "%s: no room for it", entry->fts_path);
        memcpy(files.paths[files.count++], entry->fts_path, entry->fts_pathlen + 1U);
    }
    measure_if_whole(&files, buffers, &sum);
    if (!sum.count)
        errx(1, "%s: it holds no building with groups", folder);
    printf("| %s: %zu, %.1f MB | %.3f | %.3f | %.2f | %.3f | %.2f | %.1f | %.1f |\n", title, sum.count,
           (double)sum.bytes / 1e6, sum.read_ms, sum.build_ms[0], sum.build_ms[0] / sum.read_ms,
           sum.build_ms[1], sum.build_ms[1] / sum.read_ms, sum.ray_us / (double)sum.count,
           sum.cull_us / (double)sum.count);
    fts_close(walk);
    free(buffers);
}

int main(void)
{
    char folder[PATH_MAX];
    puts("| Buildings | Read, ms | Build, ms | Ratio | With collision, ms | Ratio | Ray, us | Portal "
         "culling, us |\n"
         "|---|---|---|---|---|---|---|---|");
    const char *corpus = getenv("ROOST_CORPUS");
    if (corpus && *corpus) {
        (void)snprintf(folder, sizeof folder, "%s/shadowmoon", corpus);
        measure_folder("shadowmoon", folder);
    }
    char cause[256];
    if (!world_make_temporary_folder(folder, sizeof folder))
        err(1, "a temporary folder");
    if (!world_generate(folder, &(world_options){.seed = 1, .cols = 1, .rows = 1}, cause, sizeof cause))
        errx(1, "%s", cause);
    measure_folder("generated", folder);
    world_remove_folder(folder);
    return 0;
}
