/* MH2O, MCLQ, and the builder of liquids behind both. */
#include "fixture.h"

TestSuite(water, .init = land_set_up, .fini = land_tear_down, .timeout = 120);

#define CHUNK 17 /* its corner is 8 cells south and east of the tile's */

static gen_liquid liquids[3];

static void paint_liquids(const void *count, gen_chunk *chunk)
{
    chunk->liquid_count = chunk->index == CHUNK ? *(const uint32_t *)count : 0;
    memcpy(chunk->liquids, liquids, sizeof liquids);
}

static void write_liquids(uint32_t count)
{
    land.tile.paint_user = &count;
    land.tile.chunk_count = CHUNK + 1;
    land_write(paint_liquids);
    land.tile.paint_user = NULL;
}

/* NaN where it is dry. The place is within the chunk. */
static float level_at(double south, double east, float height)
{
    float point[3];
    roost_liquid_level level;
    land_point(point, 8 + south, 8 + east, height);
    if (land.options.up_axis == ROOST_UP_Y)
        memcpy(point, (float[]){point[0], point[2], -point[1]}, sizeof point);
    return roost_liquid_level_at(land.liquid, point, &level) ? level.height : NAN;
}

static const roost_liquid_vertex *vertex_of(size_t corner)
{
    return (const roost_liquid_vertex *)land.liquid->mesh->vertex_data + corner;
}

Test(water, each_format_is_read_by_number_or_by_its_room)
{
    for (uint16_t i = 0; i < 8; i++) {
        uint16_t format = i % 4;
        liquids[0] = (gen_liquid){.id = 2,
                                  .format = format,
                                  .object_id = i < 4 ? 0 : 42,
                                  .column = 2,
                                  .row = 1,
                                  .width = 3,
                                  .height = 2,
                                  .dry_cells = 1 << 3,
                                  .level = 5,
                                  .rises[6] = 4,
                                  .depths[6] = 51,
                                  .uvs[6] = {64, 40000}};
        liquids[1] = (gen_liquid){.id = 1, .row = 7, .height = 1};
        write_liquids(2);
        cr_assert(land_build_water() == ROOST_OK && land.liquid->cell_count == 5 + 8 &&
                  !land.test.warning_count);
        const roost_liquid_vertex *vertex = vertex_of(6);
        float wanted[3];
        land_point(wanted, 8 + 2, 8 + 4, format == 2 ? 5 : 9);
        for (int axis = 0; axis < 3; axis++)
            cr_expect_float_eq(vertex->position[axis], wanted[axis], 1e-3);
        cr_expect_float_eq(vertex->depth, ((float[]){5.72F, 28.6F, 29.6F, 5.72F})[format], 1e-3);
        cr_expect(format % 2 ? vertex->uv[0] == 0.25F && vertex->uv[1] == 156.25F
                             : vertex->uv[0] - vertex[-1].uv[0] == 0.25F);
        cr_expect(isnan(level_at(2.5, 2.5, 0)) && isnan(level_at(0.5, 2.5, 0)) && level_at(1.5, 2.5, 0) == 5);
        cr_expect_float_eq(level_at(1.75, 3.5, 0), format == 2 ? 5 : 7, 1e-2);
    }
}

Test(water, lost_or_absent_vertices_lie_flat)
{
    liquids[0] = (gen_liquid){.id = 1, .object_id = 99, .level = 3, .is_flat = true};
    liquids[1] = (gen_liquid){.id = 1, .row = 7, .height = 1, .level = 20, .rises = {NAN}};
    write_liquids(2);
    size_t mh2o = land_payload("MH2O", 0);
    gen_set_u32(&land.root, mh2o + 3072 + 20, 3072 + 24); /* at another record */
    gen_set_u32(&land.root, mh2o, 0xFFFFFF);              /* stale, with a count of 0 */
    cr_assert(land_build_water() == ROOST_OK && !land.test.warning_count);
    cr_expect(land.liquid->bounds.min[2] == 3 && land.liquid->bounds.max[2] == 20 &&
              land.liquid->draw_count == 1);
    cr_expect(level_at(7.5, 0.5, 0) == 3 && level_at(7.5, 0.5, 4) == 20 && level_at(7.5, 0.5, 99) == 20);
}

Test(water, old_records_count_only_where_mh2o_has_none)
{
    liquids[0] = (gen_liquid){.id = 2, .is_old = true, .dry_cells = 1, .rises = {1e6F}, .depths[1] = 255};
    liquids[1] =
        (gen_liquid){.id = 3, .is_old = true, .dry_cells = ~UINT64_C(2), .level = 8, .uvs[1] = {128}};
    liquids[2] = (gen_liquid){.id = 4, .width = 1, .height = 1};
    write_liquids(2);
    cr_assert(land_build_water() == ROOST_OK && land.liquid->cell_count == 64 &&
              land.liquid->draw_count == 2);
    cr_expect(land.liquid->draws[0].kind == ROOST_LIQUID_OCEAN && land.liquid->draws[0].bounds.max[2] == 0);
    cr_expect(land.liquid->draws[1].kind == ROOST_LIQUID_MAGMA && vertex_of(81 + 1)->uv[0] == 0.5F);
    cr_expect_float_eq(vertex_of(1)->depth, 148, 1e-3);
    gen_set_u32(&land.root, land_payload("MCNK", CHUNK), 0);
    cr_assert_eq(land_build_water(), ROOST_OK);
    cr_expect(land.liquid->draws[0].id == 2 && land.liquid->draws[1].id == 3,
              "without flags, the cells tell");
    write_liquids(3);
    cr_assert(land_build_water() == ROOST_OK && land.liquid->cell_count == 1);
}

Test(water, it_faces_up_and_meets_the_terrain_in_any_axes)
{
    liquids[0] = (gen_liquid){.id = 1, .level = 2};
    write_liquids(1);
    for (int i = 0; i < 4; i++) {
        land.options.up_axis = i / 2 ? ROOST_UP_Y : ROOST_UP_Z;
        land.options.winding = i % 2 ? ROOST_WINDING_CW : ROOST_WINDING_CCW;
        cr_assert(land_build_water() == ROOST_OK && land_build() == ROOST_OK);
        for (size_t at = 0; at < 6; at += 3) {
            double normal[3];
            triangle_normal(land.liquid->mesh, at, normal);
            cr_expect((normal[i / 2 ? 1 : 2] > 0) == (land.options.winding == ROOST_WINDING_CCW));
        }
        for (int axis = 0; axis < 3; axis += 1 + i / 2)
            cr_expect(axis == 2 - i / 2 ||
                      vertex_of(80)->position[axis] == land_vertex(CHUNK, 144)->position[axis]);
        cr_expect_eq(level_at(3, 3, 0), 2);
    }
    land.options.keep_queries = false;
    cr_expect(land_build_water() == ROOST_OK && isnan(level_at(3, 3, 0)));
}

Test(water, ids_name_their_kind_and_frames)
{
    liquids[0] = (gen_liquid){.id = 5};
    liquids[1] = (gen_liquid){.id = 9};
    liquids[2] = (gen_liquid){.id = 777};
    write_liquids(3);
    cr_assert(land_build_water() == ROOST_OK && land.liquid->texture_count == 46);
    const roost_liquid_draw *draws = land.liquid->draws;
    cr_expect(draws[0].first_frame == draws[2].first_frame && draws[1].frame_count == 16);
    cr_expect_str_eq(land.liquid->texture_paths[29], "xtextures/river/lake_a.30.blp");
    cr_expect_str_eq(land.liquid->texture_paths[draws[1].first_frame], "xtextures/river/fast_a.1.blp");
    static const uint32_t ids[4][4] = {
        {17, 41, 181, 0}, {2, 10, 14, 100}, {15, 19, 121, 141}, {4, 12, 20, 21}};
    for (uint32_t i = 0; i < 16; i++)
        cr_expect_eq(rst_liquid_kind_of(ids[i / 4][i % 4]), i / 4);
}

Test(water, damage_costs_little_and_never_the_terrain)
{
    liquids[0] = (gen_liquid){.id = 1, .column = 1};
    liquids[1] = (gen_liquid){.id = 1, .width = 2};
    write_liquids(2);
    cr_assert(land_build_water() == ROOST_OK && land.liquid->cell_count == 16);
    expect_warning("a.adt: MH2O of chunk 17: a liquid's cells");
    gen_set_u32(&land.root, land_payload("MH2O", 0) + (size_t)12 * CHUNK + 4, ROOST_MAX_CHUNK_LIQUIDS + 1);
    expect_failure(land_build_water(), ROOST_OVER_LIMIT, land.test.error,
                   "a.adt: MH2O of chunk 17: 9 liquids");
    gen_set_u32(&land.root, land_payload("MH2O", 0) - 4, UINT32_MAX);
    expect_failure(land_build_water(), ROOST_CORRUPT, land.test.error, "a.adt: MH2O: it is cut off");
    cr_expect(land_build() == ROOST_OK && land.terrain->triangle_count == 256 * (CHUNK + 1));
    write_liquids(0);
    cr_expect(land_build_water() == ROOST_OK && !land.liquid);
}

static roost_code build_patches(const rst_liquid_patch *patches, uint32_t count)
{
    const rst_liquid_grid grid = {.origin = {10, 20}, .column_step = {1, 0}, .row_step = {0, 1}};
    roost_mesh *mesh;
    return rst_liquid_build(&land.test.context, "a.wmo", &grid, patches, count,
                            &(rst_liquid_options){.keep_mesh = true}, &land.liquid, &mesh);
}

Test(water, the_builder_has_limits_and_wide_indices)
{
    rst_liquid_patch patches[ROOST_MAX_LIQUID_IDS + 1];
    for (uint32_t i = 0; i < GEN_COUNT(patches); i++)
        patches[i] = (rst_liquid_patch){.id = i, .width = 1, .height = 1};
    expect_failure(build_patches(patches, GEN_COUNT(patches)), ROOST_OVER_LIMIT, land.test.error,
                   "a.wmo: liquid ids");
    patches[0].width = patches[0].height = 65536;
    expect_failure(build_patches(patches, 1), ROOST_OVER_LIMIT, land.test.error, "a.wmo: liquid cells");
    patches[0].width = patches[0].height = 256;
    cr_assert(build_patches(patches, 1) == ROOST_OK && land.liquid->mesh->index_size == 4);
    liquid_check(land.liquid, land.liquid->mesh);
    double normal[3];
    triangle_normal(land.liquid->mesh, 0, normal);
    cr_expect(normal[2] > 0 && land.liquid->bounds.max[1] == 276);
}
