#include "scene.h"

#include "texture.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The same as if the sampled levels lay back to back. */
static uint64_t hash_chain(const object *texture)
{
    const mip_chain *chain = texture->chain;
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    for (uint32_t i = chain->base_level; i < chain->first_level; i++)
        XXH3_64bits_update(&state, chain->finer[i].bytes, chain->finer[i].filled);
    XXH3_64bits_update(&state, texture->bytes, texture->filled);
    return XXH3_64bits_digest(&state);
}

static uint64_t hash_bytes(const audit *a, object *upload)
{
    if (!upload || upload->hash)
        return upload ? upload->hash : 0;
    if (a->has_detail_by_distance && upload->small_bytes && upload->small_bytes <= upload->filled)
        upload->hash = XXH3_64bits(upload->bytes + upload->filled - upload->small_bytes, upload->small_bytes);
    else
        upload->hash = upload->chain ? hash_chain(upload) : XXH3_64bits(upload->bytes, upload->filled);
    return upload->hash;
}

/* Its meshes and textures, in slot order. */
static uint64_t hash_asset(const audit *a, const object *drawn)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < drawn->use_count; i++) {
        uint64_t part = hash_bytes(a, audit_peek(a, drawn->uses[i]));
        hash = XXH3_64bits_withSeed(&part, sizeof part, hash);
    }
    return hash;
}

static uint64_t hash_placed(const object *holder, uint64_t asset_hash)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < holder->count; i++)
        sum += XXH3_64bits_withSeed(holder->bytes + i * sizeof(roost_transform), sizeof(roost_transform),
                                    asset_hash);
    return sum;
}

static void add_instances(scene *s, const object *holder, uint64_t asset_hash)
{
    s->hash += hash_placed(holder, asset_hash);
    s->placements.materialized += holder->count;
}

static void add_animated(audit *a, scene *s, const object *instance)
{
    const object *group = audit_peek(a, instance->uses[0]);
    if (!group || !group->is_complete) {
        audit_fault(a, OBJECT_INSTANCE, "has no attached group");
        return;
    }
    uint64_t asset_hash = hash_asset(a, group);
    if (group->emitters) {
        s->effect_instances++;
        s->emitters += group->emitters;
        s->world_hash += hash_placed(instance, asset_hash + group->emitters);
    }
    if (!group->uses[0]) {
        s->placements.empty++;
        return;
    }
    add_instances(s, instance, asset_hash);
    s->animated++;
}

static void add_absent(roost_placement_counts *counts, const object *batch)
{
    if (batch->cause == ROOST_NOT_FOUND)
        counts->missing += batch->count;
    else if (batch->cause == ROOST_OK)
        counts->empty += batch->count;
    else
        counts->failed += batch->count;
}

/* Of terrain, water, a horizon or a building: its draws, and all that they use. */
static uint64_t hash_draws(const audit *a, object *drawn)
{
    if (!drawn->hash)
        drawn->hash = XXH3_64bits_withSeed(drawn->bytes, drawn->filled, hash_asset(a, drawn));
    return drawn->hash;
}

static void add_buildings(const audit *a, scene *s, const object *batch)
{
    if (batch->building) {
        s->world_hash += hash_placed(batch, hash_draws(a, batch->building));
        s->buildings.materialized += batch->count;
        s->building_triangles += batch->count * batch->building->triangles;
    } else if (a->content & ROOST_CONTENT_BUILDINGS) {
        add_absent(&s->buildings, batch);
    }
}

static void add_ground(const audit *a, scene *s, object *ground)
{
    s->ground_hash += hash_draws(a, ground);
    if (ground->kind == OBJECT_HORIZON) {
        s->horizon_tiles++;
        return;
    }
    s->bytes.terrain += ground->size;
    if (ground->kind == OBJECT_WATER) {
        s->water_cells += ground->triangles / 2;
    } else {
        s->terrain_tiles++;
        s->terrain_triangles += ground->triangles;
    }
}

static void add_upload(renderer_bytes *bytes, const object *upload)
{
    uint64_t *other = upload->kind == OBJECT_MESH ? &bytes->meshes : &bytes->textures;
    if (upload->users)
        *(upload->is_ground ? &bytes->terrain : other) += upload->size + texture_finer_bytes(upload);
}

static void add_object(audit *a, scene *s, object *each)
{
    if (each->kind == OBJECT_BATCH)
        add_instances(s, each, hash_asset(a, each));
    else if (each->kind == OBJECT_INSTANCE)
        add_animated(a, s, each);
    else if (each->kind == OBJECT_PLACEHOLDERS)
        add_absent(&s->placements, each);
    else if (each->kind == OBJECT_BUILDINGS)
        add_buildings(a, s, each);
    else if (each->kind == OBJECT_TERRAIN || each->kind == OBJECT_WATER || each->kind == OBJECT_HORIZON)
        add_ground(a, s, each);
    else if (each->kind == OBJECT_MESH || each->kind == OBJECT_TEXTURE)
        add_upload(&s->bytes, each);
}

scene audit_scene(audit *a)
{
    scene s = {.has_detail_by_distance = a->has_detail_by_distance};
    bool has_stray_doodads = false;
    /* Textures may have changed since the last time. */
    for (uint32_t i = 0; i < a->object_count; i++)
        if (audit_slot(a, i)->kind != OBJECT_MESH)
            audit_slot(a, i)->hash = 0;
    for (uint32_t i = 0; i < a->object_count; i++) {
        object *each = audit_slot(a, i);
        add_object(a, &s, each);
        if (each->kind != OBJECT_FREE && each->is_doodad)
            has_stray_doodads |= !each->building || !each->building->count;
    }
    /* A building whose walls failed leaves its doodads standing. */
    if (has_stray_doodads && !s.buildings.failed && !s.buildings.missing)
        audit_fault(a, OBJECT_FREE, "has doodads without their building");
    s.world_hash += s.hash + s.ground_hash;
    return s;
}

bool scenes_match(const scene *one, const scene *other)
{
    scene expected = *one;
    if (one->has_detail_by_distance)
        expected.bytes.textures = other->bytes.textures;
    return memcmp(&expected, other, sizeof expected) == 0;
}

uint64_t placements_total(const roost_placement_counts *counts)
{
    return counts->materialized + counts->missing + counts->empty + counts->failed;
}
