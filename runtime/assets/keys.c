#include "assets/assets.h"

#include "core/streamer.h"
#include "core/work.h"

typedef struct keys_job {
    rst_resource resource;
    rst_use model;
    rst_use self; /* until it settles, so that it runs whether anyone waits or not */
    rst_task ending;
} keys_job;

static rst_model_asset *model_of(const keys_job *job)
{
    return (rst_model_asset *)job->model.resource;
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    return rst_model_load_anim_files(&work->context, model_of((keys_job *)resource)->shown.model,
                                     &work->companions);
}

static void loaded(roost_streamer *s, rst_resource *resource)
{
    rst_model_asset *model = model_of((keys_job *)resource);
    if (rst_model_wants_anim_files(model->shown.model)) {
        rst_work_submit(s, resource);
        return;
    }
    model->keys = NULL;
    rst_resource_settle(s, resource, ROOST_OK);
}

static void end(roost_streamer *s, rst_task *task)
{
    keys_job *job = RST_OWNER(task, keys_job, ending);
    rst_model_asset *model = model_of(job);
    rst_park(task);
    if (job->resource.code != ROOST_OK) {
        model->keys = NULL;
        rst_model_unwant_anim_files(model->shown.model);
    }
    rst_use_end(s, &job->model);
    rst_use_end(s, &job->self);
}

static const rst_kind keys_kind = {.name = "keys", .size = sizeof(keys_job), .load = load, .loaded = loaded};

bool rst_keys_acquire(roost_streamer *s, rst_resource *model, rst_use *use, rst_task *waiter)
{
    static const rst_step ending = {end, ROOST_LANE_MAILBOX, RST_COST_CHORE};
    rst_model_asset *asset = (rst_model_asset *)model;
    if (!asset->keys) {
        keys_job *job = (keys_job *)rst_resource_create(s, &keys_kind, model->path);
        if (!job)
            return false;
        asset->keys = &job->resource;
        job->ending = (rst_task){.entry.level = RST_LEVEL_DEFAULT, .step = &ending};
        rst_use_begin(s, &job->model, model, NULL);
        rst_resource_start(s, &job->resource, &job->self, &job->ending);
    }
    if (use)
        rst_use_begin(s, use, asset->keys, waiter);
    return true;
}

void rst_key_watch_add(roost_streamer *s, rst_resource *model)
{
    rst_list_append(&s->key_watch.models, &((rst_model_asset *)model)->watched);
    s->key_watch.count++;
}

void rst_key_watch_remove(roost_streamer *s, rst_resource *model)
{
    rst_link *link = &((rst_model_asset *)model)->watched;
    s->key_watch.count -= rst_link_is_listed(link);
    rst_link_remove(link);
}

static void scan(roost_streamer *s, rst_task *task)
{
    rst_key_watch *watch = &s->key_watch;
    for (unsigned i = 0; i < RST_CHORE_SLICE && watch->unseen && watch->count; i++, watch->unseen--) {
        rst_model_asset *model = RST_OWNER(watch->models.next, rst_model_asset, watched);
        rst_link_remove(&model->watched);
        rst_list_append(&watch->models, &model->watched);
        bool is_wanted =
            !rst_resource_is_dying(&model->resource) && rst_model_wants_anim_files(model->shown.model);
        if (is_wanted && !rst_keys_acquire(s, &model->resource, NULL, NULL))
            rst_model_unwant_anim_files(model->shown.model);
    }
    if (!watch->unseen || !watch->count)
        rst_park(task);
}

void rst_key_watch_review(roost_streamer *s)
{
    static const rst_step step = {scan, ROOST_LANE_MAILBOX, RST_COST_CHORE};
    rst_key_watch *watch = &s->key_watch;
    unsigned rings = atomic_load(rst_memory_request_counter(s->memory));
    if (rings == watch->rings)
        return;
    watch->rings = rings;
    watch->unseen = watch->count;
    rst_schedule(s, &watch->scan, &step);
}
