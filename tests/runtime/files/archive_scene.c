/* A world packed into archives reaches the renderer byte for byte as its folder does. */
#include "fixture.h"

#ifdef RST_MPQ

#include "support/corpus.h"
#include "support/test_archive.h"

#include <generate/world.h>
#include <roost/roost.h>

#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

TestSuite(archive_scene, .init = stack_set_up, .fini = stack_tear_down, .timeout = 120);

typedef struct scene {
    uint64_t hash; /* a sum over instances, so that their order does not count and a double does */
    roost_placement_counts placements;
} scene;

/* The objects are the hashes of their bytes. */
static roost_code hash_mesh(void *user, const roost_mesh_info *info, roost_object *object)
{
    (void)user;
    const roost_mesh *mesh = info->mesh;
    *object = XXH3_64bits_withSeed(mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices,
                                   XXH3_64bits(mesh->indices, mesh->index_count * sizeof *mesh->indices));
    return ROOST_OK;
}

static roost_code hash_texture(void *user, const roost_texture_info *info, roost_object *object)
{
    (void)user;
    *object = XXH3_64bits(info->texture->bytes, info->texture->size);
    return ROOST_OK;
}

static roost_code hash_batch(void *user, const roost_batch_info *info, roost_object *object)
{
    const roost_asset *asset = info->asset;
    *object = XXH3_64bits_withSeed(asset->textures, asset->model->texture_count * sizeof *asset->textures,
                                   asset->mesh);
    for (uint32_t i = 0; i < info->count; i++)
        ((scene *)user)->hash +=
            XXH3_64bits_withSeed(&info->transforms[i], sizeof *info->transforms, *object);
    return ROOST_OK;
}

/* Loads a tile and the one south of it. */
static scene load_scene(const char *data_path, roost_tile_desc tile)
{
    scene seen = {0};
    roost_settings settings;
    roost_settings_init(&settings, sizeof settings);
    settings.workers = 4;
    settings.wmo_doodads = true;
    roost_renderer renderer = {sizeof renderer, &seen, .create_mesh = hash_mesh,
                               .create_texture = hash_texture, .create_batch = hash_batch};
    roost_desc desc = {sizeof desc, &data_path, 1, .settings = &settings, .renderer = &renderer};
    roost_streamer *streamer;
    cr_assert_eq(roost_create(&desc, &streamer, NULL), ROOST_OK);
    for (int i = 0; i < 2; i++, tile.row++)
        cr_assert_eq(roost_request_tile(streamer, &tile, NULL, NULL), ROOST_OK);
    cr_assert_eq(roost_finish(streamer, ROOST_OFF), ROOST_OK);
    seen.placements = roost_get_stats(streamer)->placements;
    cr_assert_eq(roost_destroy(streamer), 0);
    return seen;
}

static size_t largest_compressed = SIZE_MAX; /* bytes; packing is most of a test's time */

/* Packs every other file of the folder, from the first or the second. */
static void pack_half(const char *folder, uint32_t half, const char *name)
{
    test_archive_pack(folder, temp_dir_path(&stack.dir, name).text,
                      &(test_selection){half, 2, largest_compressed});
}

static scene expect_same_scene(const char *folder, const char *map, int32_t col, int32_t row)
{
    pack_half(folder, 0, "Data/common.MPQ");
    pack_half(folder, 1, "Data/enUS/patch-enUS-2.MPQ");
    roost_tile_desc tile = {sizeof tile, map, col, .row = row};
    scene loose = load_scene(folder, tile);
    scene packed = load_scene(temp_dir_path(&stack.dir, "Data").text, tile);
    cr_assert(loose.hash != 0 && packed.hash == loose.hash);
    cr_assert_arr_eq(&packed.placements, &loose.placements, sizeof loose.placements);
    return packed;
}

Test(archive_scene, of_a_generated_world)
{
    test_path folder = temp_dir_path(&stack.dir, "loose");
    char error[256];
    largest_compressed = 30000;
    cr_assert(world_generate(folder.text, &(world_options){.cols = 1, .rows = 2}, error, sizeof error), "%s",
              error);
    scene packed = expect_same_scene(folder.text, WORLD_MAP, WORLD_FIRST_TILE(1), WORLD_FIRST_TILE(2));
    cr_assert_gt(packed.placements.materialized, 1000);
}

Test(archive_scene, of_a_real_map)
{
    char folder[1024];
    (void)snprintf(folder, sizeof folder, "%s/jadeforest", corpus_or_skip());
    scene packed = expect_same_scene(folder, "jadeforest", 34, 27);
    cr_assert(packed.placements.materialized == 3483 && packed.placements.missing == 1062);
}

#endif
