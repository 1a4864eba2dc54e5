#include "scene/batch.h"

#include "assets/assets.h"
#include "core/streamer.h"
#include "scene/bounds.h"
#include "scene/sharing.h"

/* The callbacks for the looks that are one call: the static materializer, and its two likenesses. */
typedef struct single_call {
    roost_code (*create)(void *user, const roost_batch_info *info, roost_object *object);
    void (*destroy)(void *user, roost_object object);
    const char *name;
} single_call;

static single_call single_call_of(const roost_renderer *renderer, rst_look look)
{
    if (look == RST_LOOK_PLACEHOLDERS)
        return (single_call){renderer->create_placeholders, renderer->destroy_placeholders, "placeholders"};
    if (look == RST_LOOK_BUILDINGS)
        return (single_call){renderer->create_buildings, renderer->destroy_buildings, "buildings"};
    return (single_call){renderer->create_batch, renderer->destroy_batch, "batch"};
}

rst_cost_kind rst_cost_of_showing(rst_look look)
{
    if (look == RST_LOOK_STATIC)
        return RST_COST_CREATE_BATCH;
    return rst_look_is_animated(look) ? RST_COST_CREATE_GROUP : RST_COST_CREATE_MARKERS;
}

rst_cost_kind rst_cost_of_hiding(rst_look look)
{
    if (look == RST_LOOK_STATIC)
        return RST_COST_DESTROY_BATCH;
    return rst_look_is_animated(look) ? RST_COST_DESTROY_GROUP : RST_COST_DESTROY_MARKERS;
}

int32_t rst_batch_limit(const roost_streamer *s, rst_look look)
{
    return rst_look_is_animated(look) ? s->settings.animated_batch_limit : s->settings.static_batch_limit;
}

static bool reserve_scratch(roost_streamer *s, uint32_t count)
{
    rst_scene *scene = &s->scene;
    if (count <= scene->scratch_capacity)
        return true;
    uint32_t capacity = 64;
    while (capacity < count)
        capacity *= 2;
    void *scratch = rst_main_alloc(s, capacity * (sizeof(roost_transform) + sizeof(roost_identity)));
    if (!scratch)
        return false;
    rst_free(scene->scratch);
    scene->scratch = scratch;
    scene->scratch_capacity = capacity;
    return true;
}

rst_batch *rst_batch_create(roost_streamer *s, rst_build *build, uint32_t capacity)
{
    if (build->tile->claims && !reserve_scratch(s, capacity))
        return NULL;
    bool is_animated = rst_look_is_animated(build->look);
    size_t members_end = (sizeof(rst_batch) + capacity * sizeof(uint32_t) + 7) / 8 * 8;
    rst_batch *batch = rst_main_alloc(s, members_end + (is_animated ? capacity * sizeof(rst_instance) : 0));
    if (batch)
        *batch = (rst_batch){.build = build,
                             .look = build->look,
                             .instances = is_animated ? (rst_instance *)((char *)batch + members_end) : NULL};
    return batch;
}

static bool are_neighbours(const rst_batch *batch)
{
    bool result = true;
    for (uint32_t i = 1; i < batch->count; i++)
        result &= batch->members[i] == batch->members[0] + i;
    return result;
}

static void gather(const rst_scene *scene, const rst_batch *batch, roost_batch_info *info)
{
    const rst_grouping *grouping = batch->build->tile->grouping;
    uint32_t first = batch->build->group->first;
    if (are_neighbours(batch)) {
        info->transforms = &grouping->transforms[first + batch->members[0]];
        info->identities = &grouping->identities[first + batch->members[0]];
        return;
    }
    roost_transform *transforms = scene->scratch;
    roost_identity *identities = (roost_identity *)(transforms + scene->scratch_capacity);
    for (uint32_t i = 0; i < batch->count; i++) {
        transforms[i] = grouping->transforms[first + batch->members[i]];
        identities[i] = grouping->identities[first + batch->members[i]];
    }
    info->transforms = transforms;
    info->identities = identities;
}

static roost_batch_info describe(const roost_streamer *s, const rst_batch *batch, char name[RST_NAME_BYTES])
{
    static const roost_box point;
    const rst_build *build = batch->build;
    const rst_model_asset *model =
        batch->look == RST_LOOK_IMPORTED ? NULL : (rst_model_asset *)build->model.resource;
    roost_batch_info info = {
        .tile = &build->tile->shown,
        .path = build->group->path,
        .name = name,
        .asset = model && model->resource.code == ROOST_OK ? &model->shown : NULL,
        .count = batch->count,
        .serial = build->serial,
        .appearance = {(float)s->settings.visibility_end, (float)s->settings.visibility_margin,
                       s->settings.cast_shadows},
        .cause = model ? model->resource.code : ROOST_OK,
    };
    rst_write_name(name, info.path, '#', info.serial);
    gather(&s->scene, batch, &info);
    info.bounds = batch->look == RST_LOOK_BUILDINGS
                      ? build->group->bounds
                      : rst_placed_bounds(info.asset ? &info.asset->model->bounds : &point, info.transforms,
                                          info.count);
    return info;
}

static void log_playback(void *user, uint32_t index, const roost_playback *playback)
{
    const rst_build *build = user;
    roost_error record;
    rst_fail(&record, ROOST_OK, "M2_NATIVE_ANIMATOR path=%s index=%u sequence=%d time_ms=%.0f",
             build->group->path, index, (int)playback->sequence, (double)playback->time_ms);
    rst_log(build->tile->resource.streamer, ROOST_LOG_DEBUG, build->group->path, &record);
}

static roost_code show_animated(roost_streamer *s, rst_batch *batch, const roost_batch_info *info,
                                bool is_divisible)
{
    const rst_import *import = (rst_import *)batch->build->import.resource;
    rst_animated_slice slice = {.info = info,
                                .imported = import ? &import->prototype : NULL,
                                .indices = batch->members,
                                .is_divisible = is_divisible,
                                .on_playback = s->settings.debug ? log_playback : NULL,
                                .user = batch->build};
    rst_animated_result result = rst_materialize_animated(&s->renderer, &slice, batch->instances);
    batch->object = result.group;
    batch->is_created = result.made > 0;
    if (batch->is_created)
        batch->count = result.handled;
    batch->failed_count = batch->is_created || result.code != ROOST_NOT_NOW ? batch->count - result.made : 0;
    return result.code;
}

static roost_code show_at_once(roost_streamer *s, rst_batch *batch, const roost_batch_info *info)
{
    single_call call = single_call_of(&s->renderer, batch->look);
    batch->object = 0;
    roost_code code = call.create ? call.create(s->renderer.user, info, &batch->object) : ROOST_OK;
    batch->is_created = call.create && code == ROOST_OK;
    bool has_failed = code != ROOST_OK && code != ROOST_NOT_NOW;
    batch->failed_count = has_failed && batch->look == RST_LOOK_STATIC ? batch->count : 0;
    return code;
}

static rst_outcome outcome_of(rst_look look, roost_code cause)
{
    if (look != RST_LOOK_PLACEHOLDERS)
        return RST_MATERIALIZED;
    if (cause == ROOST_OK)
        return RST_EMPTY;
    return cause == ROOST_NOT_FOUND ? RST_MISSING : RST_FAILED;
}

roost_code rst_batch_show(roost_streamer *s, rst_batch *batch, bool is_divisible)
{
    char name[RST_NAME_BYTES];
    roost_batch_info info = describe(s, batch, name);
    batch->outcome = outcome_of(batch->look, info.cause);
    roost_code code =
        batch->instances ? show_animated(s, batch, &info, is_divisible) : show_at_once(s, batch, &info);
    if (batch->failed_count || (code != ROOST_OK && code != ROOST_NOT_NOW)) {
        roost_error error;
        rst_fail(&error, ROOST_RENDERER_FAILED, "%s: %s: the renderer failed to create %u of %u", info.path,
                 batch->instances ? "instances" : single_call_of(&s->renderer, batch->look).name,
                 batch->failed_count ? batch->failed_count : batch->count, batch->count);
        rst_log(s, ROOST_LOG_ERROR, info.path, &error);
    }
    if (code != ROOST_NOT_NOW || batch->is_created)
        batch->build->serial++;
    return code == ROOST_NOT_NOW ? code : ROOST_OK;
}

/* `sign` is 1, or -1 as an unsigned number. */
static void count_in_scene(roost_streamer *s, const rst_batch *batch, uint64_t sign)
{
    s->stats.batches += (uint32_t)(sign * batch->is_created);
    if (batch->look == RST_LOOK_BUILDINGS)
        return;
    s->scene.placements[batch->outcome] += sign * (batch->count - batch->failed_count);
    s->scene.placements[RST_FAILED] += sign * batch->failed_count;
}

void rst_batch_commit(roost_streamer *s, rst_batch *batch)
{
    rst_build *build = batch->build;
    batch->next = build->batches;
    build->batches = batch;
    batch->is_counted = true;
    count_in_scene(s, batch, 1);
    if (batch->outcome == RST_MATERIALIZED && batch->look != RST_LOOK_BUILDINGS)
        s->report.instances += batch->count - batch->failed_count;
    bool is_as_prepared = !batch->is_inherited && batch->outcome == RST_MATERIALIZED && !batch->failed_count;
    for (uint32_t i = 0; build->tile->claims && !is_as_prepared && i < batch->count; i++) {
        bool has_failed = batch->failed_count && !(batch->is_created && batch->instances[i].is_made);
        rst_claim_at(build, batch->members[i])->outcome = (uint8_t)(has_failed ? RST_FAILED : batch->outcome);
    }
}

void rst_batch_hide(roost_streamer *s, rst_batch *batch)
{
    if (batch->is_counted)
        count_in_scene(s, batch, UINT64_MAX);
    single_call call = single_call_of(&s->renderer, batch->look);
    if (batch->is_created && batch->instances)
        rst_destroy_animated(&s->renderer, batch->object, batch->instances, batch->count);
    else if (batch->is_created && call.destroy)
        call.destroy(s->renderer.user, batch->object);
    batch->is_created = batch->is_counted = false;
}
