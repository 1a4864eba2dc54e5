/* Each kind of request, and how it ends. */
#include "runtime/host/host.h"

HOST_SUITE(requests);

static void put_grove(uint32_t col)
{
    put_tile((gen_tile){.col = col,
                        .row = 2,
                        .doodads = GEN_ITEMS(gen_placement, {.path = "Tree.MDX", .id = 10 * col + 1},
                                             {.path = BIRD, .id = 10 * col + 2, .position = {5, 6, 7}},
                                             {.path = "absent.m2", .id = 10 * col + 3},
                                             {.path = TREE, .id = 10 * col + 4, .flags = 2})});
}

Test(requests, a_map_tile_completes_and_says_what_is_absent)
{
    roost_request tile;
    put_grove(1);
    roost_tile_desc desc = {.size = sizeof desc, .map = "Vale", .col = 1, .row = 2, .user = &desc};
    cr_assert_eq(roost_request_tile(streamer(), &desc, &tile, NULL), ROOST_OK);
    host.unanswered++;
    cr_assert(!host.event_count && !opens_on_main_thread());
    const roost_event *event = completed(tile);
    cr_assert(event->user == &desc && event->tile->user == &desc);
    cr_assert(event->tile->col == 1 && event->tile->row == 2 && !strcmp(event->tile->map, MAP));
    cr_assert(event->report->placements.materialized == 3 && event->report->placements.missing == 1);
    cr_assert_eq(event->report->absent_model_count, 1);
    cr_assert_str_eq(event->report->absent_models[0], "absent.m2");
    const roost_identity *identity = &live_one(BATCH, 0)->batch.identities[1];
    cr_assert(identity->id == 14 && identity->flags == 2 && identity->origin == ROOST_ORIGIN_DOODAD);
    cr_assert_float_eq(live_one(INSTANCE, 0)->batch.transforms->m[7], 6, 0.01);

    const roost_stats *totals = stats();
    cr_assert(totals->tiles == 1 && totals->models == 3 && totals->textures == 1 && totals->batches == 3);
    cr_assert(totals->loads == 5 && !totals->pending_jobs && !totals->pending_requests && !totals->workers);
    cr_assert(totals->placements.materialized == 3 && totals->placements.missing == 1);
    release(tile);
    settle();
    cr_assert(!stats()->tiles && !stats()->batches && !stats()->placements.missing && host.event_count == 1);
}

Test(requests, requests_for_one_tile_share_it_until_the_last_goes)
{
    put_grove(1);
    roost_request first = ask_tile(1, 2);
    roost_request cancelled = ask_tile(1, 2);
    frames(2);
    release(cancelled);
    completed(first);
    roost_request late = ask_tile(1, 2);
    cr_assert_eq(completed(late)->tile->id, event_of(first)->tile->id);
    release(first);
    settle();
    cr_assert(gpu.calls[BATCH] == 1 && gpu.live[BATCH] == 1 && stats()->cache_hits >= 2);
    release(late);
    settle();
    cr_assert_eq(gpu.live[BATCH], 0);
}

Test(requests, a_model_is_uploaded_with_its_textures_and_not_placed)
{
    const roost_asset *asset = completed(ask_model("TREE.mdl"))->asset;
    cr_assert_str_eq(asset->path, TREE);
    cr_assert(made_of(asset->mesh)->is_complete && made_of(asset->textures[0])->is_complete);
    cr_assert(asset->model->triangle_count == 4 && !asset->model->mesh && !gpu.calls[BATCH]);
    cr_assert_eq(completed(ask_texture(BARK))->texture, asset->textures[0]);
}

Test(requests, a_model_without_triangles_has_no_mesh_and_is_placed_as_a_placeholder)
{
    put_model("smoke.m2", (gen_model){.particle_count = 1});
    cr_assert_eq(completed(ask_model("smoke.m2"))->asset->mesh, 0);
    const roost_tile_report *report = completed(place(2, "smoke.m2"))->report;
    cr_assert(report->placements.empty == 2 && !report->absent_model_count && !host.message_count);
    cr_assert(live_one(PLACEHOLDERS, 0)->batch.cause == ROOST_OK && live_one(PLACEHOLDERS, 0)->batch.asset);
}

Test(requests, pixels_are_rgba_and_never_uploaded)
{
    const roost_texture *pixels = completed(ask_pixels(BARK))->pixels;
    uint8_t first[4];
    gen_pattern_pixel(0, 0, 0, first);
    cr_assert(pixels->format == ROOST_PIXELS_RGBA8 && pixels->width == 16 && !gpu.calls[TEXTURE]);
    cr_assert_arr_eq(pixels->bytes, first, 3);
}

Test(requests, the_fixed_settings_shape_what_is_built)
{
    put_file(BARK, gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = 16, .level_count = 1}));
    set("decode_dxt", "on");
    set("complete_mips", "on");
    const roost_texture *texture = &made_of(completed(ask_texture(BARK))->texture)->texture;
    cr_assert(texture->format == ROOST_PIXELS_RGBA8 && texture->level_count == 5);
}

Test(requests, borrowed_placements_are_not_copied)
{
    static roost_placement placements[20000];
    const char *path = TREE;
    uint64_t before = stats()->memory_bytes;
    roost_request tile = ask_placements((roost_placements_desc){.model_paths = &path,
                                                                .placements = placements,
                                                                .model_path_count = 1,
                                                                .placement_count = GEN_COUNT(placements),
                                                                .borrow = true});
    cr_assert_lt(stats()->memory_bytes - before, sizeof placements / 50);
    cr_assert_eq(completed(tile)->report->placements.materialized, GEN_COUNT(placements));
}

Test(requests, a_release_before_the_event_cancels_at_any_stage)
{
    put_grove(1);
    bool has_completed = false;
    for (unsigned steps = 0; !has_completed; steps++) {
        roost_request tile = ask_tile(1, 2);
        for (unsigned i = 0; i < steps; i++) {
            roost_frame_within(streamer(), 0);
            roost_run_jobs(streamer(), 1);
        }
        has_completed = event_of(tile) != NULL;
        release(tile);
        roost_trim(streamer());
        settle();
        cr_assert_eq(event_of(tile)->code, has_completed ? ROOST_OK : ROOST_CANCELLED);
        cr_assert(host.event_count == steps + 1 && !stats()->models && !stats()->textures && !stats()->tiles);
        cr_assert(!gpu.live[MESH] && !gpu.live[TEXTURE] && !gpu.live[PLACEHOLDERS]);
    }
}

Test(requests, a_released_handle_is_refused_for_ever)
{
    roost_request stale[] = {completed(ask_model(TREE))->request, ask_model(BIRD), {0}, {UINT64_MAX}};
    release(stale[0]);
    release(stale[1]);
    completed(ask_model(TREE));
    for (unsigned i = 0; i < GEN_COUNT(stale); i++) {
        cr_assert_eq(roost_release(streamer(), stale[i]), ROOST_INVALID);
        cr_assert_eq(roost_set_priority(streamer(), stale[i], 1), ROOST_INVALID);
        cr_assert_null(roost_get_status(streamer(), stale[i]));
    }
}

static void run_one_job(void)
{
    roost_frame(streamer());
    roost_run_jobs(streamer(), 1);
}

Test(requests, priorities_order_the_jobs_and_can_change)
{
    static const char *const paths[] = {"a.blp", "b.blp", "c.blp", "d.blp"};
    static const int32_t priorities[] = {INT32_MIN, 1, 2, INT32_MAX};
    roost_request requests[4];
    for (unsigned i = 0; i < 4; i++)
        requests[i] = ask_texture(paths[i]);
    roost_frame(streamer());
    for (unsigned i = 0; i < 4; i++)
        cr_assert_eq(roost_set_priority(streamer(), requests[i], priorities[i]), ROOST_OK);
    for (unsigned i = 4; i--;) {
        run_one_job();
        cr_assert(opens_of(paths[i]) == 1 && opens_on_main_thread() == 4 - i);
    }
}

Test(requests, a_tiles_priority_reaches_its_models_and_their_textures)
{
    put_model("rock.m2", gen_static_model(264, "rock.blp", 1));
    roost_request tiles[] = {place(1, TREE), place(1, "rock.m2")};
    frame();
    roost_frame(streamer());
    roost_set_priority(streamer(), tiles[1], 9);
    run_one_job();
    cr_assert(opens_of("rock.m2") && !opens_of(TREE));
    roost_frame(streamer());
    roost_set_priority(streamer(), tiles[1], -9);
    run_one_job();
    run_one_job();
    cr_assert(opens_of(BARK) && !opens_of("rock.blp"));
}

Test(requests, a_shared_load_falls_back_when_its_urgent_user_goes)
{
    ask_texture("a.blp");
    roost_set_priority(streamer(), ask_texture("b.blp"), -1);
    roost_request urgent = ask_texture("b.blp");
    roost_set_priority(streamer(), urgent, 9);
    release(urgent);
    run_one_job();
    cr_assert(opens_of("a.blp") && !opens_of("b.blp"));
}

Test(requests, many_waiters_for_one_model_all_hear_of_it)
{
    for (unsigned i = 0; i < 200; i++)
        ask_model(TREE);
    settle();
    cr_assert(count_events(ROOST_EVENT_COMPLETE) == 200 && opens_of(TREE) == 1);
}

Test(requests, a_bare_description_and_no_handle_will_do)
{
    host.desc = (roost_desc){.size = sizeof host.desc, .source = &host.source};
    roost_model_desc model = {.size = sizeof model, .path = TREE};
    cr_assert_eq(roost_request_model(streamer(), &model, NULL, NULL), ROOST_OK);
    place(3, TREE, BIRD, "absent.m2");
    host.unanswered = 0;
    cr_assert_eq(roost_finish(streamer(), ROOST_OFF), ROOST_OK);
    cr_assert(stats()->placements.materialized == 6 && stats()->workers >= 1);
}
