/* Plays a sound library, and faulty ones, to the storm's renderer. */
#include "audit/detail.h"
#include "audit/renderer.h"
#include "audit/scene.h"
#include "audit/world.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static audit *auditor;
static roost_renderer renderer;
static roost_mesh_kind mesh_kind; /* of make_mesh */
static const roost_transform places[] = {{{1}}, {{2}}, {{3}}};
static const roost_model model = {.texture_count = 1};

static void set_up(void)
{
    auditor = calloc(1, sizeof *auditor);
    renderer = audit_renderer(auditor);
}

static void tear_down(void)
{
    audit_close(auditor);
    free(auditor);
}

TestSuite(audit, .init = set_up, .fini = tear_down, .timeout = 300);

static void expect_fault(const char *text)
{
    cr_expect_str_eq(auditor->first_fault, text);
    auditor->fault_count = 0;
    auditor->first_fault[0] = '\0';
}

static roost_object make_mesh(const char *vertices, bool is_whole)
{
    roost_mesh mesh = {
        .kind = mesh_kind, .vertex_count = 1, .layout.stride = 4, .index_count = 3, .index_size = 2};
    roost_object made = 0;
    renderer.create_mesh(auditor, &(roost_mesh_info){.mesh = &mesh}, &made);
    renderer.fill_mesh(auditor, made, &(roost_mesh_slice){.size = 4, .bytes = vertices});
    roost_mesh_slice indices = {
        .buffer = ROOST_BUFFER_INDICES, .size = 6, .bytes = "012345", .is_last = true};
    if (is_whole)
        renderer.fill_mesh(auditor, made, &indices);
    return made;
}

/* Without texels it stays unfilled. */
static roost_object make_texture(const char *texels)
{
    roost_object made = 0;
    renderer.create_texture(auditor, &(roost_texture_info){.texture = &(roost_texture){.size = 4}}, &made);
    if (texels)
        renderer.fill_texture(auditor, made,
                              &(roost_texture_slice){.size = 4, .bytes = texels, .is_last = true});
    return made;
}

static roost_object make_batch(roost_object mesh, roost_object texture, size_t first, uint32_t count)
{
    roost_asset asset = {.model = &model, .mesh = mesh, .textures = &texture};
    roost_batch_info info = {.asset = &asset, .transforms = places + first, .count = count};
    roost_object made = 0;
    renderer.create_batch(auditor, &info, &made);
    return made;
}

static roost_object make_animated(roost_object mesh, roost_object texture, size_t place)
{
    roost_asset asset = {.model = &model, .mesh = mesh, .textures = &texture};
    roost_object group = 0;
    roost_object instance = 0;
    renderer.create_group(auditor, &(roost_batch_info){.asset = &asset, .transforms = places}, &group);
    renderer.create_instance(auditor, group, &(roost_instance_info){.transform = places + place}, &instance);
    return group;
}

static uint64_t hash_with(const char *vertices, const char *texels, size_t first)
{
    roost_object batch = make_batch(make_mesh(vertices, true), make_texture(texels), first, 2);
    uint64_t hash = audit_scene(auditor).hash;
    renderer.destroy_batch(auditor, batch);
    return hash;
}

Test(audit, a_sound_library_passes)
{
    roost_object mesh = make_mesh("mesh", true);
    roost_object texture = make_texture("rgba");
    renderer.destroy_batch(auditor, make_batch(mesh, texture, 0, 3));
    renderer.destroy_mesh(auditor, mesh);
    renderer.destroy_texture(auditor, texture);
    audit_close(auditor);
    cr_expect_eq(auditor->fault_count, 0, "%s", auditor->first_fault);
}

Test(audit, the_hash_follows_every_byte)
{
    uint64_t hash = hash_with("mesh", "rgba", 0);
    cr_expect_eq(hash_with("mesh", "rgba", 0), hash);
    cr_expect_neq(hash_with("mash", "rgba", 0), hash);
    cr_expect_neq(hash_with("mesh", "bgra", 0), hash);
    cr_expect_neq(hash_with("mesh", "rgba", 1), hash);
}

Test(audit, the_hash_ignores_batching_and_animation_but_not_a_duplicate)
{
    uint64_t hash = hash_with("mesh", "rgba", 0);
    roost_object mesh = make_mesh("mesh", true);
    roost_object texture = make_texture("rgba");
    renderer.attach_group(auditor, make_animated(mesh, texture, 1));
    make_batch(mesh, texture, 0, 1);
    cr_expect_eq(audit_scene(auditor).hash, hash);
    make_batch(mesh, texture, 0, 1);
    make_batch(mesh, texture, 0, 1);
    cr_expect_neq(audit_scene(auditor).hash, hash);
    cr_expect_eq(audit_scene(auditor).placements.materialized, 4);
}

Test(audit, use_before_completion_fails)
{
    make_batch(make_mesh("mesh", false), 0, 0, 1);
    expect_fault("a mesh was used before it was complete");
    make_batch(make_mesh("mesh", true), make_texture(NULL), 0, 1);
    expect_fault("a texture was used before it was complete");
    renderer.fill_texture(auditor, make_texture(NULL), &(roost_texture_slice){.offset = 2, .size = 2});
    expect_fault("a texture was filled out of order");
    renderer.fill_texture(auditor, make_texture(NULL), &(roost_texture_slice){.size = 8});
    expect_fault("a texture was filled out of order");
    make_animated(make_mesh("mesh", true), 0, 0);
    audit_scene(auditor);
    expect_fault("an instance has no attached group");
}

/* Of a chain of 2 x 1 and 1 x 1 pixels, from `first_level` on. Without texels it stays unfilled. */
static roost_object make_chain(const char *path, uint32_t first_level, const char *texels)
{
    roost_texture texture = {
        .size = first_level ? 4 : 12, .first_level = first_level, .full_width = 2, .full_height = 1};
    roost_object made = 0;
    renderer.create_texture(auditor, &(roost_texture_info){.path = path, .texture = &texture}, &made);
    if (texels)
        renderer.fill_texture(auditor, made,
                              &(roost_texture_slice){.size = texture.size, .bytes = texels, .is_last = true});
    return made;
}

static uint64_t whole_chain_hash(void)
{
    roost_object batch = make_batch(make_mesh("mesh", true), make_chain("a", 0, "finefinergba"), 0, 1);
    uint64_t hash = audit_scene(auditor).hash;
    renderer.destroy_batch(auditor, batch);
    return hash;
}

Test(audit, a_base_level_is_sampled_only_while_it_is_filled)
{
    const roost_texture_slice finest = {.width = 2, .height = 1, .size = 8, .bytes = "finefine"};
    const float camera[3] = {3, 0, 4};
    uint64_t whole = whole_chain_hash();
    roost_object texture = make_chain("a", 1, "rgba");
    make_batch(make_mesh("mesh", true), texture, 0, 1);
    cr_expect_eq(audit_nearest_coarse(auditor, camera), 5);
    renderer.set_base_level(auditor, texture, 0);
    expect_fault("a texture was sampled from a level that is not filled");
    renderer.fill_texture(auditor, texture, &finest);
    renderer.set_base_level(auditor, texture, 0);
    expect_fault("");
    cr_expect_eq(audit_scene(auditor).hash, whole);
    cr_expect_eq(audit_scene(auditor).bytes.textures, 12);
    cr_expect(isinf(audit_nearest_coarse(auditor, camera)));
    renderer.fill_texture(auditor, texture, &finest);
    expect_fault("a texture was filled in a level that is sampled");
    renderer.set_base_level(auditor, texture, 1);
    cr_expect_eq(audit_scene(auditor).bytes.textures, 4);
    renderer.set_base_level(auditor, texture, 0);
    expect_fault("a texture was sampled from a level that is not filled");
}

Test(audit, a_swap_keeps_the_name_and_needs_a_complete_replacement)
{
    auditor->swaps_textures = true;
    renderer = audit_renderer(auditor);
    uint64_t whole = whole_chain_hash();
    roost_object texture = make_chain("a", 1, "rgba");
    make_batch(make_mesh("mesh", true), texture, 0, 1);
    renderer.swap_textures(auditor, texture, make_chain("a", 0, NULL));
    expect_fault("a texture was swapped before it was complete");
    renderer.swap_textures(auditor, texture, make_chain("b", 0, "finefinergba"));
    expect_fault("a texture was swapped with one that is not its replacement");
    auditor->has_detail_by_distance = true;
    scene before = audit_scene(auditor);
    roost_object replacement = make_chain("a", 0, "finefinergba");
    renderer.swap_textures(auditor, texture, replacement);
    expect_fault("");
    scene after = audit_scene(auditor);
    cr_expect(scenes_match(&before, &after));
    auditor->has_detail_by_distance = false;
    cr_expect_eq(audit_scene(auditor).hash, whole);
    make_batch(make_mesh("mesh", true), replacement, 0, 1);
    expect_fault("a texture was used before it was complete");
}

Test(audit, destruction_twice_early_or_never_fails)
{
    roost_object mesh = make_mesh("mesh", true);
    roost_object batch = make_batch(mesh, 0, 0, 1);
    renderer.destroy_batch(auditor, batch);
    make_batch(mesh, 0, 0, 1); /* takes the same slot */
    renderer.destroy_batch(auditor, batch);
    expect_fault("a batch was destroyed twice");
    renderer.destroy_mesh(auditor, mesh);
    expect_fault("a mesh was destroyed while in use");
    make_batch(mesh, 0, 0, 1);
    expect_fault("a mesh was used after it was destroyed");
    audit_close(auditor);
    expect_fault("a batch was never destroyed");
}

Test(audit, a_request_answered_twice_or_never_fails)
{
    roost_object request = audit_create(auditor, OBJECT_REQUEST, 0, 0)->handle;
    audit_destroy(auditor, request, OBJECT_REQUEST);
    audit_create(auditor, OBJECT_REQUEST, 0, 0);
    audit_destroy(auditor, request, OBJECT_REQUEST);
    expect_fault("a request was answered twice");
    audit_close(auditor);
    expect_fault("a request was never answered");
}

Test(audit, pooled_blocks_never_overlap_and_come_back)
{
    for (size_t size = 1; size < (48 << 20); size = size * 3 + 1) {
        char *first = heap_alloc(&auditor->heap, size);
        char *second = heap_alloc(&auditor->heap, size);
        cr_assert(first + size <= second || second + size <= first);
        first[size - 1] = second[size - 1] = 1;
        heap_free(&auditor->heap, first, size);
        cr_assert_eq(heap_alloc(&auditor->heap, size), first);
    }
}

/* A world of one triangle of each kind, which tests change before they hand it over. */
static roost_terrain_chunk chunks[ROOST_TILE_CHUNKS];
static roost_terrain_draw terrain_draw = {.index_count = 3};
static roost_liquid_draw liquid_draw = {.index_count = 3};
static roost_building_draw wall_draw = {.index_count = 3};
static roost_building_material material;
static roost_identity doodad = {.origin = ROOST_ORIGIN_BUILDING_DOODAD};
static const roost_liquid liquid = {.draws = &liquid_draw, .draw_count = 1, .texture_count = 1};
static const roost_building_group room = {.draws = &wall_draw, .draw_count = 1};
static const roost_building_group *const rooms[] = {&room};
static const roost_building house = {.groups = rooms,
                                     .materials = &material,
                                     .group_count = 1,
                                     .material_count = 1,
                                     .texture_count = 1,
                                     .doodad_count = 1};
static roost_object wall_mesh, wall_texture;
static const roost_liquid_asset *pool;
static const roost_building_asset house_asset = {"house", &house, &wall_mesh, &pool, &wall_texture};

static void ask_for_all(void)
{
    auditor->content = ROOST_CONTENT_MODELS | ROOST_CONTENT_TERRAIN | ROOST_CONTENT_WATER |
                       ROOST_CONTENT_BUILDINGS | ROOST_CONTENT_HORIZON;
    wall_mesh = make_mesh("wall", true);
    wall_texture = make_texture("wood");
}

static roost_object make_terrain(roost_object mesh, roost_object blend, roost_object texture)
{
    static const uint8_t order[ROOST_TILE_CHUNKS];
    roost_terrain terrain = {
        .chunks = chunks, .draws = &terrain_draw, .chunk_order = order, .draw_count = 1, .texture_count = 1};
    roost_terrain_info info = {.tile = &(roost_tile){.col = 1, .row = 2},
                               .terrain = &terrain,
                               .mesh = mesh,
                               .blend = blend,
                               .textures = &texture};
    roost_object made = 0;
    renderer.create_terrain(auditor, &info, &made);
    return made;
}

static roost_object make_water(roost_object mesh, roost_object frame)
{
    roost_object made = 0;
    renderer.create_water(auditor, &(roost_water_info){.asset = &(roost_liquid_asset){&liquid, mesh, &frame}},
                          &made);
    return made;
}

static roost_object make_horizon(roost_object mesh, int32_t col)
{
    roost_object made = 0;
    renderer.create_horizon(
        auditor, &(roost_horizon_info){.col = col, .row = 2, .mesh = mesh, .index_count = 3}, &made);
    return made;
}

static roost_object make_houses(const roost_building_asset *asset, size_t first, uint32_t count)
{
    roost_batch_info info = {.building = asset, .transforms = places + first, .count = count};
    roost_object made = 0;
    renderer.create_buildings(auditor, &info, &made);
    return made;
}

static roost_object make_doodad(const roost_building_asset *asset)
{
    roost_batch_info info = {.building = asset, .transforms = places, .identities = &doodad, .count = 1};
    roost_object made = 0;
    renderer.create_placeholders(auditor, &info, &made);
    return made;
}

/* Each of `parts` fills another mesh or texture. */
static uint64_t world_hash_with(const char parts[10][5])
{
    tear_down();
    set_up();
    ask_for_all();
    roost_object frame = make_texture(parts[0]);
    roost_liquid_asset in_house = {&liquid, make_mesh(parts[1], true), &frame};
    pool = &in_house;
    wall_mesh = make_mesh(parts[2], true);
    wall_texture = make_texture(parts[3]);
    make_houses(&house_asset, 0, 1);
    pool = NULL;
    make_terrain(make_mesh(parts[4], true), make_texture(parts[5]), make_texture(parts[6]));
    make_water(make_mesh(parts[7], true), make_texture(parts[8]));
    make_horizon(make_mesh(parts[9], true), 5);
    scene seen = audit_scene(auditor);
    cr_expect_eq(auditor->fault_count, 0, "%s", auditor->first_fault);
    cr_expect_eq(seen.hash, 0, "the scene's hash covers models alone");
    return seen.world_hash;
}

Test(audit, the_world_hash_follows_every_byte_and_draw)
{
    static char parts[10][5];
    void *const bytes[] = {parts[0],
                           parts[1],
                           parts[2],
                           parts[3],
                           parts[4],
                           parts[5],
                           parts[6],
                           parts[7],
                           parts[8],
                           parts[9],
                           &chunks[255].layers[3],
                           &terrain_draw.textures,
                           &liquid_draw.id,
                           &wall_draw.lighting,
                           &material.flags};
    uint64_t hash = world_hash_with((const void *)parts);
    for (size_t i = 0; i < sizeof bytes / sizeof *bytes; i++) {
        *(uint8_t *)bytes[i] = 1;
        cr_expect_neq(world_hash_with((const void *)parts), hash, "part %zu", i);
        *(uint8_t *)bytes[i] = 0;
    }
    cr_expect_eq(world_hash_with((const void *)parts), hash);
}

Test(audit, the_world_hash_ignores_batching_but_not_a_move_or_a_duplicate)
{
    ask_for_all();
    roost_object both = make_houses(&house_asset, 0, 2);
    uint64_t hash = audit_scene(auditor).world_hash;
    renderer.destroy_buildings(auditor, both);
    roost_object moved = make_houses(&house_asset, 1, 2);
    cr_expect_neq(audit_scene(auditor).world_hash, hash);
    renderer.destroy_buildings(auditor, moved);
    make_houses(&house_asset, 1, 1);
    make_houses(&house_asset, 0, 1);
    cr_expect_eq(audit_scene(auditor).world_hash, hash);
    make_houses(&house_asset, 0, 1);
    scene seen = audit_scene(auditor);
    cr_expect_neq(seen.world_hash, hash);
    cr_expect(seen.buildings.materialized == 3 && seen.building_triangles == 3);
    cr_expect(seen.bytes.meshes == 10 && seen.bytes.textures == 4, "what is shared counts once");
}

Test(audit, content_that_was_not_asked_for_fails)
{
    roost_object mesh = wall_mesh = make_mesh("mesh", true);
    make_terrain(mesh, make_texture("rgba"), 0);
    expect_fault("a terrain came without being asked for");
    make_water(mesh, 0);
    expect_fault("a tile's water came without being asked for");
    make_horizon(mesh, 5);
    expect_fault("a horizon came without being asked for");
    make_houses(&house_asset, 0, 1);
    expect_fault("a building came without being asked for");
    mesh_kind = ROOST_MESH_LIQUID;
    make_mesh("mesh", true);
    expect_fault("a mesh came without being asked for");
    auditor->content = ROOST_CONTENT_WATER;
    make_batch(mesh, 0, 0, 1);
    expect_fault("a batch came without being asked for");
}

Test(audit, ground_that_is_not_ready_fails)
{
    ask_for_all();
    make_terrain(make_mesh("mesh", false), wall_texture, 0);
    expect_fault("a mesh was used before it was complete");
    make_terrain(wall_mesh, 0, 0);
    expect_fault("a texture was needed and not given");
    make_terrain(wall_mesh, wall_texture, make_texture(NULL));
    expect_fault("a texture was used before it was complete");
    make_water(wall_mesh, make_texture(NULL));
    expect_fault("a texture was used before it was complete");
    make_horizon(make_mesh("mesh", false), 5);
    expect_fault("a mesh was used before it was complete");
    make_horizon(wall_mesh, ROOST_MAP_SIDE);
    expect_fault("a horizon lies outside the map");
    terrain_draw.first_index = liquid_draw.first_index = wall_draw.first_index = 1;
    make_terrain(wall_mesh, wall_texture, 0);
    expect_fault("a terrain draws past the end of its mesh");
    make_water(wall_mesh, 0);
    expect_fault("a tile's water draws past the end of its mesh");
    make_houses(&house_asset, 0, 1);
    expect_fault("a building draws past the end of its mesh");
}

Test(audit, ground_destroyed_twice_late_or_never_fails)
{
    ask_for_all();
    roost_object terrain = make_terrain(wall_mesh, wall_texture, 0);
    renderer.destroy_texture(auditor, wall_texture);
    expect_fault("a texture was destroyed while in use");
    renderer.destroy_terrain(auditor, terrain);
    renderer.destroy_terrain(auditor, terrain);
    expect_fault("a terrain was destroyed twice");
    make_water(wall_mesh, 0);
    renderer.destroy_mesh(auditor, wall_mesh);
    expect_fault("a mesh was destroyed while in use");
    audit_close(auditor);
    expect_fault("a tile's water was never destroyed");
}

Test(audit, a_horizon_over_its_terrain_fails_if_it_outlasts_the_frame)
{
    ask_for_all();
    roost_object horizon = make_horizon(wall_mesh, 1);
    make_horizon(wall_mesh, 2);
    make_terrain(wall_mesh, wall_texture, 0);
    expect_fault("");
    world_check_frame(auditor);
    expect_fault("a horizon was shown together with its tile's terrain");
    renderer.destroy_horizon(auditor, horizon);
    world_check_frame(auditor);
    expect_fault("");
}

Test(audit, doodads_need_their_building)
{
    ask_for_all();
    roost_object batch = make_doodad(NULL);
    audit_scene(auditor);
    expect_fault("the scene has doodads without their building");
    renderer.destroy_placeholders(auditor, batch);

    batch = make_doodad(&house_asset);
    audit_scene(auditor);
    expect_fault("the scene has doodads without their building");
    roost_object houses = make_houses(&house_asset, 0, 1);
    audit_scene(auditor);
    expect_fault("");
    renderer.destroy_buildings(auditor, houses);
    renderer.destroy_mesh(auditor, wall_mesh);
    expect_fault("a mesh was destroyed while in use");
    renderer.destroy_placeholders(auditor, batch);
    renderer.destroy_texture(auditor, wall_texture);
    expect_fault("");

    wall_texture = 0;
    wall_mesh = make_mesh("wall", false);
    make_doodad(&house_asset);
    expect_fault("a mesh was used before it was complete");
    doodad.doodad_index = 1;
    make_doodad(&house_asset);
    expect_fault("a placeholder set holds a doodad that its building lacks");
    make_houses(NULL, 0, 1);
    expect_fault("a building batch came with neither a building nor a cause");
}
