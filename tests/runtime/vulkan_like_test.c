/* A host that behaves like Vulkan: bytes pass through a small staging ring, or through buffers filled on
 * the workers, and reach the GPU three frames later, as does every destruction. */
#include "support/temp_dir.h"

#include <generate/world.h>
#include <roost/roost.h>

#include <criterion/criterion.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define FRAMES_IN_FLIGHT 3U
#define RING_BYTES ((size_t)2 * ROOST_MAX_SLICE_BYTES)
#define WORLD_SIDE 3

/* A mesh, a texture or a staging buffer. */
typedef struct memory {
    size_t size, index_offset;
    size_t recorded; /* bytes whose copies have been submitted */
    unsigned users;  /* batches */
    uint8_t bytes[];
} memory;

/* A copy, or without a source the destruction of `target`. */
typedef struct command {
    STAILQ_ENTRY(command) link;
    uint64_t frame;
    memory *target;
    const uint8_t *source;
    size_t offset, size;
    size_t ring_end; /* the ring is free up to here afterwards */
} command;

typedef struct batch {
    LIST_ENTRY(batch) link;
    const roost_asset *asset;
    uint32_t count;
    roost_transform transforms[];
} batch;

typedef struct gpu {
    bool is_immediate; /* the plain renderer to compare with: a create takes all the bytes */
    bool refuses_creates;
    pthread_t main_thread;
    uint64_t frame;
    STAILQ_HEAD(, command) queue;
    LIST_HEAD(, batch) batches;
    uint8_t ring[RING_BYTES];
    size_t ring_written, ring_freed; /* they only grow */
    size_t ring_refusals, staged_bytes, renderer_failures, complete_events, failed_events;
    atomic_size_t live_memories, stage_calls, stage_calls_on_main;
} gpu;

static memory *memory_of(roost_object object)
{
    return (memory *)(uintptr_t)object;
}

/* Holds the mesh or texture itself with `filled`, and zeros without. */
static memory *allocate(gpu *device, const roost_mesh *mesh, const roost_texture *texture, bool filled)
{
    if (!mesh == !texture)
        abort();
    size_t first = mesh ? (size_t)mesh->vertex_count * mesh->layout.stride : texture->size;
    size_t second = mesh ? (size_t)mesh->index_count * mesh->index_size : 0;
    memory *block = calloc(1, sizeof *block + first + second);
    if (!block)
        abort();
    *block = (memory){.size = first + second, .index_offset = first, .recorded = filled ? first + second : 0};
    if (filled)
        memcpy(block->bytes, mesh ? (const void *)mesh->vertices : texture->bytes, first);
    if (filled && mesh)
        memcpy(block->bytes + first, mesh->indices, second);
    device->live_memories++;
    return block;
}

static void submit(gpu *device, command wish)
{
    command *queued = malloc(sizeof *queued);
    cr_assert_not_null(queued);
    *queued = wish;
    queued->frame = device->frame;
    queued->ring_end = device->ring_written;
    STAILQ_INSERT_TAIL(&device->queue, queued, link);
}

static void end_frame(gpu *device)
{
    device->frame++;
    for (command *next;
         (next = STAILQ_FIRST(&device->queue)) && next->frame + FRAMES_IN_FLIGHT <= device->frame;) {
        if (next->source) {
            memcpy(next->target->bytes + next->offset, next->source, next->size);
        } else {
            free(next->target);
            device->live_memories--;
        }
        device->ring_freed = next->ring_end;
        STAILQ_REMOVE_HEAD(&device->queue, link);
        free(next);
    }
}

static void wait_idle(gpu *device)
{
    for (unsigned i = 0; i < FRAMES_IN_FLIGHT; i++)
        end_frame(device);
}

static uint8_t *ring_take(gpu *device, size_t size)
{
    cr_assert_leq(size, RING_BYTES / 2, "a slice this large might never fit");
    size_t at = device->ring_written % RING_BYTES;
    size_t skipped = at + size > RING_BYTES ? RING_BYTES - at : 0;
    if (device->ring_written + skipped + size - device->ring_freed > RING_BYTES)
        return NULL;
    device->ring_written += skipped + size;
    return device->ring + (skipped ? 0 : at);
}

static roost_code fill(gpu *device, memory *target, size_t offset, const void *bytes, size_t size,
                       roost_object staged, bool is_last)
{
    cr_assert(offset == target->recorded && size <= target->size - offset, "a slice is out of order");
    cr_assert_eq(is_last, offset + size == target->size);
    uint8_t *source = staged ? memory_of(staged)->bytes + offset : ring_take(device, size);
    if (!source) {
        device->ring_refusals++;
        return ROOST_NOT_NOW;
    }
    if (staged)
        device->staged_bytes += size;
    else
        memcpy(source, bytes, size);
    submit(device, (command){.target = target, .source = source, .offset = offset, .size = size});
    target->recorded += size;
    return ROOST_OK;
}

static roost_code fill_mesh(void *user, roost_object mesh, const roost_mesh_slice *slice)
{
    size_t start = slice->buffer == ROOST_BUFFER_INDICES ? memory_of(mesh)->index_offset : 0;
    return fill(user, memory_of(mesh), start + slice->offset, slice->bytes, slice->size, slice->staged,
                slice->is_last);
}

static roost_code fill_texture(void *user, roost_object texture, const roost_texture_slice *slice)
{
    return fill(user, memory_of(texture), slice->offset, slice->bytes, slice->size, slice->staged,
                slice->is_last);
}

static roost_code create(gpu *device, const roost_mesh *mesh, const roost_texture *texture,
                         roost_object *made)
{
    if (device->refuses_creates)
        return ROOST_RENDERER_FAILED;
    *made = (uintptr_t)allocate(device, mesh, texture, device->is_immediate);
    return ROOST_OK;
}

static roost_code create_mesh(void *user, const roost_mesh_info *info, roost_object *mesh)
{
    return create(user, info->mesh, NULL, mesh);
}

static roost_code create_texture(void *user, const roost_texture_info *info, roost_object *texture)
{
    return create(user, NULL, info->texture, texture);
}

static void destroy_later(void *user, roost_object object)
{
    cr_assert_eq(memory_of(object)->users, 0, "destroyed before its batches");
    submit(user, (command){.target = memory_of(object)});
}

/* Declines every other time, as a host does when its staging memory runs low. */
static roost_object stage(void *user, const char *path, const roost_mesh *mesh, const roost_texture *texture)
{
    gpu *device = user;
    (void)path;
    if (pthread_equal(pthread_self(), device->main_thread))
        device->stage_calls_on_main++;
    return device->stage_calls++ % 2 ? 0 : (uintptr_t)allocate(device, mesh, texture, true);
}

/* The asset's mesh as part 0, then its textures; NULL for an empty slot. */
static memory *asset_part(const roost_asset *asset, uint32_t part)
{
    return memory_of(part ? asset->textures[part - 1] : asset->mesh);
}

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *made)
{
    for (uint32_t i = 0; i <= info->asset->model->texture_count; i++) {
        memory *part = asset_part(info->asset, i);
        cr_assert(!part || part->recorded == part->size, "%s is drawn before it is complete", info->path);
        if (part)
            part->users++;
    }
    batch *drawn = malloc(sizeof *drawn + info->count * sizeof(roost_transform));
    cr_assert_not_null(drawn);
    *drawn = (batch){.asset = info->asset, .count = info->count};
    memcpy(drawn->transforms, info->transforms, info->count * sizeof(roost_transform));
    LIST_INSERT_HEAD(&((gpu *)user)->batches, drawn, link);
    *made = (uintptr_t)drawn;
    return ROOST_OK;
}

static void destroy_batch(void *user, roost_object object)
{
    batch *drawn = (batch *)(uintptr_t)object;
    (void)user;
    for (uint32_t i = 0; i <= drawn->asset->model->texture_count; i++)
        if (asset_part(drawn->asset, i))
            asset_part(drawn->asset, i)->users--;
    LIST_REMOVE(drawn, link);
    free(drawn);
}

/* A sum over instances, of the bytes that really reached the GPU. */
static uint64_t scene_hash(const gpu *device)
{
    uint64_t sum = 0;
    for (const batch *drawn = LIST_FIRST(&device->batches); drawn; drawn = LIST_NEXT(drawn, link)) {
        uint64_t looks = 0;
        for (uint32_t i = 0; i <= drawn->asset->model->texture_count; i++) {
            const memory *part = asset_part(drawn->asset, i);
            looks = part ? XXH3_64bits_withSeed(part->bytes, part->size, looks) : looks;
        }
        for (uint32_t i = 0; i < drawn->count; i++)
            sum += XXH3_64bits_withSeed(&drawn->transforms[i], sizeof(roost_transform), looks);
    }
    return sum;
}

static temp_dir world;

static void make_world(void)
{
    char error[256];
    world = temp_dir_create();
    world_options options = {.seed = 6, .cols = WORLD_SIDE, .rows = WORLD_SIDE};
    cr_assert(world_generate(world.path, &options, error, sizeof error), "%s", error);
}

static void remove_world(void)
{
    temp_dir_remove(&world);
}

TestSuite(vulkan_like, .init = make_world, .fini = remove_world, .timeout = 240);

static void count_failures(void *user, const roost_message *message)
{
    ((gpu *)user)->renderer_failures += message->code == ROOST_RENDERER_FAILED;
}

static void count_events(void *user, const roost_event *event)
{
    gpu *device = user;
    device->complete_events += event->type == ROOST_EVENT_COMPLETE;
    device->failed_events += event->type == ROOST_EVENT_FAILED && event->code == ROOST_RENDERER_FAILED;
}

static roost_streamer *open_device(gpu *device)
{
    device->main_thread = pthread_self();
    STAILQ_INIT(&device->queue);
    roost_renderer renderer = {.size = sizeof renderer,
                               .user = device,
                               .create_mesh = create_mesh,
                               .fill_mesh = device->is_immediate ? NULL : fill_mesh,
                               .destroy_mesh = destroy_later,
                               .create_texture = create_texture,
                               .fill_texture = device->is_immediate ? NULL : fill_texture,
                               .destroy_texture = destroy_later,
                               .create_batch = create_batch,
                               .destroy_batch = destroy_batch,
                               .stage = device->is_immediate ? NULL : stage,
                               .unstage = device->is_immediate ? NULL : destroy_later};
    roost_settings settings;
    roost_settings_init(&settings, sizeof settings);
    settings.workers = 2;
    settings.worker_priority = ROOST_WORKERS_NORMAL;
    settings.cache_mb = 0; /* so that the storm destroys as well as creates */
    const char *data = world.path;
    roost_desc desc = {.size = sizeof desc,
                       .data_paths = &data,
                       .data_path_count = 1,
                       .settings = &settings,
                       .renderer = &renderer,
                       .user = device,
                       .on_event = count_events,
                       .on_log = count_failures};
    roost_streamer *streamer;
    cr_assert_eq(roost_create(&desc, &streamer, NULL), ROOST_OK);
    return streamer;
}

static void close_device(gpu *device, roost_streamer *streamer)
{
    cr_assert_eq(roost_destroy(streamer), 0);
    wait_idle(device);
    cr_assert(LIST_EMPTY(&device->batches));
    cr_assert_eq(device->live_memories, 0);
}

/* Runs frames until this many more bytes have been uploaded, or nothing is left to do. */
static void run_frames(gpu *device, roost_streamer *streamer, uint64_t bytes)
{
    for (uint64_t uploaded = 0; uploaded < bytes;) {
        const roost_frame_report *report = roost_frame(streamer);
        end_frame(device);
        if (report->is_settled)
            return;
        uploaded += report->uploaded_bytes;
        if (report->limit == ROOST_WAIT_NOTHING)
            poll(&(struct pollfd){.fd = roost_wake_fd(streamer), .events = POLLIN}, 1, 100);
    }
}

static void request_row(roost_streamer *streamer, int row, roost_request requests[WORLD_SIDE])
{
    for (int i = 0; i < WORLD_SIDE; i++) {
        if (requests[i].id)
            cr_assert_eq(roost_release(streamer, requests[i]), ROOST_OK);
        roost_tile_desc tile = {.size = sizeof tile,
                                .map = WORLD_MAP,
                                .col = WORLD_FIRST_TILE(WORLD_SIDE) + i,
                                .row = WORLD_FIRST_TILE(WORLD_SIDE) + row};
        cr_assert_eq(roost_request_tile(streamer, &tile, &requests[i], NULL), ROOST_OK);
    }
}

/* Jumps from row to row in the middle of their uploads, then settles on the first. */
static uint64_t run_storm(gpu *device)
{
    roost_streamer *streamer = open_device(device);
    roost_request requests[WORLD_SIDE] = {{0}};
    for (int jump = 0; jump <= 2 * WORLD_SIDE; jump++) {
        request_row(streamer, jump % WORLD_SIDE, requests);
        run_frames(device, streamer, jump < 2 * WORLD_SIDE ? 4 << 20 : UINT64_MAX);
    }
    wait_idle(device);
    cr_assert_gt(roost_get_stats(streamer)->placements.materialized, 1000);
    cr_assert_eq(roost_get_stats(streamer)->placements.failed, 0);
    uint64_t hash = scene_hash(device);
    close_device(device, streamer);
    return hash;
}

Test(vulkan_like, streams_a_storm_to_the_same_scene)
{
    static gpu plain, vulkan;
    plain.is_immediate = true;
    cr_assert_eq(run_storm(&vulkan), run_storm(&plain));
    cr_assert_gt(vulkan.ring_refusals, 0);
    cr_assert_gt(vulkan.staged_bytes, 0);
    cr_assert_eq(vulkan.stage_calls_on_main, 0);
}

Test(vulkan_like, failed_creates_end_cleanly_and_leak_nothing)
{
    static gpu full;
    full.refuses_creates = true;
    roost_streamer *streamer = open_device(&full);
    roost_request requests[WORLD_SIDE] = {{0}};
    request_row(streamer, 0, requests);
    roost_model_desc model = {.size = sizeof model, .path = "world/storm/common/gryphonroost60.m2"};
    cr_assert_eq(roost_request_model(streamer, &model, NULL, NULL), ROOST_OK);
    run_frames(&full, streamer, UINT64_MAX);
    cr_assert_eq(full.complete_events, WORLD_SIDE, "a tile completes without its models");
    cr_assert_eq(full.failed_events, 1);
    cr_assert_eq(roost_get_stats(streamer)->placements.materialized, 0);
    cr_assert_gt(roost_get_stats(streamer)->placements.failed, 1000);
    cr_assert_gt(full.renderer_failures, 0);
    close_device(&full, streamer);
}
