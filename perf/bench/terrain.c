/* Building a tile's terrain and water from bytes in memory, into reused memory, against reading the same
 * file from the page cache. It measures a generated world, and the shadowmoon map when ROOST_CORPUS is set.
 */
#include "reused.h"

#include <generate/world.h>
#include <roost/m2/terrain_build.h>

#include <err.h>
#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 100 /* the contenders take turns, and the best round of each counts */
#define MOST_TILES 4
#define RAYS 20000

static size_t upload_size(const roost_mesh *mesh)
{
    return mesh ? (size_t)mesh->vertex_count * mesh->layout.stride +
                      (size_t)mesh->index_count * mesh->index_size
                : 0;
}

typedef struct built_tile {
    roost_terrain *terrain;
    size_t upload_size;
} built_tile;

static built_tile build(arena *memory, const rst_tile_files *files, bool keep_queries)
{
    roost_error error;
    const rst_context context = reusing_context(memory, &error);
    roost_terrain *terrain;
    roost_liquid *liquid;
    roost_mesh *ground;
    roost_mesh *water;
    roost_texture *blend;
    if (rst_terrain_build(&context, files, &(rst_terrain_options){.keep_queries = keep_queries}, &terrain,
                          &ground, &blend) ||
        rst_water_build(&context, files, &(rst_liquid_options){.keep_queries = keep_queries}, &liquid,
                        &water))
        errx(1, "%s", error.message);
    if (!terrain)
        errx(1, "%s: it has no terrain", files->path);
    return (built_tile){terrain, upload_size(ground) + upload_size(water) + blend->size};
}

/* Nanoseconds for a ray from above the middle of the tile to a point on its floor, or else for the height of
 * that point. */
static double time_queries(const roost_terrain *terrain, bool are_rays)
{
    const roost_box *box = &terrain->bounds;
    uint64_t start = uv_hrtime();
    int hits = 0;
    for (int i = 0; i < RAYS; i++) {
        float point[3] = {box->min[0] + (float)(i * 37 % 533), box->min[1] + (float)(i * 101 % 531),
                          box->min[2]};
        roost_ray ray = {{box->min[0] + 266, box->min[1] + 266, box->max[2]}, .reach = INFINITY};
        for (int axis = 0; axis < 3; axis++)
            ray.direction[axis] = point[axis] - ray.origin[axis];
        hits += are_rays ? roost_terrain_raycast(terrain, &ray, &(roost_hit){0})
                         : roost_terrain_ground_at(terrain, point, &(roost_ground){0});
    }
    if (hits < RAYS / 2)
        errx(1, "only %d of %d queries met the ground", hits, RAYS);
    return ms_since(start) * 1e6 / RAYS;
}

static void measure(const char *title, const char *folder, const char *pattern)
{
    char full[PATH_MAX];
    glob_t found;
    (void)snprintf(full, sizeof full, "%s/%s", folder, pattern);
    if (glob(full, 0, NULL, &found))
        errx(1, "%s: no tiles", full);
    size_t count = found.gl_pathc < MOST_TILES ? found.gl_pathc : MOST_TILES;
    char *buffers = aligned_alloc(PAGE, (MOST_TILES + 2) * BUFFER_BYTES);
    if (!buffers)
        err(1, "buffers");
    arena memory = {buffers + BUFFER_BYTES, 0};
    rst_tile_files tiles[MOST_TILES] = {0};
    double read_ms = 0;
    double build_ms = 0;
    size_t most_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t *bytes = (uint8_t *)buffers + (2 + i) * BUFFER_BYTES;
        const char *path = found.gl_pathv[i];
        tiles[i] = (rst_tile_files){.path = path, .root = {bytes, read_whole(path, bytes)}};
        double best[2] = {INFINITY, INFINITY};
        for (int round = 0; round < ROUNDS; round++) {
            uint64_t start = uv_hrtime();
            read_whole(path, buffers);
            best[0] = fmin(best[0], ms_since(start));
            start = uv_hrtime();
            size_t size = build(&memory, &tiles[i], false).upload_size;
            best[1] = fmin(best[1], ms_since(start));
            most_bytes = size > most_bytes ? size : most_bytes;
        }
        read_ms += best[0] / (double)count;
        build_ms += best[1] / (double)count;
    }
    const roost_terrain *terrain = build(&memory, &tiles[0], true).terrain;
    printf("| %s | %.3f | %.3f | %.2f | %.2f | %.0f | %.0f |\n", title, read_ms, build_ms, build_ms / read_ms,
           (double)most_bytes / (1 << 20), time_queries(terrain, false), time_queries(terrain, true));
    free(buffers);
    globfree(&found);
}

int main(void)
{
    char folder[PATH_MAX / 2];
    char message[256];
    if (!world_make_temporary_folder(folder, sizeof folder))
        err(1, "a temporary folder");
    if (!world_generate(folder, &(world_options){.seed = 1, .cols = 2, .rows = 2}, message, sizeof message))
        errx(1, "%s", message);
    puts("| A tile of | Read, ms | Terrain and water, ms | Ratio | Largest upload, MiB | Height, ns | Ray, "
         "ns |\n"
         "|---|---|---|---|---|---|---|");
    measure("the generated world", folder, "World/Maps/" WORLD_MAP "/*.adt");
    world_remove_folder(folder);
    const char *corpus = getenv("ROOST_CORPUS");
    if (corpus && *corpus)
        measure("shadowmoon", corpus, "shadowmoon/WORLD/maps/*/*.adt");
    return 0;
}
