#include "scene/build/animated_instance_materializer.h"

#include <string.h>

/* A unique id stands in for the index, so that the seed does not depend on which tile draws the object. */
static uint64_t seed_of(uint64_t path_hash, const roost_identity *identity, uint32_t index)
{
    if (identity->origin == ROOST_ORIGIN_HOST)
        return rst_mix(path_hash + index);
    return rst_mix(rst_mix(path_hash + identity->id) + identity->doodad_index);
}

static uint32_t index_of(const rst_animated_slice *slice, uint32_t entry)
{
    const roost_identity *identity = &slice->info->identities[entry];
    if (slice->is_of_overlay)
        return RST_OVERLAY_NUMBER | (uint32_t)(identity->id + rst_mix(identity->doodad_index));
    return slice->listed_indices ? slice->listed_indices[slice->indices[entry]] : slice->indices[entry];
}

static roost_code instantiate(const roost_renderer *renderer, const rst_animated_slice *slice, uint32_t entry,
                              uint64_t path_hash, roost_object group, roost_object *object)
{
    const roost_batch_info *batch = slice->info;
    char name[RST_NAME_BYTES];
    roost_playback playback;
    uint32_t index = index_of(slice, entry);
    uint64_t seed = seed_of(path_hash, &batch->identities[entry], index);
    roost_instance_info info = {.tile = batch->tile,
                                .path = batch->path,
                                .name = name,
                                .asset = batch->asset,
                                .prototype = slice->imported ? *slice->imported : 0,
                                .transform = &batch->transforms[entry],
                                .identity = &batch->identities[entry],
                                .index = index,
                                .phase = (float)(seed >> 40) / (float)(1U << 24),
                                .playback = batch->asset ? &playback : NULL,
                                .appearance = batch->appearance,
                                .building = batch->building};
    rst_write_name(name, batch->path, '@', index);
    if (batch->asset)
        roost_playback_start(&playback, batch->asset->model,
                             roost_model_default_sequence(batch->asset->model), info.phase, seed);
    roost_code code = renderer->create_instance(renderer->user, group, &info, object);
    if (code == ROOST_OK && batch->asset && slice->on_playback)
        slice->on_playback(slice->user, index, &playback);
    return rst_host_answer(code);
}

rst_animated_result rst_materialize_animated(const roost_renderer *renderer, const rst_animated_slice *slice,
                                             rst_instance *instances)
{
    const roost_batch_info *info = slice->info;
    rst_animated_result result = {0};
    if (!info->tile || !(info->asset || slice->imported) || !info->transforms || !info->count)
        return result;
    if (renderer->create_group)
        result.code = rst_host_answer(renderer->create_group(renderer->user, info, &result.group));
    if (result.code != ROOST_OK)
        return (rst_animated_result){.code = result.code};

    uint64_t path_hash = rst_hash(info->path, strlen(info->path), 0);
    for (; result.handled < info->count; result.handled++) {
        rst_instance *instance = &instances[result.handled];
        instance->object = 0;
        roost_code code =
            instantiate(renderer, slice, result.handled, path_hash, result.group, &instance->object);
        result.code = code == ROOST_OK ? result.code : code;
        if (code == ROOST_NOT_NOW)
            break;
        instance->is_made = code == ROOST_OK;
        result.made += instance->is_made;
    }
    if (!result.made || (result.handled < info->count && !slice->is_divisible)) {
        rst_destroy_animated(renderer, result.group, instances, result.handled);
        return (rst_animated_result){.code = result.code};
    }
    if (renderer->attach_group)
        renderer->attach_group(renderer->user, result.group);
    return result;
}

void rst_destroy_animated(const roost_renderer *renderer, roost_object group, const rst_instance *instances,
                          uint32_t count)
{
    for (uint32_t i = 0; renderer->destroy_instance && i < count; i++)
        if (instances[i].is_made)
            renderer->destroy_instance(renderer->user, instances[i].object);
    if (renderer->create_group && renderer->destroy_group)
        renderer->destroy_group(renderer->user, group);
}
