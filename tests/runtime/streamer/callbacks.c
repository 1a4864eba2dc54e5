/* Renderers that slice, stage, delay, fail and call back in. */
#include "runtime/host/host.h"

#include <stdatomic.h>

HOST_SUITE(callbacks);

/* Makes every kind of call. */
static roost_request ask_for_everything(void)
{
    put_file("hut.wmo", gen_wmo(&(gen_building){0}));
    put_tile((gen_tile){.doodads = GEN_ITEMS(gen_placement, {.path = TREE, .id = 1}, {.path = BIRD, .id = 2},
                                             {.path = BIRD, .id = 3}, {.path = "absent.m2", .id = 4}),
                        .buildings = GEN_ITEMS(gen_placement, {.path = "hut.wmo", .id = 5})});
    return ask_tile(0, 0);
}

static bool shows_everything(void)
{
    return times_shown(1) == 1 && times_shown(2) == 1 && times_shown(3) == 1 && gpu.live[TEXTURE] == 1 &&
           placed(PLACEHOLDERS, NULL) == 1 && placed(BUILDINGS, NULL) == 1;
}

Test(callbacks, slices_add_up_to_the_same_bytes_as_one_call)
{
    uint64_t hashes[2][2];
    put_large_model("large.m2", 20000);
    put_file(BARK, gen_blp(&(gen_image){.encoding = GEN_DXT5, .width = 256, .height = 128}));
    set("upload_mb", "0.01");
    for (unsigned is_whole = 0; is_whole < 2; is_whole++) {
        const roost_asset *asset = completed(ask_model("large.m2"))->asset;
        hashes[is_whole][0] = made_of(asset->mesh)->hash;
        hashes[is_whole][1] = made_of(asset->textures[0])->hash;
        host_stop();
        host.renderer.fill_mesh = NULL;
        host.renderer.fill_texture = NULL;
    }
    cr_assert(gpu.calls[MESH_SLICE] > 90 && gpu.calls[TEXTURE_SLICE] > 10);
    cr_assert_arr_eq(hashes[0], hashes[1], sizeof *hashes);
}

Test(callbacks, not_now_is_asked_again_once_a_frame_and_loses_nothing)
{
    for (unsigned kind = 0; kind < MODEL_CALL_KINDS; kind++) {
        gpu.answers[kind] = ROOST_NOT_NOW;
        roost_request tile = ask_for_everything();
        frames(20);
        unsigned calls = gpu.calls[kind];
        cr_assert_eq(frame()->limit, ROOST_WAIT_RENDERER, "kind %u", kind);
        cr_assert(gpu.calls[kind] == calls + 1 && !event_of(tile), "kind %u", kind);
        gpu.answers[kind] = ROOST_OK;
        completed(tile);
        cr_assert(shows_everything() && live_one(BATCH, 0)->batch.serial == 0, "kind %u", kind);
        host_stop();
        host.event_count = 0;
    }
}

Test(callbacks, an_urgent_model_that_is_always_delayed_holds_up_no_other)
{
    gpu.answers[INSTANCE] = ROOST_NOT_NOW;
    roost_set_priority(streamer(), place(1, BIRD), 5);
    frames(10);
    roost_request tile = place(1, TREE);
    frames(20);
    cr_assert_not_null(event_of(tile));
}

static roost_code delay_every_third_instance(call_kind kind)
{
    return kind == INSTANCE && gpu.calls[INSTANCE] % 3 == 0 ? ROOST_NOT_NOW : ROOST_OK;
}

Test(callbacks, not_now_in_the_middle_of_a_group_goes_on_from_there)
{
    gpu.on_call = delay_every_third_instance;
    cr_assert_eq(completed(place(9, BIRD))->report->placements.materialized, 9);
    for (unsigned i = 0; i < 9; i++)
        cr_assert(live_one(INSTANCE, i)->instance.index == i && times_shown(i) == 1);
}

Test(callbacks, a_failure_costs_only_what_failed_and_is_not_remembered)
{
    static const unsigned lost[CALL_KINDS] = {
        [MESH] = 3, [MESH_SLICE] = 3, [BATCH] = 1, [GROUP] = 2, [INSTANCE] = 2};
    for (unsigned kind = 0; kind < MODEL_CALL_KINDS; kind++) {
        gpu.answers[kind] = ROOST_NO_MEMORY;
        roost_request tile = ask_for_everything();
        roost_placement_counts counts = completed(tile)->report->placements;
        cr_assert(counts.failed == lost[kind] && counts.materialized == 3 - lost[kind], "kind %u", kind);
        cr_assert_arr_eq(&stats()->placements, &counts, sizeof counts);
        cr_assert_geq(count_messages(ROOST_LOG_ERROR, "the renderer"), 1);
        gpu.answers[kind] = ROOST_OK;
        release(tile);
        settle();
        completed(ask_tile(0, 0));
        cr_assert(shows_everything(), "kind %u", kind);
        host_stop();
        host.event_count = host.message_count = 0;
    }
}

Test(callbacks, a_failed_upload_names_the_file_and_the_callback)
{
    gpu.answers[TEXTURE_SLICE] = ROOST_IO_ERROR;
    expect_failed(ask_texture(BARK), ROOST_RENDERER_FAILED, "bark.blp: fill_texture");
    cr_assert_eq(gpu.live[TEXTURE], 0);
    gpu.answers[MESH] = ROOST_NO_MEMORY;
    expect_failed(ask_model(TREE), ROOST_RENDERER_FAILED, "tree.m2: create_mesh");
}

static atomic_uint staged_count;
static atomic_bool is_staged[16];

static roost_object stage(void *user, const char *path, const roost_mesh *mesh, const roost_texture *texture)
{
    (void)user;
    REQUIRE(!mesh != !texture && (texture != NULL) == (strstr(path, ".blp") != NULL));
    REQUIRE(!host.settings.workers || !is_main_thread());
    unsigned number = ++staged_count;
    is_staged[number] = true;
    return number;
}

static void unstage(void *user, roost_object staged)
{
    (void)user;
    REQUIRE(is_main_thread() && atomic_exchange(&is_staged[staged], false));
}

static roost_code fill_from_staging(void *user, roost_object mesh, const roost_mesh_slice *slice)
{
    REQUIRE(is_staged[slice->staged]);
    return renderer_callbacks().fill_mesh(user, mesh, slice);
}

static void expect_unstaged(unsigned count)
{
    cr_assert_eq(staged_count, count);
    while (count)
        cr_assert_not(is_staged[count--]);
}

Test(callbacks, what_is_staged_comes_back_once_however_the_upload_ends)
{
    host.renderer.stage = stage;
    host.renderer.unstage = unstage;
    host.renderer.fill_mesh = fill_from_staging;
    set("workers", "1");
    completed(ask_model(TREE));
    expect_unstaged(2);
    gpu.answers[MESH] = ROOST_NO_MEMORY;
    expect_failed(ask_model(BIRD), ROOST_RENDERER_FAILED, BIRD);
    expect_unstaged(3);
    host_stop();

    set("workers", "0");
    roost_request cancelled = ask_model(TREE);
    frame();
    release(cancelled);
    settle();
    expect_unstaged(4);
    ask_texture(BARK);
    frame();
    host_stop();
    expect_unstaged(5);
}

static roost_request victim;
static unsigned calls_to_go;

static roost_code release_the_victim(call_kind kind)
{
    (void)kind;
    if (calls_to_go && !--calls_to_go)
        release(victim);
    return ROOST_OK;
}

Test(callbacks, any_create_or_fill_may_release_the_tile_that_it_serves)
{
    gpu.on_call = release_the_victim;
    unsigned call = 0;
    do {
        calls_to_go = ++call;
        victim = ask_for_everything();
        settle();
        cr_assert(!calls_to_go == (event_of(victim)->type == ROOST_EVENT_CANCELLED));
        cr_assert(calls_to_go || (!stats()->batches && !stats()->tiles));
        cr_assert_eq(host_stop(), 0);
    } while (!calls_to_go);
    cr_assert_gt(call, MODEL_CALL_KINDS);
}

static roost_code call_everything(call_kind kind)
{
    unsigned calls = gpu.calls[kind];
    roost_frame(streamer());
    roost_frame_within(streamer(), 100);
    REQUIRE(roost_finish(streamer(), ROOST_OFF) == ROOST_NOT_NOW && roost_destroy(streamer()) > 0);
    REQUIRE(gpu.calls[kind] == calls && roost_get_status(streamer(), victim) && stats()->tiles);
    roost_set_priority(streamer(), victim, (int32_t)calls % 5);
    release(ask_model(BIRD));
    roost_focus(streamer(), NULL, NULL);
    set("static_batch_limit", calls % 2 ? "1" : "2");
    roost_trim(streamer());
    return ROOST_OK;
}

Test(callbacks, may_make_requests_and_change_settings_but_not_run_or_destroy_the_streamer)
{
    gpu.on_call = call_everything;
    completed(victim = ask_for_everything());
    cr_assert(shows_everything());
}

static void ask_again(const roost_event *event)
{
    roost_model_desc desc = {.size = sizeof desc, .path = TREE};
    if (event->type == ROOST_EVENT_CANCELLED) {
        REQUIRE(roost_request_model(host.streamer, &desc, NULL, NULL) == ROOST_CANCELLED);
        return;
    }
    release(event->request);
    if (host.event_count < 5)
        ask_model(host.event_count % 2 ? BIRD : TREE);
}

Test(callbacks, an_event_may_release_its_request_and_ask_for_more_until_destruction)
{
    host.on_event = ask_again;
    ask_model(TREE);
    settle();
    cr_assert_eq(count_events(ROOST_EVENT_COMPLETE), 5);
    ask_model(TREE);
    host_stop();
    cr_assert_eq(count_events(ROOST_EVENT_CANCELLED), 1);
}
