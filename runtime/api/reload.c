#include "api/streamer.h"
#include "files/disk.h"

#include <roost/m2/path.h>

#include <string.h>
#include <uv.h>

#define REQUESTS_A_STEP 64U

roost_code roost_reload(roost_streamer *streamer, const char *path, roost_error *error)
{
    char normal[ROOST_MAX_PATH];
    bool is_one_file = path && !rst_is_archive_name(path);
    roost_code code = is_one_file ? rst_path_normalize(normal, path, error) : ROOST_OK;
    if (!code)
        rst_reload_wish(&streamer->resources,
                        is_one_file ? rst_file_key(&streamer->base, normal) : RST_EVERY_FILE, is_one_file);
    return code;
}

/* True after a callback, which may have changed the list. */
static bool review_request(rst_request *request)
{
    rst_resource *subject = request->use.resource;
    /* One that is still to be answered asks for another review then. */
    if (!(subject->is_replaced || subject->is_outdated) || request->is_outdated || !request->is_answered)
        return false;
    if (subject->kind->counter == RST_COUNT_TILES && subject->is_replaced) {
        rst_request_move(request, rst_newest(subject));
        return false;
    }
    if (request->is_of_focus)
        return false;
    request->is_outdated = true;
    rst_request_announce(request, ROOST_EVENT_OUTDATED);
    return true;
}

/* It turns the list round, so requests may come and go meanwhile. */
static void review_requests(rst_task *task)
{
    rst_reload_calls *self = RST_OWNER(task, rst_reload_calls, review);
    rst_link *all = &self->requests->all;
    for (unsigned i = 0; i < REQUESTS_A_STEP; i++) {
        if (!self->requests_left || rst_list_is_empty(all)) {
            rst_park(task);
            rst_focus_retry(self->focus);
            return;
        }
        rst_link *first = all->next;
        self->requests_left--;
        rst_link_remove(first);
        rst_list_append(all, first);
        if (review_request(RST_OWNER(first, rst_request, link)))
            return;
    }
}

static void on_replaced(void *user)
{
    static const rst_cost_kind cost = {"review requests"};
    static const rst_step step = {review_requests, ROOST_LANE_MAILBOX, &cost};
    rst_reload_calls *self = user;
    self->requests_left = self->requests->by_id.count;
    rst_schedule_once(self->requests->resources->tasks, &self->review, &step);
}

static void take_news(rst_task *task)
{
    rst_reload_calls *self = RST_OWNER(task, rst_reload_calls, listener);
    rst_resources *resources = self->requests->resources;
    uint64_t key;
    roost_error warning;
    rst_park(task);
    for (unsigned i = 0; i < RST_WISHES_REMEMBERED && rst_watch_take_change(self->watch, &key); i++)
        rst_reload_wish(resources, key, false);
    if (rst_watch_take_warning(self->watch, &warning))
        rst_log(resources->base, ROOST_LOG_WARNING, "", &warning);
}

void rst_reload_calls_listen(rst_reload_calls *calls)
{
    static const rst_step step = {take_news, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_schedule_once(calls->requests->resources->tasks, &calls->listener, &step);
}

static void warn_of_no_watch(rst_task *task)
{
    rst_reload_calls *self = RST_OWNER(task, rst_reload_calls, listener);
    const rst_resources *resources = self->requests->resources;
    char words[128];
    roost_error warning;
    rst_park(task);
    rst_fail(&warning, self->watch_failure ? ROOST_IO_ERROR : ROOST_INVALID,
             "settings: watch: nothing is watched, so call roost_reload: %s",
             self->watch_failure               ? uv_strerror_r(self->watch_failure, words, sizeof words)
             : !resources->tasks->worker_count ? "it needs a thread, and workers is 0"
                                               : "there are no data paths");
    rst_log(resources->base, ROOST_LOG_WARNING, "", &warning);
}

void rst_reload_calls_init(rst_reload_calls *calls, rst_requests *requests, rst_focus *focus,
                           bool has_data_paths)
{
    static const rst_step warning_step = {warn_of_no_watch, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_resources *resources = requests->resources;
    const rst_base *base = resources->base;
    calls->requests = requests;
    calls->focus = focus;
    resources->reloads.on_replaced = on_replaced;
    resources->reloads.user = calls;
    if (!base->settings.watch)
        return;
    if (resources->tasks->worker_count && has_data_paths)
        calls->watch =
            rst_watch_start(base->memory, resources->tasks->pool, base->seed, &calls->watch_failure);
    if (calls->watch)
        rst_files_watch(resources->files, calls->watch);
    else
        rst_schedule(resources->tasks, &calls->listener, &warning_step);
}
