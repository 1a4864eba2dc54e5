#include "scene/sharing/handover.h"

#include "scene/sharing/claims.h"
#include "scene/sharing/replace.h"

/* A renderer that keeps taking some of the new batches, but never all in one frame, gets the rest late. */
#define MOST_TRIES 8U
#define LOOK_AHEAD 8U

static bool can_share_batch(const rst_claim *a, const rst_claim *b)
{
    return a->job == b->job &&
           rst_parent_job(a->job, rst_claim_index(a)) == rst_parent_job(b->job, rst_claim_index(b));
}

/* The next successor from `*member` on that no new batch holds yet, and that can join `first`, if any. */
static rst_claim *next_successor(const rst_batch *old, const rst_claim *first, uint32_t *member)
{
    while (*member < old->count) {
        rst_claim *successor = rst_claim_successor(&old->job->claims[old->members[(*member)++]]);
        if (successor && !successor->is_gathered && (!first || can_share_batch(first, successor)))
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
    for (uint32_t at = member; count < (uint32_t)limit && next_successor(old, first, &at);)
        count++;
    rst_batch *batch = rst_batch_alloc(job, &job->plan, count);
    if (batch)
        batch->is_handed_over = true;
    for (rst_claim *successor = first; count--;
         successor = count ? next_successor(old, first, &member) : NULL) {
        successor->is_gathered = batch != NULL;
        if (batch)
            batch->members[batch->count++] = rst_claim_index(successor);
        else
            give_up(successor);
    }
    return batch;
}

/* No callback runs in here, so no tile dies meanwhile. */
static rst_batch *gather_all(const rst_batch *old, uint32_t member, bool *has_lost)
{
    rst_batch *batches = NULL;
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

static void end_claims(const rst_batch *old, uint32_t start)
{
    for (uint32_t i = start, ahead = start; i < old->count; i++) {
        for (; ahead < old->count && ahead < i + LOOK_AHEAD; ahead++)
            rst_claim_prefetch(old->job, old->members[ahead]);
        rst_claim *owner = &old->job->claims[old->members[i]];
        rst_claim *successor = owner->role == RST_OWNS ? RST_OWNER(owner->ring.next, rst_claim, ring) : NULL;
        if (successor && successor->is_gathered) {
            successor->is_gathered = false;
            successor->outcome = owner->outcome;
            rst_claim_transfer(owner, successor);
        } else {
            /* One that was next in line has been refused memory, and those behind it lose the object too. */
            while ((successor = rst_claim_successor(owner))) {
                rst_build_job_lose(successor->job, 0);
                rst_claim_withdraw(successor);
            }
            rst_claim_withdraw(owner);
        }
    }
}

static void commit_all(rst_batch *batches, const rst_batch *first_late)
{
    bool is_late = false;
    for (rst_batch *batch = batches, *next; batch; batch = next) {
        next = batch->next;
        is_late |= batch == first_late;
        if (is_late)
            rst_build_job_add_late(batch->job, batch);
        else
            rst_claims_commit(batch);
    }
}

static bool goes_to_instance(const rst_batch *old, uint32_t member)
{
    const rst_claim *successor = rst_claim_successor(&old->job->claims[old->members[member]]);
    return successor && successor->job->plan.kind->has_instances;
}

/* Raises `*start` until the instances to create fit the frame. False when not even one does. */
static bool admit_instances(const rst_batch *old, uint32_t *start, bool *has_instances)
{
    static const rst_cost_kind cost = {"hand over instances"}; /* destroying the old ones included */
    uint32_t count = 0;
    for (uint32_t member = *start; member < old->count; member++)
        count += goes_to_instance(old, member);
    if (!(*has_instances = count > 0))
        return true;
    /* What cannot shrink is made again without them, unless that is as slow. */
    bool is_divisible = rst_batch_can_shrink(old) || !old->instances;
    uint32_t admitted = rst_admit(old->job->scene->tasks, &cost, is_divisible ? 1 : count, count);
    while (admitted && count > admitted)
        count -= goes_to_instance(old, (*start)++);
    return admitted > 0;
}

static bool admit_batches(rst_tasks *tasks, const rst_batch *batches)
{
    static const rst_cost_kind cost = {"hand over batches"}; /* destroying the old one included */
    uint32_t count = 0;
    for (; batches; batches = batches->next)
        count++;
    return !count || rst_admit(tasks, &cost, count, count);
}

/* False when the step has gone to a variant, which must be on show before the old object leaves. */
static bool settle_changes(const rst_batch *old, uint32_t start)
{
    if (!rst_has_reloads(old->job->scene->resources))
        return true;
    for (uint32_t i = rst_batch_can_shrink(old) ? start : 0; i < old->count; i++) {
        rst_claim *variant = rst_claim_settle_changes(&old->job->claims[old->members[i]]);
        if (variant) {
            rst_claim_show_variant(variant, &old->job->tile->resource.async.task);
            return false;
        }
    }
    return true;
}

/* Hands over the members from `*start` on, which it may move. False, with nothing handed over, when that
 * needs a later step. Otherwise the new batches are still to be committed. */
static bool hand_over(rst_batch *old, uint32_t *start, rst_batch **batches, rst_batch **first_late)
{
    rst_scene *scene = old->job->scene;
    rst_tile *tile = old->job->tile;
    bool has_instances;
    if (!settle_changes(old, *start) || !admit_instances(old, start, &has_instances))
        return false;
    bool must_copy = *start && !rst_batch_can_shrink(old);
    rst_batch *rest = must_copy ? rst_batch_copy(old, &old->plan, *start) : NULL;
    if (must_copy && !rest)
        *start = 0;
    bool has_lost = false;
    *batches = gather_all(old, *start, &has_lost);
    if (rest) {
        rest->next = *batches;
        *batches = rest;
    }
    if (has_lost)
        rst_log_refusal(scene->base, old->job->group->path);
    if (!has_instances && !admit_batches(scene->tasks, *batches)) {
        abandon(*batches);
        return false;
    }
    rst_batch *uncreated = *batches;
    bool has_taken_one = false;
    for (; uncreated && rst_batch_create(uncreated) == ROOST_OK; uncreated = uncreated->next)
        has_taken_one |= rst_batch_shows_any(uncreated);
    if (uncreated && (!has_taken_one || ++tile->handover_tries < MOST_TRIES)) {
        abandon(*batches);
        rst_yield_to_renderer(scene->tasks, &tile->resource.async.task);
        return false;
    }
    tile->handover_tries = 0;
    *first_late = uncreated;
    end_claims(old, *start);
    return true;
}

/* The terrain or water that a reload has made ready to take the place of this, or NULL. */
static rst_batch *ground_after(const rst_batch *old)
{
    const rst_tile *tile = old->job->tile;
    bool has_one =
        !old->job->kind->has_placements && rst_tile_is_outgoing(tile) && tile->successor->whole_jobs;
    return has_one ? tile->successor->whole_jobs[old->job->kind->content].late_batches : NULL;
}

static void replace_ground(rst_batch *old, rst_batch *fresh)
{
    static const rst_cost_kind cost = {"replace ground"};
    rst_tasks *tasks = old->job->scene->tasks;
    if (!rst_admit(tasks, &cost, 1, 1))
        return;
    if (rst_batch_create(fresh) == ROOST_NOT_NOW) {
        rst_yield_to_renderer(tasks, &old->job->tile->resource.async.task);
        return;
    }
    fresh->job->late_batches = NULL;
    rst_batch_commit(fresh);
    rst_replace_batches(&(rst_replacement){old, NULL}, 1);
}

void rst_hand_over_and_destroy(rst_batch **list)
{
    rst_batch *old = *list;
    rst_batch *fresh_ground = old->link ? ground_after(old) : NULL;
    if (fresh_ground) {
        replace_ground(old, fresh_ground);
        return;
    }
    bool can_shrink = old->instances && rst_batch_can_shrink(old);
    uint32_t count = rst_admit(old->job->scene->tasks, old->plan.kind->destroy_cost,
                               can_shrink ? 1 : old->count, old->count);
    uint32_t start = old->count - count;
    rst_batch *batches = NULL;
    rst_batch *first_late = NULL;
    if (!count || (old->job->claims && !hand_over(old, &start, &batches, &first_late)))
        return;
    bool stays = start && rst_batch_can_shrink(old);
    if (!stays && old->link)
        rst_batch_unlink(old);
    else if (!stays)
        *list = old->next; /* a late batch */
    commit_all(batches, first_late);
    if (stays) {
        rst_batch_shrink(old, start);
    } else {
        rst_batch_destroy(old);
        rst_free(old);
    }
}
