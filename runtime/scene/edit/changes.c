#include "scene/edit/changes.h"

#include "scene/build_queue.h"
#include "scene/sharing/replace.h"
#include "scene/tiles/edited_colliders.h"

#include <math.h>
#include <string.h>

#define NO_CHANGE UINT32_MAX
#define HIDDEN_INSTANCE_WEIGHT 1U
#define BATCH_WEIGHT 4U
#define GROUP_WEIGHT 8U
#define SIZE_TOLERANCE 1e-5 /* turning alone changes a size by less */

typedef struct rst_change {
    roost_transform old_transform;
    rst_tile *tile;
    rst_placement_state *state;
    uint32_t next; /* in the same batch */
    bool was_hidden;
} rst_change;

typedef struct rst_touch {
    rst_batch *batch;
    uint32_t first_change;
    uint32_t hidden_count;
    bool must_replace;
} rst_touch;

bool rst_changes_reserve(rst_changes *changes, uint32_t count)
{
    if (changes->count + changes->touch_count + 2 * count <= changes->capacity)
        return true;
    if (changes->count || changes->touch_count)
        return false;
    uint32_t capacity = 2 * (RST_PARTS_A_STEP + count);
    rst_change *made = rst_main_alloc(
        changes->scene->base, capacity * (sizeof(rst_change) + sizeof(rst_touch) + sizeof(rst_replacement) +
                                          sizeof(roost_object) + sizeof(roost_transform) + sizeof(uint32_t)));
    if (!made)
        return false;
    rst_free(changes->made);
    changes->made = made;
    changes->touches = (rst_touch *)(made + capacity);
    changes->replacements = (rst_replacement *)(changes->touches + capacity);
    changes->instances = (roost_object *)(changes->replacements + capacity);
    changes->transforms = (roost_transform *)(changes->instances + capacity);
    changes->indices = (uint32_t *)(changes->transforms + capacity);
    changes->capacity = capacity;
    return true;
}

void rst_changes_free(rst_changes *changes)
{
    rst_free(changes->made);
}

/* By bits, so that the renderer gets the very numbers that the host gave. */
static bool differs(const rst_placement_state *state, const roost_transform *transform)
{
    if (!transform || state->is_hidden)
        return state->is_hidden != !transform;
    return memcmp((const void *)&state->transform, (const void *)transform, sizeof *transform) != 0;
}

/* A batch's range of visibility goes by its largest member, and only a new batch can be given another. */
static bool changes_range(const rst_placement_state *state, const roost_transform *transform)
{
    if (!(state->batch->job->scene->base->settings.visibility_scale > 0))
        return false;
    double old_size = rst_batch_largest_size(state->batch, &state->transform, 1);
    return fabs(rst_batch_largest_size(state->batch, transform, 1) - old_size) > SIZE_TOLERANCE * old_size;
}

static bool needs_new_batch(const rst_changes *changes, const rst_placement_state *state,
                            const roost_transform *transform)
{
    const rst_batch *batch = state->batch;
    const roost_renderer *renderer = &changes->scene->base->renderer;
    if (batch->is_outdated || state->is_hidden || !batch->is_created || batch->failed_count ||
        !batch->plan.kind->updater(renderer))
        return true;
    if (transform)
        return changes_range(state, transform);
    uint32_t hidden_count = batch->touch ? changes->touches[batch->touch - 1].hidden_count : 0;
    return !batch->instances || !renderer->destroy_instance ||
           rst_batch_shown_count(batch) - hidden_count == 1;
}

uint32_t rst_changes_weigh(const rst_changes *changes, const rst_tile *tile, uint32_t placement,
                           const roost_transform *transform)
{
    const rst_placement_state *state = &tile->index->states[placement];
    const rst_batch *batch = state->batch;
    if (!batch || (batch->touch && changes->touches[batch->touch - 1].must_replace) ||
        !(batch->is_outdated || differs(state, transform)))
        return 0;
    if (needs_new_batch(changes, state, transform))
        return batch->instances ? GROUP_WEIGHT : BATCH_WEIGHT;
    return transform ? 0 : HIDDEN_INSTANCE_WEIGHT;
}

static rst_touch *touch_batch(rst_changes *changes, rst_batch *batch, uint32_t weight)
{
    if (!batch->touch) {
        changes->touches[changes->touch_count] = (rst_touch){.batch = batch, .first_change = NO_CHANGE};
        batch->touch = ++changes->touch_count;
    }
    rst_touch *touch = &changes->touches[batch->touch - 1];
    touch->must_replace |= weight > HIDDEN_INSTANCE_WEIGHT;
    touch->hidden_count += weight == HIDDEN_INSTANCE_WEIGHT;
    changes->weight += weight;
    return touch;
}

void rst_changes_add(rst_changes *changes, rst_tile *tile, uint32_t placement,
                     const roost_transform *transform)
{
    rst_placement_state *state = &tile->index->states[placement];
    bool is_change = differs(state, transform);
    rst_touch *touch = NULL;
    if (state->batch && (is_change || state->batch->is_outdated))
        touch = touch_batch(changes, state->batch, rst_changes_weigh(changes, tile, placement, transform));
    if (!is_change)
        return;
    changes->made[changes->count] = (rst_change){state->transform, tile, state,
                                                 touch ? touch->first_change : NO_CHANGE, state->is_hidden};
    if (touch)
        touch->first_change = changes->count;
    changes->count++;
    rst_placement_set(tile, placement, transform);
}

static void undo(const rst_change *change)
{
    rst_placement_set(change->tile, (uint32_t)(change->state - change->tile->index->states),
                      change->was_hidden ? NULL : &change->old_transform);
}

static bool admit(const rst_changes *changes, uint32_t pair_count)
{
    static const rst_cost_kind batch_cost = {"replace batches"};
    static const rst_cost_kind group_cost = {"replace groups"};
    uint32_t members = 0;
    uint32_t instances = 0;
    for (uint32_t i = 0; i < pair_count; i++) {
        const rst_batch *old = changes->replacements[i].old;
        *(old->instances ? &instances : &members) += old->count;
    }
    uint32_t units = instances ? instances : members;
    return rst_admit(changes->scene->tasks, instances ? &group_cost : &batch_cost, units, units);
}

static rst_change_result replace(rst_changes *changes, uint32_t pair_count, void (*catch_up)(rst_batch *))
{
    rst_replacement *pairs = changes->replacements;
    if (!admit(changes, pair_count))
        return RST_CHANGES_TOO_SLOW;
    for (uint32_t i = 0; i < pair_count; i++) {
        if (!(pairs[i].fresh = rst_batch_copy(pairs[i].old, &pairs[i].old->plan, pairs[i].old->count))) {
            while (i--)
                rst_free(pairs[i].fresh);
            return RST_CHANGES_NO_MEMORY;
        }
    }
    /* Empty batches go last, so that they do not count as taken. */
    for (uint32_t i = 0, shown = 0; i < pair_count; i++) {
        rst_replacement pair = pairs[i];
        catch_up(pair.old);
        if (rst_batch_shows_any(pair.old)) {
            pairs[i] = pairs[shown];
            pairs[shown++] = pair;
        }
    }
    uint32_t taken = rst_replace_batches(pairs, pair_count);
    rst_scene_outdate_detail(changes->scene);
    return taken == pair_count ? RST_CHANGES_MADE : taken ? RST_CHANGES_PARTLY_TAKEN : RST_CHANGES_REFUSED;
}

/* Whether a member that reached a face of the batch's box no longer does. Otherwise the box can only grow, so
 * nearly every move takes constant time. */
static bool retreats(const roost_box *before, const roost_box *after, const roost_box *all)
{
    bool result = false;
    for (unsigned axis = 0; axis < 3; axis++)
        result |= (before->min[axis] <= all->min[axis] && after->min[axis] > all->min[axis]) ||
                  (before->max[axis] >= all->max[axis] && after->max[axis] < all->max[axis]);
    return result;
}

static roost_update_info describe(const rst_changes *changes, const rst_touch *touch)
{
    const rst_batch *batch = touch->batch;
    roost_update_info update = {.tile = &batch->job->tile->info,
                                .indices = batch->instances ? NULL : changes->indices,
                                .instances = batch->instances ? changes->instances : NULL,
                                .transforms = changes->transforms,
                                .bounds = batch->bounds};
    bool may_shrink = touch->hidden_count > 0;
    for (uint32_t i = touch->first_change; i != NO_CHANGE; i = changes->made[i].next) {
        const rst_placement_state *state = changes->made[i].state;
        if (state->is_hidden)
            continue;
        roost_box before = rst_batch_bounds(batch, &changes->made[i].old_transform, 1);
        roost_box after = rst_batch_bounds(batch, &state->transform, 1);
        may_shrink |= retreats(&before, &after, &batch->bounds);
        rst_box_enclose(&update.bounds, &after);
        changes->indices[update.count] = state->position;
        changes->instances[update.count] = batch->instances ? batch->instances[state->position].object : 0;
        changes->transforms[update.count++] = state->transform;
    }
    if (may_shrink)
        update.bounds = rst_batch_measure(batch);
    return update;
}

static roost_code update(const rst_changes *changes, const rst_touch *touch)
{
    rst_batch *batch = touch->batch;
    const roost_renderer *renderer = &changes->scene->base->renderer;
    roost_update_info info = describe(changes, touch);
    roost_code code =
        rst_host_answer(batch->plan.kind->updater(renderer)(renderer->user, batch->object, &info));
    if (code == ROOST_OK &&
        memcmp((const void *)&batch->bounds, (const void *)&info.bounds, sizeof info.bounds) != 0) {
        batch->bounds = info.bounds;
        rst_scene_outdate_detail(changes->scene);
    }
    return code;
}

/* Instances go whatever the renderer answers, for their objects may have just appeared elsewhere. A move that
 * it puts off is simply made later. */
static rst_change_result update_in_place(const rst_changes *changes, const rst_touch *touch,
                                         rst_change_result so_far)
{
    const rst_change *made = changes->made;
    for (uint32_t i = touch->first_change; touch->hidden_count && i != NO_CHANGE; i = made[i].next)
        if (made[i].state->is_hidden)
            rst_batch_hide_instance(touch->batch, made[i].state->position);
    roost_code code = so_far == RST_CHANGES_REFUSED ? ROOST_NOT_NOW : update(changes, touch);
    if (code == ROOST_OK)
        return so_far;
    touch->batch->is_outdated = code != ROOST_NOT_NOW || touch->hidden_count;
    for (uint32_t i = touch->first_change; i != NO_CHANGE; i = made[i].next)
        if (!made[i].state->is_hidden)
            undo(&made[i]);
    return code == ROOST_NOT_NOW ? RST_CHANGES_REFUSED : RST_CHANGES_UNFINISHED;
}

rst_change_result rst_changes_flush(rst_changes *changes, void (*catch_up)(rst_batch *batch))
{
    uint32_t pair_count = 0;
    for (uint32_t i = 0; i < changes->touch_count; i++) {
        const rst_touch *touch = &changes->touches[i];
        touch->batch->touch = 0;
        if (touch->must_replace)
            changes->replacements[pair_count++].old = touch->batch;
    }
    rst_change_result result = pair_count ? replace(changes, pair_count, catch_up) : RST_CHANGES_MADE;
    if (result == RST_CHANGES_MADE) {
        for (uint32_t i = 0; i < changes->touch_count; i++)
            if (!changes->touches[i].must_replace)
                result = update_in_place(changes, &changes->touches[i], result);
    } else {
        while (changes->count)
            undo(&changes->made[--changes->count]);
    }
    changes->count = changes->touch_count = changes->weight = 0;
    return result;
}
