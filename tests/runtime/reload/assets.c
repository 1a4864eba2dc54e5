/* Reloading models, textures and buildings that are in use. */
#include "fixture.h"

#include <roost/world.h>

HOST_SUITE(reload);

static float height_of(const made *shown)
{
    return shown->batch.asset->model->bounds.max[2];
}

Test(reload, a_model_is_swapped_in_every_tile_and_no_other_batch_is_touched)
{
    put_model("rock.m2", gen_static_model(264, BARK, 3));
    set("static_batch_limit", "4");
    place(10, TREE, "rock.m2");
    place(5, TREE);
    settle();
    unsigned batches = gpu.calls[BATCH];
    put_model(TREE, gen_static_model(264, BARK, 9));
    reload("Tree.MDX");
    while (step())
        cr_assert_eq(placed(BATCH, TREE), 15);
    for (unsigned i = 0; i < gpu.live[BATCH]; i++)
        cr_assert_eq(height_of(live_one(BATCH, i)), strcmp(live_one(BATCH, i)->path, TREE) == 0 ? 9 : 3);
    cr_assert(gpu.calls[BATCH] == batches + 5 && gpu.live[MESH] == 2 && gpu.calls[TEXTURE] == 1);
    cr_assert(reloads_of(TREE) == 1 && reloads_of("placements") == 2 && opens_of("rock.m2") == 1);
    cr_assert(!count_events(ROOST_EVENT_OUTDATED) && !host.message_count);
}

Test(reload, a_model_that_begins_to_move_becomes_instances_within_the_limit_and_back)
{
    put_model(BIRD, gen_static_model(264, BARK, 1));
    completed(place(100, BIRD));
    for (unsigned moves = 1; moves < 3; moves++) {
        put_model(BIRD, (moves == 1 ? gen_animated_model : gen_static_model)(264, BARK, 2));
        reload(BIRD);
        while (step())
            cr_assert(times_shown(0) == 1 && times_shown(50) == 1 && times_shown(99) == 1);
        cr_assert_eq(gpu.live[INSTANCE], moves == 1 ? 100 : 0);
        cr_assert(stats()->placements.materialized == 100 && gpu.most_units[GROUP] <= 32);
    }
}

Test(reload, a_missing_model_appears_and_the_report_says_so)
{
    roost_request tile = place(3, "late.m2", TREE);
    const roost_tile_report *report = completed(tile)->report;
    cr_assert(report->placements.missing == 3 && report->absent_model_count == 1);
    put_model("late.m2", gen_static_model(264, BARK, 2));
    reload("late.m2");
    settle();
    cr_assert(placed(BATCH, "late.m2") == 3 && !gpu.live[PLACEHOLDERS] && !stats()->placements.missing);
    report = last_reload()->report;
    cr_assert(report->placements.materialized == 6 && !report->placements.missing &&
              !report->absent_model_count);
}

Test(reload, a_half_written_file_keeps_the_old_at_any_length_and_the_next_save_is_picked_up)
{
    put_inn();
    put_file(BARK, gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = 16}));
    gen_tile tile = whole_tile(0, 0);
    tile.chunk_count = 256;
    put_tile(tile);
    host.desc.content = ALL_CONTENT;
    completed(ask_tile(0, 0));
    static const char *const paths[] = {TREE, "tree00.skin", BARK, INN, "inn_001.wmo", TILE_FILE};
    for (unsigned i = 0; i < GEN_COUNT(paths); i++) {
        size_t size = file_at(paths[i])->bytes.size;
        host.event_count = host.message_count = 0;
        for (size_t eighths = 0; eighths < 8; eighths += i == 5 ? 3 : 1) {
            unsigned made_before = gpu.calls[BATCH] + gpu.calls[BUILDINGS] + gpu.calls[TERRAIN];
            file_at(paths[i])->bytes.size = size * eighths / 8;
            reload(paths[i]);
            settle();
            cr_assert(last_reload()->code != ROOST_OK && *last_reload()->message, "%s at %zu", paths[i],
                      eighths);
            cr_assert_eq(gpu.calls[BATCH] + gpu.calls[BUILDINGS] + gpu.calls[TERRAIN], made_before);
        }
        cr_assert(count_messages(ROOST_LOG_WARNING, "it stays as it was") >= 3);
        file_at(paths[i])->bytes.size = size;
        reload(paths[i]);
        settle();
        cr_assert_eq(last_reload()->code, ROOST_OK, "%s", paths[i]);
    }
}

Test(reload, a_renderer_that_can_swap_textures_keeps_every_batch)
{
    host.renderer.swap_textures = swap_textures;
    completed(place(3, TREE));
    roost_object name = completed(ask_texture(BARK))->texture;
    put_raw_texture(BARK, 32);
    reload(BARK);
    settle();
    cr_assert(made_of(name)->texture.width == 32 && gpu.live[TEXTURE] == 1);
    cr_assert(gpu.calls[BATCH] == 1 && gpu.calls[MESH] == 1 && opens_of(TREE) == 1);
    cr_assert(reloads_of(BARK) == 1 && !count_events(ROOST_EVENT_OUTDATED));
}

Test(reload, a_streamed_texture_is_swapped_at_the_detail_that_it_had)
{
    host.renderer.swap_textures = swap_textures;
    set("texture_streaming", "on");
    put_file(BARK, gen_blp(&(gen_image){.encoding = GEN_DXT1, .width = 256}));
    const made *texture = made_of(completed(ask_texture(BARK))->texture);
    put_file(BARK, gen_blp(&(gen_image){.encoding = GEN_DXT5, .width = 512}));
    reload(BARK);
    while (step())
        cr_assert_geq(texture->texture.width, 256);
    cr_assert(texture->texture.width == 512 && stats()->texture_bytes == texture->size);
}

Test(reload, a_texture_that_failed_is_filled_in_and_any_renderer_gets_a_changed_one)
{
    put_model(TREE, gen_static_model(264, "late.blp", 1));
    completed(place(3, TREE));
    for (uint32_t side = 8; side <= 16; side += 8) {
        put_raw_texture("late.blp", side);
        reload("late.blp");
        while (step())
            cr_assert_eq(placed(BATCH, TREE), 3);
        cr_assert_eq(made_of(live_one(BATCH, 0)->batch.asset->textures[0])->texture.width, side);
        cr_assert(gpu.live[TEXTURE] == 1 && gpu.live[MESH] == 1);
    }
}

Test(reload, what_a_request_holds_stays_and_it_hears_once_of_a_newer_one)
{
    roost_request request = ask_model(TREE);
    const roost_asset *asset = completed(request)->asset;
    for (unsigned size = 5; size < 9; size++) {
        put_model(TREE, gen_static_model(264, BARK, (float)size));
        reload(TREE);
        settle();
    }
    cr_assert(event_of(request)->type == ROOST_EVENT_OUTDATED && count_events(ROOST_EVENT_OUTDATED) == 1);
    cr_assert(asset->model->bounds.max[2] == 1 && made_of(asset->mesh)->is_live);
    cr_assert_eq(gpu.live[MESH], 2, "the versions between are gone");
    unsigned opens = opens_of(TREE);
    cr_assert(completed(ask_model(TREE))->asset->model->bounds.max[2] == 8 && opens_of(TREE) == opens);
}

Test(reload, an_anim_file_is_loaded_before_the_swap_and_a_cut_one_keeps_the_old)
{
    put_model("walker.m2", gen_full_model(264));
    completed(ask_with_all_sequences("walker.m2"));
    size_t size = file_at("walker0004-00.anim")->bytes.size;
    file_at("walker0004-00.anim")->bytes.size = 2;
    reload("walker0004-00.anim");
    settle();
    cr_assert(last_reload()->code == ROOST_CORRUPT && !count_events(ROOST_EVENT_OUTDATED));
    file_at("walker0004-00.anim")->bytes.size = size;
    reload("walker0004-00.anim");
    settle();
    const roost_model *model = completed(ask_model("walker.m2"))->asset->model;
    cr_assert_eq(count_events(ROOST_EVENT_OUTDATED), 1);
    for (uint32_t i = 0; i < model->sequence_count; i++)
        cr_assert_eq(roost_model_sequence_state(model, i), ROOST_OK);
}

Test(reload, a_request_that_failed_only_for_its_anim_files_is_told_to_ask_again)
{
    static const uint8_t padding[2 * MB];
    set("memory_mb", "1");
    put_model("walker.m2", gen_full_model(264));
    gen_append(&file_at("walker0004-00.anim")->bytes, padding, sizeof padding);
    reload(NULL); /* from now on, files are known well enough to count as unchanged */
    roost_request request = ask_with_all_sequences("walker.m2");
    expect_failed(request, ROOST_NO_MEMORY, "memory_mb");
    set("memory_mb", "16");
    reload(NULL);
    settle();
    cr_assert_eq(event_of(request)->type, ROOST_EVENT_OUTDATED);
    completed(ask_with_all_sequences("walker.m2"));
}

Test(reload, a_request_straight_after_it_never_gets_the_cached_one)
{
    for (unsigned size = 2; size < 4; size++) {
        release(completed(ask_model(TREE))->request);
        put_model(TREE, gen_static_model(264, BARK, (float)size));
        reload(size == 2 ? TREE : NULL);
        roost_request request = ask_model(TREE);
        cr_assert_eq(completed(request)->asset->model->bounds.max[2], (float)size);
        release(request);
    }
}

Test(reload, it_reaches_what_was_forgotten_while_in_use)
{
    completed(place(1, TREE));
    cr_assert_eq(roost_forget(streamer(), TREE, NULL), ROOST_OK);
    put_model(TREE, gen_static_model(264, BARK, 7));
    reload("tree00.skin");
    settle();
    cr_assert_eq(height_of(live_one(BATCH, 0)), 7);
}

Test(reload, it_reaches_a_model_whose_job_has_read_the_file_and_is_not_back)
{
    place(1, TREE);
    while (!opens_of(TREE))
        frame();
    put_model(TREE, gen_static_model(264, BARK, 7));
    reload("tree00.skin");
    settle();
    cr_assert_eq(height_of(live_one(BATCH, 0)), 7);
}

Test(reload, without_a_path_only_what_has_changed_is_made_again)
{
    reload(NULL); /* from here on, the host's files have versions */
    completed(place(2, TREE, BIRD));
    reload(NULL);
    settle();
    cr_assert_eq(count_events(ROOST_EVENT_RELOADED), 0);
    put_model(TREE, gen_static_model(264, BARK, 7));
    for (unsigned i = 0; i < 100; i++) /* more than are remembered */
        reload(i ? "other.blp" : TREE);
    settle();
    cr_assert(reloads_of(TREE) == 1 && !reloads_of(BIRD) && !reloads_of(BARK));
    cr_assert_eq(roost_reload(streamer(), "../tree.m2", NULL), ROOST_INVALID);
}

Test(reload, a_group_brings_its_building_and_that_its_doodads_and_queries_follow)
{
    put_inn();
    gen_tile tile = whole_tile(0, 0);
    tile.ground = NULL;
    put_tile(tile);
    host.desc.content = ROOST_CONTENT_MODELS | ROOST_CONTENT_BUILDINGS;
    host.desc.keep_queries = true;
    completed(ask_tile(0, 0));
    unsigned batches = gpu.calls[BATCH];
    static gen_rooms rooms;
    gen_rooms_init(&rooms, 2);
    for (unsigned corner = 0; corner < 4; corner++)
        rooms.quads[0][0].corners[corner][2] = -3;
    put_file("inn_000.wmo", gen_wmo_group(&rooms.building, 0));
    reload("inn_000.wmo");
    while (step())
        cr_assert(placed(BUILDINGS, NULL) == 1 && times_shown(INN_ID) == 3);
    const roost_building_asset *inn = live_one(BUILDINGS, 0)->batch.building;
    cr_assert(gpu.calls[BATCH] == batches + 1 && live_one(BATCH, batches - 1)->batch.building == inn);
    const roost_world *world;
    roost_hit hit;
    cr_assert_eq(roost_get_world(streamer(), NULL, &world, NULL), ROOST_OK);
    cr_assert(roost_world_raycast(world, &(roost_ray){{93, 1, 2}, {0, 0, -1}, 100}, ~0U, &hit, NULL));
    cr_assert_float_eq(hit.distance, 5, 0.01);
    roost_world_release(world);
}
