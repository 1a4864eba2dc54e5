/* Materials, portals, lights, names, and what assembly adds. */
#include "fixture.h"

#include <stdio.h>

TestSuite(building_root, .init = site_set_up, .fini = site_tear_down);

static const roost_building_material *make_material(gen_wall_material material)
{
    site.rooms.materials[0] = material;
    return &site_make()->materials[0];
}

static const char *texture_of(const roost_building_material *material, int layer)
{
    return material->textures[layer] == ROOST_NONE ? ""
                                                   : site.building->texture_paths[material->textures[layer]];
}

Test(building_root, a_shader_loads_only_the_slots_that_it_samples)
{
    static const struct {
        uint32_t stored;
        roost_building_shader shown;
        const char *letters, *uvs;
    } cases[] = {{0, ROOST_SHADER_DIFFUSE, "a", "000"},
                 {5, ROOST_SHADER_ENVIRONMENT_METAL, "ab", "020"},
                 {6, ROOST_SHADER_TWO_LAYERS, "ab", "010"},
                 {7, ROOST_SHADER_TWO_LAYERS_METAL, "abc", "012"},
                 {8, ROOST_SHADER_TWO_LAYERS_OPAQUE, "ab", "010"},
                 {12, ROOST_SHADER_METAL_EMISSIVE, "abc", "021"},
                 {18, ROOST_SHADER_THREE_LAYERS, "abc", "013"},
                 {21, ROOST_SHADER_DIFFUSE, "a", "000"},
                 {23, ROOST_SHADER_DIFFUSE, "b", "000"},
                 {24, ROOST_SHADER_DIFFUSE, "a", "000"}};
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        const roost_building_material *material =
            make_material((gen_wall_material){{"A.BLP", "B.blp", "c.blp"}, .shader = cases[i].stored});
        size_t count = strlen(cases[i].letters);
        cr_assert(material->shader == cases[i].shown && material->stored_shader == cases[i].stored);
        cr_assert_eq(site.building->texture_count, count + 1);
        cr_assert_eq(site.building->unused_texture_count, cases[i].stored == 23 ? 2 : 0);
        for (int layer = 0; layer < 3; layer++) {
            cr_assert_eq(*texture_of(material, layer), (size_t)layer < count ? cases[i].letters[layer] : 0);
            cr_assert_eq(material->uv_sources[layer], cases[i].uvs[layer] - '0');
        }
    }
}

Test(building_root, an_empty_name_falls_back_to_the_opaque_shader)
{
    const roost_building_material *material =
        make_material((gen_wall_material){{"Wall.blp", "b.blp"}, .shader = 7});
    cr_assert_eq(material->shader, ROOST_SHADER_OPAQUE);
    cr_assert_eq(material->textures[0], site.building->materials[1].textures[0]);
    cr_assert(material->textures[1] == ROOST_NONE && site.building->texture_count == 1);
    cr_assert_str_eq(site.building->texture_paths[1], "b.blp");
    cr_assert_eq(site.test.warning_count, 0);
}

Test(building_root, blend_modes_and_flags_are_in_the_terms_of_models)
{
    static const uint32_t blends[] = {
        ROOST_BLEND_OPAQUE,   ROOST_BLEND_ALPHA_KEY,   ROOST_BLEND_ALPHA,        ROOST_BLEND_ADD_ALPHA,
        ROOST_BLEND_MODULATE, ROOST_BLEND_MODULATE_2X, ROOST_BLEND_MODULATE_ADD, ROOST_BLEND_ALPHA};
    for (uint32_t i = 0; i < GEN_COUNT(blends); i++) {
        const roost_building_material *material = make_material((gen_wall_material){{"a.blp"}, .blend = i});
        cr_assert_eq(material->blend, blends[i]);
        cr_assert_eq(material->flags, i < 2 ? 0 : ROOST_DRAW_NO_DEPTH_WRITE);
        expect_close(material->alpha_cutoff * 255, i == 1 ? 224 : i > 0);
    }
    cr_assert_eq(make_material((gen_wall_material){{"a.blp"}, .flags = 0x4D})->flags,
                 ROOST_DRAW_UNLIT | ROOST_DRAW_TWO_SIDED | ROOST_DRAW_CLAMP_U);
    cr_assert_eq(make_material((gen_wall_material){{"a.blp"}, .flags = 0xB2})->flags,
                 ROOST_DRAW_NO_FOG | ROOST_DRAW_GLOWS_AT_NIGHT | ROOST_DRAW_WINDOW | ROOST_DRAW_CLAMP_V);
}

static bool resolve_small_ids(void *user, uint32_t file_id, char path[ROOST_MAX_PATH])
{
    (void)user;
    return file_id < 10 && snprintf(path, ROOST_MAX_PATH, "Late\\%u", file_id) > 0;
}

Test(building_root, file_ids_name_textures_and_groups)
{
    site.test.context.resolve = resolve_small_ids;
    site.rooms.building.is_late = true;
    site.rooms.groups[1].file_id = 7;
    site.rooms.groups[2].file_id = 70;
    site.rooms.materials[1].texture_ids[0] = 50;
    cr_assert_str_eq(texture_of(make_material((gen_wall_material){.texture_ids = {3, 4}}), 0), "late/3");
    cr_assert_eq(site.building->texture_count, 1);
    expect_warning("inn.wmo: MOMT: some textures are file ids");
    cr_assert_str_eq(site.building->groups[0]->path, "inn_000.wmo");
    cr_assert_str_eq(site.building->groups[1]->path, "late/7");
    cr_assert_str_eq(site.building->groups[2]->path, "inn_002.wmo");
}

Test(building_root, portals_lights_and_fog_follow_the_up_axis)
{
    site.options.up_axis = ROOST_UP_Y;
    site.rooms.building.lamps.items = &(gen_lamp){{1, 2, 3}, {9, 8, 7, 6}, 20};
    site.rooms.building.lamps.count = 1;
    const roost_building *inn = site_make();
    cr_assert_arr_eq(inn->lights[0].position, XYZ(1, 3, -2), 12);
    expect_rgba(inn->lights[0].color, 9, 8, 7, 6);
    cr_assert(inn->lights[0].fade_start == 5 && inn->lights[0].fade_end == 20);
    cr_assert(inn->fogs[0].start[0] == 100 && inn->fogs[0].end[0] == 400 && inn->fogs[0].end[1] == 40);
    expect_rgba(inn->ambient, 30, 20, 10, 255);
    const roost_portal *door = &inn->portals[1];
    cr_assert(door->corner_count == 4 && door->plane[0] == 1 && door->plane[3] == -10);
    cr_assert(door->bounds.max[1] == 3 && door->bounds.min[2] == -4 && door->bounds.max[2] == -2);
    cr_assert_str_eq(inn->groups[1]->name, "room");
}

Test(building_root, a_doodad_knows_its_groups_and_whether_it_is_indoors)
{
    site.rooms.groups[0].doodads.items = (const uint16_t[]){0, 1};
    site.rooms.groups[0].doodads.count = 2;
    site.rooms.groups[3].doodads.items = (const uint16_t[]){2, 2, 4};
    site.rooms.groups[3].doodads.count = 3;
    const roost_building_doodad *doodads = site_make()->doodads;
    expect_warning("inn_003.wmo: MODR: some are not among the root's 4");
    cr_assert(doodads[0].group_count == 1 && !doodads[0].is_indoors);
    cr_assert(doodads[1].group_count == 2 && !doodads[1].is_indoors);
    cr_assert(doodads[2].group_count == 2 && doodads[2].is_indoors);
    cr_assert(doodads[2].groups[0] == 2 && doodads[2].groups[1] == 3);
    cr_assert(doodads[3].group_count == 0 && !doodads[3].is_indoors);
    site.rooms.groups[2].flags |= ROOST_GROUP_LIT_AS_EXTERIOR;
    cr_assert_not(site_make()->doodads[2].is_indoors);
}

Test(building_root, a_missing_group_keeps_its_bounds_and_its_links)
{
    roost_portal_link links[2];
    memcpy(links, site_make()->groups[2]->links, sizeof links);
    gen_bytes_free(&site.groups[2]);
    gen_bytes_free(&site.groups[0]);
    const roost_building_group *room = site_build()->groups[2];
    cr_assert(room->is_missing && !site.building->groups[1]->is_missing && !room->draw_count);
    cr_assert(room->flags & ROOST_GROUP_INTERIOR && room->bounds.min[0] == 10 && room->bounds.max[0] == 20);
    cr_assert(room->link_count == 2 && site.building->groups[0]->link_count == 1);
    cr_assert_arr_eq(room->links, links, sizeof links);
}

Test(building_root, a_root_of_doodads_alone_is_a_building_without_groups)
{
    site.root = gen_wmo(&site.rooms.building.furnishing);
    cr_assert(site_build()->group_count == 0 && site.building->doodad_count == 4);
}

Test(building_root, the_last_reference_frees_it)
{
    const roost_building *kept = roost_building_retain(site_make());
    roost_building_release(kept);
    test_check_building(kept);
    cr_assert_null(roost_building_retain(NULL));
    site.building = NULL;
    roost_building_release(kept);
    cr_assert_eq(site.test.live_blocks, 0);
}
