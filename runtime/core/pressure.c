#include "core/streamer.h"
#include "core/work.h"

#include <string.h>

/* A step that is refused may give back a few small records, which it needs again on its next try. */
#define GIVEN_BACK_BYTES 16384U

typedef enum remedy {
    WAIT,
    GRANT,
    EVICT,
    REFUSE
} remedy;

void rst_pressure_init(rst_pressure *pressure)
{
    rst_queue_init(&pressure->tasks);
    rst_queue_init(&pressure->jobs);
    pressure->relief.entry.level = RST_LEVEL_EVICT;
}

void *rst_main_alloc(roost_streamer *s, size_t size)
{
    size_t cost = rst_block_cost(size);
    if (!rst_memory_reserve(s->memory, cost, RST_FOR_MAIN)) {
        s->pressure.refused_bytes = cost;
        return NULL;
    }
    void *block = rst_alloc_reserved(s->memory, size);
    if (!block) {
        rst_memory_unreserve(s->memory, cost);
        s->pressure.refused_bytes = 0;
    }
    return block;
}

void *rst_main_alloc_zeroed(roost_streamer *s, size_t size)
{
    void *block = rst_main_alloc(s, size);
    return block ? memset(block, 0, size) : NULL;
}

static roost_code describe(const roost_streamer *s, const char *path, size_t need, roost_error *error)
{
    if (!need)
        return rst_fail(error, ROOST_NO_MEMORY, "%s: memory: the allocator refused", path);
    return rst_fail(error, ROOST_NO_MEMORY,
                    "%s: memory: it needs %zu bytes or more, memory_mb is %d, and %zu bytes are in use", path,
                    need, s->settings.memory_mb, rst_memory_measure(s->memory).used);
}

roost_code rst_pressure_describe(const roost_streamer *s, const char *path, roost_error *error)
{
    return describe(s, path, s->pressure.refused_bytes, error);
}

bool rst_pressure_hold_task(roost_streamer *s, rst_task *task)
{
    bool must_fail = task->is_refused || !s->pressure.refused_bytes;
    task->is_refused = false;
    if (must_fail)
        return false;
    task->need = s->pressure.refused_bytes + GIVEN_BACK_BYTES;
    rst_queue_push(&s->pressure.tasks, &task->entry);
    return true;
}

void rst_pressure_hold_job(roost_streamer *s, rst_resource *resource, size_t need)
{
    resource->errand.task.need = need;
    rst_queue_push(&s->pressure.jobs, &resource->errand.task.entry);
    rst_announce_work(s);
}

/* Bytes that will be in use once the garbage is swept. */
static size_t lasting_bytes(const roost_streamer *s, size_t used)
{
    size_t garbage = rst_sweep_bytes(&s->sweep);
    return used > garbage ? used - garbage : 0;
}

bool rst_pressure_is_high(const roost_streamer *s)
{
    return lasting_bytes(s, rst_memory_measure(s->memory).used) > rst_memory_limit(s->memory, RST_FOR_JOB);
}

static rst_task *first_waiter(const rst_pressure *pressure)
{
    return RST_OWNER(rst_queue_first(pressure->tasks.count ? &pressure->tasks : &pressure->jobs), rst_task,
                     entry);
}

static remedy choose_remedy(const roost_streamer *s)
{
    size_t need = first_waiter(&s->pressure)->need;
    size_t limit = rst_memory_limit(s->memory, s->pressure.tasks.count ? RST_FOR_MAIN : RST_FOR_JOB);
    size_t used = rst_memory_measure(s->memory).used;
    if (need > limit)
        return REFUSE;
    if (!need || used <= limit - need)
        return GRANT;
    if (lasting_bytes(s, used) > limit - need && !rst_cache_is_empty(&s->cache))
        return EVICT;
    return rst_is_busy(s) ? WAIT : REFUSE;
}

static void relieve(roost_streamer *s, rst_task *relief)
{
    rst_park(relief);
    remedy chosen = rst_pressure_has_waiters(&s->pressure) ? choose_remedy(s) : WAIT;
    if (chosen == EVICT)
        rst_cache_evict_oldest(s);
    if (chosen == WAIT || chosen == EVICT)
        return;
    rst_task *task = first_waiter(&s->pressure);
    size_t need = task->need;
    if (s->pressure.tasks.count) {
        task->is_refused = chosen == REFUSE;
        rst_schedule(s, task, task->step);
    } else if (chosen == REFUSE) {
        roost_error error;
        describe(s, task->path, need, &error);
        rst_resource_fail(s, rst_resource_of(task), &error);
    } else if (!need || rst_memory_reserve(s->memory, need, RST_FOR_JOB)) {
        task->need = 0;
        rst_work_launch(s, rst_resource_of(task), need);
    }
}

void rst_pressure_review(roost_streamer *s)
{
    static const rst_step step = {relieve, ROOST_LANE_RELEASE, RST_COST_CHORE};
    if (rst_pressure_has_waiters(&s->pressure) && !rst_task_is_queued(&s->pressure.relief) &&
        choose_remedy(s) != WAIT)
        rst_schedule(s, &s->pressure.relief, &step);
}
