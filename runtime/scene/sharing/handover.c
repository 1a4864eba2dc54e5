#include "scene/sharing/handover.h"
#include "scene/sharing/claims.h"

/* A renderer that keeps taking some of the new batches, but never all in one frame, gets the rest late. */
#define MOST_TRIES 8U
#define LOOK_AHEAD 8U

/* The next successor from `*member` on that no new batch holds yet, and is of `job` unless that is NULL. */
static rst_claim *next_successor(const rst_batch *old, const rst_build_job *job, uint32_t *member)
{
    while (*member < old->count) {
        rst_claim *successor = rst_claim_successor(&old->job->claims[old->members[(*member)++]]);
        if (successor && !successor->is_gathered && (!job || successor->job == job))
            return successor;
    }
    return NULL;
}

static void give_up(rst_claim *successor)
{
    rst_build_job_lose(successor->job, 1);
    rst_claim_withdraw(successor);
}

/* Makes the batch that starts with `first`, whose other members lie from `member` on. */
static rst_batch *gather(const rst_batch *old, rst_claim *first, uint32_t member)
{
    rst_build_job *job = first->job;
    int32_t limit = rst_batch_limit(&job->scene->base->settings, job->plan.kind->has_instances);
    uint32_t count = 1;
    for (uint32_t at = member; count < (uint32_t)limit && next_successor(old, job, &at);)
        count++;
    rst_batch *batch = rst_batch_alloc(job, count);
    if (batch)
        batch->is_handed_over = true;
    for (rst_claim *successor = first; count--;
         successor = count ? next_successor(old, job, &member) : NULL) {
        successor->is_gathered = batch != NULL;
        if (batch)
            batch->members[batch->count++] = rst_claim_index(successor);
        else
            give_up(successor);
    }
    return batch;
}

/* No callback runs in here, so no tile dies meanwhile. */
static rst_batch *gather_all(const rst_batch *old, bool *has_lost)
{
    rst_batch *batches = NULL;
    uint32_t member = 0;
    for (rst_claim *successor; (successor = next_successor(old, NULL, &member));) {
        rst_batch *batch = gather(old, successor, member);
        *has_lost |= !batch;
        if (batch) {
            batch->next = batches;
            batches = batch;
        }
    }
    return batches;
}

static void abandon(rst_batch *batches)
{
    for (rst_batch *next; batches; batches = next) {
        next = batches->next;
        for (uint32_t i = 0; i < batches->count; i++)
            batches->job->claims[batches->members[i]].is_gathered = false;
        rst_batch_destroy(batches);
        rst_free(batches);
    }
}

static void end_claims(const rst_batch *old)
{
    for (uint32_t i = 0, ahead = 0; i < old->count; i++) {
        for (; ahead < old->count && ahead < i + LOOK_AHEAD; ahead++)
            rst_claim_prefetch(old->job, old->members[ahead]);
        rst_claim *owner = &old->job->claims[old->members[i]];
        rst_claim *successor = owner->role == RST_OWNS ? RST_OWNER(owner->ring.next, rst_claim, ring) : NULL;
        if (successor && successor->is_gathered) {
            successor->is_gathered = false;
            successor->outcome = owner->outcome;
            rst_claim_transfer(owner, successor);
        } else {
            rst_claim_withdraw(owner);
        }
    }
}

static void commit_all(rst_batch *batches, const rst_batch *first_late)
{
    bool is_late = false;
    for (rst_batch *batch = batches, *next; batch; batch = next) {
        rst_build_job *job = batch->job;
        next = batch->next;
        is_late |= batch == first_late;
        if (!is_late) {
            rst_claims_commit(batch);
            continue;
        }
        batch->next = job->late_batches;
        job->late_batches = batch;
        rst_schedule(job->scene->tasks, &job->task, job->task.step);
    }
}

static uint32_t count_creates(const rst_batch *batches)
{
    uint32_t count = 0;
    for (; batches; batches = batches->next)
        count += 1 + (batches->instances ? batches->count : 0);
    return count;
}

bool rst_hand_over(rst_batch *old)
{
    static const rst_cost_kind cost = {"handover"}; /* the old batch's destruction included */
    rst_scene *scene = old->job->scene;
    rst_tile *tile = old->job->tile;
    if (!tile->claims)
        return true;
    bool has_lost = false;
    rst_batch *batches = gather_all(old, &has_lost);
    if (has_lost)
        rst_log_refusal(scene->base, old->job->group->path);
    uint32_t creates = count_creates(batches);
    if (creates && !rst_admit(scene->tasks, &cost, creates, creates)) {
        abandon(batches);
        return false;
    }
    rst_batch *uncreated = batches;
    while (uncreated && rst_batch_create(uncreated) == ROOST_OK)
        uncreated = uncreated->next;
    if (uncreated && (uncreated == batches || ++tile->handover_tries < MOST_TRIES)) {
        abandon(batches);
        rst_yield_to_renderer(scene->tasks, &tile->resource.async.task);
        return false;
    }
    tile->handover_tries = 0;
    end_claims(old);
    commit_all(batches, uncreated);
    return true;
}
