/* Halves a crowded run of placements at the middle of its longest side, again and again. On real tiles that
 * culls as well as searching for the cheapest cut, and it needs neither a sort nor memory of its own. */
#include <roost/m2/checked.h>
#include <roost/m2/world.h>

#include <math.h>

/* A run is crowded from this product of its count and its longest side: a cut costs a draw call, and saves in
 * proportion to both. */
#define CROWDED_YARDS 4000.0
/* Just over a quarter of a tile. However dense a run is, cuts below this add more draws than they save. */
#define NARROW_YARDS 150.0
/* Over each placement, on average. Only places that lie orders of magnitude apart use them up. */
#define MOST_PASSES 32U

/* The arrays are one group's. */
typedef struct splitter {
    const rst_context *context;
    const char *path;
    roost_transform *transforms;
    roost_identity *identities;
    uint32_t *ends, *listed_indices;
    size_t visited;
} splitter;

typedef struct cut {
    unsigned axis;
    double at;
    bool is_worthwhile;
} cut;

static float place_of(const splitter *self, uint32_t index, unsigned axis)
{
    return self->transforms[index].m[4 * axis + 3];
}

static roost_code pace(splitter *self)
{
    return rst_checked_pace(self->context, self->path, self->visited++);
}

static roost_code find_cut(splitter *self, uint32_t first, uint32_t end, cut *found)
{
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    roost_code code = ROOST_OK;
    for (uint32_t i = first; !code && i < end; i++) {
        for (unsigned axis = 0; axis < 3; axis++) {
            double place = place_of(self, i, axis);
            low[axis] = place < low[axis] ? place : low[axis];
            high[axis] = place > high[axis] ? place : high[axis];
        }
        code = pace(self);
    }
    unsigned longest = 0;
    for (unsigned axis = 1; axis < 3; axis++)
        if (high[axis] - low[axis] > high[longest] - low[longest])
            longest = axis;
    double side = high[longest] - low[longest];
    bool is_crowded = side > NARROW_YARDS && side * (end - first) >= CROWDED_YARDS;
    *found = (cut){longest, low[longest] + side / 2, is_crowded};
    return code;
}

static void swap(splitter *self, uint32_t a, uint32_t b)
{
    roost_transform transform = self->transforms[a];
    roost_identity identity = self->identities[a];
    uint32_t listed_index = self->listed_indices[a];
    self->transforms[a] = self->transforms[b];
    self->identities[a] = self->identities[b];
    self->listed_indices[a] = self->listed_indices[b];
    self->transforms[b] = transform;
    self->identities[b] = identity;
    self->listed_indices[b] = listed_index;
}

/* Makes two runs of one. Neither is empty, since a double lies strictly between two different floats. */
static roost_code halve(splitter *self, uint32_t first, const cut *where)
{
    uint32_t end = self->ends[first];
    uint32_t middle = first;
    roost_code code = ROOST_OK;
    for (uint32_t i = first; !code && i < end; i++) {
        if (place_of(self, i, where->axis) < where->at)
            swap(self, middle++, i);
        code = pace(self);
    }
    self->ends[first] = middle;
    self->ends[middle] = end;
    return code;
}

/* A run that is still to be looked at has its end noted at its first placement only. */
static roost_code split(splitter *self, uint32_t first, uint32_t last_end)
{
    size_t visit_limit = self->visited + (size_t)(last_end - first) * MOST_PASSES;
    self->ends[first] = last_end;
    roost_code code = ROOST_OK;
    while (!code && first < last_end) {
        uint32_t end = self->ends[first];
        cut where = {0};
        if (self->visited < visit_limit)
            code = find_cut(self, first, end, &where);
        if (!code && where.is_worthwhile)
            code = halve(self, first, &where);
        else
            while (first < end)
                self->ends[first++] = end;
    }
    return code;
}

/* The doodads of each building are split on their own. */
static roost_code split_group(splitter *self, uint32_t count, const uint32_t *parents)
{
    for (uint32_t i = 0; i < count; i++)
        self->listed_indices[i] = i;
    roost_code code = ROOST_OK;
    for (uint32_t first = 0, end; !code && first < count; first = end) {
        end = parents ? first + 1 : count;
        while (end < count && parents[end] == parents[first])
            end++;
        code = split(self, first, end);
    }
    return code;
}

roost_code rst_split_groups(const rst_context *context, const char *path, rst_grouping *grouping,
                            uint32_t *room)
{
    splitter self = {.context = context, .path = path};
    grouping->run_ends = room;
    grouping->listed_indices = room + grouping->placement_count;
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < grouping->group_count; i++) {
        const rst_group *group = &grouping->groups[i];
        if (group->is_building)
            continue;
        self.transforms = (roost_transform *)&grouping->transforms[group->first];
        self.identities = (roost_identity *)&grouping->identities[group->first];
        self.ends = &room[group->first];
        self.listed_indices = self.ends + grouping->placement_count;
        code = split_group(&self, group->count, grouping->parents ? &grouping->parents[group->first] : NULL);
    }
    return code;
}
