/* Unloading a tile, job by job from the last: its batches, its claims that stand by, then its model. */
#include "core/streamer.h"
#include "scene/handover.h"
#include "scene/line.h"
#include "scene/sharing.h"

#define CLAIMS_A_STEP 512U

static void destroy_batch(roost_streamer *s, rst_batch **list)
{
    rst_batch *batch = *list;
    if (!rst_admit(s, rst_cost_of_hiding(batch->look), batch->count, batch->count) ||
        !rst_hand_over(s, batch))
        return;
    *list = batch->next;
    rst_batch_hide(s, batch);
    rst_free(batch);
}

static void withdraw_standby_claims(roost_streamer *s, rst_build *build)
{
    for (unsigned i = 0; i < CLAIMS_A_STEP && build->standby_count; i++) {
        rst_claim *claim = rst_claim_at(build, --build->cursor);
        if (claim->role == RST_STANDS_BY)
            rst_claim_withdraw(s, claim);
    }
}

static rst_build *last_build(const rst_tile *tile)
{
    return tile->build_count ? &tile->builds[tile->build_count - 1] : NULL;
}

static void drop_empty_builds(roost_streamer *s, rst_tile *tile)
{
    for (unsigned i = 0; i < RST_CHORE_SLICE; i++) {
        rst_build *build = last_build(tile);
        if (!build || build->batches || build->owed || build->standby_count)
            return;
        rst_park(&build->task);
        rst_use_end(s, &build->model);
        rst_use_end(s, &build->import);
        s->scene.placements[RST_FAILED] -= build->lost_count;
        tile->build_count--;
    }
}

bool rst_tile_unload(roost_streamer *s, rst_resource *resource)
{
    rst_tile *tile = (rst_tile *)resource;
    rst_build *build = last_build(tile);
    if (!tile->is_unloading) {
        tile->is_unloading = rst_admit(s, RST_COST_CHORE, 1, 1) && rst_line_pass(s, tile);
        return false;
    }
    if (build && (build->batches || build->owed)) {
        destroy_batch(s, build->batches ? &build->batches : &build->owed);
        return false;
    }
    if (!rst_admit(s, RST_COST_CHORE, 1, 1))
        return false;
    if (build)
        withdraw_standby_claims(s, build);
    drop_empty_builds(s, tile);
    if (tile->build_count)
        return false;
    rst_use_end(s, &tile->file);
    rst_discard(s, tile->copy);
    rst_discard(s, tile->builds);
    rst_discard(s, tile->grouping);
    return true;
}
