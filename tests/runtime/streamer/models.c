/* What a host can do with a model that it was given. */
#include "runtime/host/host.h"

#define WALKER "walker.m2"
#define WALK_FILE "walker0004-00.anim"
#define WALK 3

static void set_up(void)
{
    host_set_up();
    put_model(WALKER, gen_full_model(264));
}

TestSuite(streamed_models, .init = set_up, .fini = host_tear_down, .timeout = 120);

static const roost_model *load(const char *path)
{
    return completed(ask_model(path))->asset->model;
}

static roost_code pose_walk(const roost_model *model, roost_transform bones[4])
{
    roost_playback playback = {.sequence = WALK, .time_ms = 300};
    return roost_model_pose(
        model, &(roost_pose_desc){sizeof(roost_pose_desc), .playback = &playback, .bones = bones});
}

Test(streamed_models, an_anim_file_loads_on_first_use)
{
    roost_transform bones[4];
    const roost_model *model = load(WALKER);
    cr_assert_eq(roost_model_sequence_state(model, WALK), ROOST_NOT_NOW);
    settle();
    cr_assert_eq(opens_of(WALK_FILE), 0);
    cr_assert_eq(pose_walk(model, bones), ROOST_NOT_NOW);
    settle();
    cr_assert_eq(pose_walk(model, bones), ROOST_OK);
    cr_assert_float_eq(bones[0].m[3], 1.5, 0.001);
    cr_assert_eq(opens_of(WALK_FILE), 1);
}

Test(streamed_models, a_prefetch_finds_its_model_among_many)
{
    char path[32];
    const roost_model *last = NULL;
    for (unsigned i = 0; i < 40; i++) {
        (void)snprintf(path, sizeof path, "walker_%u.m2", i);
        put_model(path, gen_full_model(264));
        last = load(path);
    }
    uint64_t reads = opens_on_main_thread();
    cr_assert_eq(roost_model_prefetch(last, WALK), ROOST_NOT_NOW);
    settle();
    cr_assert(roost_model_prefetch(last, WALK) == ROOST_OK && opens_on_main_thread() == reads + 1);
}

Test(streamed_models, a_wish_made_while_an_anim_file_loads_is_not_lost)
{
    gen_model two = gen_animated_model(264, BARK, 1);
    static const gen_sequence sequences[] = {{.duration = 1000, .external = true},
                                             {.id = 4, .duration = 500, .external = true}};
    two.sequences.items = sequences;
    two.sequences.count = 2;
    put_model(WALKER, two);
    const roost_model *model = load(WALKER);
    cr_assert_eq(roost_model_prefetch(model, 0), ROOST_NOT_NOW);
    frame();
    roost_model_prefetch(model, 1);
    settle();
    cr_assert(roost_model_sequence_state(model, 0) == ROOST_OK &&
              roost_model_sequence_state(model, 1) == ROOST_OK);
}

Test(streamed_models, all_sequences_waits_for_the_anim_files)
{
    roost_request first = ask_with_all_sequences(WALKER);
    completed(ask_with_all_sequences(WALKER));
    cr_assert_eq(roost_model_sequence_state(completed(first)->asset->model, WALK), ROOST_OK);
    cr_assert_eq(opens_of(WALK_FILE), 1);
    completed(ask_with_all_sequences(TREE));
}

Test(streamed_models, a_bad_anim_file_costs_only_its_sequence)
{
    file_at(WALK_FILE)->bytes.size = 3;
    const roost_model *model = completed(ask_with_all_sequences(WALKER))->asset->model;
    cr_assert_eq(roost_model_prefetch(model, WALK), ROOST_INCOMPLETE);
    settle();
    cr_assert(roost_model_prefetch(model, 0) == ROOST_OK && opens_of(WALK_FILE) == 1);
    cr_assert_eq(count_messages(ROOST_LOG_WARNING, WALK_FILE), 1);
}

Test(streamed_models, an_anim_file_that_can_never_fit_fails_the_request_that_needs_it)
{
    set("memory_mb", "2");
    gen_append(&file_at(WALK_FILE)->bytes, NULL, 3 * MB);
    expect_failed(ask_with_all_sequences(WALKER), ROOST_NO_MEMORY, "memory_mb");
    cr_assert_eq(roost_model_sequence_state(load(WALKER), WALK), ROOST_NOT_NOW);
}

Test(streamed_models, a_model_can_go_while_its_anim_file_loads)
{
    set("cache_mb", "0");
    const roost_event *event = completed(ask_model(WALKER));
    roost_model_prefetch(event->asset->model, WALK);
    roost_frame(streamer());
    release(event->request);
    settle();
    cr_assert_eq(stats()->models, 0);
    roost_model_prefetch(load(WALKER), WALK);
    roost_frame(streamer());
    cr_assert_eq(host_stop(), 0);
}

Test(streamed_models, a_retained_model_outlives_its_streamer)
{
    roost_transform bones[4];
    set("workers", "1");
    const roost_model *model = roost_model_retain(load(WALKER));
    cr_assert_gt(host_stop(), 0);
    cr_assert_str_eq(model->path, WALKER);
    cr_assert_eq(pose_walk(model, bones), ROOST_NOT_NOW);
    cr_assert_eq(roost_model_prefetch(model, 0), ROOST_OK);
    roost_model_release(model);
}

static bool keep_trees(void *user, const char *path)
{
    (void)user;
    return strcmp(path, TREE) == 0;
}

Test(streamed_models, the_host_chooses_which_meshes_stay_in_memory)
{
    host.desc.keep_mesh = keep_trees;
    cr_assert_eq(load(TREE)->mesh->index_count, 12);
    cr_assert_null(load(BIRD)->mesh);
}

static bool resolve(void *user, uint32_t file_id, char *path, size_t capacity)
{
    (void)user;
    (void)snprintf(path, capacity, "%s", file_id == 1003 ? "walker00.skin" : BARK);
    return file_id == 1001 || file_id == 1003;
}

Test(streamed_models, file_ids_go_through_the_hosts_resolver)
{
    put_model(WALKER, gen_full_model(274));
    host.desc.resolve_file_id = resolve;
    const roost_asset *asset = completed(ask_model(WALKER))->asset;
    cr_assert_str_eq(made_of(asset->textures[0])->path, BARK);
    cr_assert_eq(asset->textures[1], 0);
}
