/* Finding a map's files, and what is said when they are absent. */
#include "fixture.h"

#include <generate/map.h>

#include <stdio.h>

TestSuite(map_files, .init = stack_set_up, .fini = stack_tear_down, .timeout = 60);

static uint32_t placement_count;
static uint64_t row_two;

static roost_code load_tile(const char *path)
{
    roost_listing *listing;
    roost_code code = rst_tile_load(stack.files, &stack.test.context, path, &listing);
    placement_count = listing ? listing->placement_count : 0;
    stack.test.context.release(listing);
    return code;
}

static roost_code load_map(const char *path)
{
    rst_map *map;
    roost_code code = rst_map_load(stack.files, &stack.test.context, path, &map);
    row_two = map ? map->tiles[2] : 0;
    stack.test.context.release(map);
    return code;
}

static void save(const char *name, gen_bytes file)
{
    cr_assert(gen_save_and_free(stack.dir.path, name, file));
}

static void open_two_maps(void)
{
    gen_tile tile = {.doodads = GEN_ITEMS(gen_placement, {.path = "a.m2"})};
    save("d/World/Maps/Vale/Vale_1_2.adt", gen_adt(&tile));
    save("d/World/Maps/Vale/Vale_10_2.ADT", gen_adt_root(&tile));
    save("d/World/Maps/Vale/VALE_10_2_obj0.adt", gen_adt_obj0(&tile));
    save("d/World/Maps/Vale/Vale_11_2.adt", gen_adt_root(&tile));
    stack_put("d/World/Maps/Vale/Vale_03_2.adt", "");
    stack_put("d/World/Maps/Vale/Vale_64_2.adt", "");
    save("d/World/Maps/Cave/Cave.wdt", gen_wdt(&(gen_map){.tiles = {[2] = 8}}));
    stack_open("d");
}

Test(map_files, tiles_come_from_the_wdt_or_else_from_the_file_names)
{
    open_two_maps();
    cr_assert(load_map("world/maps/cave/cave.wdt") == ROOST_OK && row_two == 8);
    cr_assert(load_map("world/maps/vale/vale.wdt") == ROOST_OK && row_two == (1 << 1 | 1 << 10 | 1 << 11));
}

Test(map_files, a_split_tile_is_read_from_its_object_file)
{
    open_two_maps();
    cr_assert(load_tile("world/maps/vale/vale_1_2.adt") == ROOST_OK && placement_count == 1);
    cr_assert(load_tile("world/maps/vale/vale_10_2.adt") == ROOST_OK && placement_count == 1);
    cr_assert(load_tile("world/maps/vale/vale_11_2.adt") == ROOST_OK && placement_count == 0);
    stack_put("d/World/Maps/Vale/VALE_10_2_obj0.adt", "");
    expect_failure(load_tile("world/maps/vale/vale_10_2.adt"), ROOST_CORRUPT, stack.test.error, "_obj0.adt");
}

Test(map_files, a_wrong_map_or_tile_lists_those_there_are)
{
    open_two_maps();
    roost_error *error = &stack.test.error;
    const char *maps = "there is no \"vail\"; the maps are: cave vale";
    expect_failure(load_map("world/maps/Vail/Vail.wdt"), ROOST_NOT_FOUND, *error, maps);
    expect_failure(load_tile("world/maps/vail/vail_1_2.adt"), ROOST_NOT_FOUND, *error, maps);
    expect_failure(load_tile("world/maps/vale/vale_2_1.adt"), ROOST_NOT_FOUND, *error, "are: 1,2 10,2 11,2");
    expect_failure(load_tile("world/maps/cave/cave_2_1.adt"), ROOST_NOT_FOUND, *error, "has no tiles");
    stack_put("d/world/maps/bare/notes.txt", "");
    rst_files_refresh(stack.files);
    expect_failure(load_map("world/maps/bare/bare.wdt"), ROOST_NOT_FOUND, *error, "no tiles beside it");
    stack_open("d/World");
    expect_failure(load_map("world/maps/vale/vale.wdt"), ROOST_NOT_FOUND, *error, "d/World; a data path is");
}

Test(map_files, a_long_list_ends_in_a_count)
{
    for (int i = 0; i < 200; i++) {
        char name[64];
        (void)snprintf(name, sizeof name, "d/world/maps/a/a_%d_%d.adt", 10 + i / 10, 10 + i % 10);
        stack_put(name, "");
    }
    stack_open("d");
    expect_failure(load_tile("world/maps/a/a_0_0.adt"), ROOST_NOT_FOUND, stack.test.error,
                   "19,16 and 103 more");
}

static roost_code load_all_kinds(void)
{
    rst_building *building;
    roost_code code = rst_building_load(stack.files, &stack.test.context, "INN.wmo", &building);
    stack.test.context.release(building);
    if (!code)
        code = load_map("world/maps/vale/vale.wdt");
    if (!code)
        code = load_tile("world/maps/vale/vale_10_2.adt");
    return code ? code : load_tile("world/maps/vail/vail_1_2.adt");
}

Test(map_files, survives_every_refusal)
{
    save("d/Inn.wmo", gen_wmo(&(gen_building){0}));
    open_two_maps();
    expect_failure(load_all_kinds(), ROOST_NOT_FOUND, stack.test.error, "the maps are");
    stack_sweep("d", load_all_kinds);
}
