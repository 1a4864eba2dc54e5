#include "fixture.h"

update_counts updates;

void put_edited_tile(uint32_t col, float shared_tree_height)
{
    roost_transform own = standing_in((int32_t)col, 0);
    roost_transform first = standing_in(FIRST_COL, 0);
    float x = first.m[3];
    float y = first.m[7];
    gen_placement doodads[] = {{.path = TREE, .id = col, .position = {own.m[3], own.m[7]}},
                               {.path = TREE, .id = SHARED_TREE, .position = {x + 1, y, shared_tree_height}},
                               {.path = BIRD, .id = SHARED_BIRD, .position = {x + 2, y}},
                               {.path = "absent.m2", .id = SHARED_ABSENT, .position = {x + 3, y}}};
    gen_placement hut = {.path = "hut.wmo", .id = HUT, .position = {x + 4, y}, .heading = 30};
    bool shares = col < FIRST_COL + 2;
    put_tile(
        (gen_tile){.col = col, .row = 32, .doodads = {doodads, shares ? 4 : 1}, .buildings = {&hut, shares}});
}

void edit_set_up(void)
{
    host_set_up();
    host.desc.editable = true;
    for (uint32_t col = FIRST_COL; col < FIRST_COL + 3; col++)
        put_edited_tile(col, 0);
    put_file("hut.wmo",
             gen_wmo(&(gen_building){.doodads = GEN_ITEMS(gen_doodad, {.path = TREE, .position = {1, 0, 0}},
                                                          {.path = BIRD, .position = {0, 2, 0}},
                                                          {.path = TREE, .position = {0, 0, 3}})}));
}

static roost_code update(void *user, roost_object object, const roost_update_info *info)
{
    (void)user;
    made *batch = made_of(object);
    REQUIRE(batch->is_live && info->tile->id == batch->tile.id && !info->indices == (batch->kind == GROUP));
    updates.calls++;
    if (updates.answer != ROOST_OK)
        return updates.answer;
    updates.members += info->count;
    batch->batch.bounds = info->bounds;
    for (uint32_t i = 0; i < info->count; i++) {
        made *holder = info->indices ? batch : made_of(info->instances[i]);
        uint32_t index = info->indices ? info->indices[i] : 0;
        REQUIRE(holder->is_live && index < holder->batch.count);
        ((roost_transform *)holder->batch.transforms)[index] = info->transforms[i];
    }
    return ROOST_OK;
}

void offer_updates(void)
{
    host.renderer.update_batch = host.renderer.update_group = update;
    host.renderer.update_placeholders = host.renderer.update_buildings = update;
}

roost_transform standing_in(int32_t col, float yards)
{
    float north = yards - ROOST_TILE_YARDS / 2;
    float west = (31.5F - (float)col) * ROOST_TILE_YARDS;
    return (roost_transform){{1, 0, 0, north, 0, 1, 0, west, 0, 0, 1, 0}};
}

roost_edit_desc on_map(roost_edit_action action, uint64_t id, roost_transform transform)
{
    return (roost_edit_desc){
        .size = sizeof(roost_edit_desc),
        .action = action,
        .map = MAP,
        .identity = {.id = id, .origin = id == HUT ? ROOST_ORIGIN_BUILDING : ROOST_ORIGIN_DOODAD},
        .path = action == ROOST_EDIT_ADD ? TREE : NULL,
        .transform = transform};
}

roost_edit_desc in_tile(roost_request tile, roost_edit_action action, uint64_t id, float x)
{
    return (roost_edit_desc){.size = sizeof(roost_edit_desc),
                             .action = action,
                             .tile = tile,
                             .identity.id = id,
                             .path = action == ROOST_EDIT_ADD ? TREE : NULL,
                             .transform = {{1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0}}};
}

uint64_t edit(roost_edit_desc desc)
{
    roost_identity identity;
    roost_error error;
    cr_assert_eq(roost_edit(streamer(), &desc, &identity, &error), ROOST_OK, "%s", error.message);
    return identity.id;
}

static const made *find(uint64_t id, uint32_t *index, unsigned *count)
{
    static const call_kind kinds[] = {BATCH, INSTANCE, PLACEHOLDERS, BUILDINGS};
    const made *found = NULL;
    *count = 0;
    for (unsigned kind = 0; kind < GEN_COUNT(kinds); kind++) {
        for (unsigned skip = 0; skip < gpu.live[kinds[kind]]; skip++) {
            const made *each = live_one(kinds[kind], skip);
            for (uint32_t i = 0; i < each->batch.count; i++) {
                if (each->batch.identities[i].id == id) {
                    found = each;
                    *index = i;
                    ++*count;
                }
            }
        }
    }
    return found;
}

const made *holder_of(uint64_t id)
{
    uint32_t index;
    unsigned count;
    const made *found = find(id, &index, &count);
    REQUIRE(found);
    return found;
}

roost_transform transform_of(uint64_t id)
{
    uint32_t index = 0;
    unsigned count;
    find(id, &index, &count);
    return holder_of(id)->batch.transforms[index];
}

bool stands_at(uint64_t id, roost_transform transform)
{
    roost_transform shown = transform_of(id);
    bool is_same = true;
    for (unsigned i = 0; i < 12; i++)
        is_same &= shown.m[i] == transform.m[i];
    return is_same;
}

unsigned parts_shown(uint64_t id)
{
    uint32_t index;
    unsigned count;
    find(id, &index, &count);
    return count;
}

void settle_showing(uint64_t id, unsigned parts)
{
    for (unsigned steps = 0;; steps++) {
        bool is_settled = roost_frame_within(streamer(), 0)->is_settled;
        cr_assert(parts_shown(id) == parts && steps < 10000, "%u parts after %u steps", parts_shown(id),
                  steps);
        if (is_settled)
            return;
        roost_run_jobs(streamer(), 1);
    }
}
