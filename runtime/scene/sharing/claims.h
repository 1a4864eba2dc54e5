/* Objects that several tiles list. A tile claims a placement when it comes to build it: the first claim owns
 * the object and draws it, and later ones stand by in a ring behind it. So a tile that is cancelled has
 * nothing to hand over but what it has drawn. Indices count within a build job. */
#ifndef RST_CLAIMS_H
#define RST_CLAIMS_H

#include "scene/build_queue.h"

typedef enum rst_role {
    RST_UNSHARED, /* in no ring */
    RST_OWNS,
    RST_STANDS_BY
} rst_role;

struct rst_claim {
    rst_link ring;
    rst_build_job *job;
    uint8_t role;
    uint8_t outcome;  /* of an owner */
    bool is_variant;  /* its id was taken, so its key covers the model and the transform too */
    bool is_gathered; /* a mark, within one step of a handover */
    bool is_changed;  /* it stands by for an object that a reload has changed */
};

static inline uint32_t rst_claim_index(const rst_claim *claim)
{
    return (uint32_t)(claim - claim->job->claims);
}

static inline rst_claim *rst_claim_behind(const rst_claim *claim)
{
    return RST_OWNER(claim->ring.next, rst_claim, ring);
}

/* Whether two claims with one id have the same model and transform. */
bool rst_claims_are_alike(const rst_claim *a, const rst_claim *b);

/* Sets a claim up as if it already owned a materialized object. Nearly all will, and the main thread then
 * never has to touch them. On the worker, and for a claim that is taken back. */
void rst_claim_prepare(rst_build_job *job, uint32_t index);

/* Claims `count` placements from `start`, and lists in `owned` those that this tile must draw. Returns how
 * many it claimed, which is fewer only when memory is refused. */
uint32_t rst_claim_slice(rst_build_job *job, uint32_t start, uint32_t count, uint32_t *owned,
                         uint32_t *owned_count);

/* Commits a created batch, and has its members' claims say what became of them. */
void rst_claims_commit(rst_batch *batch);

/* Takes a claim out of its ring. With an owner, any others in the ring are taken out too. */
void rst_claim_withdraw(rst_claim *claim);
void rst_claim_prefetch(const rst_build_job *job, uint32_t index);

const rst_claim *rst_claim_owner(const rst_claim *claim);
/* The claim of a living tile that would own the object next, or NULL. */
rst_claim *rst_claim_successor(rst_claim *owner);
void rst_claim_transfer(rst_claim *owner, rst_claim *successor);

/* Before a handover in a streamer that reloads: puts the claim that is to follow first in the ring. Changed
 * claims that will differ from that join their variants. Returns one that has none to join yet, or NULL. */
rst_claim *rst_claim_settle_changes(rst_claim *owner);
/* A step of `task`, which makes such a claim an object of its own beside the one with its id. */
void rst_claim_show_variant(rst_claim *claim, rst_task *task);
/* Whether its model and transform are claimed as a variant already. */
bool rst_claim_has_variant(const rst_claim *claim);
/* For one that stands by. Returns the variant's owner, or NULL when memory is refused. */
const rst_claim *rst_claim_again_as_variant(rst_claim *claim);

#endif
