/* Creating, changing and destroying a streamer. */
#include "core/streamer.h"

#include "assets/assets.h"
#include "base/options.h"
#include "scene/tile.h"
#include "settings/table.h"

#include <roost/m2/path.h>

#include <string.h>
#include <uv.h>

/* A host's description, in this release's structs. */
typedef struct description {
    roost_desc desc;
    roost_settings settings;
    roost_renderer renderer;
    roost_animation_provider provider;
    roost_allocator allocator;
} description;

static roost_code read_optional(void *known, size_t size, const void *given, const char *type_name,
                                roost_error *error)
{
    return given ? rst_options_read(known, size, given, type_name, error) : ROOST_OK;
}

static roost_code read_description(description *d, const roost_desc *given, roost_error *error)
{
    *d = (description){0};
    roost_code code = rst_options_read(&d->desc, sizeof d->desc, given, "roost_desc", error);
    if (!code)
        code = rst_settings_adopt(&d->settings, d->desc.settings, error);
    if (!code)
        code = read_optional(&d->renderer, sizeof d->renderer, d->desc.renderer, "roost_renderer", error);
    if (!code)
        code = read_optional(&d->provider, sizeof d->provider, d->desc.provider, "roost_animation_provider",
                             error);
    if (!code)
        code = read_optional(&d->allocator, sizeof d->allocator, d->desc.allocator, "roost_allocator", error);
    if (code)
        return code;
    if (!d->allocator.alloc != !d->allocator.free)
        return rst_fail(error, ROOST_INVALID, "roost_allocator: alloc and free: give both or neither");
    if (!d->desc.span_begin != !d->desc.span_end)
        return rst_fail(error, ROOST_INVALID, "roost_desc: span_begin and span_end: give both or neither");
    return ROOST_OK;
}

static void *alloc_for_files(void *user, size_t size)
{
    return rst_main_alloc(user, size);
}

static void free_for_files(void *user, void *block)
{
    (void)user;
    rst_free(block);
}

static roost_code open_files(roost_streamer *s, const roost_desc *desc, roost_error *error)
{
    rst_context context = {
        .user = s, .alloc = alloc_for_files, .free = free_for_files, .release = rst_free, .error = error};
    return rst_files_create(&context, desc->data_paths, desc->data_path_count, desc->source, &s->files);
}

static roost_code start_pool(roost_streamer *s, roost_error *error)
{
    int32_t workers = s->settings.workers;
    s->stats.workers = workers == ROOST_AUTO ? rst_pool_default_workers() : (uint32_t)workers;
    rst_pool_options options = {s->stats.workers, s->settings.worker_priority == ROOST_WORKERS_LOW,
                                s->host.on_wake, s->host.user};
    int cause;
    s->pool = rst_pool_create(s->memory, &options, &cause);
    char words[128];
    if (!s->pool)
        return rst_fail(error, ROOST_NO_MEMORY, "roost_create: workers: %s",
                        uv_strerror_r(-cause, words, sizeof words));
    if (s->host.on_wake)
        roost_wake_fd(s);
    return ROOST_OK;
}

static void init(roost_streamer *s, const description *d, rst_memory *memory)
{
    s->host = d->desc;
    s->host.data_paths = NULL;
    s->host.source = NULL;
    s->host.settings = NULL;
    s->host.renderer = NULL;
    s->host.provider = NULL;
    s->host.allocator = NULL;
    s->renderer = d->renderer;
    s->settings = s->first_settings = d->settings;
    s->memory = memory;
    s->seed = rst_mix(rst_now_ns(s));
    s->build_prototype = rst_model_motion;
    for (unsigned lane = 0; lane < ROOST_LANE_COUNT; lane++)
        rst_queue_init(&s->lanes[lane]);
    rst_cache_init(&s->cache);
    rst_pressure_init(&s->pressure);
    rst_list_init(&s->requests.all);
    rst_list_init(&s->scene.line);
    rst_list_init(&s->key_watch.models);
}

static uint64_t free_streamer(roost_streamer *s)
{
    rst_memory *memory = s->memory;
    rst_pool_destroy(s->pool);
    rst_files_destroy(s->files);
    rst_free(s->imports.text);
    rst_free(s->scene.scratch);
    rst_free(s);
    return rst_memory_close(memory);
}

roost_code roost_create(const roost_desc *desc, roost_streamer **streamer, roost_error *error)
{
    if (!streamer)
        return rst_fail(error, ROOST_INVALID, "roost_create: streamer: it is NULL");
    *streamer = NULL;
    description d;
    roost_code code = read_description(&d, desc, error);
    if (code)
        return code;
    rst_memory *memory =
        rst_memory_open(&(rst_backend){d.allocator.user, d.allocator.alloc, d.allocator.free},
                        (size_t)d.settings.memory_mb << 20);
    roost_streamer *s = memory ? rst_alloc_zeroed(memory, sizeof *s, RST_FOR_MAIN) : NULL;
    if (!s) {
        if (memory)
            rst_memory_close(memory);
        return rst_fail(error, ROOST_NO_MEMORY, "roost_create: memory: the allocator refused");
    }
    init(s, &d, memory);
    code = rst_imports_init(s, &d.provider, error);
    if (!code)
        code = open_files(s, &d.desc, error);
    if (!code)
        code = start_pool(s, error);
    if (code)
        free_streamer(s);
    else
        *streamer = s;
    return code;
}

uint64_t roost_destroy(roost_streamer *streamer)
{
    if (!streamer)
        return 0;
    if (streamer->is_inside)
        return rst_memory_measure(streamer->memory).used;
    streamer->is_inside = streamer->is_closing = true;
    rst_focus_close(streamer);
    rst_requests_close(streamer);
    rst_imports_close(streamer);
    roost_trim(streamer);
    /* The first pass cancels the jobs that are running, so the wait for them is short. */
    rst_drain(streamer);
    rst_pool_stop(streamer->pool);
    rst_drain(streamer);
    return free_streamer(streamer);
}

roost_code roost_configure(roost_streamer *streamer, const roost_settings *settings, roost_error *error)
{
    if (!settings)
        return rst_fail(error, ROOST_INVALID, "roost_settings: it is NULL");
    roost_settings changed;
    roost_code code = rst_settings_adopt(&changed, settings, error);
    if (!code)
        code = rst_settings_check_change(&streamer->settings, &changed, error);
    if (code)
        return code;
    streamer->settings = changed;
    rst_memory_set_cap(streamer->memory, (size_t)changed.memory_mb << 20);
    rst_focus_review(streamer);
    rst_cache_review(streamer);
    rst_pressure_review(streamer);
    return ROOST_OK;
}

void roost_trim(roost_streamer *streamer)
{
    streamer->cache.is_trimming = true;
    rst_cache_review(streamer);
}

roost_code roost_forget(roost_streamer *streamer, const char *path, roost_error *error)
{
    static const rst_kind *const kinds[] = {&rst_model_kind,   &rst_texture_kind, &rst_pixels_kind,
                                            &rst_listing_kind, &rst_map_kind,     &rst_building_kind,
                                            &rst_import_kind,  &rst_tile_kind};
    char normal[ROOST_MAX_PATH];
    roost_code code = path ? rst_path_normalize(normal, path, error) : ROOST_OK;
    if (code)
        return code;
    rst_files_refresh(streamer->files);
    for (size_t i = 0; path && i < sizeof kinds / sizeof *kinds; i++)
        rst_cache_forget(streamer, kinds[i], normal);
    if (!path) {
        streamer->cache.epoch++;
        roost_trim(streamer);
    }
    rst_focus_retry(streamer);
    return ROOST_OK;
}
