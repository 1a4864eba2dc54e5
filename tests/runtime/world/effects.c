/* What changes for a host that asks for effects, and that nothing does for one that does not. */
#include "runtime/host/host.h"

#define TORCH "torch.m2"
#define SMOKE "smoke.m2"
#define GLOW "glow.m2"
#define PROTOTYPE 77

static void set_up(void)
{
    host_set_up();
    host.desc.content = ROOST_CONTENT_MODELS | ROOST_CONTENT_EFFECTS;
    gen_model torch = gen_static_model(264, BARK, 1);
    torch.ribbon_count = 1;
    put_model(TORCH, torch);
    put_model(
        SMOKE,
        (gen_model){.version = 264, .textures = GEN_ITEMS(gen_texture, {.path = BARK}), .particle_count = 2});
    gen_model glow = gen_static_model(264, BARK, 1);
    glow.bones.items = &(gen_bone){.flags = ROOST_BONE_BILLBOARD};
    glow.bones.count = 1;
    put_model(GLOW, glow);
}

TestSuite(effect_content, .init = set_up, .fini = host_tear_down, .timeout = 120);

static void expect_the_usual_counts(roost_request tile)
{
    roost_placement_counts listed = completed(tile)->report->placements;
    cr_expect(listed.materialized == 6 && listed.empty == 2 && !listed.missing && !listed.failed);
    cr_expect_arr_eq(&stats()->placements, &listed, sizeof listed);
}

Test(effect_content, models_with_emitters_are_instances_whatever_animate_says)
{
    set("animate_deny", "*");
    expect_the_usual_counts(place(2, TREE, TORCH, SMOKE, GLOW));
    cr_expect(placed(INSTANCE, TORCH) == 2 && placed(INSTANCE, SMOKE) == 2 && !gpu.live[PLACEHOLDERS]);
    cr_expect(placed(BATCH, TREE) == 2 && placed(BATCH, GLOW) == 2);
    cr_expect_eq(opens_of(TREE), 1);
}

Test(effect_content, a_model_without_triangles_brings_its_textures_and_a_playback)
{
    completed(place(1, SMOKE));
    const roost_instance_info *smoke = &live_one(INSTANCE, 0)->instance;
    cr_assert(smoke->playback && !smoke->asset->mesh && smoke->asset->model->particle_count == 2);
    cr_expect(made_of(smoke->asset->textures[0])->is_complete);
}

Test(effect_content, a_billboard_is_motion_where_animate_allows_it)
{
    set("animate", "*");
    expect_the_usual_counts(place(2, TREE, TORCH, SMOKE, GLOW));
    cr_expect(placed(INSTANCE, GLOW) == 2 && placed(BATCH, TREE) == 2);
}

Test(effect_content, other_hosts_get_what_they_always_did)
{
    host.desc.content = ROOST_CONTENT_MODELS;
    set("animate", "*");
    expect_the_usual_counts(place(2, TREE, TORCH, SMOKE, GLOW));
    cr_expect(!gpu.calls[INSTANCE] && placed(PLACEHOLDERS, SMOKE) == 2);
    cr_expect_eq(count_events(ROOST_EVENT_CONTENT_COMPLETE), 1);
}

Test(effect_content, a_renderer_without_instances_finds_the_emitters_in_its_batches)
{
    host.renderer.create_instance = NULL;
    expect_the_usual_counts(place(2, TREE, TORCH, SMOKE, GLOW));
    cr_expect_eq(live_one(PLACEHOLDERS, 0)->batch.asset->model->particle_count, 2);
}

Test(effect_content, effects_bring_models_and_report_after_them)
{
    host.desc.content = ROOST_CONTENT_EFFECTS;
    expect_the_usual_counts(place(2, TREE, TORCH, SMOKE, GLOW));
    cr_assert_eq(count_events(ROOST_EVENT_CONTENT_COMPLETE), 2);
    cr_expect_eq(host.events[0].event.content, ROOST_CONTENT_MODELS);
    cr_expect_eq(host.events[1].event.content, ROOST_CONTENT_EFFECTS);
}

static roost_code import(void *user, const char *path, roost_object *prototype)
{
    (void)user;
    (void)path;
    *prototype = PROTOTYPE;
    return ROOST_OK;
}

Test(effect_content, an_imported_prototype_keeps_its_place_and_gains_the_emitters)
{
    host.desc.provider = &(roost_animation_provider){
        .size = sizeof(roost_animation_provider), .allow = "*", .request = import};
    completed(place(1, TREE));
    completed(place(1, TORCH));
    const roost_instance_info *tree = &live_one(INSTANCE, 0)->instance;
    const roost_instance_info *torch = &live_one(INSTANCE, 1)->instance;
    cr_expect(tree->prototype == PROTOTYPE && !tree->asset);
    cr_expect(torch->prototype == PROTOTYPE && torch->playback && torch->asset->model->ribbon_count == 1);
}
