#include "fixture.h"

#include "support/require.h"

#include <generate/m2.h>
#include <roost/m2/model_build.h>
#include <roost/m2/terrain_build.h>

scene_fixture scene;

static const roost_model *make_model(gen_model description)
{
    gen_model_files files = gen_m2(&description);
    rst_bytes file = test_context_copy(&scene.test, files.m2.data, files.m2.size);
    test_fetcher fetcher = {.test = &scene.test};
    const rst_model_options options = {scene.up_axis, scene.winding, .keep_mesh = true};
    roost_model *model;
    roost_mesh *mesh;
    REQUIRE(!rst_model_build(&scene.test.context, "a.m2", file, &(rst_fetcher){&fetcher, test_fetch},
                             &options, &model, &mesh));
    gen_model_files_free(&files);
    return model;
}

typedef struct inn_files {
    gen_rooms rooms;
    gen_bytes root, group;
} inn_files;

static rst_bytes write_group(void *user, uint32_t index, const char *path)
{
    (void)path;
    inn_files *files = user;
    gen_bytes_free(&files->group);
    files->group = gen_wmo_group(&files->rooms.building, index);
    return (rst_bytes){files->group.data, files->group.size};
}

static void make_inn(void)
{
    static inn_files files;
    gen_rooms_init(&files.rooms, 3);
    files.root = gen_wmo_root(&files.rooms.building);
    REQUIRE(!test_build_building(
        &scene.test, "inn.wmo", (rst_bytes){files.root.data, files.root.size}, write_group, &files,
        (rst_building_options){scene.up_axis, scene.winding, true, true}, &scene.inn));
    gen_bytes_free(&files.root);
    gen_bytes_free(&files.group);
}

void scene_reset(roost_up_axis up_axis, roost_winding winding)
{
    static const float corners[] = {0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 2};
    static const uint16_t faces[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    scene_tear_down();
    scene = (scene_fixture){.up_axis = up_axis, .winding = winding, .soup.up = up_axis == ROOST_UP_Y ? 1 : 2};
    test_context_init(&scene.test);
    gen_model model = gen_static_model(256, "a.blp", 2);
    model.collision_indices.count = 0;
    scene.grass = make_model(model);
    model.collision_positions = (__typeof__(model.collision_positions))GEN_ARRAY(corners);
    model.collision_indices = (__typeof__(model.collision_indices))GEN_ARRAY(faces);
    scene.rock = make_model(model);
    make_inn();
}

void scene_set_up(void)
{
    scene_reset(ROOST_UP_Z, ROOST_WINDING_CCW);
}

void scene_release_parts(void)
{
    roost_model_release(scene.rock);
    roost_model_release(scene.grass);
    roost_building_release(scene.inn);
    scene.rock = scene.grass = NULL;
    scene.inn = NULL;
    for (rst_world_tile *tile = scene.tiles; tile < scene.tiles + SCENE_TILES; tile++) {
        roost_terrain_release(tile->terrain);
        roost_liquid_release(tile->water);
        rst_colliders_release(tile->colliders);
        *tile = (rst_world_tile){0};
    }
}

void scene_tear_down(void)
{
    scene_release_parts();
    roost_world_release(scene.world);
    soup_free(&scene.soup);
    REQUIRE(scene.test.live_blocks == 0);
}

void scene_lay_ground(uint32_t tile, gen_bytes file)
{
    const rst_context *context = &scene.test.context;
    const rst_tile_files files = {.path = "a.adt", .root = {file.data, file.size}};
    roost_terrain *terrain;
    roost_liquid *water;
    roost_mesh *meshes[2];
    roost_texture *blend;
    REQUIRE(!rst_terrain_build(context, &files,
                               &(rst_terrain_options){scene.up_axis, scene.winding, .keep_queries = true},
                               &terrain, &meshes[0], &blend));
    REQUIRE(!rst_water_build(context, &files,
                             &(rst_liquid_options){scene.up_axis, scene.winding, .keep_queries = true},
                             &water, &meshes[1]));
    scene.tiles[tile].terrain = terrain;
    scene.tiles[tile].water = water;
    soup_add_mesh(&scene.soup, ROOST_COLLIDER_TERRAIN, meshes[0]);
    context->release(meshes[0]);
    context->release(meshes[1]);
    context->release(blend);
    gen_bytes_free(&file);
}

void scene_place(uint32_t tile, const rst_collider_set *sets, uint32_t set_count)
{
    rst_colliders_release(scene.tiles[tile].colliders);
    cr_assert_eq(
        rst_colliders_build(&scene.test.context, "a.adt", sets, set_count, &scene.tiles[tile].colliders),
        ROOST_OK, "%s", scene.test.error.message);
}

const roost_world *scene_world(void)
{
    const rst_context *context = &scene.test.context;
    roost_world_release(scene.world);
    roost_world *world = rst_world_init(context->alloc(context->user, rst_world_size(SCENE_TILES)),
                                        SCENE_TILES, scene.up_axis, context->release);
    rst_world_set_winding(world, scene.winding);
    for (size_t i = 0; i < SCENE_TILES; i++)
        rst_world_add(world, &scene.tiles[i]);
    return scene.world = world;
}

const float *scene_point(float point[3])
{
    if (scene.up_axis == ROOST_UP_Y) {
        float west = point[1];
        point[1] = point[2];
        point[2] = -west;
    }
    return point;
}

roost_transform scene_at(float x, float y, float z)
{
    const float *at = POINT(x, y, z);
    return (roost_transform){{1, 0, 0, at[0], 0, 1, 0, at[1], 0, 0, 1, at[2]}};
}

roost_ray scene_ray_down(const float from[3])
{
    roost_ray ray = {.origin = {from[0], from[1], from[2]}, .reach = INFINITY};
    ray.direction[scene.soup.up] = -1;
    return ray;
}
