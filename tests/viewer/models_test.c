/* Late shaders, effects, lights and characters. */
#include "stage.h"

#include <criterion/criterion.h>
#include <generate/character.h>

#define UNLIT_TWO_SIDED_WITHOUT_DEPTH 0x15

TestSuite(models, .init = stage_set_up, .fini = stage_tear_down, .timeout = 240);

static void save_shaded(const char *path, uint16_t shader)
{
    gen_model panel = stage_panel(NULL);
    panel.textures.items = (gen_texture[]){{.path = "base.blp"}, {.path = "sheen.blp"}};
    panel.textures.count = 2;
    panel.batches.items =
        &(gen_batch){.texture_count = 2, .textures = {{.texture = 0}, {.texture = 1}}, .shader = shader};
    panel.batches.count = 1;
    stage_save_model(path, panel);
}

static gen_model blended_panel(const char *texture, const gen_material *material)
{
    gen_model panel = stage_panel(texture);
    panel.materials.items = material;
    return panel;
}

Test(models, late_shaders_and_the_lights_of_models_give_their_colours)
{
    stage_save_texture("base.blp", 100, 100, 100, 128);
    stage_save_texture("sheen.blp", 0, 200, 0, 128);
    save_shaded("masked_2x.m2", 0x8000);
    save_shaded("added.m2", 0x8001);
    save_shaded("masked.m2", 0x8002);
    stage_save_model("grey.m2", stage_panel("grey.blp"));
    stage_save_model("shade.m2", blended_panel("base.blp", &(gen_material){.blend = 6}));
    stage_save_model("lit.m2", blended_panel("base.blp", &(gen_material){0}));
    stage_save_model("lamp.m2",
                     (gen_model){.lights = GEN_ITEMS(gen_light, {.type = 1,
                                                                 .ambient_intensity = GEN_CONSTANT(0),
                                                                 .diffuse_color = GEN_CONSTANT(1, 0, 0),
                                                                 .diffuse_intensity = GEN_CONSTANT(1),
                                                                 .attenuation_start = GEN_CONSTANT(9),
                                                                 .attenuation_end = GEN_CONSTANT(12),
                                                                 .on = GEN_CONSTANT(1)})});
    stage_save_tile((gen_tile){
        .doodads = GEN_ITEMS(gen_placement, {.path = "masked_2x.m2", .id = 1, .position = AT(-1, 1, 0)},
                             {.path = "added.m2", .id = 2, .position = AT(0, 1, 0)},
                             {.path = "masked.m2", .id = 3, .position = AT(1, 1, 0)},
                             {.path = "grey.m2", .id = 4, .position = AT(0, 0, 0)},
                             {.path = "shade.m2", .id = 5, .position = AT(0, 0, 1)},
                             {.path = "lit.m2", .id = 6, .position = AT(-1, -1, 0)},
                             {.path = "lit.m2", .id = 7, .position = AT(1, -1, 0)},
                             {.path = "lamp.m2", .id = 8, .position = AT(1, -1, 5.66F)})});
    picture image = viewer_screenshot(&stage_dir, STAGE);
    expect_color(stage_pixel(&image, -1, 1), 50, 128, 50);
    expect_color(stage_pixel(&image, 0, 1), 100, 200, 100);
    expect_color(stage_pixel(&image, 1, 1), 100, 150, 100);
    expect_color(stage_pixel(&image, 0, 0), 78, 78, 78); /* from mid grey */
    pixel by_day = stage_pixel(&image, -1, -1);
    expect_color(stage_pixel(&image, 1, -1), by_day.r + 71, by_day.g, by_day.b); /* met at 45 degrees */
}

/* Solid green particles that stand still, two yards above the model's origin. */
static void save_emitting(const char *path, gen_model model, int16_t priority)
{
    model.textures.items = (gen_texture[]){{.path = "glass.blp"}, {.path = "green.blp"}};
    model.textures.count = 2;
    model.particles.items = &(gen_particles){.flags = 0x1,
                                             .texture = 1,
                                             .position = {0, 0, 2},
                                             .blend = 2,
                                             .priority = priority,
                                             .lifespan = GEN_CONSTANT(1),
                                             .rate = GEN_CONSTANT(5),
                                             .size = GEN_CURVE({.value = {3, 3}})};
    model.particles.count = 1;
    stage_save_model(path, model);
}

/* It swings 10 yards north and south twice in its lifespan, so it covers them whatever its phase. */
static void save_ribbon(const char *path)
{
    stage_save_model(
        path, (gen_model){.texture = "red.blp",
                          .global_sequences = GEN_ITEMS(uint32_t, 1000),
                          .materials = GEN_ITEMS(gen_material, {UNLIT_TWO_SIDED_WITHOUT_DEPTH, 2}),
                          .bones = GEN_ITEMS(
                              gen_bone,
                              {.translation = {.keys = GEN_KEYS({.value = {-5}}, {.time = 500, .value = {5}},
                                                                {.time = 1000, .value = {-5}}),
                                               .interpolation = 1,
                                               .global_sequence = GEN_REF(0)}}),
                          .ribbons = GEN_ITEMS(gen_ribbon, {.color = GEN_CONSTANT(1, 1, 1),
                                                            .alpha = GEN_CONSTANT(1),
                                                            .above = GEN_CONSTANT(2),
                                                            .below = GEN_CONSTANT(2),
                                                            .edges_per_second = 20,
                                                            .lifespan = 2})});
}

Test(models, effects_are_drawn_in_their_place_among_what_blends)
{
    stage_save_texture("glass.blp", 0, 0, 200, 128);
    gen_model glass = blended_panel("glass.blp", &(gen_material){UNLIT_TWO_SIDED_WITHOUT_DEPTH, 2});
    stage_save_model("glass.m2", glass);
    save_emitting("smoke.m2", (gen_model){.bones = GEN_ITEMS(gen_bone, {.flags = 0})}, 0);
    save_emitting("by_depth.m2", glass, 0);
    save_emitting("by_priority.m2", glass, -1);
    save_ribbon("trail.m2");
    stage_save_tile((gen_tile){
        .doodads = GEN_ITEMS(gen_placement, {.path = "glass.m2", .id = 1, .position = AT(0, 0, -6)},
                             {.path = "glass.m2", .id = 2, .position = AT(0, 0, 8)},
                             {.path = "smoke.m2", .id = 3, .position = AT(0, 0, 0)},
                             {.path = "by_depth.m2", .id = 4, .position = AT(-2, 1, 0)},
                             {.path = "by_priority.m2", .id = 5, .position = AT(-2, -1, 0)},
                             {.path = "trail.m2", .id = 6, .position = AT(2, 0, 0)},
                             {.path = "glass.m2", .id = 7, .position = AT(0, 2, -1)},
                             {.path = "smoke.m2", .id = 8, .position = AT(0, 2, 2)})});
    picture image = viewer_screenshot(&stage_dir, STAGE "--time-ms 2000");
    expect_color(stage_pixel(&image, 0, 0), 0, 100, 100); /* between two members of one batch */
    expect_color(stage_pixel(&image, 0, 2), 0, 200, 0);
    expect_color(stage_pixel(&image, -2, 1), 0, 200, 0);
    expect_color(stage_pixel(&image, -2, -1), 0, 100, 100);
    expect_color(stage_pixel(&image, 2, -0.25), 200, 0, 0);
    expect_color(stage_pixel(&image, 2, 0.25), 200, 0, 0);
    cr_expect_gt(stage_pixel(&image, 2.3, 0).b, 100, "beside the ribbon");
}

Test(models, a_character_changes_its_hair_and_attacks_with_its_legs_unchanged)
{
    const region head = {0, 0, WIDTH, 60}, chest = {0, 60, WIDTH, 120}, legs = {0, 160, WIDTH, HEIGHT};
    stage_save_model("hero.m2", gen_character_model(264));
    stage_script("hero.m2 --animation 5", "frame 100\nscreenshot running.png\n"
                                          "key h\nscreenshot hair.png\n"
                                          "key f\nframe 300\nscreenshot attacking.png\n");
    picture running = read_screenshot("running.png"), hair = read_screenshot("hair.png");
    picture attacking = read_screenshot("attacking.png");
    picture plain = viewer_screenshot(&stage_dir, "hero.m2 --animation 5 --geosets 3 --time-ms 400");
    cr_expect_gt(share_changed(&running, &hair, head), 0.002);
    cr_expect_eq(share_changed(&running, &hair, (region){0, 70, WIDTH, HEIGHT}), 0);
    cr_expect_gt(share_changed(&running, &plain, legs), 0.002);
    cr_expect_gt(share_changed(&plain, &attacking, chest), 0.002);
    cr_expect_eq(share_changed(&plain, &attacking, legs), 0);
}
