#include "assets/assets.h"

typedef struct anim_job {
    rst_resource resource;
    rst_use model;
    rst_use self; /* until it settles, so that it runs whether anyone waits or not */
    rst_task ending;
} anim_job;

static rst_model_resource *model_of(const rst_resource *job)
{
    return (rst_model_resource *)((const anim_job *)job)->model.resource;
}

typedef struct anim_fetch {
    rst_work *work;
    bool has_failed;
} anim_fetch;

/* A failed read would only warn. Stopping instead leaves the sequence wanted, for the job's next try. */
static roost_code fetch_or_stop(void *user, const char *path, rst_bytes *file)
{
    anim_fetch *fetch = user;
    roost_code code = fetch->work->companions.fetch(fetch->work, path, file);
    fetch->has_failed = code == ROOST_IO_ERROR && rst_retry_is_left(fetch->work->resource);
    return fetch->has_failed ? ROOST_CANCELLED : code;
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    anim_fetch fetch = {.work = work};
    roost_code code = rst_model_load_anim_files(&work->context, model_of(resource)->asset.model,
                                                &(rst_fetcher){&fetch, fetch_or_stop});
    return fetch.has_failed ? ROOST_IO_ERROR : code;
}

static void adopt(rst_resource *resource)
{
    rst_model_resource *model = model_of(resource);
    if (rst_model_wants_anim_files(model->asset.model)) {
        rst_work_submit(resource);
        return;
    }
    model->anim_job = NULL;
    rst_resource_settle(resource, ROOST_OK);
}

static void end(rst_task *task)
{
    anim_job *job = RST_OWNER(task, anim_job, ending);
    rst_model_resource *model = model_of(&job->resource);
    rst_park(task);
    if (job->resource.code != ROOST_OK) {
        model->anim_job = NULL;
        rst_model_unwant_anim_files(model->asset.model);
    }
    rst_use_end(&job->model);
    rst_use_end(&job->self);
}

bool rst_anim_files_acquire(rst_model_resource *model, rst_use *use, rst_task *waiter)
{
    /* Hosts' traces know the job by this name. */
    static const rst_resource_kind kind = {
        .name = "keys", .size = sizeof(anim_job), .load = load, .adopt = adopt};
    static const rst_step ending = {end, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    if (!model->anim_job) {
        anim_job *job = (anim_job *)rst_resource_create(model->drawable.resource.resources, &kind, NULL,
                                                        model->drawable.resource.path);
        if (!job)
            return false;
        model->anim_job = &job->resource;
        job->resource.product = &model->drawable.resource;
        job->ending = (rst_task){.entry.level = RST_LEVEL_DEFAULT, .step = &ending};
        rst_use_begin(&job->model, &model->drawable.resource, NULL);
        rst_resource_start(&job->resource, &job->self, &job->ending);
    }
    if (use)
        rst_use_begin(use, model->anim_job, waiter);
    return true;
}

void rst_anim_watch_add(rst_model_resource *model)
{
    rst_anim_watch *watch = &((rst_assets *)model->drawable.resource.layer)->anim_watch;
    rst_list_append(&watch->models, &model->watched);
    watch->count++;
}

void rst_anim_watch_remove(rst_model_resource *model)
{
    ((rst_assets *)model->drawable.resource.layer)->anim_watch.count -= rst_link_is_listed(&model->watched);
    rst_link_remove(&model->watched);
}

static void scan(rst_task *task)
{
    rst_anim_watch *watch = RST_OWNER(task, rst_anim_watch, scan);
    for (unsigned i = 0; i < RST_ITEMS_A_STEP && watch->unchecked && watch->count; i++, watch->unchecked--) {
        rst_model_resource *model = RST_OWNER(watch->models.next, rst_model_resource, watched);
        rst_link_remove(&model->watched);
        rst_list_append(&watch->models, &model->watched);
        bool is_wanted = !rst_resource_is_dying(&model->drawable.resource) &&
                         rst_model_wants_anim_files(model->asset.model);
        if (is_wanted && !rst_anim_files_acquire(model, NULL, NULL))
            rst_model_unwant_anim_files(model->asset.model);
    }
    if (!watch->unchecked || !watch->count)
        rst_park(task);
}

void rst_anim_watch_review(rst_assets *assets)
{
    static const rst_step step = {scan, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_anim_watch *watch = &assets->anim_watch;
    unsigned requests = atomic_load(rst_memory_request_counter(assets->resources->base->memory));
    if (requests == watch->seen_requests)
        return;
    watch->seen_requests = requests;
    watch->unchecked = watch->count;
    rst_schedule(assets->resources->tasks, &watch->scan, &step);
}
