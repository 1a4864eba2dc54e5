/* Heights, rays and boxes, against a search of every triangle. */
#include "fixture.h"

#include "support/corpus.h"
#include "support/require.h"

#include <roost/load.h>

#include <ftw.h>
#include <stdio.h>
#include <strings.h>

TestSuite(world_search, .init = scene_set_up, .fini = scene_tear_down, .timeout = 240);

static roost_box ground_bounds(void)
{
    roost_box box = scene.tiles[0].terrain->bounds;
    for (size_t i = 0; i < (size_t)4 * 3; i++) {
        box.min[i % 3] = fminf(box.min[i % 3], scene.tiles[i / 3].terrain->bounds.min[i % 3]);
        box.max[i % 3] = fmaxf(box.max[i % 3], scene.tiles[i / 3].terrain->bounds.max[i % 3]);
    }
    return box;
}

static float hills(const void *user, double x, double y)
{
    (void)user;
    return (float)(20 * sin(x / 61) + 15 * cos(y / 37));
}

static void paint_holes(const void *user, gen_chunk *chunk)
{
    (void)user;
    chunk->holes = (uint16_t)(chunk->index % 5 ? 0 : chunk->index * 0x1235);
}

/* Turned, sheared, stretched, and as often as not mirrored. */
static roost_transform draw_transform(unsigned short seed[3], const roost_box *region)
{
    roost_transform transform;
    double size = nrand48(seed) % 50 ? 1 : 8;
    for (size_t row = 0; row < 3; row++) {
        for (size_t col = 0; col < 3; col++)
            transform.m[4 * row + col] = (float)(size * (4 * erand48(seed) - 2));
        transform.m[4 * row + 3] =
            (float)(region->min[row] + (region->max[row] - region->min[row]) * erand48(seed));
    }
    return transform;
}

enum {
    INNS = 60,
    ROCKS = 2500
};

/* Each tile lists two fifths of the placements, wherever they stand, and shares some with its neighbours. */
static void scatter(const roost_box *region)
{
    static roost_transform transforms[INNS + ROCKS];
    static roost_identity identities[INNS + ROCKS];
    unsigned short seed[3] = {7, 8, 9};
    for (uint32_t i = 0; i < INNS + ROCKS; i++) {
        transforms[i] = draw_transform(seed, region);
        if (i < INNS) {
            identities[i] = (roost_identity){.id = i, .origin = ROOST_ORIGIN_BUILDING};
            soup_add_building(&scene.soup, scene.inn, &transforms[i]);
        } else {
            identities[i] =
                (roost_identity){.id = i / 9, .doodad_index = i % 9, .origin = ROOST_ORIGIN_BUILDING_DOODAD};
            soup_add_model(&scene.soup, scene.rock, &transforms[i]);
        }
    }
    for (uint32_t tile = 0; tile < 4; tile++) {
        uint32_t inn = tile * INNS / 5;
        uint32_t rock = INNS + tile * ROCKS / 5;
        const rst_collider_set sets[] = {
            {scene.rock, NULL, transforms + rock, identities + rock, ROCKS / 5},
            {scene.grass, NULL, transforms, identities, 10},
            {NULL, scene.inn, transforms + inn, identities + inn, 2 * INNS / 5},
            {NULL, NULL, transforms, identities, 10},
            {scene.rock, NULL, transforms + rock + ROCKS / 5, identities + rock + ROCKS / 5, ROCKS / 5}};
        scene_place(tile, sets, GEN_COUNT(sets));
    }
}

static void search_generated_scene(uint32_t first_tile)
{
    for (uint32_t i = 0; i < 4; i++)
        scene_lay_ground(i, gen_adt(&(gen_tile){.col = first_tile + i % 2,
                                                .row = first_tile + i / 2,
                                                .ground = hills,
                                                .paint = paint_holes}));
    const roost_box region = ground_bounds();
    scatter(&region);
    soup_expect_world(&scene.soup, scene_world(), &region, 1500);
    cr_assert_gt(
        soup_expect_box(&scene.soup, scene.world, EVERYWHERE, ROOST_COLLIDER_BUILDING | ROOST_COLLIDER_MODEL),
        4 * ROCKS);
}

Test(world_search, a_scene_round_the_origin_agrees)
{
    search_generated_scene(31);
}

Test(world_search, a_clockwise_scene_with_y_up_at_the_edge_of_the_map_agrees)
{
    scene_reset(ROOST_UP_Y, ROOST_WINDING_CW);
    search_generated_scene(62);
}

Test(world_search, a_heap_of_rocks_agrees)
{
    static roost_transform transforms[400];
    static const roost_identity identities[GEN_COUNT(transforms)];
    const roost_box region = {{-8, -8, -8}, {8, 8, 8}};
    unsigned short seed[3] = {4, 5, 6};
    for (size_t i = 0; i < GEN_COUNT(transforms); i++) {
        transforms[i] = draw_transform(seed, &region);
        soup_add_model(&scene.soup, scene.rock, &transforms[i]);
    }
    scene_place(0, &(rst_collider_set){scene.rock, NULL, transforms, identities, GEN_COUNT(transforms)}, 1);
    soup_expect_world(&scene.soup, scene_world(), &region, 1500);
}

Test(world_search, a_box_that_only_touches_a_vertex_has_its_triangles)
{
    scene_lay_ground(0, gen_adt(&(gen_tile){.col = 63, .row = 0, .ground = hills}));
    const float *corners = (const float *)scene.soup.corners.data;
    for (size_t i = 0; i < 60; i++) {
        const float *at = corners + 3 * (i * 3203);
        roost_box box = {{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
        cr_assert_geq(soup_expect_box(&scene.soup, scene_world(), &box, ROOST_COLLIDER_SOLIDS), 2);
    }
}

/* The files of the real map, and what has been loaded from each. */
static struct real_file {
    char *path;
    const roost_model *model;
    const roost_building *building;
} real_files[1024];
static size_t real_count;
static gen_bytes group_bytes;

static int note_file(const char *path, const struct stat *status, int type)
{
    (void)status;
    REQUIRE(real_count < GEN_COUNT(real_files));
    if (type == FTW_F)
        real_files[real_count++].path = strdup(path);
    return 0;
}

static struct real_file *find_file(const char *ending)
{
    for (struct real_file *file = real_files; file < real_files + real_count; file++)
        if (strlen(file->path) > strlen(ending) &&
            !strcasecmp(file->path + strlen(file->path) - strlen(ending), ending))
            return file;
    return NULL;
}

static gen_bytes read_file(const struct real_file *file)
{
    gen_bytes bytes = {0};
    FILE *stream = fopen(file->path, "rb");
    REQUIRE(stream);
    char piece[65536];
    for (size_t size; (size = fread(piece, 1, sizeof piece, stream));)
        gen_append(&bytes, piece, size);
    (void)fclose(stream);
    return bytes;
}

static rst_bytes read_group(void *user, uint32_t index, const char *path)
{
    (void)user, (void)index;
    gen_bytes_free(&group_bytes);
    group_bytes = read_file(find_file(path));
    return (rst_bytes){group_bytes.data, group_bytes.size};
}

static rst_collider_set load_set(const rst_grouping *grouping, const rst_group *group)
{
    struct real_file *file = find_file(group->path);
    if (!file)
        return (rst_collider_set){0};
    if (group->is_building && !file->building) {
        gen_bytes root = read_file(file);
        REQUIRE(!test_build_building(
            &scene.test, group->path, (rst_bytes){root.data, root.size}, read_group, NULL,
            (rst_building_options){.keep_collision = true, .keep_meshes = true}, &file->building));
        gen_bytes_free(&root);
    } else if (!group->is_building && !file->model) {
        REQUIRE(!roost_load_model(file->path, NULL, &file->model, NULL));
    }
    return (rst_collider_set){file->model, file->building, grouping->transforms + group->first,
                              grouping->identities + group->first, group->count};
}

/* Returns how many placements were there already, as listed in `seen`. */
static uint32_t add_new_placements(const rst_collider_set *set, gen_bytes *seen)
{
    uint32_t shared_count = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        const uint64_t key[2] = {set->identities[i].id, ~(uint64_t)set->identities[i].origin};
        if (seen->size && memmem(seen->data, seen->size, key, sizeof key))
            shared_count++;
        else if (set->building)
            soup_add_building(&scene.soup, set->building, &set->transforms[i]);
        else
            soup_add_model(&scene.soup, set->model, &set->transforms[i]);
        gen_append(seen, key, sizeof key);
    }
    return shared_count;
}

Test(world_search, a_real_map_agrees)
{
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/shadowmoon", corpus_or_skip());
    cr_assert_eq(ftw(path, note_file, 8), 0);
    gen_bytes seen = {0};
    uint32_t shared_count = 0;
    for (uint32_t tile = 0; tile < 4; tile++) {
        (void)snprintf(path, sizeof path, "_%u_%u.adt", 31 + tile % 2, 28 + tile / 2);
        scene_lay_ground(tile, read_file(find_file(path)));
        const roost_listing *listing;
        rst_grouping *grouping;
        cr_assert_eq(roost_load_listing(find_file(path)->path, NULL, &listing, NULL), ROOST_OK);
        cr_assert_eq(
            rst_group_placements(&scene.test.context, path, listing, NULL, ROOST_UP_Z, true, &grouping),
            ROOST_OK);
        rst_collider_set *sets = calloc(grouping->group_count, sizeof *sets);
        for (uint32_t i = 0; i < grouping->group_count; i++) {
            sets[i] = load_set(grouping, &grouping->groups[i]);
            shared_count += add_new_placements(&sets[i], &seen);
        }
        scene_place(tile, sets, grouping->group_count);
        free(sets);
        scene.test.context.release(grouping);
        roost_free_listing(listing);
    }
    for (struct real_file *file = real_files; file < real_files + real_count; file++) {
        roost_model_release(file->model);
        roost_building_release(file->building);
    }
    gen_bytes_free(&seen);
    cr_assert_gt(shared_count, 10);
    const roost_box region = ground_bounds();
    soup_expect_world(&scene.soup, scene_world(), &region, 2000);
    soup_expect_box(&scene.soup, scene.world, EVERYWHERE, ROOST_COLLIDER_BUILDING | ROOST_COLLIDER_MODEL);
}
