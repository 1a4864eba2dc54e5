/* ADT tiles and WDT maps. */
#include "fixture.h"
#include "support/corpus.h"
#include "support/temp_dir.h"

#include <math.h>
#include <stdio.h>

TestSuite(tile_file, .init = world_set_up, .fini = world_tear_down, .timeout = 120);

static const gen_placement doodads[] = {{.path = "World\\Tree.MDX", .id = 1, .flags = 2},
                                        {.path = "rock.m2", .id = 2},
                                        {.path = "world/tree.m2", .id = 3}};
static const gen_placement inn[] = {
    {.path = "Inn.WMO", .id = 4, .position = {5, 6, 7}, .scale = 2, .doodad_set = 3, .reach = {1, 2, 3}}};
static const gen_tile village = {32, 32, .doodads = GEN_ARRAY(doodads), .buildings = GEN_ARRAY(inn)};

static float flat(const void *user, double x, double y)
{
    (void)user, (void)x, (void)y;
    return 0;
}

static gen_tile with_terrain(void)
{
    gen_tile tile = village;
    tile.ground = flat;
    return tile;
}

/* Only a split tile scales its buildings. */
static void expect_village_at_scale(float scale)
{
    cr_assert_eq(world_read_tile(), ROOST_OK, "%s", world.test.error.message);
    const roost_listing *listing = world.listing;
    cr_assert(!world.is_split && listing->placement_count == 3 && listing->model_path_count == 2);
    cr_assert_str_eq(listing->model_paths[listing->placements[2].path_index], "world/tree.m2");
    cr_assert(listing->placements[0].identity.flags == 2 && listing->placements[1].identity.id == 2);
    cr_assert(listing->building_count == 1 && listing->buildings[0].identity.doodad_set == 3);
    cr_assert_str_eq(listing->building_paths[0], "inn.wmo");
    expect_near(listing->buildings[0].transform.m, (float[]){scale, 0, 0, 5, 0, scale, 0, 6, 0, 0, scale, 7},
                12);
    expect_near(listing->building_bounds[0].min, (float[]){4, 4, 4}, 3);
    expect_near(listing->building_bounds[0].max, (float[]){6, 8, 10}, 3);
    cr_assert_eq(world.test.warning_count, 0);
}

static void expect_village(void)
{
    expect_village_at_scale(1);
}

Test(tile_file, placements_are_read_and_terrain_is_not)
{
    gen_tile tile = with_terrain();
    world_use(gen_adt(&tile));
    expect_village();
    cr_assert(world.file.size > 200000 && world.reader.bytes_read < 16384);
    world.file.size = world_payload("MCNK") + 10;
    expect_village();
}

Test(tile_file, a_doodad_tilted_about_both_axes_has_the_games_matrix)
{
    world_use(gen_adt(&village));
    gen_set_floats(&world.file, world_payload("MDDF") + 8, (float[]){16000, 50, 17000, 10, 30 + 3600, 20}, 6);
    gen_set_u16(&world.file, world_payload("MDDF") + 32, 2048);
    cr_assert_eq(world_read_tile(), ROOST_OK);
    expect_near(world.listing->placements[0].transform.m,
                (float[]){-1.7057F, 0.8368F, -0.6246F, 66.667F, -0.9848F, -1.687F, 0.4292F, 1066.667F,
                          -0.3473F, 0.6736F, 1.8508F, 50},
                12);
}

Test(tile_file, placements_after_the_terrain_are_found)
{
    gen_tile tile = with_terrain();
    world_use(gen_adt(&tile));
    uint8_t records[3 * 36];
    memcpy(records, world.file.data + world_payload("MDDF"), sizeof records);
    world_hide("MDDF");
    world_append("MDDF", records, sizeof records);
    expect_village();
    cr_assert_lt(world.reader.bytes_read, 16384);
}

Test(tile_file, a_split_root_points_to_its_object_file)
{
    gen_tile tile = with_terrain();
    world_use(gen_adt_root(&tile));
    cr_assert(world_read_tile() == ROOST_OK && world.is_split && world.listing->placement_count == 0);
    world_use(gen_adt_obj0(&tile));
    expect_village_at_scale(2);
}

static void spoil_building_flags(void)
{
    gen_set_u16(&world.file, world_payload("MODF") + 56, 0xFFFF);
    gen_set_u16(&world.file, world_payload("MODF") + 62, 0x4381);
}

Test(tile_file, late_flags_in_an_unsplit_tile_are_junk)
{
    world_use(gen_adt(&village));
    spoil_building_flags();
    gen_set_u16(&world.file, world_payload("MDDF") + 72 + 34, 0xFFFF);
    expect_village();
    cr_assert_eq(world.listing->buildings[0].identity.flags, 0xFFFF, "a host sees them as stored");
}

Test(tile_file, late_flags_in_a_map_are_junk_while_it_names_its_building)
{
    world_use(gen_wdt(&(gen_map){.building = inn}));
    spoil_building_flags();
    cr_assert(world_read_map() == ROOST_OK && world.test.warning_count == 0);
    cr_assert_str_eq(world.map->listing.building_paths[0], "inn.wmo");
    cr_assert_eq(world.map->listing.buildings[0].identity.doodad_set, 3);
    expect_near(world.map->listing.buildings[0].transform.m, (float[]){1}, 1);

    world_use(gen_wdt(&(gen_map){.building = &(gen_placement){.file_id = 7, .scale = 2}}));
    cr_assert_eq(world_read_map(), ROOST_OK);
    cr_assert_str_eq(world.map->listing.building_paths[0], "file-id/7.wmo");
    expect_near(world.map->listing.buildings[0].transform.m, (float[]){2}, 1);
}

Test(tile_file, a_real_tile_with_junk_flags_keeps_its_buildings)
{
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/tiles/CustomMaps_25_58.adt", corpus_or_skip());
    gen_bytes file = {0};
    file.data = (uint8_t *)test_read_file(path, &file.size);
    world_use(file);
    cr_assert_eq(world_read_tile(), ROOST_OK);
    cr_assert(world.listing->building_count == 5 && world.listing->building_path_count == 4);
    cr_expect_eq(world.test.warning_count, 0);
    for (size_t i = 0; i < 5; i++) {
        const float *m = world.listing->buildings[i].transform.m;
        expect_near((float[]){hypotf(hypotf(m[0], m[4]), m[8])}, (float[]){1}, 1);
    }
}

static bool resolve_seven(void *user, uint32_t file_id, char path[ROOST_MAX_PATH])
{
    (void)user;
    return file_id == 7 && stpcpy(path, "World\\Seven.M2");
}

Test(tile_file, file_ids_become_paths_or_warnings)
{
    world_use(gen_adt_obj0(&(gen_tile){.doodads = GEN_ITEMS(gen_placement, {.file_id = 7}, {.file_id = 8})}));
    cr_assert_eq(world_read_tile(), ROOST_OK);
    cr_assert(test_context_warned(&world.test, "file id 7: it needs a listfile"));
    world.test.context.resolve = resolve_seven;
    cr_assert_eq(world_read_tile(), ROOST_OK);
    cr_assert_str_eq(world.listing->model_paths[0], "world/seven.m2");
    cr_assert_str_eq(world.listing->model_paths[1], "file-id/8.m2");
    cr_assert(test_context_warned(&world.test, "file id 8: the listfile has no path"));
}

Test(tile_file, a_list_of_doodad_sets_gives_its_first)
{
    world_use(
        gen_adt_obj0(&(gen_tile){.buildings = GEN_ITEMS(gen_placement, {.path = "a.wmo", .flags = 0x80})}));
    cr_assert(world_read_tile() == ROOST_OK && test_context_warned(&world.test, "not in MWDS"));
    world_append("MWDR", (uint32_t[]){1, 3}, 8);
    world_append("MWDS", (uint16_t[]){9, 0, 5, 6}, 8);
    cr_assert(world_read_tile() == ROOST_OK && world.listing->buildings[0].identity.doodad_set == 5);
    cr_assert(test_context_warned(&world.test, "only the first of its doodad sets"));
}

Test(tile_file, a_bad_record_costs_only_itself)
{
    world_use(gen_adt(&village));
    gen_set_u32(&world.file, world_payload("MDDF"), 99);
    gen_set_f32(&world.file, world_payload("MDDF") + 36 + 8, NAN);
    gen_set_f32(&world.file, world_payload("MODF") + 32, INFINITY);
    cr_assert_eq(world_read_tile(), ROOST_OK);
    cr_assert(world.listing->placement_count == 1 && world.listing->placements[0].identity.id == 3);
    cr_assert(test_context_warned(&world.test, "a.adt: MDDF[0]: left out: its name"));
    cr_assert(test_context_warned(&world.test, "a.adt: MDDF[1]: left out: it is not at a finite place"));
    expect_near(world.listing->building_bounds[0].max, inn[0].position, 3);
}

Test(tile_file, what_is_not_a_whole_tile_says_what_it_is)
{
    world_use(gen_adt(&village));
    world.file.size = world_payload("MDDF") + 40;
    expect_failure(world_read_tile(), ROOST_CORRUPT, world.test.error, "a.adt: MDDF: cut off");
    world.file.size = world_payload("MDDF") - 8;
    expect_failure(world_read_tile(), ROOST_CORRUPT, world.test.error, "MDDF: cut off");
    memcpy(world.file.data, "PTCH", 4);
    expect_failure(world_read_tile(), ROOST_UNSUPPORTED, world.test.error, "patch delta");
    world.file.size = 0;
    expect_failure(world_read_tile(), ROOST_CORRUPT, world.test.error, "the file is empty");
    world_use(gen_wmo(&(gen_building){0}));
    expect_failure(world_read_tile(), ROOST_UNSUPPORTED, world.test.error, "the version is 17");
    world_use(gen_wdt(&(gen_map){0}));
    expect_failure(world_read_tile(), ROOST_CORRUPT, world.test.error, "not a tile");
}

Test(tile_file, a_map_lists_its_tiles)
{
    gen_map map = {.tiles = {[0] = 1, [28] = (uint64_t)1 << 34, [63] = (uint64_t)1 << 63}};
    world_use(gen_wdt(&map));
    cr_assert_eq(gen_get_u32(&world.file, world_payload("MAIN") + 8 * (28 * 64 + 34)), 1);
    cr_assert(world_read_map() == ROOST_OK && world.map->listing.building_count == 0);
    cr_assert_arr_eq(world.map->tiles, map.tiles, sizeof map.tiles);
    world_use(gen_adt(&village));
    expect_failure(world_read_map(), ROOST_CORRUPT, world.test.error, "not a map");
}

Test(tile_file, a_map_of_one_building_measures_it_from_the_centre)
{
    world_use(gen_wdt(&(gen_map){.building = inn}));
    gen_set_floats(&world.file, world_payload("MODF") + 8, (float[]){1, 2, 3}, 3);
    cr_assert(world_read_map() == ROOST_OK && world.map->listing.building_count == 1);
    cr_assert_str_eq(world.map->listing.building_paths[0], "inn.wmo");
    const float *m = world.map->listing.buildings[0].transform.m;
    expect_near((float[]){m[3], m[7], m[11]}, (float[]){-3, -1, 2}, 3);
    world.file.size = world_payload("MODF") - 8;
    expect_failure(world_read_map(), ROOST_CORRUPT, world.test.error, "cut off before it");
}

Test(tile_file, tiles_survive_every_cut_nudge_and_refusal)
{
    cr_assert_gt(test_parser_sweep(&adt_parser), 2000);
}

Test(tile_file, maps_survive_every_cut_nudge_and_refusal)
{
    cr_assert_gt(test_parser_sweep(&wdt_parser), 100000);
}
