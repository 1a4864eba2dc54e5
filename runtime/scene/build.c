/* One build step: observe, plan, and materialize a slice. */
#include "core/streamer.h"
#include "scene/batch.h"
#include "scene/line.h"
#include "scene/observers.h"
#include "scene/sharing.h"

#include <inttypes.h>

static void count_in_tile(rst_build *build, rst_outcome outcome, uint32_t count)
{
    if (build->group->is_building || !count)
        return;
    build->tile->placements[outcome] += count;
    build->has_losses |= outcome == RST_MISSING || outcome == RST_FAILED;
}

static void advance(roost_streamer *s, rst_build *build, uint32_t count)
{
    rst_tile *tile = build->tile;
    build->cursor += count;
    tile->handled += count;
    rst_resource_advance(s, &tile->resource, tile->handled, tile->grouping->placement_count);
    if (build->cursor < build->group->count)
        return;
    rst_park(&build->task);
    rst_tile_finish_build(s, build);
}

/* Without memory, and without hope of any, the job's remaining placements fail. */
static void hold_or_give_up(roost_streamer *s, rst_build *build)
{
    rst_budget_revise(&s->budget, 0);
    if (rst_pressure_hold_task(s, &build->task))
        return;
    roost_error error;
    rst_pressure_describe(s, build->group->path, &error);
    uint32_t left = build->group->count - build->cursor;
    build->lost_count += build->group->is_building ? 0 : left;
    s->scene.placements[RST_FAILED] += build->group->is_building ? 0 : left;
    count_in_tile(build, RST_FAILED, left);
    advance(s, build, left);
    rst_log(s, ROOST_LOG_ERROR, build->group->path, &error);
}

static void withdraw_claims(roost_streamer *s, rst_build *build, uint32_t start, uint32_t end)
{
    while (build->tile->claims && end > start) {
        rst_claim_withdraw(s, rst_claim_at(build, --end));
        rst_claim_prepare(build, end);
    }
}

static void warn_of_variant(roost_streamer *s, const rst_build *build, uint32_t index)
{
    const rst_tile *tile = build->tile;
    roost_error warning;
    rst_fail(&warning, ROOST_CORRUPT,
             "%s: %s: id %" PRIu64 " is also that of another model or transform; both are shown",
             tile->resource.path, build->group->path,
             tile->grouping->identities[build->group->first + index].id);
    rst_log(s, ROOST_LOG_WARNING, tile->resource.path, &warning);
}

/* What other tiles draw counts for this one as it turned out there. */
static void review_claims(roost_streamer *s, rst_build *build, uint32_t start, uint32_t end)
{
    bool has_warned = false;
    for (uint32_t index = start; index < end; index++) {
        const rst_claim *claim = rst_claim_at(build, index);
        if (claim->role == RST_STANDS_BY) {
            count_in_tile(build, rst_claim_drawer(s, claim)->outcome, 1);
        } else if (claim->role == RST_DRAWS && claim->is_variant && !has_warned) {
            warn_of_variant(s, build, index);
            has_warned = true;
        }
    }
}

static void materialize(roost_streamer *s, rst_build *build, uint32_t count)
{
    uint32_t start = build->cursor;
    rst_batch *batch = rst_batch_create(s, build, count);
    uint32_t end =
        batch ? start + rst_claim_slice(s, build, start, count, batch->members, &batch->count) : start;
    /* A shorter static batch would be a draw call more for ever, so it is all or nothing. */
    if (!batch || end < start + count) {
        withdraw_claims(s, build, start, end);
        rst_free(batch);
        hold_or_give_up(s, build);
        return;
    }
    bool is_delayed = batch->count && rst_batch_show(s, batch, true) == ROOST_NOT_NOW;
    if (is_delayed) {
        uint32_t shown_end = batch->is_created ? batch->members[batch->count - 1] + 1 : start;
        withdraw_claims(s, build, shown_end, end);
        end = shown_end;
        rst_yield_to_renderer(s, &build->task);
    }
    bool has_only_its_own = batch->count == end - start && !s->scene.variant_count;
    if (batch->count && end > start) {
        rst_batch_commit(s, batch);
        count_in_tile(build, batch->outcome, batch->count - batch->failed_count);
        count_in_tile(build, RST_FAILED, batch->failed_count);
    } else {
        rst_budget_revise(&s->budget, 0);
        rst_free(batch);
    }
    if (build->tile->claims && !has_only_its_own)
        review_claims(s, build, start, end);
    advance(s, build, end - start);
}

/* A static slice is sized by its limit alone; an animated one also shrinks to fit the frame. */
static void materialize_as(roost_streamer *s, rst_build *build, rst_look look, rst_slice slice)
{
    build->look = look;
    uint32_t count =
        rst_admit(s, rst_cost_of_showing(look), rst_look_is_animated(look) ? 1 : slice.count, slice.count);
    if (count)
        materialize(s, build, count);
}

static rst_slice plan_slice(const roost_streamer *s, const rst_build *build, rst_look look)
{
    return rst_plan_batch(build->group->count, build->cursor, rst_batch_limit(s, look));
}

static void dispatch(roost_streamer *s, rst_build *build)
{
    rst_snapshot snapshot;
    bool has_memory = rst_observe_animation(s, build, &snapshot);
    bool is_animated = rst_snapshot_has_prototype(&snapshot);
    rst_slice slice = {0};
    if (!snapshot.animation_pending)
        slice = plan_slice(s, build, is_animated ? RST_LOOK_NATIVE : RST_LOOK_STATIC);
    if (has_memory && slice.count && !is_animated)
        has_memory = rst_observe_static(s, build, &snapshot);
    if (!has_memory) {
        hold_or_give_up(s, build);
        return;
    }
    rst_dispatch plan = rst_plan_dispatch((int32_t)slice.count, &snapshot);
    if (plan.rotate_queue)
        rst_await(s, &build->task, &rst_build_step);
    else if (plan.action == RST_MATERIALIZE_ANIMATED)
        materialize_as(s, build,
                       snapshot.prototype == build->model.resource ? RST_LOOK_NATIVE : RST_LOOK_IMPORTED,
                       slice);
    else
        materialize_as(
            s, build, plan.action == RST_MATERIALIZE_STATIC ? RST_LOOK_STATIC : RST_LOOK_PLACEHOLDERS, slice);
}

static void show_owed(roost_streamer *s, rst_build *build)
{
    rst_batch *batch = build->owed;
    if (!rst_admit(s, rst_cost_of_showing(batch->look), batch->count, batch->count))
        return;
    if (rst_batch_show(s, batch, false) == ROOST_NOT_NOW) {
        rst_yield_to_renderer(s, &build->task);
        return;
    }
    build->owed = batch->next;
    rst_batch_commit(s, batch);
    if (!build->owed && build->cursor == build->group->count)
        rst_park(&build->task);
}

static void step(roost_streamer *s, rst_task *task)
{
    rst_build *build = RST_OWNER(task, rst_build, task);
    if (!rst_admit(s, RST_COST_CHORE, 1, 1))
        return;
    if (rst_resource_is_dying(&build->tile->resource) ||
        (!build->owed && build->cursor == build->group->count))
        rst_park(task);
    else if (build->owed)
        show_owed(s, build);
    else if (build->group->is_building)
        materialize_as(s, build, RST_LOOK_BUILDINGS, plan_slice(s, build, RST_LOOK_BUILDINGS));
    else
        dispatch(s, build);
    bool goes_on = task->entry.queue == &s->lanes[ROOST_LANE_BUILD];
    if (!goes_on || task->entry.level < s->lanes[ROOST_LANE_BUILD].resting_levels)
        rst_line_count_turn(s, build);
}

const rst_step rst_build_step = {step, ROOST_LANE_BUILD, RST_ADMITS_ITSELF};
