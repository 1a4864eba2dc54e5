#include "scene/handover.h"

#include "core/streamer.h"
#include "scene/sharing.h"

/* A renderer that keeps taking some of the new batches, but never all in one frame, gets the rest late. */
#define MOST_TRIES 8U
#define LOOK_AHEAD 8U

/* The next heir from `*member` on that no new batch holds yet, and is of `build` unless that is NULL. */
static rst_claim *next_heir(roost_streamer *s, const rst_batch *old, const rst_build *build, uint32_t *member)
{
    while (*member < old->count) {
        rst_claim *heir = rst_claim_heir(s, rst_claim_at(old->build, old->members[(*member)++]));
        if (heir && !heir->is_gathered && (!build || heir->build == build))
            return heir;
    }
    return NULL;
}

static void give_up(roost_streamer *s, rst_claim *heir)
{
    rst_build *build = heir->build;
    build->lost_count += !build->group->is_building;
    s->scene.placements[RST_FAILED] += !build->group->is_building;
    rst_claim_withdraw(s, heir);
}

/* Makes the batch that starts with `first`, whose successors lie from `member` on. */
static rst_batch *gather(roost_streamer *s, const rst_batch *old, rst_claim *first, uint32_t member)
{
    rst_build *build = first->build;
    uint32_t count = 1;
    for (uint32_t at = member;
         count < (uint32_t)rst_batch_limit(s, build->look) && next_heir(s, old, build, &at);)
        count++;
    rst_batch *batch = rst_batch_create(s, build, count);
    if (batch)
        batch->is_inherited = true;
    for (rst_claim *heir = first; count--; heir = count ? next_heir(s, old, build, &member) : NULL) {
        heir->is_gathered = batch != NULL;
        if (batch)
            batch->members[batch->count++] = rst_claim_index(heir);
        else
            give_up(s, heir);
    }
    return batch;
}

/* No callback runs in here, so no tile dies meanwhile. */
static rst_batch *gather_all(roost_streamer *s, const rst_batch *old, bool *has_lost)
{
    rst_batch *batches = NULL;
    uint32_t member = 0;
    for (rst_claim *heir; (heir = next_heir(s, old, NULL, &member));) {
        rst_batch *batch = gather(s, old, heir, member);
        *has_lost |= !batch;
        if (batch) {
            batch->next = batches;
            batches = batch;
        }
    }
    return batches;
}

static void abandon(roost_streamer *s, rst_batch *batches)
{
    for (rst_batch *next; batches; batches = next) {
        next = batches->next;
        for (uint32_t i = 0; i < batches->count; i++)
            rst_claim_at(batches->build, batches->members[i])->is_gathered = false;
        rst_batch_hide(s, batches);
        rst_free(batches);
    }
}

static void end_claims(roost_streamer *s, const rst_batch *old)
{
    for (uint32_t i = 0, ahead = 0; i < old->count; i++) {
        for (; ahead < old->count && ahead < i + LOOK_AHEAD; ahead++)
            rst_claim_prefetch(s, old->build, old->members[ahead]);
        rst_claim *drawer = rst_claim_at(old->build, old->members[i]);
        rst_claim *heir = drawer->role == RST_DRAWS ? RST_OWNER(drawer->ring.next, rst_claim, ring) : NULL;
        if (heir && heir->is_gathered) {
            heir->is_gathered = false;
            heir->outcome = drawer->outcome;
            rst_claim_pass_on(s, drawer, heir);
        } else {
            rst_claim_withdraw(s, drawer);
        }
    }
}

static void bequeath(roost_streamer *s, rst_batch *batches, const rst_batch *first_owed)
{
    bool is_owed = false;
    for (rst_batch *batch = batches, *next; batch; batch = next) {
        rst_build *build = batch->build;
        next = batch->next;
        is_owed |= batch == first_owed;
        if (!is_owed) {
            rst_batch_commit(s, batch);
            continue;
        }
        batch->next = build->owed;
        build->owed = batch;
        rst_schedule(s, &build->task, &rst_build_step);
    }
}

static uint32_t count_creates(const rst_batch *batches)
{
    uint32_t count = 0;
    for (; batches; batches = batches->next)
        count += 1 + (batches->instances ? batches->count : 0);
    return count;
}

bool rst_hand_over(roost_streamer *s, rst_batch *old)
{
    rst_tile *tile = old->build->tile;
    if (!tile->claims)
        return true;
    bool has_lost = false;
    rst_batch *batches = gather_all(s, old, &has_lost);
    if (has_lost) {
        roost_error error;
        rst_pressure_describe(s, old->build->group->path, &error);
        rst_log(s, ROOST_LOG_ERROR, old->build->group->path, &error);
    }
    uint32_t creates = count_creates(batches);
    if (creates && !rst_admit(s, RST_COST_HANDOVER, creates, creates)) {
        abandon(s, batches);
        return false;
    }
    rst_batch *unshown = batches;
    while (unshown && rst_batch_show(s, unshown, false) == ROOST_OK)
        unshown = unshown->next;
    if (unshown && (unshown == batches || ++tile->handover_tries < MOST_TRIES)) {
        abandon(s, batches);
        rst_yield_to_renderer(s, &tile->resource.errand.task);
        return false;
    }
    tile->handover_tries = 0;
    end_claims(s, old);
    bequeath(s, batches, unshown);
    return true;
}
