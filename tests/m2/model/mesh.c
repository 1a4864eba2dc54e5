/* Vertices, indices, submeshes, bounds and the collision mesh. */
#include "subject.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TestSuite(model_mesh, .timeout = 120);

Test(model_mesh, every_version_gives_the_same_mesh)
{
    FOR_EACH_VERSION(version)
    {
        subject owl;
        gen_model description = gen_full_model(version);
        const roost_model *model = subject_open(&owl, description);
        const roost_mesh *mesh = model->mesh;
        cr_assert_eq(model->version, version);
        cr_assert_str_eq(model->path, SUBJECT_PATH);
        cr_assert(mesh->vertex_count == 10 && mesh->index_count == 18 && mesh->index_size == 2);
        cr_assert_arr_eq(mesh->vertices, description.vertices.items, 10 * sizeof(roost_vertex));
        cr_assert_arr_eq(mesh->indices, description.indices.items, 18 * sizeof(uint16_t));
        cr_assert_arr_eq(&mesh->layout, (&(roost_vertex_layout){48, 0, 12, 16, 20, 32, 40}),
                         sizeof mesh->layout);
        EXPECT_FLOATS(model->bounds.min, -4, -5, -4);
        EXPECT_FLOATS(model->bounds.max, 7, 5, 8);

        const roost_submesh *submesh = &model->submeshes[1];
        cr_assert_eq(model->submesh_count, 3);
        cr_assert(submesh->geoset == 101 && submesh->first_index == 12 && submesh->index_count == 3);
        EXPECT_FLOATS(submesh->center, 7 / 3.0F, 1 / 3.0F, 0);

        const roost_collision *collision = &model->collision;
        cr_assert(collision->vertex_count == 4 && collision->triangle_count == 4);
        cr_assert_arr_eq(collision->indices, description.collision_indices.items, 12 * sizeof(uint16_t));
        EXPECT_FLOATS(collision->positions, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
        EXPECT_FLOATS(collision->normals, 0, 0, -1, 0, -1, 0);
        EXPECT_FLOATS(collision->bounds.max, 1, 1, 1);
        subject_close(&owl);
    }
}

Test(model_mesh, y_up_turns_everything_once)
{
    subject owl;
    subject_write(&owl, gen_full_model(264));
    owl.options.up_axis = ROOST_UP_Y;
    const roost_model *model = subject_model(&owl);
    EXPECT_FLOATS(model->mesh->vertices[8].position, 0, 3, -1);
    EXPECT_FLOATS(model->mesh->vertices[8].normal, 0, 1, 0);
    EXPECT_FLOATS(model->bounds.min, -4, -4, -5);
    EXPECT_FLOATS(model->sequences[0].bounds.max, 7, 8, 5);
    EXPECT_FLOATS(model->submeshes[1].center, 7 / 3.0F, 0, -1 / 3.0F);
    EXPECT_FLOATS(model->bones[3].pivot, 0, 3, 0);
    EXPECT_FLOATS(model->events[0].position, 0, 0, -1);
    EXPECT_FLOATS(model->collision.normals, 0, -1, 0);
    EXPECT_FLOATS(model->collision.bounds.min, 0, 0, -1);
    cr_expect_arr_eq(model->mesh->indices, ((uint16_t[]){0, 2, 1}), 6, "a rotation keeps the winding");
    subject_close(&owl);
}

Test(model_mesh, clockwise_winding_reverses_both_meshes)
{
    subject owl;
    subject_write(&owl, gen_full_model(256));
    owl.options.winding = ROOST_WINDING_CW;
    const roost_model *model = subject_model(&owl);
    const uint16_t reversed[] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
    cr_expect_arr_eq(model->mesh->indices, reversed, sizeof reversed);
    cr_expect_arr_eq(model->collision.indices, reversed, sizeof reversed);
    EXPECT_FLOATS(model->collision.normals, 0, 0, -1);
    subject_close(&owl);
}

Test(model_mesh, submeshes_start_past_65535_indices)
{
    enum {
        VERTICES = 40000,
        INDICES = 150000
    };
    static gen_vertex vertices[VERTICES];
    static uint16_t indices[INDICES];
    for (uint32_t i = 0; i < INDICES; i++) {
        indices[i] = (uint16_t)(i * 7 % VERTICES);
        vertices[i % VERTICES].position[0] = (float)(i % VERTICES);
    }
    for (uint32_t version = 256; version <= 272; version += 4) {
        gen_model description = gen_static_model(version, "a.blp", 1);
        SET_LIST(description.vertices, GEN_ARRAY(vertices));
        SET_LIST(description.indices, GEN_ARRAY(indices));
        description.reverse_vertex_map = version % 8;
        subject owl;
        const roost_model *model = subject_open(&owl, description);
        cr_assert_eq(model->draw_count, 3);
        cr_expect(model->draws[2].first_index == 131070 && model->draws[2].index_count == INDICES - 131070);
        cr_expect_arr_eq(model->mesh->indices, indices, sizeof indices);
        cr_expect_arr_eq(model->mesh->vertices, vertices, sizeof vertices);
        subject_close(&owl);
    }
}

Test(model_mesh, a_model_of_effects_alone_needs_no_skin)
{
    FOR_EACH_VERSION(version)
    {
        subject owl;
        subject_write(&owl, (gen_model){.version = version, .particle_count = 3, .flags = 0x2});
        owl.skin_path = "elsewhere.skin";
        const roost_model *model = subject_model(&owl);
        cr_assert(!model->mesh && model->draw_count == 0 && model->particle_count == 3);
        cr_assert(!model->tilts_x && model->tilts_y);
        subject_close(&owl);
    }
}

Test(model_mesh, an_embedded_skin_wins_over_a_file_beside_it)
{
    subject owl;
    subject_open(&owl, gen_full_model(260));
    cr_expect_eq(owl.fetches, 0);
    subject_close(&owl);
}

Test(model_mesh, bounds_hold_the_vertices_whatever_the_file_says)
{
    const float stored[][6] = {{0, 0, 0, 0.5F, 0.5F, 0.5F}, {9, 9, 9, -9, -9, -9}, {NAN, 0, 0, 1, 1, 1}};
    for (size_t i = 0; i < GEN_COUNT(stored); i++) {
        subject owl;
        subject_write(&owl, gen_static_model(264, "a.blp", 2));
        gen_set_floats(&owl.files.m2, AT_BOUNDS, stored[i], 6);
        const roost_model *model = subject_model(&owl);
        EXPECT_FLOATS(model->bounds.min, 0, 0, 0);
        EXPECT_FLOATS(model->bounds.max, 2, 2, 2);
        subject_close(&owl);
    }
}

Test(model_mesh, each_wild_float_of_a_vertex_becomes_zero)
{
    const float wild[] = {NAN, -INFINITY, 0x1p30F};
    for (size_t offset = 0; offset < sizeof(roost_vertex); offset += offset == 8 ? 12 : 4) {
        for (size_t i = 0; i < GEN_COUNT(wild); i++) {
            subject owl;
            subject_write(&owl, gen_static_model(264, "a.blp", 1));
            gen_set_f32(&owl.files.m2, records_at(&owl.files.m2, AT_VERTICES) + 48 + offset, wild[i]);
            const roost_vertex *vertex = &subject_model(&owl)->mesh->vertices[1];
            EXPECT_FLOATS((const float *)vertex + offset / 4, 0);
            cr_expect_eq(test_context_warned(&owl.test, "owl.m2: vertex positions: "), offset < 12);
            subject_close(&owl);
        }
    }
}

Test(model_mesh, the_weight_of_a_missing_bone_goes_to_one_that_exists)
{
    subject owl;
    subject_write(&owl, gen_full_model(264));
    owl.files.m2.data[records_at(&owl.files.m2, AT_VERTICES) + 3 * 48 + 16] = 4;
    const roost_vertex *vertex = &subject_model(&owl)->mesh->vertices[3];
    cr_expect_arr_eq(vertex->weights, ((uint8_t[]){0, 255, 0, 0}), 4);
    cr_expect_eq(vertex->bones[1], 1);
    cr_expect(test_context_warned(&owl.test, "vertex bones"));
    subject_close(&owl);
}

Test(model_mesh, a_retained_model_outlives_a_release)
{
    subject owl;
    const roost_model *model = subject_open(&owl, gen_full_model(264));
    cr_expect_eq(roost_model_retain(model), model);
    roost_model_release(model);
    cr_expect_null(roost_model_retain(NULL));
    subject_close(&owl);
}
