#include "api/request.h"

#include "assets/anim_files.h"

static const rst_cost_kind event_cost = {"event"};

uint8_t rst_level_of_priority(int32_t priority)
{
    if (priority < ROOST_PRIORITY_MIN)
        priority = ROOST_PRIORITY_MIN;
    return (uint8_t)(RST_LEVEL_DEFAULT - (priority < ROOST_PRIORITY_MAX ? priority : ROOST_PRIORITY_MAX));
}

rst_request *rst_request_find(const rst_requests *requests, roost_request handle)
{
    void **found = rst_table_find(&requests->by_id, rst_mix(handle.id));
    return found ? *found : NULL;
}

static roost_event describe(const rst_request *request, roost_event_type type, bool is_complete)
{
    const rst_resource *subject = request->subject;
    roost_event event = {
        .type = type, .message = "", .request = {request->id}, .user = request->user, .path = subject->path};
    if (subject->kind->fill_event)
        subject->kind->fill_event(subject, is_complete, &event);
    return event;
}

static void send(const rst_request *request, const roost_event *event)
{
    const roost_desc *host = &request->requests->resources->base->host;
    if (host->on_event)
        host->on_event(host->user, event);
}

void rst_request_announce(const rst_request *request, roost_event_type type)
{
    roost_event event = describe(request, type, false);
    event.code = type == ROOST_EVENT_CANCELLED ? ROOST_CANCELLED : ROOST_OK;
    send(request, &event);
}

static void mark_answered(rst_request *request, roost_code code)
{
    rst_park(&request->task);
    request->is_answered = true;
    request->code = code;
    request->answered_ns = request->requests->resources->tasks->budget.now_ns;
    if (!--request->requests->pending)
        request->requests->made = 0;
}

static void free_request(rst_request *request)
{
    rst_resource_unpin(request->subject);
    if (request->first_subject)
        rst_resource_unpin(request->first_subject);
    rst_free(request);
}

static void answer_cancelled(rst_task *task)
{
    rst_request *request = RST_OWNER(task, rst_request, task);
    mark_answered(request, ROOST_CANCELLED);
    rst_request_announce(request, ROOST_EVENT_CANCELLED);
    free_request(request);
}

/* False while it waits. Otherwise `error` has the outcome. */
static bool await_anim_files(rst_request *request, roost_error *error)
{
    rst_resources *resources = request->requests->resources;
    rst_model_resource *model = (rst_model_resource *)request->subject;
    if (request->anim_files.resource) {
        if (request->anim_files.resource->code != ROOST_OK)
            rst_resource_describe(request->anim_files.resource, error);
        rst_use_end(&request->anim_files);
    } else if (rst_model_has_anim_files(model->asset.model)) {
        rst_model_want_all_anim_files(model->asset.model);
        if (rst_anim_files_acquire(model, &request->anim_files, &request->task)) {
            rst_await(resources->tasks, &request->task, request->task.step);
            return false;
        }
        if (rst_pressure_hold_task(resources, &request->task))
            return false;
        rst_describe_refusal(resources->base, request->subject->path, error);
    }
    return true;
}

/* The callback may release the request, so nothing touches it afterwards. */
static void answer(rst_task *task)
{
    rst_request *request = RST_OWNER(task, rst_request, task);
    /* The newer tile has been announced already, so the host would be left with the old report. */
    if (request->subject->is_replaced && request->subject->kind->counter == RST_COUNT_TILES)
        rst_request_move(request, rst_newest(request->subject));
    rst_resource *subject = request->subject;
    roost_error error;
    error.code = ROOST_OK;
    if (subject->code != ROOST_OK)
        rst_resource_describe(subject, &error);
    else if (request->wants_all_sequences && !await_anim_files(request, &error))
        return;
    /* Its .anim files failed alone, so only a newer model would tell the host to ask again. */
    subject->must_reload |= error.code != subject->code;
    roost_event event =
        describe(request, request->is_of_focus ? ROOST_EVENT_TILE_COMPLETE : ROOST_EVENT_COMPLETE,
                 error.code == ROOST_OK);
    if (error.code != ROOST_OK) {
        event.type = request->is_of_focus ? ROOST_EVENT_TILE_FAILED : ROOST_EVENT_FAILED;
        event.code = error.code;
        event.message = error.message;
    }
    rst_resource_retire_progress(subject);
    if (request->detail.resource)
        rst_scene_outdate_detail(request->requests->scene);
    if (subject->is_replaced || subject->is_outdated)
        subject->resources->reloads.on_replaced(subject->resources->reloads.user);
    mark_answered(request, error.code);
    send(request, &event);
}

roost_code rst_request_create(rst_requests *requests, const char *path, int32_t priority, void *user,
                              rst_request **request, roost_error *error)
{
    rst_base *base = requests->resources->base;
    if (base->is_closing)
        return rst_fail(error, ROOST_CANCELLED, "%s: request: the streamer is being destroyed", path);
    if (requests->by_id.count >= ROOST_MAX_REQUESTS)
        return rst_fail(error, ROOST_OVER_LIMIT, "%s: requests: over the limit of %u that are not released",
                        path, ROOST_MAX_REQUESTS);
    rst_request *made = rst_main_alloc(base, sizeof *made);
    if (!made || !rst_table_add(base, &requests->by_id, rst_mix(requests->last_id + 1), made)) {
        rst_free(made);
        return rst_describe_refusal(base, path, error);
    }
    *made = (rst_request){.task.entry.level = rst_level_of_priority(priority),
                          .requests = requests,
                          .id = ++requests->last_id,
                          .user = user,
                          .asked_ns = rst_now_ns(base)};
    *request = made;
    return ROOST_OK;
}

roost_code rst_request_abandon(rst_request *request, const char *path, roost_error *error)
{
    rst_table_remove(&request->requests->by_id, rst_mix(request->id));
    rst_base *base = request->requests->resources->base;
    rst_free(request);
    return rst_describe_refusal(base, path, error);
}

void rst_request_launch(rst_request *request, roost_request *handle)
{
    static const rst_step step = {answer, ROOST_LANE_MAILBOX, &event_cost};
    request->subject = request->use.resource;
    request->subject->pins++;
    request->task.path = request->subject->path;
    rst_list_append(&request->requests->all, &request->link);
    if (!request->is_of_focus && request->subject->kind->is_drawn)
        rst_detail_add_pin(request->requests->scene, &request->detail, request->subject);
    request->requests->pending++;
    request->requests->made++;
    rst_await(request->requests->resources->tasks, &request->task, &step);
    if (handle)
        handle->id = request->id;
}

void rst_request_move(rst_request *request, rst_resource *tile)
{
    rst_scene *scene = request->requests->scene;
    if (request->detail.resource) {
        rst_detail_remove_pin(scene, &request->detail);
        rst_detail_add_pin(scene, &request->detail, tile);
    }
    /* The host may have been given pointers into the first. */
    if (request->first_subject)
        rst_resource_unpin(request->subject);
    else
        request->first_subject = request->subject;
    request->subject = tile;
    request->task.path = tile->path;
    tile->pins++;
    rst_use_move(&request->use, tile);
}

static void detach(rst_request *request)
{
    rst_table_remove(&request->requests->by_id, rst_mix(request->id));
    rst_link_remove(&request->link);
    rst_detail_remove_pin(request->requests->scene, &request->detail);
    rst_use_end(&request->anim_files);
    rst_use_end(&request->use);
}

void rst_request_release(rst_request *request)
{
    static const rst_step step = {answer_cancelled, ROOST_LANE_MAILBOX, &event_cost};
    rst_resource *subject = request->subject;
    detach(request);
    if (request->is_answered) {
        free_request(request);
    } else if (subject->borrows && subject->is_in_flight) {
        /* The event lets the host free what the job is still reading. */
        request->task.step = &step;
        subject->cancel_waiter = &request->task;
    } else {
        rst_schedule(subject->resources->tasks, &request->task, &step);
    }
}

void rst_request_dismiss(rst_request *request)
{
    detach(request);
    if (!request->is_answered)
        mark_answered(request, ROOST_CANCELLED);
    rst_request_announce(request, ROOST_EVENT_TILE_RELEASED);
    free_request(request);
}

void rst_requests_close(rst_requests *requests)
{
    while (!rst_list_is_empty(&requests->all)) {
        rst_link *first = requests->all.next;
        const rst_request *second =
            first->next == &requests->all ? NULL : RST_OWNER(first->next, rst_request, link);
        if (second && second->use.resource)
            rst_resource_prefetch(second->use.resource);
        rst_request_release(RST_OWNER(first, rst_request, link));
    }
}

void rst_request_set_priority(rst_request *request, int32_t priority)
{
    uint8_t level = rst_level_of_priority(priority);
    if (level == request->task.entry.level)
        return;
    rst_queue_set_level(&request->task.entry, level);
    rst_use_reorder(&request->use);
    rst_use_reorder(&request->anim_files);
}
