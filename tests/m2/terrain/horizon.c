/* WDL files: their meshes, their heights and their faults. */
#include "fixture.h"

#include <stdio.h>

static rst_horizon *horizon;

static void tear_down(void)
{
    land.test.context.release(horizon);
    land_tear_down();
}

TestSuite(horizon, .init = land_set_up, .fini = tear_down, .timeout = 120);

static roost_code read_horizon(void)
{
    land.test.context.release(horizon);
    return rst_horizon_read(&land.test.context, "a.wdl", (rst_bytes){land.root.data, land.root.size},
                            &horizon);
}

static void write_two_tiles(const uint16_t holes[16])
{
    land.root = gen_wdl(&(gen_map){.tiles[29] = UINT64_C(3) << 40}, land_hills, NULL, holes);
}

static roost_mesh *mesh_of(uint32_t col, roost_box *bounds)
{
    roost_mesh *mesh;
    cr_assert_eq(rst_horizon_build_mesh(&land.test.context, "a.wdl", horizon, col, 29, land.options.up_axis,
                                        land.options.winding, &mesh, bounds),
                 ROOST_OK);
    return mesh;
}

Test(horizon, meshes_follow_the_ground_and_meet_each_other)
{
    write_two_tiles((uint16_t[16]){1});
    cr_assert_eq(read_horizon(), ROOST_OK);
    cr_expect(rst_horizon_has_tile(horizon, 41, 29) && !rst_horizon_has_tile(horizon, 40 + 64, 28));
    roost_box bounds;
    cr_expect_null(mesh_of(42, &bounds));
    roost_mesh *east = mesh_of(41, &bounds);
    roost_mesh *west = mesh_of(40, &bounds);
    cr_assert(west->kind == ROOST_MESH_HORIZON && west->index_count == 255 * 12 && bounds.max[0] == 1600);
    cr_expect_lt(mesh_corner(west, 0)[1], bounds.max[1] - 34, "the hole is in the north-west");
    for (size_t at = 0; at < west->index_count; at += 3) {
        const float *corners[3] = {mesh_corner(west, at), mesh_corner(west, at + 1),
                                   mesh_corner(west, at + 2)};
        const int8_t *normal = ((const roost_terrain_vertex *)corners[0])->normal;
        float inside[3];
        float height;
        double face[3];
        for (int i = 0; i < 3; i++)
            inside[i] = 0.2F * corners[0][i] + 0.3F * corners[1][i] + 0.5F * corners[2][i];
        triangle_normal(west, at, face);
        cr_assert(face[2] > 0 &&
                  fabsf(corners[1][2] - land_hills(NULL, corners[1][0], corners[1][1])) < 0.51F);
        cr_assert(rst_horizon_height(horizon, inside[0], inside[1], &height) &&
                  fabsf(height - inside[2]) < 0.01F);
        cr_assert(fabs(cos(corners[0][0] / 61.0)) < 0.5 || normal[0] * cos(corners[0][0] / 61.0) < 0);
    }
    for (size_t row = 0; row < 17; row++)
        cr_expect_arr_eq((const roost_terrain_vertex *)west->vertex_data + 17 * row + 16,
                         (const roost_terrain_vertex *)east->vertex_data + 17 * row,
                         sizeof(roost_terrain_vertex));
    cr_expect_not(rst_horizon_height(horizon, 0, 0, &(float){0}) ||
                  rst_horizon_height(horizon, NAN, 1e30F, &(float){0}));
    land.test.context.release(east);
    land.test.context.release(west);
}

Test(horizon, faults_are_named_and_a_bad_tile_costs_only_itself)
{
    write_two_tiles(NULL);
    size_t offsets = land_payload("MAOF", 0);
    land.root.size--;
    cr_assert_eq(read_horizon(), ROOST_OK);
    cr_expect(rst_horizon_has_tile(horizon, 40, 29) && !rst_horizon_has_tile(horizon, 41, 29));
    expect_warning("a.wdl: MARE of tile 41,29");
    for (size_t i = 0; i < 4096; i++)
        gen_set_u32(&land.root, offsets + 4 * i, (uint32_t)offsets + 4 * 4096);
    expect_failure(read_horizon(), ROOST_CORRUPT, land.test.error, "a.wdl: MAOF: 4096 tiles");
    land.root.size = 1000;
    expect_failure(read_horizon(), ROOST_CORRUPT, land.test.error, "a.wdl: MAOF");
}

Test(horizon, a_real_one_lies_a_median_of_a_yard_from_its_tiles)
{
    land_load("shadowmoon/WORLD/maps/shadowmoonvalley2/shadowmoonvalley2.wdl");
    cr_assert(read_horizon() == ROOST_OK && !land.test.warning_count);
    for (int i = 0; i < 4; i++) {
        char path[128];
        (void)snprintf(path, sizeof path,
                       "shadowmoon/WORLD/maps/shadowmoonvalley2/shadowmoonvalley2_%d_%d.adt", 31 + i % 2,
                       28 + i / 2);
        land_load(path);
        cr_assert_eq(land_build(), ROOST_OK);
        uint32_t near = 0;
        for (uint32_t point = 0; point < 512; point++) { /* each chunk's corner and centre */
            const float *at = land_vertex(point / 2, point % 2 * 72)->position;
            float height;
            near += rst_horizon_height(horizon, at[0], at[1], &height) && fabsf(height - at[2]) <= 1;
        }
        cr_expect_gt(near, 256, "%s: %u", path, near);
    }
}
