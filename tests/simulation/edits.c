/* Objects that are added, moved and removed while all else goes on, and the renderer's updates in place. */
#include "simulation.h"

#include <roost/m2/world.h>

#include <string.h>

const char *edited_path(uint32_t model)
{
    return model < WORLD_MODELS ? world_models[model] : model == WORLD_MODELS ? "inn.wmo" : "absent.wmo";
}

uint32_t model_at_path(const char *path)
{
    uint32_t model = 0;
    while (strcmp(edited_path(model), path) != 0)
        model++;
    return model;
}

/* Near a tile's middle: as a rule a tile that the host holds, and now and then one off the map. */
static void roll_place(simulation *sim, edited *made)
{
    const wish *w = &sim->wishes[roll(sim, MOST_WISHES)];
    int32_t col = WORLD_FIRST + (int32_t)roll(sim, WORLD_SIDE + 1);
    int32_t row = WORLD_FIRST + (int32_t)roll(sim, WORLD_SIDE);
    if (happens(sim, 300) && made->state == PLACED) {
        col = made->col;
        row = made->row;
    } else if (w->kind == WISH_TILE) {
        col = WORLD_FIRST + (int32_t)w->subject % WORLD_SIDE;
        row = WORLD_FIRST + (int32_t)w->subject / WORLD_SIDE;
    } else if (sim->has_focus && happens(sim, 600)) {
        col = (int32_t)sim->focus[0];
        row = (int32_t)sim->focus[1];
    }
    float north = (31.5F - (float)row) * ROOST_TILE_YARDS + (float)roll(sim, 200);
    float west = (31.5F - (float)col) * ROOST_TILE_YARDS + (float)roll(sim, 200);
    float scale = happens(sim, 200) ? 2 : 1;
    float cosine = happens(sim, 500) ? 0.6F * scale : -0.6F * scale;
    made->transform = (roost_transform){
        {cosine, -0.8F * scale, 0, north, 0.8F * scale, cosine, 0, west, 0, 0, scale, (float)roll(sim, 9)}};
    made->col = col;
    made->row = row;
}

/* What must be accepted or refused, whatever has loaded. */
static void check_answer(simulation *sim, const edited *before, const roost_edit_desc *desc, uint32_t listed,
                         roost_code code)
{
    bool is_there = before->state == PLACED || (before->state == AS_LISTED && listed);
    bool may_be_ambiguous = before->state == AS_LISTED && (listed > 1 || sim->has_saved);
    if (sim->is_destroying)
        CHECK(sim, code == ROOST_CANCELLED);
    else if (code == ROOST_NO_MEMORY)
        CHECK(sim, !sim->is_fresh);
    else if (desc->action == ROOST_EDIT_ADD && is_there)
        CHECK(sim, code == ROOST_INVALID);
    else if (desc->action != ROOST_EDIT_DROP && before->state == AS_LISTED && listed > 1)
        CHECK(sim, code == ROOST_INVALID);
    else if (desc->action == ROOST_EDIT_MOVE && !desc->path && before->state == REMOVED)
        CHECK(sim, code == ROOST_NOT_FOUND || code == ROOST_NOT_NOW);
    else if (is_there || desc->path)
        CHECK(sim, code == ROOST_OK || (may_be_ambiguous && code == ROOST_INVALID) ||
                       (before->state == AS_LISTED && sim->has_saved));
}

/* `desc` says where the object is, and has a path if the host may give one. `listed` counts the objects that
 * are known to have its identity. */
static void edit(simulation *sim, edited *known, roost_edit_desc desc, uint32_t listed, bool can_add)
{
    edited next = *known;
    uint32_t choice = roll(sim, 100);
    roll_place(sim, &next);
    desc.size = sizeof desc;
    desc.transform = next.transform;
    /* Among layouts, a positive x marks a variant. */
    if (desc.identity.id >= WORLD_FIRST_OF_LAYOUTS)
        desc.transform.m[3] = next.transform.m[3] = -(float)roll(sim, 900);
    desc.action = choice < 12              ? ROOST_EDIT_REMOVE
                  : choice < 20            ? ROOST_EDIT_DROP
                  : choice < 45 && can_add ? ROOST_EDIT_ADD
                                           : ROOST_EDIT_MOVE;
    if (desc.action != ROOST_EDIT_ADD && (desc.action != ROOST_EDIT_MOVE || happens(sim, 700)))
        desc.path = NULL;
    roost_code code = roost_edit(sim->streamer, &desc, NULL, NULL);
    check_answer(sim, known, &desc, listed, code);
    if (code != ROOST_OK)
        return;
    next.state = desc.action == ROOST_EDIT_REMOVE ? REMOVED
                 : desc.action == ROOST_EDIT_DROP ? AS_LISTED
                                                  : PLACED;
    next.is_unsettled = true;
    if (next.state == PLACED) {
        CHECK(sim, roost_find_placement(sim->streamer, &desc, NULL) == ROOST_OK);
        CHECK(sim, rst_hash(&desc.transform, sizeof desc.transform, 0) ==
                       rst_hash(&next.transform, sizeof next.transform, 0));
        next.model = (uint8_t)model_at_path(desc.path);
        next.identity = desc.identity;
    }
    *known = next;
}

/* A few objects, so that their edits meet: models that the tiles list, buildings, and ids that nothing lists.
 */
static void edit_map(simulation *sim)
{
    uint32_t number = happens(sim, 500)
                          ? 1 + roll(sim, 14)
                          : WORLD_FIRST_BUILDING + roll(sim, WORLD_FIRST_INSIDE - WORLD_FIRST_BUILDING);
    bool is_building = number >= WORLD_FIRST_BUILDING && number < WORLD_FIRST_ADDED_MODEL;
    bool is_added = number >= WORLD_FIRST_ADDED;
    uint32_t model = number == WORLD_FIRST_ADDED - 1 ? WORLD_MODELS + 1 : sim->world->model_of[number];
    roost_edit_desc desc = {.map = WORLD_MAP_NAME, .identity = sim->identities[number]};
    if (!is_building && happens(sim, 400))
        model = sim->keeps_queries && happens(sim, 600) ? WORLD_SOLID_MODEL : roll(sim, WORLD_MODELS);
    /* The rest of a listed object's identity is known once it has been seen. */
    if (is_added || desc.identity.id)
        desc.path = edited_path(model);
    desc.identity.id = number;
    desc.identity.origin = is_building ? ROOST_ORIGIN_BUILDING : ROOST_ORIGIN_DOODAD;
    edit(sim, &sim->edits[number], desc, is_listed_by_held_tile(sim, number, true), is_added);
}

static void edit_layout(simulation *sim, wish *w)
{
    const uint8_t *listed = sim->world->listed[w->subject];
    uint32_t number =
        (uint32_t)sim->world->layouts[w->subject - WORLD_TILES][roll(sim, WORLD_LAYOUT_SIZE)].identity.id;
    number = happens(sim, 300) ? WORLD_FIRST_TAG + roll(sim, 3) : number;
    roost_edit_desc desc = {
        .tile = w->handle, .identity.id = number, .path = world_models[sim->world->model_of[number]]};
    if (number >= WORLD_FIRST_TAG && w->is_complete) {
        edit(sim, &w->tags[number - WORLD_FIRST_TAG], desc, listed[number], true);
    } else if (number < WORLD_FIRST_TAG && !world_has_variant(sim->world, number)) {
        desc.identity.origin = ROOST_ORIGIN_DOODAD;
        edit(sim, &sim->edits[number], desc, is_listed_by_held_tile(sim, number, true), false);
    }
}

static bool count_edit(void *user, const roost_edit_desc *desc)
{
    *(uint32_t *)user += desc->action != ROOST_EDIT_REMOVE;
    return true;
}

static void list_and_drop(simulation *sim)
{
    uint32_t count = 0;
    CHECK(sim, roost_list_edits(sim->streamer, NULL, count_edit, &count, NULL) == ROOST_OK);
    CHECK(sim, roost_drop_edits(sim->streamer, WORLD_MAP_NAME, NULL) == ROOST_OK);
    for (uint32_t number = 0; number < WORLD_FIRST_TAG; number++) {
        edited *known = &sim->edits[number];
        count -= known->state == PLACED;
        known->is_unsettled |= known->state != AS_LISTED;
        known->state = number < WORLD_FIRST_OF_LAYOUTS ? AS_LISTED : known->state;
    }
    CHECK(sim, count == 0);
}

void edit_something(simulation *sim)
{
    for (uint32_t count = 1 + roll(sim, 6); count--;) {
        wish *w = &sim->wishes[roll(sim, MOST_WISHES)];
        if (happens(sim, 3) && !sim->is_destroying)
            list_and_drop(sim);
        else if (w->kind == WISH_LAYOUT && !w->is_released)
            edit_layout(sim, w);
        else
            edit_map(sim);
        review_steady_objects(sim);
    }
}

static void move_member(simulation *sim, object *holder, uint32_t index, const roost_transform *transform)
{
    CHECK(sim, index < holder->member_count);
    holder->transforms[index] = *transform;
    note(sim, holder->members[index]);
}

static roost_box measure_group(const simulation *sim, const object *group)
{
    roost_box all = {{0}, {0}};
    bool is_first = true;
    for (const object *each = sim->newest; each != group; each = each->older) {
        if (!each->is_live || each->kind != INSTANCE || each->used[0] != group)
            continue;
        roost_box own = rst_placed_bounds(&group->box, each->transforms, 1);
        all = is_first ? own : all;
        rst_box_enclose(&all, &own);
        is_first = false;
    }
    return all;
}

/* A group that has lost instances to a handover or a reload keeps its bounds, so those may be larger. */
static void check_bounds(simulation *sim, const object *batch, const roost_box *given)
{
    roost_box exact = batch->kind == GROUP
                          ? measure_group(sim, batch)
                          : rst_placed_bounds(&batch->box, batch->transforms, batch->member_count);
    for (unsigned axis = 0; axis < 3; axis++) {
        CHECK(sim, given->min[axis] <= exact.min[axis] && given->max[axis] >= exact.max[axis]);
        CHECK(sim, batch->kind == GROUP || sim->reloads ||
                       (given->min[axis] == exact.min[axis] && given->max[axis] == exact.max[axis]));
    }
}

static roost_code update(simulation *sim, roost_object handle, object_kind kind,
                         const roost_update_info *info)
{
    object *batch = object_of(sim, handle, kind);
    CHECK(sim, batch->is_complete && info->tile->id == batch->tile.id && (info->count || kind == GROUP));
    roost_code code = renderer_answer(sim, false);
    if (code != ROOST_OK)
        return code;
    for (uint32_t i = 0; i < info->count; i++) {
        object *holder = kind == GROUP ? object_of(sim, info->instances[i], INSTANCE) : batch;
        CHECK(sim, holder == batch || holder->used[0] == batch);
        move_member(sim, holder, kind == GROUP ? 0 : info->indices[i], &info->transforms[i]);
    }
    if (kind != BUILDINGS_BATCH)
        check_bounds(sim, batch, &info->bounds);
    return ROOST_OK;
}

#define UPDATER(name, kind)                                                                                  \
    static roost_code name(void *user, roost_object handle, const roost_update_info *info)                   \
    {                                                                                                        \
        return update(user, handle, kind, info);                                                             \
    }

UPDATER(update_batch, BATCH)
UPDATER(update_group, GROUP)
UPDATER(update_placeholders, PLACEHOLDERS)
UPDATER(update_buildings, BUILDINGS_BATCH)

void add_update_callbacks(const simulation *sim, roost_renderer *renderer)
{
    renderer->update_batch = sim->updated_kinds & 1 ? update_batch : NULL;
    renderer->update_group = sim->updated_kinds & 2 ? update_group : NULL;
    renderer->update_placeholders = sim->updated_kinds & 4 ? update_placeholders : NULL;
    renderer->update_buildings = sim->updated_kinds & 8 ? update_buildings : NULL;
}
