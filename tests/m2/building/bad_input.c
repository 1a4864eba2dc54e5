#include "fixture.h"

TestSuite(building_bad_input, .init = site_set_up, .fini = site_tear_down);

/* Room 1 fails, and the others load. */
static void expect_lost_room(roost_code code, const char *words)
{
    site_build();
    expect_failure(site.test.error.code, code, site.test.error, words);
    for (uint32_t i = 0; i < 4; i++)
        cr_assert_eq(site.building->groups[i]->is_missing, i == 1);
    site_write();
}

Test(building_bad_input, a_bad_root_names_its_chunk)
{
    site_write();
    site.root.size = payload_of(&site.root, "MOMT") + 9;
    expect_failure(site_try(), ROOST_CORRUPT, site.test.error, "inn.wmo: MOMT: cut off");
    site.root.size = payload_of(&site.root, "MOMT") - 8;
    expect_failure(site_try(), ROOST_CORRUPT, site.test.error, "inn.wmo: MOGI: cut off");
    site_write();
    replace_chunk(&site.root, "MOHD", 60);
    expect_failure(site_try(), ROOST_CORRUPT, site.test.error, "inn.wmo: MOHD: it has 60 bytes");
    gen_bytes_free(&site.root);
    site.root = gen_wmo_group(&site.rooms.building, 0);
    expect_failure(site_try(), ROOST_CORRUPT, site.test.error, "a group file and not the root");
}

Test(building_bad_input, a_bad_group_costs_only_itself)
{
    gen_bytes *room = &site.groups[1];
    site_write();
    room->size = payload_of(room, "MONR") + 5;
    expect_lost_room(ROOST_CORRUPT, "inn_001.wmo: MONR: cut off");
    room->size = payload_of(room, "MONR") - 8;
    expect_lost_room(ROOST_CORRUPT, "inn_001.wmo: MOBA: cut off");
    room->size = 50;
    expect_lost_room(ROOST_CORRUPT, "inn_001.wmo: MOGP: cut off");
    gen_set_u16(room, payload_of(room, "MOVI") + 8, 40);
    expect_lost_room(ROOST_CORRUPT, "inn_001.wmo: MOVI: 40 is not among the 40 vertices");
    gen_set_u32(room, 8, 14);
    expect_lost_room(ROOST_UNSUPPORTED, "inn_001.wmo: MVER: the version is 14");
    gen_bytes_free(room);
    *room = gen_wmo_root(&site.rooms.building);
    expect_lost_room(ROOST_CORRUPT, "inn_001.wmo: MOGP: there is none");
}

Test(building_bad_input, a_bad_part_costs_only_itself)
{
    site_write();
    gen_set_u16(&site.root, payload_of(&site.root, "MOPT") + 2, 60);
    gen_set_u16(&site.root, payload_of(&site.root, "MOPR") + 2, 4);
    gen_set_u32(&site.root, payload_of(&site.root, "MOMT") + 0x0C, 5000);
    site.groups[0].data[payload_of(&site.groups[0], "MOBA") + 0x17] = 2;
    gen_set_u32(&site.groups[1], payload_of(&site.groups[1], "MOBA") + 0x0C, 57);
    gen_set_f32(&site.groups[2], payload_of(&site.groups[2], "MOVT") + 12, NAN);
    gen_set_f32(&site.groups[1], payload_of(&site.groups[1], "MOTV") + 12, INFINITY);
    replace_chunk(&site.groups[2], "MONR", 24);
    gen_set_u32(&site.groups[3], payload_of(&site.groups[3], "MLIQ"), 4);
    const roost_building_group *const *groups = site_build()->groups;
    expect_warning("inn.wmo: MOPT[0]: the portal has no shape");
    expect_warning("inn.wmo: MOPR[0]: left out");
    expect_warning("inn.wmo: MOMT[0]: a texture's name");
    expect_warning("inn_000.wmo: MOBA[0]: left out: its material");
    expect_warning("inn_001.wmo: MOBA[0]: left out: its triangles");
    expect_warning("inn_002.wmo: MOVT: some positions are NaN");
    expect_warning("inn_002.wmo: MONR: left out: it has values for 2 of the 40");
    expect_warning("inn_003.wmo: MLIQ: left out");
    cr_assert(groups[0]->draw_count == 1 && groups[1]->draw_count == 1 && groups[2]->draw_count == 2);
    cr_assert(!groups[0]->link_count && !groups[3]->liquid && !groups[3]->is_flooded);
}

Test(building_bad_input, a_root_has_limits)
{
    static const struct {
        const char *tag, *words;
        size_t size, limit;
    } cases[] = {{"MOGI", "MOGI: groups: 2049 is over", 32, ROOST_MAX_BUILDING_GROUPS},
                 {"MOMT", "MOMT: materials: 16385 is over", 64, ROOST_MAX_BUILDING_PARTS},
                 {"MOPT", "MOPT: portals: 16385 is over", 20, ROOST_MAX_BUILDING_PARTS},
                 {"MOPR", "MOPR: portal links: 16385 is over", 8, ROOST_MAX_BUILDING_PARTS},
                 {"MOLT", "MOLT: lights: 16385 is over", 48, ROOST_MAX_BUILDING_PARTS},
                 {"MFOG", "MFOG: fogs: 16385 is over", 48, ROOST_MAX_BUILDING_PARTS}};
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        site_write();
        replace_chunk(&site.root, cases[i].tag, cases[i].size * cases[i].limit);
        site_build();
        site_write();
        replace_chunk(&site.root, cases[i].tag, cases[i].size * (cases[i].limit + 1));
        expect_failure(site_try(), ROOST_OVER_LIMIT, site.test.error, cases[i].words);
    }
}

Test(building_bad_input, a_group_has_limits)
{
    gen_bytes *room = &site.groups[1];
    site_write();
    replace_chunk(room, "MOVT", (size_t)12 * (ROOST_MAX_VERTICES + 1));
    expect_lost_room(ROOST_OVER_LIMIT, "inn_001.wmo: MOVT: vertices: 1048577 is over");
    replace_chunk(room, "MOVI", (size_t)2 * (ROOST_MAX_INDICES + 1));
    expect_lost_room(ROOST_OVER_LIMIT, "inn_001.wmo: MOVI: indices: 6291457 is over");
    replace_chunk(room, "MOBA", (size_t)24 * (ROOST_MAX_DRAWS + 1));
    expect_lost_room(ROOST_OVER_LIMIT, "inn_001.wmo: MOBA: draws: 4097 is over");
    gen_set_u16(room, GROUP_HEADER + 0x26, ROOST_MAX_GROUP_LINKS + 1);
    expect_lost_room(ROOST_OVER_LIMIT, "inn_001.wmo: MOGP: portal links: 1025 is over");
}

/* The builder takes a turn for each 40 us of work that it counts. */
Test(building_bad_input, draws_that_overlap_do_not_multiply_the_work)
{
    gen_bytes *room = &site.groups[1];
    site_write();
    replace_chunk(room, "MOVT", (size_t)12 * 60000);
    gen_set_u16(room, payload_of(room, "MOVI"), 59999);
    size_t batches = replace_chunk(room, "MOBA", (size_t)24 * ROOST_MAX_DRAWS);
    for (size_t i = 0; i < ROOST_MAX_DRAWS; i++)
        gen_set_u16(room, batches + 24 * i + 0x10, 3);
    cr_assert_eq(site_build()->groups[1]->draw_count, ROOST_MAX_DRAWS);
    cr_assert(site.test.proceeds > 15 && site.test.proceeds < 200, "%zu turns", site.test.proceeds);
}

Test(building_bad_input, every_cut_nudge_refusal_and_cancellation_is_survived)
{
    cr_assert_gt(test_parser_sweep(&building_parser), 10000);
}
