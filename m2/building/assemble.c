/* Joins a root and its groups: who holds each doodad, and stand-ins for the groups that are missing. */
#include "../world/transform.h"
#include "building.h"

#include <roost/m2/checked.h>

#include <string.h>

typedef struct assembly {
    const rst_context *context;
    const rst_building_root *root;
    const roost_building_group *const *given;
    size_t missing_count, holder_count;

    rst_whole_building *whole;
    const roost_building_group **groups;
    roost_building_group *stand_ins;
    roost_portal_link *links;
    roost_building_doodad *doodads;
    uint16_t *holders;
} assembly;

static size_t lay_out(assembly *self, void *block)
{
    const roost_building *outline = &self->root->outline;
    rst_arena arena = {block, 0};
    self->whole = rst_arena_take(&arena, 1, sizeof *self->whole);
    self->groups = rst_arena_take(&arena, outline->group_count, sizeof *self->groups);
    self->stand_ins = rst_arena_take(&arena, self->missing_count, sizeof *self->stand_ins);
    self->links =
        rst_arena_take(&arena, self->missing_count ? self->root->link_count : 0, sizeof *self->links);
    self->doodads = rst_arena_take(&arena, outline->doodad_count, sizeof *self->doodads);
    self->holders = rst_arena_take(&arena, self->holder_count, sizeof *self->holders);
    return arena.size;
}

static roost_building_group *stand_in_for(const assembly *self, uint32_t index)
{
    return self->given[index] ? NULL : (roost_building_group *)self->groups[index];
}

/* Which links are a group's own is in its file. But a portal has two, and each belongs to the group that the
 * other leads to. `beyond` has a group for each side of each portal. */
static roost_building_group *missing_owner(const assembly *self, const uint16_t *beyond,
                                           const roost_portal_link *link)
{
    if (link->portal == RST_NO_PORTAL)
        return NULL;
    uint16_t owner = beyond[2 * link->portal + (link->side < 0)];
    return owner == UINT16_MAX ? NULL : stand_in_for(self, owner);
}

static roost_code link_stand_ins(const assembly *self)
{
    const rst_building_root *root = self->root;
    const roost_portal_link *end = root->links + root->link_count;
    size_t size = 2 * sizeof(uint16_t) * root->outline.portal_count;
    uint16_t *beyond = rst_checked_alloc(self->context, root->outline.path, size);
    if (!beyond)
        return ROOST_NO_MEMORY;
    memset(beyond, 0xFF, size);
    for (const roost_portal_link *link = root->links; link < end; link++)
        if (link->portal != RST_NO_PORTAL)
            beyond[2 * link->portal + (link->side > 0)] = link->group;
    for (const roost_portal_link *link = root->links; link < end; link++) {
        roost_building_group *owner = missing_owner(self, beyond, link);
        if (owner)
            owner->link_count++;
    }
    roost_portal_link *next = self->links;
    for (roost_building_group *group = self->stand_ins; group < self->stand_ins + self->missing_count;
         group++) {
        group->links = next;
        next += group->link_count;
        group->link_count = 0;
    }
    for (const roost_portal_link *link = root->links; link < end; link++) {
        roost_building_group *owner = missing_owner(self, beyond, link);
        if (owner)
            ((roost_portal_link *)owner->links)[owner->link_count++] = *link;
    }
    self->context->free(self->context->user, beyond);
    return ROOST_OK;
}

static void hold(roost_building_doodad *doodad, const roost_building_group *group)
{
    uint16_t *holders = (uint16_t *)doodad->groups;
    uint32_t count = doodad->group_count;
    if (count && holders[count - 1] == group->index)
        return;
    doodad->is_indoors = (count == 0 || doodad->is_indoors) && !rst_is_lit_outdoors(group);
    holders[doodad->group_count++] = (uint16_t)group->index;
}

/* Counts each doodad's mentions, or with `is_filling` notes them. */
static roost_code visit_mentions(const assembly *self, bool is_filling)
{
    roost_code code = ROOST_OK;
    size_t visited = 0;
    for (uint32_t i = 0; !code && i < self->root->outline.group_count; i++) {
        const roost_building_group *group = self->groups[i];
        for (uint32_t j = 0; !code && j < group->doodad_count; j++) {
            roost_building_doodad *doodad = &self->doodads[group->doodads[j]];
            if (is_filling)
                hold(doodad, group);
            else
                doodad->group_count++;
            code = rst_checked_pace(self->context, self->root->outline.path, visited++);
        }
    }
    return code;
}

static roost_code place_doodads(const assembly *self)
{
    const roost_building *outline = &self->root->outline;
    roost_code code = ROOST_OK;
    for (uint32_t i = 0; !code && i < outline->doodad_count; i++) {
        self->doodads[i] = (roost_building_doodad){0};
        code = rst_checked_pace(self->context, outline->path, i);
    }
    if (!code)
        code = visit_mentions(self, false);
    uint16_t *next = self->holders;
    for (uint32_t i = 0; !code && i < outline->doodad_count; i++) {
        self->doodads[i].groups = next;
        next += self->doodads[i].group_count;
        self->doodads[i].group_count = 0;
        code = rst_checked_pace(self->context, outline->path, i);
    }
    return code ? code : visit_mentions(self, true);
}

static void gather_groups(const assembly *self)
{
    roost_building *shown = &self->whole->shown;
    roost_building_group *stand_in = self->stand_ins;
    *shown = self->root->outline;
    for (uint32_t i = 0; i < shown->group_count; i++) {
        if (!self->given[i])
            *stand_in = *shown->groups[i];
        self->groups[i] = self->given[i] ? self->given[i] : stand_in++;
        rst_box_enclose(&shown->bounds, &self->groups[i]->bounds);
        /* Draws may overlap, so the files do not bound the sum. */
        uint64_t sum = (uint64_t)shown->triangle_count + self->groups[i]->triangle_count;
        shown->triangle_count = sum < UINT32_MAX ? (uint32_t)sum : UINT32_MAX;
    }
    shown->groups = self->groups;
    shown->doodads = self->doodads;
}

roost_code rst_building_assemble(const rst_context *context, const rst_building_root *root,
                                 const roost_building_group *const *groups, const roost_building **building)
{
    assembly self = {.context = context, .root = root, .given = groups};
    *building = NULL;
    for (uint32_t i = 0; i < root->outline.group_count; i++) {
        self.missing_count += !groups[i];
        self.holder_count += groups[i] ? groups[i]->doodad_count : 0;
    }
    size_t size = lay_out(&self, NULL);
    void *block = rst_checked_alloc(context, root->outline.path, size);
    if (!block)
        return ROOST_NO_MEMORY;
    lay_out(&self, block);
    gather_groups(&self);
    roost_code code = self.missing_count ? link_stand_ins(&self) : ROOST_OK;
    if (!code)
        code = place_doodads(&self);
    if (code) {
        context->free(context->user, block);
        return code;
    }
    rst_shared_init(&self.whole->shared, context, size);
    self.whole->root = rst_building_root_retain(root);
    for (uint32_t i = 0; i < root->outline.group_count; i++)
        rst_building_group_retain(groups[i]);
    *building = &self.whole->shown;
    return ROOST_OK;
}
