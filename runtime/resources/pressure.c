#include "resources/resources.h"

/* A step that is refused may give back a few small records, which it needs again on its next try. */
#define GIVEN_BACK_BYTES 16384U

typedef enum remedy {
    WAIT,
    GRANT,
    EVICT,
    DISPLACE,
    REFUSE
} remedy;

bool rst_pressure_hold_task(rst_resources *resources, rst_task *task)
{
    bool must_fail = task->is_refused || !resources->base->refused_bytes;
    task->is_refused = false;
    if (must_fail)
        return false;
    task->need = resources->base->refused_bytes + GIVEN_BACK_BYTES;
    rst_queue_push(&resources->pressure.tasks, &task->entry);
    return true;
}

void rst_pressure_hold_job(rst_resource *resource, size_t need)
{
    resource->async.task.need = need;
    rst_queue_push(&resource->resources->pressure.jobs, &resource->async.task.entry);
    rst_announce_work(resource->resources->tasks);
}

/* Bytes that will be in use once the deferred frees are done. */
static size_t lasting_bytes(const rst_resources *resources, size_t used)
{
    size_t garbage = rst_deferred_bytes(resources->tasks);
    return used > garbage ? used - garbage : 0;
}

bool rst_pressure_may_fit_now(const rst_resource *resource)
{
    return resource->shortage && resource->shortage != resource->resources->pressure.room_epoch;
}

size_t rst_pressure_room(const rst_resources *resources)
{
    size_t limit = rst_memory_limit(resources->base->memory, RST_FOR_JOB);
    size_t used = rst_memory_measure(resources->base->memory).used;
    return limit > used ? limit - used : 0;
}

bool rst_pressure_is_high(const rst_resources *resources)
{
    const rst_memory *memory = resources->base->memory;
    return lasting_bytes(resources, rst_memory_measure(memory).used) > rst_memory_limit(memory, RST_FOR_JOB);
}

static rst_task *first_waiter(const rst_pressure *pressure)
{
    return RST_OWNER(rst_queue_first(pressure->tasks.count ? &pressure->tasks : &pressure->jobs), rst_task,
                     entry);
}

static remedy choose_remedy(const rst_resources *resources)
{
    const rst_memory *memory = resources->base->memory;
    size_t need = first_waiter(&resources->pressure)->need;
    size_t limit = rst_memory_limit(memory, resources->pressure.tasks.count ? RST_FOR_MAIN : RST_FOR_JOB);
    size_t used = rst_memory_measure(memory).used;
    if (need > limit)
        return REFUSE;
    if (!need || used <= limit - need)
        return GRANT;
    if (lasting_bytes(resources, used) > limit - need && !rst_cache_is_empty(&resources->cache))
        return EVICT;
    return rst_is_busy(resources->tasks) ? WAIT : DISPLACE;
}

static void relieve(rst_task *relief)
{
    rst_resources *resources = RST_OWNER(relief, rst_resources, pressure.relief);
    rst_park(relief);
    remedy chosen = rst_pressure_has_waiters(&resources->pressure) ? choose_remedy(resources) : WAIT;
    if (chosen == EVICT)
        rst_cache_evict_oldest(&resources->cache);
    if (chosen == WAIT || chosen == EVICT)
        return;
    rst_task *task = first_waiter(&resources->pressure);
    if (chosen == DISPLACE && resources->pressure.make_room(resources->pressure.user, task->entry.level))
        return;
    size_t need = task->need;
    if (resources->pressure.tasks.count) {
        task->is_refused = chosen != GRANT;
        rst_schedule(resources->tasks, task, task->step);
    } else if (chosen != GRANT) {
        roost_error error;
        rst_describe_need(resources->base, task->path, need, &error);
        rst_resource_fail(rst_resource_of(task), &error);
    } else if (!need || rst_memory_reserve(resources->base->memory, need, RST_FOR_JOB)) {
        task->need = 0;
        rst_work_launch(rst_resource_of(task), need);
    }
}

void rst_pressure_review(rst_resources *resources)
{
    static const rst_step step = {relieve, ROOST_LANE_RELEASE, &rst_bookkeeping_cost};
    if (rst_pressure_has_waiters(&resources->pressure) && choose_remedy(resources) != WAIT)
        rst_schedule_once(resources->tasks, &resources->pressure.relief, &step);
}
