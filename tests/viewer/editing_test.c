/* Editing and --watch, driven through --script. */
#include "stage.h"

#include <generate/building.h>

#include <criterion/criterion.h>
#include <string.h>

#define CLICK "press\nrelease\n"
#define AT_MIDDLE "point 160,124\n"
#define UNDO "key ctrl+z\n"

static void lay_out(void)
{
    stage_set_up();
    stage_save_model("red.m2", stage_panel("red.blp"));
    gen_model animated = stage_panel("green.blp");
    animated.bones.items =
        &(gen_bone){.translation = GEN_LINEAR({.time = 0}, {.time = 500, .value = {0, 0, 1}})};
    stage_save_model("green.m2", animated);
    const gen_quad floor = gen_quad_at((float[]){-4, -4, 0}, (float[]){8, 0, 0}, (float[]){0, 8, 0});
    gen_group room = {.quads = {&floor, 1}, .doodads = GEN_ITEMS(uint16_t, 0), .flags = GEN_EXTERIOR};
    const gen_whole_building house = {
        .furnishing.doodads =
            GEN_ITEMS(gen_doodad, {.path = "red.m2", .position = {0, 0, 1}, .scale = 0.25F}),
        .materials = GEN_ITEMS(gen_wall_material, {.textures = {"blue.blp"}}),
        .groups = {&room, 1}};
    cr_assert(gen_save_building(stage_dir.path, "house.wmo", &house));
    stage_save_tile((gen_tile){
        .doodads = GEN_ITEMS(gen_placement, {.path = "red.m2", .id = 1, .position = AT(0, 0, 0)},
                             {.path = "red.m2", .id = 2, .position = AT(0, 2, 0)},
                             {.path = "green.m2", .id = 3, .position = AT(-2, 0, 0)}),
        .buildings = GEN_ITEMS(
            gen_placement, {.path = "house.wmo", .id = 4, .position = AT(0, -2, 0), .reach = {4, 4, 2}})});
}

TestSuite(editing, .init = lay_out, .fini = stage_tear_down, .timeout = 240);

static bool is_red(pixel p)
{
    return p.r > 150 && p.g < 20 && p.b < 20;
}

static bool is_green(pixel p)
{
    return p.r < 20 && p.g > 150 && p.b < 20;
}

static bool is_blue(pixel p)
{
    return p.r < 20 && p.g < 20 && p.b > 100;
}

static bool is_outline(pixel p)
{
    return p.r > 240 && p.g > 240 && p.b < 20;
}

static const region whole = {0, 0, WIDTH, HEIGHT};

static void expect_all_changes(const picture *image)
{
    cr_expect(!is_red(stage_pixel(image, 0, 0)) && is_red(stage_pixel(image, 2, 0)), "dragged");
    cr_expect(is_red(stage_pixel(image, 2, 0.48)) && !is_red(stage_pixel(image, 1.65, 0.35)), "turned");
    cr_expect(is_red(stage_pixel(image, 3, 0)), "copied");
    cr_expect(!is_red(stage_pixel(image, 0, 2)), "deleted");
    cr_expect(!is_green(stage_pixel(image, -2, 0)) && is_green(stage_pixel(image, -2, 1)), "an instance");
    cr_expect(!is_blue(stage_pixel(image, 0.3, -2)) && is_blue(stage_pixel(image, 2.3, -2)), "a building");
    cr_expect(!is_red(stage_pixel(image, 0, -2)) && is_red(stage_pixel(image, 2, -2)), "its doodad");
}

Test(editing, objects_are_dragged_turned_copied_and_deleted_and_all_is_undone_and_redone)
{
    /* clang-format off */
    viewer_run run = stage_script(STAGE,
        "screenshot start.png\n"
        AT_MIDDLE CLICK "screenshot selected.png\n"
        "press\npoint 200,124\nframe\npoint 252,124\nrelease\n"
        "key q\nkey q\nkey q\nreport\nkey ctrl+d\nsettle\n"
        "point 160,32\n" CLICK "key delete\nsettle\n"
        "point 68,124\n" CLICK "press\npoint 68,78\nrelease\nsettle\n"
        "point 160,216\n" CLICK "press\npoint 252,216\nrelease\nsettle\nkey escape\n"
        "point 266,216\n" CLICK "report\nkey escape\nscreenshot edited.png\n"
        UNDO UNDO UNDO UNDO UNDO UNDO UNDO UNDO UNDO "settle\nkey escape\nscreenshot undone.png\n"
        "key ctrl+y\nkey ctrl+y\nkey ctrl+y\nkey ctrl+y\nkey ctrl+y\nkey ctrl+y\nkey ctrl+y\nkey ctrl+shift+z\n"
        "settle\nkey escape\nscreenshot redone.png\n"
        "key m\nsettle\nscreenshot other_mode.png\n");
    /* clang-format on */
    cr_expect_not_null(strstr(run.output, "selected red.m2, id 1, at -100.0,-120.0,0.0, heading 45"), "%s",
                       run.output);
    cr_expect_not_null(strstr(run.output, "selected house.wmo, id 4, "), "%s", run.output);
    picture start = read_screenshot("start.png"), image = read_screenshot("selected.png");
    cr_expect(share_where(&start, whole, is_outline) == 0 && share_where(&image, whole, is_outline) > 0);
    picture edited = read_screenshot("edited.png");
    expect_all_changes(&edited);
    image = read_screenshot("undone.png");
    cr_expect_eq(share_changed(&start, &image, whole), 0);
    image = read_screenshot("redone.png");
    cr_expect_eq(share_changed(&edited, &image, whole), 0);
    image = read_screenshot("other_mode.png");
    cr_expect_eq(share_changed(&edited, &image, whole), 0);
}

/* Each report tells the shell that the viewer is ready for the next save. */
static void watch_saves(const char *flags, const char *first_save, const char *second_save)
{
    viewer_run run = viewer_shell(&stage_dir,
                                  "mkfifo commands; \"$VIEW\" --watch %s --size %dx%d --script commands | ("
                                  "step() { echo report >&3; read -r _ && eval \"$1\" && "
                                  "printf 'await-reload\\nscreenshot %%s\\n' \"$2\" >&3; }; "
                                  "exec 3<>commands; step '%s' first.png && step '%s' second.png && "
                                  "echo report >&3 && read -r _)",
                                  flags, WIDTH, HEIGHT, first_save, second_save);
    cr_assert_eq(run.status, 0, "%s", run.output);
}

Test(editing, watch_shows_a_saved_texture_and_model_on_a_map)
{
    watch_saves(STAGE, "cp blue.blp red.blp", "cp green.m2 new.m2 && mv new.m2 red.m2");
    picture first = read_screenshot("first.png"), second = read_screenshot("second.png");
    cr_expect(is_blue(stage_pixel(&first, 0, 0)) && is_green(stage_pixel(&second, 0, 0)));
}

Test(editing, watch_shows_them_for_a_lone_model_too)
{
    watch_saves("red.m2", "cp blue.blp red.blp", "cp green.m2 red.m2");
    picture first = read_screenshot("first.png"), second = read_screenshot("second.png");
    cr_expect(is_blue(stage_pixel(&first, 0, 0)) && is_green(stage_pixel(&second, 0, 0)));
}

Test(editing, a_wrong_script_is_named_with_its_line)
{
    viewer_run run = viewer_shell(&stage_dir, "printf '# fine\\npoint 3\\n' | \"$VIEW\" red.m2 --script -");
    cr_expect(run.status == 1 && strstr(run.output, "-:2: point 3: it needs X,Y"), "%s", run.output);
}
