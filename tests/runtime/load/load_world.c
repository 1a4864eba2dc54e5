/* The blocking loads of terrain, water, buildings and maps, and those by game path. */
#include "support/expect.h"
#include "support/temp_dir.h"

#include <generate/building.h>
#include <roost/load.h>

#include <stdio.h>
#include <unistd.h>

static temp_dir dir;
static roost_settings settings;
static roost_error error, warning;

static void keep_warning(void *user, const roost_error *given)
{
    (void)user;
    warning = *given;
}

static const char *const data_paths[] = {"data"};
static const roost_load_desc on_disk = {sizeof on_disk, &settings, .on_warning = keep_warning};
static const roost_load_desc in_data = {sizeof in_data, &settings, .on_warning = keep_warning,
                                        .data_paths = data_paths, .data_path_count = 1};

static float ground(const void *user, double x, double y)
{
    (void)user, (void)x, (void)y;
    return 5;
}

/* In a 4-bit tile, half of the third layer is painted over half of the second. */
static void paint(const void *user, gen_chunk *chunk)
{
    (void)user;
    chunk->layer_count = 3;
    memset(chunk->alphas, 0x77, sizeof chunk->alphas);
    chunk->liquid_count = chunk->index == 0;
    chunk->liquids[0] = (gen_liquid){.id = 1, .level = 8};
}

#define VALE "data/World/Maps/Vale/Vale"
#define VALE_IN_DATA "world\\maps\\vale\\VALE"

static void save(const char *path, gen_bytes bytes)
{
    cr_assert(gen_save_and_free(".", path, bytes));
}

static void set_up(void)
{
    dir = temp_dir_create();
    cr_assert_eq(chdir(dir.path), 0);
    roost_settings_init(&settings, sizeof settings);
    const gen_map map = {.tiles = {[32] = (uint64_t)3 << 32}, .flags = 4};
    const gen_tile tile = {32,
                           32,
                           .ground = ground,
                           .paint = paint,
                           .textures = GEN_ITEMS(char *, "a.blp"),
                           .alpha = GEN_ALPHA_8_BIT};
    save(VALE ".wdt", gen_wdt(&map));
    save(VALE ".wdl", gen_wdl(&map, ground, NULL, NULL));
    save(VALE "_32_32.adt", gen_adt_root(&tile));
    save(VALE "_32_32_tex0.adt", gen_adt_tex0(&tile));
}

static void tear_down(void)
{
    temp_dir_remove(&dir);
}

TestSuite(load_world, .init = set_up, .fini = tear_down, .timeout = 60);

static const float near_corner[3] = {-1, -1, 0};

static uint8_t second_layer_weight(const char *file, const roost_load_desc *desc)
{
    const roost_terrain *terrain;
    roost_ground found;
    cr_assert_eq(roost_load_terrain(file, desc, &terrain, &error), ROOST_OK, "%s", error.message);
    cr_assert(terrain->mesh && terrain->texture_count == 1);
    cr_assert(roost_terrain_ground_at(terrain, near_corner, &found) && found.height == 5);
    uint8_t weight = terrain->blend->bytes[0];
    roost_terrain_release(terrain);
    return weight;
}

Test(load_world, terrain_takes_its_paint_and_its_maps_flags_from_beside_it)
{
    cr_expect_eq(second_layer_weight(VALE "_32_32.adt", &on_disk), 0x77);
    save(VALE ".wdt", gen_wdt(&(gen_map){.flags = 0}));
    cr_expect_lt(second_layer_weight(VALE "_32_32.adt", &on_disk), 0x50);
    cr_expect_lt(second_layer_weight(VALE_IN_DATA "_32_32.adt", &in_data), 0x50);
    cr_expect_eq(warning.code, ROOST_OK, "%s", warning.message);
    temp_dir_write_text(&dir, VALE ".wdt", "");
    cr_expect_eq(second_layer_weight(VALE "_32_32.adt", &on_disk), 0x77);
    cr_expect_not_null(strstr(warning.message, "vale.wdt"));
}

Test(load_world, water_answers_queries_and_half_a_split_tile_has_no_ground)
{
    const roost_liquid *water;
    const roost_terrain *terrain;
    roost_liquid_level level;
    cr_assert_eq(roost_load_water(VALE_IN_DATA "_32_32.adt", &in_data, &water, &error), ROOST_OK);
    cr_expect(water->mesh && roost_liquid_level_at(water, near_corner, &level) && level.height == 8);
    roost_liquid_release(water);
    cr_expect(roost_load_terrain(VALE "_32_32_tex0.adt", NULL, &terrain, NULL) == ROOST_OK && !terrain);
    expect_failure(roost_load_water("../a.adt", &in_data, &water, &error), ROOST_INVALID, error, "../a.adt");
    cr_expect_null(water);
}

Test(load_world, a_building_keeps_the_groups_that_load)
{
    gen_rooms rooms;
    gen_rooms_init(&rooms, 2);
    cr_assert(gen_save_building("data", "Inn.wmo", &rooms.building));
    cr_assert(rename("data/Inn.wmo", "data/Inn.WMO") == 0 && remove("data/Inn_001.wmo") == 0);
    const roost_building *building;
    for (int i = 0; i < 2; i++) {
        warning.code = ROOST_OK;
        cr_assert_eq(
            roost_load_building(i ? "inn.wmo" : "data/Inn.WMO", i ? &in_data : &on_disk, &building, NULL),
            ROOST_OK);
        cr_expect(building->groups[1]->is_missing && building->groups[2]->mesh);
        cr_expect_eq(roost_building_group_at(building, NULL, (const float[]){15, 0, 1}), 2);
        cr_expect(warning.code == ROOST_INCOMPLETE && strstr(warning.message, "inn_001.wmo: no such file"));
        roost_building_release(building);
    }
    expect_failure(roost_load_building("inn_000.wmo", &in_data, &building, &error), ROOST_CORRUPT, error,
                   "not the root");
}

Test(load_world, a_map_and_the_list_of_maps)
{
    const roost_map *map;
    for (int i = 0; i < 2; i++) {
        cr_assert_eq(roost_load_map(i ? VALE_IN_DATA ".wdt" : VALE ".wdt", i ? &in_data : NULL, &map, NULL),
                     ROOST_OK);
        cr_expect_str_eq(map->name, "vale");
        cr_expect(map->tile_count == 1 && map->listed_tile_count == 2 && map->start[2] == 5);
        roost_free_map(map);
    }
    const roost_map_list *list;
    cr_assert_eq(roost_load_map_list(&in_data, &list, NULL), ROOST_OK);
    cr_expect(list->count == 1 && strcmp(list->names[0], "vale") == 0);
    roost_free_map_list(list);
    expect_failure(roost_load_map_list(&on_disk, &list, &error), ROOST_INVALID, error, "needs data_paths");
}

Test(load_world, a_horizon_gives_one_tile_at_a_time)
{
    const roost_mesh *mesh;
    cr_assert_eq(roost_load_horizon(VALE ".wdl", 33, 32, NULL, &mesh, NULL), ROOST_OK);
    const roost_terrain_vertex *first = mesh->vertex_data;
    cr_expect(mesh->kind == ROOST_MESH_HORIZON && first->position[1] < -533 && first->position[2] == 5);
    roost_free_horizon(mesh);
    cr_expect(roost_load_horizon(VALE_IN_DATA ".wdl", 32, 33, &in_data, &mesh, NULL) == ROOST_OK && !mesh);
    expect_failure(roost_load_horizon(VALE ".wdl", 64, 0, NULL, &mesh, &error), ROOST_INVALID, error, "64,0");
}
