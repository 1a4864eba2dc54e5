/* Limits, wrong arguments, and hosts that were compiled with another release's structs. */
#include "runtime/host/host.h"

HOST_SUITE(arguments);

static roost_error error;
static roost_request request = {99};

static const char *text_of(size_t length)
{
    static char text[MB + 1];
    memset(text, 'a', length);
    text[length] = '\0';
    return text;
}

static roost_code counted(roost_code code)
{
    REQUIRE((code == ROOST_OK) == (request.id != 0));
    host.unanswered += code == ROOST_OK;
    return code;
}

static roost_code try_model(const char *path)
{
    roost_model_desc desc = {.size = sizeof desc, .path = path};
    return counted(roost_request_model(streamer(), &desc, &request, &error));
}

static roost_code try_tile(const char *map, int32_t col, int32_t row)
{
    roost_tile_desc desc = {.size = sizeof desc, .map = map, .col = col, .row = row};
    return counted(roost_request_tile(streamer(), &desc, &request, &error));
}

static roost_code try_placements(roost_placements_desc desc)
{
    desc.size = sizeof desc;
    return counted(roost_request_placements(streamer(), &desc, &request, &error));
}

static roost_code try_job(roost_job_desc desc)
{
    desc.size = sizeof desc;
    return counted(roost_request_job(streamer(), &desc, &request, &error));
}

Test(arguments, a_path_has_a_limit_and_stays_within_the_root)
{
    expect_failure(try_model(text_of(ROOST_MAX_PATH)), ROOST_OVER_LIMIT, error, "511");
    expect_failure(try_model(text_of(MB)), ROOST_OVER_LIMIT, error, "511");
    expect_failure(try_model("a/../../b.m2"), ROOST_INVALID, error, "..");
    expect_failure(try_model(NULL), ROOST_INVALID, error, "NULL");
    cr_assert_eq(try_model(text_of(ROOST_MAX_PATH - 1)), ROOST_OK);
    expect_failed(request, ROOST_NOT_FOUND, "aaa");
    cr_assert_eq(host.event_count, 1);
}

Test(arguments, a_map_name_has_a_limit_and_is_one_folder)
{
    static const size_t lengths[] = {201, MB};
    for (unsigned i = 0; i < 2; i++) {
        const char *map = text_of(lengths[i]);
        roost_focus_desc focus = {.size = sizeof focus, .map = map};
        expect_failure(try_tile(map, 0, 0), ROOST_OVER_LIMIT, error, "200");
        expect_failure(try_placements((roost_placements_desc){.map = map}), ROOST_OVER_LIMIT, error, "200");
        expect_failure(roost_focus(streamer(), &focus, &error), ROOST_OVER_LIMIT, error, "200");
    }
    expect_failure(try_tile(NULL, 0, 0), ROOST_INVALID, error, "no name");
    expect_failure(try_tile("Maps\\Vale", 0, 0), ROOST_INVALID, error, "only the name");
    expect_failure(try_tile("..", 0, 0), ROOST_INVALID, error, "only the name");
    cr_assert_eq(try_tile(text_of(200), 63, 63), ROOST_OK);
    expect_failed(request, ROOST_NOT_FOUND, "map");
}

Test(arguments, a_tile_lies_on_the_map)
{
    static const int32_t wrong[][2] = {{64, 0}, {0, 64}, {-1, 0}, {0, -1}, {-2, -2}, {INT32_MAX, INT32_MIN}};
    for (unsigned i = 0; i < GEN_COUNT(wrong); i++)
        expect_failure(try_tile(MAP, wrong[i][0], wrong[i][1]), ROOST_INVALID, error, "0 to 63");
}

Test(arguments, too_many_placements_or_models_are_refused_unread)
{
    const char *path = TREE;
    const roost_placement placement = {0};
    for (unsigned is_far = 0; is_far < 2; is_far++) {
        roost_placements_desc desc = {.model_paths = &path, .placements = &placement};
        desc.placement_count = is_far ? UINT32_MAX : ROOST_MAX_PLACEMENTS + 1;
        expect_failure(try_placements(desc), ROOST_OVER_LIMIT, error, "placement_count");
        desc.placement_count = 1;
        desc.model_path_count = is_far ? UINT32_MAX : ROOST_MAX_TILE_MODELS + 1;
        expect_failure(try_placements(desc), ROOST_OVER_LIMIT, error, "model_path_count");
    }
    expect_failure(try_placements((roost_placements_desc){.placement_count = 1}), ROOST_INVALID, error,
                   "NULL");
    cr_assert_eq(completed(ask_placements((roost_placements_desc){0}))->report->placements.materialized, 0);
}

Test(arguments, a_bad_path_in_a_tile_costs_only_its_placements)
{
    const char *paths[] = {text_of(MB), NULL, "../a.m2", TREE};
    const roost_placement placements[] = {
        {.path_index = 0}, {.path_index = 1}, {.path_index = 2}, {.path_index = 3}};
    roost_request tile =
        ask_placements((roost_placements_desc){0, paths, placements, 4, .placement_count = 4});
    cr_assert_eq(completed(tile)->report->placements.materialized, 1);
    cr_assert_geq(host.message_count, 1);
}

Test(arguments, a_job_needs_a_run_and_a_name_within_the_limit)
{
    expect_failure(try_job((roost_job_desc){.name = "terrain"}), ROOST_INVALID, error, "terrain: run");
    expect_failure(try_job((roost_job_desc){.name = text_of(ROOST_MAX_PATH)}), ROOST_OVER_LIMIT, error,
                   "511");
}

Test(arguments, requests_past_the_limit_are_refused_until_one_is_released)
{
    roost_request first = ask_model(TREE);
    for (unsigned i = 1; i < ROOST_MAX_REQUESTS; i++)
        ask_model(TREE);
    for (unsigned i = 0; i < 1000; i++)
        expect_failure(try_model(TREE), ROOST_OVER_LIMIT, error, "1048576");
    release(first);
    cr_assert_eq(try_model(TREE), ROOST_OK);
}

static void end_span(void *user, const roost_span *span)
{
    (void)user;
    (void)span;
}

static void *refuse_memory(void *user, size_t size)
{
    (void)user;
    (void)size;
    return NULL;
}

Test(arguments, callbacks_that_go_in_pairs_are_refused_alone)
{
    host.desc.span_end = end_span;
    expect_failure(roost_create(&host.desc, &host.streamer, &error), ROOST_INVALID, error, "span_begin");
    host.desc.allocator = &(roost_allocator){.size = sizeof(roost_allocator), .alloc = refuse_memory};
    expect_failure(roost_create(&host.desc, &host.streamer, &error), ROOST_INVALID, error, "alloc and free");
}

Test(arguments, creation_refuses_what_cannot_work)
{
    roost_streamer *made_anyway;
    expect_failure(roost_create(NULL, &made_anyway, &error), ROOST_INVALID, error, "roost_desc");
    expect_failure(roost_create(&host.desc, NULL, &error), ROOST_INVALID, error, "streamer");
    host.renderer.size = 0;
    expect_failure(roost_create(&host.desc, &made_anyway, &error), ROOST_INVALID, error,
                   "sizeof(roost_renderer)");
    host.desc.renderer = NULL;
    host.source.read = NULL;
    expect_failure(roost_create(&host.desc, &made_anyway, &error), ROOST_INVALID, error, "read");
    host.settings.workers = 65;
    expect_failure(roost_create(&host.desc, &made_anyway, &error), ROOST_INVALID, error, "workers");
    cr_assert_null(made_anyway);
}

static void *blocks[8];
static unsigned block_count;

/* The start of a struct in a block of just that size, so that ASan sees any read past it. */
static void *resized(const void *whole, size_t whole_size, size_t size)
{
    void *block = blocks[block_count++] = calloc(1, size);
    REQUIRE(block);
    memcpy(block, whole, size < whole_size ? size : whole_size);
    return memcpy(block, &size, sizeof size);
}

static void free_blocks(void)
{
    while (block_count)
        free(blocks[--block_count]);
}

#define CUT_AT(value, type, field) resized(&(value), sizeof(type), offsetof(type, field))
#define GROWN(value) resized(&(value), sizeof(value), sizeof(value) + 32)

Test(arguments, a_host_with_smaller_structs_gets_the_defaults_for_the_rest)
{
    roost_settings *settings = CUT_AT(host.settings, roost_settings, static_batch_limit);
    roost_settings_init(settings, settings->size);
    cr_assert_eq(roost_settings_set(settings, "workers", "0", NULL), ROOST_OK);
    expect_failure(roost_settings_set(settings, "debug", "on", &error), ROOST_INVALID, error, "no such");
    host.desc.settings = settings;
    host.desc.renderer = CUT_AT(host.renderer, roost_renderer, create_group);
    host.desc.source = CUT_AT(host.source, roost_source, list);
    cr_assert_eq(roost_create(CUT_AT(host.desc, roost_desc, on_log), &host.streamer, &error), ROOST_OK);
    cr_assert_eq(roost_configure(streamer(), settings, &error), ROOST_OK);

    roost_model_desc model = {.path = TREE, .user = &model};
    counted(roost_request_model(streamer(), CUT_AT(model, roost_model_desc, priority), &request, &error));
    free_blocks();
    cr_assert_null(completed(request)->user);
    completed(place(10, BIRD, "absent.m2"));
    cr_assert(live_one(BATCH, 0)->batch.count == 10 && live_one(BATCH, 0)->batch.appearance.cast_shadows);
    cr_assert_eq(host.message_count, 0);
}

Test(arguments, a_host_with_larger_structs_runs_unless_it_sets_a_new_field)
{
    roost_settings *settings = GROWN(host.settings);
    roost_settings_init(settings, settings->size);
    settings->workers = 0;
    host.desc.settings = settings;
    host.desc.renderer = GROWN(host.renderer);
    host.desc.source = GROWN(host.source);
    cr_assert_eq(roost_create(GROWN(host.desc), &host.streamer, &error), ROOST_OK);

    roost_model_desc model = {.path = TREE};
    roost_model_desc *grown = GROWN(model);
    counted(roost_request_model(streamer(), grown, &request, &error));
    completed(request);
    ((char *)grown)[sizeof model + 31] = 1;
    expect_failure(roost_request_model(streamer(), grown, &request, &error), ROOST_UNSUPPORTED, error,
                   "roost_model_desc");
    free_blocks();
}
