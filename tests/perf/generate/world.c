/* The generated world, as Roost's own readers see it. */
#include "perf/worlds.h"
#include "support/model_check.h"

#include <criterion/criterion.h>
#include <generate/world.h>
#include <glob.h>
#include <math.h>
#include <roost/effects.h>
#include <roost/load.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

TestSuite(world, .init = scratch_create, .fini = scratch_remove, .timeout = 300);

static glob_t find_files(const char *pattern)
{
    char full[1024];
    (void)snprintf(full, sizeof full, "%s/%s", scratch.path, pattern);
    glob_t found;
    cr_assert_eq(glob(full, GLOB_BRACE, NULL, &found), 0, "nothing matches %s", pattern);
    return found;
}

static double megabytes(const glob_t *files)
{
    double sum = 0;
    for (size_t i = 0; i < files->gl_pathc; i++) {
        struct stat status;
        cr_assert_eq(stat(files->gl_pathv[i], &status), 0);
        sum += (double)status.st_size / 1e6;
    }
    return sum;
}

static bool holds(const glob_t *files, const char *game_path)
{
    for (size_t i = 0; i < files->gl_pathc; i++)
        if (strcasecmp(files->gl_pathv[i] + strlen(scratch.path) + 1, game_path) == 0)
            return true;
    return false;
}

static const roost_listing *load_tile(int col, int row)
{
    char name[64];
    (void)snprintf(name, sizeof name, "World/Maps/storm/storm_%d_%d.adt", col, row);
    const roost_listing *listing = NULL;
    roost_error error;
    cr_assert_eq(roost_load_listing(temp_dir_path(&scratch, name).text, NULL, &listing, &error), ROOST_OK,
                 "%s", error.message);
    return listing;
}

static void refuse_warning(void *user, const roost_error *warning)
{
    (void)user;
    cr_expect_fail("%s", warning->message);
}

static const roost_load_desc without_warnings = {
    .size = sizeof without_warnings, .on_warning = refuse_warning, .read_emitters = true};

static const roost_model *load_model(const char *file)
{
    const roost_model *model = NULL;
    roost_error error;
    cr_assert_eq(roost_load_model(file, &without_warnings, &model, &error), ROOST_OK, "%s", error.message);
    return model;
}

static const roost_model *load_first(const char *pattern)
{
    glob_t found = find_files(pattern);
    const roost_model *model = load_model(found.gl_pathv[0]);
    globfree(&found);
    return model;
}

static int compare_counts(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

Test(world, a_tile_weighs_what_a_real_one_does)
{
    scratch_generate(1, 1);
    glob_t models = find_files("World/Storm/*/*.m2");
    glob_t skins = find_files("World/Storm/*/*.skin");
    glob_t textures = find_files("World/Storm/*/*.blp");
    cr_expect_eq(models.gl_pathc, 83);
    cr_expect_eq(textures.gl_pathc, 71);
    cr_expect_float_eq(megabytes(&models) + megabytes(&skins), 2.6, 0.26);
    cr_expect_float_eq(megabytes(&textures), 11.5, 0.5);

    const roost_listing *tile = load_tile(32, 32);
    cr_expect_float_eq((double)tile->placement_count, 2200, 110);
    cr_assert_eq(tile->model_path_count, 84);
    int counts[84] = {0};
    for (uint32_t i = 0; i < tile->placement_count; i++)
        counts[tile->placements[i].path_index]++;
    for (uint32_t i = 0; i < tile->model_path_count; i++) {
        bool is_lost = strstr(tile->model_paths[i], "/lost") != NULL;
        cr_expect_neq(holds(&models, tile->model_paths[i]), is_lost, "%s", tile->model_paths[i]);
    }
    qsort(counts, 84, sizeof *counts, compare_counts);
    cr_expect_eq(counts[42], 5);
    cr_expect_float_eq(counts[83], 306, 20);
    roost_free_listing(tile);
    globfree(&models);
    globfree(&skins);
    globfree(&textures);
}

/* Tiles 31,32 to 33,32 hold the crag, two regions and two borders. */
Test(world, every_file_loads_cleanly_and_a_few_are_very_large)
{
    scratch_generate(3, 1);
    glob_t models = find_files("World/Storm/*/*.m2");
    glob_t textures = find_files("World/Storm/*/*.blp");
    for (size_t i = 0; i < models.gl_pathc; i++) {
        const roost_model *model = load_model(models.gl_pathv[i]);
        cr_assert_not_null(model->mesh);
        cr_expect_null(model_check(model, model->mesh), "%s", model->path);
        for (uint32_t k = 0; k < model->texture_count; k++)
            cr_expect(holds(&textures, model->textures[k].path), "%s", model->textures[k].path);
        roost_model_release(model);
    }
    uint32_t widest = 0;
    for (size_t i = 0; i < textures.gl_pathc; i++) {
        const roost_texture *texture = NULL;
        cr_assert_eq(roost_load_texture(textures.gl_pathv[i], &without_warnings, &texture, NULL), ROOST_OK);
        cr_expect_eq(texture->levels[texture->level_count - 1].width, 1);
        widest = texture->width > widest ? texture->width : widest;
        roost_free_texture(texture);
    }
    cr_expect_eq(widest, 2048);
    glob_t crag = find_files("World/Storm/Tile_33_32/Crag*.[ms][2k]*");
    cr_expect_float_eq(megabytes(&crag), 4, 0.2);
    globfree(&crag);
    globfree(&models);
    globfree(&textures);
}

Test(world, neighbours_share_most_models_and_the_objects_on_their_border)
{
    scratch_generate(2, 1);
    const roost_listing *west = load_tile(31, 32);
    const roost_listing *east = load_tile(32, 32);
    uint32_t shared = 0;
    for (uint32_t i = 0; i < west->placement_count; i++) {
        for (uint32_t k = 0; k < east->placement_count; k++) {
            const roost_placement *a = &west->placements[i];
            const roost_placement *b = &east->placements[k];
            if (a->identity.id != b->identity.id)
                continue;
            shared++;
            cr_expect_arr_eq(a->transform.m, b->transform.m, sizeof a->transform.m);
            cr_expect_str_eq(west->model_paths[a->path_index], east->model_paths[b->path_index]);
            cr_expect_lt(fabsf(a->transform.m[7]), 13, "it is not at the border");
        }
    }
    cr_expect_gt(shared, 10);

    uint32_t known = 0;
    for (uint32_t i = 0; i < west->model_path_count; i++)
        for (uint32_t k = 0; k < east->model_path_count; k++)
            known += strcmp(west->model_paths[i], east->model_paths[k]) == 0;
    cr_expect_eq(west->model_path_count - known, 10);
    roost_free_listing(west);
    roost_free_listing(east);
}

static void expect_on_ground(const world_options *options, const roost_transform *transform, float ahead,
                             float within)
{
    const float *m = transform->m;
    float ground = world_ground_height(options, m[3] + m[0] * ahead, m[7] + m[4] * ahead);
    cr_expect_float_eq(m[11] + m[8] * ahead, ground, within);
}

Test(world, objects_stand_on_rolling_ground_and_scale_multiplies_them)
{
    const world_options options = {.seed = 5, .scale = 3, .cols = 1, .rows = 1};
    char error[256];
    cr_assert(world_generate(scratch.path, &options, error, sizeof error), "%s", error);
    const roost_listing *tile = load_tile(32, 32);
    cr_expect_float_eq((double)tile->placement_count, 3 * 2200, 200);
    float roost[3];
    world_roost_position(&options, roost);
    float lowest = INFINITY;
    float highest = -INFINITY;
    uint32_t near_roost = 0;
    for (uint32_t i = 0; i < tile->placement_count; i++) {
        const roost_transform *at = &tile->placements[i].transform;
        const char *path = tile->model_paths[tile->placements[i].path_index];
        expect_on_ground(&options, at, 0, 0.01F);
        if (strstr(path, "/fence"))
            expect_on_ground(&options, at, 7, 0.1F);
        lowest = fminf(lowest, at->m[11]);
        highest = fmaxf(highest, at->m[11]);
        if (hypotf(at->m[3] - roost[0], at->m[7] - roost[1]) < 8) {
            near_roost++;
            cr_expect_not_null(strstr(path, "gryphonroost"), "%s", path);
            cr_expect_float_eq(at->m[0], 1, 1e-4, "it does not face +X");
        }
    }
    cr_expect_eq(near_roost, 1);
    cr_expect_gt(highest - lowest, 15);
    cr_expect_eq(tile->building_count, 3);
    roost_free_listing(tile);
}

Test(world, nothing_stands_under_water)
{
    scratch_generate(1, 1);
    const roost_liquid *water = NULL;
    const char *file = "World/Maps/storm/storm_32_32.adt";
    cr_assert_eq(roost_load_water(temp_dir_path(&scratch, file).text, NULL, &water, NULL), ROOST_OK);
    roost_liquid_level level;
    cr_assert(roost_liquid_level_at(water, (float[]){-10, -10, 0}, &level), "the corner has no lake");
    const roost_listing *tile = load_tile(32, 32);
    uint32_t drowned = 0;
    for (uint32_t i = 0; i < tile->placement_count; i++) {
        const float *m = tile->placements[i].transform.m;
        drowned += roost_liquid_level_at(water, (float[]){m[3], m[7], m[11]}, &level) && level.height > m[11];
    }
    cr_expect_eq(drowned, 0, "%u objects do", drowned);
    roost_free_listing(tile);
    roost_liquid_release(water);
}

Test(world, houses_stand_above_the_ground_on_bases_that_reach_it)
{
    const world_options options = {.seed = 5, .cols = 2, .rows = 2};
    char error[256];
    cr_assert(world_generate(scratch.path, &options, error, sizeof error), "%s", error);
    for (int i = 0; i < 8; i++) {
        const roost_listing *tile = load_tile(31 + i / 4, 31 + i / 2 % 2);
        const float *m = tile->buildings[1 + i % 2].transform.m;
        for (int corner = 0; corner < 4; corner++) {
            float x = (i % 2 ? 10.0F : 14.0F) * (corner % 2 ? 1.0F : -1.0F);
            float y = corner < 2 ? 6 : -6;
            float below =
                m[11] - world_ground_height(&options, m[3] + m[0] * x + m[1] * y, m[7] + m[4] * x + m[5] * y);
            cr_expect(below > 0 && below < 7, "house %d is %g above the ground", i, below);
        }
        roost_free_listing(tile);
    }
}

typedef struct moment {
    roost_transform bones[16];
    roost_draw_pose draws[8];
} moment;

static moment pose_at(const roost_model *model, float time_ms)
{
    moment result = {0};
    cr_assert(model->bone_count <= 16 && model->draw_count <= 8);
    const roost_playback playback = {.time_ms = time_ms, .clock_ms = time_ms};
    const roost_pose_desc desc = {sizeof desc, &playback, .bones = result.bones, .draws = result.draws};
    cr_assert_eq(roost_model_pose(model, &desc), ROOST_OK);
    return result;
}

Test(world, wings_beat_flames_scroll_and_leaves_are_cut_out)
{
    scratch_generate(1, 1);
    const roost_model *roost = load_first("World/Storm/*/GryphonRoost*.m2");
    moment beats[2] = {pose_at(roost, 600), pose_at(roost, 1800)};
    double farthest = 0;
    for (uint32_t i = 0; i < roost->mesh->vertex_count; i++) {
        double at[2][3];
        model_skin_vertex(&roost->mesh->vertices[i], beats[0].bones, at[0]);
        model_skin_vertex(&roost->mesh->vertices[i], beats[1].bones, at[1]);
        farthest = fmax(farthest, at[0][2] - at[1][2]);
    }
    cr_expect_gt(farthest, 2);
    roost_model_release(roost);

    const roost_model *fire = load_first("World/Storm/*/Campfire*.m2");
    uint32_t flame = fire->draw_count - 1;
    cr_expect_eq(fire->draws[flame].blend, ROOST_BLEND_ALPHA);
    cr_expect_float_eq(pose_at(fire, 450).draws[flame].uv[0][5], 0.5, 0.01);
    cr_expect(fire->light_count == 1 && roost_model_emitters(fire)->particle_count == 3);
    roost_model_release(fire);

    const roost_model *stone = load_first("World/Storm/*/WispStone*.m2");
    cr_expect_eq(roost_model_emitters(stone)->ribbon_count, 2);
    roost_model_release(stone);

    const roost_model *oak = load_first("World/Storm/*/Oak*.m2");
    uint32_t cut_out = 0;
    for (uint32_t i = 0; i < oak->draw_count; i++)
        cut_out += oak->draws[i].blend == ROOST_BLEND_ALPHA_KEY && oak->draws[i].flags & ROOST_DRAW_TWO_SIDED;
    cr_expect_eq(cut_out, 1);
    roost_model_release(oak);
}

/* How many of the files in `a` have the same bytes in `b`, as a share. */
static double likeness(void)
{
    glob_t files = find_files("a/World/*/*/*");
    size_t same = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        size_t sizes[2];
        char *first = test_read_file(files.gl_pathv[i], &sizes[0]);
        files.gl_pathv[i][strlen(scratch.path) + 1] = 'b';
        char *second = test_read_file(files.gl_pathv[i], &sizes[1]);
        same += sizes[0] == sizes[1] && memcmp(first, second, sizes[0]) == 0;
        free(first);
        free(second);
    }
    double share = (double)same / (double)files.gl_pathc;
    globfree(&files);
    return share;
}

Test(world, the_seed_alone_decides_the_bytes)
{
    char error[256];
    world_options options = {.seed = 9, .cols = 1, .rows = 1};
    cr_assert(world_generate(temp_dir_path(&scratch, "a").text, &options, error, sizeof error));
    cr_assert(world_generate(temp_dir_path(&scratch, "b").text, &options, error, sizeof error));
    cr_expect_eq(likeness(), 1);
    options.seed++;
    cr_assert(world_generate(temp_dir_path(&scratch, "b").text, &options, error, sizeof error));
    cr_expect_lt(likeness(), 0.5);
}

static double megabytes_of(const char *pattern)
{
    glob_t files = find_files(pattern);
    double sum = megabytes(&files);
    globfree(&files);
    return sum;
}

/* One world serves every check, since making it is most of the time. */
Test(world, at_real_weight_a_tile_adds_what_a_real_one_does_and_uses_all_of_it)
{
    char error[256];
    const world_options options = {.seed = 1, .cols = 2, .rows = 1, .weight = WORLD_REAL};
    cr_assert(world_generate(scratch.path, &options, error, sizeof error), "%s", error);
    cr_expect_float_eq(megabytes_of("World/Maps/storm/*.adt") / 2, 3.1, 0.3);
    cr_expect_float_eq(megabytes_of("World/wmo/Storm/Tile_*/*.wmo") / 2, 1.9, 0.3);
    /* The models of its region bring a tile the rest of its 12 MB. */
    const char *own = "{World,World/wmo,Tileset}/Storm/Tile_*/*.blp";
    cr_expect_float_eq(megabytes_of(own) / 2, 11, 3);

    command_result run = succeeded(run_storm("--content", "all", "--tile", "31,32", "--tile", "32,32"));
    cr_expect_eq(json_number(run.json, "runs.0.requests.complete"), 2);
    cr_expect_eq(json_number(run.json, "runs.0.placements.missing"), 1);
    cr_expect_eq(json_number(run.json, "runs.0.placements.failed"), 0);
    const cJSON *message;
    cJSON_ArrayForEach(message, json_at(run.json, "runs.0.messages"))
        cr_expect_not_null(strstr(message->valuestring, "/lost"), "%s", message->valuestring);

    glob_t textures = find_files(own);
    const cJSON *reads = json_at(run.json, "runs.0.reads.by_file");
    double small_bytes = 0;
    for (size_t i = 0; i < textures.gl_pathc; i++) {
        const char *file = textures.gl_pathv[i];
        cr_expect_not_null(cJSON_GetObjectItem(reads, file + strlen(scratch.path) + 1), "%s is unused", file);
        const roost_texture *texture = NULL;
        cr_assert_eq(roost_load_texture(file, &without_warnings, &texture, NULL), ROOST_OK);
        cr_expect_eq(texture->levels[texture->level_count - 1].width, 1);
        for (uint32_t k = 0; k < texture->level_count; k++)
            small_bytes += texture->levels[k].width <= 64 ? (double)texture->levels[k].size : 0;
        roost_free_texture(texture);
    }
    cr_expect_float_eq(small_bytes / 1e6 / megabytes(&textures), 0.018, 0.007);
    globfree(&textures);
    command_free(&run);
}

Test(world, options_past_their_limits_are_refused)
{
    const world_options wrong[] = {
        {.cols = WORLD_MAX_SIDE + 1}, {.rows = WORLD_MAX_SIDE + 1}, {.scale = WORLD_MAX_SCALE + 1}};
    char error[256] = "";
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        cr_expect_not(world_generate(scratch.path, &wrong[i], error, sizeof error));
        cr_expect_not_null(strstr(error, "at most 64 x 64"), "%s", error);
    }
}
