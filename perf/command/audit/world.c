#include "world.h"

#include <string.h>

/* Where the next parts of a new object go. */
typedef struct writer {
    audit *audit;
    object *made;
    roost_object *uses;
} writer;

static writer begin(audit *a, object_kind kind, size_t size, uint32_t use_count)
{
    object *made = audit_create(a, kind, size, use_count);
    return (writer){a, made, made ? made->uses : NULL};
}

static void copy(writer *w, const void *bytes, size_t size)
{
    if (size)
        memcpy(w->made->bytes + w->made->filled, bytes, size);
    w->made->filled += size;
}

/* Returns NULL after a fault. */
static object *use(writer *w, roost_object handle, object_kind kind)
{
    *w->uses = audit_use(w->audit, handle, kind);
    return audit_peek(w->audit, *w->uses++);
}

static void use_textures(writer *w, const roost_object *textures, uint32_t count)
{
    w->uses = audit_use_all(w->audit, w->uses, textures, count, OBJECT_TEXTURE);
}

/* Returns its triangles. */
static uint32_t check_draw(writer *w, const object *mesh, uint32_t first_index, uint32_t index_count)
{
    if (mesh && (uint64_t)first_index + index_count > mesh->count)
        audit_fault(w->audit, w->made->kind, "draws past the end of its mesh");
    return index_count / 3;
}

static void mark_ground(object *upload)
{
    if (upload)
        upload->is_ground = true;
}

static void expect_asked(audit *a, object_kind kind, uint32_t content)
{
    if (!((a->content ? a->content : ROOST_CONTENT_MODELS) & content))
        audit_fault(a, kind, "came without being asked for");
}

void world_expect_mesh(audit *a, roost_mesh_kind kind)
{
    static const uint32_t content_of[] = {ROOST_CONTENT_MODELS, ROOST_CONTENT_TERRAIN, ROOST_CONTENT_WATER,
                                          ROOST_CONTENT_BUILDINGS, ROOST_CONTENT_HORIZON};
    expect_asked(a, OBJECT_MESH, kind <= ROOST_MESH_HORIZON ? content_of[kind] : 0);
}

/* `change` is 1, or UINT32_MAX for one fewer. */
static void count_ground(audit *a, const object *shown, uint32_t change)
{
    ground_counts *tile = &a->ground[shown->tile];
    a->doubled_tiles -= tile->terrains && tile->horizons;
    *(shown->kind == OBJECT_TERRAIN ? &tile->terrains : &tile->horizons) += change;
    a->doubled_tiles += tile->terrains && tile->horizons;
}

static void show_ground(writer *w, int32_t col, int32_t row)
{
    if ((uint32_t)col < ROOST_MAP_SIDE && (uint32_t)row < ROOST_MAP_SIDE)
        w->made->tile = (uint32_t)(row * ROOST_MAP_SIDE + col);
    else
        audit_fault(w->audit, w->made->kind, "lies outside the map");
    count_ground(w->audit, w->made, 1);
}

/* One gives way to the other within a step, in either order, so only a frame's end can tell. */
void world_check_frame(audit *a)
{
    if (a->doubled_tiles)
        audit_fault(a, OBJECT_HORIZON, "was shown together with its tile's terrain");
}

roost_code world_create_terrain(void *user, const roost_terrain_info *info, roost_object *handle)
{
    const roost_terrain *terrain = info->terrain;
    size_t chunk_bytes = ROOST_TILE_CHUNKS * sizeof *terrain->chunks;
    size_t draw_bytes = terrain->draw_count * sizeof *terrain->draws;
    expect_asked(user, OBJECT_TERRAIN, ROOST_CONTENT_TERRAIN);
    writer w =
        begin(user, OBJECT_TERRAIN, chunk_bytes + draw_bytes + ROOST_TILE_CHUNKS, 2 + terrain->texture_count);
    if (!w.made)
        return ROOST_NO_MEMORY;
    object *mesh = use(&w, info->mesh, OBJECT_MESH);
    mark_ground(mesh);
    mark_ground(use(&w, info->blend, OBJECT_TEXTURE));
    use_textures(&w, info->textures, terrain->texture_count);
    copy(&w, terrain->chunks, chunk_bytes);
    copy(&w, terrain->draws, draw_bytes);
    copy(&w, terrain->chunk_order, ROOST_TILE_CHUNKS);
    for (uint32_t i = 0; i < terrain->draw_count; i++)
        w.made->triangles +=
            check_draw(&w, mesh, terrain->draws[i].first_index, terrain->draws[i].index_count);
    show_ground(&w, info->tile->col, info->tile->row);
    return audit_hand_over(w.made, handle);
}

roost_code world_create_horizon(void *user, const roost_horizon_info *info, roost_object *handle)
{
    expect_asked(user, OBJECT_HORIZON, ROOST_CONTENT_HORIZON);
    writer w = begin(user, OBJECT_HORIZON, sizeof info->bounds + sizeof info->index_count, 1);
    if (!w.made)
        return ROOST_NO_MEMORY;
    check_draw(&w, use(&w, info->mesh, OBJECT_MESH), 0, info->index_count);
    copy(&w, &info->bounds, sizeof info->bounds);
    copy(&w, &info->index_count, sizeof info->index_count);
    show_ground(&w, info->col, info->row);
    return audit_hand_over(w.made, handle);
}

static size_t liquid_size(const roost_liquid_asset *asset)
{
    return asset ? asset->liquid->draw_count * sizeof(roost_liquid_draw) : 0;
}

static uint32_t liquid_uses(const roost_liquid_asset *asset)
{
    return asset ? 1 + asset->liquid->texture_count : 0;
}

/* Returns its triangles. */
static uint64_t add_liquid(writer *w, const roost_liquid_asset *asset)
{
    const roost_liquid *liquid = asset->liquid;
    const object *mesh = use(w, asset->mesh, OBJECT_MESH);
    use_textures(w, asset->textures, liquid->texture_count);
    copy(w, liquid->draws, liquid_size(asset));
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < liquid->draw_count; i++)
        triangles += check_draw(w, mesh, liquid->draws[i].first_index, liquid->draws[i].index_count);
    return triangles;
}

roost_code world_create_water(void *user, const roost_water_info *info, roost_object *handle)
{
    expect_asked(user, OBJECT_WATER, ROOST_CONTENT_WATER);
    writer w = begin(user, OBJECT_WATER, liquid_size(info->asset), liquid_uses(info->asset));
    if (!w.made)
        return ROOST_NO_MEMORY;
    w.made->triangles = add_liquid(&w, info->asset);
    w.made->bounds = &info->asset->liquid->bounds;
    mark_ground(audit_peek(user, w.made->uses[0]));
    return audit_hand_over(w.made, handle);
}

static void add_group(writer *w, const roost_building_group *group, roost_object mesh_handle)
{
    if (!group->draw_count)
        return;
    const object *mesh = use(w, mesh_handle, OBJECT_MESH);
    copy(w, group->draws, group->draw_count * sizeof *group->draws);
    for (uint32_t i = 0; i < group->draw_count; i++)
        w->made->triangles += check_draw(w, mesh, group->draws[i].first_index, group->draws[i].index_count);
}

static object *create_building(audit *a, const roost_building_asset *asset)
{
    const roost_building *building = asset->building;
    size_t material_bytes = building->material_count * sizeof *building->materials;
    size_t size = material_bytes;
    uint32_t use_count = building->texture_count;
    for (uint32_t i = 0; i < building->group_count; i++) {
        uint32_t draw_count = building->groups[i]->draw_count;
        size += draw_count * sizeof(roost_building_draw) + liquid_size(asset->liquids[i]);
        use_count += (draw_count > 0) + liquid_uses(asset->liquids[i]);
    }
    writer w = begin(a, OBJECT_BUILDING, size, use_count);
    if (!w.made)
        return NULL;
    use_textures(&w, asset->textures, building->texture_count);
    copy(&w, building->materials, material_bytes);
    for (uint32_t i = 0; i < building->group_count; i++) {
        add_group(&w, building->groups[i], asset->meshes[i]);
        if (asset->liquids[i])
            add_liquid(&w, asset->liquids[i]);
    }
    w.made->bounds = &building->bounds;
    w.made->key = (uintptr_t)asset;
    return w.made;
}

/* The link that points to the building, or else the NULL that ends its bucket. */
static object **find_building(audit *a, uint64_t key)
{
    object **link = &a->buildings[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - AUDIT_BUCKET_BITS)];
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    return link;
}

static void check_doodads(audit *a, const object *batch, const roost_batch_info *info)
{
    for (uint32_t i = 0; i < info->count; i++)
        if (info->identities[i].doodad_index >= info->building->building->doodad_count)
            audit_fault(a, batch->kind, "holds a doodad that its building lacks");
}

void world_join_building(audit *a, object *batch, const roost_batch_info *info)
{
    bool is_building = batch->kind == OBJECT_BUILDINGS;
    if (!is_building)
        expect_asked(a, batch->kind, ROOST_CONTENT_MODELS);
    if (!info->building) {
        bool is_asked = a->content & ROOST_CONTENT_BUILDINGS;
        if (is_asked && is_building && info->cause == ROOST_OK)
            audit_fault(a, batch->kind, "came with neither a building nor a cause");
        for (uint32_t i = 0; is_asked && !is_building && i < info->count; i++)
            batch->is_doodad |= info->identities[i].origin == ROOST_ORIGIN_BUILDING_DOODAD;
        return;
    }
    expect_asked(a, OBJECT_BUILDING, ROOST_CONTENT_BUILDINGS);
    batch->is_doodad = !is_building;
    if (batch->is_doodad)
        check_doodads(a, batch, info);
    object **link = find_building(a, (uintptr_t)info->building);
    if (!*link && !(*link = create_building(a, info->building)))
        return;
    batch->building = *link;
    batch->building->users++;
    batch->building->count += is_building;
}

static void leave_building(audit *a, const object *batch)
{
    object *building = batch->building;
    building->count -= batch->kind == OBJECT_BUILDINGS;
    if (--building->users)
        return;
    *find_building(a, building->key) = building->next;
    audit_destroy(a, building->handle, OBJECT_BUILDING);
}

void world_destroy(audit *a, roost_object handle, object_kind kind)
{
    const object *doomed = audit_peek(a, handle);
    if (doomed && doomed->kind == kind) {
        if (doomed->building)
            leave_building(a, doomed);
        if (kind == OBJECT_TERRAIN || kind == OBJECT_HORIZON)
            count_ground(a, doomed, UINT32_MAX);
    }
    audit_destroy(a, handle, kind);
}
