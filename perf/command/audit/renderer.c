#include "renderer.h"

#include "texture.h"
#include "world.h"

#include <string.h>

static roost_code create_mesh(void *user, const roost_mesh_info *info, roost_object *handle)
{
    const roost_mesh *mesh = info->mesh;
    size_t vertex_bytes = (size_t)mesh->vertex_count * mesh->layout.stride;
    object *made =
        audit_create(user, OBJECT_MESH, vertex_bytes + (size_t)mesh->index_count * mesh->index_size, 0);
    if (made) {
        made->vertex_bytes = vertex_bytes;
        made->count = mesh->index_count;
    }
    world_expect_mesh(user, mesh->kind);
    return audit_hand_over(made, handle);
}

static roost_code fill_mesh(void *user, roost_object handle, const roost_mesh_slice *slice)
{
    object *mesh = audit_find(user, handle, OBJECT_MESH, AUDIT_STALE);
    if (!mesh)
        return ROOST_INVALID;
    size_t start = slice->buffer == ROOST_BUFFER_INDICES ? mesh->vertex_bytes : 0;
    return audit_fill(user, mesh, start + slice->offset, slice->bytes, slice->size, slice->is_last);
}

static uint32_t emitters_asked_for(const audit *a, const roost_asset *asset)
{
    return asset && a->content & ROOST_CONTENT_EFFECTS
               ? asset->model->particle_count + asset->model->ribbon_count
               : 0;
}

/* Batches of every kind. A group keeps no transforms, since its instances do. */
static roost_code create_placed(audit *a, object_kind kind, const roost_batch_info *info,
                                roost_object *handle)
{
    bool is_drawn = kind == OBJECT_BATCH || kind == OBJECT_GROUP;
    const roost_asset *asset = is_drawn ? info->asset : NULL;
    if (is_drawn && !asset)
        audit_fault(a, kind, "came without a model");
    if (kind != OBJECT_GROUP && emitters_asked_for(a, info->asset))
        audit_fault(a, kind, "has emitters, which need instances");
    uint32_t count = kind == OBJECT_GROUP ? 0 : info->count;
    object *made =
        audit_create(a, kind, count * sizeof(roost_transform), asset ? 1 + asset->model->texture_count : 0);
    if (!made)
        return ROOST_NO_MEMORY;
    memcpy(made->bytes, info->transforms, made->size);
    made->count = count;
    made->cause = info->cause;
    made->path = info->path;
    if (asset) {
        made->bounds = &asset->model->bounds;
        made->emitters = emitters_asked_for(a, asset);
        if (asset->mesh || !made->emitters)
            made->uses[0] = audit_use(a, asset->mesh, OBJECT_MESH);
        audit_use_all(a, made->uses + 1, asset->textures, made->use_count - 1, OBJECT_TEXTURE);
    }
    world_join_building(a, made, info);
    return audit_hand_over(made, handle);
}

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *handle)
{
    return create_placed(user, OBJECT_BATCH, info, handle);
}

static roost_code create_group(void *user, const roost_batch_info *info, roost_object *handle)
{
    return create_placed(user, OBJECT_GROUP, info, handle);
}

static roost_code create_placeholders(void *user, const roost_batch_info *info, roost_object *handle)
{
    return create_placed(user, OBJECT_PLACEHOLDERS, info, handle);
}

static roost_code create_buildings(void *user, const roost_batch_info *info, roost_object *handle)
{
    return create_placed(user, OBJECT_BUILDINGS, info, handle);
}

/* A node: its transform, then its playback. */
static roost_code create_instance(void *user, roost_object group_handle, const roost_instance_info *info,
                                  roost_object *handle)
{
    object *group = audit_find(user, group_handle, OBJECT_GROUP, AUDIT_STALE);
    if (!group)
        return ROOST_INVALID;
    if (group->is_complete)
        audit_fault(user, OBJECT_GROUP, "grew after it was attached");
    object *made = audit_create(user, OBJECT_INSTANCE, sizeof(roost_transform) + sizeof(roost_playback), 1);
    if (!made)
        return ROOST_NO_MEMORY;
    memcpy(made->bytes, info->transform, sizeof(roost_transform));
    if (info->playback)
        memcpy(made->bytes + sizeof(roost_transform), info->playback, sizeof(roost_playback));
    made->count = 1;
    made->uses[0] = group_handle;
    group->users++;
    return audit_hand_over(made, handle);
}

static void attach_group(void *user, roost_object handle)
{
    object *group = audit_find(user, handle, OBJECT_GROUP, AUDIT_STALE);
    if (!group)
        return;
    if (group->is_complete || !group->users)
        audit_fault(user, OBJECT_GROUP, "was attached twice, or empty");
    group->is_complete = true;
}

static roost_code update_placed(audit *a, roost_object handle, object_kind kind,
                                const roost_update_info *update)
{
    object *batch = audit_find(a, handle, kind, AUDIT_STALE);
    for (uint32_t i = 0; batch && i < update->count; i++) {
        object *holder =
            kind == OBJECT_GROUP ? audit_find(a, update->instances[i], OBJECT_INSTANCE, AUDIT_STALE) : batch;
        uint32_t index = kind == OBJECT_GROUP ? 0 : update->indices[i];
        if (holder && index < holder->count && (holder == batch || holder->uses[0] == handle))
            memcpy(holder->bytes + index * sizeof(roost_transform), &update->transforms[i],
                   sizeof(roost_transform));
        else if (holder)
            audit_fault(a, kind, "was told to move what is not its member");
    }
    return batch ? ROOST_OK : ROOST_INVALID;
}

#define UPDATER(name, kind)                                                                                  \
    static roost_code name(void *user, roost_object handle, const roost_update_info *update)                 \
    {                                                                                                        \
        return update_placed(user, handle, kind, update);                                                    \
    }

UPDATER(update_batch, OBJECT_BATCH)
UPDATER(update_group, OBJECT_GROUP)
UPDATER(update_placeholders, OBJECT_PLACEHOLDERS)
UPDATER(update_buildings, OBJECT_BUILDINGS)

#define DESTROYER(name, kind)                                                                                \
    static void name(void *user, roost_object handle)                                                        \
    {                                                                                                        \
        world_destroy(user, handle, kind);                                                                   \
    }

DESTROYER(destroy_mesh, OBJECT_MESH)
DESTROYER(destroy_batch, OBJECT_BATCH)
DESTROYER(destroy_group, OBJECT_GROUP)
DESTROYER(destroy_instance, OBJECT_INSTANCE)
DESTROYER(destroy_placeholders, OBJECT_PLACEHOLDERS)
DESTROYER(destroy_buildings, OBJECT_BUILDINGS)
DESTROYER(destroy_terrain, OBJECT_TERRAIN)
DESTROYER(destroy_water, OBJECT_WATER)
DESTROYER(destroy_horizon, OBJECT_HORIZON)

roost_renderer audit_renderer(audit *a)
{
    return (roost_renderer){
        .size = sizeof(roost_renderer),
        .user = a,
        .create_mesh = create_mesh,
        .fill_mesh = fill_mesh,
        .destroy_mesh = destroy_mesh,
        .create_texture = texture_create,
        .fill_texture = texture_fill,
        .destroy_texture = texture_destroy,
        .create_batch = create_batch,
        .destroy_batch = destroy_batch,
        .create_group = create_group,
        .create_instance = create_instance,
        .attach_group = attach_group,
        .destroy_instance = destroy_instance,
        .destroy_group = destroy_group,
        .create_placeholders = create_placeholders,
        .destroy_placeholders = destroy_placeholders,
        .create_buildings = create_buildings,
        .destroy_buildings = destroy_buildings,
        .create_terrain = world_create_terrain,
        .destroy_terrain = destroy_terrain,
        .create_water = world_create_water,
        .destroy_water = destroy_water,
        .create_horizon = world_create_horizon,
        .destroy_horizon = destroy_horizon,
        .swap_textures = a->swaps_textures ? texture_swap : NULL,
        .set_base_level = a->swaps_textures ? NULL : texture_set_base_level,
        .update_batch = a->replaces_batches ? NULL : update_batch,
        .update_group = a->replaces_batches ? NULL : update_group,
        .update_placeholders = a->replaces_batches ? NULL : update_placeholders,
        .update_buildings = a->replaces_batches ? NULL : update_buildings,
    };
}
