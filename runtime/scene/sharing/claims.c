#include "scene/sharing/claims.h"

#include <string.h>

/* Each claim is a cache miss in the table, so several are kept under way. */
#define LOOK_AHEAD 8U

static const roost_identity *identity_at(const rst_build_job *job, uint32_t index)
{
    return &job->tile->grouping->identities[job->group->first + index];
}

static const roost_transform *transform_at(const rst_build_job *job, uint32_t index)
{
    return &job->tile->grouping->transforms[job->group->first + index];
}

static uint64_t id_key(const rst_build_job *job, uint32_t index)
{
    const roost_identity *identity = identity_at(job, index);
    uint64_t kind = (uint64_t)identity->doodad_index << 8 | identity->origin;
    return rst_mix(rst_mix(job->tile->map_key ^ identity->id) + kind) | 1;
}

static uint64_t variant_key(const rst_build_job *job, uint32_t index)
{
    uint64_t key = rst_hash(job->group->path, strlen(job->group->path), id_key(job, index));
    return rst_hash(transform_at(job, index), sizeof(roost_transform), key) | 1;
}

static uint64_t *key_of(const rst_claim *claim)
{
    const rst_tile *tile = claim->job->tile;
    return &tile->claim_keys[claim - tile->claims];
}

void rst_claim_prepare(rst_build_job *job, uint32_t index)
{
    rst_claim *claim = &job->claims[index];
    bool is_shared = identity_at(job, index)->origin != ROOST_ORIGIN_HOST;
    *claim =
        (rst_claim){.job = job, .role = is_shared ? RST_OWNS : RST_UNSHARED, .outcome = RST_MATERIALIZED};
    rst_list_init(&claim->ring);
    *key_of(claim) = is_shared ? id_key(job, index) : 0;
}

static bool is_same_object(const rst_claim *owner, const rst_build_job *job, uint32_t index)
{
    return rst_are_same_transform(transform_at(owner->job, rst_claim_index(owner)),
                                  transform_at(job, index)) &&
           strcmp(owner->job->group->path, job->group->path) == 0;
}

bool rst_claims_are_alike(const rst_claim *a, const rst_claim *b)
{
    return is_same_object(a, b->job, rst_claim_index(b));
}

bool rst_claim_has_variant(const rst_claim *claim)
{
    const rst_scene *scene = claim->job->scene;
    return scene->variant_count &&
           rst_table_find(&scene->shared, variant_key(claim->job, rst_claim_index(claim)));
}

void rst_claim_prefetch(const rst_build_job *job, uint32_t index)
{
    rst_table_prefetch(&job->scene->shared, job->tile->claim_keys[job->group->first + index]);
}

static rst_claim *claim_as_variant(rst_claim *claim, uint32_t index)
{
    rst_scene *scene = claim->job->scene;
    claim->is_variant = true;
    *key_of(claim) = variant_key(claim->job, index);
    rst_claim *owner = rst_table_add(scene->base, &scene->shared, *key_of(claim), claim);
    scene->variant_count += owner == claim;
    return owner;
}

/* A tile that was released may still be there when it is loaded again from a newer file. */
static bool is_on_its_way_out(const rst_tile *tile)
{
    return rst_has_reloads(tile->resource.resources) && !tile->resource.borrows &&
           (rst_tile_is_outgoing(tile) || rst_resource_is_dying(&tile->resource));
}

static void stand_by(rst_claim *claim, rst_claim *owner)
{
    claim->role = RST_STANDS_BY;
    rst_list_append(&owner->ring, &claim->ring);
    claim->job->standby_count++;
}

/* Returns the claim that owns the object, or NULL when memory is refused. */
static rst_claim *claim_one(rst_build_job *job, uint32_t index, uint64_t key)
{
    rst_scene *scene = job->scene;
    rst_claim *claim = &job->claims[index];
    /* A variant may have outlived the object that took its id. */
    bool is_variant = scene->variant_count && rst_table_find(&scene->shared, variant_key(job, index));
    rst_claim *owner = is_variant ? NULL : rst_table_add(scene->base, &scene->shared, key, claim);
    bool differs = owner && owner != claim && !is_same_object(owner, job, index);
    if (differs && is_on_its_way_out(owner->job->tile))
        claim->is_changed = true;
    else if (is_variant || differs)
        owner = claim_as_variant(claim, index);
    if (!owner)
        rst_claim_prepare(job, index);
    else if (owner != claim)
        stand_by(claim, owner);
    return owner;
}

uint32_t rst_claim_slice(rst_build_job *job, uint32_t start, uint32_t count, uint32_t *owned,
                         uint32_t *owned_count)
{
    const rst_claim *claims = job->claims;
    const uint64_t *keys = claims ? &job->tile->claim_keys[job->group->first] : NULL;
    /* It looks past the slice, for the tile's next job usually has the next step. */
    uint32_t horizon = claims ? job->tile->grouping->placement_count - job->group->first : 0;
    uint32_t index = start;
    uint32_t kept = 0;
    for (uint32_t ahead = start; index < start + count; index++) {
        for (; ahead < horizon && ahead <= index + LOOK_AHEAD; ahead++) {
            rst_table_prefetch(&job->scene->shared, keys[ahead]);
            rst_prefetch(transform_at(job, ahead));
        }
        bool is_shared = keys && keys[index];
        const rst_claim *owner = is_shared ? claim_one(job, index, keys[index]) : NULL;
        if (is_shared && !owner)
            break;
        owned[kept] = index;
        kept += !is_shared || owner == &claims[index];
    }
    *owned_count = kept;
    return index - start;
}

void rst_claims_commit(rst_batch *batch)
{
    rst_claim *claims = batch->job->claims;
    rst_outcome outcome = batch->plan.outcome;
    rst_batch_commit(batch);
    bool is_as_prepared = !batch->is_handed_over && outcome == RST_MATERIALIZED && !batch->failed_count;
    for (uint32_t i = 0; claims && !is_as_prepared && i < batch->count; i++) {
        bool has_failed = batch->failed_count && i < rst_batch_shown_count(batch) &&
                          !(batch->is_created && batch->instances[i].is_made);
        claims[batch->members[i]].outcome = (uint8_t)(has_failed ? RST_FAILED : outcome);
    }
}

static void leave_ring(rst_claim *claim)
{
    claim->job->standby_count -= claim->role == RST_STANDS_BY;
    claim->role = RST_UNSHARED;
    rst_link_remove(&claim->ring);
}

void rst_claim_withdraw(rst_claim *claim)
{
    if (claim->role == RST_UNSHARED)
        return;
    if (claim->role == RST_OWNS) {
        while (rst_claim_behind(claim) != claim)
            leave_ring(rst_claim_behind(claim));
        rst_table_remove(&claim->job->scene->shared, *key_of(claim));
        claim->job->scene->variant_count -= claim->is_variant;
    }
    leave_ring(claim);
}

const rst_claim *rst_claim_again_as_variant(rst_claim *claim)
{
    leave_ring(claim);
    rst_claim_prepare(claim->job, rst_claim_index(claim));
    rst_claim *owner = claim_as_variant(claim, rst_claim_index(claim));
    if (!owner)
        claim->role = RST_UNSHARED;
    else if (owner != claim)
        stand_by(claim, owner);
    return owner;
}

const rst_claim *rst_claim_owner(const rst_claim *claim)
{
    return *rst_table_find(&claim->job->scene->shared, *key_of(claim));
}

rst_claim *rst_claim_successor(rst_claim *owner)
{
    while (owner->role == RST_OWNS && rst_claim_behind(owner) != owner) {
        if (!owner->job->scene->base->is_closing &&
            !rst_resource_is_dying(&rst_claim_behind(owner)->job->tile->resource))
            return rst_claim_behind(owner);
        leave_ring(rst_claim_behind(owner));
    }
    return NULL;
}

void rst_claim_transfer(rst_claim *owner, rst_claim *successor)
{
    *rst_table_find(&owner->job->scene->shared, *key_of(owner)) = successor;
    leave_ring(owner);
    successor->job->standby_count--;
    successor->role = RST_OWNS;
    /* All that are left behind a changed one are like it. */
    for (rst_claim *each = successor; each->is_changed; each = rst_claim_behind(each))
        each->is_changed = false;
}
