#include "assets/host_job.h"

typedef struct host_job {
    rst_resource resource;
    roost_job_desc desc;
    rst_link blocks; /* each starts with its link; the worker's while in flight */
    void *result;
    roost_code finish_code;
} host_job;

struct roost_job {
    rst_work *work;
    host_job *owner;
};

typedef struct block_header {
    _Alignas(16) rst_link link;
} block_header;

bool roost_job_proceed(roost_job *job)
{
    return rst_worker_proceed(job->work->worker);
}

void *roost_job_alloc(roost_job *job, size_t size)
{
    const rst_context *context = &job->work->context;
    block_header *header = context->alloc(context->user, size < SIZE_MAX / 2 ? size + sizeof *header : size);
    if (!header)
        return NULL;
    rst_list_append(&job->owner->blocks, &header->link);
    return header + 1;
}

void roost_job_free(roost_job *job, void *block)
{
    if (!block)
        return;
    block_header *header = (block_header *)block - 1;
    rst_link_remove(&header->link);
    job->work->context.free(job->work->context.user, header);
}

typedef struct reading {
    roost_job *job;
    void *bytes;
    size_t size;
} reading;

static roost_code read_whole(void *user, const rst_reader *file)
{
    reading *self = user;
    const rst_context *context = &self->job->work->context;
    roost_code code = rst_reader_check_size(context, file);
    if (code)
        return code;
    self->size = (size_t)file->size;
    self->bytes = roost_job_alloc(self->job, self->size);
    if (!self->bytes)
        return rst_fail(context->error, ROOST_NO_MEMORY, "%s: memory: no room for %zu bytes", file->path,
                        self->size);
    return rst_reader_fill(context, file, 0, self->bytes, self->size);
}

static roost_code pass_on(const roost_job *job, roost_code code, roost_error *error)
{
    if (code && error)
        *error = job->work->error;
    return code;
}

roost_code roost_job_read(roost_job *job, const char *path, void **bytes, size_t *size, roost_error *error)
{
    reading self = {.job = job};
    roost_code code = rst_files_with(job->work->files, &job->work->context, path, read_whole, &self);
    if (code)
        roost_job_free(job, self.bytes);
    *bytes = code ? NULL : self.bytes;
    *size = code ? 0 : self.size;
    return pass_on(job, code, error);
}

roost_code roost_job_list(roost_job *job, const char *folder, roost_path_visitor visit, void *visitor_user,
                          roost_error *error)
{
    return pass_on(job, rst_files_list(job->work->files, &job->work->context, folder, visit, visitor_user),
                   error);
}

void roost_job_set_result(roost_job *job, void *result)
{
    job->owner->result = result;
}

static void fill_event(const rst_resource *resource, bool is_complete, roost_event *event)
{
    if (is_complete)
        event->job_result = ((const host_job *)resource)->result;
}

static roost_code load(rst_work *work, rst_resource *resource)
{
    host_job *self = (host_job *)resource;
    roost_job job = {work, self};
    roost_error error;
    error.message[0] = '\0';
    roost_code code = self->desc.run(self->desc.user, &job, &error);
    if (code == ROOST_OK)
        return code;
    while (!rst_list_is_empty(&self->blocks))
        roost_job_free(&job, (block_header *)self->blocks.next + 1);
    self->result = NULL;
    error.message[sizeof error.message - 1] = '\0';
    return rst_fail(&work->error, code, "%s: %s", resource->path,
                    error.message[0] ? error.message : roost_code_name(code));
}

/* True when none is left. */
static bool free_some_blocks(host_job *self)
{
    for (unsigned i = 0; i < RST_ITEMS_A_STEP && !rst_list_is_empty(&self->blocks); i++) {
        rst_link *block = self->blocks.next;
        rst_link_remove(block);
        rst_discard(self->resource.resources->tasks, block);
    }
    return rst_list_is_empty(&self->blocks);
}

static void fail(rst_task *task)
{
    host_job *self = (host_job *)rst_resource_of(task);
    if (!free_some_blocks(self))
        return;
    roost_error error;
    rst_fail(&error, self->finish_code, "%s: finish: %s", self->resource.path,
             roost_code_name(self->finish_code));
    rst_resource_fail(&self->resource, &error);
}

static void finish(rst_task *task)
{
    static const rst_step fail_step = {fail, ROOST_LANE_RELEASE, &rst_bookkeeping_cost};
    host_job *self = (host_job *)rst_resource_of(task);
    const rst_step *again = task->step;
    self->finish_code = self->desc.finish(self->desc.user, self->result);
    if (self->finish_code == ROOST_OK)
        rst_resource_settle(&self->resource, ROOST_OK);
    else if (self->finish_code == ROOST_NEXT_FRAME && !rst_resource_is_dying(&self->resource))
        rst_postpone(self->resource.resources->tasks, task);
    else
        rst_resource_continue(&self->resource, self->finish_code == ROOST_NOT_NOW ? again : &fail_step);
}

static void adopt(rst_resource *resource)
{
    static const rst_cost_kind cost = {"finish a job"};
    static const rst_step step = {finish, ROOST_LANE_BUILD, &cost};
    resource->stage = ROOST_STAGE_BUILDING;
    if (((host_job *)resource)->desc.finish)
        rst_resource_continue(resource, &step);
    else
        rst_resource_settle(resource, ROOST_OK);
}

static bool destroy(rst_resource *resource)
{
    return rst_admit_bookkeeping(resource->resources->tasks) && free_some_blocks((host_job *)resource);
}

bool rst_host_job_start(rst_resources *resources, const roost_job_desc *desc, rst_use *use, rst_task *waiter)
{
    static const rst_resource_kind kind = {.name = "job",
                                           .size = sizeof(host_job),
                                           .runs_once = true,
                                           .load = load,
                                           .adopt = adopt,
                                           .fill_event = fill_event,
                                           .destroy = destroy};
    host_job *self = (host_job *)rst_resource_create(resources, &kind, NULL, desc->name);
    if (!self)
        return false;
    self->desc = *desc;
    self->resource.borrows = true;
    rst_list_init(&self->blocks);
    rst_resource_start(&self->resource, use, waiter);
    return true;
}
