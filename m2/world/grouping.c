/* A counting sort in two passes over the same placements: the first names and counts, the second writes. */
#include "building.h"
#include "catalog.h"
#include "transform.h"

#include <roost/m2/checked.h>

#include <string.h>

typedef struct grouper grouper;

/* One placement in world space, and where to find its fault if it has one. */
typedef struct candidate {
    const char *path; /* NULL when it has none */
    const roost_transform *transform;
    const roost_identity *identity;
    const roost_box *bounds; /* buildings only */
    const char *field;
    uint32_t number;
    uint32_t parent;              /* a doodad's building's group */
    const roost_transform *local; /* a doodad's, in its building */
} candidate;

struct grouper {
    rst_catalog catalog;
    const roost_listing *listing;
    const rst_building *const *buildings;
    roost_up_axis up_axis;
    roost_code (*visit)(grouper *self, const candidate *placed, uint32_t *group);
    uint32_t *group_of; /* for each candidate in turn; RST_LEFT_OUT for a bad one */
    uint32_t *order;    /* of the buildings, sorted by path; NULL unless by building */
    uint32_t *parents;
    uint32_t *building_places; /* where each building was written; NULL unless anchored */
    rst_anchor *anchors;
    uint32_t visited, kept;
    rst_group *groups;
    roost_transform *transforms;
    roost_identity *identities;
};

static const rst_building *building_of(const grouper *self, const roost_placement *placement)
{
    bool is_known = self->buildings && placement->path_index < self->listing->building_path_count;
    return is_known ? self->buildings[placement->path_index] : NULL;
}

/* Set 0 and the placement's own, which is empty when it is set 0 again or does not exist. */
static void choose_sets(const rst_building *building, uint32_t chosen, rst_doodad_set sets[2])
{
    uint32_t count = building ? building->set_count : 0;
    sets[0] = count ? building->sets[0] : (rst_doodad_set){0};
    sets[1] = chosen && chosen < count ? building->sets[chosen] : (rst_doodad_set){0};
}

static roost_code count_candidates(const grouper *self, uint64_t *total)
{
    const roost_listing *listing = self->listing;
    const rst_context *context = self->catalog.context;
    *total = (uint64_t)listing->placement_count + listing->building_count;
    for (uint32_t i = 0; i < listing->building_count && *total <= ROOST_MAX_PLACEMENTS; i++) {
        rst_doodad_set sets[2];
        choose_sets(building_of(self, &listing->buildings[i]), listing->buildings[i].identity.doodad_set,
                    sets);
        *total += (uint64_t)sets[0].count + sets[1].count;
    }
    roost_code code =
        rst_check_count(context, self->catalog.path, "placements", *total, ROOST_MAX_PLACEMENTS);
    uint64_t names = (uint64_t)listing->model_path_count + listing->building_path_count;
    return code ? code
                : rst_check_count(context, self->catalog.path, "model names", names, ROOST_MAX_TILE_MODELS);
}

static roost_code offer(grouper *self, const candidate *placed)
{
    roost_code code = rst_checked_pace(self->catalog.context, self->catalog.path, self->visited);
    return code ? code : self->visit(self, placed, &self->group_of[self->visited++]);
}

static roost_code offer_doodads(grouper *self, uint32_t number, uint32_t group)
{
    const roost_placement *parent = &self->listing->buildings[number];
    const rst_building *building = building_of(self, parent);
    rst_doodad_set sets[2];
    choose_sets(building, parent->identity.doodad_set, sets);
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < sets[0].count + sets[1].count; i++) {
        bool is_second = i >= sets[0].count;
        uint32_t index = is_second ? sets[1].first + i - sets[0].count : sets[0].first + i;
        const roost_placement *doodad = &building->doodads[index];
        if (doodad->path_index == RST_LEFT_OUT || (is_second && index - sets[0].first < sets[0].count))
            continue;
        roost_transform transform = rst_transform_within(&parent->transform, &doodad->transform);
        roost_identity identity = doodad->identity;
        identity.id = parent->identity.id;
        if (parent->identity.origin == ROOST_ORIGIN_HOST)
            identity.origin = ROOST_ORIGIN_HOST; /* its id is only a tag, so it cannot be shared */
        code = offer(self, &(candidate){building->paths[doodad->path_index], &transform, &identity, NULL,
                                        "a doodad of buildings", number, group, &doodad->transform});
    }
    return code;
}

static const char *path_of(const roost_placement *placement, const char *const *paths, uint32_t count)
{
    return paths && placement->path_index < count ? paths[placement->path_index] : NULL;
}

static roost_code offer_building(grouper *self, uint32_t number)
{
    const roost_listing *listing = self->listing;
    const roost_placement *building = &listing->buildings[number];
    roost_box bounds =
        listing->building_bounds ? listing->building_bounds[number] : rst_box_at(&building->transform);
    return offer(self, &(candidate){path_of(building, listing->building_paths, listing->building_path_count),
                                    &building->transform, &building->identity, &bounds, "buildings", number,
                                    RST_NO_PARENT, NULL});
}

static roost_code offer_placements(grouper *self)
{
    const roost_listing *listing = self->listing;
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < listing->placement_count; i++) {
        const roost_placement *placement = &listing->placements[i];
        code = offer(self, &(candidate){path_of(placement, listing->model_paths, listing->model_path_count),
                                        &placement->transform, &placement->identity, NULL, "placements", i,
                                        RST_NO_PARENT, NULL});
    }
    return code;
}

static roost_code offer_by_building(grouper *self)
{
    uint32_t count = self->listing->building_count;
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < count; i++)
        code = offer_building(self, self->order[i]);
    if (!code)
        code = offer_placements(self);
    for (uint32_t i = 0; !code && i < count; i++)
        if (self->group_of[i] != RST_LEFT_OUT)
            code = offer_doodads(self, self->order[i], self->group_of[i]);
    return code;
}

static roost_code offer_all(grouper *self)
{
    self->visited = 0;
    if (self->order)
        return offer_by_building(self);
    roost_code code = offer_placements(self);
    for (uint32_t i = 0; !code && i < self->listing->building_count; i++) {
        code = offer_building(self, i);
        if (!code && self->group_of[self->visited - 1] != RST_LEFT_OUT)
            code = offer_doodads(self, i, RST_NO_PARENT);
    }
    return code;
}

/* A counting sort. `order` has room for the counts after the buildings; those without a path go last. */
static void sort_buildings(const roost_listing *listing, uint32_t *order)
{
    uint32_t *starts = order + listing->building_count;
    uint32_t last = listing->building_path_count;
    memset(starts, 0, (last + 2) * sizeof *starts);
    for (uint32_t i = 0; i < listing->building_count; i++)
        starts[(listing->buildings[i].path_index < last ? listing->buildings[i].path_index : last) + 1]++;
    for (uint32_t path = 0; path <= last; path++)
        starts[path + 1] += starts[path];
    for (uint32_t i = 0; i < listing->building_count; i++)
        order[starts[listing->buildings[i].path_index < last ? listing->buildings[i].path_index : last]++] =
            i;
}

static bool is_sound(const roost_box *box)
{
    return rst_all_finite(box->min, 3) && rst_all_finite(box->max, 3) && box->min[0] <= box->max[0] &&
           box->min[1] <= box->max[1] && box->min[2] <= box->max[2];
}

static const char *fault_of(const candidate *placed)
{
    if (!placed->path)
        return "left out: its path_index selects no path";
    if (!rst_all_finite(placed->transform->m, 12))
        return "left out: its transform is not finite";
    return placed->bounds && !is_sound(placed->bounds) ? "left out: its box is not finite, or inside out"
                                                       : NULL;
}

static roost_code name_candidate(grouper *self, const candidate *placed, uint32_t *group)
{
    const char *fault = fault_of(placed);
    if (fault) {
        *group = RST_LEFT_OUT;
        rst_catalog_fault(&self->catalog, placed->field, placed->number, fault);
        return ROOST_OK;
    }
    self->kept++;
    self->catalog.is_building = placed->bounds != NULL;
    return rst_catalog_add_text(&self->catalog, placed->path, group);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it shares a signature with name_candidate */
static roost_code write_candidate(grouper *self, const candidate *placed, uint32_t *group_index)
{
    if (*group_index == RST_LEFT_OUT)
        return ROOST_OK;
    rst_group *group = &self->groups[*group_index];
    uint32_t at = group->first + group->count++;
    bool is_y_up = self->up_axis == ROOST_UP_Y;
    self->transforms[at] = is_y_up ? rst_transform_to_y_up(placed->transform) : *placed->transform;
    self->identities[at] = *placed->identity;
    if (self->parents)
        self->parents[at] = placed->parent;
    if (self->anchors && placed->bounds)
        self->building_places[placed->number] = at;
    if (self->anchors)
        self->anchors[at] = placed->local
                                ? (rst_anchor){*placed->local, self->building_places[placed->number]}
                                : (rst_anchor){.building = RST_NO_PARENT};
    if (placed->bounds) {
        roost_box bounds = is_y_up ? rst_box_to_y_up(placed->bounds) : *placed->bounds;
        if (group->count == 1)
            group->bounds = bounds;
        rst_box_enclose(&group->bounds, &bounds);
    }
    return ROOST_OK;
}

/* Gives each group its path and its run, still empty. */
static void lay_out_groups(grouper *self, const char *const *paths)
{
    for (uint32_t i = 0; i < self->catalog.count; i++)
        self->groups[i] = (rst_group){.path = paths[i], .is_building = self->catalog.entries[i].is_building};
    for (uint32_t i = 0; i < self->visited; i++)
        if (self->group_of[i] != RST_LEFT_OUT)
            self->groups[self->group_of[i]].first++;
    for (uint32_t i = 0, first = 0; i < self->catalog.count; i++) {
        uint32_t count = self->groups[i].first;
        self->groups[i].first = first;
        first += count;
    }
}

static roost_code assemble(grouper *self, rst_grouping **result)
{
    const rst_context *context = self->catalog.context;
    size_t arrays_size = self->catalog.count * sizeof(rst_group) +
                         self->kept * (sizeof(roost_transform) + sizeof(roost_identity));
    size_t parents_size = self->order ? (self->kept + self->kept % 2) * sizeof *self->parents : 0;
    size_t anchors_size = self->building_places ? (self->kept + self->kept % 2) * sizeof *self->anchors : 0;
    rst_grouping *grouping = rst_checked_alloc(context, self->catalog.path,
                                               sizeof *grouping + arrays_size + parents_size + anchors_size +
                                                   rst_catalog_export_size(&self->catalog));
    if (!grouping)
        return ROOST_NO_MEMORY;
    self->transforms = (roost_transform *)(grouping + 1);
    self->identities = (roost_identity *)(self->transforms + self->kept);
    char *parents_end = (char *)(self->identities + self->kept) + parents_size;
    self->anchors = anchors_size ? (rst_anchor *)parents_end : NULL;
    self->groups = (rst_group *)(parents_end + anchors_size);
    self->parents = self->order ? (uint32_t *)(self->identities + self->kept) : NULL;
    *grouping = (rst_grouping){.groups = self->groups,
                               .transforms = self->transforms,
                               .identities = self->identities,
                               .group_count = self->catalog.count,
                               .placement_count = self->kept,
                               .parents = self->parents,
                               .anchors = self->anchors};
    lay_out_groups(self, rst_catalog_export(&self->catalog, self->groups + self->catalog.count));
    self->visit = write_candidate;
    roost_code code = offer_all(self);
    if (code)
        context->free(context->user, grouping);
    else
        *result = grouping;
    return code;
}

static roost_code group_all(const rst_context *context, const char *path, const roost_listing *listing,
                            const rst_building *const *buildings, roost_up_axis up_axis, bool is_by_building,
                            uint32_t anchored_count, rst_grouping **grouping)
{
    grouper self = {.catalog = {.context = context, .path = path},
                    .listing = listing,
                    .buildings = buildings,
                    .up_axis = up_axis,
                    .visit = name_candidate};
    *grouping = NULL;
    if ((listing->placement_count && !listing->placements) ||
        (listing->building_count && !listing->buildings))
        return rst_fail(context->error, ROOST_INVALID, "%s: placements: it is NULL, but has a count", path);
    uint64_t total;
    roost_code code = count_candidates(&self, &total);
    if (code)
        return code;
    size_t order_count =
        is_by_building ? (size_t)listing->building_count + listing->building_path_count + 2 : 0;
    self.group_of = rst_checked_alloc(context, path,
                                      ((size_t)total + order_count + anchored_count) * sizeof *self.group_of);
    if (self.group_of && anchored_count)
        self.building_places = self.group_of + total + order_count;
    if (self.group_of && is_by_building)
        sort_buildings(listing, self.order = self.group_of + total);
    code = self.group_of ? offer_all(&self) : ROOST_NO_MEMORY;
    if (!code)
        code = assemble(&self, grouping);
    rst_catalog_close(&self.catalog);
    context->free(context->user, self.group_of);
    return code;
}

roost_code rst_group_placements(const rst_context *context, const char *path, const roost_listing *listing,
                                const rst_building *const *buildings, roost_up_axis up_axis,
                                bool is_by_building, rst_grouping **grouping)
{
    return group_all(context, path, listing, buildings, up_axis, is_by_building, 0, grouping);
}

roost_code rst_group_anchored_placements(const rst_context *context, const char *path,
                                         const roost_listing *listing, const rst_building *const *buildings,
                                         roost_up_axis up_axis, bool is_by_building, rst_grouping **grouping)
{
    return group_all(context, path, listing, buildings, up_axis, is_by_building, listing->building_count,
                     grouping);
}
