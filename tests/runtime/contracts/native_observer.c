/* Which placed models get Roost's own animation, and the records of that. */
#include "api/streamer.h"
#include "runtime/host/host.h"

HOST_SUITE(native_observer);

static atomic_uint builds, builds_on_main_thread;
static rst_motion verdict;

static rst_motion build_verdict(const rst_context *context, const roost_model *model)
{
    (void)context;
    (void)model;
    builds++;
    builds_on_main_thread += is_main_thread();
    return verdict;
}

static void replace_builder(rst_motion motion)
{
    verdict = motion;
    streamer()->assets.build_prototype = build_verdict;
}

static bool animates(const char *path)
{
    unsigned before = gpu.live[INSTANCE];
    cr_assert_eq(completed(place(1, path))->report->placements.materialized, 1);
    return gpu.live[INSTANCE] > before;
}

Test(native_observer, the_default_takes_gryphon_roosts_only)
{
    put_model("world/gryphonroost01.m2", gen_animated_model(264, BARK, 1));
    put_model("gryphon.m2", gen_animated_model(264, BARK, 1));
    cr_assert(animates("World\\GryphonRoost01.MDX"));
    cr_assert_not(animates("gryphon.m2"));
}

Test(native_observer, a_candidate_contains_an_allowed_part_and_no_denied_one)
{
    put_model("farm/windmill.m2", gen_animated_model(264, BARK, 1));
    put_model("ruin/windmill.m2", gen_animated_model(264, BARK, 1));
    set("animate", "flag, WindMill ,,");
    set("animate_deny", "RUIN\\");
    cr_assert(animates("farm/windmill.m2") && !animates("ruin/windmill.m2") && !animates(BIRD));
    set("animate", "*");
    cr_assert(animates(BIRD) && !animates(TREE) && !animates("ruin/windmill.m2"));
    set("animate", " , ");
    cr_assert_not(animates(BIRD));
}

static bool contradict(void *user, const char *path, bool by_settings)
{
    (void)user;
    (void)path;
    return !by_settings;
}

Test(native_observer, the_hosts_predicate_overrules_the_settings)
{
    put_model("flag.m2", gen_animated_model(264, BARK, 1));
    host.desc.should_animate = contradict;
    cr_assert(animates("flag.m2") && !animates(BIRD));
}

Test(native_observer, a_renderer_without_instances_gets_static_batches)
{
    host.renderer.create_instance = NULL;
    cr_assert_not(animates(BIRD));
    cr_assert(placed(BATCH, BIRD) == 1 && !gpu.calls[GROUP]);
}

Test(native_observer, an_empty_path_loads_nothing)
{
    set("animate", "*");
    replace_builder((rst_motion){.activity = 1, .surface_count = 1});
    cr_assert_eq(completed(place(2, ""))->report->placements.materialized, 0);
    cr_assert(!builds && !opens_of("") && !gpu.calls[GROUP]);
}

Test(native_observer, a_load_in_flight_gets_no_second_job_and_its_prototype_is_canonical)
{
    place(1, BIRD);
    frame();
    roost_frame(streamer());
    place(1, BIRD);
    roost_set_priority(streamer(), place(1, BIRD), 5);
    roost_frame(streamer());
    roost_run_jobs(streamer(), 1);
    roost_frame(streamer());
    cr_assert_eq(stats()->models, 1);
    const roost_asset *asset = completed(ask_model(BIRD))->asset;
    completed(place(1, BIRD));
    for (unsigned i = 0; i < 4; i++)
        cr_assert_eq(live_one(INSTANCE, i)->instance.asset, asset);
    cr_assert(opens_of(BIRD) == 1 && gpu.calls[MESH] == 1);
}

Test(native_observer, the_builder_runs_once_on_a_worker_and_decides)
{
    set("workers", "1");
    set("animate", "tree");
    replace_builder((rst_motion){.activity = 1, .surface_count = 1});
    cr_assert(animates(TREE) && animates(TREE));
    cr_assert(builds == 1 && builds_on_main_thread == 0);
}

Test(native_observer, a_rejected_build_is_static_only_without_a_second_read_or_a_record)
{
    static const rst_motion rejected[] = {{.activity = 1}, {.surface_count = 1}, {0}};
    set("debug", "on");
    for (unsigned i = 0; i < GEN_COUNT(rejected); i++) {
        replace_builder(rejected[i]);
        cr_assert(!animates(BIRD) && !animates(BIRD));
        cr_assert(builds == i + 1 && opens_of(BIRD) == i + 1);
        cr_assert_eq(host_stop(), 0);
    }
    cr_assert_eq(host.message_count, 0);
}

Test(native_observer, a_candidate_without_data_is_read_once)
{
    completed(place(3, "gryphonroost2.m2"));
    cr_assert_eq(completed(place(3, "gryphonroost2.m2"))->report->placements.missing, 3);
    cr_assert_eq(opens_of("gryphonroost2.m2"), 1);
}

Test(native_observer, only_prototypes_and_verdicts_not_in_use_are_evicted)
{
    set("cache_mb", "0");
    set("animate", "*");
    roost_request first = place(1, BIRD, TREE);
    roost_request second = place(1, BIRD, TREE);
    settle();
    release(first);
    settle();
    cr_assert_eq(gpu.live[MESH], 2);
    release(second);
    settle();
    cr_assert_eq(stats()->models, 0);
    cr_assert(animates(BIRD) && opens_of(BIRD) == 2);
}

Test(native_observer, a_cancel_is_no_verdict)
{
    roost_request tile = place(1, BIRD);
    frame();
    roost_frame(streamer());
    cr_assert_eq(stats()->pending_jobs, 1);
    release(tile);
    roost_frame(streamer());
    cr_assert(animates(BIRD));
    cr_assert(opens_of(BIRD) == 1 && gpu.live[MESH] == 1 && host.message_count == 0);
}

Test(native_observer, a_result_that_was_overtaken_is_released)
{
    roost_request early = ask_model(BIRD);
    frame();
    release(early);
    cr_assert(animates(BIRD));
    cr_assert(stats()->models == 1 && gpu.calls[MESH] == 1);
}

Test(native_observer, a_read_error_is_no_verdict)
{
    file_at(BIRD)->failure = ROOST_IO_ERROR;
    cr_assert_eq(completed(place(1, BIRD))->report->placements.failed, 1);
    file_at(BIRD)->failure = ROOST_OK;
    cr_assert(animates(BIRD));
}

Test(native_observer, a_verdict_can_be_forgotten_after_a_repair)
{
    put_model(BIRD, gen_static_model(264, BARK, 1));
    cr_assert_not(animates(BIRD));
    put_model(BIRD, gen_animated_model(264, BARK, 1));
    cr_assert_not(animates(BIRD));
    cr_assert_eq(roost_forget(streamer(), "GryphonRoost.mdx", NULL), ROOST_OK);
    cr_assert(animates(BIRD));
    cr_assert_eq(placed(BATCH, BIRD), 2);
}

Test(native_observer, debug_logs_one_record_for_a_prototype_and_one_for_each_instance)
{
    set("debug", "on");
    set("animated_batch_limit", "2");
    replace_builder((rst_motion){
        .sequence = 0, .animation_id = 7, .length_ms = 900, .activity = 1.5F, .surface_count = 3});
    place(3, BIRD, TREE);
    completed(place(1, BIRD));
    cr_assert_eq(count_messages(ROOST_LOG_DEBUG,
                                "M2_NATIVE_ANIM_CACHE path=gryphonroost.m2 surfaces=3 bones=2 "
                                "animation=7 sequence=0 activity=1.5 length_ms=900"),
                 1);
    cr_assert_eq(count_messages(ROOST_LOG_DEBUG, "M2_NATIVE_ANIMATOR path=gryphonroost.m2 index=0 "), 2);
    cr_assert_eq(count_messages(ROOST_LOG_DEBUG, "M2_NATIVE_ANIMATOR path=gryphonroost.m2 index=2 "), 1);
    cr_assert_eq(host.message_count, 5);
}

Test(native_observer, nothing_is_logged_without_debug)
{
    cr_assert(animates(BIRD));
    cr_assert_eq(host.message_count, 0);
}
