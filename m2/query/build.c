/* Indexes a tile's placements: sorts them along a Z-order curve, and puts a tree of boxes over the result. */
#include "boxes.h"
#include "colliders.h"

#include "../building/query/query.h"
#include "../building/tree.h"
#include "../model/bytes.h"
#include "../world/transform.h"

#include <roost/m2/checked.h>

#include <float.h>

#define STEPS_PER_YARD 8 /* of the curve, which repeats every 2 to the 21st steps */
#define SORT_RUN 8192U   /* entries between turns */
#define MOST_PLACEMENTS (2U * ROOST_MAX_PLACEMENTS) /* models, and as many buildings */

_Static_assert((uint64_t)RST_LEAF_TRIANGLES << 2 * (RST_TREE_LEVELS - 1) >= MOST_PLACEMENTS,
               "the levels hold the largest tile");

typedef struct entry {
    uint64_t key; /* the kind in the top bit, and then the place on the curve */
    uint32_t set, index;
} entry;

typedef struct builder {
    const rst_context *context;
    const char *path;
    const rst_collider_set *sets;
    uint32_t set_count;
    entry *entries, *spare;
    uint32_t *shape_of_set; /* ROOST_NONE for a set without entries */
    uint32_t entry_count, shape_count;
    uint32_t counts[RST_PLACED_KINDS];
    uint64_t varying_bits; /* among the keys */
    size_t steps;          /* of work so far */
} builder;

static roost_code pace(builder *self)
{
    return rst_checked_pace(self->context, self->path, self->steps++);
}

static uint32_t solid_count(const rst_collider_set *set)
{
    return set->building || (set->model && set->model->collision.triangle_count) ? set->count : 0;
}

/* False for a placement that is flat, huge or not finite. */
static bool find_box(const rst_collider_set *set, uint32_t index, roost_box *box)
{
    const roost_transform *transform = &set->transforms[index];
    bool is_tame = true;
    for (size_t i = 0; i < 12; i++)
        is_tame &= rst_is_tame(transform->m[i]);
    if (!is_tame || rst_determinant(transform) == 0)
        return false;
    roost_box own = set->building ? set->building->bounds : set->model->collision.bounds;
    for (size_t i = 0; i < 3; i++) {
        own.min[i] -= RST_WALL_MARGIN;
        own.max[i] += RST_WALL_MARGIN;
    }
    *box = rst_place_box(transform, &own);
    for (size_t i = 0; i < 3; i++) {
        box->min[i] -= fabsf(box->min[i]) * FLT_EPSILON;
        box->max[i] += fabsf(box->max[i]) * FLT_EPSILON;
        is_tame &= rst_is_tame(box->min[i]) && rst_is_tame(box->max[i]);
    }
    return is_tame;
}

/* Moves each of the low 21 bits to three times its place. */
static uint64_t spread_bits(uint64_t bits)
{
    bits &= 0x1FFFFF;
    bits = (bits | bits << 32) & 0x1F00000000FFFF;
    bits = (bits | bits << 16) & 0x1F0000FF0000FF;
    bits = (bits | bits << 8) & 0x100F00F00F00F00F;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
    return (bits | bits << 2) & 0x1249249249249249;
}

static uint64_t place_on_curve(const roost_box *box)
{
    uint64_t place = 0;
    for (size_t i = 0; i < 3; i++)
        place |= spread_bits((uint64_t)(int64_t)((box->min[i] + box->max[i]) * STEPS_PER_YARD / 2)) << i;
    return place;
}

static roost_code list_entries(builder *self)
{
    for (uint32_t i = 0; i < self->set_count; i++) {
        const rst_collider_set *set = &self->sets[i];
        uint64_t kind = set->building ? RST_BUILDINGS : RST_MODELS;
        uint32_t first = self->entry_count;
        for (uint32_t index = 0, count = solid_count(set); index < count; index++) {
            roost_box box;
            if (pace(self))
                return ROOST_CANCELLED;
            if (!find_box(set, index, &box))
                continue;
            uint64_t key = kind << 63 | place_on_curve(&box);
            self->entries[self->entry_count++] = (entry){key, i, index};
            self->varying_bits |= key ^ self->entries[0].key;
        }
        self->counts[kind] += self->entry_count - first;
        self->shape_of_set[i] = self->entry_count > first ? self->shape_count++ : ROOST_NONE;
    }
    return ROOST_OK;
}

/* One pass of a radix sort, which unlike qsort can stop for `proceed`. */
static roost_code sort_by_byte(builder *self, unsigned shift)
{
    uint32_t places[256] = {0};
    entry *from = self->entries;
    for (uint32_t i = 0; i < self->entry_count; i++) {
        places[from[i].key >> shift & 0xFF]++;
        if (i % SORT_RUN == SORT_RUN - 1 && rst_checked_proceed(self->context, self->path))
            return ROOST_CANCELLED;
    }
    for (uint32_t i = 0, total = 0; i < 256; i++) {
        total += places[i];
        places[i] = total - places[i];
    }
    for (uint32_t i = 0; i < self->entry_count; i++) {
        self->spare[places[from[i].key >> shift & 0xFF]++] = from[i];
        if (i % SORT_RUN == SORT_RUN - 1 && rst_checked_proceed(self->context, self->path))
            return ROOST_CANCELLED;
    }
    self->entries = self->spare;
    self->spare = from;
    return ROOST_OK;
}

static rst_colliders lay_out(const builder *self, rst_arena *arena)
{
    rst_arena_take(arena, 1, sizeof(rst_colliders));
    rst_colliders colliders = {.release = self->context->release};
    colliders.shapes = rst_arena_take(arena, self->shape_count, sizeof(rst_shape));
    for (size_t kind = 0; kind < RST_PLACED_KINDS; kind++) {
        rst_placements *placements = &colliders.kinds[kind];
        uint32_t count = placements->count = self->counts[kind];
        if (!count)
            continue;
        rst_tree_shape shape = rst_tree_shape_of(count);
        placements->slot_count = 2 * count;
        placements->identities = rst_arena_take(arena, count, sizeof(roost_identity));
        placements->transforms = rst_arena_take(arena, count, sizeof(roost_transform));
        placements->shapes = rst_arena_take(arena, count, sizeof(uint32_t));
        placements->boxes = rst_arena_take(arena, count, sizeof(roost_box));
        placements->tree = rst_arena_take(arena, shape.starts[shape.level_count], sizeof(roost_box));
        placements->slots = rst_arena_take(arena, placements->slot_count, sizeof(uint32_t));
    }
    colliders.size = arena->size;
    return colliders;
}

static roost_code copy_placements(builder *self, const entry *entries, const rst_placements *placements)
{
    for (uint32_t i = 0; i < placements->count; i++) {
        const rst_collider_set *set = &self->sets[entries[i].set];
        placements->identities[i] = set->identities[entries[i].index];
        placements->transforms[i] = set->transforms[entries[i].index];
        placements->shapes[i] = self->shape_of_set[entries[i].set];
        placements->slots[i] = placements->slots[placements->count + i] = ROOST_NONE;
        find_box(set, entries[i].index, &placements->boxes[i]);
        if (pace(self))
            return ROOST_CANCELLED;
    }
    return ROOST_OK;
}

static roost_code index_identities(builder *self, const rst_placements *placements)
{
    for (uint32_t i = 0; i < placements->count; i++) {
        if (placements->identities[i].origin != ROOST_ORIGIN_HOST) {
            uint32_t *slot = rst_placements_slot(placements, &placements->identities[i]);
            *slot = rst_min(*slot, i);
        }
        if (pace(self))
            return ROOST_CANCELLED;
    }
    return ROOST_OK;
}

static roost_code build_tree(builder *self, rst_placements *placements)
{
    const rst_tree_shape shape = rst_tree_shape_of(placements->count);
    const roost_box *children = placements->boxes;
    uint32_t count = placements->count;
    for (uint32_t level = 0; level < shape.level_count; level++) {
        roost_box *parents = placements->tree + shape.starts[level];
        uint32_t run = level ? RST_NODE_CHILDREN : RST_LEAF_TRIANGLES;
        for (uint32_t i = 0; i < count; i++) {
            if (i % run == 0)
                parents[i / run] = children[i];
            else
                rst_box_enclose(&parents[i / run], &children[i]);
            if (pace(self))
                return ROOST_CANCELLED;
        }
        children = parents;
        count = shape.starts[level + 1] - shape.starts[level];
    }
    placements->bounds = *children;
    return ROOST_OK;
}

static roost_code fill(builder *self, rst_colliders *colliders)
{
    const entry *entries = self->entries;
    for (size_t kind = 0; kind < RST_PLACED_KINDS; entries += self->counts[kind++]) {
        rst_placements *placements = &colliders->kinds[kind];
        if (placements->count && (copy_placements(self, entries, placements) ||
                                  index_identities(self, placements) || build_tree(self, placements)))
            return ROOST_CANCELLED;
    }
    for (uint32_t i = 0; i < self->set_count; i++)
        if (self->shape_of_set[i] != ROOST_NONE)
            colliders->shapes[colliders->shape_count++] = (rst_shape){
                roost_model_retain(self->sets[i].model), roost_building_retain(self->sets[i].building)};
    return ROOST_OK;
}

static roost_code build(builder *self, const rst_colliders **result)
{
    roost_code code = list_entries(self);
    for (unsigned shift = 0; !code && shift < 64; shift += 8)
        if (self->varying_bits >> shift & 0xFF)
            code = sort_by_byte(self, shift);
    if (code || !self->entry_count)
        return code;
    rst_colliders *colliders =
        rst_checked_alloc(self->context, self->path, lay_out(self, &(rst_arena){0}).size);
    if (!colliders)
        return ROOST_NO_MEMORY;
    *colliders = lay_out(self, &(rst_arena){.base = (uint8_t *)colliders});
    atomic_init(&colliders->references, 1);
    code = fill(self, colliders);
    if (code)
        self->context->free(self->context->user, colliders);
    else
        *result = colliders;
    return code;
}

roost_code rst_colliders_build(const rst_context *context, const char *path, const rst_collider_set *sets,
                               uint32_t set_count, const rst_colliders **colliders)
{
    *colliders = NULL;
    uint64_t most = 0;
    for (uint32_t i = 0; i < set_count; i++)
        most += solid_count(&sets[i]);
    if (!most)
        return ROOST_OK;
    if (most > MOST_PLACEMENTS)
        return rst_fail(context->error, ROOST_OVER_LIMIT, "%s: colliders: %llu is over the limit of %u", path,
                        (unsigned long long)most, MOST_PLACEMENTS);
    entry *scratch =
        rst_checked_alloc(context, path, 2 * most * sizeof(entry) + set_count * sizeof(uint32_t));
    if (!scratch)
        return ROOST_NO_MEMORY;
    builder self = {.context = context,
                    .path = path,
                    .sets = sets,
                    .set_count = set_count,
                    .entries = scratch,
                    .spare = scratch + most,
                    .shape_of_set = (uint32_t *)(scratch + 2 * most)};
    roost_code code = build(&self, colliders);
    context->free(context->user, scratch);
    return code;
}
