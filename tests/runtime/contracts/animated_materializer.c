#include "runtime/host/host.h"
#include "scene/build/animated_instance_materializer.h"

#define COUNT 4

static const roost_tile tile = {.id = 9, .map = ""};
static const roost_object imported = 77;
static uint32_t indices[COUNT] = {10, 11, 12, 13};
static roost_transform transforms[COUNT];
static roost_identity identities[COUNT];
static rst_instance instances[COUNT];
static roost_batch_info info;
static rst_animated_slice slice;
static rst_animated_result result;

static void set_up(void)
{
    host_set_up();
    for (unsigned i = 0; i < COUNT; i++)
        transforms[i].m[3] = (float)i;
    info = (roost_batch_info){.tile = &tile,
                              .path = BIRD,
                              .name = "batch",
                              .transforms = transforms,
                              .identities = identities,
                              .count = COUNT,
                              .appearance = {100, 5, true}};
    slice = (rst_animated_slice){.info = &info, .imported = &imported, .indices = indices};
}

static void unmake(void)
{
    if (result.made)
        rst_destroy_animated(&host.renderer, result.group, instances, result.handled);
    result = (rst_animated_result){0};
}

static void tear_down(void)
{
    unmake();
    host_tear_down();
}

TestSuite(animated_materializer, .init = set_up, .fini = tear_down, .timeout = 120);

/* Returns how many instances it made. */
static uint32_t materialize(void)
{
    unmake();
    result = rst_materialize_animated(&host.renderer, &slice, instances);
    return result.made;
}

static void use_native_prototype(void)
{
    info.asset = completed(ask_model(BIRD))->asset;
    slice.imported = NULL;
}

static float phase_of(unsigned entry)
{
    return live_one(INSTANCE, entry)->instance.phase;
}

Test(animated_materializer, without_a_parent_prototype_transforms_or_count_nothing_changes)
{
    const roost_batch_info whole = info;
    for (unsigned lack = 0; lack < 4; lack++) {
        info.tile = lack == 0 ? NULL : whole.tile;
        slice.imported = lack == 1 ? NULL : &imported;
        info.transforms = lack == 2 ? NULL : whole.transforms;
        info.count = lack == 3 ? 0 : whole.count;
        cr_assert(!materialize() && !result.group && !result.handled);
    }
    cr_assert(!gpu.calls[GROUP] && !gpu.calls[INSTANCE]);
}

Test(animated_materializer, entries_are_named_placed_and_started_in_order_and_then_attached)
{
    use_native_prototype();
    const roost_model before = *info.asset->model;
    cr_assert_eq(materialize(), COUNT);
    cr_assert(made_of(result.group)->is_complete && made_of(result.group)->tile.id == tile.id);
    for (unsigned i = 0; i < COUNT; i++) {
        const made *one = live_one(INSTANCE, i);
        const roost_appearance *look = &one->instance.appearance;
        cr_assert(one == made_of(instances[i].object) && one->instance.index == 10 + i);
        cr_assert(one->batch.transforms->m[3] == (float)i && one->instance.asset == info.asset);
        cr_assert(look->visibility_end == 100 && look->visibility_margin == 5 && look->cast_shadows);
        cr_assert_float_eq(one->playback.time_ms, one->instance.phase * 1000, 0.01);
    }
    cr_assert_str_eq(live_one(INSTANCE, 3)->name, "gryphonroost.m2@13");
    cr_assert(info.asset->model->bones == before.bones && info.asset->model->sequences == before.sequences);
}

Test(animated_materializer, the_phase_depends_only_on_the_path_and_the_index)
{
    materialize();
    float phases[COUNT] = {phase_of(0), phase_of(1), phase_of(2), phase_of(3)};
    for (unsigned i = 0; i < COUNT; i++)
        cr_assert(phases[i] >= 0 && phases[i] < 1 && phases[i] != phases[(i + 1) % COUNT]);

    use_native_prototype();
    info.tile = &(roost_tile){.id = 10, .map = "other"};
    info.serial = 5;
    info.count = 2;
    identities[0].id = 999;
    slice.indices = indices + 2;
    materialize();
    cr_assert(phase_of(0) == phases[2] && phase_of(1) == phases[3]);

    info.path = TREE;
    materialize();
    cr_assert_neq(phase_of(0), phases[2]);
}

Test(animated_materializer, a_unique_id_stands_in_for_the_index)
{
    identities[0] = identities[2] = (roost_identity){.id = 500, .origin = ROOST_ORIGIN_DOODAD};
    identities[1] = (roost_identity){.id = 501, .origin = ROOST_ORIGIN_DOODAD};
    identities[3] = (roost_identity){.id = 500, .doodad_index = 1, .origin = ROOST_ORIGIN_BUILDING_DOODAD};
    materialize();
    cr_assert(phase_of(0) == phase_of(2) && phase_of(0) != phase_of(1) && phase_of(0) != phase_of(3));
}

Test(animated_materializer, names_and_phases_are_the_same_in_every_run)
{
    set("animated_batch_limit", "2");
    completed(place(3, BIRD));
    float phase = phase_of(2);
    cr_assert_str_eq(live_one(GROUP, 1)->name, "gryphonroost.m2#1");
    cr_assert_str_eq(live_one(INSTANCE, 2)->name, "gryphonroost.m2@2");
    host_stop();
    host.now_ns = 12345;
    set("animated_batch_limit", "8");
    completed(place(3, TREE, BIRD));
    cr_assert_eq(phase_of(2), phase);
}

static roost_code trouble;

static roost_code trouble_the_second(call_kind kind)
{
    return kind == INSTANCE && gpu.calls[INSTANCE] % COUNT == 2 ? trouble : ROOST_OK;
}

static uint32_t reported[COUNT], report_count;

static void note_playback(void *user, uint32_t index, const roost_playback *playback)
{
    (void)user;
    REQUIRE(playback->time_ms == live_one(INSTANCE, report_count)->playback.time_ms);
    reported[report_count++] = index;
}

Test(animated_materializer, a_failed_instance_is_skipped_and_the_rest_are_reported_in_order)
{
    use_native_prototype();
    slice.on_playback = note_playback;
    trouble = ROOST_NO_MEMORY;
    gpu.on_call = trouble_the_second;
    cr_assert(materialize() == 3 && result.handled == COUNT && !instances[1].is_made);
    cr_assert(report_count == 3 && reported[0] == 10 && reported[1] == 12 && reported[2] == 13);
    cr_assert(made_of(result.group)->is_complete);
    cr_assert_eq(host.message_count, 0);
}

Test(animated_materializer, imported_instances_report_no_playback)
{
    slice.on_playback = note_playback;
    cr_assert(materialize() == COUNT && !report_count);
}

Test(animated_materializer, a_batch_without_instances_is_destroyed)
{
    gpu.answers[INSTANCE] = ROOST_NO_MEMORY;
    cr_assert(!materialize() && !result.group && gpu.calls[GROUP] == 1 && !gpu.live[GROUP]);
    gpu.answers[GROUP] = ROOST_NO_MEMORY;
    cr_assert(!materialize() && result.code == ROOST_NO_MEMORY && gpu.calls[INSTANCE] == COUNT);
}

Test(animated_materializer, not_now_keeps_what_was_made_only_in_a_divisible_slice)
{
    trouble = ROOST_NOT_NOW;
    gpu.on_call = trouble_the_second;
    cr_assert(!materialize() && result.code == ROOST_NOT_NOW && !gpu.live[INSTANCE] && !gpu.live[GROUP]);
    gpu.calls[INSTANCE] = 0;
    slice.is_divisible = true;
    cr_assert(materialize() == 1 && result.handled == 1 && result.code == ROOST_NOT_NOW);
}
