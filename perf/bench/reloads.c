/* The time from a save until the change is on show, with `watch`, at 60 frames a second and the default
 * budget. The four tiles of the shadowmoon map are loaded whole, and each save is a copy in a folder that
 * overrides them.
 */
#include "data_files.h"

#include <generate/bytes.h>
#include <generate/world.h>
#include <roost/roost.h>

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <uv.h>

#define MAP "shadowmoonvalley2"
#define TARGET_MS 500.0
#define FRAME_NS 16666667U
#define ROUNDS 5 /* the slowest counts */

/* A renderer that copies what it is given, and notes a file of each kind to save. */
typedef struct host {
    roost_streamer *streamer;
    char texture[ROOST_MAX_PATH], model[ROOST_MAX_PATH], building[ROOST_MAX_PATH];
    uint32_t most_placed, batches_made, reloads;
} host;

static char scratch[PATH_MAX / 2];

static void remove_scratch(void)
{
    world_remove_folder(scratch);
}

static roost_code make_room(size_t size, roost_object *object)
{
    return (*object = (uintptr_t)malloc(size)) ? ROOST_OK : ROOST_NO_MEMORY;
}

static void destroy(void *user, roost_object object)
{
    (void)user;
    free((void *)(uintptr_t)object);
}

/* Vertices and indices are written over each other, which takes as long. */
static roost_code create_mesh(void *user, const roost_mesh_info *info, roost_object *object)
{
    (void)user;
    const roost_mesh *mesh = info->mesh;
    return make_room((size_t)mesh->vertex_count * mesh->layout.stride + (size_t)mesh->index_count * 4,
                     object);
}

static roost_code fill_mesh(void *user, roost_object object, const roost_mesh_slice *slice)
{
    (void)user;
    memcpy((char *)(uintptr_t)object + slice->offset, slice->bytes, slice->size);
    return ROOST_OK;
}

static roost_code create_texture(void *user, const roost_texture_info *info, roost_object *object)
{
    (void)user;
    return make_room(info->texture->size, object);
}

static roost_code fill_texture(void *user, roost_object object, const roost_texture_slice *slice)
{
    (void)user;
    memcpy((char *)(uintptr_t)object + slice->offset, slice->bytes, slice->size);
    return ROOST_OK;
}

/* Nothing is drawn, so there is nothing to exchange. */
static void swap_textures(void *user, roost_object texture, roost_object replacement)
{
    (void)user, (void)texture, (void)replacement;
}

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *object)
{
    host *self = user;
    self->batches_made++;
    if (info->asset && info->count > self->most_placed) {
        self->most_placed = info->count;
        (void)snprintf(self->model, sizeof self->model, "%s", info->path);
    }
    if (!info->asset && info->building && !*self->building)
        (void)snprintf(self->building, sizeof self->building, "%s", info->path);
    roost_code code = make_room(info->count * sizeof *info->transforms, object);
    if (!code)
        memcpy((void *)(uintptr_t)*object, info->transforms, info->count * sizeof *info->transforms);
    return code;
}

static roost_code create_terrain(void *user, const roost_terrain_info *info, roost_object *object)
{
    host *self = user;
    self->batches_made++;
    if (info->tile->col == 31 && info->tile->row == 28)
        (void)snprintf(self->texture, sizeof self->texture, "%s",
                       info->terrain->texture_paths[info->terrain->draws[0].textures[0]]);
    return make_room(1, object);
}

static void on_event(void *user, const roost_event *event)
{
    if (event->code != ROOST_OK)
        errx(1, "%s", event->message);
    ((host *)user)->reloads += event->type == ROOST_EVENT_RELOADED;
}

static void start(host *self, const char *folder, bool can_swap)
{
    roost_settings settings;
    roost_settings_init(&settings, sizeof settings);
    settings.watch = true;
    roost_renderer renderer = {.size = sizeof renderer,
                               .user = self,
                               .create_mesh = create_mesh,
                               .fill_mesh = fill_mesh,
                               .destroy_mesh = destroy,
                               .create_texture = create_texture,
                               .fill_texture = fill_texture,
                               .destroy_texture = destroy,
                               .create_batch = create_batch,
                               .destroy_batch = destroy,
                               .create_buildings = create_batch,
                               .destroy_buildings = destroy,
                               .create_terrain = create_terrain,
                               .destroy_terrain = destroy,
                               .swap_textures = can_swap ? swap_textures : NULL};
    roost_desc desc = {.size = sizeof desc,
                       .data_paths = (const char *[]){folder, scratch},
                       .data_path_count = 2,
                       .settings = &settings,
                       .renderer = &renderer,
                       .user = self,
                       .on_event = on_event,
                       .content = ROOST_CONTENT_MODELS | ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER |
                                  ROOST_CONTENT_BUILDINGS};
    roost_error error;
    *self = (host){0};
    if (roost_create(&desc, &self->streamer, &error))
        errx(1, "%s", error.message);
    for (int32_t i = 0; i < 4; i++)
        if (roost_request_tile(
                self->streamer,
                &(roost_tile_desc){sizeof(roost_tile_desc), MAP, 31 + i % 2, 28 + i / 2, 0, NULL}, NULL,
                &error))
            errx(1, "%s", error.message);
    roost_finish(self->streamer, ROOST_OFF);
}

static void measure(host *self, rst_files *originals, const char *title, const char *path)
{
    rst_bytes file;
    if (rst_files_read(originals, &heap_context, path, &file))
        errx(1, "%s", heap_error.message);
    double slowest_ms = 0;
    double longest_frame_ms = 0;
    for (int round = 0; round < ROUNDS; round++) {
        self->reloads = self->batches_made = 0;
        if (!gen_save(scratch, path, &(gen_bytes){.data = file.data, .size = file.size}))
            err(1, "%s", path);
        uint64_t saved_ns = uv_hrtime();
        for (uint64_t due_ns = saved_ns;; due_ns += FRAME_NS) {
            uint64_t now_ns = uv_hrtime();
            uv_sleep(due_ns > now_ns ? (unsigned)((due_ns - now_ns) / 1000000) : 0);
            const roost_frame_report *report = roost_frame(self->streamer);
            longest_frame_ms = fmax(longest_frame_ms, report->elapsed_ms);
            if (self->reloads && report->is_settled)
                break;
        }
        slowest_ms = fmax(slowest_ms, (double)(uv_hrtime() - saved_ns) / 1e6);
    }
    printf("| %s | %u | %.2f | %.0f | %.2f x |\n", title, self->batches_made, longest_frame_ms, slowest_ms,
           slowest_ms / TARGET_MS);
    heap_context.free(heap_context.user, file.data);
}

int main(void)
{
    const char *corpus = getenv("ROOST_CORPUS");
    if (!corpus || !*corpus) {
        puts("Reloads are measured on real files, so they need ROOST_CORPUS.");
        return 0;
    }
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s/shadowmoon", corpus);
    if (!world_make_temporary_folder(scratch, sizeof scratch) || atexit(remove_scratch) != 0)
        err(1, "a temporary folder");
    rst_files *originals = open_stack(folder);
    puts("| Saved | Batches made | Longest frame, ms | Until settled, ms | Of the target, 500 ms |");
    puts("|---|---|---|---|---|");
    static host self;
    start(&self, folder, true);
    measure(&self, originals, "A ground texture", self.texture);
    measure(&self, originals, "The commonest model", self.model);
    measure(&self, originals, "A tile", "world/maps/" MAP "/" MAP "_31_28.adt");
    measure(&self, originals, "A building's root", self.building);
    roost_destroy(self.streamer);
    start(&self, folder, false);
    measure(&self, originals, "A ground texture, without `swap_textures`", self.texture);
    roost_destroy(self.streamer);
    rst_files_destroy(originals);
    return 0;
}
