#include "core/streamer.h"
#include "settings/table.h"

#include <roost/m2/path.h>

#include <string.h>

/* What a prototype counts for in the cache, since only the host knows its size. */
#define PROTOTYPE_BYTES (256U << 10)

roost_code rst_imports_init(roost_streamer *s, const roost_animation_provider *provider, roost_error *error)
{
    rst_imports *imports = &s->imports;
    rst_list_init(&imports->pending);
    imports->polling.entry.level = RST_LEVEL_DEFAULT;
    if (!provider->size)
        return ROOST_OK;
    if (!provider->request || !provider->allow)
        return rst_fail(error, ROOST_INVALID, "roost_animation_provider: %s: it is NULL",
                        provider->allow ? "request" : "allow");
    const char *deny = provider->deny ? provider->deny : "";
    imports->text = rst_main_alloc(s, strlen(provider->allow) + strlen(deny) + 2);
    if (!imports->text)
        return rst_pressure_describe(s, "roost_animation_provider", error);
    char *deny_copy = stpcpy(imports->text, provider->allow) + 1;
    stpcpy(deny_copy, deny);
    imports->provider = *provider;
    imports->provider.allow = imports->text;
    imports->provider.deny = deny_copy;
    return ROOST_OK;
}

bool rst_imports_cover(const rst_imports *imports, const char *path)
{
    return rst_path_matches(path, imports->provider.allow) && !rst_path_matches(path, imports->provider.deny);
}

static void ask(roost_streamer *s, rst_import *import)
{
    rst_imports *imports = &s->imports;
    const roost_animation_provider *provider = &imports->provider;
    bool is_first = !rst_link_is_listed(&import->pending);
    rst_park(&import->resource.errand.task);
    rst_link_remove(&import->pending);
    rst_list_append(&imports->pending, &import->pending);
    imports->polled_count += is_first && !provider->notifies;

    roost_code code = ROOST_CANCELLED;
    if (!is_first || !s->is_closing)
        code = (is_first ? provider->request : provider->poll)(provider->user, import->resource.path,
                                                               &import->prototype);
    if (code == ROOST_NOT_NOW && provider->poll && !s->is_closing)
        return;
    rst_link_remove(&import->pending);
    imports->polled_count -= !provider->notifies;
    import->has_prototype = code == ROOST_OK;
    rst_resource_settle(s, &import->resource, code == ROOST_OK ? ROOST_OK : ROOST_NOT_FOUND);
    rst_use_end(s, &import->self);
}

static void ask_one(roost_streamer *s, rst_task *task)
{
    ask(s, (rst_import *)rst_resource_of(task));
}

static const rst_step ask_step = {ask_one, ROOST_LANE_MAILBOX, RST_COST_PROVIDER};

static void poll_next(roost_streamer *s, rst_task *task)
{
    rst_imports *imports = &s->imports;
    if (imports->unpolled && !rst_list_is_empty(&imports->pending)) {
        imports->unpolled--;
        ask(s, RST_OWNER(imports->pending.next, rst_import, pending));
    }
    if (!imports->unpolled || rst_list_is_empty(&imports->pending))
        rst_park(task);
    else
        rst_schedule(s, task, task->step);
}

static const rst_step polling_step = {poll_next, ROOST_LANE_MAILBOX, RST_COST_PROVIDER};

void rst_imports_review(roost_streamer *s)
{
    s->imports.unpolled = s->imports.polled_count;
    if (s->imports.unpolled && !rst_task_is_queued(&s->imports.polling))
        rst_schedule(s, &s->imports.polling, &polling_step);
}

void rst_imports_close(roost_streamer *s)
{
    s->imports.unpolled = UINT32_MAX;
    rst_schedule(s, &s->imports.polling, &polling_step);
}

void roost_notify_provider(roost_streamer *streamer, const char *path)
{
    char normal[ROOST_MAX_PATH];
    if (rst_path_normalize(normal, path, NULL) != ROOST_OK)
        return;
    rst_resource *resource = rst_cache_find(streamer, &rst_import_kind, normal);
    if (resource)
        rst_resource_continue(streamer, resource, &ask_step);
}

static void start(roost_streamer *s, rst_resource *resource)
{
    rst_use_begin(s, &((rst_import *)resource)->self, resource, NULL);
    rst_resource_continue(s, resource, &ask_step);
}

static void explain(const roost_streamer *s, const rst_resource *resource, roost_status *status)
{
    (void)s;
    (void)resource;
    status->waits_for = ROOST_WAIT_PROVIDER;
}

static size_t weigh(const rst_resource *resource)
{
    (void)resource;
    return PROTOTYPE_BYTES;
}

static bool dismantle(roost_streamer *s, rst_resource *resource)
{
    const roost_animation_provider *provider = &s->imports.provider;
    const rst_import *import = (rst_import *)resource;
    if (!rst_admit(s, RST_COST_PROVIDER, 1, 1))
        return false;
    if (import->has_prototype && provider->release)
        provider->release(provider->user, import->prototype);
    return true;
}

const rst_kind rst_import_kind = {.name = "import",
                                  .size = sizeof(rst_import),
                                  .is_cached = true,
                                  .start = start,
                                  .explain = explain,
                                  .weigh = weigh,
                                  .dismantle = dismantle};
