/* Objects that a reload has moved, or given another model. The successor's claim stands by behind the old
 * object although the two differ, so that the handover shows the one in the step that destroys the other. */
#include "scene/sharing/claims.h"

static bool is_living(const rst_claim *claim)
{
    return !rst_resource_is_dying(&claim->job->tile->resource);
}

/* An unchanged claim if there is one, since its tile still lists the old object. */
static rst_claim *choose_successor(const rst_claim *owner)
{
    rst_claim *changed = NULL;
    for (rst_claim *each = rst_claim_behind(owner); each != owner; each = rst_claim_behind(each)) {
        if (is_living(each) && !each->is_changed)
            return each;
        changed = !changed && is_living(each) ? each : changed;
    }
    return changed;
}

static void join_variant(rst_claim *claim)
{
    if (!rst_claim_again_as_variant(claim))
        rst_build_job_lose(claim->job, 1);
}

rst_claim *rst_claim_settle_changes(rst_claim *owner)
{
    if (owner->role != RST_OWNS || owner->job->scene->base->is_closing)
        return NULL;
    rst_claim *successor;
    while ((successor = choose_successor(owner)) && successor->is_changed && rst_claim_has_variant(successor))
        join_variant(successor);
    if (!successor)
        return NULL;
    rst_link *first = owner->ring.next;
    if (first != &successor->ring) {
        rst_link_remove(&successor->ring);
        rst_list_append(first, &successor->ring);
    }
    /* Such a tile is about to hand the old object on in its turn. */
    if (!successor->is_changed && rst_tile_is_outgoing(successor->job->tile))
        return NULL;
    for (rst_claim *each = rst_claim_behind(successor), *next; each != owner; each = next) {
        next = rst_claim_behind(each);
        bool differs = each->is_changed && !rst_claims_are_alike(successor, each);
        if (!is_living(each))
            rst_claim_withdraw(each);
        else if (differs && !rst_claim_has_variant(each))
            return each;
        else if (differs)
            join_variant(each);
    }
    return NULL;
}

static void lose(rst_build_job *job)
{
    rst_build_job_lose(job, 1);
    rst_log_refusal(job->scene->base, job->group->path);
}

void rst_claim_show_variant(rst_claim *claim, rst_task *task)
{
    rst_build_job *job = claim->job;
    if (!rst_admit(job->scene->tasks, job->plan.kind->create_cost, 1, 1))
        return;
    rst_batch *batch = rst_batch_alloc(job, &job->plan, 1);
    if (!batch) {
        rst_claim_withdraw(claim);
        lose(job);
        return;
    }
    batch->members[batch->count++] = rst_claim_index(claim);
    batch->is_handed_over = true;
    if (rst_batch_create(batch) == ROOST_NOT_NOW) {
        rst_yield_to_renderer(job->scene->tasks, task);
    } else if (rst_claim_again_as_variant(claim)) {
        rst_claims_commit(batch);
        rst_scene_outdate_detail(job->scene);
        return;
    } else {
        lose(job);
    }
    rst_batch_destroy(batch);
    rst_free(batch);
}
