/* The vertices, holes and draws of generated tiles, and what damage costs. */
#include "fixture.h"

TestSuite(terrain_shape, .init = land_set_up, .fini = land_tear_down, .timeout = 120);

Test(terrain_shape, vertices_lie_on_the_grid_and_the_ground)
{
    land_write(NULL);
    cr_assert_eq(land_build(), ROOST_OK);
    cr_assert(land.terrain->col == 40 && land.terrain->row == 29 && land.test.warning_count == 0);
    cr_assert_eq(land.terrain->triangle_count, 65536);
    cr_expect_eq(land.terrain->corner[0], 1600);
    cr_expect_eq(land.terrain->blend->width, 1);
    for (uint32_t i = 0; i < 256 * 145; i += 7) {
        uint32_t chunk = i / 145;
        uint32_t south = chunk / 16 * 8 + i % 145 / 17;
        uint32_t place = i % 145 % 17;
        double inset = place < 9 ? 0 : 0.5;
        const roost_terrain_vertex *vertex = land_vertex(chunk, i % 145);
        float wanted[3];
        land_point(wanted, south + inset, chunk % 16 * 8 + place % 9 + inset, 0);
        cr_assert(fabsf(vertex->position[0] - wanted[0]) < 1e-3F &&
                  fabsf(vertex->position[1] - wanted[1]) < 1e-3F);
        cr_assert(fabsf(vertex->position[2] - land_hills(NULL, wanted[0], wanted[1])) < 0.01F);
        cr_assert(memcmp(vertex->color, (uint8_t[]){127, 127, 127, 255}, 4) == 0);
    }
}

static void paint_normals(const void *user, gen_chunk *chunk)
{
    (void)user;
    memcpy(chunk->normals[143], (int8_t[]){0, 0, 0, 5, -128, 7}, 6);
    memcpy(chunk->normals[0], (int8_t[]){-10, 20, 125}, 3);
}

Test(terrain_shape, axes_and_winding_follow_the_options)
{
    land_write(paint_normals);
    cr_assert_eq(land_build(), ROOST_OK);
    roost_terrain_vertex plain = *land_vertex(77, 0);
    cr_expect_arr_eq(plain.normal, ((int8_t[]){-10, 20, 125}), 3);
    for (int i = 0; i < 4; i++) {
        land.options.up_axis = i / 2 ? ROOST_UP_Y : ROOST_UP_Z;
        land.options.winding = i % 2 ? ROOST_WINDING_CW : ROOST_WINDING_CCW;
        cr_assert_eq(land_build(), ROOST_OK);
        for (size_t at = 0; at < 3000; at += 3) {
            double normal[3];
            triangle_normal(land.terrain->mesh, at, normal);
            cr_assert((normal[i / 2 ? 1 : 2] > 0) == (land.options.winding == ROOST_WINDING_CCW));
        }
    }
    const float *at = plain.position;
    cr_expect_arr_eq(land_vertex(77, 0)->position, ((float[]){at[0], at[2], -at[1]}), 12);
    cr_expect_arr_eq(land_vertex(77, 0)->normal, ((int8_t[]){-10, 125, -20}), 3);
    cr_expect_arr_eq(land_vertex(77, 143)->normal, ((int8_t[]){0, 127, 0}), 3);
    cr_expect_arr_eq(land_vertex(77, 144)->normal, ((int8_t[]){5, 7, 127}), 3);
}

static bool meet(const roost_terrain_vertex *a, const roost_terrain_vertex *b)
{
    return a->position[0] == b->position[0] && a->position[1] == b->position[1] &&
           a->position[2] == b->position[2];
}

Test(terrain_shape, chunks_meet_exactly_and_a_real_step_stays)
{
    land_write(NULL);
    cr_assert_eq(land_build(), ROOST_OK);
    for (uint32_t chunk = 0; chunk < 256; chunk++) {
        for (uint32_t i = 0; i < 9; i++) {
            cr_assert(chunk % 16 == 0 ||
                      meet(land_vertex(chunk, 17 * i), land_vertex(chunk - 1, 17 * i + 8)));
            cr_assert(chunk < 16 || meet(land_vertex(chunk, i), land_vertex(chunk - 16, 136 + i)));
        }
    }
    gen_set_f32(&land.root, land_payload("MCNK", 1) + 0x70, land_vertex(1, 0)->position[2] + 0.5F);
    cr_assert_eq(land_build(), ROOST_OK);
    cr_expect_float_eq(land_vertex(1, 0)->position[2] - land_vertex(0, 8)->position[2], 0.5F, 1e-3);
}

Test(terrain_shape, tiles_meet_wherever_their_files_say_they_are)
{
    land_write(NULL);
    cr_assert_eq(land_build(), ROOST_OK);
    roost_terrain_vertex edge[16];
    for (uint32_t row = 0; row < 16; row++)
        edge[row] = *land_vertex(row * 16 + 15, 17 * 3 + 8);
    land.tile.col++;
    land_write(NULL);
    for (uint32_t i = 0; i < 256; i++)
        gen_set_f32(&land.root, land_payload("MCNK", i) + 0x6C, NAN);
    expect_failure(land_build(), ROOST_CORRUPT, land.test.error, "a.adt: MCNK: no chunk has a position");
    land.files = (rst_tile_files){.path = "a.adt", .has_place = true, .col = 41, .row = 29};
    cr_assert_eq(land_build(), ROOST_OK);
    for (uint32_t row = 0; row < 16; row++) {
        const float *position = land_vertex(row * 16, 17 * 3)->position;
        cr_expect_arr_eq(position, edge[row].position, 8);
        cr_expect_float_eq(position[2], edge[row].position[2], 1e-5);
    }
    land.files.col = 64;
    expect_failure(land_build(), ROOST_INVALID, land.test.error, "outside the map");
}

static void paint_holes(const void *user, gen_chunk *chunk)
{
    chunk->holes = user ? UINT16_MAX : chunk->index == 0 ? 1 << 3 | 1 << 4 : 0;
    chunk->fine_holes = !user && chunk->index == 1 ? UINT64_C(1) << (8 * 2 + 5) : 0;
    chunk->area_id = 100 + chunk->index;
}

Test(terrain_shape, holes_of_both_kinds_remove_their_cells)
{
    land_write(paint_holes);
    cr_assert_eq(land_build(), ROOST_OK);
    cr_expect_eq(land.terrain->chunks[0].holes, 0x0303C0C0);
    cr_expect_eq(land.terrain->triangle_count, 65536 - 4 * 9);
    float point[3];
    roost_ground ground;
    land_point(point, 2.5, 13.5, 0);
    cr_expect_not(roost_terrain_ground_at(land.terrain, point, &ground));
    cr_expect_eq(roost_terrain_chunk_at(land.terrain, point)->area_id, 101);
    land_point(point, 5.5, 10.5, 0);
    cr_expect(roost_terrain_ground_at(land.terrain, point, &ground) && ground.area_id == 101);

    land.tile.paint_user = "everywhere";
    land_write(paint_holes);
    cr_assert_eq(land_build(), ROOST_OK);
    cr_expect(land.terrain->triangle_count == 0 && !land.terrain->mesh);
}

Test(terrain_shape, damage_costs_only_its_chunk)
{
    land_write(NULL);
    gen_set_f32(&land.root, land_payload("MCVT", 9) + 40, INFINITY);
    gen_set_u32(&land.root, land_payload("MCNK", 20) + 0x18, 0xFFFFFFF0);
    gen_set_u32(&land.root, land_payload("MCNK", 30) + 0x14, 0);
    gen_set_u32(&land.root, land_payload("MCNK", 40) - 4, 0x7FFFFFFF); /* hides the rest, but for MCIN */
    cr_assert_eq(land_build(), ROOST_OK);
    cr_expect_eq(land.terrain->triangle_count, 254 * 256);
    cr_expect(land.terrain->chunks[30].index_count == 0 && land.terrain->chunks[40].index_count == 0);
    cr_expect_eq(land_vertex(9, 10)->position[2], land_vertex(9, 0)->position[2]);
    cr_expect_arr_eq(land_vertex(20, 50)->normal, ((int8_t[]){0, 0, 127}), 3);
    expect_warning("a.adt: MCNR of chunk 20");
    expect_warning("a.adt: MCVT of chunk 30");
    expect_warning("a.adt: MCNK of chunk 40");
}

Test(terrain_shape, a_cut_file_keeps_its_whole_chunks_or_says_why_not)
{
    land_write(NULL);
    land.root.size = land_payload("MCNK", 100) + 50;
    cr_assert_eq(land_build(), ROOST_OK);
    cr_expect_eq(land.terrain->triangle_count, 100 * 256);
    land.root.size = land_payload("MCNK", 0) - 8;
    expect_failure(land_build(), ROOST_CORRUPT, land.test.error, "a.adt: MCNK: none is whole");
    gen_set_u32(&land.root, 8, 17);
    expect_failure(land_build(), ROOST_UNSUPPORTED, land.test.error, "a.adt: MVER");
    land.root.size = (size_t)ROOST_MAX_FILE_BYTES + 1;
    expect_failure(land_build(), ROOST_OVER_LIMIT, land.test.error, "file size");
    land.tile.ground = NULL;
    land_write(NULL);
    cr_expect(land_build() == ROOST_OK && !land.terrain);
}

Test(terrain_shape, zeros_between_chunks_are_not_the_end)
{
    land.tile.doodads.items = &(gen_placement){.path = "a.m2"};
    land.tile.doodads.count = 1;
    land_write(NULL);
    size_t index = land_payload("MCIN", 0);
    memcpy(land.root.data + index - 8, "KNUJ", 4);
    gen_set_u32(&land.root, index - 4, 4096 - 16);
    memset(land.root.data + index + 4096 - 16, 0, 16);
    cr_assert_eq(land_build(), ROOST_OK);
    cr_expect_eq(land.terrain->triangle_count, 65536);

    test_reader reader;
    roost_listing *listing;
    test_reader_init(&reader, &land.test, (test_file){"a.adt", land.root.data, land.root.size});
    cr_assert_eq(rst_adt_read(&land.test.context, &reader.reader, &listing, &(bool){0}), ROOST_OK);
    cr_expect_eq(listing->placement_count, 1);
    land.test.context.release(listing);
}

Test(terrain_shape, only_what_is_asked_for_is_kept)
{
    land_write(NULL);
    land.files.root = (rst_bytes){land.root.data, land.root.size};
    roost_mesh *mesh;
    roost_texture *blend;
    cr_assert_eq(rst_terrain_build(&land.test.context, &land.files, &(rst_terrain_options){0}, &land.terrain,
                                   &mesh, &blend),
                 ROOST_OK);
    land.test.context.release(mesh);
    land.test.context.release(blend);
    roost_terrain_release(roost_terrain_retain(land.terrain));
    cr_expect(!land.terrain->mesh && !land.terrain->blend);
    cr_expect(rst_terrain_size(land.terrain) == land.test.live_bytes && land.test.live_bytes < 36000);
    cr_expect_not(roost_terrain_ground_at(land.terrain, land.terrain->corner, &(roost_ground){0}));
    cr_expect_eq(roost_terrain_chunk_at(land.terrain, land.terrain->corner), land.terrain->chunks);
}
