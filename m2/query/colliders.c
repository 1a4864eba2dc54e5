/* A built index: its lifetime, and its placements by identity. */
#include "colliders.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

void rst_colliders_retain(const rst_colliders *colliders)
{
    if (colliders)
        atomic_fetch_add_explicit(&((rst_colliders *)colliders)->references, 1, memory_order_relaxed);
}

void rst_colliders_release(const rst_colliders *colliders)
{
    rst_colliders *owned = (rst_colliders *)colliders;
    if (!owned || atomic_fetch_sub_explicit(&owned->references, 1, memory_order_acq_rel) != 1)
        return;
    for (uint32_t i = 0; i < owned->shape_count; i++) {
        roost_model_release(owned->shapes[i].model);
        roost_building_release(owned->shapes[i].building);
    }
    owned->release(owned);
}

size_t rst_colliders_size(const rst_colliders *colliders)
{
    return colliders ? colliders->size : 0;
}

uint32_t *rst_placements_slot(const rst_placements *placements, const roost_identity *identity)
{
    const uint64_t key[2] = {identity->id, (uint64_t)identity->origin << 32 | identity->doodad_index};
    uint32_t at = (uint32_t)((XXH3_64bits(key, sizeof key) >> 32) * placements->slot_count >> 32);
    for (; placements->slots[at] != ROOST_NONE; at = at + 1 < placements->slot_count ? at + 1 : 0) {
        const roost_identity *other = &placements->identities[placements->slots[at]];
        if (other->id == identity->id && other->doodad_index == identity->doodad_index &&
            other->origin == identity->origin)
            break;
    }
    return &placements->slots[at];
}
