/* Meshes, draws, light, collision and liquids. */
#include "fixture.h"

TestSuite(building_group, .init = site_set_up, .fini = site_tear_down);

static const float *uv_at(const roost_mesh *mesh, size_t index, roost_semantic set)
{
    const roost_attribute *attribute = mesh->attributes;
    while (attribute->semantic != set)
        attribute++;
    return (const float *)((const char *)vertex_at(mesh, index) + attribute->offset);
}

static void expect_vertices(const gen_group *written, const roost_mesh *mesh)
{
    bool is_y_up = site.options.up_axis == ROOST_UP_Y;
    cr_assert(mesh->kind == ROOST_MESH_BUILDING && mesh->layout.stride == 28 + 8 * written->extra_uv_sets);
    const uint8_t *file = site.groups[1].data;
    for (size_t i = 0; i < (size_t)4 * written->quads.count; i++) {
        const roost_building_vertex *vertex = vertex_at(mesh, i);
        const float *at = written->quads.items[i / 4].corners[i % 4];
        float normal[3];
        float uv[2];
        memcpy(normal, file + payload_of(&site.groups[1], "MONR") + 12 * i, sizeof normal);
        memcpy(uv, file + payload_of(&site.groups[1], "MOTV") + 8 * i, sizeof uv);
        for (int axis = 0; axis < 3; axis++) {
            int from = is_y_up && axis ? 3 - axis : axis;
            float sign = is_y_up && axis == 2 ? -1 : 1;
            cr_assert(vertex->position[axis] == sign * at[from] &&
                      vertex->normal[axis] == (int)(127 * sign * normal[from]));
        }
        cr_assert_eq(vertex->blend, i / 4);
        for (int j = 0; j < 2; j++) {
            cr_assert_eq(uv_at(mesh, i, ROOST_ATTRIBUTE_UV0)[j], uv[j]);
            cr_assert_eq(uv_at(mesh, i, ROOST_ATTRIBUTE_UV1)[j],
                         uv[j] * (written->extra_uv_sets > 0 ? 2 : 1));
            cr_assert_eq(uv_at(mesh, i, ROOST_ATTRIBUTE_UV2)[j],
                         uv[j] * (written->extra_uv_sets > 1 ? 4 : 1));
        }
        expect_rgba(vertex->color, 60, 50, 40, 0);
    }
}

Test(building_group, vertices_are_right_for_each_axis_and_number_of_uv_sets)
{
    gen_group *room = &site.rooms.groups[1];
    room->has_blend = true;
    for (uint8_t i = 0; i < GEN_ROOM_QUADS; i++)
        site.rooms.quads[1][i].blend = i;
    for (uint32_t i = 0; i < 6; i++) {
        room->extra_uv_sets = i / 2;
        site.options.up_axis = i % 2 ? ROOST_UP_Y : ROOST_UP_Z;
        expect_vertices(room, site_make()->groups[1]->mesh);
    }
}

Test(building_group, winding_turns_walls_and_collision)
{
    site.options.winding = ROOST_WINDING_CW;
    const roost_building_group *room = site_make()->groups[1];
    cr_assert_arr_eq(room->mesh->indices, ((uint16_t[]){0, 2, 1, 0, 3, 2}), 12);
    cr_assert_arr_eq(room->collision.indices, ((uint16_t[]){0, 2, 1, 0, 3, 2}), 12);
}

Test(building_group, nothing_is_kept_unless_it_is_asked_for)
{
    site.options = (rst_building_options){0};
    const roost_building_group *room = site_make()->groups[3];
    cr_assert(!room->mesh && !room->liquid->mesh && !room->collision.triangle_count && room->draw_count == 2);
}

Test(building_group, draws_have_their_own_bounds)
{
    const roost_building_draw *draws = site_make()->groups[1]->draws;
    cr_assert(draws[0].material == 0 && draws[0].index_count == 6 && draws[1].first_index == 6);
    cr_assert_arr_eq(&draws[0].bounds, (&(roost_box){{0, -5, 0}, {10, 5, 0}}), sizeof(roost_box));
    cr_assert_eq(draws[1].bounds.max[2], 5);
}

Test(building_group, the_size_of_mogp_is_ignored)
{
    site_write();
    gen_set_u32(&site.groups[1], 16, 100);
    gen_set_u32(&site.groups[2], 16, (uint32_t)site.groups[2].size + 68);
    for (int i = 1; i <= 2; i++)
        expect_rgba(vertex_at(site_build()->groups[i]->mesh, 0)->color, 60, 50, 40, 0);
}

Test(building_group, a_lone_colour_set_may_be_the_blend_set)
{
    cr_assert_eq(vertex_at(site_make()->groups[0]->mesh, 0)->blend, 255);
    site.rooms.groups[0].has_blend = true;
    site.rooms.quads[0][0].blend = 77;
    site_write();
    site.groups[0].data[payload_of(&site.groups[0], "MOCV")] = 200;
    const roost_building_vertex *vertex = vertex_at(site_build()->groups[0]->mesh, 0);
    cr_assert_eq(vertex->blend, 77);
    expect_rgba(vertex->color, 0, 0, 0, 255);
}

Test(building_group, the_group_and_not_the_batch_class_says_where_light_comes_from)
{
    site.rooms.groups[2].flags |= ROOST_GROUP_LIT_AS_EXTERIOR;
    site.rooms.quads[1][0].is_transition = true;
    const roost_building_group *const *groups = site_make()->groups;
    cr_assert_eq(groups[0]->draws[0].lighting, ROOST_LIGHTING_OUTDOORS);
    cr_assert_eq(groups[1]->draws[0].lighting, ROOST_LIGHTING_TRANSITION);
    cr_assert_eq(groups[1]->draws[1].lighting, ROOST_LIGHTING_INDOORS);
    cr_assert_eq(groups[2]->draws[0].lighting, ROOST_LIGHTING_OUTDOORS);
    expect_rgba(vertex_at(groups[2]->mesh, 0)->color, 60, 50, 40, 255);
}

Test(building_group, only_a_unified_root_adds_its_ambient)
{
    site_write();
    gen_set_u32(&site.groups[2], replace_chunk(&site.groups[2], "MDAL", 4), 0x01020304);
    gen_set_u32(&site.groups[3], replace_chunk(&site.groups[3], "MDAL", 4), UINT32_MAX);
    expect_rgba(site_build()->groups[3]->ambient, 30, 20, 10, 255);
    expect_rgba(site.building->groups[2]->ambient, 2, 3, 4, 1);
    gen_set_u16(&site.root, ROOT_HEADER + 0x3C, 0xD);
    expect_rgba(site_build()->groups[3]->ambient, 0, 0, 0, 0);
}

/* The floor of room 1 is in transition, and its walls are not. */
static const roost_mesh *light_room(uint32_t root_flags)
{
    site.rooms.building.flags = root_flags;
    site.rooms.quads[1][0].is_transition = true;
    for (int i = 0; i < 4 * GEN_ROOM_QUADS; i++)
        memcpy(site.rooms.quads[1][i / 4].light[i % 4], (uint8_t[]){201, 100, 30, 128}, 4);
    return site_make()->groups[1]->mesh;
}

Test(building_group, old_colours_are_fixed_up)
{
    const roost_mesh *mesh = light_room(0x3);
    for (size_t i = 0; i < 4; i++)
        expect_rgba(vertex_at(mesh, i)->color, 100, 50, 15, 128);
    for (size_t i = 4; i < mesh->vertex_count; i++)
        expect_rgba(vertex_at(mesh, i)->color, 255, 150, 45, 0);
    expect_rgba(vertex_at(light_room(0xB), 0)->color, 201, 100, 30, 128);
}

Test(building_group, daylight_replaces_baked_light_unless_the_root_is_unified)
{
    const roost_mesh *mesh = light_room(0x9);
    expect_rgba(vertex_at(mesh, 0)->color, 99, 49, 14, 128);
    expect_rgba(vertex_at(mesh, 4)->color, 201, 100, 30, 0);
    site.rooms.groups[1].flags |= ROOST_GROUP_LIT_AS_EXTERIOR;
    expect_rgba(vertex_at(light_room(0x9), 4)->color, 0, 0, 0, 255);
}

Test(building_group, daylight_fades_from_the_door_where_the_file_has_no_alpha)
{
    const roost_mesh *mesh = light_room(0xA);
    expect_rgba(vertex_at(mesh, 0)->color, 139, 122, 110, 212); /* a yard from the door */
    expect_rgba(vertex_at(mesh, 2)->color, 201, 100, 30, 0);    /* a yard from that of the next room */
}

Test(building_group, only_some_triangles_collide)
{
    static const uint8_t flags[] = {0x20, 0x24, 0x2C, 0x08, 0x04, 0x01};
    site.rooms.groups[1].quads.count = 7;
    for (size_t i = 0; i < sizeof flags; i++)
        site.rooms.quads[1][i].flags = flags[i];
    site.rooms.quads[1][6].is_hidden = true;
    site.rooms.groups[2].flags |= ROOST_GROUP_UNREACHABLE;
    const roost_building_group *room = site_make()->groups[1];
    cr_assert(room->triangle_count == 12 && room->mesh->index_count == 36);
    cr_assert(room->collision.triangle_count == 8 && room->collision.vertex_count == 16);
    cr_assert_arr_eq(room->collision.positions + 12, site.rooms.quads[1][2].corners, 48);
    cr_assert_eq(site.building->groups[2]->collision.triangle_count, 0);
}

Test(building_group, a_group_without_batches_draws_nothing)
{
    for (int i = 0; i < 2 * GEN_ROOM_QUADS; i++)
        site.rooms.quads[1 + i % 2][i / 2].is_hidden = true;
    site.rooms.groups[2].flags |= ROOST_GROUP_ANTIPORTAL;
    const roost_building_group *const *groups = site_make()->groups;
    cr_assert(!groups[1]->mesh && !groups[1]->draw_count && groups[1]->collision.triangle_count == 20);
    cr_assert(!groups[2]->mesh && !groups[2]->collision.triangle_count);
}

static const roost_building_group *make_floor(uint32_t quad_count, uint16_t material)
{
    gen_quad *quads = calloc(quad_count, sizeof *quads);
    for (uint32_t i = 0; i < quad_count; i++) {
        quads[i] = gen_quad_at(XYZ((float)i, 0, 0), XYZ(1, 0, 0), XYZ(0, 1, 0));
        quads[i].material = material;
    }
    site.rooms.groups[0].quads.items = quads;
    site.rooms.groups[0].quads.count = quad_count;
    site_write();
    free(quads);
    return site_build()->groups[0];
}

Test(building_group, first_indices_pass_16_bits)
{
    const roost_building_group *yard = make_floor(16384, 0);
    cr_assert(yard->mesh->index_size == 2 && yard->triangle_count == 32768 &&
              yard->collision.vertex_count == 65536);
    site.rooms.building.is_late = true;
    yard = make_floor(22000, 0);
    cr_assert(yard->mesh->index_size == 4 && yard->draws[2].first_index == 2 * 65532);
    cr_assert_eq(yard->draws[2].bounds.max[0], 22000);
    expect_warning("inn_000.wmo: collision: left out: 88000 vertices is over the limit of 65536");
}

Test(building_group, late_batches_have_16_bit_materials)
{
    static const gen_wall_material materials[300];
    site.rooms.building.is_late = true;
    site.rooms.building.materials.items = materials;
    site.rooms.building.materials.count = GEN_COUNT(materials);
    const roost_building_group *yard = make_floor(3, 299);
    cr_assert(yard->draws[0].material == 299 && yard->collision.triangle_count == 6 &&
              yard->mesh->index_size == 2);
}

Test(building_group, a_pool_has_its_wet_cells_and_chunks_may_follow_it_unaligned)
{
    site.rooms.groups[3].pool.cells = (const uint8_t[]){0x40, 0x0F, 0x8F, 0};
    site.rooms.groups[3].has_blend = true;
    site.rooms.quads[3][0].blend = 9;
    const roost_building_group *room = site_make()->groups[3];
    cr_assert(room->liquid->cell_count == 2 && room->liquid->mesh->index_count == 12 && !room->is_flooded);
    expect_close(room->liquid->bounds.max[0], 20 + 2 * GEN_CELL_YARDS);
    cr_assert(room->liquid->bounds.min[1] == -5 && room->liquid->bounds.max[2] == 1);
    cr_assert_eq(vertex_at(room->mesh, 0)->blend, 9);
}

Test(building_group, the_kind_of_a_liquid_depends_on_the_root)
{
    static const struct {
        uint32_t root_flags, group_flags, value, id;
        roost_liquid_kind kind;
    } cases[] = {{0x4, 0, 3, 3, ROOST_LIQUID_MAGMA},   {0, 0, 3, 4, ROOST_LIQUID_SLIME},
                 {0, 0, 15, 7, ROOST_LIQUID_MAGMA},    {0x4, 0, 0, 7, ROOST_LIQUID_MAGMA},
                 {0x4, 0, 13, 13, ROOST_LIQUID_WATER}, {0x4, 0x80000, 5, 6, ROOST_LIQUID_OCEAN}};
    static const uint8_t cells[] = {15, 6, 6, 6};
    site.rooms.groups[3].pool.cells = cells;
    for (size_t i = 0; i < GEN_COUNT(cases); i++) {
        site.rooms.building.flags = cases[i].root_flags;
        site.rooms.groups[3].flags = GEN_INTERIOR | cases[i].group_flags;
        site.rooms.groups[3].liquid = cases[i].value;
        const roost_liquid_draw *draw = site_make()->groups[3]->liquid->draws;
        cr_assert(draw->id == cases[i].id && draw->kind == cases[i].kind, "case %zu has id %u", i, draw->id);
    }
}

Test(building_group, a_liquid_without_a_surface_floods_the_group_unless_it_is_15)
{
    site.rooms.groups[1].liquid = 4;
    site.rooms.groups[2].liquid = 15;
    const roost_building_group *const *groups = site_make()->groups;
    cr_assert(groups[1]->is_flooded && groups[1]->flood.kind == ROOST_LIQUID_SLIME &&
              groups[1]->flood.height == 5);
    cr_assert(!groups[0]->is_flooded && !groups[2]->is_flooded);
}
