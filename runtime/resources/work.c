#include "resources/resources.h"

#include <string.h>

/* They reach the host's log in one step. */
#define MOST_WARNINGS 64U

static void *work_alloc(void *user, size_t size)
{
    rst_work *work = user;
    rst_resource *resource = work->resource;
    rst_memory *memory = work->base->memory;
    size_t cost = rst_block_cost(size);
    if (cost > resource->credit) {
        if (!rst_memory_reserve(memory, cost - resource->credit, RST_FOR_JOB)) {
            resource->need = work->held + cost;
            return NULL;
        }
        resource->credit = cost;
    }
    /* A thread of the host's may be its main one, and would never give idle pages back. */
    void *block =
        work->worker->number ? rst_alloc_reserved_on_worker(memory, size) : rst_alloc_reserved(memory, size);
    if (block) {
        resource->credit -= cost;
        work->held += cost;
    }
    return block;
}

/* What was granted stays this job's, or another could take it and this one never finish. */
static void work_free(void *user, void *block)
{
    rst_work *work = user;
    if (!block)
        return;
    size_t cost = rst_block_cost(rst_block_size(block));
    work->held -= cost < work->held ? cost : work->held;
    if (work->granted) {
        rst_free_to_reservation(block);
        work->resource->credit += cost;
    } else {
        rst_free(block);
    }
}

static bool work_proceed(void *user)
{
    return rst_worker_proceed(((rst_work *)user)->worker);
}

static void work_note_cut(void *user, uint32_t lost)
{
    ((rst_work *)user)->resource->job_cut_parts += lost;
}

static void work_warn(void *user, const roost_error *warning)
{
    rst_work *work = user;
    if (!work->base->host.on_log || work->warning_count++ >= MOST_WARNINGS)
        return;
    if ((*work->last_warning = rst_message_save(work->base, warning)))
        work->last_warning = &(*work->last_warning)->next;
}

static bool work_resolve(void *user, uint32_t file_id, char path[ROOST_MAX_PATH])
{
    const roost_desc *host = &((rst_work *)user)->base->host;
    path[0] = '\0';
    bool is_known = host->resolve_file_id(host->user, file_id, path, ROOST_MAX_PATH);
    path[ROOST_MAX_PATH - 1] = '\0';
    return is_known;
}

static void work_note_file(void *user, const char *path, uint64_t version)
{
    rst_work *work = user;
    rst_resource *resource = work->resource;
    if (strcmp(path, resource->product->path) == 0) {
        resource->file.version = version;
        return;
    }
    size_t size = strlen(path) + 1;
    rst_file_link *link = rst_alloc(work->base->memory, sizeof *link + size, RST_FOR_MAIN);
    resource->has_unrecorded_file |= !link;
    if (link) {
        *link = (rst_file_link){
            .key = rst_file_key(work->base, path), .version = version, .next = resource->new_files};
        memcpy(link + 1, path, size);
        resource->new_files = link;
    }
}

static roost_code work_fetch(void *user, const char *path, rst_bytes *file)
{
    rst_work *work = user;
    return rst_files_read(work->files, &work->context, path, file);
}

/* Leaves the error's text alone, since clearing a kilobyte would be most of an empty job. */
static void begin(rst_work *work, rst_resource *resource, rst_worker *worker)
{
    memset(work, 0, offsetof(rst_work, error.message) + 1);
    work->base = resource->resources->base;
    work->files = resource->resources->files;
    work->resource = resource;
    work->worker = worker;
    work->granted = resource->credit;
    work->last_warning = &resource->warnings;
    work->companions = (rst_fetcher){work, work_fetch};
    work->context = (rst_context){.user = work,
                                  .alloc = work_alloc,
                                  .free = work_free,
                                  .release = rst_free,
                                  .proceed = work_proceed,
                                  .warn = work_warn,
                                  .resolve = work->base->host.resolve_file_id ? work_resolve : NULL,
                                  .note_file = resource->product ? work_note_file : NULL,
                                  .note_cut = work_note_cut,
                                  .error = &work->error};
}

static void run(rst_job *job, rst_worker *worker)
{
    rst_resource *resource = RST_OWNER(job, rst_resource, async.job);
    const roost_desc *host = &resource->resources->base->host;
    roost_span span = {resource->kind->name, resource->path, worker->number};
    if (host->span_begin)
        host->span_begin(host->user, &span);
    rst_work work;
    begin(&work, resource, worker);
    roost_code code = resource->job_code = resource->kind->load(&work, resource);
    rst_memory_unreserve(work.base->memory, resource->credit);
    resource->credit = 0;
    if (code != ROOST_NO_MEMORY)
        resource->need = 0;
    work.error.code = code;
    if (code != ROOST_OK && !resource->need)
        resource->failure = rst_message_save(work.base, &work.error);
    if (host->span_end)
        host->span_end(host->user, &span);
}

static void report_failure(rst_resource *resource)
{
    if (resource->resources->base->is_closing) {
        rst_resource_settle(resource, resource->job_code);
        return;
    }
    roost_error error;
    resource->code = resource->job_code;
    rst_resource_describe(resource, &error);
    rst_resource_fail(resource, &error);
}

static void arrive(rst_task *task)
{
    rst_resource *resource = rst_resource_of(task);
    rst_resource_prefetch(resource);
    rst_resources *resources = resource->resources;
    rst_memory_unreserve(resources->base->memory, resource->credit);
    resource->credit = 0;
    resources->loads += resource->kind->is_file && resource->job_code != ROOST_CANCELLED && !resource->need;
    /* Even a cancelled job's, for it may be the one that met a damaged archive. */
    rst_log_warnings(resources->base, resource->path, resource->warnings);
    resource->warnings = NULL;
    resource->is_in_flight = false;
    resources->pending_jobs--;
    if (resource->product)
        rst_cache_record_files(resource);
    rst_park(task);

    if (rst_resource_is_dying(resource)) {
        if (resource->cancel_waiter)
            rst_schedule(resources->tasks, resource->cancel_waiter, resource->cancel_waiter->step);
        rst_resource_kill(resource);
    } else if (resource->need) {
        rst_pressure_hold_job(resource, resource->need);
    } else if (resource->job_code != ROOST_OK) {
        if (!rst_retry_later(resource))
            report_failure(resource);
    } else if (resource->kind->adopt) {
        resource->kind->adopt(resource);
    } else {
        rst_resource_settle(resource, ROOST_OK);
    }
}

void rst_work_launch(rst_resource *resource, size_t credit)
{
    static const rst_step arrival = {arrive, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    resource->is_in_flight = true;
    resource->credit = credit;
    resource->need = 0;
    resource->has_unrecorded_file = false;
    resource->job_cut_parts = 0;
    resource->job_code = ROOST_CANCELLED;
    resource->async.job.run = run;
    resource->forgets_at_launch = resource->resources->index.forget_count;
    resource->resources->pending_jobs++;
    rst_async_start(resource->resources->tasks, &resource->async, &arrival);
}

void rst_work_submit(rst_resource *resource)
{
    if (resource->state != RST_LOADING)
        return;
    const rst_entry *held = rst_queue_first(&resource->resources->pressure.jobs);
    if (held && held->level <= rst_resource_level(resource))
        rst_pressure_hold_job(resource, 0);
    else
        rst_work_launch(resource, 0);
}
