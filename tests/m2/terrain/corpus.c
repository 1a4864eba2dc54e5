/* Real tiles against the answers of an independent reader. */
#include "fixture.h"

#include <cJSON.h>

TestSuite(terrain_corpus, .init = land_set_up, .fini = land_tear_down, .timeout = 240);

static void expect_number(const cJSON *answers, const char *key, double got, double within)
{
    double wanted = cJSON_GetNumberValue(cJSON_GetObjectItem(answers, key));
    cr_expect(fabs(got - wanted) <= within, "%s: %s is %f, and should be %f", land.files.path, key, got,
              wanted);
}

static void expect_coverage(const cJSON *shares)
{
    double weights[ROOST_MAX_GROUND_TEXTURES] = {0};
    double total = 0;
    for (uint32_t i = 0; i < 256 * 4096; i++) {
        const roost_terrain_chunk *chunk = &land.terrain->chunks[i / 4096];
        const uint8_t *texel = land_texel(i / 4096, i / 64 % 64, i % 64);
        for (uint32_t layer = 0; layer < chunk->layer_count; layer++)
            weights[chunk->layers[layer].texture] +=
                layer ? texel[layer - 1] : 255 - texel[0] - texel[1] - texel[2];
        total += chunk->layer_count ? 255 : 0;
    }
    for (int i = 0; i < cJSON_GetArraySize(shares); i++)
        cr_expect_float_eq(weights[i] / total, cJSON_GetNumberValue(cJSON_GetArrayItem(shares, i)), 0.001,
                           "%s: texture %d", land.files.path, i);
}

static void expect_terrain(const cJSON *answers)
{
    const roost_terrain *terrain = land.terrain;
    double area = 0;
    double layers = 0;
    for (size_t at = 0; at < terrain->mesh->index_count; at += 3) {
        double normal[3];
        triangle_normal(terrain->mesh, at, normal);
        area += sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]) / 2;
    }
    for (int i = 0; i < 256; i++)
        layers += terrain->chunks[i].layer_count;
    expect_number(answers, "triangles", terrain->triangle_count, 0);
    expect_number(answers, "surface_area", area, 1e-5 * area);
    expect_number(answers, "min_height", terrain->bounds.min[2], 0.001);
    expect_number(answers, "max_height", terrain->bounds.max[2], 0.001);
    expect_number(answers, "textures", terrain->texture_count, 0);
    expect_number(answers, "layers", layers, 0);
    expect_coverage(cJSON_GetObjectItem(answers, "coverage"));
    cr_expect_leq(terrain->draw_count, 6, "%s", land.files.path);
}

static void expect_water(const cJSON *answers)
{
    expect_number(answers, "cells", land.liquid ? land.liquid->cell_count : 0, 0);
    if (!land.liquid)
        return;
    const roost_mesh *mesh = land.liquid->mesh;
    double sum = 0;
    for (size_t at = 0; at < mesh->index_count; at += 6) /* the triangles share their first and one more */
        sum += (double)mesh_corner(mesh, at)[2] + mesh_corner(mesh, at + 1)[2] +
               mesh_corner(mesh, at + 2)[2] + mesh_corner(mesh, at + 5)[2];
    expect_number(answers, "mean_height", sum / 4 / land.liquid->cell_count, 0.001);
}

Test(terrain_corpus, every_tile_matches_its_answers)
{
    land_load("expected_world.jsonl");
    gen_bytes text = land.root;
    land.root = (gen_bytes){0};
    gen_append(&text, NULL, 1);
    int tiles = 0;
    const char *rest = (const char *)text.data;
    for (cJSON *line; (line = cJSON_ParseWithOpts(rest, &rest, false)); cJSON_Delete(line)) {
        if (strcmp(cJSON_GetStringValue(cJSON_GetObjectItem(line, "kind")), "ground") != 0)
            continue;
        land.files.path = cJSON_GetStringValue(cJSON_GetObjectItem(line, "file"));
        land_load(land.files.path);
        cr_assert(land_build() == ROOST_OK && !land.test.warning_count, "%s", land.files.path);
        cr_assert(land_build_water() == ROOST_OK && !land.test.warning_count, "%s", land.files.path);
        expect_terrain(cJSON_GetObjectItem(line, "terrain"));
        expect_water(cJSON_GetObjectItem(line, "water"));
        tiles++;
    }
    cr_expect_geq(tiles, 16);
    gen_bytes_free(&text);
}
