#include "scene.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t hash_bytes(object *upload)
{
    if (upload && !upload->hash)
        upload->hash = XXH3_64bits(upload->bytes, upload->filled);
    return upload ? upload->hash : 0;
}

/* Of a batch or a group: its mesh, and its textures in slot order. */
static uint64_t hash_asset(const audit *a, const object *drawn)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < drawn->use_count; i++) {
        uint64_t part = hash_bytes(audit_peek(a, drawn->uses[i]));
        hash = XXH3_64bits_withSeed(&part, sizeof part, hash);
    }
    return hash;
}

static void add_instances(scene *s, const object *holder, uint64_t asset_hash)
{
    for (size_t i = 0; i < holder->count; i++)
        s->hash += XXH3_64bits_withSeed(holder->bytes + i * sizeof(roost_transform), sizeof(roost_transform),
                                        asset_hash);
    s->placements.materialized += holder->count;
}

static void add_animated(audit *a, scene *s, const object *instance)
{
    const object *group = audit_peek(a, instance->uses[0]);
    if (!group || !group->is_complete) {
        audit_fault(a, OBJECT_INSTANCE, "has no attached group");
        return;
    }
    add_instances(s, instance, hash_asset(a, group));
    s->animated++;
}

static void add_placeholders(scene *s, const object *placeholders)
{
    if (placeholders->cause == ROOST_NOT_FOUND)
        s->placements.missing += placeholders->count;
    else if (placeholders->cause == ROOST_OK)
        s->placements.empty += placeholders->count;
    else
        s->placements.failed += placeholders->count;
}

scene audit_scene(audit *a)
{
    scene s = {0};
    for (uint32_t i = 0; i < a->object_count; i++) {
        const object *each = audit_slot(a, i);
        if (each->kind == OBJECT_BATCH)
            add_instances(&s, each, hash_asset(a, each));
        else if (each->kind == OBJECT_INSTANCE)
            add_animated(a, &s, each);
        else if (each->kind == OBJECT_PLACEHOLDERS)
            add_placeholders(&s, each);
    }
    return s;
}

uint64_t placements_total(const roost_placement_counts *counts)
{
    return counts->materialized + counts->missing + counts->empty + counts->failed;
}
