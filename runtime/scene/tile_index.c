#include "scene/tile_index.h"

#include <roost/m2/checked.h>

#include <stdlib.h>
#include <string.h>

uint64_t rst_own_scope(const rst_tile *tile)
{
    return rst_mix(tile->resource.resources->base->seed + tile->info.id);
}

uint64_t rst_object_key(uint64_t scope, const roost_identity *identity)
{
    return rst_mix(rst_mix(scope ^ identity->id) + identity->origin);
}

/* Also gives the free bucket that ends the search. */
static uint32_t probe(const rst_tile_index *index, uint64_t key, rst_occurrence *found[RST_MOST_NAMESAKES],
                      uint32_t *end)
{
    uint32_t count = 0;
    uint32_t at = (uint32_t)key & index->bucket_mask;
    for (; index->buckets[at] != RST_NO_PLACEMENT; at = (at + 1) & index->bucket_mask)
        if (index->occurrences[index->buckets[at]].key == key)
            found[count++] = &index->occurrences[index->buckets[at]];
    *end = at;
    return count;
}

uint32_t rst_tile_index_find(const rst_tile_index *index, uint64_t key,
                             rst_occurrence *found[RST_MOST_NAMESAKES])
{
    /* In a large tile each of these is a cache miss, and an edit needs them next. Up to the first doodad, an
     * occurrence has the number of its placement, so they need not wait for the occurrence. */
    uint32_t likely = index->buckets[key & index->bucket_mask];
    if (likely != RST_NO_PLACEMENT) {
        rst_prefetch(&index->occurrences[likely].is_crowded);
        rst_prefetch(&index->tile->grouping->identities[likely]);
        rst_prefetch_to_write(&index->states[likely].transform);
        rst_prefetch_to_write(&index->states[likely].is_hidden);
    }
    uint32_t end;
    return probe(index, key, found, &end);
}

/* NULL unless the placement is a building's doodad. Anchors are in the order from before any split. */
static const rst_anchor *anchor_of(const rst_grouping *grouping, const rst_group *group, uint32_t placement)
{
    if (!grouping->anchors || group->is_building)
        return NULL;
    uint32_t listed =
        grouping->listed_indices ? group->first + grouping->listed_indices[placement] : placement;
    return grouping->anchors[listed].building == RST_NO_PARENT ? NULL : &grouping->anchors[listed];
}

static const rst_group *group_of(const rst_grouping *grouping, uint32_t placement)
{
    uint32_t low = 0;
    for (uint32_t high = grouping->group_count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(grouping->groups[middle].first <= placement ? &low : &high) = middle;
    }
    return &grouping->groups[low];
}

bool rst_occurrence_place(const rst_occurrence *occurrence, uint32_t part, const roost_transform *transform,
                          roost_transform *placed)
{
    if (!part) {
        *placed = *transform;
        return true;
    }
    const rst_tile *tile = occurrence->tile;
    uint32_t placement = rst_occurrence_part(occurrence, part);
    const rst_anchor *anchor = anchor_of(tile->grouping, group_of(tile->grouping, placement), placement);
    return rst_place_doodad(transform, anchor, tile->resource.resources->base->fixed_settings.up_axis,
                            placed);
}

static void add_occurrence(rst_tile *tile, uint32_t group, uint32_t placement)
{
    rst_tile_index *index = tile->index;
    const roost_identity *identity = &tile->grouping->identities[placement];
    uint64_t scope = rst_is_shared_by_map(tile->map, identity) ? tile->map_key : rst_own_scope(tile);
    uint64_t key = rst_object_key(scope, identity);
    rst_occurrence *found[RST_MOST_NAMESAKES];
    uint32_t bucket;
    bool has_room = probe(index, key, found, &bucket) < RST_MOST_NAMESAKES;
    if (has_room)
        index->buckets[bucket] = index->occurrence_count;
    else
        found[0]->is_crowded = true;
    index->states[placement].occurrence = index->occurrence_count;
    index->occurrences[index->occurrence_count++] = (rst_occurrence){
        .tile = tile, .key = key, .head = placement, .group = group, .count = 1, .is_indexed = has_room};
}

static roost_code add_placements(const rst_context *context, rst_tile *tile)
{
    const rst_grouping *grouping = tile->grouping;
    rst_tile_index *index = tile->index;
    roost_code code = ROOST_OK;
    for (uint32_t i = 0, group = 0; !code && i < grouping->placement_count; i++) {
        group += i == grouping->groups[group].first + grouping->groups[group].count;
        index->states[i] =
            (rst_placement_state){.transform = grouping->transforms[i], .is_hidden = tile->overlay != NULL};
        if (index->queries.transforms) {
            index->queries.transforms[i] = grouping->transforms[i];
            index->queries.hidden[i] = tile->overlay != NULL;
        }
        if (!anchor_of(grouping, &grouping->groups[group], i))
            add_occurrence(tile, group, i);
        code = rst_checked_pace(context, tile->resource.path, i);
    }
    return code;
}

typedef struct doodad {
    uint64_t model; /* a hash of its path, so that a building's doodads come batch by batch */
    uint32_t occurrence, number, placement;
} doodad;

static int compare_doodads(const void *one, const void *other)
{
    const doodad *a = one;
    const doodad *b = other;
    if (a->model != b->model)
        return a->model < b->model ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* Counts each in its building's occurrence, too. */
static roost_code list_doodads(const rst_context *context, rst_tile *tile, doodad *doodads)
{
    const rst_grouping *grouping = tile->grouping;
    rst_tile_index *index = tile->index;
    roost_code code = ROOST_OK;
    for (const rst_group *group = grouping->groups; group < grouping->groups + grouping->group_count;
         group++) {
        uint64_t model = rst_hash(group->path, strlen(group->path), 0);
        for (uint32_t i = group->first; !code && i < group->first + group->count; i++) {
            const rst_anchor *anchor = anchor_of(grouping, group, i);
            if (anchor) {
                uint32_t occurrence = index->states[i].occurrence =
                    index->states[anchor->building].occurrence;
                index->occurrences[occurrence].count++;
                *doodads++ = (doodad){model, occurrence, grouping->identities[i].doodad_index, i};
            }
            code = rst_checked_pace(context, tile->resource.path, i);
        }
    }
    return code;
}

/* `listed` and `sorted` each have room for every doodad. An occurrence's are sorted on their own, so that the
 * job can yield between two. */
static roost_code order_parts(const rst_context *context, rst_tile *tile, doodad *listed, doodad *sorted)
{
    rst_tile_index *index = tile->index;
    uint32_t doodad_count = tile->grouping->placement_count - index->occurrence_count;
    roost_code code = doodad_count ? list_doodads(context, tile, listed) : ROOST_OK;
    for (uint32_t i = 0, first = 0; i < index->occurrence_count; i++) {
        index->occurrences[i].first = first;
        first += index->occurrences[i].count;
        index->occurrences[i].count = 1;
    }
    for (uint32_t i = 0; !code && i < doodad_count; i++) {
        rst_occurrence *occurrence = &index->occurrences[listed[i].occurrence];
        sorted[occurrence->first - listed[i].occurrence + occurrence->count++ - 1] = listed[i];
        code = rst_checked_pace(context, tile->resource.path, i);
    }
    for (uint32_t i = 0; !code && i < index->occurrence_count; i++) {
        rst_occurrence *occurrence = &index->occurrences[i];
        occurrence->shown_count = tile->overlay ? 0 : occurrence->count;
        index->parts[occurrence->first] = occurrence->head;
        if (occurrence->count == 1)
            continue;
        doodad *own = &sorted[occurrence->first - i];
        qsort(own, occurrence->count - 1, sizeof *own, compare_doodads);
        for (uint32_t part = 1; part < occurrence->count; part++)
            index->parts[occurrence->first + part] = own[part - 1].placement;
        code = rst_checked_proceed(context, tile->resource.path);
    }
    return code;
}

static uint32_t count_objects(const rst_grouping *grouping)
{
    uint32_t count = grouping->placement_count;
    for (uint32_t i = 0; grouping->anchors && i < grouping->placement_count; i++)
        count -= grouping->anchors[i].building != RST_NO_PARENT;
    return count;
}

static rst_tile_index *allocate(const rst_context *context, rst_tile *tile, size_t objects)
{
    size_t placements = tile->grouping->placement_count;
    size_t queried = tile->resource.resources->base->host.keep_queries ? placements : 0;
    size_t buckets = 2;
    while (buckets < 2 * objects)
        buckets *= 2;
    rst_tile_index *index = rst_checked_alloc(
        context, tile->resource.path,
        sizeof *index + placements * sizeof *index->states + objects * sizeof *index->occurrences +
            (placements + buckets) * sizeof(uint32_t) + queried * (sizeof(roost_transform) + sizeof(bool)));
    if (!index)
        return NULL;
    *index = (rst_tile_index){.states = (rst_placement_state *)(index + 1),
                              .bucket_mask = (uint32_t)buckets - 1,
                              .tile = tile,
                              .queries = {.stale = RST_NO_PLACEMENT, .copying = RST_NO_PLACEMENT}};
    index->occurrences = (rst_occurrence *)(index->states + placements);
    index->parts = (uint32_t *)(index->occurrences + objects);
    index->buckets = memset(index->parts + placements, 0xFF, buckets * sizeof(uint32_t));
    if (queried) {
        index->queries.transforms = (roost_transform *)(index->buckets + buckets);
        index->queries.hidden = (bool *)(index->queries.transforms + queried);
    }
    return index;
}

roost_code rst_tile_index_build(const rst_context *context, rst_tile *tile)
{
    uint32_t objects = count_objects(tile->grouping);
    size_t doodad_count = tile->grouping->placement_count - objects;
    doodad *doodads = rst_checked_alloc(context, tile->resource.path, 2 * doodad_count * sizeof *doodads);
    tile->index = doodads ? allocate(context, tile, objects) : NULL;
    roost_code code = tile->index ? add_placements(context, tile) : ROOST_NO_MEMORY;
    if (!code)
        code = order_parts(context, tile, doodads, doodads + doodad_count);
    context->free(context->user, doodads);
    if (code) {
        context->free(context->user, tile->index);
        tile->index = NULL;
    }
    return code;
}
