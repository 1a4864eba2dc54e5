/* Objects that several tiles list. A tile claims a placement when it comes to show it: the first claim
 * draws the object, and later ones stand by in a ring behind it. So a tile that is cancelled has nothing
 * to pass on but what it has drawn. Indices count within a build job. */
#ifndef RST_SHARING_H
#define RST_SHARING_H

#include "scene/tile.h"

typedef enum rst_role {
    RST_UNSHARED, /* in no ring */
    RST_DRAWS,
    RST_STANDS_BY
} rst_role;

struct rst_claim {
    rst_link ring;
    rst_build *build;
    uint8_t role;
    uint8_t outcome;  /* of one that draws */
    bool is_variant;  /* its id was taken, so its key covers the model and the transform too */
    bool is_gathered; /* a mark, within one step of a handover */
};

static inline rst_claim *rst_claim_at(const rst_build *build, uint32_t index)
{
    return build->tile->claims ? &build->tile->claims[build->group->first + index] : NULL;
}

static inline uint32_t rst_claim_index(const rst_claim *claim)
{
    return (uint32_t)(claim - claim->build->tile->claims) - claim->build->group->first;
}

/* Sets a claim up as if it already drew a materialized object. Nearly all will, and the main thread then
 * never has to touch them. On the worker, and for a claim that is taken back. */
void rst_claim_prepare(rst_build *build, uint32_t index);

/* Claims `count` placements from `start`, and lists in `drawn` those that this tile must draw. Returns how
 * many it claimed, which is fewer only when memory is refused. */
uint32_t rst_claim_slice(roost_streamer *s, rst_build *build, uint32_t start, uint32_t count, uint32_t *drawn,
                         uint32_t *drawn_count);

/* Takes a claim out of its ring. If it draws, any others in the ring are taken out too. */
void rst_claim_withdraw(roost_streamer *s, rst_claim *claim);
void rst_claim_prefetch(const roost_streamer *s, const rst_build *build, uint32_t index);

const rst_claim *rst_claim_drawer(const roost_streamer *s, const rst_claim *claim);
/* The claim of a living tile that would carry a drawn object on, or NULL. */
rst_claim *rst_claim_heir(roost_streamer *s, rst_claim *drawer);
void rst_claim_pass_on(roost_streamer *s, rst_claim *drawer, rst_claim *heir);

#endif
