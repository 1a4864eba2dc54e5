/* One build step, the build queue, and the static materializer. */
#include "api/streamer.h"
#include "runtime/host/host.h"
#include "scene/batch.h"

HOST_SUITE(build_step);

/* Leaves the model cached, so that its build jobs need not wait. */
static void preload(const char *path)
{
    completed(ask_model(path));
}

static unsigned build_steps_until_settled(void)
{
    unsigned steps = 0;
    for (const roost_frame_report *report;
         !(report = frame())->is_settled || report->steps[ROOST_LANE_BUILD];)
        steps += report->steps[ROOST_LANE_BUILD];
    return steps;
}

Test(build_step, a_name_has_every_digit_of_its_serial)
{
    static const uint32_t serials[] = {0, 9, 10, 4096, UINT32_MAX};
    for (size_t i = 0; i < GEN_COUNT(serials); i++) {
        char name[RST_NAME_BYTES];
        char expected[32];
        memset(name, 'x', sizeof name);
        rst_write_name(name, TREE, '#', serials[i]);
        (void)snprintf(expected, sizeof expected, TREE "#%u", serials[i]);
        cr_assert_str_eq(name, expected);
    }
}

Test(build_step, slices_become_batches_in_order_with_serials_and_settings)
{
    set("static_batch_limit", "4");
    set("visibility_end", "300");
    set("visibility_margin", "20");
    set("cast_shadows", "off");
    uint64_t tile = completed(place(10, TREE))->tile->id;
    cr_assert_eq(gpu.live[BATCH], 3);
    for (uint32_t serial = 0; serial < 3; serial++) {
        const made *made_batch = live_one(BATCH, serial);
        const roost_batch_info *batch = &made_batch->batch;
        cr_assert(made_batch->tile.id == tile && batch->serial == serial);
        cr_assert_eq(batch->count, serial < 2 ? 4 : 2);
        for (uint32_t i = 0; i < batch->count; i++)
            cr_assert(batch->identities[i].id == 4 * serial + i &&
                      batch->transforms[i].m[3] == (float)(4 * serial + i));
        cr_assert(batch->appearance.visibility_end == 300 && batch->appearance.visibility_margin == 20 &&
                  !batch->appearance.cast_shadows);
        cr_assert_float_eq(batch->bounds.min[0], (float)(4 * serial), 0.01);
        cr_assert_float_eq(batch->bounds.max[0], (float)(4 * serial + batch->count), 0.01);
    }
    cr_assert_str_eq(live_one(BATCH, 2)->name, "tree.m2#2");
}

Test(build_step, each_model_in_each_tile_has_its_own_cursor_serial_and_limit)
{
    set("budget_ms", "off");
    set("static_batch_limit", "3");
    set("animated_batch_limit", "2");
    place(6, TREE, BIRD);
    completed(place(6, TREE, BIRD));
    cr_assert(gpu.live[BATCH] == 4 && gpu.live[GROUP] == 6 && gpu.live[INSTANCE] == 12);
    unsigned serials = 0;
    for (unsigned i = 0; i < 4; i++)
        serials += live_one(BATCH, i)->batch.serial;
    cr_assert_eq(serials, 2);
    cr_assert(opens_of(TREE) == 1 && opens_of(BIRD) == 1 && opens_of(BARK) == 1);
}

Test(build_step, a_wait_a_batch_and_an_advance_cost_one_permit_each)
{
    set("static_batch_limit", "4");
    set("permits_build", "1");
    place(10, TREE);
    cr_assert_eq(build_steps_until_settled(), 1 + 3);
    place(10, TREE);
    cr_assert_eq(build_steps_until_settled(), 3);
    place(10, "absent.m2");
    cr_assert_eq(build_steps_until_settled(), 1 + 3);
}

Test(build_step, advancing_past_a_missing_model_moves_the_cursor_and_the_serial)
{
    set("static_batch_limit", "4");
    completed(place(6, "absent.m2"));
    const roost_batch_info *second = &live_one(PLACEHOLDERS, 1)->batch;
    cr_assert(second->serial == 1 && second->count == 2 && second->identities[0].id == 4);
    cr_assert(second->cause == ROOST_NOT_FOUND && !second->asset && !gpu.calls[BATCH]);
}

static rst_dispatch plan_without_serial(int32_t batch_count, const rst_snapshot *snapshot)
{
    rst_dispatch plan = rst_plan_dispatch(batch_count, snapshot);
    plan.increment_serial = false;
    return plan;
}

Test(build_step, the_serial_moves_only_when_the_plan_says_so)
{
    set("static_batch_limit", "1");
    set("animated_batch_limit", "1");
    streamer()->scene.plan_dispatch = plan_without_serial;
    completed(place(2, TREE, BIRD, "absent.m2"));
    cr_assert_str_eq(live_one(BATCH, 1)->name, TREE "#0");
    cr_assert_str_eq(live_one(GROUP, 1)->name, BIRD "#0");
    cr_assert_str_eq(live_one(PLACEHOLDERS, 1)->name, "absent.m2#0");
}

static rst_prototype stand_in;

static rst_dispatch plan_with_stand_in(int32_t batch_count, const rst_snapshot *snapshot)
{
    rst_snapshot *observed = (rst_snapshot *)snapshot;
    observed->mesh = snapshot->mesh ? stand_in.asset : NULL;
    observed->prototype = snapshot->prototype ? &stand_in : NULL;
    return rst_plan_dispatch(batch_count, snapshot);
}

Test(build_step, the_materializers_make_what_the_snapshot_holds)
{
    put_model("rock.m2", gen_static_model(264, BARK, 1));
    stand_in.asset = completed(ask_model("rock.m2"))->asset;
    streamer()->scene.plan_dispatch = plan_with_stand_in;
    roost_request tile = place(1, TREE, BIRD);
    completed(tile);
    cr_assert_eq(live_one(BATCH, 0)->batch.asset, stand_in.asset);
    cr_assert_eq(live_one(INSTANCE, 0)->instance.asset, stand_in.asset);
    release(tile); /* before the stand-in, which the tile does not hold */
    settle();
}

Test(build_step, a_job_that_waits_is_parked_and_holds_up_no_other)
{
    preload(TREE);
    put_model("rock.m2", gen_static_model(264, BARK, 1));
    roost_request tile = place(1, "rock.m2", BIRD, TREE);
    frame();
    cr_assert_eq(roost_frame(streamer())->steps[ROOST_LANE_BUILD], 3);
    cr_assert_eq(placed(BATCH, TREE), 1);
    for (unsigned i = 0; i < 5; i++)
        cr_assert_eq(roost_frame(streamer())->steps[ROOST_LANE_BUILD], 0);
    cr_assert_eq(build_steps_until_settled(), 2);
    cr_assert_eq(completed(tile)->report->placements.materialized, 3);
}

Test(build_step, jobs_go_by_priority_and_then_first_in_first_out)
{
    preload(TREE);
    set("permits_build", "1");
    set("static_batch_limit", "1");
    roost_request tiles[] = {place(3, TREE), place(3, TREE), place(3, TREE)};
    roost_set_priority(streamer(), tiles[2], 1);
    static const unsigned order[] = {2, 0, 1};
    settle();
    for (unsigned i = 0; i < 9; i++)
        cr_assert_eq(live_one(BATCH, i)->tile.id, event_of(tiles[order[i / 3]])->tile->id, "batch %u", i);
}

Test(build_step, a_cancelled_tiles_jobs_are_dropped_and_it_can_be_asked_for_again)
{
    gen_placement trees[8];
    for (uint32_t i = 0; i < 8; i++)
        trees[i] = (gen_placement){.path = TREE, .id = i + 1};
    put_tile((gen_tile){.col = 1, .row = 2, .doodads = GEN_ARRAY(trees)});
    set("static_batch_limit", "1");
    set("permits_build", "1");
    set("permits_release", "1");
    roost_request tile = ask_tile(1, 2);
    while (gpu.calls[BATCH] < 3)
        frame();
    release(tile);
    settle();
    cr_assert(gpu.calls[BATCH] == 3 && !gpu.live[BATCH]);
    cr_assert_eq(event_of(tile)->type, ROOST_EVENT_CANCELLED);
    completed(ask_tile(1, 2));
    cr_assert_eq(placed(BATCH, TREE), 8);
}

Test(build_step, a_tile_that_is_still_loading_is_unloaded_before_those_that_are_complete)
{
    set("static_batch_limit", "1");
    set("permits_release", "1");
    roost_request complete = completed(place(50, TREE))->request;
    roost_request loading = ask_tile(1, 1);
    roost_frame(streamer());
    release(complete);
    release(loading);
    for (unsigned i = 0; i < 3; i++)
        roost_frame(streamer());
    cr_assert(stats()->tiles == 1 && gpu.live[BATCH]);
}

Test(build_step, a_model_without_placements_is_never_requested)
{
    completed(place(0, TREE, BIRD));
    cr_assert(!opens_of(TREE) && !opens_of(BIRD));
}

Test(build_step, a_missing_texture_costs_only_that_texture)
{
    gen_model model = gen_static_model(264, NULL, 1);
    static const gen_texture textures[] = {{.path = "absent.blp"}, {.path = BARK}, {.type = 11}};
    model.textures.items = textures;
    model.textures.count = 3;
    put_model("rock.m2", model);
    cr_assert_eq(completed(place(2, "rock.m2"))->report->placements.materialized, 2);
    const roost_object *bound = live_one(BATCH, 0)->batch.asset->textures;
    cr_assert(!bound[0] && !bound[2]);
    cr_assert_str_eq(made_of(bound[1])->path, BARK);
    cr_assert_eq(count_messages(ROOST_LOG_ERROR, "absent.blp"), 1);
}

Test(build_step, render_settings_may_change_between_slices)
{
    set("static_batch_limit", "1");
    set("animated_batch_limit", "1");
    set("permits_build", "1");
    place(2, BIRD);
    while (!gpu.live[INSTANCE])
        frame();
    set("visibility_end", "50");
    settle();
    cr_assert_eq(live_one(INSTANCE, 0)->instance.appearance.visibility_end, 0);
    cr_assert_eq(live_one(INSTANCE, 1)->instance.appearance.visibility_end, 50);
}
