/* WMO doodads, and the grouping of a tile's placements by model. */
#include "fixture.h"

#include <math.h>

TestSuite(grouping, .init = world_set_up, .fini = world_tear_down, .timeout = 120);

/* Twice the size, a quarter turn about Z, at (10, 20, 30). */
static const roost_transform turned = {{0, -2, 0, 10, 2, 0, 0, 20, 0, 0, 2, 30}};

static void use_inn(void)
{
    world_use(gen_wmo(&(gen_building){.doodads = GEN_ITEMS(gen_doodad,
                                                           {.path = "Chair.MDL",
                                                            .position = {1, 2, 3},
                                                            .rotation = {0.6F, 0, 0, 0.8F},
                                                            .scale = 3,
                                                            .color = {1, 2, 3, 4},
                                                            .flags = 5},
                                                           {.path = "Table.MDX"}, {.path = "chair.m2"},
                                                           {.path = "lamp.m2"}),
                                      .sets = GEN_ITEMS(gen_doodad_set, {0, 1}, {1, 2}, {3, 1}, {0, 2})}));
}

static void place_inn(uint16_t set, roost_up_axis up_axis)
{
    roost_placement inn = {turned, {.id = 9, .doodad_set = set, .origin = ROOST_ORIGIN_BUILDING}, 0};
    roost_listing listing = {.building_paths = (const char *[]){"Inn.wmo"},
                             .buildings = &inn,
                             .building_bounds = &(roost_box){{1, 2, 3}, {4, 5, 6}},
                             .building_path_count = 1,
                             .building_count = 1};
    cr_assert_eq(world_read_building(), ROOST_OK);
    cr_assert_eq(world_group(&listing, up_axis), ROOST_OK);
}

/* A bit for each doodad that shows. */
static uint32_t doodads_of_set(uint16_t set)
{
    place_inn(set, ROOST_UP_Z);
    uint32_t sum = 0;
    for (uint32_t i = 1; i < world.grouping->placement_count; i++)
        sum += 1U << world.grouping->identities[i].doodad_index;
    return sum;
}

Test(grouping, set_zero_shows_with_the_chosen_one_and_nothing_twice)
{
    use_inn();
    gen_set_u32(&world.file, world_payload("MOHD") + 0x14, 913); /* the header's count is not trusted */
    static const uint32_t shown[] = {0x1, 0x7, 0x9, 0x3, 0x1};
    for (uint32_t set = 0; set < GEN_COUNT(shown); set++)
        cr_assert_eq(doodads_of_set((uint16_t)set), shown[set], "set %u", set);
    cr_assert_eq(world.test.warning_count, 0);
}

Test(grouping, a_doodad_is_placed_within_its_building)
{
    use_inn();
    place_inn(1, ROOST_UP_Z);
    const rst_group *groups = world.grouping->groups;
    cr_assert(world.grouping->group_count == 3 && groups[0].is_building && groups[1].count == 2);
    cr_assert_str_eq(groups[1].path, "chair.m2");
    expect_near(world.grouping->transforms[1].m,
                (float[]){0, -1.68F, 5.76F, 6, 6, 0, 0, 22, 0, 5.76F, 1.68F, 36}, 12);
    const roost_identity *chair = &world.grouping->identities[1];
    cr_assert(chair->id == 9 && chair->origin == ROOST_ORIGIN_BUILDING_DOODAD && chair->flags == 5);
    cr_assert_arr_eq(chair->color, "\1\2\3\4", 4);
}

Test(grouping, y_up_turns_transforms_and_boxes)
{
    use_inn();
    place_inn(0, ROOST_UP_Y);
    expect_near(world.grouping->transforms[0].m, (float[]){0, 0, 2, 10, 0, 2, 0, 30, -2, 0, 0, -20}, 12);
    expect_near(world.grouping->groups[0].bounds.min, (float[]){1, 3, -5}, 3);
    expect_near(world.grouping->groups[0].bounds.max, (float[]){4, 6, -2}, 3);
}

Test(grouping, a_bad_doodad_or_set_costs_only_itself)
{
    use_inn();
    gen_set_u32(&world.file, world_payload("MODD") + 40, 5000);
    gen_set_f32(&world.file, world_payload("MODD") + 80 + 16, NAN);
    gen_set_u32(&world.file, world_payload("MODS") + 32 + 24, UINT32_MAX);
    cr_assert_eq(doodads_of_set(1), 0x9);
    cr_assert(test_context_warned(&world.test, "a.wmo: MODD[1]: left out: its name"));
    cr_assert(test_context_warned(&world.test, "MODD[2]: left out: it is not at a finite place"));
    cr_assert(test_context_warned(&world.test, "MODS[1]: the set runs past"));
}

Test(grouping, a_cut_root_or_a_group_file_is_named)
{
    use_inn();
    world_hide("MOHD");
    expect_failure(world_read_building(), ROOST_CORRUPT, world.test.error, "a group file");
    world.file.size = world_payload("MODD") + 1;
    expect_failure(world_read_building(), ROOST_CORRUPT, world.test.error, "MODD: cut off");
}

Test(grouping, the_hosts_placements_are_checked_and_keep_their_order)
{
    roost_placement placed[6];
    for (uint32_t i = 0; i < 6; i++)
        placed[i] = (roost_placement){turned, {.id = i}, i % 5};
    placed[5].transform.m[7] = INFINITY;
    roost_listing listing = {.model_paths = (const char *[]){"A.mdx", "../b.m2", "a.M2", NULL},
                             .model_path_count = 4,
                             .placements = placed,
                             .placement_count = 6};
    cr_assert_eq(world_group(&listing, ROOST_UP_Z), ROOST_OK);
    const roost_identity *kept = world.grouping->identities;
    cr_assert(world.grouping->placement_count == 3 && kept[0].id == 0 && kept[1].id == 2 && kept[2].id == 1);
    cr_assert_str_eq(world.grouping->groups[1].path, "../b.m2");
    cr_assert_eq(world.test.warning_count, 3);
    listing.placements = NULL;
    expect_failure(world_group(&listing, ROOST_UP_Z), ROOST_INVALID, world.test.error, "NULL");
}

Test(grouping, buildings_survive_every_cut_nudge_and_refusal)
{
    cr_assert_gt(test_parser_sweep(&wmo_parser), 2000);
}
