#include "assets/assets.h"
#include "base/settings/table.h"

#include <roost/m2/path.h>

#include <string.h>

/* What a prototype counts for in the cache, since only the host knows its size. */
#define PROTOTYPE_BYTES (256U << 10)

static const rst_cost_kind provider_cost = {"provider"};

roost_code rst_provider_init(rst_assets *assets, const roost_animation_provider *given, roost_error *error)
{
    rst_base *base = assets->resources->base;
    rst_provider *provider = &assets->provider;
    rst_list_init(&provider->pending);
    provider->polling.entry.level = RST_LEVEL_DEFAULT;
    if (!given->size)
        return ROOST_OK;
    if (!given->request || !given->allow)
        return rst_fail(error, ROOST_INVALID, "roost_animation_provider: %s: it is NULL",
                        given->allow ? "request" : "allow");
    const char *deny = given->deny ? given->deny : "";
    provider->text = rst_main_alloc(base, strlen(given->allow) + strlen(deny) + 2);
    if (!provider->text)
        return rst_describe_refusal(base, "roost_animation_provider", error);
    char *deny_copy = rst_stpcpy(provider->text, given->allow) + 1;
    rst_stpcpy(deny_copy, deny);
    provider->callbacks = *given;
    provider->callbacks.allow = provider->text;
    provider->callbacks.deny = deny_copy;
    return ROOST_OK;
}

bool rst_provider_covers(const rst_provider *provider, const char *path)
{
    return rst_path_matches(path, provider->callbacks.allow) &&
           !rst_path_matches(path, provider->callbacks.deny);
}

static void ask(rst_task *task)
{
    rst_imported_prototype *self = (rst_imported_prototype *)rst_resource_of(task);
    rst_provider *provider = &((rst_assets *)self->resource.layer)->provider;
    const roost_animation_provider *callbacks = &provider->callbacks;
    bool is_closing = self->resource.resources->base->is_closing;
    bool is_first = !rst_link_is_listed(&self->pending);
    rst_park(task);
    rst_link_remove(&self->pending);
    rst_list_append(&provider->pending, &self->pending);
    provider->polled_count += is_first && !callbacks->notifies;

    roost_code code = ROOST_CANCELLED;
    if (!is_first || !is_closing)
        code = (is_first ? callbacks->request : callbacks->poll)(callbacks->user, self->resource.path,
                                                                 &self->prototype.imported);
    if (rst_host_answer(code) == ROOST_NOT_NOW && callbacks->poll && !is_closing)
        return;
    rst_link_remove(&self->pending);
    provider->polled_count -= !callbacks->notifies;
    self->is_ready = code == ROOST_OK;
    rst_resource_settle(&self->resource, code == ROOST_OK ? ROOST_OK : ROOST_NOT_FOUND);
    rst_use_end(&self->self);
}

static const rst_step ask_step = {ask, ROOST_LANE_MAILBOX, &provider_cost};

static void poll_next(rst_task *task)
{
    rst_assets *assets = RST_OWNER(task, rst_assets, provider.polling);
    rst_provider *provider = &assets->provider;
    if (provider->unpolled && !rst_list_is_empty(&provider->pending)) {
        provider->unpolled--;
        ask(&RST_OWNER(provider->pending.next, rst_imported_prototype, pending)->resource.async.task);
    }
    if (!provider->unpolled || rst_list_is_empty(&provider->pending))
        rst_park(task);
    else
        rst_schedule(assets->resources->tasks, task, task->step);
}

void rst_provider_review(rst_assets *assets)
{
    static const rst_step step = {poll_next, ROOST_LANE_MAILBOX, &provider_cost};
    rst_provider *provider = &assets->provider;
    provider->unpolled = assets->resources->base->is_closing ? UINT32_MAX : provider->polled_count;
    if (provider->unpolled)
        rst_schedule_once(assets->resources->tasks, &provider->polling, &step);
}

void rst_provider_notify(rst_assets *assets, const char *path)
{
    rst_resource *resource = rst_cache_find(assets->resources, &rst_imported_prototype_kind, path);
    if (resource)
        rst_resource_continue(resource, &ask_step);
}

static void start(rst_resource *resource)
{
    rst_use_begin(&((rst_imported_prototype *)resource)->self, resource, NULL);
    rst_resource_continue(resource, &ask_step);
}

static void explain(const rst_resource *resource, roost_status *status)
{
    (void)resource;
    status->waits_for = ROOST_WAIT_PROVIDER;
}

static size_t extra_bytes(const rst_resource *resource)
{
    (void)resource;
    return PROTOTYPE_BYTES;
}

static bool destroy(rst_resource *resource)
{
    const roost_animation_provider *callbacks = &((rst_assets *)resource->layer)->provider.callbacks;
    const rst_imported_prototype *self = (rst_imported_prototype *)resource;
    if (!rst_admit(resource->resources->tasks, &provider_cost, 1, 1))
        return false;
    if (self->is_ready && callbacks->release)
        callbacks->release(callbacks->user, self->prototype.imported);
    return true;
}

const rst_resource_kind rst_imported_prototype_kind = {.name = "imported prototype",
                                                       .size = sizeof(rst_imported_prototype),
                                                       .is_cached = true,
                                                       .start = start,
                                                       .explain = explain,
                                                       .extra_bytes = extra_bytes,
                                                       .destroy = destroy};
