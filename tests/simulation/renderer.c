/* A renderer that takes time, refuses and fails as the seed says, and audits what it is given. */
#include "simulation.h"

#include <stdlib.h>
#include <string.h>

object *object_make(simulation *sim, object_kind kind, uint32_t member_count)
{
    object *made = calloc(1, sizeof *made + member_count * sizeof *made->members);
    CHECK(sim, made && (!sim->is_destroying || kind == PROTOTYPE));
    CHECK(sim, !member_count || (made->transforms = calloc(member_count, sizeof *made->transforms)));
    made->older = sim->newest;
    made->kind = kind;
    made->is_live = true;
    made->made_in_frame = sim->frame;
    sim->newest = made;
    note(sim, kind);
    return made;
}

object *object_of(simulation *sim, roost_object handle, object_kind kind)
{
    object *found = (object *)(uintptr_t)handle;
    CHECK(sim, found && found->kind == kind && found->is_live);
    return found;
}

static void count_members(simulation *sim, const object *batch, uint32_t sign)
{
    for (uint32_t i = 0; i < batch->member_count; i++)
        sim->shown[batch->members[i]] += sign;
    sim->counts[batch->shown_as] += (uint64_t)(int32_t)sign * batch->member_count;
}

void object_destroy(simulation *sim, roost_object handle, object_kind kind)
{
    object *found = object_of(sim, handle, kind);
    CHECK(sim, found->users == 0);
    found->is_live = false;
    for (uint32_t i = 0; i < found->used_count; i++)
        found->used[i]->users--;
    count_members(sim, found, UINT32_MAX);
    if (found->counter)
        --*found->counter;
    sim->undone_creates += found->member_count && found->made_in_frame == sim->frame;
    sim->now_ns += roll(sim, 20000);
    note(sim, kind + 100);
    maybe_call_back(sim);
}

roost_code renderer_answer(simulation *sim, bool counts_as_create)
{
    sim->now_ns += happens(sim, 10) ? 3000000 : roll(sim, 100000);
    maybe_call_back(sim);
    if (happens(sim, sim->faults.not_now) || (sim->is_stingy && counts_as_create && sim->creates_in_frame++))
        return ROOST_NOT_NOW;
    return happens(sim, sim->faults.renderer_failure) ? ROOST_NO_MEMORY : ROOST_OK;
}

static void count_upload(simulation *sim, const void *bytes, uint32_t size)
{
    note(sim, ((const uint8_t *)bytes)[0] + ((const uint8_t *)bytes)[size - 1] + (uint64_t)size);
    sim->uploaded_in_frame += size;
    sim->uploads_in_frame++;
}

static roost_code create_buffer(simulation *sim, object_kind kind, const void *bytes, uint32_t size,
                                roost_object *handle)
{
    roost_code code = renderer_answer(sim, true);
    if (code != ROOST_OK)
        return code;
    object *made = object_make(sim, kind, 0);
    made->size = size;
    made->is_complete = !sim->is_sliced;
    if (made->is_complete)
        count_upload(sim, bytes, size);
    *handle = (uintptr_t)made;
    return ROOST_OK;
}

static roost_code create_mesh(void *user, const roost_mesh_info *info, roost_object *mesh)
{
    uint32_t size = info->mesh->vertex_count * info->mesh->layout.stride +
                    info->mesh->index_count * info->mesh->index_size;
    roost_code code = create_buffer(user, MESH, info->mesh->vertex_data, size, mesh);
    uint32_t sample = info->mesh->vertex_count < 64 ? info->mesh->vertex_count : 64;
    if (code == ROOST_OK)
        object_of(user, *mesh, MESH)->content =
            rst_hash(info->mesh->vertex_data, (size_t)sample * info->mesh->layout.stride, size);
    return code;
}

static roost_code create_texture(void *user, const roost_texture_info *info, roost_object *texture)
{
    roost_code code = create_buffer(user, TEXTURE, info->texture->bytes, info->texture->size, texture);
    object *made = code ? NULL : object_of(user, *texture, TEXTURE);
    if (made) {
        made->base_level = made->finest_filled = info->texture->first_level;
        /* The two editions of a texture differ in size. */
        made->content = rst_hash(info->path, strlen(info->path), info->texture->full_width);
    }
    return code;
}

static roost_code fill(simulation *sim, object *buffer, const void *bytes, uint32_t size, bool is_last)
{
    CHECK(sim, size && buffer->filled + size <= buffer->size &&
                   is_last == (buffer->filled + size == buffer->size));
    roost_code code = renderer_answer(sim, false);
    if (code == ROOST_OK) {
        buffer->filled += size;
        buffer->is_complete = is_last;
        count_upload(sim, bytes, size);
    }
    return code;
}

static roost_code fill_mesh(void *user, roost_object mesh, const roost_mesh_slice *slice)
{
    return fill(user, object_of(user, mesh, MESH), slice->bytes, slice->size, slice->is_last);
}

static roost_code fill_texture(void *user, roost_object texture, const roost_texture_slice *slice)
{
    object *found = object_of(user, texture, TEXTURE);
    if (!found->is_complete) {
        CHECK(user, slice->offset == found->filled);
        return fill(user, found, slice->bytes, slice->size, slice->is_last);
    }
    CHECK(user,
          ((simulation *)user)->has_base_levels && slice->first_level + slice->level < found->base_level);
    roost_code code = renderer_answer(user, false);
    if (code == ROOST_OK)
        count_upload(user, slice->bytes, slice->size);
    if (code == ROOST_OK && slice->is_last)
        found->finest_filled = slice->first_level;
    return code;
}

static void swap_textures(void *user, roost_object texture, roost_object replacement)
{
    const object *other = object_of(user, replacement, TEXTURE);
    object *kept = object_of(user, texture, TEXTURE);
    CHECK(user, other->is_complete && !other->users);
    CHECK(user, other->base_level != kept->base_level || ((simulation *)user)->reloads);
    kept->base_level = kept->finest_filled = other->base_level;
    kept->content = other->content;
    maybe_call_back(user);
}

static void set_base_level(void *user, roost_object texture, uint32_t level)
{
    object *found = object_of(user, texture, TEXTURE);
    CHECK(user, level >= found->finest_filled);
    found->base_level = found->finest_filled = level;
    maybe_call_back(user);
}

void object_use(simulation *sim, object *user, roost_object handle, object_kind kind)
{
    object *used = object_of(sim, handle, kind);
    CHECK(sim, (used->is_complete || kind == GROUP) && user->used_count < GEN_COUNT(user->used));
    user->used[user->used_count++] = used;
    used->users++;
}

static void use_asset(simulation *sim, object *user, const roost_asset *asset)
{
    if (asset->model->triangle_count)
        object_use(sim, user, asset->mesh, MESH);
    for (uint32_t i = 0; i < asset->model->texture_count; i++) {
        if (asset->textures[i])
            object_use(sim, user, asset->textures[i], TEXTURE);
        CHECK(sim, asset->textures[i] || !sim->is_fresh ||
                       !world_texture_is_sound(asset->model->textures[i].path));
    }
}

/* Such a model comes only as instances. */
static bool has_effects(const simulation *sim, const roost_asset *asset)
{
    return sim->content & ROOST_CONTENT_EFFECTS && asset &&
           asset->model->particle_count + asset->model->ribbon_count > 0;
}

static object *show(simulation *sim, object_kind kind, verdict shown_as, const roost_batch_info *info)
{
    object *made = object_make(sim, kind, info->count);
    made->shown_as = shown_as;
    made->tile = *info->tile;
    made->model = model_at_path(info->path);
    made->content = rst_hash(info->path, strlen(info->path), shown_as);
    made->is_provided = strcmp(info->path, "imported.m2") == 0 || strcmp(info->path, "flag.m2") == 0;
    for (uint32_t i = 0; i < info->count; i++) {
        uint32_t number = world_object_number(&info->identities[i], &info->transforms[i]);
        CHECK(sim, number < WORLD_OBJECTS);
        /* An edit may give these another model. */
        bool is_free =
            (sim->is_editable || sim->is_comparison) && number < WORLD_FIRST_INSIDE && shown_as != BUILDING;
        uint32_t model = is_free ? made->model : sim->world->model_of[number];
        CHECK(sim, shown_as == BUILDING || strcmp(info->path, world_models[model]) == 0 ||
                       (sim->has_saved &&
                        strcmp(info->path, world_models[sim->world->revision->model_of[number]]) == 0));
        CHECK(sim, shown_as == world_model_verdict(model) || (shown_as == FAILED && !sim->is_fresh) ||
                       sim->has_saved);
        made->transforms[i] = info->transforms[i];
        sim->last_holders[number] = made;
        if (!sim->identities[number].id)
            sim->identities[number] = info->identities[i];
        made->members[made->member_count++] = (uint16_t)number;
        note(sim, number);
    }
    count_members(sim, made, 1);
    return made;
}

/* A building's doodads use its groups too, since they must wait for those. */
static void use_building(simulation *sim, object *user, const roost_batch_info *info)
{
    const roost_building_asset *asset = info->building;
    bool is_of_inn =
        info->identities[0].origin == ROOST_ORIGIN_BUILDING_DOODAD || strcmp(info->path, "inn.wmo") == 0;
    bool is_due = is_of_inn && sim->content & ROOST_CONTENT_BUILDINGS;
    CHECK(sim, asset ? is_due : !is_due || !sim->is_fresh);
    for (uint32_t i = 0; asset && i < asset->building->group_count; i++) {
        CHECK(sim, i == WORLD_CUT_GROUP ? !asset->meshes[i] || sim->has_saved
                                        : asset->meshes[i] || !sim->is_fresh);
        if (asset->meshes[i])
            object_use(sim, user, asset->meshes[i], MESH);
        if (asset->liquids[i])
            object_use(sim, user, asset->liquids[i]->mesh, MESH);
    }
}

static roost_code create_placed(simulation *sim, object_kind kind, verdict shown_as,
                                const roost_batch_info *info, roost_object *handle)
{
    CHECK(sim, info->count >= 1 && info->tile->id && info->bounds.min[0] <= info->bounds.max[0]);
    CHECK(sim, kind == GROUP || !has_effects(sim, info->asset));
    roost_code code = renderer_answer(sim, true);
    if (code != ROOST_OK)
        return code;
    object *made = kind == GROUP ? object_make(sim, GROUP, 0) : show(sim, kind, shown_as, info);
    made->is_complete = kind != GROUP;
    made->tile = *info->tile;
    if (info->asset)
        made->box = info->asset->model->bounds;
    CHECK(sim, kind != BATCH || info->asset);
    if (kind == BATCH)
        use_asset(sim, made, info->asset);
    use_building(sim, made, info);
    *handle = (uintptr_t)made;
    return ROOST_OK;
}

static roost_code create_batch(void *user, const roost_batch_info *info, roost_object *batch)
{
    return create_placed(user, BATCH, SHOWN, info, batch);
}

static roost_code create_group(void *user, const roost_batch_info *info, roost_object *group)
{
    return create_placed(user, GROUP, SHOWN, info, group);
}

static roost_code create_buildings(void *user, const roost_batch_info *info, roost_object *buildings)
{
    return create_placed(user, BUILDINGS_BATCH, BUILDING, info, buildings);
}

static roost_code create_placeholders(void *user, const roost_batch_info *info, roost_object *placeholders)
{
    verdict shown_as = info->cause == ROOST_NOT_FOUND ? MISSING : FAILED;
    return create_placed(user, PLACEHOLDERS, info->cause == ROOST_OK ? EMPTY : shown_as, info, placeholders);
}

static roost_code create_instance(void *user, roost_object group, const roost_instance_info *info,
                                  roost_object *instance)
{
    simulation *sim = user;
    CHECK(sim, !object_of(sim, group, GROUP)->is_complete && info->phase >= 0 && info->phase < 1);
    roost_code code = renderer_answer(sim, false);
    if (code != ROOST_OK)
        return code;
    roost_batch_info one = {.tile = info->tile,
                            .path = info->path,
                            .transforms = info->transform,
                            .identities = info->identity,
                            .count = 1};
    bool is_empty = info->asset && !info->asset->mesh;
    CHECK(sim, has_effects(sim, info->asset) || (!is_empty && !info->asset != !info->prototype));
    object *made = show(sim, INSTANCE, is_empty && !info->prototype ? EMPTY : SHOWN, &one);
    object_use(sim, made, group, GROUP);
    one.building = info->building;
    use_building(sim, made, &one);
    if (info->asset)
        use_asset(sim, made, info->asset);
    if (info->prototype)
        object_use(sim, made, info->prototype, PROTOTYPE);
    *instance = (uintptr_t)made;
    return ROOST_OK;
}

static void attach_group(void *user, roost_object group)
{
    object *found = object_of(user, group, GROUP);
    CHECK(user, found->users > 0 && !found->is_complete);
    found->is_complete = true;
}

DESTROYER(destroy_mesh, MESH)
DESTROYER(destroy_texture, TEXTURE)
DESTROYER(destroy_batch, BATCH)
DESTROYER(destroy_group, GROUP)
DESTROYER(destroy_instance, INSTANCE)
DESTROYER(destroy_placeholders, PLACEHOLDERS)
DESTROYER(destroy_buildings, BUILDINGS_BATCH)

static roost_object stage(void *user, const char *path, const roost_mesh *mesh, const roost_texture *texture)
{
    simulation *sim = user;
    CHECK(sim, *path && !mesh != !texture);
    if (happens(sim, 300))
        return 0;
    atomic_fetch_add_explicit(&sim->staged, 1, memory_order_relaxed);
    return (uintptr_t)malloc(1);
}

static void unstage(void *user, roost_object staged)
{
    simulation *sim = user;
    CHECK(sim, atomic_fetch_sub_explicit(&sim->staged, 1, memory_order_relaxed) > 0);
    free((void *)(uintptr_t)staged);
    maybe_call_back(sim);
}

roost_renderer simulated_renderer(simulation *sim)
{
    roost_renderer renderer = {.size = sizeof(roost_renderer),
                               .user = sim,
                               .create_mesh = create_mesh,
                               .fill_mesh = sim->is_sliced ? fill_mesh : NULL,
                               .destroy_mesh = destroy_mesh,
                               .create_texture = create_texture,
                               .fill_texture = sim->is_sliced ? fill_texture : NULL,
                               .destroy_texture = destroy_texture,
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
                               .stage = stage,
                               .unstage = unstage,
                               .swap_textures = sim->can_swap || !sim->reloads ? swap_textures : NULL,
                               .set_base_level = sim->has_base_levels ? set_base_level : NULL};
    add_ground_callbacks(&renderer);
    add_update_callbacks(sim, &renderer);
    return renderer;
}
