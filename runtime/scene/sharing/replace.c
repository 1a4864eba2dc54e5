#include "scene/sharing/replace.h"

#include "scene/sharing/claims.h"

#include <string.h>

rst_batch *rst_batch_copy(const rst_batch *old, const rst_batch_plan *plan, uint32_t count)
{
    rst_batch *copy = rst_batch_alloc(old->job, plan, count);
    if (copy) {
        memcpy(copy->members, old->members, count * sizeof *copy->members);
        copy->count = count;
        copy->is_handed_over = true;
    }
    return copy;
}

uint32_t rst_replace_batches(const rst_replacement *pairs, uint32_t count)
{
    uint32_t taken = 0;
    while (taken < count && (!pairs[taken].fresh || rst_batch_create(pairs[taken].fresh) == ROOST_OK))
        taken++;
    for (uint32_t i = 0; taken == count && i < count; i++) {
        if (pairs[i].fresh)
            rst_claims_commit(pairs[i].fresh);
        if (pairs[i].old)
            rst_batch_unlink(pairs[i].old);
    }
    for (uint32_t i = 0; i < count; i++) {
        rst_batch *doomed = taken == count ? pairs[i].old : pairs[i].fresh;
        if (doomed)
            rst_batch_destroy(doomed);
        rst_free(doomed);
    }
    return taken;
}
