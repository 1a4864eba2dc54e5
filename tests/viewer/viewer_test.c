/* roost-view on one generated tile. It starts with the gryphon roost in the middle of the picture. */
#include "screenshot.h"

#include <generate/building.h>
#include <generate/world.h>
#include <roost/roost.h>

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TILE "--data world --map storm "
#define GRYPHON "world/World/Storm/Common/GryphonRoost60.m2 "
#define INN "world/World/wmo/Storm/Inn.wmo "
#define IN_THE_BEDROOM "--camera=-3,-2,2.5,45,-10 "

static const world_options one_tile = {.seed = 1, .cols = 1, .rows = 1};

static const region whole = {0, 0, WIDTH, HEIGHT};
static const region overhead = {0, 0, WIDTH, 15}, underfoot = {100, 215, 200, HEIGHT};
static const region treetops = {215, 78, WIDTH, 95}, roof = {172, 76, 205, 96},
                    raised_wing = {150, 75, 185, 100};
static const region gryphon = {90, 70, 190, 165}, nest = {105, 155, 160, 170}, campfire = {20, 140, 65, 180};

static temp_dir dir;
static char at_roost[256]; /* flags */

static void make_world(void)
{
    char error[256];
    float at[3];
    dir = temp_dir_create();
    cr_assert(world_generate(temp_dir_path(&dir, "world").text, &one_tile, error, sizeof error), "%s", error);
    world_roost_position(&one_tile, at);
    snprintf(at_roost, sizeof at_roost, TILE "--camera=%f,%f,%f,200,-9", at[0] + 17, at[1] + 9, at[2] + 8);
}

static void remove_world(void)
{
    temp_dir_remove(&dir);
}

TestSuite(viewer, .init = make_world, .fini = remove_world, .timeout = 240);

static bool is_green(pixel p)
{
    return p.g > p.r + 10 && p.g > p.b + 20;
}

/* Trees are green, pink or orange, as the seed has it. */
static bool is_leaves(pixel p)
{
    return is_green(p) || p.r > p.g + 20;
}

static bool is_white(pixel p)
{
    return p.r > 130 && abs(p.r - p.g) < 12 && abs(p.r - p.b) < 20;
}

static bool is_brown(pixel p)
{
    return p.r > p.g + 10 && p.g > p.b + 10 && p.r < 200;
}

static bool is_flame(pixel p)
{
    return p.r > 230 && p.b < 140;
}

static bool is_water(pixel p)
{
    return p.b > p.r + 25 && p.g > p.r + 15 && p.b < 200;
}

static bool is_roof(pixel p)
{
    return p.r > 100 && p.r > 3 * p.g / 2;
}

static bool is_magenta(pixel p)
{
    return p.r > 200 && p.b > 200 && p.g < 60;
}

#define expect_share(image, area, is_match, least)                                                           \
    cr_expect_geq(share_where(image, area, is_match), least, #area " " #is_match ": only %.3f",              \
                  share_where(image, area, is_match))

Test(viewer, draws_the_generated_world)
{
    picture image = viewer_screenshot(&dir, "%s", at_roost);
    expect_share(&image, overhead, is_sky, 0.99);
    expect_share(&image, treetops, is_leaves, 0.5);
    expect_share(&image, roof, is_roof, 0.5);
    expect_share(&image, underfoot, is_green, 0.99);
    expect_share(&image, gryphon, is_white, 0.03);
    expect_share(&image, nest, is_brown, 0.6);
    expect_share(&image, campfire, is_flame, 0.08);
}

Test(viewer, draws_a_lake_that_ripples)
{
    char over_lake[128]; /* there is one at the tile's north-west corner */
    snprintf(over_lake, sizeof over_lake, TILE "--camera=-25,-25,%f,0,-89",
             world_ground_height(&one_tile, -25, -25) + 25);
    picture before = viewer_screenshot(&dir, "%s", over_lake);
    picture after = viewer_screenshot(&dir, "%s --time-ms 700", over_lake);
    expect_share(&before, whole, is_water, 0.8);
    cr_expect_gt(share_changed(&before, &after, whole), 0.05);
}

/* Flags for a camera in the inn's own space, where its rooms run back from the door at x = 14. */
static test_path at_inn(float x, float y, float z, float heading, float pitch)
{
    const roost_listing *listing;
    cr_assert_eq(roost_load_listing(temp_dir_path(&dir, "world/World/Maps/storm/storm_32_32.adt").text, NULL,
                                    &listing, NULL),
                 ROOST_OK);
    test_path flags = {""};
    for (uint32_t i = 0; i < listing->building_count; i++) {
        const float *m = listing->buildings[i].transform.m;
        if (strstr(listing->building_paths[listing->buildings[i].path_index], "inn.wmo"))
            snprintf(flags.text, 256, TILE "--camera=%f,%f,%f,%f,%f", m[0] * x + m[1] * y + m[3],
                     m[4] * x + m[5] * y + m[7], z + m[11], heading + atan2f(m[4], m[0]) * 180 / M_PI, pitch);
    }
    roost_free_listing(listing);
    cr_assert(*flags.text);
    return flags;
}

Test(viewer, portals_hide_groups_and_doodads_without_changing_the_picture)
{
    const struct {
        test_path flags;
        bool sees_outside, hides_doodads;
    } views[] = {
        {at_inn(40, 0, 3, 180, 0), true, true},   /* facing the door */
        {at_inn(4, 0, 3, 0, 0), true, false},     /* out through it */
        {at_inn(-9, 3, 3, -20, -5), false, true}, /* from the last room */
    };
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        const char *flags = views[i].flags.text;
        drawn culled = viewer_counts(&dir, "%s", flags);
        picture with = last_screenshot();
        drawn all = viewer_counts(&dir, "%s --no-portals", flags);
        picture without = last_screenshot();
        cr_expect(culled.groups < all.groups && (culled.models < all.models) == views[i].hides_doodads,
                  "view %zu: %u of %u groups, %u of %u models", i, culled.groups, all.groups, culled.models,
                  all.models);
        cr_expect_eq(culled.chunks, views[i].sees_outside ? all.chunks : 0, "view %zu", i);
        cr_expect_eq(share_changed(&with, &without, whole), 0, "view %zu", i);
    }
}

Test(viewer, shows_one_building_and_a_map_that_is_one)
{
    picture outside = viewer_screenshot(&dir, INN);
    expect_share(&outside, whole, is_roof, 0.03);

    const gen_map map = {.building =
                             &(gen_placement){.path = "World\\wmo\\Storm\\Inn.wmo", .reach = {26, 26, 13}}};
    cr_assert(gen_save_and_free(temp_dir_path(&dir, "world").text, "World/Maps/inn/inn.wdt", gen_wdt(&map)));
    drawn alone = viewer_counts(&dir, INN IN_THE_BEDROOM);
    picture lone_room = last_screenshot();
    picture map_room = viewer_screenshot(&dir, "--data world --map inn " IN_THE_BEDROOM);
    cr_expect(alone.groups > 0 && alone.models > 0);
    cr_expect_lt(share_changed(&lone_room, &map_room, whole), 0.01);
    cr_expect_gt(viewer_counts(&dir, "--data world --map inn").groups, 0,
                 "it starts in sight of the building");
}

Test(viewer, lights_a_doodad_with_its_colour_only_indoors)
{
    const gen_quad floor = gen_quad_at((float[]){-8, -8, 0}, (float[]){16, 0, 0}, (float[]){0, 16, 0});
    gen_group room = {.quads = {&floor, 1}, .doodads = GEN_ITEMS(uint16_t, 0), .has_light = true};
    const gen_whole_building house = {
        .furnishing.doodads = GEN_ITEMS(
            gen_doodad, {.path = "World\\Storm\\Common\\GryphonRoost60.m2", .color = {255, 0, 255, 255}}),
        .materials = GEN_ITEMS(gen_wall_material, {.shader = 0}),
        .groups = {&room, 1}};
    for (int is_indoors = 0; is_indoors < 2; is_indoors++) {
        room.flags = is_indoors ? GEN_INTERIOR : GEN_EXTERIOR;
        cr_assert(gen_save_building(dir.path, "house.wmo", &house));
        picture image = viewer_screenshot(&dir, "--data world house.wmo --camera=10,0,4,180,0");
        double share = share_where(&image, whole, is_magenta);
        cr_expect(is_indoors ? share > 0.005 : share == 0, "indoors %d: %.4f", is_indoors, share);
    }
}

Test(viewer, draws_the_pool_in_a_building)
{
    const region middle = {140, 100, 180, 140};
    picture image = viewer_screenshot(&dir, INN "--camera=-11,0,4,0,-89");
    expect_share(&image, middle, is_water, 0.9);
}

Test(viewer, the_gryphon_and_the_fire_move_and_nothing_else_does)
{
    picture before = viewer_screenshot(&dir, "%s", at_roost);
    picture after = viewer_screenshot(&dir, "%s --time-ms 700", at_roost);
    /* A wing covers the roof behind it, which a change of light alone would not do. */
    cr_expect_gt(share_flipped(&before, &after, raised_wing, is_roof), 0.05);
    cr_expect_gt(share_changed(&before, &after, campfire), 0.03);
    cr_expect_eq(share_changed(&before, &after, (region){200, 0, WIDTH, HEIGHT}), 0);
}

Test(viewer, other_axes_winding_textures_and_mode_give_the_same_picture)
{
    picture usual = viewer_screenshot(&dir, "%s", at_roost);
    picture other =
        viewer_screenshot(&dir, "%s --up-axis y --winding cw --decode-dxt on --mode sync", at_roost);
    cr_expect_lt(share_changed(&usual, &other, whole), 0.01);
}

Test(viewer, detail_by_distance_is_on_unless_a_flag_or_file_says_otherwise)
{
    viewer_shell(
        &dir,
        "printf 'texture_streaming = off\\nvisibility_scale = 3\\n' >off.ini; echo 'workers = 1' >other.ini");
    drawn usual = viewer_counts(&dir, "%s --settings other.ini", at_roost);
    drawn by_file = viewer_counts(&dir, "%s --settings off.ini", at_roost);
    drawn by_flags = viewer_counts(&dir, "%s --texture-streaming off --visibility-scale 3", at_roost);
    cr_expect(usual.texture_kb < by_file.texture_kb && usual.models > by_file.models,
              "%u of %u KB, %u of %u models", usual.texture_kb, by_file.texture_kb, usual.models,
              by_file.models);
    cr_expect(by_flags.texture_kb == by_file.texture_kb && by_flags.models == by_file.models);
}

Test(viewer, detail_by_distance_leaves_what_is_near_unchanged)
{
    drawn streamed = viewer_counts(&dir, "%s", at_roost);
    picture with = last_screenshot();
    drawn all =
        viewer_counts(&dir, "%s --texture-streaming off --split-batches off --visibility-scale 0", at_roost);
    picture without = last_screenshot();
    cr_expect_eq(share_changed(&with, &without, (region){0, 110, WIDTH, HEIGHT}), 0);
    cr_expect_lt(streamed.texture_kb, all.texture_kb);
}

Test(viewer, names_the_placement_at_a_pixel)
{
    const char *command = "\"$VIEW\" %s --size 320x240 --screenshot shot.png --pick %s";
    viewer_run run = viewer_shell(&dir, command, at_roost, "132,162");
    cr_expect_not_null(strstr(run.output, "gryphonroost60.m2, id "), "%s", run.output);
    run = viewer_shell(&dir, command, at_roost, "160,235");
    cr_expect_not_null(strstr(run.output, "the ground of tile 32,32"), "%s", run.output);
    run = viewer_shell(&dir, command, at_inn(4, 0, 3, 90, 0).text, "160,10");
    cr_expect_not_null(strstr(run.output, "inn.wmo, id "), "%s", run.output);
    run = viewer_shell(&dir, command, at_roost, "310,2");
    cr_expect_not_null(strstr(run.output, "nothing"), "%s", run.output);
}

Test(viewer, outlines_a_missing_model)
{
    cr_assert_eq(viewer_shell(&dir, "rm " GRYPHON).status, 0);
    picture image = viewer_screenshot(&dir, "%s", at_roost);
    expect_share(&image, ((region){100, 150, 165, 200}), is_magenta, 0.03);
    cr_expect_lt(share_where(&image, nest, is_brown), 0.1);
}

Test(viewer, shows_one_model_with_its_textures_and_sequences)
{
    picture before = viewer_screenshot(&dir, GRYPHON);
    picture after = viewer_screenshot(&dir, GRYPHON "--time-ms 700");
    expect_share(&before, whole, is_brown, 0.03);
    cr_expect_gt(share_changed(&before, &after, whole), 0.01);
}

Test(viewer, measures_streaming_with_uploads)
{
    viewer_run run =
        viewer_shell(&dir, "\"$VIEW\" " TILE "--measure teleport --mode sync --frames 20 --size 64x48");
    cr_assert_eq(run.status, 0, "%s", run.output);
    cr_expect(strstr(run.output, "driver: ") && strstr(run.output, "\ncpu "), "%s", run.output);
    cr_expect_null(strstr(run.output, " 0.0 MB uploaded"), "%s", run.output);
}

Test(viewer, says_in_one_line_why_it_cannot_run)
{
    static const struct {
        const char *command, *words;
        int status;
    } cases[] = {
        {"env -u DISPLAY -u WAYLAND_DISPLAY -u SDL_VIDEODRIVER \"$VIEW\"", "no display", 1},
        {"SDL_VIDEODRIVER=dummy \"$VIEW\"", "no OpenGL 3.3", 1},
        {"\"$VIEW\" --data world --map nowhere --screenshot shot.png", "storm", 1},
        {"\"$VIEW\" --data world --screenshot shot.png", "--map", 2},
        {"\"$VIEW\" " TILE "--tile 3,4 --screenshot shot.png", "try 32,32", 1},
        {"\"$VIEW\" absent.m2 --screenshot shot.png", "absent.m2", 1},
        {"echo junk >junk.m2; \"$VIEW\" junk.m2 --screenshot shot.png", "junk.m2", 1},
        {"\"$VIEW\" " GRYPHON "--sequence 99 --screenshot shot.png", "--sequence", 1},
        {"\"$VIEW\" " GRYPHON "--size 8x8 --screenshot absent/shot.png", "absent/shot.png", 1},
        {"echo junk >junk.wmo; \"$VIEW\" junk.wmo --screenshot shot.png", "junk.wmo", 1},
        {"\"$VIEW\" --data world absent.wmo --screenshot shot.png", "absent.wmo", 1},
        {"\"$VIEW\" --size 0x0", "--size", 2},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        viewer_run run = viewer_shell(&dir, "%s", cases[i].command);
        const char *end = strchr(run.output, '\n');
        cr_expect(run.status == cases[i].status && strstr(run.output, cases[i].words) && end && !end[1],
                  "%s: status %d: %s", cases[i].command, run.status, run.output);
    }
}
