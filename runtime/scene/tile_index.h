/* A tile's placements by identity, and as edits leave them. Only an `editable` streamer has these. A worker
 * makes the index in one block, and from then on it is the main thread's. The grouping never changes. */
#ifndef RST_TILE_INDEX_H
#define RST_TILE_INDEX_H

#include "scene/tile.h"

#define RST_NO_PLACEMENT UINT32_MAX
#define RST_MOST_NAMESAKES 8U /* occurrences with one key that a tile's index holds */

/* One placement. A hidden one keeps its claim and its place in a batch, but the renderer is not given it. */
typedef struct rst_placement_state {
    roost_transform transform;
    struct rst_batch *batch; /* NULL until it is built, and while another tile draws it */
    uint32_t position;       /* among that batch's members */
    uint32_t occurrence;
    uint32_t next_stale;
    bool is_hidden;
    bool is_stale; /* queries have yet to hear of a change */
} rst_placement_state;

/* One object in one tile: a model, or a building with its doodads. */
typedef struct rst_occurrence {
    rst_link in_edit;
    struct rst_edit *edit; /* or NULL */
    rst_tile *tile;
    uint64_t key;
    uint32_t head;         /* the placement of the model or the building */
    uint32_t group;        /* of that */
    uint32_t first, count; /* its parts: a run of the index's `parts` */
    uint32_t shown_count;  /* of those */
    bool is_indexed;
    bool is_crowded; /* more have its key than the index holds */
} rst_occurrence;

/* What the worker that indexes colliders reads, and the task that brings that up to date. */
typedef struct rst_query_state {
    rst_task task;
    roost_transform *transforms; /* NULL, as is the next, without `keep_queries` */
    bool *hidden;
    uint32_t stale, copying; /* chains of placements: for the next round, and for this one */
    uint32_t outdated;       /* roost_content bits whose colliders this round has still to make */
    rst_use colliders;       /* in the making */
} rst_query_state;

typedef struct rst_tile_index {
    rst_tile *tile;
    rst_placement_state *states; /* one for each placement */
    rst_occurrence *occurrences;
    /* Placements by object: its head, and then its doodads in an order that is the same in every tile. */
    uint32_t *parts;
    uint32_t *buckets;
    uint32_t occurrence_count, bucket_mask;
    rst_query_state queries;

    /* These belong to scene/edit/. */
    struct rst_cell *cell; /* NULL for an overlay */
    rst_link in_cell, in_editor, unfinished;
    uint64_t overlay_mark; /* the overlays before this number hold up its completion; 0 until that is known */
    uint32_t enrolled;     /* parts that have been given their edits */
    uint32_t edited_count; /* occurrences with an edit */
    uint32_t leave_cursor;
    bool has_joined, is_enrolled;
} rst_tile_index;

/* On the worker, once the grouping is final. */
roost_code rst_tile_index_build(const rst_context *context, rst_tile *tile);

/* The keys of what a tile alone can name, and of one object among those or among a map's. */
uint64_t rst_own_scope(const rst_tile *tile);
uint64_t rst_object_key(uint64_t scope, const roost_identity *identity);

static inline bool rst_is_shared_by_map(const char *map, const roost_identity *identity)
{
    return map[0] && identity->origin != ROOST_ORIGIN_HOST;
}

/* Returns how many it has written to `found`. */
uint32_t rst_tile_index_find(const rst_tile_index *index, uint64_t key,
                             rst_occurrence *found[RST_MOST_NAMESAKES]);

static inline const rst_group *rst_occurrence_group(const rst_occurrence *occurrence)
{
    return &occurrence->tile->grouping->groups[occurrence->group];
}

static inline uint32_t rst_occurrence_part(const rst_occurrence *occurrence, uint32_t part)
{
    return part ? occurrence->tile->index->parts[occurrence->first + part] : occurrence->head;
}

/* Where a part is when its object stands at `transform`. False if that is not finite. */
bool rst_occurrence_place(const rst_occurrence *occurrence, uint32_t part, const roost_transform *transform,
                          roost_transform *placed);

#endif
