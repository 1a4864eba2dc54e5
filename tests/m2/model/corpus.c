/* Real models against the answers of an independent reader. */
#include "support/corpus.h"
#include "support/model_check.h"
#include "support/test_context.h"

#include <roost/character.h>
#include <roost/m2/model_build.h>

#include <cJSON.h>
#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

TestSuite(model_corpus, .timeout = 240);

/* Reads a file whose last name may differ in case. */
static roost_code read_file(void *user, const char *path, rst_bytes *file)
{
    char full[2048];
    const char *name = strrchr(path, '/') + 1;
    int length = snprintf(full, sizeof full, "%s/%.*s", corpus_or_skip(), (int)(name - path), path);
    DIR *folder = opendir(full);
    cr_assert_not_null(folder, "%s", full);
    const struct dirent *entry;
    while ((entry = readdir(folder)) && strcasecmp(entry->d_name, name) != 0)
        continue;
    if (entry)
        (void)snprintf(full + length, sizeof full - (size_t)length, "%s", entry->d_name);
    closedir(folder);
    FILE *stream = entry ? fopen(full, "rb") : NULL;
    if (!stream)
        return ROOST_NOT_FOUND;
    const rst_context *context = user;
    cr_assert_eq(fseek(stream, 0, SEEK_END), 0);
    file->size = (size_t)ftell(stream);
    file->data = context->alloc(context->user, file->size);
    rewind(stream);
    cr_assert_eq(fread(file->data, 1, file->size, stream), file->size);
    (void)fclose(stream);
    return ROOST_OK;
}

static roost_code load(test_context *test, const char *path, roost_up_axis up_axis, roost_model **model)
{
    rst_bytes file;
    cr_assert_eq(read_file(&test->context, path, &file), ROOST_OK, "%s", path);
    rst_fetcher fetcher = {&test->context, read_file};
    roost_mesh *mesh;
    roost_code code =
        rst_model_build(&test->context, path, file, &fetcher,
                        &(rst_model_options){.up_axis = up_axis, .keep_mesh = true}, model, &mesh);
    if (code != ROOST_OK)
        return code;
    rst_model_want_all_anim_files(*model);
    return rst_model_load_anim_files(&test->context, *model, &fetcher);
}

static double number(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static double element(const cJSON *object, const char *key, int index)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(cJSON_GetObjectItem(object, key), index));
}

static double surface_area(const roost_mesh *mesh)
{
    double area = 0;
    for (uint32_t i = 0; mesh && i < mesh->index_count; i += 3) {
        double sides[2][3];
        for (uint32_t side = 0; side < 2; side++)
            for (size_t axis = 0; axis < 3; axis++)
                sides[side][axis] = mesh->vertices[mesh->indices[i + 1 + side]].position[axis] -
                                    mesh->vertices[mesh->indices[i]].position[axis];
        double squares = 0;
        for (size_t axis = 0; axis < 3; axis++)
            squares +=
                pow(sides[0][axis] * sides[1][(axis + 1) % 3] - sides[1][axis] * sides[0][(axis + 1) % 3], 2);
        area += sqrt(squares) / 2;
    }
    return area;
}

static void pose_at(const roost_model *model, uint32_t sequence, double time_ms, roost_transform *bones)
{
    roost_playback playback = {.sequence = sequence, .time_ms = (float)time_ms, .clock_ms = time_ms};
    roost_pose_desc desc = {.size = sizeof desc, .playback = &playback, .bones = bones};
    cr_assert_eq(roost_model_pose(model, &desc), ROOST_OK, "%s: sequence %u", model->path, sequence);
}

static void expect_pose(const roost_model *model, roost_up_axis up_axis, const cJSON *expected)
{
    static roost_transform bones[ROOST_MAX_BONES];
    pose_at(model, (uint32_t)number(expected, "sequence"), number(expected, "time_ms"), bones);
    double low[3] = {INFINITY, INFINITY, INFINITY};
    double high[3] = {-INFINITY, -INFINITY, -INFINITY};
    double mean[3] = {0};
    const roost_mesh *mesh = model->mesh;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        double at[3];
        model_skin_vertex(&mesh->vertices[mesh->indices[i]], bones, at);
        const double turned_back[3] = {at[0], -at[2], at[1]};
        const double *position = up_axis == ROOST_UP_Y ? turned_back : at;
        for (size_t axis = 0; axis < 3; axis++) {
            low[axis] = fmin(low[axis], position[axis]);
            high[axis] = fmax(high[axis], position[axis]);
            mean[axis] += position[axis] / mesh->index_count;
        }
    }
    double tolerance = 0.005 * hypot(hypot(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);
    for (int axis = 0; axis < 3; axis++) {
        double error = fmax(fabs(low[axis] - element(expected, "min", axis)),
                            fabs(high[axis] - element(expected, "max", axis)));
        error = fmax(error, fabs(mean[axis] - element(expected, "mean", axis)));
        cr_expect_leq(error, tolerance, "%s: sequence %g is off by %g", model->path,
                      number(expected, "sequence"), error);
    }
}

/* A model whose vertices move must report an animated surface, or it would be placed as static. */
static void expect_motion(test_context *test, const roost_model *model)
{
    static roost_transform bones[2][ROOST_MAX_BONES];
    rst_motion motion = rst_model_motion(&test->context, model);
    if (motion.surface_count || !model->mesh || motion.sequence == ROOST_NONE)
        return;
    pose_at(model, motion.sequence, 0, bones[0]);
    pose_at(model, motion.sequence, motion.length_ms * 0.37, bones[1]);
    double farthest = 0;
    for (uint32_t i = 0; i < model->mesh->index_count; i++) {
        double at[2][3];
        for (size_t pose = 0; pose < 2; pose++)
            model_skin_vertex(&model->mesh->vertices[model->mesh->indices[i]], bones[pose], at[pose]);
        farthest =
            fmax(farthest, hypot(hypot(at[0][0] - at[1][0], at[0][1] - at[1][1]), at[0][2] - at[1][2]));
    }
    cr_expect_lt(farthest, 0.01, "%s moves by %g, yet counts as still", model->path, farthest);
}

static void expect_model(const cJSON *expected, roost_up_axis up_axis)
{
    const char *path = cJSON_GetStringValue(cJSON_GetObjectItem(expected, "file"));
    test_context test;
    test_context_init(&test);
    roost_model *model;
    cr_assert_eq(load(&test, path, up_axis, &model), ROOST_OK, "%s", test.error.message);
    const struct {
        const char *key;
        uint32_t value;
    } counts[] = {
        {"version", model->version},          {"vertices", model->vertex_count},
        {"triangles", model->triangle_count}, {"submeshes", model->submesh_count},
        {"batches", model->draw_count},       {"bones", model->bone_count},
        {"sequences", model->sequence_count}, {"textures", model->texture_count},
    };
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        cr_expect_eq(counts[i].value, number(expected, counts[i].key), "%s: %s", path, counts[i].key);
    double area = number(expected, "surface_area");
    cr_expect_leq(fabs(surface_area(model->mesh) - area), area * 0.001, "%s: area", path);
    const cJSON *pose;
    cJSON_ArrayForEach(pose, cJSON_GetObjectItem(expected, "poses"))
    {
        expect_pose(model, up_axis, pose);
    }
    const char *fault = model_check(model, model->mesh);
    cr_expect_null(fault, "%s: %s", path, fault);
    expect_motion(&test, model);
    /* The headers of these two edited files put the collision mesh among rotation keys. */
    bool has_bad_collision = strstr(path, "Crab/Crab.m2") || strstr(path, "Stag/Stag.m2");
    cr_expect_eq(test_context_warned(&test, "collision mesh"), has_bad_collision, "%s", path);
    for (size_t i = has_bad_collision; i < test.warning_count; i++)
        cr_expect_eq(test.warnings[i].code, ROOST_NOT_FOUND, "%s", test.warnings[i].message);
    roost_model_release(model);
    cr_expect_eq(test.live_blocks, 0);
}

Test(model_corpus, every_model_matches_with_either_axis_up)
{
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/expected.jsonl", corpus_or_skip());
    FILE *answers = fopen(path, "r");
    cr_assert_not_null(answers);
    size_t models = 0;
    char line[8192];
    while (fgets(line, sizeof line, answers)) {
        cJSON *expected = cJSON_Parse(line);
        if (strcmp(cJSON_GetStringValue(cJSON_GetObjectItem(expected, "kind")), "model") == 0) {
            expect_model(expected, ROOST_UP_Z);
            expect_model(expected, ROOST_UP_Y);
            models++;
        }
        cJSON_Delete(expected);
    }
    (void)fclose(answers);
    cr_assert_gt(models, 100);
}

Test(model_corpus, a_converted_classic_alias_plays_its_own_keys)
{
    test_context test;
    test_context_init(&test);
    roost_model *crab;
    cr_assert_eq(load(&test, "classic/Creature/Crab/Crab.m2", ROOST_UP_Z, &crab), ROOST_OK);
    cr_expect_neq(crab->sequences[12].length_ms, crab->sequences[0].length_ms);
    static roost_transform bones[2][ROOST_MAX_BONES];
    pose_at(crab, 0, 300, bones[0]);
    pose_at(crab, 12, 300, bones[1]);
    cr_expect_arr_neq(bones[0], bones[1], crab->bone_count * sizeof **bones);
    roost_model_release(crab);
}

Test(model_corpus, a_chest_and_a_wagon_stand_instead_of_opening)
{
    const char *const paths[] = {"later/treasurechest01.m2", "later/g_bombwagon.m2"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        test_context test;
        test_context_init(&test);
        roost_model *model;
        cr_assert_eq(load(&test, paths[i], ROOST_UP_Z, &model), ROOST_OK);
        cr_expect_eq(model->sequences[roost_model_default_sequence(model)].animation_id,
                     ROOST_ANIMATION_STAND, "%s", paths[i]);
        roost_model_release(model);
    }
}

static bool descends_from(const roost_model *model, uint32_t bone, uint32_t ancestor)
{
    while (bone != ROOST_NONE && bone != ancestor)
        bone = model->bones[bone].parent;
    return bone == ancestor;
}

static float distance_between_pivots(const roost_model *model, const roost_transform *bones, uint32_t a,
                                     uint32_t b)
{
    float squares = 0;
    for (size_t row = 0; row < 3; row++) {
        float gap = bones[a].m[4 * row + 3] - bones[b].m[4 * row + 3];
        for (size_t i = 0; i < 3; i++)
            gap += bones[a].m[4 * row + i] * model->bones[a].pivot[i] -
                   bones[b].m[4 * row + i] * model->bones[b].pivot[i];
        squares += gap * gap;
    }
    return sqrtf(squares);
}

Test(model_corpus, the_goblin_attacks_above_the_waist_while_its_legs_run)
{
    test_context test;
    test_context_init(&test);
    roost_model *goblin;
    cr_assert_eq(load(&test, "wotlk/GoblinMale.M2", ROOST_UP_Z, &goblin), ROOST_OK);
    uint32_t spine = roost_model_find_key_bone(goblin, ROOST_KEY_BONE_SPINE);
    uint32_t waist = roost_model_find_key_bone(goblin, ROOST_KEY_BONE_WAIST);
    roost_playback run = {0};
    roost_playback_play(&run, goblin, ROOST_ANIMATION_RUN);
    roost_animation_layer arms;
    roost_animation_layer_init(&arms, ROOST_KEY_BONE_SPINE, 1);
    uint32_t attack = roost_animation_layer_play(&arms, goblin, ROOST_ANIMATION_ATTACK_ONE_HANDED, false);
    cr_assert_eq(goblin->sequences[attack].animation_id, ROOST_ANIMATION_ATTACK_ONE_HANDED);

    static roost_transform both[ROOST_MAX_BONES];
    static roost_transform running[ROOST_MAX_BONES];
    static roost_transform attacking[ROOST_MAX_BONES];
    uint32_t leg_bones = 0;
    float farthest_from_running = 0;
    for (int step = 0; step < 4; step++) {
        roost_playback_advance(&run, goblin, 200);
        roost_animation_layer_advance(&arms, goblin, 200);
        roost_pose_desc desc = {
            .size = sizeof desc, .playback = &run, .bones = both, .layers = &arms, .layer_count = 1};
        cr_assert_eq(roost_model_pose(goblin, &desc), ROOST_OK);
        roost_model_pose(goblin, &(roost_pose_desc){.size = sizeof desc, .playback = &run, .bones = running});
        pose_at(goblin, attack, arms.playback.time_ms, attacking);
        for (uint32_t i = 0; i < goblin->bone_count; i++) {
            leg_bones += descends_from(goblin, i, waist);
            if (!descends_from(goblin, i, spine)) {
                for (size_t k = 0; k < 12; k++)
                    cr_assert(both[i].m[k] == running[i].m[k], "bone %u", i);
                continue;
            }
            /* The run carries the spine, so the attack shows in the distances from it. */
            float reach = distance_between_pivots(goblin, both, i, spine);
            cr_assert_float_eq(reach, distance_between_pivots(goblin, attacking, i, spine), 1e-3, "bone %u",
                               i);
            farthest_from_running = fmaxf(farthest_from_running,
                                          fabsf(reach - distance_between_pivots(goblin, running, i, spine)));
        }
    }
    cr_expect_geq(leg_bones, 4 * 8);
    cr_expect_gt(farthest_from_running, 0.2F);
    roost_model_release(goblin);
}

Test(model_corpus, the_goblin_shows_one_body_one_hair_style_and_a_whole_face)
{
    test_context test;
    test_context_init(&test);
    roost_model *goblin;
    cr_assert_eq(load(&test, "wotlk/GoblinMale.M2", ROOST_UP_Z, &goblin), ROOST_OK);
    roost_geosets geosets;
    roost_model_default_geosets(goblin, &geosets);
    for (uint32_t i = 0; i < goblin->submesh_count; i++) {
        uint32_t id = goblin->submeshes[i].geoset;
        bool is_bare =
            id == 0 || id == 2 || id == 102 || id == 202 || id == 302 || (id > 400 && id % 100 == 1);
        cr_expect_eq(roost_geosets_show(&geosets, id), is_bare, "geoset %u", id);
    }
    roost_model_release(goblin);
}

/* These models carry a table with the animation that plays for each id, which Roost does not read. Where
 * it says to stand, later clients often know something closer. */
Test(model_corpus, stand_ins_agree_with_the_tables_of_old_models)
{
    const char *const paths[] = {"tbc/FrogGenuine.m2", "classic/Creature/Crab/Crab.m2",
                                 "classic/Creature/Stag/Stag.m2", "classic/Creature/Banshee2/Banshee2.m2",
                                 "classic/Creature/rat2/Rat2.m2"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        test_context test;
        test_context_init(&test);
        roost_model *model;
        rst_bytes file;
        cr_assert_eq(load(&test, paths[i], ROOST_UP_Z, &model), ROOST_OK);
        cr_assert_eq(read_file(&test.context, paths[i], &file), ROOST_OK);
        uint32_t table;
        memcpy(&table, (const uint8_t *)file.data + 0x30, sizeof table);
        for (uint32_t id = 0; id <= ROOST_ANIMATION_CLOSED; id++) {
            uint16_t stored;
            memcpy(&stored, (const uint8_t *)file.data + table + (size_t)4 * id, sizeof stored);
            uint32_t played =
                model->sequences[roost_playback_play(&(roost_playback){0}, model, id)].animation_id;
            cr_expect(played == stored || stored == ROOST_ANIMATION_STAND, "%s: %u plays %u, not %u",
                      paths[i], id, played, stored);
        }
        test.context.free(test.context.user, file.data);
        roost_model_release(model);
    }
}

Test(model_corpus, bad_models_name_their_causes)
{
    test_context test;
    test_context_init(&test);
    roost_model *model;
    cr_assert_eq(load(&test, "bad/FooSmoke.m2", ROOST_UP_Z, &model), ROOST_UNSUPPORTED);
    cr_expect_not_null(strstr(test.error.message, "FooSmoke.m2: version: 0 "), "%s", test.error.message);
    cr_assert_eq(load(&test, "bad/axe_1h_axe_a_01.m2", ROOST_UP_Z, &model), ROOST_INCOMPLETE);
    cr_expect_not_null(strstr(test.error.message, "axe_1h_axe_a_0100.skin is missing"), "%s",
                       test.error.message);
    cr_expect_eq(test.live_blocks, 0);
}
