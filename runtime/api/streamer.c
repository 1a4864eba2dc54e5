/* Creating, changing and destroying a streamer. */
#include "api/streamer.h"

#include "base/options.h"
#include "base/settings/table.h"
#include "scene/edit/editor.h"

#include <roost/m2/path.h>

#define KNOWN_CONTENT (2U * ROOST_CONTENT_EFFECTS - 1)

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
    if (d->desc.content & ~KNOWN_CONTENT)
        return rst_fail(error, ROOST_UNSUPPORTED,
                        "roost_desc: content: it has a bit that Roost %s does not know", roost_version());
    if (!d->allocator.alloc != !d->allocator.free)
        return rst_fail(error, ROOST_INVALID, "roost_allocator: alloc and free: give both or neither");
    if (!d->renderer.next_part_size != !d->renderer.upload_part)
        return rst_fail(error, ROOST_INVALID,
                        "roost_renderer: next_part_size and upload_part: give both or neither");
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

static void init_base(rst_base *base, const description *d, rst_memory *memory)
{
    base->host = d->desc;
    if (base->host.content & ROOST_CONTENT_EFFECTS)
        base->host.content |= ROOST_CONTENT_MODELS;
    base->host.data_paths = NULL;
    base->host.source = NULL;
    base->host.settings = NULL;
    base->host.renderer = NULL;
    base->host.provider = NULL;
    base->host.allocator = NULL;
    base->renderer = d->renderer;
    base->settings = base->fixed_settings = d->settings;
    base->memory = memory;
    base->seed = rst_mix(rst_now_ns(base));
}

static roost_code init_layers(roost_streamer *s, const description *d, roost_error *error)
{
    const roost_desc *desc = &d->desc;
    rst_context context = {.user = &s->base,
                           .alloc = alloc_for_files,
                           .free = free_for_files,
                           .release = rst_free,
                           .error = error};
    rst_files *files;
    roost_code code =
        rst_files_create(&context, desc->data_paths, desc->data_path_count, desc->source, &files);
    if (code)
        return code;
    code = rst_tasks_init(&s->tasks, &s->base, error);
    rst_resources_init(&s->resources, &s->tasks, files);
    if (code || (code = rst_assets_init(&s->assets, &s->resources, &d->provider, error)))
        return code;
    rst_scene_init(&s->scene, &s->assets);
    if (!rst_horizon_init(&s->scene) || !rst_detail_init(&s->scene) || !rst_editor_init(&s->scene))
        return rst_describe_refusal(&s->base, "roost_create", error);
    s->requests.resources = &s->resources;
    s->requests.scene = &s->scene;
    rst_list_init(&s->requests.all);
    rst_focus_init(&s->focus, &s->scene, &s->requests);
    rst_reload_calls_init(&s->reloads, &s->requests, &s->focus, desc->data_path_count > 0);
    if (desc->on_wake)
        rst_start_waking_host(s);
    return ROOST_OK;
}

static uint64_t free_streamer(roost_streamer *s)
{
    rst_memory *memory = s->base.memory;
    rst_watch_stop(s->reloads.watch);
    rst_editor_free(&s->scene);
    rst_pool_destroy(s->tasks.pool);
    rst_files_destroy(s->resources.files);
    rst_free(s->assets.provider.text);
    rst_free(s->scene.scratch);
    rst_free(s->scene.horizon);
    rst_free(s->scene.detail);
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
    init_base(&s->base, &d, memory);
    code = init_layers(s, &d, error);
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
    if (streamer->tasks.is_in_frame)
        return rst_memory_measure(streamer->base.memory).used;
    streamer->tasks.is_in_frame = streamer->base.is_closing = true;
    rst_focus_close(&streamer->focus);
    rst_requests_close(&streamer->requests);
    rst_editor_close(&streamer->scene);
    rst_provider_review(&streamer->assets);
    rst_retries_review(&streamer->resources);
    roost_trim(streamer);
    /* The first pass cancels the jobs that are running, so the wait for them is short. */
    rst_drain(streamer);
    rst_pool_stop(streamer->tasks.pool);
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
        code = rst_settings_check_change(&streamer->base.settings, &changed, error);
    if (code)
        return code;
    bool has_more_room = changed.memory_mb > streamer->base.settings.memory_mb;
    if (changed.detail_yards != streamer->base.settings.detail_yards ||
        changed.texture_mb != streamer->base.settings.texture_mb)
        rst_scene_outdate_detail(&streamer->scene);
    streamer->base.settings = changed;
    rst_memory_set_cap(streamer->base.memory, (size_t)changed.memory_mb << 20);
    if (has_more_room)
        rst_focus_use_room(&streamer->focus);
    rst_focus_review(&streamer->focus);
    rst_cache_review(&streamer->resources);
    rst_pressure_review(&streamer->resources);
    return ROOST_OK;
}

void roost_trim(roost_streamer *streamer)
{
    rst_cache_trim(&streamer->resources);
}

roost_code roost_forget(roost_streamer *streamer, const char *path, roost_error *error)
{
    char normal[ROOST_MAX_PATH];
    roost_code code = path ? rst_path_normalize(normal, path, error) : ROOST_OK;
    if (code)
        return code;
    rst_files_refresh(streamer->resources.files);
    rst_cache_forget(&streamer->resources, path ? normal : NULL);
    rst_focus_retry(&streamer->focus);
    return ROOST_OK;
}

roost_code roost_get_world(roost_streamer *streamer, const char *map, const roost_world **world,
                           roost_error *error)
{
    char name[RST_MAX_MAP_NAME + 1];
    if (!world)
        return rst_fail(error, ROOST_INVALID, "roost_get_world: world: it is NULL");
    *world = NULL;
    if (!streamer->base.host.keep_queries)
        return rst_fail(error, ROOST_INVALID, "roost_get_world: keep_queries: it was not set in roost_desc");
    roost_code code = map ? rst_map_name_read(name, map, error) : ROOST_OK;
    if (!code && !(*world = rst_scene_world(&streamer->scene, map ? name : NULL)))
        code = rst_describe_refusal(&streamer->base, "roost_get_world", error);
    return code;
}

void roost_notify_provider(roost_streamer *streamer, const char *path)
{
    char normal[ROOST_MAX_PATH];
    if (rst_path_normalize(normal, path, NULL) == ROOST_OK)
        rst_provider_notify(&streamer->assets, normal);
}
