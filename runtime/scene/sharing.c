#include "scene/sharing.h"

#include "core/streamer.h"

#include <string.h>

/* Each claim is a cache miss in the table, so several are kept under way. */
#define LOOK_AHEAD 8U

static const roost_identity *identity_at(const rst_build *build, uint32_t index)
{
    return &build->tile->grouping->identities[build->group->first + index];
}

static const roost_transform *transform_at(const rst_build *build, uint32_t index)
{
    return &build->tile->grouping->transforms[build->group->first + index];
}

static uint64_t id_key(const rst_build *build, uint32_t index)
{
    const roost_identity *identity = identity_at(build, index);
    uint64_t kind = (uint64_t)identity->doodad_index << 8 | identity->origin;
    return rst_mix(rst_mix(build->tile->map_key ^ identity->id) + kind) | 1;
}

static uint64_t variant_key(const rst_build *build, uint32_t index)
{
    uint64_t key = rst_hash(build->group->path, strlen(build->group->path), id_key(build, index));
    return rst_hash(transform_at(build, index), sizeof(roost_transform), key) | 1;
}

static uint64_t *key_of(const rst_claim *claim)
{
    const rst_tile *tile = claim->build->tile;
    return &tile->keys[claim - tile->claims];
}

void rst_claim_prepare(rst_build *build, uint32_t index)
{
    rst_claim *claim = rst_claim_at(build, index);
    bool is_shared = identity_at(build, index)->origin != ROOST_ORIGIN_HOST;
    *claim = (rst_claim){
        .build = build, .role = is_shared ? RST_DRAWS : RST_UNSHARED, .outcome = RST_MATERIALIZED};
    rst_list_init(&claim->ring);
    *key_of(claim) = is_shared ? id_key(build, index) : 0;
}

static bool is_same_object(const rst_claim *drawer, const rst_build *build, uint32_t index)
{
    const float *a = transform_at(drawer->build, rst_claim_index(drawer))->m;
    const float *b = transform_at(build, index)->m;
    bool is_same = true;
    for (unsigned i = 0; i < 12; i++)
        is_same &= a[i] == b[i];
    return is_same && strcmp(drawer->build->group->path, build->group->path) == 0;
}

void rst_claim_prefetch(const roost_streamer *s, const rst_build *build, uint32_t index)
{
    rst_table_prefetch(&s->scene.shared, build->tile->keys[build->group->first + index]);
}

static rst_claim *claim_as_variant(roost_streamer *s, rst_claim *claim, uint32_t index)
{
    claim->is_variant = true;
    *key_of(claim) = variant_key(claim->build, index);
    rst_claim *drawer = rst_table_add(s, &s->scene.shared, *key_of(claim), claim);
    s->scene.variant_count += drawer == claim;
    return drawer;
}

/* Returns the claim that draws the object, or NULL when memory is refused. */
static rst_claim *claim_one(roost_streamer *s, rst_build *build, uint32_t index, uint64_t key)
{
    rst_scene *scene = &s->scene;
    rst_claim *claim = rst_claim_at(build, index);
    /* A variant may have outlived the object that took its id. */
    bool is_variant = scene->variant_count && rst_table_find(&scene->shared, variant_key(build, index));
    rst_claim *drawer = is_variant ? NULL : rst_table_add(s, &scene->shared, key, claim);
    if (is_variant || (drawer && drawer != claim && !is_same_object(drawer, build, index)))
        drawer = claim_as_variant(s, claim, index);
    if (!drawer) {
        rst_claim_prepare(build, index);
    } else if (drawer != claim) {
        claim->role = RST_STANDS_BY;
        rst_list_append(&drawer->ring, &claim->ring);
        build->standby_count++;
    }
    return drawer;
}

uint32_t rst_claim_slice(roost_streamer *s, rst_build *build, uint32_t start, uint32_t count, uint32_t *drawn,
                         uint32_t *drawn_count)
{
    const rst_claim *claims = rst_claim_at(build, 0);
    const uint64_t *keys = claims ? &build->tile->keys[build->group->first] : NULL;
    /* It looks past the slice, for the tile's next job usually has the next step. */
    uint32_t horizon = claims ? build->tile->grouping->placement_count - build->group->first : 0;
    uint32_t index = start;
    uint32_t kept = 0;
    for (uint32_t ahead = start; index < start + count; index++) {
        for (; ahead < horizon && ahead <= index + LOOK_AHEAD; ahead++) {
            rst_table_prefetch(&s->scene.shared, keys[ahead]);
            __builtin_prefetch(transform_at(build, ahead));
        }
        bool is_shared = keys && keys[index];
        const rst_claim *drawer = is_shared ? claim_one(s, build, index, keys[index]) : NULL;
        if (is_shared && !drawer)
            break;
        drawn[kept] = index;
        kept += !is_shared || drawer == &claims[index];
    }
    *drawn_count = kept;
    return index - start;
}

static rst_claim *behind(const rst_claim *claim)
{
    return RST_OWNER(claim->ring.next, rst_claim, ring);
}

static void leave_ring(rst_claim *claim)
{
    claim->build->standby_count -= claim->role == RST_STANDS_BY;
    claim->role = RST_UNSHARED;
    rst_link_remove(&claim->ring);
}

void rst_claim_withdraw(roost_streamer *s, rst_claim *claim)
{
    if (claim->role == RST_UNSHARED)
        return;
    if (claim->role == RST_DRAWS) {
        while (behind(claim) != claim)
            leave_ring(behind(claim));
        rst_table_remove(&s->scene.shared, *key_of(claim));
        s->scene.variant_count -= claim->is_variant;
    }
    leave_ring(claim);
}

const rst_claim *rst_claim_drawer(const roost_streamer *s, const rst_claim *claim)
{
    return *rst_table_find(&s->scene.shared, *key_of(claim));
}

rst_claim *rst_claim_heir(roost_streamer *s, rst_claim *drawer)
{
    while (drawer->role == RST_DRAWS && behind(drawer) != drawer) {
        if (!s->is_closing && !rst_resource_is_dying(&behind(drawer)->build->tile->resource))
            return behind(drawer);
        leave_ring(behind(drawer));
    }
    return NULL;
}

void rst_claim_pass_on(roost_streamer *s, rst_claim *drawer, rst_claim *heir)
{
    *rst_table_find(&s->scene.shared, *key_of(drawer)) = heir;
    leave_ring(drawer);
    heir->build->standby_count--;
    heir->role = RST_DRAWS;
}
