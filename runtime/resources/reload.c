/* One resource's reload: a check, a successor, and then the replacement or the reason against it. */
#include "resources/resources.h"

const rst_reloader rst_plain_reloader = {0};
const rst_reloader rst_announced_reloader = {.is_announced = true};

void rst_reload_announce(const rst_resource *resource, const roost_error *failure)
{
    const roost_desc *host = &resource->resources->base->host;
    roost_event event = {.type = ROOST_EVENT_RELOADED,
                         .code = failure ? failure->code : ROOST_OK,
                         .message = failure ? failure->message : "",
                         .path = resource->path};
    /* Only a tile is in it. Anything else is valid as long as a request is, and this event has none. */
    if (resource->kind->counter == RST_COUNT_TILES)
        resource->kind->fill_event(resource, !failure, &event);
    if (host->on_event)
        host->on_event(host->user, &event);
}

void rst_reload_set_reader(rst_resource *resource, rst_resource *reader)
{
    rst_resource *before = resource->reader;
    resource->reader = reader->reader ? reader->reader : reader;
    resource->reader->pins++;
    resource->has_lost_file |= reader->has_lost_file;
    if (reader->seen_wishes < resource->seen_wishes)
        resource->seen_wishes = reader->seen_wishes;
    if (before)
        rst_resource_unpin(before);
}

static void stop_awaiting(rst_reload *self)
{
    rst_park(&self->task);
    self->old->resources->reloads.check_count -= self->is_checking;
    self->is_checking = false;
    rst_use_end(&self->extra);
    rst_use_end(&self->awaited);
}

void rst_reload_cancel(rst_resource *resource)
{
    stop_awaiting(resource->reload);
    rst_reload_revisit(resource); /* the scan may be waiting for this check */
}

/* The old one stays. */
static void end(rst_reload *self)
{
    rst_resource *old = self->old;
    old->seen_wishes = self->wish_count;
    rst_reload_cancel(old);
    old->reload = NULL;
    rst_free(self);
}

void rst_reload_leave_to_users(rst_resource *resource)
{
    rst_reloads *reloads = &resource->resources->reloads;
    if (resource->is_outdated)
        return;
    resource->is_outdated = true;
    rst_cache_remove(resource);
    reloads->on_replaced(reloads->user);
}

static void admit(rst_resource *successor, rst_resource *old)
{
    rst_cache_remove(old);
    rst_cache_admit(successor);
    successor->admitted_at = ++old->resources->reloads.admissions;
    old->is_replaced = true;
    rst_reload_revisit_all(old->resources);
}

static void keep_old(rst_reload *self, const roost_error *failure)
{
    rst_resource *old = self->old;
    rst_resource *successor = self->awaited.resource;
    const rst_base *base = old->resources->base;
    bool is_news = !(old->code == ROOST_NOT_FOUND && failure->code == ROOST_NOT_FOUND) &&
                   !(old->kind->is_silent && rst_is_verdict(failure->code)) && !base->is_closing;
    old->must_reload = !rst_is_verdict(failure->code);
    /* The next save may be of a file that only the successor has looked for. */
    if (!old->must_reload && rst_files_of(successor))
        rst_reload_set_reader(old, successor);
    end(self);
    if (!is_news)
        return;
    roost_error warning;
    rst_fail(&warning, failure->code, "%s: reload: it stays as it was: %s", old->path, failure->message);
    rst_log(base, ROOST_LOG_WARNING, old->path, &warning);
    rst_reload_announce(old, failure);
}

/* ROOST_NOT_NOW while the successor has more to load. A failure may replace another, since that is what a new
 * streamer would show. */
static roost_code judge(rst_reload *self, roost_error *error)
{
    const rst_resource *old = self->old;
    const rst_resource *successor = self->awaited.resource;
    if (successor->code != ROOST_OK) {
        rst_resource_describe(successor, error);
        bool is_other_verdict = old->code != ROOST_OK && old->code != successor->code;
        return is_other_verdict && rst_is_verdict(successor->code) ? ROOST_OK : successor->code;
    }
    if (old->code != ROOST_OK)
        return ROOST_OK;
    roost_code code = old->kind->reloader->approve ? old->kind->reloader->approve(self, error) : ROOST_OK;
    if (!code && successor->shortage && !old->shortage)
        return rst_fail(error, ROOST_NO_MEMORY, "%s: memory: memory_mb has no room for all of it", old->path);
    if (!code && successor->cut_parts > old->cut_parts)
        return rst_fail(error, ROOST_CORRUPT, "%s: it is cut off, or a file that belongs to it is",
                        old->path);
    return code;
}

static void conclude(rst_reload *self)
{
    rst_resource *old = self->old;
    rst_resource *successor = self->awaited.resource;
    const rst_reloader *reloader = old->kind->reloader;
    roost_error error;
    error.code = old->resources->base->is_closing ? ROOST_CANCELLED : judge(self, &error);
    if (error.code == ROOST_NOT_NOW) {
        rst_await(old->resources->tasks, &self->task, self->task.step);
        return;
    }
    if (error.code != ROOST_OK) {
        keep_old(self, &error);
        return;
    }
    rst_park(&self->task);
    rst_use_end(&self->extra);
    if (successor->code == ROOST_OK && reloader->swap && reloader->swap(successor, old)) {
        old->must_reload = false;
        old->cut_parts = successor->cut_parts;
        rst_reload_set_reader(old, successor);
        end(self);
    } else {
        admit(successor, old);
    }
    old->resources->reloads.on_replaced(old->resources->reloads.user);
    if (reloader->is_announced && successor->code == ROOST_OK)
        rst_reload_announce(successor, NULL);
}

static bool start_successor(rst_reload *self)
{
    rst_resource *old = self->old;
    rst_resource *successor = rst_cache_add_successor(old);
    if (!successor)
        return false;
    old->tried_at = old->resources->reloads.admissions;
    if (old->kind->reloader->inherit)
        old->kind->reloader->inherit(successor, old);
    rst_resource_start(successor, &self->awaited, &self->task);
    if (old->code == ROOST_NOT_FOUND)
        rst_use_make_optional(&self->awaited); /* it has been logged, if anyone minds */
    return true;
}

static void step(rst_task *task)
{
    rst_reload *self = RST_OWNER(task, rst_reload, task);
    if (!self->is_checking) {
        conclude(self);
        return;
    }
    rst_resource *old = self->old;
    bool has_changed = rst_version_check_found_change(self->awaited.resource);
    /* With its wishes still unseen, the scan then gives it a successor. */
    if (has_changed) {
        self->wish_count = old->seen_wishes;
        old->must_reload = true;
    }
    end(self);
}

bool rst_reload_begin(rst_resource *resource, rst_reload_need need)
{
    static const rst_cost_kind cost = {"replace a resource"};
    static const rst_step reload_step = {step, ROOST_LANE_MAILBOX, &cost};
    rst_resources *resources = resource->resources;
    /* Only the cache holds it, so it can be read again when it is wanted. */
    if (need == RST_NEEDS_SUCCESSOR && !resource->active_users) {
        rst_cache_drop(resource);
        return true;
    }
    rst_reload *self = rst_main_alloc(resources->base, sizeof *self);
    if (!self)
        return false;
    *self = (rst_reload){.task = {.entry.level = RST_LEVEL_DEFAULT, .path = resource->path},
                         .old = resource,
                         .wish_count = resources->reloads.wish_count,
                         .is_checking = need == RST_NEEDS_CHECK};
    if (self->is_checking ? !rst_version_check_start(resource, &self->awaited, &self->task)
                          : !start_successor(self)) {
        rst_free(self);
        return false;
    }
    resource->reload = self;
    resources->reloads.check_count += self->is_checking;
    rst_await(resources->tasks, &self->task, &reload_step);
    return true;
}
