#include "scene/tiles/edited_colliders.h"

#include "scene/build_queue.h"
#include "scene/tiles/tiles.h"

#define STATES_A_STEP 128U

static void write_state(rst_tile_index *index, uint32_t placement, const roost_transform *transform)
{
    rst_placement_state *state = &index->states[placement];
    index->occurrences[state->occurrence].shown_count += (uint32_t)(state->is_hidden - !transform);
    state->is_hidden = !transform;
    if (transform)
        state->transform = *transform;
}

static void copy_for_queries(rst_tile_index *index, uint32_t placement)
{
    index->queries.transforms[placement] = index->states[placement].transform;
    index->queries.hidden[placement] = index->states[placement].is_hidden;
}

void rst_placement_set_at_first(rst_tile_index *index, uint32_t placement, const roost_transform *transform)
{
    write_state(index, placement, transform);
    if (index->queries.transforms)
        copy_for_queries(index, placement);
}

void rst_placement_set(rst_tile *tile, uint32_t placement, const roost_transform *transform)
{
    rst_query_state *queries = &tile->index->queries;
    rst_placement_state *state = &tile->index->states[placement];
    write_state(tile->index, placement, transform);
    if (!queries->transforms || state->is_stale)
        return;
    state->is_stale = true;
    state->next_stale = queries->stale;
    queries->stale = placement;
    if (state->next_stale == RST_NO_PLACEMENT)
        rst_colliders_follow_edits(tile);
}

static void copy_states(rst_tile *tile)
{
    rst_tile_index *index = tile->index;
    rst_query_state *queries = &index->queries;
    for (unsigned i = 0; i < STATES_A_STEP && queries->copying != RST_NO_PLACEMENT; i++) {
        uint32_t placement = queries->copying;
        rst_placement_state *state = &index->states[placement];
        const rst_occurrence *occurrence = &index->occurrences[state->occurrence];
        rst_content content =
            placement == occurrence->head ? tile->jobs[occurrence->group].kind->content : RST_MODELS;
        copy_for_queries(index, placement);
        queries->outdated |= 1U << content & tile->complete_content;
        queries->copying = state->next_stale;
        state->is_stale = false;
    }
}

static rst_content next_outdated(const rst_query_state *queries)
{
    return queries->outdated & 1U << RST_BUILDINGS ? RST_BUILDINGS : RST_MODELS;
}

static void start(rst_tile *tile)
{
    rst_scene *scene = tile->resource.layer;
    rst_query_state *queries = &tile->index->queries;
    rst_content content = next_outdated(queries);
    if (rst_colliders_start(&tile->whole_jobs[content], &queries->colliders, &queries->task)) {
        rst_await(scene->tasks, &queries->task, queries->task.step);
    } else if (!rst_pressure_hold_task(scene->resources, &queries->task)) {
        queries->outdated &= ~(1U << content);
        rst_log_refusal(scene->base, tile->resource.path);
    }
}

/* After a failure, which the resource has logged, queries go on with the old colliders. */
static void adopt(rst_tile *tile)
{
    const roost_desc *host = &tile->resource.resources->base->host;
    rst_query_state *queries = &tile->index->queries;
    rst_content content = next_outdated(queries);
    rst_use *held = &tile->whole_jobs[content].asset;
    if (queries->colliders.resource->code == ROOST_OK)
        rst_use_move(held, queries->colliders.resource);
    rst_use_end(&queries->colliders);
    rst_reload_revisit(&tile->resource);
    queries->outdated &= ~(1U << content);
    if (!queries->outdated && host->on_event)
        host->on_event(host->user, &(roost_event){.type = ROOST_EVENT_QUERIES_CHANGED,
                                                  .message = "",
                                                  .path = tile->resource.path,
                                                  .tile = &tile->info});
}

static bool is_in_round(const rst_query_state *queries)
{
    return queries->copying != RST_NO_PLACEMENT || queries->outdated;
}

/* A reload's refresh changes what a worker reads and has one read the states, so the two take turns. */
static bool has_work(const rst_tile *tile)
{
    const rst_query_state *queries = &tile->index->queries;
    return tile->resource.state == RST_SETTLED && !tile->refresh.is_under_way &&
           (is_in_round(queries) || queries->stale != RST_NO_PLACEMENT);
}

static void follow(rst_task *task)
{
    rst_tile_index *index = RST_OWNER(task, rst_tile_index, queries.task);
    rst_query_state *queries = &index->queries;
    if (!has_work(index->tile)) {
        rst_park(task);
    } else if (!is_in_round(queries)) {
        queries->copying = queries->stale;
        queries->stale = RST_NO_PLACEMENT;
    } else if (queries->copying != RST_NO_PLACEMENT) {
        copy_states(index->tile);
    } else if (!queries->colliders.resource) {
        start(index->tile);
    } else {
        adopt(index->tile);
    }
}

void rst_colliders_follow_edits(rst_tile *tile)
{
    static const rst_step step = {follow, ROOST_LANE_MAILBOX, &rst_bookkeeping_cost};
    rst_task *task = tile->index ? &tile->index->queries.task : NULL;
    if (!task || task->awaited || task->entry.queue || !has_work(tile))
        return;
    task->entry.level = rst_resource_level(&tile->resource);
    rst_schedule(tile->resource.resources->tasks, task, &step);
}
