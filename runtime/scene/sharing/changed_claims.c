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

/* It becomes an object of its own beside the one with its id, or joins one. */
static void make_variant(rst_claim *claim)
{
    rst_build_job *job = claim->job;
    rst_batch *batch = rst_batch_alloc(job, &job->plan, 1);
    const rst_claim *owner = rst_claim_again_as_variant(claim);
    if (owner == claim && batch) {
        batch->members[batch->count++] = rst_claim_index(claim);
        batch->is_handed_over = true;
        rst_build_job_add_late(job, batch);
        return;
    }
    rst_free(batch);
    if (!owner || owner == claim) {
        rst_claim_withdraw(claim);
        rst_build_job_lose(job, 1);
    }
}

void rst_claim_settle_changes(rst_claim *owner)
{
    if (owner->role != RST_OWNS || owner->job->scene->base->is_closing)
        return;
    rst_claim *successor;
    while ((successor = choose_successor(owner)) && successor->is_changed && rst_claim_has_variant(successor))
        make_variant(successor);
    if (!successor)
        return;
    rst_link *first = owner->ring.next;
    if (first != &successor->ring) {
        rst_link_remove(&successor->ring);
        rst_list_append(first, &successor->ring);
    }
    /* Such a tile is about to hand the old object on in its turn. */
    if (!successor->is_changed && rst_tile_is_outgoing(successor->job->tile))
        return;
    for (rst_claim *each = rst_claim_behind(successor), *next; each != owner; each = next) {
        next = rst_claim_behind(each);
        if (!is_living(each))
            rst_claim_withdraw(each);
        else if (each->is_changed && !rst_claims_are_alike(successor, each))
            make_variant(each);
    }
}
