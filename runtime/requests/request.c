#include "assets/assets.h"
#include "core/streamer.h"
#include "requests/host_job.h"
#include "scene/tile.h"

uint8_t rst_level_of_priority(int32_t priority)
{
    if (priority < ROOST_PRIORITY_MIN)
        priority = ROOST_PRIORITY_MIN;
    return (uint8_t)(RST_LEVEL_DEFAULT - (priority < ROOST_PRIORITY_MAX ? priority : ROOST_PRIORITY_MAX));
}

rst_request *rst_request_find(const roost_streamer *s, roost_request handle)
{
    void **found = rst_table_find(&s->requests.by_id, rst_mix(handle.id));
    return found ? *found : NULL;
}

static roost_event describe(const rst_request *request, roost_event_type type)
{
    const rst_resource *subject = request->subject;
    return (roost_event){.type = type,
                         .message = "",
                         .request = {request->id},
                         .user = request->user,
                         .path = subject->path,
                         .tile =
                             subject->kind == &rst_tile_kind ? &((const rst_tile *)subject)->shown : NULL};
}

static void add_result(roost_event *event, const rst_resource *subject)
{
    if (subject->kind == &rst_tile_kind)
        event->report = &((const rst_tile *)subject)->report;
    else if (subject->kind == &rst_model_kind)
        event->asset = &((const rst_model_asset *)subject)->shown;
    else if (subject->kind == &rst_texture_kind)
        event->texture = ((const rst_texture_asset *)subject)->upload.object;
    else if (subject->kind == &rst_pixels_kind)
        event->pixels = subject->payload;
    else
        event->job_result = rst_host_job_result(subject);
}

static void send(roost_streamer *s, const roost_event *event)
{
    if (s->host.on_event)
        s->host.on_event(s->host.user, event);
}

void rst_request_announce(roost_streamer *s, const rst_request *request, roost_event_type type)
{
    roost_event event = describe(request, type);
    event.code = type == ROOST_EVENT_CANCELLED ? ROOST_CANCELLED : ROOST_OK;
    send(s, &event);
}

static void mark_answered(roost_streamer *s, rst_request *request, roost_code code)
{
    rst_park(&request->task);
    request->is_answered = true;
    request->code = code;
    request->answered_ns = s->budget.now_ns;
    if (!--s->requests.pending)
        s->requests.made = 0;
}

static void free_request(rst_request *request)
{
    rst_resource_unpin(request->subject);
    rst_free(request);
}

static void answer_cancelled(roost_streamer *s, rst_task *task)
{
    rst_request *request = RST_OWNER(task, rst_request, task);
    mark_answered(s, request, ROOST_CANCELLED);
    rst_request_announce(s, request, ROOST_EVENT_CANCELLED);
    free_request(request);
}

/* False while it waits. Otherwise `error` has the outcome. */
static bool await_keys(roost_streamer *s, rst_request *request, roost_error *error)
{
    const roost_model *model = ((rst_model_asset *)request->subject)->shown.model;
    if (request->keys.resource) {
        if (request->keys.resource->code != ROOST_OK)
            rst_resource_describe(request->keys.resource, error);
        rst_use_end(s, &request->keys);
    } else if (rst_model_has_anim_files(model)) {
        rst_model_want_all_anim_files(model);
        if (rst_keys_acquire(s, request->subject, &request->keys, &request->task)) {
            rst_await(s, &request->task, request->task.step);
            return false;
        }
        if (rst_pressure_hold_task(s, &request->task))
            return false;
        rst_pressure_describe(s, request->subject->path, error);
    }
    return true;
}

/* The callback may release the request, so nothing touches it afterwards. */
static void answer(roost_streamer *s, rst_task *task)
{
    rst_request *request = RST_OWNER(task, rst_request, task);
    rst_resource *subject = request->subject;
    roost_error error;
    error.code = ROOST_OK;
    if (subject->code != ROOST_OK)
        rst_resource_describe(subject, &error);
    else if (request->wants_all_keys && !await_keys(s, request, &error))
        return;
    roost_event event =
        describe(request, request->is_of_focus ? ROOST_EVENT_TILE_COMPLETE : ROOST_EVENT_COMPLETE);
    if (error.code == ROOST_OK) {
        add_result(&event, subject);
    } else {
        event.type = request->is_of_focus ? ROOST_EVENT_TILE_FAILED : ROOST_EVENT_FAILED;
        event.code = error.code;
        event.message = error.message;
    }
    rst_resource_retire_progress(s, subject);
    mark_answered(s, request, error.code);
    send(s, &event);
}

roost_code rst_request_create(roost_streamer *s, const char *path, int32_t priority, void *user,
                              rst_request **request, roost_error *error)
{
    rst_requests *requests = &s->requests;
    if (s->is_closing)
        return rst_fail(error, ROOST_CANCELLED, "%s: request: the streamer is being destroyed", path);
    if (requests->by_id.count >= ROOST_MAX_REQUESTS)
        return rst_fail(error, ROOST_OVER_LIMIT, "%s: requests: over the limit of %u that are not released",
                        path, ROOST_MAX_REQUESTS);
    rst_request *made = rst_main_alloc(s, sizeof *made);
    if (!made || !rst_table_add(s, &requests->by_id, rst_mix(requests->last_id + 1), made)) {
        rst_free(made);
        return rst_pressure_describe(s, path, error);
    }
    *made = (rst_request){.task.entry.level = rst_level_of_priority(priority),
                          .id = ++requests->last_id,
                          .user = user,
                          .asked_ns = rst_now_ns(s)};
    *request = made;
    return ROOST_OK;
}

roost_code rst_request_abandon(roost_streamer *s, rst_request *request, const char *path, roost_error *error)
{
    rst_table_remove(&s->requests.by_id, rst_mix(request->id));
    rst_free(request);
    return rst_pressure_describe(s, path, error);
}

void rst_request_launch(roost_streamer *s, rst_request *request, roost_request *handle)
{
    static const rst_step step = {answer, ROOST_LANE_MAILBOX, RST_COST_EVENT};
    request->subject = request->use.resource;
    request->subject->pins++;
    request->task.path = request->subject->path;
    rst_list_append(&s->requests.all, &request->link);
    s->requests.pending++;
    s->requests.made++;
    rst_await(s, &request->task, &step);
    if (handle)
        handle->id = request->id;
}

static void let_go(roost_streamer *s, rst_request *request)
{
    rst_table_remove(&s->requests.by_id, rst_mix(request->id));
    rst_link_remove(&request->link);
    rst_use_end(s, &request->keys);
    rst_use_end(s, &request->use);
}

static void release(roost_streamer *s, rst_request *request)
{
    static const rst_step step = {answer_cancelled, ROOST_LANE_MAILBOX, RST_COST_EVENT};
    rst_resource *subject = request->subject;
    let_go(s, request);
    if (request->is_answered) {
        free_request(request);
    } else if (subject->borrows && subject->is_in_flight) {
        /* The event lets the host free what the job is still reading. */
        request->task.step = &step;
        subject->mourner = &request->task;
    } else {
        rst_schedule(s, &request->task, &step);
    }
}

void rst_request_dismiss(roost_streamer *s, rst_request *request)
{
    let_go(s, request);
    if (!request->is_answered)
        mark_answered(s, request, ROOST_CANCELLED);
    rst_request_announce(s, request, ROOST_EVENT_TILE_RELEASED);
    free_request(request);
}

void rst_requests_close(roost_streamer *s)
{
    while (!rst_list_is_empty(&s->requests.all))
        release(s, RST_OWNER(s->requests.all.next, rst_request, link));
}

void rst_request_set_priority(roost_streamer *s, rst_request *request, int32_t priority)
{
    uint8_t level = rst_level_of_priority(priority);
    if (level == request->task.entry.level)
        return;
    rst_queue_set_level(&request->task.entry, level);
    rst_use_reorder(s, &request->use);
    rst_use_reorder(s, &request->keys);
}

static rst_request *find_of_host(const roost_streamer *s, roost_request handle)
{
    rst_request *request = rst_request_find(s, handle);
    return request && !request->is_of_focus ? request : NULL;
}

roost_code roost_release(roost_streamer *streamer, roost_request request)
{
    rst_request *found = find_of_host(streamer, request);
    if (found)
        release(streamer, found);
    return found ? ROOST_OK : ROOST_INVALID;
}

roost_code roost_set_priority(roost_streamer *streamer, roost_request request, int32_t priority)
{
    rst_request *found = find_of_host(streamer, request);
    if (found)
        rst_request_set_priority(streamer, found, priority);
    return found ? ROOST_OK : ROOST_INVALID;
}
