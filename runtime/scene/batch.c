#include "scene/build_queue.h"
#include "scene/tile_index.h"

#include <float.h>
#include <math.h>
#include <string.h>

void rst_write_name(char name[RST_NAME_BYTES], const char *path, char sign, uint32_t number)
{
    size_t length = strnlen(path, ROOST_MAX_PATH - 1);
    memcpy(name, path, length);
    name[length++] = sign;
    /* snprintf would be a third of an animated instance. */
    for (uint32_t rest = number; rest >= 10; rest /= 10)
        length++;
    name[length + 1] = '\0';
    do
        name[length--] = (char)('0' + number % 10);
    while (number /= 10);
}

static bool reserve_scratch(rst_scene *scene, uint32_t count)
{
    if (count <= scene->scratch_capacity)
        return true;
    uint32_t capacity = 64;
    while (capacity < count)
        capacity *= 2;
    void *scratch =
        rst_main_alloc(scene->base, capacity * (sizeof(roost_transform) + sizeof(roost_identity)));
    if (!scratch)
        return false;
    rst_free(scene->scratch);
    scene->scratch = scratch;
    scene->scratch_capacity = capacity;
    return true;
}

/* The ground is built while a worker may still be making the index. */
static bool has_states(const rst_build_job *job)
{
    return job->kind->has_placements && job->tile->index;
}

rst_batch *rst_batch_alloc(rst_build_job *job, const rst_batch_plan *plan, uint32_t capacity)
{
    if ((job->claims || has_states(job)) && !reserve_scratch(job->scene, capacity))
        return NULL;
    size_t members_end = (sizeof(rst_batch) + capacity * sizeof(uint32_t) + 7) / 8 * 8;
    size_t instances_size = plan->kind->has_instances ? capacity * sizeof(rst_instance) : 0;
    rst_batch *batch = rst_main_alloc(job->scene->base, members_end + instances_size);
    if (batch)
        *batch =
            (rst_batch){.job = job,
                        .plan = *plan,
                        .instances = instances_size ? (rst_instance *)((char *)batch + members_end) : NULL};
    return batch;
}

/* Only in a tile with an index. */
static rst_placement_state *state_of(const rst_batch *batch, uint32_t position)
{
    return &batch->job->tile->index->states[batch->job->group->first + batch->members[position]];
}

bool rst_batch_shows_any(const rst_batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++)
        if (!has_states(batch->job) || !state_of(batch, i)->is_hidden)
            return true;
    return false;
}

static void swap_members(rst_batch *batch, uint32_t a, uint32_t b)
{
    uint32_t member = batch->members[a];
    batch->members[a] = batch->members[b];
    batch->members[b] = member;
}

static void put_hidden_last(rst_batch *batch)
{
    uint32_t shown = 0;
    for (uint32_t i = 0; i < batch->count; i++)
        if (!state_of(batch, i)->is_hidden)
            swap_members(batch, shown++, i);
    batch->hidden_count = batch->count - shown;
    for (uint32_t i = shown; batch->instances && i < batch->count; i++)
        batch->instances[i].is_made = false;
}

static void forget_members(const rst_batch *batch, uint32_t start)
{
    for (uint32_t i = start; i < batch->count; i++)
        if (state_of(batch, i)->batch == batch)
            state_of(batch, i)->batch = NULL;
}

static bool are_neighbours(const rst_batch *batch)
{
    bool result = true;
    for (uint32_t i = 1; i < batch->count; i++)
        result &= batch->members[i] == batch->members[0] + i;
    return result;
}

static void gather(const rst_batch *batch, roost_batch_info *info)
{
    const rst_scene *scene = batch->job->scene;
    const rst_grouping *grouping = batch->job->tile->grouping;
    uint32_t first = batch->job->group->first;
    bool is_editable = has_states(batch->job);
    if (!is_editable && are_neighbours(batch)) {
        info->transforms = &grouping->transforms[first + batch->members[0]];
        info->identities = &grouping->identities[first + batch->members[0]];
        return;
    }
    roost_transform *transforms = scene->scratch;
    roost_identity *identities = (roost_identity *)(transforms + scene->scratch_capacity);
    for (uint32_t i = 0; i < batch->count; i++) {
        transforms[i] =
            is_editable ? state_of(batch, i)->transform : grouping->transforms[first + batch->members[i]];
        identities[i] = grouping->identities[first + batch->members[i]];
    }
    info->transforms = transforms;
    info->identities = identities;
}

/* The list of doodads is read apart from the geometry, so a file that changed meanwhile may not match it. */
static const roost_building_asset *building_of_doodads(const rst_batch *batch,
                                                       const roost_identity *identities)
{
    const rst_build_job *parent = rst_parent_job(batch->job, batch->members[0]);
    const roost_building_asset *asset = rst_building_asset_of(parent);
    for (uint32_t i = 0; asset && i < batch->count; i++)
        if (identities[i].doodad_index >= asset->building->doodad_count ||
            rst_parent_job(batch->job, batch->members[i]) != parent)
            return NULL;
    return asset;
}

/* The box of the model or building that the batch draws, or NULL when Roost does not know it. */
static const roost_box *drawn_box(const rst_batch *batch)
{
    const roost_building_asset *building = rst_building_asset_of(batch->job);
    if (building)
        return &building->building->bounds;
    return batch->plan.asset && batch->plan.outcome != RST_EMPTY ? &batch->plan.asset->model->bounds : NULL;
}

/* The diagonal of the largest placed copy of `box`, in yards. */
static double largest_size(const roost_box *box, const roost_transform *transforms, uint32_t count)
{
    double largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        double squared = 0;
        for (unsigned axis = 0; axis < 3; axis++) {
            const float *m = &transforms[i].m[axis];
            double side = (double)box->max[axis] - box->min[axis];
            squared += side * side * ((double)m[0] * m[0] + (double)m[4] * m[4] + (double)m[8] * m[8]);
        }
        largest = squared > largest ? squared : largest;
    }
    return sqrt(largest);
}

double rst_batch_largest_size(const rst_batch *batch, const roost_transform *transforms, uint32_t count)
{
    const roost_box *box = drawn_box(batch);
    return box ? largest_size(box, transforms, count) : 0;
}

roost_box rst_batch_bounds(const rst_batch *batch, const roost_transform *transforms, uint32_t count)
{
    static const roost_box point;
    const rst_group *group = batch->job->group;
    const roost_building_asset *building = group->is_building ? rst_building_asset_of(batch->job) : NULL;
    if (building)
        return rst_placed_bounds(&building->building->bounds, transforms, count);
    if (!group->is_building)
        return rst_placed_bounds(batch->plan.asset ? &batch->plan.asset->model->bounds : &point, transforms,
                                 count);
    if (!has_states(batch->job))
        return group->bounds;
    /* Without its geometry, a building is known by the listed boxes, and by where edits have put it. */
    roost_box origins = rst_placed_bounds(&point, transforms, count);
    rst_box_enclose(&origins, &group->bounds);
    return origins;
}

roost_box rst_batch_measure(const rst_batch *batch)
{
    roost_transform *transforms = batch->job->scene->scratch;
    for (uint32_t i = 0; i < rst_batch_shown_count(batch); i++)
        transforms[i] = state_of(batch, i)->transform;
    return rst_batch_bounds(batch, transforms, rst_batch_shown_count(batch));
}

static void limit_range_by_size(const rst_batch *batch, double scale, roost_batch_info *info)
{
    float *end = &info->appearance.visibility_end;
    double range = scale * rst_batch_largest_size(batch, info->transforms, info->count);
    if (range >= FLT_MIN && range < (*end > 0 ? *end : FLT_MAX))
        *end = (float)range;
}

static roost_batch_info describe(const rst_batch *batch, char name[RST_NAME_BYTES])
{
    const rst_build_job *job = batch->job;
    const roost_settings *settings = &job->scene->base->settings;
    roost_batch_info info = {
        .tile = &job->tile->info,
        .path = job->group->path,
        .name = name,
        .asset = batch->plan.asset,
        .count = batch->count,
        .serial = job->tile->overlay ? RST_OVERLAY_NUMBER | job->scene->overlay_serial++ : job->serial,
        .appearance = {(float)settings->visibility_end, (float)settings->visibility_margin,
                       settings->cast_shadows},
        .cause = batch->plan.cause,
    };
    if (!job->kind->has_placements)
        return info;
    rst_write_name(name, info.path, '#', info.serial);
    gather(batch, &info);
    info.building = building_of_doodads(batch, info.identities);
    info.bounds = rst_batch_bounds(batch, info.transforms, info.count);
    if (settings->visibility_scale > 0)
        limit_range_by_size(batch, settings->visibility_scale, &info);
    return info;
}

roost_code rst_batch_take_answer(rst_batch *batch, roost_code answer)
{
    roost_code code = rst_host_answer(answer);
    batch->is_created = code == ROOST_OK;
    batch->failed_count = code != ROOST_OK && code != ROOST_NOT_NOW ? batch->count : 0;
    return code;
}

roost_code rst_batch_create_with(rst_batch *batch, const roost_batch_info *info,
                                 roost_code (*callback)(void *, const roost_batch_info *, roost_object *))
{
    void *user = batch->job->scene->base->renderer.user;
    batch->object = 0;
    return callback ? rst_batch_take_answer(batch, callback(user, info, &batch->object)) : ROOST_OK;
}

static roost_code create_shown(rst_batch *batch)
{
    char name[RST_NAME_BYTES];
    roost_batch_info info = describe(batch, name);
    roost_code code = batch->plan.kind->create(batch, &info);
    batch->bounds = info.bounds;
    if (batch->failed_count || (code != ROOST_OK && code != ROOST_NOT_NOW)) {
        roost_error error;
        rst_fail(&error, ROOST_RENDERER_FAILED, "%s: %s: the renderer failed to create %u of %u", info.path,
                 batch->plan.kind->name, batch->failed_count ? batch->failed_count : batch->count,
                 batch->count);
        rst_log(batch->job->scene->base, ROOST_LOG_ERROR, info.path, &error);
    }
    if (code != ROOST_NOT_NOW || batch->is_created)
        batch->job->serial += batch->plan.increments_serial;
    return code == ROOST_NOT_NOW ? code : ROOST_OK;
}

/* A kind never sees the hidden members. */
roost_code rst_batch_create(rst_batch *batch)
{
    if (has_states(batch->job))
        put_hidden_last(batch);
    batch->count -= batch->hidden_count;
    roost_code code = batch->count ? create_shown(batch) : ROOST_OK;
    batch->count += batch->hidden_count;
    return code;
}

/* `sign` is 1, or -1 as an unsigned number. */
static void count_in_scene(const rst_batch *batch, uint64_t sign)
{
    rst_scene *scene = batch->job->scene;
    scene->batch_count += (uint32_t)(sign * batch->is_created);
    if (!batch->job->kind->is_counted)
        return;
    uint64_t *placements = scene->placements[batch->job->kind->content];
    placements[batch->plan.outcome] += sign * (rst_batch_shown_count(batch) - batch->failed_count);
    placements[RST_FAILED] += sign * batch->failed_count;
}

void rst_batch_commit(rst_batch *batch)
{
    rst_build_job *job = batch->job;
    const rst_refresh *refresh = &job->tile->refresh;
    batch->link = refresh->job == job ? refresh->cursor : &job->batches;
    batch->next = *batch->link;
    if (batch->next)
        batch->next->link = &batch->next;
    *batch->link = batch;
    batch->stamp = refresh->stamp;
    batch->is_counted = true;
    count_in_scene(batch, 1);
    if (batch->plan.outcome == RST_MATERIALIZED && job->kind->is_counted && job->kind->content == RST_MODELS)
        job->scene->tasks->report.instances += rst_batch_shown_count(batch) - batch->failed_count;
    for (uint32_t i = 0, count = has_states(batch->job) ? batch->count : 0; i < count; i++) {
        state_of(batch, i)->batch = batch;
        state_of(batch, i)->position = i;
    }
}

void rst_batch_unlink(rst_batch *batch)
{
    rst_refresh *refresh = &batch->job->tile->refresh;
    if (refresh->cursor == &batch->next)
        refresh->cursor = batch->link;
    *batch->link = batch->next;
    if (batch->next)
        batch->next->link = batch->link;
}

void rst_batch_destroy(rst_batch *batch)
{
    if (batch->is_counted)
        count_in_scene(batch, UINT64_MAX);
    if (batch->is_counted && has_states(batch->job))
        forget_members(batch, 0);
    if (batch->is_created)
        batch->plan.kind->destroy(&batch->job->scene->base->renderer, batch);
    batch->is_created = batch->is_counted = false;
}

bool rst_batch_can_shrink(const rst_batch *batch)
{
    return !batch->is_created || (batch->instances && batch->job->scene->base->renderer.destroy_instance);
}

void rst_batch_shrink(rst_batch *batch, uint32_t count)
{
    const roost_renderer *renderer = &batch->job->scene->base->renderer;
    uint32_t end = rst_batch_shown_count(batch);
    if (has_states(batch->job))
        forget_members(batch, count);
    if (batch->is_counted)
        count_in_scene(batch, UINT64_MAX);
    for (uint32_t i = count; i < end && batch->failed_count; i++)
        batch->failed_count -= !batch->is_created || !batch->instances[i].is_made;
    batch->count = count;
    batch->hidden_count = count > end ? count - end : 0;
    if (batch->is_counted)
        count_in_scene(batch, 1);
    for (uint32_t i = count; i < end && batch->is_created; i++)
        if (batch->instances[i].is_made)
            renderer->destroy_instance(renderer->user, batch->instances[i].object);
}

void rst_batch_hide_instance(rst_batch *batch, uint32_t position)
{
    const roost_renderer *renderer = &batch->job->scene->base->renderer;
    uint32_t last = rst_batch_shown_count(batch) - 1;
    roost_object instance = batch->instances[position].object;
    count_in_scene(batch, UINT64_MAX);
    swap_members(batch, position, last);
    batch->instances[position] = batch->instances[last];
    batch->instances[last].is_made = false;
    state_of(batch, position)->position = position;
    state_of(batch, last)->position = last;
    batch->hidden_count++;
    count_in_scene(batch, 1);
    renderer->destroy_instance(renderer->user, instance);
}
